//! Reads the files of an abapGit checkout into a program.

use std::collections::{BTreeMap, HashSet};

use super::Program;
use crate::{Include, Object, ObjectKind, ObjectName, Source, Sources};

impl Program {
    /// Takes each file by its name or path, and passes over those that hold neither code nor a type.
    pub fn add_files<'a>(&mut self, files: impl IntoIterator<Item = (&'a str, &'a str)>, standard: bool) {
        let mut objects: BTreeMap<Object, Sources> = BTreeMap::new();
        let mut includes = HashSet::new();
        for (path, text) in files {
            let file = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase().replace('#', "/");
            let Some((name, ending)) = file.split_once('.') else { continue };
            match ending {
                "tabl.xml" | "dtel.xml" | "doma.xml" | "ttyp.xml" | "type.abap" => self.add_dictionary(name, text),
                "prog.xml" if text.contains("<SUBC>I</SUBC>") => includes.extend(ObjectName::new(name)),
                _ => {
                    let Some((object, include)) = object_of(name, ending, text) else { continue };
                    objects.entry(object).or_default().set(include, Source::new(text.trim_start_matches('\u{feff}')));
                }
            }
        }
        for (mut object, sources) in objects {
            if object.kind == ObjectKind::Program && includes.contains(&object.name) {
                object.kind = ObjectKind::ProgramInclude;
            }
            self.insert(&object, &sources, standard);
        }
    }
}

fn object_of(name: &str, ending: &str, text: &str) -> Option<(Object, Include)> {
    let name = ObjectName::new(name).ok()?;
    let (kind, include) = match ending {
        "clas.abap" => (ObjectKind::Class, Include::Main),
        "clas.locals_def.abap" => (ObjectKind::Class, Include::Definitions),
        "clas.locals_imp.abap" => (ObjectKind::Class, Include::Implementations),
        "clas.macros.abap" => (ObjectKind::Class, Include::Macros),
        "clas.testclasses.abap" => (ObjectKind::Class, Include::TestClasses),
        "intf.abap" => (ObjectKind::Interface, Include::Main),
        "prog.abap" => (ObjectKind::Program, Include::Main),
        "ddls.asddls" => (ObjectKind::CdsView, Include::Main),
        _ => {
            let (group, name) = (name, ObjectName::new(ending.strip_prefix("fugr.")?.strip_suffix(".abap")?).ok()?);
            let tokens = crate::syntax::token::tokens(text);
            let is_function = tokens.first().is_some_and(|first| first.is("FUNCTION"));
            let kind =
                if is_function { ObjectKind::FunctionModule { group } } else { ObjectKind::GroupInclude { group } };
            return Some((Object { kind, name }, Include::Main));
        }
    };
    Some((Object { kind, name }, include))
}
