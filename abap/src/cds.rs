//! The annotations and elements of a CDS view.

use std::ops::Range;

/// A CDS source, read just far enough to find and check annotations.
#[derive(Debug, Default)]
pub struct CdsView {
    pub annotations: Vec<Annotation>,
    /// The names that the view exposes, in upper case.
    pub elements: Vec<String>,
    /// The words that define it, from `DEFINE` through its name.
    pub header: String,
}

#[derive(Debug)]
pub struct Annotation {
    /// In upper case, such as `CONSUMPTION.VALUEHELPDEFINITION`.
    pub name: String,
    pub span: Range<usize>,
    /// Every plain value in it.
    pub values: Vec<AnnotationValue>,
    /// The element that it annotates, or `None` for the view itself.
    pub element: Option<String>,
}

#[derive(Debug)]
pub struct AnnotationValue {
    /// The annotation's name and the keys that lead to the value, joined by periods.
    pub path: String,
    /// Without quotes.
    pub text: String,
    /// The outermost array entry that holds it, with a comma beside it, if that array has other entries.
    pub entry: Option<Range<usize>>,
}

struct CdsToken {
    text: String,
    span: Range<usize>,
}

impl CdsView {
    pub fn read(source: &str) -> Self {
        let tokens = tokens(source);
        let mut view = Self::default();
        let mut code: Vec<&str> = Vec::new();
        let mut depth = 0usize;
        let mut first_unattached = 0;
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            at += 1;
            match (token.text.as_str(), depth) {
                ("@", _) => view.annotations.push(annotation(&tokens, &mut at)),
                ("{", 0) => {
                    let end = code.iter().position(|word| ["AS", "WITH", "PROVIDER"].contains(word));
                    // A union opens a second list of elements.
                    if view.header.is_empty() {
                        view.header = code[..end.unwrap_or(code.len())].join(" ");
                    }
                    first_unattached = view.annotations.len();
                    code.clear();
                    depth = 1;
                }
                (end @ ("," | ";" | "}"), 1) => {
                    // The name is the last word, unless a type or a redirection follows it after a colon.
                    let name = code.split(|word| *word == ":").next().and_then(|words| words.last());
                    let name = name.and_then(|name| name.rsplit('.').next()).map(str::to_owned);
                    view.annotations[first_unattached..].iter_mut().for_each(|a| a.element.clone_from(&name));
                    view.elements.extend(name);
                    first_unattached = view.annotations.len();
                    code.clear();
                    depth = usize::from(end != "}");
                }
                (text, _) => {
                    match text {
                        "(" | "[" | "{" if depth > 0 => depth += 1,
                        ")" | "]" | "}" if depth > 1 => depth -= 1,
                        _ => {}
                    }
                    code.push(text);
                }
            }
        }
        view
    }
}

/// Reads the annotation whose `@` is just before `at`.
fn annotation(tokens: &[CdsToken], at: &mut usize) -> Annotation {
    let start = tokens[*at - 1].span.start;
    let name = tokens.get(*at).map(|token| token.text.clone()).unwrap_or_default();
    *at = (*at + 1).min(tokens.len());
    let mut values = Vec::new();
    if take(tokens, at, ":") {
        value(tokens, at, &name, 0, &mut values);
    }
    Annotation { name, span: start..tokens[*at - 1].span.end, values, element: None }
}

fn take(tokens: &[CdsToken], at: &mut usize, text: &str) -> bool {
    let found = tokens.get(*at).is_some_and(|token| token.text == text);
    *at += usize::from(found);
    found
}

fn value(tokens: &[CdsToken], at: &mut usize, path: &str, depth: usize, values: &mut Vec<AnnotationValue>) {
    const DEEPEST: usize = 32;
    if depth < DEEPEST && take(tokens, at, "{") {
        while *at < tokens.len() && !take(tokens, at, "}") {
            let key = &tokens[*at].text;
            *at += 1;
            if take(tokens, at, ":") {
                value(tokens, at, &format!("{path}.{key}"), depth + 1, values);
            }
        }
    } else if depth < DEEPEST && take(tokens, at, "[") {
        while *at < tokens.len() && !take(tokens, at, "]") {
            let (first_token, first_value) = (*at, values.len());
            value(tokens, at, path, depth + 1, values);
            let own = tokens[first_token].span.start..tokens[*at - 1].span.end;
            let entry = if take(tokens, at, ",") {
                Some(own.start..tokens[*at - 1].span.end)
            } else {
                Some(&tokens[first_token - 1])
                    .filter(|before| before.text == ",")
                    .map(|comma| comma.span.start..own.end)
            };
            values[first_value..].iter_mut().for_each(|value| value.entry.clone_from(&entry));
        }
    } else if let Some(token) = tokens.get(*at) {
        *at += 1;
        values.push(AnnotationValue { path: path.to_owned(), text: token.text.trim_matches('\'').into(), entry: None });
    }
}

