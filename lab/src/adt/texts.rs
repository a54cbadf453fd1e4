//! The text symbols of a class, a report or a function group, which can be read but not changed.

use roxmltree::Document;

use super::call::{Call, elements};
use super::reply::{Refusal, Reply, body};
use crate::repository::{CLASS, FUNCTION_GROUP, ObjectId, REPORT};

const SYMBOLS: &str = "application/vnd.sap.adt.textelements.symbols.v1";

pub fn symbols(call: &Call, collection: &str, name: &str) -> Reply {
    let kind = match collection {
        "classes" => &CLASS,
        "programs" => &REPORT,
        "functiongroups" => &FUNCTION_GROUP,
        _ => return Err(Refusal::not_found(&format!("Resource {}", call.uri.path()))),
    };
    let id = ObjectId::new(kind, name);
    call.object(&id)?;
    call.accepting(&[SYMBOLS, "application/*"])?;
    let pool = call.system.repository().text_pool(&id).unwrap_or("<TPOOL/>").to_owned();
    let document = Document::parse(&pool).map_err(|_| Refusal::invalid_data())?;
    let symbols = elements(document.root(), "item").filter_map(|item| {
        let field = |name| elements(item, name).next().and_then(|node| node.text());
        let (key, text) = (field("KEY").filter(|_| field("ID") == Some("I"))?, field("ENTRY").unwrap_or_default());
        Some(format!("@MaxLength:{}\r\n{key}={text}\r\n", field("LENGTH").unwrap_or("132").trim()))
    });
    Ok(body(SYMBOLS, Vec::from_iter(symbols).join("\r\n")))
}
