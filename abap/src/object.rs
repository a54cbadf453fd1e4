//! Repository objects, their names and their includes.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A repository object whose source the watcher can read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Object {
    pub kind: ObjectKind,
    pub name: ObjectName,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ObjectKind {
    Class,
    Interface,
    CdsView,
    /// A report or a module pool.
    Program,
    ProgramInclude,
    FunctionModule {
        group: ObjectName,
    },
    GroupInclude {
        group: ObjectName,
    },
}

/// An object's name in upper case. It holds only characters that SAP allows, so it is safe in a path or a statement.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ObjectName(String);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not an ABAP object name (up to 30 letters, digits and underscores, after an optional /NAMESPACE/)")]
pub struct InvalidName(String);

/// One text of an object, as ADT serves it. Only classes have more than `Main`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Include {
    Main,
    Definitions,
    Implementations,
    Macros,
    TestClasses,
}

/// SAP pads a class's name with `=` to this length to name its pool and includes.
const NAME_LENGTH: usize = 30;

impl Object {
    pub fn class(name: ObjectName) -> Self {
        Self { kind: ObjectKind::Class, name }
    }

    /// Every include that an object of this kind can have.
    pub fn includes(&self) -> &'static [Include] {
        use Include::*;
        match self.kind {
            ObjectKind::Class => &[Main, Definitions, Implementations, Macros, TestClasses],
            _ => &[Main],
        }
    }

    /// The object and the part of it that hold the code which a call stack places like this.
    pub fn of_code(program: Option<&str>, include: &str, procedure: Option<&str>) -> Option<(Self, Include)> {
        if let Some((class, part)) = ObjectName::of_class_include(include) {
            return Some((Self::class(class), part));
        }
        let program = program?;
        let (kind, name) = match ObjectName::of_function_pool(program).and_then(|group| group.with_suffix_in(include)) {
            Some((group, suffix)) if suffix.len() == 3 && suffix.starts_with('U') => {
                (ObjectKind::FunctionModule { group }, procedure?)
            }
            Some((group, _)) => (ObjectKind::GroupInclude { group }, include),
            None if program == include => (ObjectKind::Program, include),
            None => (ObjectKind::ProgramInclude, include),
        };
        Some((Self { kind, name: ObjectName::new(name).ok()? }, Include::Main))
    }

    /// Whether its code is subroutines, function modules or event blocks, which no copy of a class can stand in for.
    pub fn is_procedural(&self) -> bool {
        !matches!(self.kind, ObjectKind::Class | ObjectKind::Interface | ObjectKind::CdsView)
    }

    /// The name that abapGit gives to this text.
    pub fn file_name(&self, include: Include) -> String {
        let name = &self.name;
        let file = match (&self.kind, include) {
            (ObjectKind::Class, Include::Main) => format!("{name}.clas.abap"),
            (ObjectKind::Class, Include::Definitions) => format!("{name}.clas.locals_def.abap"),
            (ObjectKind::Class, Include::Implementations) => format!("{name}.clas.locals_imp.abap"),
            (ObjectKind::Class, other) => format!("{name}.clas.{other}.abap"),
            (ObjectKind::Interface, _) => format!("{name}.intf.abap"),
            (ObjectKind::CdsView, _) => format!("{name}.ddls.asddls"),
            (ObjectKind::Program | ObjectKind::ProgramInclude, _) => format!("{name}.prog.abap"),
            (ObjectKind::FunctionModule { group } | ObjectKind::GroupInclude { group }, _) => {
                format!("{group}.fugr.{name}.abap")
            }
        };
        file.to_lowercase().replace('/', "#")
    }
}

impl ObjectKind {
    pub fn in_words(&self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Interface => "interface",
            Self::CdsView => "CDS view",
            Self::Program => "program",
            Self::ProgramInclude | Self::GroupInclude { .. } => "include",
            Self::FunctionModule { .. } => "function module",
        }
    }
}

impl ObjectName {
    pub fn new(name: &str) -> Result<Self, InvalidName> {
        let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        let well_formed = match name.strip_prefix('/') {
            Some(rest) => rest.split_once('/').is_some_and(|(namespace, own)| is_word(namespace) && is_word(own)),
            None => is_word(name),
        };
        if well_formed && name.len() <= NAME_LENGTH {
            Ok(Self(name.to_ascii_uppercase()))
        } else {
            Err(InvalidName(name.to_owned()))
        }
    }

