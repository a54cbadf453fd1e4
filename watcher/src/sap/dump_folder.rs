//! The folder into which people drop dumps that they saved from ST22. A file moves on to `read/` or to `refused/`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use abap::dump::{Dump, MAX_BYTES};
use abap::values::Unmasked;
use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

/// What the id of a dropped dump starts with. A hash of the file follows, so that no file counts twice.
const ID_START: &str = "file-";
/// What editors, browsers and copying programs call a file that is still being written.
const UNFINISHED: [&str; 4] = [".tmp", ".part", ".crdownload", ".filepart"];

#[derive(Clone)]
pub struct DumpFolder(pub PathBuf);

/// A file as it was at one look.
#[derive(Clone, PartialEq)]
pub struct DroppedFile {
    pub path: PathBuf,
    size: u64,
    changed: SystemTime,
}

impl DumpFolder {
    pub fn is_id(id: &str) -> bool {
        id.starts_with(ID_START)
    }

    /// Oldest first.
    pub fn waiting(&self) -> io::Result<Vec<DroppedFile>> {
        fs::create_dir_all(&self.0)?;
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.0)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let is_meant = !name.starts_with(['.', '~']) && !UNFINISHED.iter().any(|end| name.ends_with(end));
            // A link is not followed, and an empty file is still to be filled.
            if let Some(file) = entry.metadata().ok().filter(|file| is_meant && file.is_file() && file.len() > 0) {
                files.push(DroppedFile { path: entry.path(), size: file.len(), changed: file.modified()? });
            }
        }
        files.sort_by_key(|file| file.changed);
        Ok(files)
    }

    /// The dump with its id.
    pub fn read(file: &Path) -> Result<(String, Unmasked<Dump>)> {
        let mut bytes = Vec::new();
        File::open(file)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let dump = Dump::from_bytes(&bytes)?;
        let hash = data_encoding::HEXLOWER.encode(&Sha256::digest(&bytes)[..10]);
        Ok((format!("{ID_START}{hash}"), Unmasked::new(dump)))
    }

    /// From now on [`DumpFolder::dump`] finds it. The file itself stays until its dump is counted.
    pub fn keep(&self, file: &Path, id: &str) -> io::Result<()> {
        fs::create_dir_all(self.0.join("read"))?;
        fs::copy(file, self.kept(id)).map(drop)
    }

    pub fn refuse(&self, file: &Path, reason: &str) -> io::Result<()> {
        let (refused, name) = (self.0.join("refused"), file.file_name().unwrap_or_default().to_string_lossy());
        fs::create_dir_all(&refused)?;
        let names = std::iter::once(name.to_string()).chain((2..).map(|number| format!("{number}-{name}")));
        let free = names.map(|name| refused.join(name)).find(|path| !path.exists()).expect("the names never end");
        fs::rename(file, &free)?;
        fs::write(free.with_added_extension("reason.txt"), format!("{reason}.\n"))
    }

    /// `None` once somebody has deleted its file.
    pub fn dump(&self, id: &str) -> Result<Option<Unmasked<Dump>>> {
        let file = self.kept(id);
        let read = file.exists().then(|| Self::read(&file).with_context(|| file.display().to_string()));
        Ok(read.transpose()?.map(|(_, dump)| dump))
    }

    fn kept(&self, id: &str) -> PathBuf {
        self.0.join("read").join(id).with_extension("txt")
    }
}
