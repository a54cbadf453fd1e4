//! SOAP RFC, which a system without ADT has in its place. To it every source is a program.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use roxmltree::{Document, Node};
use serde_json::{Value, json};

use super::call::{Call, header};
use super::reply::{Reply, body, page};
use crate::repository::{
    CLASS, CLASS_INCLUDES, FUNCTION, FUNCTION_GROUP, GROUP_INCLUDE, INCLUDE, INTERFACE, Object, ObjectId, REPORT,
    Repository, function,
};
use crate::templates;

pub const PATH: &str = "/sap/bc/soap/rfc";
const FUNCTIONS: &str = "urn:sap-com:document:sap:rfc:functions";
const ENVELOPE: &str = "http://schemas.xmlsoap.org/soap/envelope/";

enum Fault {
    /// One that the module declares.
    Exception(&'static str),
    Error(&'static str, String),
}

pub fn serve(call: &Call) -> Reply {
    let is_xml = header(call.headers, "content-type").is_some_and(|media_type| media_type.starts_with("text/xml"));
    if call.method != "POST" || !is_xml {
        return Ok(page(StatusCode::UNSUPPORTED_MEDIA_TYPE, "Unsupported Media Type", &[]));
    }
    let document = Document::parse(call.body).ok();
    let content = document.as_ref().and_then(|document| document.root_element().last_element_child());
    let module = content.filter(|node| node.has_tag_name((ENVELOPE, "Body"))).and_then(|it| it.first_element_child());
    let module = module.filter(|module| module.tag_name().namespace() == Some(FUNCTIONS));
    let name = module.map(|module| module.tag_name().name());
    let unreadable = || Fault::Error("DESERIALIZATION_FAILED", "The envelope holds no call".to_owned());
    let results = module.ok_or_else(unreadable).and_then(|module| run(module, &call.system.repository()));
    let status = if results.is_ok() { StatusCode::OK } else { StatusCode::INTERNAL_SERVER_ERROR };
    let data = match results {
        Ok(results) => json!({ "module": name, "results": results }),
        Err(Fault::Exception(exception)) => json!({ "module": name, "exception": exception }),
        Err(Fault::Error(kind, message)) => json!({ "error": kind, "message": message }),
    };
    Ok((status, body("text/xml", templates::render("rfc.xml", &data))).into_response())
}

fn run(module: Node, repository: &Repository) -> Result<Value, Fault> {
    let parameter = |name| module.children().find(|node| node.has_tag_name(name)).map(|it| it.text().unwrap_or(""));
    match module.tag_name().name() {
        "RFC_PING" => Ok(json!({})),
        "FUNCTION_EXISTS" => {
            let is_meant = |id: &ObjectId| id.kind == &FUNCTION && Some(id.name.as_str()) == parameter("FUNCNAME");
            let id = repository.objects().map(|(id, _)| id).find(is_meant);
            let id = id.ok_or(Fault::Exception("FUNCTION_NOT_EXIST"))?;
            Ok(json!({ "group": id.group().map(|group| group.name), "include": include_of(&id, repository) }))
        }
        "RPY_PROGRAM_READ" => {
            let name = parameter("PROGRAM_NAME").unwrap_or_default();
            let mut wholes = repository.objects().map(|(id, object)| programs(&id, object, repository));
            let whole = wholes.find(|whole| whole.iter().any(|(own, _)| own == name)).unwrap_or_default();
            let (_, text) = whole.iter().find(|(own, _)| own == name).ok_or(Fault::Exception("NOT_FOUND"))?;
            let text = if parameter("WITH_LOWERCASE") == Some("X") { text.clone() } else { text.to_uppercase() };
            // A class's pool also includes parts of the classes that it uses.
            let is_listed = name.len() > 30 && name.ends_with("CP") && parameter("WITH_INCLUDELIST") != Some("");
            let own = whole.iter().map(|(own, _)| own.clone()).filter(|own| own != name);
            let includes = own.chain([ObjectId::new(&CLASS, "CX_ROOT").pool("CU")]).filter(|_| is_listed);
            // A table is sent only if the call names it.
            Ok(json!({
                "includes": parameter("INCLUDE_TAB").map(|_| json!({ "rows": Vec::from_iter(includes) })),
                "source": parameter("SOURCE_EXTENDED").map(|_| json!({ "rows": Vec::from_iter(text.lines()) })),
            }))
        }
        other => Err(Fault::Error("RFC_NO_AUTHORITY", format!("No RFC authorization for function module {other}."))),
    }
}

/// The programs in which SAP keeps the object, each with its name and its active text.
fn programs(id: &ObjectId, object: &Object, repository: &Repository) -> Vec<(String, String)> {
    let text = |file: String| object.parts.get(&file).map(|part| part.active.text.clone());
    let main = text(id.main_file()).unwrap_or_default();
    match id.kind {
        kind if kind == &CLASS => {
            let local = |(name, _, suffix): (&str, &str, &str)| Some((id.pool(suffix), text(id.include_file(name)?)?));
            let parts = class_parts(&main).into_iter().map(|(suffix, text)| (id.pool(&suffix), text));
            parts.chain(CLASS_INCLUDES.into_iter().filter_map(local)).collect()
        }
        kind if kind == &INTERFACE => vec![(id.pool("IU"), main)],
        kind if kind == &FUNCTION_GROUP => vec![(id.program(), main)],
        kind if kind == &FUNCTION => {
            let mut lines = Vec::from_iter(main.lines().map(str::to_owned));
            function::show_signature_as_comment(&mut lines);
            vec![(include_of(id, repository), lines.join("\n"))]
        }
        kind if [&REPORT, &INCLUDE, &GROUP_INCLUDE].contains(&kind) => vec![(id.name.clone(), main)],
        _ => Vec::new(),
    }
}

fn include_of(module: &ObjectId, repository: &Repository) -> String {
    let siblings = repository.objects().filter(|(id, _)| id.kind == &FUNCTION && id.group() == module.group());
    let number = siblings.take_while(|(id, _)| id != module).count() + 1;
    format!("{}U{number:02}", module.group().map(|group| group.prefixed("L")).unwrap_or_default())
}

/// The pool, the three sections and the methods, each by its suffix. No part has the `ENDCLASS` or the blank lines
/// between two methods.
fn class_parts(main: &str) -> Vec<(String, String)> {
    let (mut sections, mut methods) = ([const { String::new() }; 3], Vec::new());
    let (mut section, mut name, mut text) = (Some(0), String::new(), String::new());
    for line in main.lines() {
        let code = line.split('"').next().filter(|_| !line.starts_with('*')).unwrap_or_default().to_uppercase();
        let words = Vec::from_iter(code.split([' ', '.']).filter(|word| !word.is_empty()));
        match words[..] {
            ["PROTECTED", "SECTION", ..] => section = Some(1),
            ["PRIVATE", "SECTION", ..] => section = Some(2),
            ["METHOD", own, ..] => own.clone_into(&mut name),
            ["ENDCLASS"] | ["CLASS", _, "IMPLEMENTATION"] => {
                section = None;
                continue;
            }
            _ => {}
        }
        *section.map_or(&mut text, |at| &mut sections[at]) += &format!("{line}\n");
        if words.last() == Some(&"ENDMETHOD") {
            methods.push((name.clone(), std::mem::take(&mut text).trim_start_matches('\n').to_owned()));
        }
    }
    // As in the lab's dumps, the methods are numbered by the alphabet, in base 36.
    methods.sort();
    let digit = |value: u32| char::from_digit(value % 36, 36).unwrap_or_default().to_ascii_uppercase();
    let methods = (1..).zip(methods).map(|(at, (_, text))| (format!("CM0{}{}", digit(at / 36), digit(at)), text));
    let pool = ("CP".to_owned(), "class-pool .\n".to_owned());
    ["CU", "CO", "CI"].map(str::to_owned).into_iter().zip(sections).chain(methods).chain([pool]).collect()
}