    /// Splits the name of a class pool or of one of its includes, such as `ZCL_A====…CM001`, into the class and the
    /// part of it that ADT serves. A 30-character name has no padding, so the cut is by position.
    pub fn of_class_include(include: &str) -> Option<(Self, Include)> {
        let (padded, suffix) = include.split_at_checked(NAME_LENGTH)?;
        let part = match suffix {
            "CCDEF" => Include::Definitions,
            "CCIMP" => Include::Implementations,
            "CCMAC" => Include::Macros,
            "CCAU" => Include::TestClasses,
            "CP" | "CU" | "CO" | "CI" => Include::Main,
            method if method.len() == 5 && method.starts_with("CM") => Include::Main,
            _ => return None,
        };
        Some((Self::new(padded.trim_end_matches('=')).ok()?, part))
    }

    /// The main program of the function group of this name: `SAPLZA` for `ZA`, and `/NS/SAPLA` for `/NS/A`.
    pub fn function_pool(&self) -> String {
        let (namespace, own) = split_namespace(&self.0);
        format!("{namespace}SAPL{own}")
    }

    /// An include of the function group of this name: `LZATOP` for `ZA` and `TOP`.
    pub fn group_include(&self, suffix: &str) -> String {
        let (namespace, own) = split_namespace(&self.0);
        format!("{namespace}L{own}{suffix}")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn of_function_pool(program: &str) -> Option<Self> {
        let (namespace, own) = split_namespace(program);
        Self::new(&format!("{namespace}{}", own.strip_prefix("SAPL")?)).ok()
    }

    /// This function group with the `F01` of `LZAF01`, if that is one of the group's own includes.
    fn with_suffix_in(self, include: &str) -> Option<(Self, &str)> {
        let suffix = include.strip_prefix(&self.group_include(""))?;
        Some((self, suffix))
    }
}

fn split_namespace(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('/').map_or(0, |slash| slash + 1))
}

impl Include {
    /// The name that ADT uses in paths and metadata.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Definitions => "definitions",
            Self::Implementations => "implementations",
            Self::Macros => "macros",
            Self::TestClasses => "testclasses",
        }
    }
}

impl TryFrom<String> for ObjectName {
    type Error = InvalidName;

    fn try_from(name: String) -> Result<Self, InvalidName> {
        Self::new(&name)
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

impl fmt::Display for Include {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_holds_nothing_that_could_leave_a_path_or_a_statement() {
        assert_eq!(ObjectName::new("/ns/cl_a").unwrap().as_str(), "/NS/CL_A");
        for bad in ["", "a b", "../x", "/ns/", "/a/b/c", "zcl_a.", "zcl_ä", "a?b", &"a".repeat(31)] {
            assert!(ObjectName::new(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_place_in_a_call_stack_names_its_object() {
        for (program, include, procedure, kind, file) in [
            ("ZSTOCK", "ZSTOCK", "START-OF-SELECTION", "program", "zstock.prog.abap"),
            ("ZSTOCK", "ZSTOCK_F01", "TOTAL", "include", "zstock_f01.prog.abap"),
            ("SAPLZA", "LZAU07", "Z_TOTAL", "function module", "za.fugr.z_total.abap"),
            ("SAPLZA", "LZAF01", "TOTAL", "include", "za.fugr.lzaf01.abap"),
            ("/NS/SAPLA", "/NS/LAU01", "/NS/TOTAL", "function module", "#ns#a.fugr.#ns#total.abap"),
            ("SAPLXM06", "ZXM06U43", "EXIT_SAPMM06E_012", "include", "zxm06u43.prog.abap"),
            ("", "ZCL_A=========================CCAU", "RUN", "class", "zcl_a.clas.testclasses.abap"),
        ] {
            let (object, part) = Object::of_code(Some(program), include, Some(procedure)).unwrap();
            assert_eq!((object.kind.in_words(), object.file_name(part).as_str()), (kind, file));
        }
        assert_eq!(ObjectName::new("/NS/A").unwrap().function_pool(), "/NS/SAPLA");
    }

    #[test]
    fn class_includes_are_cut_by_position() {
        let split = |name: &str| ObjectName::of_class_include(name).map(|(class, part)| (class.0, part));
        assert_eq!(split("ZCL_A=========================CM00I"), Some(("ZCL_A".into(), Include::Main)));
        assert_eq!(
            split("ZCL_NAME_OF_THIRTY_CHARACTERS_CCAU"),
            Some(("ZCL_NAME_OF_THIRTY_CHARACTERS_".into(), Include::TestClasses))
        );
        assert_eq!(split("ZREPORT"), None);
    }
}
