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
static FUNCTION_GROUP: Kind = kind(
    ("fugr", "xml"),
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

static KINDS: [&Kind; 9] =
    [&CLASS, &INTERFACE, &VIEW, &TABLE, &FUNCTION_GROUP, &DATA_ELEMENT, &DOMAIN, &TABLE_TYPE, &MESSAGES];

/// The includes of a class: ADT's name, abapGit's name, and the suffix of the include's own name.
pub const CLASS_INCLUDES: [(&str, &str, &str); 4] = [
    ("definitions", "locals_def", "CCDEF"),
    ("implementations", "locals_imp", "CCIMP"),
    ("macros", "macros", "CCMAC"),
    ("testclasses", "testclasses", "CCAU"),
];

impl Kind {
    /// Whether ADT can create and change objects of this kind here. The others come from files only.
    pub fn is_editable(&self) -> bool {
        [&CLASS, &INTERFACE, &VIEW, &TABLE].contains(&self)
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
}

impl ObjectId {
    /// The object that a file belongs to, if the lab has a use for that file.
    pub fn of_file(file: &str) -> Option<ObjectId> {
        let [name, tag, rest] = file.splitn(3, '.').collect::<Vec<_>>()[..] else { return None };
        let kind = KINDS.into_iter().find(|kind| kind.tag == tag)?;
        let id = ObjectId { name: name.replace('#', "/").to_uppercase(), kind };
        (rest == kind.main || kind == &FUNCTION_GROUP || id.source_path(file).is_some()).then_some(id)
    }

    /// Splits an ADT address into its object and the lower-case path below it. Query and fragment are dropped.
    pub fn of_uri(uri: &str) -> Option<(ObjectId, String)> {
        let path = uri.split(['?', '#']).next()?.to_lowercase();
        let path = path.strip_prefix(ADT)?.strip_prefix('/')?;
        KINDS.into_iter().find_map(|kind| {
            let below = path.strip_prefix(kind.collection)?.strip_prefix('/')?;
            let (name, rest) = below.split_once('/').unwrap_or((below, ""));
            let name = percent_decode_str(name).decode_utf8_lossy().to_uppercase();
            Some((ObjectId { name, kind }, rest.to_owned()))
        })
    }

    pub fn uri(&self) -> String {
        format!("{ADT}/{}/{}", self.kind.collection, segment(&self.name))
    }

    /// How a transport request lists the object.
    pub fn entry(&self) -> Entry {
        Entry { kind: self.kind.tag.to_uppercase(), name: self.name.clone() }
    }

    pub fn main_file(&self) -> String {
        self.file(self.kind.main)
    }

    /// The file of a class include, by ADT's name for it.
    pub fn include_file(&self, include: &str) -> Option<String> {
        let (_, part, _) = CLASS_INCLUDES.into_iter().find(|(name, ..)| *name == include && self.kind == &CLASS)?;
        Some(self.file(&format!("{part}.abap")))
    }

    /// Where ADT serves one of the object's files, below the object's own address.
    pub fn source_path(&self, file: &str) -> Option<String> {
        if file == self.main_file() {
            return self.kind.is_editable().then(|| "source/main".to_owned());
        }
        if self.kind == &FUNCTION_GROUP {
            let part = file.strip_suffix(".abap")?.rsplit('.').next()?;
            let is_include = part.trim_start_matches("sap").starts_with(&format!("l{}", self.name.to_lowercase()));
            return Some(format!("{}/{part}/source/main", if is_include { "includes" } else { "fmodules" }));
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
        format!("{}.{}.{ending}", self.name.to_lowercase().replace('/', "#"), self.kind.tag)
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

fn segment(name: &str) -> String {
    name.to_lowercase().replace('/', "%2f").replace('$', "%24")
}
