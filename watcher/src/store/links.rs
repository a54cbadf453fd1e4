//! The page's address and the inbox's key, from which links are made.

use cases::{Actor, AuditEntry, Case, Event, Secret};
use jiff::Timestamp;

use super::{Store, audit, case_rows, set_fact};
use crate::error::Result;

const ADDRESS: &str = "page_address";
const INBOX_KEY: &str = "inbox_key";

impl Store {
    /// Scheme, host and port under which the service last served the page.
    pub fn page_address(&self) -> Result<Option<String>> {
        self.fact(ADDRESS)
    }

    pub fn set_page_address(&self, address: &str) -> Result<()> {
        self.set_fact(ADDRESS, &address)
    }

    pub fn link(&self, case: &Case) -> Result<Option<String>> {
        Ok(self.page_address()?.map(|address| address + &proposal_web::page_path(&case.id, case.key.reveal())))
    }

    pub fn inbox_key(&self) -> Result<Secret> {
        self.fact_or(INBOX_KEY, Secret::random())
    }

    /// The inbox leads to every case, so their links and buttons end with it.
    pub fn renew_links(&self, by: &Actor) -> Result<()> {
        self.write(|db| {
            set_fact(db, INBOX_KEY, &Secret::random())?;
            for mut case in case_rows::load_all(db, "TRUE", [])? {
                case.on(Event::LinksRenewed, Timestamp::now())?;
                case_rows::save_unmoved(db, &mut case)?;
            }
            audit::add(db, &AuditEntry::new("renew_links", by))
        })
    }
}
