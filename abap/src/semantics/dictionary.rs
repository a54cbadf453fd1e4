//! Turns a dictionary type into the `TYPES` statements that mean the same, so that one reading serves all types.
//!
//! abapGit keeps each as XML. ADT gives tables and structures as DDL, and data elements and table types as XML of its
//! own. A domain may have the name of a data element, so it gets a `%` in front.

use roxmltree::{Document, Node};

/// The name under which the type is known, and its declarations.
pub(super) fn declarations(name: &str, text: &str) -> Option<(String, String)> {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let name = plain(name)?;
    if !text.starts_with('<') {
        return Some((name.to_owned(), from_ddl(name, text).or_else(|| type_pool(text))?));
    }
    let document = Document::parse(text).ok()?;
    let find = |tag| document.descendants().find(|node| node.has_tag_name(tag));
    let name = if find("DD01V").is_some() { format!("%{name}") } else { name.to_owned() };
    if find("DD02V").is_some() {
        let fields = document.descendants().filter(|node| node.has_tag_name("DD03P"));
        let members = fields.map(|field| match field_of(field, "FIELDNAME")? {
            include if include.starts_with(".INCLU") => {
                Some(format!("INCLUDE TYPE {}.", plain(field_of(field, "PRECFIELD")?)?))
            }
            component => Some(format!("TYPES {} TYPE {}.", plain(component)?, typing(field, "ROLLNAME")?)),
        });
        return structure(&name, members).map(|text| (name, text));
    }
    let typing = match (find("DD40V"), find("DD04V").or(find("DD01V"))) {
        (Some(table), _) => table_type(table, document.root())?,
        (_, Some(element)) => typing(element, "DOMNAME")?,
        _ => from_adt(document.root())?,
    };
    Some((name.clone(), format!("TYPES {name} TYPE {typing}.")))
}

fn type_pool(text: &str) -> Option<String> {
    let tree = crate::syntax::Tree::parse(text);
    tree.statements().first()?.has_addition("TYPE-POOL").then(|| text.to_owned())
}

fn structure(name: &str, members: impl Iterator<Item = Option<String>>) -> Option<String> {
    let members = members.collect::<Option<Vec<_>>>()?.join("\n");
    Some(format!("TYPES BEGIN OF {name}.\n{members}\nTYPES END OF {name}."))
}

/// `named` is the element that names another type, if there is one.
fn typing(node: Node, named: &str) -> Option<String> {
    let (kind, other) = (field_of(node, "DATATYPE"), field_of(node, named).and_then(plain));
    let number = |name| field_of(node, name).and_then(|digits| digits.parse().ok()).unwrap_or_default();
    if kind == Some("REF") {
        return Some(format!("REF TO {}", other?));
    }
    let domain = if named == "DOMNAME" { "%" } else { "" };
    let built_in = kind.and_then(|kind| built_in(kind, number("LENG"), number("DECIMALS")));
    built_in.or_else(|| Some(format!("{domain}{}", other?)))
}

fn table_type(table: Node, root: Node) -> Option<String> {
    let access = match field_of(table, "ACCESSMODE") {
        Some("S") => "SORTED",
        Some("H") => "HASHED",
        _ => "STANDARD",
    };
    let primary =
        root.descendants().filter(|node| node.has_tag_name("DD42V") && field_of(*node, "SECKEYNAME").is_none());
    let key = primary.filter_map(|node| plain(field_of(node, "KEYFIELD")?)).collect();
    Some(table_of(access, &typing(table, "ROWTYPE")?, field_of(table, "KEYKIND") == Some("U"), key))
}

fn table_of(access: &str, row: &str, is_unique: bool, key: Vec<&str>) -> String {
    let kind = if is_unique { "UNIQUE" } else { "NON-UNIQUE" };
    let key = if key.is_empty() { "DEFAULT KEY".to_owned() } else { format!("KEY {}", key.join(" ")) };
    format!("{access} TABLE OF {row} WITH {kind} {key}")
}

