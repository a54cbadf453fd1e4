//! The forms in XML and HTML: ADT's dump document, the feed's summary, and the error page of a request that dumped.
//!
//! The summary is not well-formed, and any of them can be cut, so none of this goes through a parser.

use html_escape::decode_html_entities;

use super::{Dump, SourceLine, extract, names, paste, text};

/// A paste inside `<pre>` is still text.
pub(super) fn is_markup(text: &str) -> bool {
    text.trim_start().starts_with('<')
        && !text.trim_start().starts_with("<pre")
        && pattern!(r"<(html|body|h4|table|(\w+:)?dump)[\s>]").is_match(text)
}

pub(super) fn read(markup: &str) -> Option<Dump> {
    dump_document(markup).or_else(|| summary(markup)).or_else(|| error_page(markup))
}

/// Its link to the source counts lines in another way than a dump does, so it gives no position.
fn dump_document(xml: &str) -> Option<Dump> {
    let root = pattern!(r"<(?:\w+:)?dump\s[^<]*").find(xml)?.as_str();
    let attribute = |name| {
        let found = pattern!(r#"(\w+)="([^"]*)""#).captures_iter(root).find(|found| &found[1] == name)?;
        names::name(&decode_html_entities(&found[2]))
    };
    Some(Dump {
        runtime_error: Some(attribute("error")?),
        exception: attribute("exception"),
        program: attribute("terminatedProgram"),
        user: attribute("author"),
        ..Dump::default()
    })
}

fn summary(html: &str) -> Option<Dump> {
    // A whole page ends in a tag. Otherwise its last word may be cut.
    let html = html.trim_end_matches(|c: char| !c.is_whitespace() && !matches!(c, '>' | '.'));
    let mut dump = text::read(&paste::tidy(&as_copied(html))?)?;
    if html.contains(r#"id="sourcetable""#) {
        dump.source = source_table(html, dump.line);
    }
    Some(dump)
}

/// It has the short text and nothing else.
fn error_page(html: &str) -> Option<Dump> {
    let message = pattern!(r#"(?s)\b500 [^<]*Error.*?id="msgText"[^>]*>([^<]+)<"#).captures(html)?;
    Some(Dump { short_text: Some(decode_html_entities(message[1].trim()).into_owned()), ..Dump::default() })
}

/// One cell holds all the numbers and one all the code. Reading them here keeps blank lines in their place.
fn source_table(html: &str, stop_line: Option<u32>) -> Vec<SourceLine> {
    let numbers = pattern!(r#"class="linenumber">(?:\s*<[^<>]*>)*\s*([0-9]+|(?:>|&gt;)+)"#).captures_iter(html);
    let numbers: Vec<String> = numbers.map(|found| decode_html_entities(&found[1]).into_owned()).collect();
    let lines = pattern!(r#"(?s)class="(?:[^"]*\s)?(?:sourceline|highlight)[^"]*">(.*?)</div>"#).captures_iter(html);
    let code: Vec<String> = lines.map(|found| as_copied(&found[1])).collect();
    let pairs: Vec<(&str, &str)> = numbers.iter().zip(&code).map(|(number, code)| (&**number, &**code)).collect();
    extract::pair(&pairs, stop_line)
}

/// The text that a person gets by copying the page: a row for each block, and a tab after each cell.
///
/// Tags are in lower case, which tells them from the bare `<REPINI>` and from field symbols.
fn as_copied(html: &str) -> String {
    let tag = pattern!(r"(?s)<style\b.*?(?:</style>|$)|<script\b.*?(?:</script>|$)|<(/?[a-z][a-z0-9]*)\b[^<>]*>");
    let (mut text, mut position, mut is_preformatted) = (String::new(), 0, false);
    for found in tag.captures_iter(html) {
        let whole = found.get_match();
        append(&mut text, &html[position..whole.start()], is_preformatted);
        position = whole.end();
        match found.get(1).map_or("", |name| name.as_str()) {
            "br" => text.push('\n'),
            "/td" | "/th" => text.push('\t'),
            name @ ("pre" | "/pre") => is_preformatted = name == "pre",
            "h4" | "/h4" | "p" | "/p" | "div" | "tr" | "/table" if !text.ends_with('\n') => text.push('\n'),
            _ => {}
        }
    }
    append(&mut text, &html[position..], is_preformatted);
    text
}

fn append(text: &mut String, html: &str, is_preformatted: bool) {
    for c in decode_html_entities(html).chars() {
        if c == '\u{a0}' {
            text.push(' ');
        } else if is_preformatted || !c.is_ascii_whitespace() {
            text.push(c);
        } else if !text.is_empty() && !text.ends_with([' ', '\t', '\n']) {
            text.push(' ');
        }
    }
}
