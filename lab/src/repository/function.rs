//! The two forms of a function module's signature. SAP stores it as a block of comments under `FUNCTION name.`, which
//! dumps and abapGit show. ADT writes it into that statement, followed by blank lines so that no line number changes.

use roxmltree::{Document, Node};

const RULE: &str = "*\"----------------------------------------------------------------------";
/// The comment block has two rules and a title more than the statement has lines.
const PADDING: usize = 3;
/// Each section's keyword, and abapGit's element for a row of it.
const SECTIONS: [(&str, &str); 5] = [
    ("IMPORTING", "RSIMP"),
    ("EXPORTING", "RSEXP"),
    ("CHANGING", "RSCHA"),
    ("TABLES", "RSTBL"),
    ("EXCEPTIONS", "RSEXC"),
];

/// ADT's form of a module, from abapGit's source and the XML of its group.
pub fn with_signature(name: &str, source: &str, xml: &str) -> Option<String> {
    let document = Document::parse(xml.trim_start()).ok()?;
    let module =
        document.descendants().find(|node| field(*node, "FUNCNAME") == Some(name) && node.has_tag_name("item"))?;
    let (head, body) = source.split_once('\n').filter(|(head, _)| head.trim_end().ends_with('.'))?;
    let mut statement = head.trim_end().trim_end_matches('.').to_owned();
    for (keyword, row) in SECTIONS {
        let rows = module.descendants().filter(|node| node.has_tag_name(row));
        let rows = String::from_iter(rows.filter_map(|row| Some(format!("\n    {}", parameter(row)?))));
        let raises = keyword == "EXCEPTIONS" && field(module, "EXCEPTION_CLASSES").is_some();
        if !rows.is_empty() {
            statement += &format!("\n  {}{rows}", if raises { "RAISING" } else { keyword });
        }
    }
    let body = String::from_iter(body.split_inclusive('\n').skip_while(|line| line.starts_with("*\"")));
    Some(format!("{statement}.\n{}{body}", "\n".repeat(PADDING)))
}

fn parameter(row: Node) -> Option<String> {
    let lower = |name| field(row, name).map(str::to_lowercase);
    let Some(name) = lower("PARAMETER") else { return lower("EXCEPTION") };
    let by_reference = field(row, "REFERENCE").is_some() || row.has_tag_name("RSTBL");
    let name = if by_reference { name } else { format!("VALUE({name})") };
    let typing = match (lower("TYP"), lower("DBFIELD").or(lower("DBSTRUCT"))) {
        (Some(name), _) if field(row, "REF_CLASS").is_some() => format!("TYPE REF TO {name}"),
        (Some(name), _) => format!("TYPE {name}"),
        (None, Some(name)) => format!("LIKE {name}"),
        (None, None) => "TYPE any".to_owned(),
    };
    let optional = field(row, "OPTIONAL").map(|_| " OPTIONAL".to_owned());
    let addition = field(row, "DEFAULT").map(|value| format!(" DEFAULT {value}")).or(optional);
    Some(format!("{name} {typing}{}", addition.unwrap_or_default()))
}

fn field<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.children().find(|child| child.has_tag_name(name))?.text()
}

pub fn has_comment_block(source: &str) -> bool {
    source.lines().nth(1).is_some_and(|line| line.starts_with("*\""))
}

/// Turns ADT's form into the stored one, if the blank lines are there to take it.
pub fn show_signature_as_comment(lines: &mut [String]) {
    let Some(last) = lines.iter().position(|line| line.ends_with('.')) else { return };
    let Some(header) = lines.get_mut(..=last + PADDING).filter(|all| all[last + 1..].concat().is_empty()) else {
        return;
    };
    let mut bare = header[..=last].iter().map(|line| line.trim_end_matches('.').to_uppercase());
    let head = [format!("{}.", bare.next().unwrap_or_default()), RULE.to_owned(), "*\"*\"Local Interface:".to_owned()];
    let stored = Vec::from_iter(head.into_iter().chain(bare.map(|line| format!("*\"{line}"))).chain([RULE.to_owned()]));
    header.clone_from_slice(&stored);
}
