//! The repository: every object with its active versions and its drafts, kept in one JSON file.

pub mod function;
mod id;
mod packages;
mod programs;
mod requests;
pub mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fs, io};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize, Serializer};

pub use id::{
    ADT, CLASS, CLASS_INCLUDES, FUNCTION, FUNCTION_GROUP, GROUP_INCLUDE, INCLUDE, INTERFACE, Kind, ObjectId, REPORT,
    TABLE, VIEW, package_uri, source_uri,
};
pub use packages::{BASIS, LOCAL, Package};
pub use programs::as_held;
pub use requests::Entry;

use crate::checkout::{Checkout, object_of};
use crate::{COLLEAGUE, Error, Options, PACKAGE, TRANSPORTABLE_PACKAGE, app, worker};

/// Imported sources are dated back, so that none looks as if it had changed around the time of a dump.
const IMPORT_AGE: SignedDuration = SignedDuration::from_hours(30 * 24);

/// Texts by abapGit file name.
pub type Files = BTreeMap<String, String>;

#[derive(Default, Serialize, Deserialize)]
pub struct Repository {
    #[serde(skip)]
    path: PathBuf,
    /// By the name of their main file.
    #[serde(serialize_with = "without_saps_own")]
    objects: BTreeMap<String, Object>,
    #[serde(skip)]
    text_pools: Files,
    /// The lab package as it was last imported.
    imported: Files,
    /// Those that come with the lab.
    #[serde(skip)]
    given_packages: Vec<Package>,
    #[serde(default)]
    created_packages: Vec<Package>,
    #[serde(default)]
    requests: Vec<requests::Request>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Object {
    pub package: String,
    pub description: String,
    pub parts: BTreeMap<String, Part>,
}

/// One file of an object.
#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    pub active: Version,
    pub draft: Option<Version>,
    /// Versions that were active before, oldest first.
    pub history: Vec<Version>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// With plain line feeds.
    pub text: String,
    pub user: String,
    pub at: Timestamp,
}