fn tokens(source: &str) -> Vec<CdsToken> {
    let is_name = |c: char| c.is_alphanumeric() || "_.#$/".contains(c);
    let starts_comment = |rest: &str| ["//", "/*", "--"].iter().any(|start| rest.starts_with(start));
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let through = |skip: usize, end: &str| rest[skip..].find(end).map_or(rest.len(), |n| skip + n + end.len());
        let length = match first {
            _ if starts_comment(rest) => through(2, if rest.starts_with("/*") { "*/" } else { "\n" }),
            '\'' => {
                let mut quotes = rest.match_indices('\'').skip(1).map(|(n, _)| n + 1).enumerate();
                quotes.find(|&(n, end)| n % 2 == 0 && !rest[end..].starts_with('\'')).map_or(rest.len(), |(_, end)| end)
            }
            _ if is_name(first) => {
                let end = rest.char_indices().find(|&(n, c)| !is_name(c) || starts_comment(&rest[n..]));
                end.map_or(rest.len(), |(n, _)| n)
            }
            _ => first.len_utf8(),
        };
        if !first.is_whitespace() && !starts_comment(rest) {
            let text = if first == '\'' { rest[..length].to_owned() } else { rest[..length].to_ascii_uppercase() };
            tokens.push(CdsToken { text, span: at..at + length });
        }
        at += length;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn annotations_know_their_element_and_their_values() {
        let source = "@EndUserText.label: 'It''s { @here'
            define view entity ZI_A as select from za {
              // @Commented.out: true
              @Consumption: { valueHelpDefinition: [{ entity.name: 'ZI_A' }, { entity: { name: 'ZI_B' } }] }
              key za.id,
              @UI.hidden
              cast( n as abap.dec(5,2) ) as Amount /* , x */
            }";
        let view = CdsView::read(source);
        assert_eq!(view.header, "DEFINE VIEW ENTITY ZI_A");
        assert_eq!(view.elements, ["ID", "AMOUNT"]);
        let elements: Vec<_> = view.annotations.iter().map(|annotation| annotation.element.as_deref()).collect();
        assert_eq!(elements, [None, Some("ID"), Some("AMOUNT")]);
        let values = &view.annotations[1].values;
        assert!(values.iter().all(|value| value.path == "CONSUMPTION.VALUEHELPDEFINITION.ENTITY.NAME"));
        assert_eq!(&source[values[0].entry.clone().unwrap()], "{ entity.name: 'ZI_A' },");
        assert_eq!(&source[values[1].entry.clone().unwrap()], ", { entity: { name: 'ZI_B' } }");
    }

    #[test]
    fn each_kind_of_view_gives_its_header_and_elements() {
        let cases = [
            ("define view V as select from a { key a.id } union select from b { key b.id }", "DEFINE VIEW V", "ID ID"),
            ("define view V with parameters @A.b: #X p : t as select from a { f(x, y) as Z }", "DEFINE VIEW V", "Z"),
            ("define custom entity V { key id : abap.dec(5,2); name : t; }", "DEFINE CUSTOM ENTITY V", "ID NAME"),
            (
                "define root view entity /N/V provider contract q as projection on a { _b : redirected to c } -- {",
                "DEFINE ROOT VIEW ENTITY /N/V",
                "_B",
            ),
        ];
        for (source, header, elements) in cases {
            let view = CdsView::read(source);
            assert_eq!((view.header.as_str(), view.elements.join(" ").as_str()), (header, elements));
        }
    }

    #[test]
    fn source_cut_anywhere_gives_spans_inside_it() {
        let source = "@A: [{ b: 'ä''x', c: [1, 2] }, { d }] define view V { /* ö */ @E.f: #G key h, @ }";
        for (cut, _) in source.char_indices() {
            for part in [&source[..cut], &source[cut..]] {
                for annotation in CdsView::read(part).annotations {
                    assert!(part[annotation.span].starts_with('@'), "{part}");
                    let mut entries = annotation.values.into_iter().filter_map(|value| value.entry);
                    assert!(entries.all(|entry| part[entry].contains(',')), "{part}");
                }
            }
        }
    }
}
