//! The three names of a source: its object, its abapGit file and its ADT address.

use percent_encoding::percent_decode_str;

use super::Entry;

pub const ADT: &str = "/sap/bc/adt";

/// A type of repository object.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kind {
    /// The second part of its abapGit file names.
    tag: &'static str,
    /// How the name of its main file ends.
    main: &'static str,
    pub adt_type: &'static str,
    pub label: &'static str,
    collection: &'static str,
    /// The root element of its metadata, and that element's namespace below `http://www.sap.com/`.
    pub root: (&'static str, &'static str),
}

const fn kind(
    (tag, main): (&'static str, &'static str),
    adt_type: &'static str,
    label: &'static str,
    collection: &'static str,
    root: (&'static str, &'static str),
) -> Kind {
    Kind { tag, main, adt_type, label, collection, root }
}

const BLUE: (&str, &str) = ("blue:blueSource", "wbobj/blue");

pub static CLASS: Kind =
    kind(("clas", "abap"), "CLAS/OC", "Class", "oo/classes", ("class:abapClass", "adt/oo/classes"));
pub static INTERFACE: Kind =
    kind(("intf", "abap"), "INTF/OI", "Interface", "oo/interfaces", ("intf:abapInterface", "adt/oo/interfaces"));
pub static VIEW: Kind = kind(
    ("ddls", "asddls"),
    "DDLS/DF",
    "Data Definition",
    "ddic/ddl/sources",
    ("ddl:ddlSource", "adt/ddic/ddlsources"),
);
pub static TABLE: Kind = kind(("tabl", "xml"), "TABL/DT", "Database Table", "ddic/tables", BLUE);
pub static REPORT: Kind =
    kind(("prog", "abap"), "PROG/P", "Program", "programs/programs", ("program:abapProgram", "adt/programs/programs"));
/// abapGit names an include like a report, and tells them apart in another file. The lab's name says it.
pub static INCLUDE: Kind = kind(
    ("prog", "include.abap"),
    "PROG/I",
    "Include",
    "programs/includes",
    ("include:abapInclude", "adt/programs/includes"),
);
/// This kind and the next are members of a function group, and their collection is below the group's address.
pub static FUNCTION: Kind = kind(
    ("fugr", "abap"),
    "FUGR/FF",
    "Function Module",
    "fmodules",
    ("fmodule:abapFunctionModule", "adt/functions/fmodules"),
);
pub static GROUP_INCLUDE: Kind = kind(
    ("fugr", "abap"),
    "FUGR/I",
    "Function Group Include",
    "includes",
    ("finclude:abapFunctionGroupInclude", "adt/functions/fincludes"),
);
pub static FUNCTION_GROUP: Kind = kind(
    ("fugr", "abap"),
    "FUGR/F",
    "Function Group",
    "functions/groups",
    ("group:abapFunctionGroup", "adt/functions/groups"),
);
static DATA_ELEMENT: Kind = kind(("dtel", "xml"), "DTEL/DE", "Data Element", "ddic/dataelements", BLUE);
static DOMAIN: Kind = kind(("doma", "xml"), "DOMA/DD", "Domain", "ddic/domains", BLUE);
static TABLE_TYPE: Kind = kind(("ttyp", "xml"), "TTYP/DA", "Table Type", "ddic/tabletypes", BLUE);
static MESSAGES: Kind =
    kind(("msag", "xml"), "MSAG/N", "Message Class", "messageclass", ("mc:messageClass", "adt/MessageClass"));

static TYPE_POOL: Kind =
    kind(("type", "abap"), "TYPE/DG", "Type Group", "ddic/typegroups", ("atypgr:abapTypeGroup", "adt/ddic/typegroups"));
static LOCK_OBJECT: Kind =
    kind(("enqu", "xml"), "ENQU/DL", "Lock Object", "ddic/lockobjects/sources", ("enqu:lockobject", "adt/ddic/enqu"));

static KINDS: [&Kind; 13] = [
    &CLASS,
    &INTERFACE,
    &VIEW,
    &TABLE,
    &REPORT,
    &INCLUDE,
    &FUNCTION_GROUP,
    &DATA_ELEMENT,
    &DOMAIN,
    &TABLE_TYPE,
    &MESSAGES,
    &TYPE_POOL,
    &LOCK_OBJECT,
];

/// The includes of a class: ADT's name, abapGit's name, and the suffix of the include's own name.
pub const CLASS_INCLUDES: [(&str, &str, &str); 4] = [
    ("definitions", "locals_def", "CCDEF"),
    ("implementations", "locals_imp", "CCIMP"),
    ("macros", "macros", "CCMAC"),
    ("testclasses", "testclasses", "CCAU"),
];

impl Kind {
    /// Whether ADT can create objects of this kind here. The others come from files only.
    pub fn is_creatable(&self) -> bool {
        [&CLASS, &INTERFACE, &VIEW, &TABLE, &REPORT, &INCLUDE].contains(&self)
    }

    pub fn is_editable(&self) -> bool {
        self.is_creatable() || [&FUNCTION, &GROUP_INCLUDE].contains(&self)
    }

    /// Reads the name of an object of this kind from the front of a path, and gives the path below it.
    fn named_in<'a>(&'static self, path: &'a str) -> Option<(&'static Kind, String, &'a str)> {
        let below = path.strip_prefix(self.collection)?.strip_prefix('/')?;
        let (name, rest) = below.split_once('/').unwrap_or((below, ""));
        Some((self, percent_decode_str(name).decode_utf8_lossy().into_owned(), rest))
    }

    pub fn of_collection(path: &str) -> Option<&'static Kind> {
        KINDS.into_iter().find(|kind| kind.collection == path)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId {
    /// In upper case.
    pub name: String,
    pub kind: &'static Kind,
    /// The function group that it is a member of.
    group: Option<String>,
}