fn from_adt(root: Node) -> Option<String> {
    let find = |tag: &str| root.descendants().find(|node| node.tag_name().name() == tag);
    let text = |tag: &str| find(tag)?.text();
    let number = |tags: [&str; 2]| tags.into_iter().find_map(|tag| text(tag)?.parse().ok()).unwrap_or_default();
    let (length, decimals) = (number(["dataTypeLength", "length"]), number(["dataTypeDecimals", "decimals"]));
    let named = text("typeName").and_then(plain);
    let core = match text("typeKind") {
        Some(kind) if kind.starts_with("refTo") => format!("REF TO {}", named?),
        _ => text("dataType").and_then(|kind| built_in(kind, length, decimals)).or(named.map(str::to_owned))?,
    };
    if find("rowType").is_none() {
        return Some(core);
    }
    let access = text("accessType").filter(|access| ["sorted", "hashed"].contains(access)).unwrap_or("standard");
    let components = find("primaryKey").into_iter().flat_map(|key| key.descendants());
    let key =
        components.filter_map(|node| node.attributes().find(|a| a.name() == "name").and_then(|a| plain(a.value())));
    Some(table_of(access, &core, text("kind") == Some("unique"), key.collect()))
}

fn from_ddl(name: &str, text: &str) -> Option<String> {
    let lines = text.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    let text = lines.filter(|line| !line.starts_with('@')).collect::<Vec<_>>().join(" ").to_uppercase();
    let (_, body) = text.strip_prefix("DEFINE")?.split_once('{')?;
    let fields = body.rsplit_once('}')?.0.split(';').map(|field| field.trim().trim_start_matches("KEY ").trim());
    structure(name, fields.filter(|field| !field.is_empty()).map(ddl_member))
}

fn ddl_member(field: &str) -> Option<String> {
    let (component, typed) = field.split_once(':').unwrap_or(("", field));
    let first = |text: &str| text.split_whitespace().next().and_then(plain).map(str::to_owned);
    let typed = typed.trim();
    let typing = if let Some(included) = typed.strip_prefix("INCLUDE ") {
        return Some(format!("INCLUDE TYPE {}.", first(included)?));
    } else if let Some(class) = typed.strip_prefix("REFERENCE TO ") {
        format!("REF TO {}", first(class)?)
    } else if let Some(predefined) = typed.strip_prefix("ABAP.") {
        let mut parts = predefined.split(['(', ',', ')', ' ']).filter(|part| !part.is_empty());
        let kind = parts.next()?;
        let mut number = || parts.next().and_then(|digits| digits.parse().ok()).unwrap_or_default();
        built_in(kind, number(), number())?
    } else {
        first(typed)?
    };
    Some(format!("TYPES {} TYPE {typing}.", plain(component.trim())?))
}

fn built_in(kind: &str, length: u32, decimals: u32) -> Option<String> {
    let sized = |kind, usual| format!("{kind} LENGTH {}", if length == 0 { usual } else { length });
    Some(match kind {
        "CHAR" | "LCHR" | "LANG" => sized("c", 1),
        "CLNT" | "UNIT" => sized("c", 3),
        "CUKY" => sized("c", 5),
        "NUMC" | "ACCP" => sized("n", 6),
        "RAW" | "LRAW" => sized("x", 1),
        "DEC" | "CURR" | "QUAN" => format!("p LENGTH {} DECIMALS {decimals}", length / 2 + 1),
        "DATS" | "DATN" => "d".into(),
        "TIMS" | "TIMN" => "t".into(),
        "INT4" => "i".into(),
        "INT1" | "INT2" | "INT8" | "UTCLONG" => kind.into(),
        "UTCL" => "utclong".into(),
        "FLTP" => "f".into(),
        "STRG" | "SSTR" | "STRING" | "SSTRING" => "string".into(),
        "RSTR" | "RAWSTRING" => "xstring".into(),
        _ if kind.starts_with("D16") || kind.starts_with("DF16") || kind == "DECFLOAT16" => "decfloat16".into(),
        _ if kind.starts_with("D34") || kind.starts_with("DF34") || kind == "DECFLOAT34" => "decfloat34".into(),
        _ => return None,
    })
}

fn field_of<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.children().find(|child| child.has_tag_name(name))?.text()
}

/// Only a name may enter the declarations.
fn plain(name: &str) -> Option<&str> {
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_/".contains(&byte))).then_some(name)
}
