//! Reading a small file that a person saved in an editor.

use std::fs::File;
use std::io::{Error, ErrorKind, Read, Result};
use std::path::Path;

const MAX_BYTES: u64 = 1024 * 1024;

/// Reads UTF-8, or what a byte-order mark announces. Anything else is refused, since a guess could alter a password.
pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(Error::other("it is larger than 1 MB, so it is probably another file"));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(Error::new(ErrorKind::InvalidData, "it is not UTF-8 text. Save it as UTF-8")),
    }
}
