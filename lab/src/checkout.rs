//! Reads folders of abapGit files: the user's sources, and the libraries that stand in for SAP's own code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::repository::{FUNCTION, Files, ObjectId, as_held, holds_kernel_call};

const MAX_PACKAGE_NAME: usize = 30;

#[derive(Default)]
pub struct Checkout {
    /// In the form in which the lab holds them.
    pub files: Files,
    /// The `TPOOL` element of each object that has one, by a file name such as `zcl_a.clas.texts`.
    pub text_pools: Files,
    /// The subfolders that lead to each object, by its name and type as they begin its file names.
    folders: BTreeMap<String, Vec<String>>,
    /// A subfolder has the whole name of its package, and not only the end of it.
    has_full_names: bool,
}

impl Checkout {
    /// Reads a user's sources, which may not hold JavaScript.
    pub fn sources(folder: &Path) -> Result<Checkout, Error> {
        let checkout = Checkout::read(folder)?;
        match checkout.files.iter().find(|(_, text)| holds_kernel_call(text)) {
            Some((file, _)) => Err(Error::Kernel(file.clone())),
            None => Ok(checkout),
        }
    }

    /// The files of all libraries, without their tests. Of two objects with the same name, the first counts.
    pub fn libraries(folders: &[PathBuf]) -> Result<Checkout, Error> {
        let mut all = Checkout::default();
        for folder in folders {
            let library = Checkout::read(folder)?;
            let known = BTreeSet::from_iter(all.files.keys().map(|file| object_of(file).to_owned()));
            let is_wanted = |(file, text): &(String, String)| {
                let is_stray = ObjectId::of_file(file).is_some_and(|id| id.kind == &FUNCTION)
                    && !text.to_uppercase().contains("ENDFUNCTION");
                !known.contains(object_of(file)) && !file.ends_with(".testclasses.abap") && !is_stray
            };
            all.files.extend(library.files.into_iter().filter(is_wanted));
            all.text_pools.extend(library.text_pools.into_iter().filter(is_wanted));
        }
        Ok(all)
    }

    pub fn of_files(found: Files) -> Checkout {
        let text_pools = found.iter().filter_map(|(file, xml)| {
            let pool = &xml[xml.find("<TPOOL>")?..xml.find("</TPOOL>")?];
            let object = file.strip_suffix(".xml").filter(|object| *object == object_of(file))?;
            Some((format!("{object}.texts"), format!("{pool}</TPOOL>")))
        });
        Checkout { text_pools: text_pools.collect(), files: as_held(found), ..Checkout::default() }
    }

    /// The package of a file's object, after those above it. The first is `top`.
    pub fn packages_of(&self, file: &str, top: &str) -> Vec<String> {
        let mut packages = vec![top.to_owned()];
        for folder in self.folders.get(object_of(file)).into_iter().flatten() {
            let own = folder.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let name = match self.has_full_names {
                true => format!("{}{}", if top.starts_with('$') { "$" } else { "" }, own.trim_start_matches('_')),
                false => format!("{}_{own}", packages[packages.len() - 1]),
            };
            let name = name[..name.len().min(MAX_PACKAGE_NAME)].to_owned();
            if !packages.contains(&name) {
                packages.push(name);
            }
        }
        packages
    }

    fn read(folder: &Path) -> Result<Checkout, Error> {
        let settings = fs::read_to_string(folder.join(".abapgit.xml")).unwrap_or_default();
        let setting = |name: &str| Some(settings.split_once(&format!("<{name}>"))?.1.split_once('<')?.0.trim());
        let start = folder.join(setting("STARTING_FOLDER").unwrap_or_default().trim_matches('/'));
        let (mut found, mut folders) = (Files::new(), BTreeMap::new());
        collect(&start, &[], &mut found, &mut folders)?;
        // The folder above all objects, which is usually `src`, is the top package.
        while let Some(first) = folders.values().next().and_then(|path: &Vec<String>| path.first().cloned())
            && folders.values().all(|path| path.first() == Some(&first))
        {
            folders.values_mut().for_each(|path| drop(path.remove(0)));
        }
        let has_full_names = setting("FOLDER_LOGIC") == Some("FULL");
        let checkout = Checkout { folders, has_full_names, ..Checkout::of_files(found) };
        if checkout.files.is_empty() { Err(Error::NoSources(folder.to_owned())) } else { Ok(checkout) }
    }
}

/// The start that all file names of one object share, such as `zcl_a.clas`.
pub fn object_of(file: &str) -> &str {
    file.match_indices('.').nth(1).map_or(file, |(end, _)| &file[..end])
}

fn collect(
    folder: &Path,
    below: &[String],
    found: &mut Files,
    folders: &mut BTreeMap<String, Vec<String>>,
) -> Result<(), Error> {
    for entry in fs::read_dir(folder).map_err(Error::at(folder))? {
        let entry = entry.map_err(Error::at(folder))?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        if name.starts_with('.') || name == "node_modules" {
            continue;
        }
        let describes_program = [".clas.xml", ".prog.xml", ".fugr.xml"].iter().any(|ending| name.ends_with(ending));
        if entry.file_type().map_err(Error::at(&path))?.is_dir() {
            collect(&path, &[below, &[name]].concat(), found, folders)?;
        } else if ObjectId::of_file(&name).is_some() || describes_program {
            let text = fs::read_to_string(&path).map_err(Error::at(&path))?;
            folders.insert(object_of(&name).to_owned(), below.to_vec());
            if found.insert(name.clone(), text.trim_start_matches('\u{feff}').to_owned()).is_some() {
                return Err(Error::Duplicate(name));
            }
        }
    }
    Ok(())
}
