//! A table in its two forms: the XML that abapGit keeps and abaplint reads, and the DDL text that ADT serves and takes.

use roxmltree::{Document, Node};
use serde_json::{Value, json};

use super::ObjectId;
use crate::templates;

const SIZED_TYPES: [&str; 7] = ["CHAR", "NUMC", "RAW", "UNIT", "DEC", "CURR", "QUAN"];
const FIXED_TYPES: [(&str, u32); 11] = [
    ("CLNT", 3),
    ("CUKY", 5),
    ("DATS", 8),
    ("TIMS", 6),
    ("LANG", 1),
    ("INT1", 3),
    ("INT2", 5),
    ("INT4", 10),
    ("INT8", 19),
    ("FLTP", 16),
    ("STRG", 0),
];

pub fn definition(name: &str, xml: &str) -> Option<String> {
    let document = Document::parse(xml).ok()?;
    let root = document.root();
    let stored = value(root, "TABCLASS") == Some("TRANSP");
    let mut text = format!("@EndUserText.label : '{}'\n", value(root, "DDTEXT").unwrap_or_default());
    text += "@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE\n";
    if stored {
        text += "@AbapCatalog.tableCategory : #TRANSPARENT\n";
        text += &format!("@AbapCatalog.deliveryClass : #{}\n", value(root, "CONTFLAG").unwrap_or("A"));
        text += "@AbapCatalog.dataMaintenance : #RESTRICTED\n";
    }
    text += &format!("define {} {} {{\n\n", if stored { "table" } else { "structure" }, name.to_lowercase());
    for field in root.descendants().filter(|node| node.has_tag_name("DD03P")) {
        let (key, not_null) = if value(field, "KEYFLAG").is_some() { ("key ", " not null") } else { ("", "") };
        let line = match value(field, "FIELDNAME")? {
            ".INCLUDE" => format!("  {key}include {};\n", value(field, "PRECFIELD")?),
            name => format!("  {key}{name} : {}{not_null};\n", type_of(field)?),
        };
        text += &line.to_lowercase();
    }
    Some(text + "\n}\n")
}

fn type_of(field: Node) -> Option<String> {
    if let Some(data_element) = value(field, "ROLLNAME") {
        return Some(data_element.to_owned());
    }
    let number = |name| value(field, name).and_then(|digits| digits.parse::<u32>().ok()).unwrap_or_default();
    Some(match value(field, "DATATYPE")? {
        name @ ("DEC" | "CURR" | "QUAN") => format!("abap.{name}({},{})", number("LENG"), number("DECIMALS")),
        name @ ("CHAR" | "NUMC" | "RAW" | "UNIT") => format!("abap.{name}({})", number("LENG")),
        "STRG" => "abap.string(0)".to_owned(),
        name => format!("abap.{name}"),
    })
}

fn value<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
    parent.descendants().find(|node| node.has_tag_name(name))?.text()
}

/// The XML of a table's file, whichever form it holds. An error has its line. The DDL must have one field a line.
pub fn xml(file: &str, text: &str) -> Result<String, (usize, String)> {
    if text.trim_start().starts_with('<') {
        return Ok(text.to_owned());
    }
    let name = ObjectId::of_file(file).map(|id| id.name).unwrap_or_default();
    let text = text.to_uppercase();
    let mut lines = (1..).zip(text.lines().map(|line| line.split("//").next().unwrap_or_default().trim()));
    let mut next = || lines.find(|(_, line)| !line.is_empty() && !line.starts_with('@')).unwrap_or((1, ""));
    let (number, head) = next();
    let stored = match head.split_whitespace().collect::<Vec<_>>()[..] {
        ["DEFINE", form @ ("TABLE" | "STRUCTURE"), defined, "{"] if defined == name => form == "TABLE",
        _ => return Err((number, format!("\"define table {} {{\" is expected here", name.to_lowercase()))),
    };
    let mut fields = Vec::new();
    loop {
        match next() {
            (_, "}") => break,
            (number, line) => fields.push(field(line).ok_or((number, "A field or \"}\" is expected here".to_owned()))?),
        }
    }
    if stored && fields.first().is_none_or(|first| first["key"] == false) {
        return Err((number, format!("Table {name} must begin with a key field")));
    }
    Ok(templates::render("table.xml", &json!({ "name": name, "stored": stored, "fields": fields })))
}

fn field(line: &str) -> Option<Value> {
    let line = line.strip_suffix(';')?.trim_end_matches("NOT NULL");
    let (key, line) = line.strip_prefix("KEY ").map_or((false, line), |rest| (true, rest));
    if let Some(included) = line.trim().strip_prefix("INCLUDE ") {
        return Some(json!({ "name": ".INCLUDE", "key": key, "included": included.trim() }));
    }
    let (name, typed) = line.split_once(':').map(|(name, typed)| (name.trim(), typed.trim()))?;
    let Some(built_in) = typed.strip_prefix("ABAP.") else {
        return Some(json!({ "name": name, "key": key, "element": typed }));
    };
    let mut parts = built_in.split(['(', ',', ')']).map(str::trim);
    let kind = parts.next().map(|kind| if kind == "STRING" { "STRG" } else { kind })?;
    let length = match FIXED_TYPES.iter().find(|(fixed, _)| *fixed == kind) {
        Some((_, length)) => *length,
        None => parts.next().filter(|_| SIZED_TYPES.contains(&kind))?.parse().ok()?,
    };
    let decimals = parts.next().and_then(|digits| digits.parse::<u32>().ok()).unwrap_or_default();
    Some(json!({ "name": name, "key": key, "type": kind, "length": length, "decimals": decimals }))
}
