//! Shows a table, which abapGit keeps as XML, as the DDL text that ADT serves for it.

use roxmltree::{Document, Node};

pub fn definition(name: &str, xml: &str) -> Option<String> {
    let document = Document::parse(xml).ok()?;
    let root = document.root();
    let stored = value(root, "TABCLASS") == Some("TRANSP");
    let mut text = format!("@EndUserText.label : '{}'\n", value(root, "DDTEXT").unwrap_or_default());
    if stored {
        text += "@AbapCatalog.tableCategory : #TRANSPARENT\n";
        text += &format!("@AbapCatalog.deliveryClass : #{}\n", value(root, "CONTFLAG").unwrap_or("A"));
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
