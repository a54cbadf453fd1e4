//! An abapGit checkout, which stands in for a system that is out of reach.

mod reading;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use abap::Object;
use abap::dump::Dump;
use abap::semantics::Program;
use anyhow::{Context, bail, ensure};
use cases::{Change, ChangedObject};
use engines::{Draft, ObjectEdits, Objection, Suspect};

use crate::prove::ensure_readable;

const MOST_BYTES: u64 = 128 * 1024 * 1024;
const ENDINGS: [&str; 7] = [".abap", ".asddls", ".tabl.xml", ".dtel.xml", ".doma.xml", ".ttyp.xml", ".prog.xml"];

pub struct Checkout {
    program: Arc<Program>,
    /// The folder of each file, from the checkout's top and with a final slash.
    folders: HashMap<String, String>,
}

impl Checkout {
    /// Reads the folder and all below it.
    pub fn read(top: &Path) -> anyhow::Result<Self> {
        ensure!(top.is_dir(), "{} is no folder. --src takes the folder of an abapGit checkout", top.display());
        let (mut files, mut folders, mut bytes) = (Vec::new(), HashMap::new(), 0);
        let is_shown =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        for entry in walkdir::WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let entry = entry?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
            if !entry.file_type().is_file() || !ENDINGS.iter().any(|ending| name.ends_with(ending)) {
                continue;
            }
            bytes += entry.metadata()?.len();
            ensure!(bytes <= MOST_BYTES, "{} holds more than 128 MB of ABAP. Name a folder inside it", top.display());
            let folder = path.parent().and_then(|folder| folder.strip_prefix(top).ok()).into_iter().flatten();
            let folder: String = folder.map(|part| format!("{}/", part.display())).collect();
            if let Some(other) = folders.insert(name.clone(), folder.clone()).filter(|_| name.ends_with(".abap")) {
                bail!(
                    "{} holds both {other}{name} and {folder}{name}. Name the folder with the code that dumped",
                    top.display()
                );
            }
            let content = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            // abapGit writes UTF-8. An editor on Windows may have saved the file in its own code page since.
            let (text, _, is_broken) = encoding_rs::UTF_8.decode(&content);
            files
                .push((name, if is_broken { encoding_rs::WINDOWS_1252.decode(&content).0 } else { text }.into_owned()));
        }
        let mut program = Program::default();
        program.add_files(files.iter().map(|(name, text)| (name.as_str(), text.as_str())), false);
        ensure!(
            program.objects().next().is_some(),
            "{} holds no abapGit file such as zcl_name.clas.abap",
            top.display()
        );
        Ok(Self { program: Arc::new(program), folders })
    }

    /// As a patch to apply in the checkout's top folder.
    pub fn patch(&self, change: &Change) -> String {
        let of_part = |part: &ChangedObject| {
            let folder = self.folders.get(&part.object.file_name(abap::Include::Main));
            Change::from(part.clone()).patch(folder.map_or("", String::as_str))
        };
        change.parts().iter().map(of_part).collect()
    }

    /// The objects on the call stack, then those that the dump names in a text.
    fn suspects(&self, dump: &Dump) -> Vec<Suspect> {
        let stop = self.program.stop(dump);
        let running = dump
            .stop_object()
            .map(|(object, _)| object)
            .into_iter()
            .chain(dump.stack.iter().filter_map(|own| own.object()));
        let texts =
            dump.exceptions.iter().flat_map(|own| &own.attributes).map(|(_, text)| text).chain(&dump.error_analysis);
        let words = texts.flat_map(|text| text.split(|c: char| !(c.is_ascii_alphanumeric() || "_/".contains(c))));
        let by_name: HashMap<&str, &Object> =
            self.program.objects().map(|object| (object.name.as_str(), object)).collect();
        let mut suspects: Vec<Suspect> = Vec::new();
        for name in running.map(|object| object.name.to_string()).chain(words.map(str::to_uppercase)) {
            let Some(&object) =
                by_name.get(name.as_str()).filter(|&&own| suspects.iter().all(|known| known.object != *own))
            else {
                continue;
            };
            let has_stopped = dump.line.is_some() && dump.stop_object().is_some_and(|(own, _)| own.name == object.name);
            suspects.push(Suspect {
                object: object.clone(),
                changed_since_dump: has_stopped && stop.is_none_or(|own| own.differs),
            });
        }
        suspects
    }

    /// The draft's edits, if they fit and leave statements that can be read. The test is left out, since it never ran.
    fn change(&self, draft: &Draft) -> Result<Change, Objection> {
        let refused = |reason: String| Objection::Screened(vec![reason]);
        let part = |ObjectEdits { object, edits, .. }: &ObjectEdits| {
            let original =
                self.program.sources(object).ok_or_else(|| refused(format!("{object} is not in the checkout")))?;
            let intended = original.edited(edits).map_err(|error| refused(error.to_string()))?;
            let part =
                ChangedObject { object: object.clone(), original: original.clone(), intended, tests: Vec::new() };
            ensure_readable(&part).map(|()| part)
        };
        Change::new(draft.objects().map(part).collect::<Result<_, _>>()?).map_err(|error| refused(error.to_string()))
    }
}
