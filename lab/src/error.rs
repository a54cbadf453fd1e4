//! What can keep the lab from starting or from answering.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("The lab cannot use {path}: {cause}. Check that the path is right and that you may read and write it.")]
    File { path: PathBuf, cause: io::Error },
    #[error("The lab's state in {path} is damaged: {cause}. Delete that folder to start afresh.")]
    State { path: PathBuf, cause: serde_json::Error },
    #[error("Another lab is using {0}. Stop it, or give this one a folder of its own.")]
    InUse(PathBuf),
    #[error("{0} holds no ABAP sources. Name a folder with abapGit files, such as zcl_example.clas.abap.")]
    NoSources(PathBuf),
    #[error("{0} is there twice among the sources. Remove one of the two.")]
    Duplicate(String),
    #[error("{0} contains @KERNEL, which would run as JavaScript on this host. Remove it.")]
    Kernel(String),
    #[error("The lab needs Node 20 or later, with npm, but {0}. Install it and put it on PATH.")]
    Node(String),
    #[error("npm could not install the lab's ABAP runtime. Check that it reaches its registry, and try again.\n{0}")]
    Install(String),
    #[error("The lab's ABAP runtime failed, and is started anew for the next request: {0}")]
    Worker(String),
    #[error("The lab cannot take this name: {0}.")]
    Name(String),
    #[error("The lab cannot listen on a loopback port: {0}. Check that this host allows it.")]
    Listen(io::Error),
}

impl Error {
    /// For `map_err`: names the file that an I/O error is about.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::File { path: path.to_owned(), cause }
    }
}