impl ObjectId {
    pub fn new(kind: &'static Kind, name: &str) -> ObjectId {
        ObjectId { name: name.replace('#', "/").to_uppercase(), kind, group: None }
    }

    pub fn group(&self) -> Option<ObjectId> {
        Some(ObjectId::new(&FUNCTION_GROUP, self.group.as_ref()?))
    }

    fn member(&self, kind: &'static Kind, name: &str) -> ObjectId {
        ObjectId { group: Some(self.name.clone()), ..ObjectId::new(kind, name) }
    }

    /// A function group's name as its programs have it. A namespace stays in front: `/NS/SAPLA`.
    pub fn prefixed(&self, prefix: &str) -> String {
        let (namespace, own) = self.name.split_at(self.name.rfind('/').map_or(0, |slash| slash + 1));
        format!("{namespace}{prefix}{own}")
    }

    /// The name of the main program that it runs as.
    pub fn program(&self) -> String {
        match self.group() {
            Some(group) => group.program(),
            None if self.kind == &FUNCTION_GROUP => self.prefixed("SAPL"),
            None if self.kind == &CLASS => self.pool("CP"),
            None => self.name.clone(),
        }
    }

    /// The object that a file belongs to, if the lab has a use for that file.
    pub fn of_file(file: &str) -> Option<ObjectId> {
        let [name, tag, rest] = file.splitn(3, '.').collect::<Vec<_>>()[..] else { return None };
        if tag == FUNCTION_GROUP.tag {
            let group = ObjectId::new(&FUNCTION_GROUP, name);
            let function = group.member(&FUNCTION, rest.strip_suffix(".abap")?);
            return Some(match &function.name {
                name if *name == group.program() => group,
                name if name.starts_with(&group.prefixed("L")) => group.member(&GROUP_INCLUDE, name),
                _ => function,
            });
        }
        let mut candidates = KINDS.into_iter().filter(|kind| kind.tag == tag).map(|kind| ObjectId::new(kind, name));
        candidates.find(|id| rest == id.kind.main || id.source_path(file).is_some())
    }

    /// Splits an ADT address into its object and the lower-case path below it. Query and fragment are dropped.
    pub fn of_uri(uri: &str) -> Option<(ObjectId, String)> {
        let path = uri.split(['?', '#']).next()?.to_lowercase();
        let path = path.strip_prefix(ADT)?.strip_prefix('/')?;
        let (kind, name, rest) = KINDS.into_iter().find_map(|kind| kind.named_in(path))?;
        let id = ObjectId::new(kind, &name);
        let member = [&FUNCTION, &GROUP_INCLUDE].into_iter().find_map(|kind| kind.named_in(rest));
        Some(match member.filter(|_| kind == &FUNCTION_GROUP) {
            Some((kind, name, rest)) => (id.member(kind, &name), rest.to_owned()),
            None => (id, rest.to_owned()),
        })
    }

    pub fn uri(&self) -> String {
        let parent = self.group().map_or(ADT.to_owned(), |group| group.uri());
        format!("{parent}/{}/{}", self.kind.collection, segment(&self.name))
    }

    /// How a transport request lists the object.
    pub fn entry(&self) -> Entry {
        Entry { kind: self.kind.tag.to_uppercase(), name: self.group.as_ref().unwrap_or(&self.name).clone() }
    }

    pub fn main_file(&self) -> String {
        match self.group() {
            Some(group) => group.file(&format!("{}.abap", stem(&self.name))),
            None if self.kind == &FUNCTION_GROUP => self.file(&format!("{}.abap", stem(&self.program()))),
            None => self.file(self.kind.main),
        }
    }

    /// The file of a class include, by ADT's name for it.
    pub fn include_file(&self, include: &str) -> Option<String> {
        let (_, part, _) = CLASS_INCLUDES.into_iter().find(|(name, ..)| *name == include && self.kind == &CLASS)?;
        Some(self.file(&format!("{part}.abap")))
    }

    /// Where ADT serves one of the object's files, below the object's own address.
    pub fn source_path(&self, file: &str) -> Option<String> {
        if file == self.main_file() {
            return (self.kind.is_editable() || [&FUNCTION_GROUP, &TYPE_POOL].contains(&self.kind))
                .then(|| "source/main".to_owned());
        }
        let (include, ..) =
            CLASS_INCLUDES.iter().find(|(name, ..)| self.include_file(name).as_deref() == Some(file))?;
        Some(format!("includes/{include}"))
    }

    /// The name of a class's pool (`CP`) or of one of its includes.
    pub fn pool(&self, suffix: &str) -> String {
        format!("{:=<30}{suffix}", self.name)
    }

    fn file(&self, ending: &str) -> String {
        format!("{}.{}.{ending}", stem(&self.name), self.kind.tag)
    }
}

/// The ADT address of a file's text.
pub fn source_uri(file: &str) -> Option<String> {
    let object = ObjectId::of_file(file)?;
    Some(format!("{}/{}", object.uri(), object.source_path(file)?))
}

pub fn package_uri(name: &str) -> String {
    format!("{ADT}/packages/{}", segment(name))
}

fn stem(name: &str) -> String {
    name.to_lowercase().replace('/', "#")
}

fn segment(name: &str) -> String {
    name.to_lowercase().replace('/', "%2f").replace('$', "%24")
}
