//! ADT's addresses: from an object to its path, and from a link back to a place in the source.

use abap::ObjectKind::*;
use abap::{Include, Object, ObjectKind, ObjectName};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

pub(crate) const ROOT: &str = "/sap/bc/adt";
const GROUPS: &str = "/functions/groups/";

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A line in the text that ADT serves for an include. A dump counts inside the method instead.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub object: Object,
    pub include: Include,
    pub line: u32,
}

/// As much as a link says about an object with source.
pub(crate) struct Link {
    pub object: Object,
    pub include: Option<Include>,
    pub line: Option<u32>,
}

impl Link {
    /// Reads a path or an `adt://` URL. Links to other kinds of object give `None`.
    pub fn parse(uri: &str) -> Option<Self> {
        let (uri, fragment) = uri.split_once('#').unwrap_or((uri, ""));
        let path = uri.split('?').next()?.to_ascii_lowercase();
        let (_, path) = path.split_once(ROOT)?;
        let mut kinds = vec![Class, Interface, CdsView, Program, ProgramInclude];
        if let Some(group) = path.strip_prefix(GROUPS).and_then(|rest| rest.split('/').next()) {
            let group = ObjectName::new(&decode(group)).ok()?;
            kinds = vec![FunctionModule { group: group.clone() }, GroupInclude { group }];
        }
        let (rest, kind) = kinds
            .into_iter()
            .find_map(|kind| Some((path.strip_prefix(&collection(&kind))?.strip_prefix('/')?, kind)))?;
        let (name, part) = rest.split_once('/').unwrap_or((rest, ""));
        let object = Object { kind, name: ObjectName::new(&decode(name)).ok()? };
        let include = object.includes().iter().copied().find(|&include| part == part_path(include));
        let start = fragment.split(';').find_map(|parameter| parameter.strip_prefix("start="));
        let line = start.and_then(|start| start.split(',').next()?.parse().ok()).filter(|&line| line > 0);
        Some(Self { object, include, line })
    }

    /// The link, if it points at this object or into it.
    pub fn within(uri: &str, object: &Object) -> Option<Self> {
        Self::parse(uri).filter(|link| link.object == *object)
    }

    pub fn position(self) -> Option<Position> {
        Some(Position { object: self.object, include: self.include?, line: self.line? })
    }
}

pub(crate) fn object_path(object: &Object) -> String {
    format!("{ROOT}{}/{}", collection(&object.kind), name_segment(object.name.as_str()))
}

pub(crate) fn source_path(object: &Object, include: Include) -> String {
    format!("{}/{}", object_path(object), part_path(include))
}

/// A name as SAP spells it in a path, such as `%2fns%2fcl_a`.
pub(crate) fn name_segment(name: &str) -> String {
    encode(name).to_ascii_lowercase()
}

pub(crate) fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub(crate) fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn collection(kind: &ObjectKind) -> String {
    match kind {
        Class => "/oo/classes".into(),
        Interface => "/oo/interfaces".into(),
        CdsView => "/ddic/ddl/sources".into(),
        Program => "/programs/programs".into(),
        ProgramInclude => "/programs/includes".into(),
        FunctionModule { group } => format!("{GROUPS}{}/fmodules", name_segment(group.as_str())),
        GroupInclude { group } => format!("{GROUPS}{}/includes", name_segment(group.as_str())),
    }
}

fn part_path(include: Include) -> String {
    match include {
        Include::Main => "source/main".to_owned(),
        other => format!("includes/{other}"),
    }
}