impl Repository {
    /// Loads the stored state, and imports those of the sources that differ from the last import.
    pub fn open(options: &Options, sources: Checkout, library: &Files) -> Result<Repository, Error> {
        let path = options.dir.join("repository.json");
        let mut repository: Repository = match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| Error::State { path: path.clone(), cause })?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Repository::default(),
            Err(error) => return Err(Error::at(&path)(error)),
        };
        repository.path = path;
        repository.objects.retain(|_, object| object.package != BASIS);
        repository.given_packages = packages::given(options, &sources);
        // The last start may have had the lab package in its other form.
        for object in repository.objects.values_mut().filter(|_| !options.empty) {
            if [PACKAGE, TRANSPORTABLE_PACKAGE].contains(&object.package.as_str()) {
                object.package = options.package().to_owned();
            }
        }
        if options.transportable {
            repository.open_first_requests();
        }
        let files = &sources.files;
        let before = std::mem::replace(&mut repository.imported, files.clone());
        for gone in before.keys().filter(|file| !files.contains_key(*file)) {
            repository.objects.remove(gone);
            repository.objects.values_mut().for_each(|object| drop(object.parts.remove(gone)));
        }
        for (file, text) in files.iter().filter(|(file, text)| before.get(*file) != Some(text)) {
            repository.import(file, text, options.package(), COLLEAGUE.user);
        }
        for (file, object) in repository.objects.iter_mut().filter(|(file, _)| files.contains_key(*file)) {
            object.package = sources.packages_of(file, options.package()).pop().unwrap_or_default();
        }
        for saps_own in [&Files::from_iter(app::embedded(&worker::KERNEL)), library] {
            let taken = BTreeSet::from_iter(repository.objects.keys().map(|file| object_of(file).to_owned()));
            for (file, text) in saps_own.iter().filter(|(file, _)| !taken.contains(object_of(file))) {
                repository.import(file, text, BASIS, "SAP");
            }
        }
        repository.text_pools = sources.text_pools;
        repository.store()?;
        Ok(repository)
    }

    fn import(&mut self, file: &str, text: &str, package: &str, user: &str) {
        let Some(id) = ObjectId::of_file(file) else { return };
        let version = Version { at: Timestamp::now() - IMPORT_AGE, ..Version::new(text, user) };
        let object = self.objects.entry(id.main_file()).or_insert_with(|| Object::new(&id, package, "", &version));
        object.parts.insert(file.to_owned(), Part::new(version));
    }

    pub fn get(&self, id: &ObjectId) -> Option<&Object> {
        self.objects.get(&id.main_file())
    }

    pub fn part(&self, file: &str) -> Option<&Part> {
        self.get(&ObjectId::of_file(file)?)?.parts.get(file)
    }

    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.objects.iter().filter_map(|(file, object)| Some((ObjectId::of_file(file)?, object)))
    }

    /// What the worker runs. It has SAP's own objects already.
    pub fn active_files(&self) -> Files {
        let own = self.objects.values().filter(|object| object.package != BASIS);
        let texts = own.flat_map(|object| &object.parts).map(|(file, part)| (file, &part.active.text));
        texts.chain(&self.text_pools).map(|(file, text)| (file.clone(), text.clone())).collect()
    }

    /// abapGit's `TPOOL` element. An object that was created over ADT has none.
    pub fn text_pool(&self, id: &ObjectId) -> Option<&str> {
        self.text_pools.get(&format!("{}.texts", object_of(&id.main_file()))).map(String::as_str)
    }

    /// A new object is inactive, and holds the skeleton `main`.
    pub fn create(&mut self, id: &ObjectId, package: &str, description: &str, main: Version) -> Result<(), Error> {
        self.objects.insert(id.main_file(), Object::new(id, package, description, &main));
        self.save_draft(id, &id.main_file(), main)
    }

    /// A file that does not exist yet is created, with an empty active version.
    pub fn save_draft(&mut self, id: &ObjectId, file: &str, draft: Version) -> Result<(), Error> {
        if let Some(object) = self.objects.get_mut(&id.main_file()) {
            let empty = || Part::new(Version::new("", &draft.user));
            object.parts.entry(file.to_owned()).or_insert_with(empty).draft = Some(draft.clone());
        }
        self.store()
    }

    /// Makes the checked drafts active. One that was saved again since the check stays a draft.
    pub fn activate(&mut self, drafts: &BTreeMap<String, Version>, user: &str) -> Result<(), Error> {
        for (file, part) in self.objects.values_mut().flat_map(|object| &mut object.parts) {
            let Some(draft) = drafts.get(file) else { continue };
            part.draft.take_if(|current| current == draft);
            part.history.push(std::mem::replace(&mut part.active, Version::new(&draft.text, user)));
        }
        self.store()
    }

    fn store(&self) -> Result<(), Error> {
        let beside = self.path.with_extension("new");
        let write = || {
            fs::write(&beside, serde_json::to_vec(self)?)?;
            fs::rename(&beside, &self.path)
        };
        write().map_err(Error::at(&self.path))
    }
}

/// Those are imported anew at each start.
fn without_saps_own<S: Serializer>(objects: &BTreeMap<String, Object>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(objects.iter().filter(|(_, object)| object.package != BASIS))
}

impl Object {
    /// As in SAP, a class always has its local includes, holding a comment. Only its test include can be absent.
    fn new(id: &ObjectId, package: &str, description: &str, main: &Version) -> Object {
        let mut parts = BTreeMap::from([(id.main_file(), Part::new(main.clone()))]);
        for include in ["definitions", "implementations", "macros"] {
            let text = format!("*\"* use this source file for the local {include} of the class\n");
            parts.extend(id.include_file(include).map(|file| (file, Part::new(Version { text, ..main.clone() }))));
        }
        Object { package: package.to_owned(), description: description.to_owned(), parts }
    }

    pub fn drafts(&self) -> impl Iterator<Item = (&String, &Version)> {
        self.parts.iter().filter_map(|(file, part)| Some((file, part.draft.as_ref()?)))
    }
}

impl Part {
    fn new(active: Version) -> Part {
        Part { active, draft: None, history: Vec::new() }
    }

    /// What an editor shows.
    pub fn latest(&self) -> &Version {
        self.draft.as_ref().unwrap_or(&self.active)
    }

    pub fn first(&self) -> &Version {
        self.history.first().unwrap_or(&self.active)
    }
}

impl Version {
    /// Like SAP, drops the blanks at the end of each line.
    pub fn new(text: &str, user: &str) -> Version {
        let lines: Vec<_> = text.split('\n').map(|line| line.trim_end_matches([' ', '\t', '\r'])).collect();
        Version { text: lines.join("\n"), user: user.to_owned(), at: Timestamp::now() }
    }
}

/// The transpiler pastes what follows this word into its output as JavaScript.
pub fn holds_kernel_call(text: &str) -> bool {
    text.to_ascii_uppercase().contains("@KERNEL")
}
