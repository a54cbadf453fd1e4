//! The pages that only say one thing.

use axum::http::StatusCode;
use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub struct Notice {
    /// For its address.
    pub name: &'static str,
    #[serde(skip)]
    pub status: StatusCode,
    pub title: &'static str,
    pub text: &'static str,
}

pub fn notice(notice: Notice) -> String {
    super::render("notice", &notice)
}

impl Notice {
    /// Those that answer a tap.
    pub const REFUSALS: [Self; 3] = [Self::UNKNOWN_TOKEN, Self::LONG_NOTE, Self::UNAVAILABLE];

    pub const HOME: Self = Self {
        name: "home",
        status: StatusCode::OK,
        title: "The watcher is running",
        text: "Each case has a private page of its own.",
    };
    pub const UNKNOWN_LINK: Self = Self {
        name: "unknown-link",
        status: StatusCode::NOT_FOUND,
        title: "This link opens no case",
        text: "It may have been renewed since, or cut off when it was copied. Open the newest link that you were \
               sent, or ask whoever runs the watcher.",
    };
    pub const UNKNOWN_TOKEN: Self = Self {
        name: "old-button",
        status: StatusCode::NOT_FOUND,
        title: "Your tap did not count",
        text: "Nothing was decided. The link was renewed, or its case is gone. Open the newest link that you were \
               sent, or ask whoever runs the watcher.",
    };
    pub const ONLY_BUTTONS: Self = Self {
        name: "only-buttons",
        status: StatusCode::METHOD_NOT_ALLOWED,
        title: "Nothing was decided",
        text: "Only a button decides. Opening an address never does.",
    };
    pub const LONG_NOTE: Self = Self {
        name: "long-note",
        status: StatusCode::PAYLOAD_TOO_LARGE,
        title: "Your tap did not count",
        text: "Nothing was decided. A note takes up to 1,000 characters. Go back and shorten it.",
    };
    pub const UNAVAILABLE: Self = Self {
        name: "unavailable",
        status: StatusCode::SERVICE_UNAVAILABLE,
        title: "The watcher cannot reach its cases",
        text: "Nothing was decided. Open your link again in a moment.",
    };
}
