//! The file that holds what a sign-in has given. The service and the commands share it, so it is read for each request.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;

#[derive(Clone)]
pub(crate) struct SecretFile(pub PathBuf);

impl SecretFile {
    pub fn load<T: DeserializeOwned>(&self) -> Result<T, Error> {
        match fs::read(&self.0) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|_| Error::SignInNeeded),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Error::SignInNeeded),
            Err(error) => Err(self.error(&error)),
        }
    }

    pub fn save(&self, secret: &impl Serialize) -> Result<(), Error> {
        let beside = self.0.with_extension("new");
        let write = || {
            let mut file = OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(&beside)?;
            file.write_all(&serde_json::to_vec(secret)?)?;
            file.sync_all()?;
            fs::rename(&beside, &self.0)
        };
        write().map_err(|error| self.error(&error))
    }

    pub fn remove(&self) -> Result<(), Error> {
        fs::remove_file(&self.0).map_err(|error| self.error(&error))
    }

    /// The one turn to replace it, across processes. It lasts while the returned file is open.
    pub async fn turn(&self) -> Result<File, Error> {
        let path = self.0.with_extension("lock");
        let locked = tokio::task::spawn_blocking(|| File::create(path).and_then(|file| file.lock().map(|()| file)));
        locked.await.map_err(io::Error::other).flatten().map_err(|error| self.error(&error))
    }

    /// A full disk passes, so this is worth waiting out.
    fn error(&self, error: &io::Error) -> Error {
        Error::Unreachable(format!("the sign-in in {} cannot be used: {error}", self.0.display()))
    }
}
