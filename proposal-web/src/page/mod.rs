//! Renders the pages: works out what the templates cannot, and hands it to them.

mod case;
mod forms;
mod inbox;

use std::sync::LazyLock;

use handlebars::Handlebars;
use serde::Serialize;

pub use self::case::case;
pub use self::forms::words_for;
pub use self::inbox::inbox;
use crate::diff::Listing;
use crate::{VersionView, escape};

pub const STYLE: &str = include_str!("../../templates/style.css");
pub const SCRIPT: &str = include_str!("../../templates/live.js");

/// A page that only says one thing.
pub fn notice(notice: Notice) -> String {
    render("notice", &notice)
}

pub fn version(version: &VersionView, hash: &str, back: &str) -> String {
    #[derive(Serialize)]
    struct VersionPage<'a> {
        title: &'a str,
        has_fix: bool,
        hash: &'a str,
        back: &'a str,
        listing: Listing<'a>,
    }
    let listing = Listing::of_text(&version.file, &version.text);
    render("version", &VersionPage { title: &version.file, has_fix: version.has_fix, hash, back, listing })
}

#[derive(Clone, Copy, Serialize)]
pub struct Notice {
    pub title: &'static str,
    pub text: &'static str,
}

impl Notice {
    pub const HOME: Self = Self { title: "The watcher is running", text: "Each case has a private page of its own." };
    pub const UNKNOWN_LINK: Self = Self {
        title: "This link opens no case",
        text: "It may have been renewed since, or cut off when it was copied.",
    };
    pub const UNKNOWN_TOKEN: Self =
        Self { title: "Nothing was decided", text: "This button is old: its link was renewed, or its case is gone." };
    pub const ONLY_BUTTONS: Self =
        Self { title: "Nothing was decided", text: "Only a button decides. Opening an address never does." };
    pub const LONG_NOTE: Self =
        Self { title: "Nothing was decided", text: "A note takes up to 1,000 characters. Go back and shorten it." };
    pub const UNAVAILABLE: Self =
        Self { title: "The watcher cannot reach its cases", text: "Nothing was decided. Try again in a moment." };
}

fn render(template: &str, data: &impl Serialize) -> String {
    macro_rules! embedded {
        ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/", $name, ".hbs")))),*] };
    }
    static TEMPLATES: LazyLock<Handlebars> = LazyLock::new(|| {
        let mut templates = Handlebars::new();
        templates.register_escape_fn(escape::escape);
        // Indenting a partial would also indent the line breaks inside its fields.
        templates.set_prevent_indent(true);
        let pages = embedded!["case", "inbox", "notice", "version"];
        let sections = embedded!["summary", "buttons", "offers", "fix", "places", "dump", "record"];
        let parts = embedded!["head", "listing", "prose", "code_field", "rows", "place", "pause"];
        for (name, source) in pages.into_iter().chain(sections).chain(parts) {
            templates.register_template_string(name, source).expect("the embedded templates parse");
        }
        templates
    });
    TEMPLATES.render(template, data).expect("the embedded templates render any data")
}
