//! The lab's users. Their passwords are no secret: the lab listens on loopback only.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Account {
    pub user: &'static str,
    pub password: &'static str,
}

/// The user that the watcher logs on as.
pub const WATCHER: Account = Account { user: "WATCHER", password: "lab-watcher" };
/// The user of the Orders page, whose dumps are watched.
pub const DEMO: Account = Account { user: "DEMO", password: "lab-demo" };
/// A second developer, who can lock and edit the same objects.
pub const COLLEAGUE: Account = Account { user: "COLLEAGUE", password: "lab-colleague" };

impl Account {
    pub(crate) fn named(user: &str) -> Option<Account> {
        [WATCHER, DEMO, COLLEAGUE].into_iter().find(|account| account.user.eq_ignore_ascii_case(user))
    }
}
