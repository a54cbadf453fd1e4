//! Renders the XML and HTML in `templates/`. Every value is escaped, so text from a source or a dump stays text.

use std::sync::LazyLock;

use handlebars::Handlebars;
use include_dir::{Dir, include_dir};
use serde::Serialize;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

static REGISTRY: LazyLock<Handlebars> = LazyLock::new(|| {
    let mut registry = Handlebars::new();
    // The default also escapes `=`, which SAP leaves alone and its program names are full of.
    registry.register_escape_fn(|text| {
        let printable = text.replace(|c: char| c.is_control() && !c.is_ascii_whitespace(), "#");
        printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
    });
    for (file, text) in crate::app::embedded(&FILES) {
        let name = file.trim_end_matches(".hbs");
        registry.register_template_string(name, one_line(&text)).expect("the embedded templates are valid");
    }
    registry
});

pub fn render(template: &str, data: &impl Serialize) -> String {
    REGISTRY.render(template, data).expect("the embedded templates render any data")
}

/// SAP answers on one line. A line break inside a tag or a sentence becomes a blank, one between tags nothing.
fn one_line(template: &str) -> String {
    template.lines().map(str::trim).fold(String::new(), |mut joined, line| {
        if !joined.is_empty() && !line.starts_with(['<', '{']) {
            joined.push(' ');
        }
        joined + line
    })
}
