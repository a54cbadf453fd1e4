//! Renders the pages: works out what the templates cannot, and hands it to them.

mod case;
mod forms;
mod inbox;
mod notice;
mod week;

use std::sync::LazyLock;

use handlebars::{Handlebars, handlebars_helper};
use serde::Serialize;

pub use self::case::case;
pub use self::forms::words_for;
pub use self::inbox::inbox;
pub use self::notice::{Notice, notice};
use crate::diff::Listing;
use crate::{VersionView, escape};

pub const STYLE: &str = include_str!("../../templates/style.css");
pub const SCRIPT: &str = include_str!("../../templates/live.js");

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

handlebars_helper!(Breakable: |text: str, joint: str| escape::breakable(text, joint));

fn render(template: &str, data: &impl Serialize) -> String {
    macro_rules! embedded {
        ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/", $name, ".hbs")))),*] };
    }
    static TEMPLATES: LazyLock<Handlebars> = LazyLock::new(|| {
        let mut templates = Handlebars::new();
        templates.register_escape_fn(escape::escape);
        templates.register_helper("breakable", Box::new(Breakable));
        // Indenting a partial would also indent the line breaks inside its fields.
        templates.set_prevent_indent(true);
        let pages = embedded!["case", "inbox", "notice", "version"];
        let sections =
            embedded!["summary", "buttons", "offers", "fix", "evidence", "similar", "dump", "record", "search", "week"];
        let parts = embedded!["head", "live", "note_field", "listing", "prose", "code_field", "rows", "place", "pause"];
        for (name, source) in pages.into_iter().chain(sections).chain(parts) {
            templates.register_template_string(name, source).expect("the embedded templates parse");
        }
        templates
    });
    TEMPLATES.render(template, data).expect("the embedded templates render any data")
}
