//! The objects that the lab's files describe, and writing one of them as it is there.

use std::collections::BTreeMap;

use abap::{Object, ObjectKind, ObjectName, Source, Sources};
use anyhow::{Result, bail};

use crate::sap::{Sap, WriteEnd, WriteOrder};

/// The objects with a source that the watcher can write, each after those that it names.
pub fn objects(files: &[(String, String)]) -> Vec<(Object, Sources)> {
    let mut found: BTreeMap<Object, Sources> = BTreeMap::new();
    for (file, text) in files {
        let Some(object) = object_of(file) else { continue };
        let abapgit_name = file.replace(".prog.include.", ".prog.");
        if let Some(&include) = object.includes().iter().find(|&&include| object.file_name(include) == abapgit_name) {
            found.entry(object).or_default().set(include, Source::new(text));
        }
    }
    let (mut waiting, mut ordered) = (Vec::from_iter(found), Vec::new());
    while !waiting.is_empty() {
        let is_ready = |(object, text): &(Object, Sources)| {
            waiting.iter().all(|(other, _)| other == object || !mentions(text, &other.name))
        };
        ordered.push(waiting.remove(waiting.iter().position(is_ready).unwrap_or_default()));
    }
    ordered
}

/// The name that an abapGit file begins with.
pub fn name_in(file: &str) -> Option<ObjectName> {
    ObjectName::new(&file.split('.').next()?.replace('#', "/")).ok()
}

/// Makes this text the active one, and says whether anything had to be written.
pub async fn put(sap: &Sap, object: &Object, text: &Sources) -> Result<bool> {
    let found = sap.versions(object).await?;
    let text = &with_templates(text, &found.active);
    if found.hold_only(&[text]) {
        return Ok(false);
    }
    let reason = match sap.replace(WriteOrder::LabReset(object, text), || Ok(()), async { Ok(()) }).await? {
        WriteEnd::Active => return Ok(true),
        WriteEnd::NotActivated(why) => why,
        WriteEnd::NeedsRequest => bail!("{object} needs a transport request. It was not changed"),
        WriteEnd::Foreign(_) => "SAP holds another text".into(),
    };
    bail!("{object} was written but is not active ({reason})")
}

fn object_of(file: &str) -> Option<Object> {
    let (name, ending) = (name_in(file)?, file.split_once('.')?.1);
    let kind = match ending.split_once('.')? {
        ("clas", _) => ObjectKind::Class,
        ("intf", _) => ObjectKind::Interface,
        ("ddls", _) => ObjectKind::CdsView,
        ("prog", "abap") => ObjectKind::Program,
        ("prog", _) => ObjectKind::ProgramInclude,
        ("fugr", member) => {
            let (member, group) = (name_in(member)?, name);
            let kind = match lab::app::adt_type(file)? {
                "FUGR/FF" => ObjectKind::FunctionModule { group },
                "FUGR/I" => ObjectKind::GroupInclude { group },
                _ => return None,
            };
            return Some(Object { kind, name: member });
        }
        _ => return None,
    };
    Some(Object { kind, name })
}

fn mentions(text: &Sources, name: &ObjectName) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '/';
    let mut words = text.iter().flat_map(|(_, source)| source.as_str().split(|c| !is_in_name(c)));
    words.any(|word| word.eq_ignore_ascii_case(name.as_str()))
}

/// SAP fills a new class's local includes with a comment, which abapGit leaves out.
fn with_templates(text: &Sources, active: &Sources) -> Sources {
    let is_template = |source: &Source| source.as_str().lines().all(|line| line.starts_with("*\"*"));
    let templates = active.iter().filter(|(_, source)| is_template(source));
    templates.chain(text.iter()).map(|(part, text)| (part, text.clone())).collect()
}
