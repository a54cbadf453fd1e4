//! The remote side of following over SSH: how `tail.sh` is started, and how its output is read.

use std::collections::HashMap;
use std::time::Duration;

use super::scanner::{Marker, Scanner, is_trace_name};

/// Sent as the command's input, where no login shell can mangle it.
pub const SCRIPT: &str = include_str!("tail.sh");

/// How many traces there are, if this piece of the script's stderr says that all are being followed.
pub fn ready(complaints: &str) -> Option<usize> {
    let (before, _) = complaints.split_once("-traces-in-all")?;
    before.rsplit(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

/// The command line that runs [`SCRIPT`], which ends after `patience` without a heartbeat.
pub fn command(prefix: &[String], dir: &str, patience: Duration) -> String {
    let seconds = patience.as_secs().to_string();
    let words = prefix.iter().map(String::as_str).chain(["bash", "-s", "--", dir, &seconds]);
    words.map(quote).collect::<Vec<_>>().join(" ")
}

/// The usual login shell of `<sid>adm` is csh, which expands `!` even in single quotes.
fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''").replace('!', r"'\!'"))
}

/// Sorts the output of `tail` back into its files, and finds their markers.
///
/// When it turns to another file, `tail` prints a line break and `==> dev_w3 <==`, even in the middle of a line.
pub struct TailOutput {
    marker: String,
    scanners: HashMap<String, Scanner>,
    file: String,
    /// Output not yet scanned, since it may turn out to be a header. It starts with the line break before it.
    line: Vec<u8>,
}

impl TailOutput {
    const LONGEST_LINE: usize = 4096;

    pub fn new(marker: &str) -> Self {
        Self { marker: marker.into(), scanners: HashMap::new(), file: String::new(), line: Vec::new() }
    }

    /// The markers in the lines that end in `piece`.
    pub fn scan(&mut self, piece: &[u8]) -> Vec<Marker> {
        let mut markers = Vec::new();
        for &byte in piece {
            if byte == b'\n'
                && let Some(file) = header(&self.line)
            {
                self.file = file.into();
                self.line.clear();
                continue;
            }
            if byte == b'\n' || self.line.len() >= Self::LONGEST_LINE {
                let scanner = self.scanners.entry(self.file.clone()).or_insert_with(|| Scanner::new(&self.marker));
                markers.extend(scanner.scan(&self.line));
                self.line.clear();
            }
            self.line.push(byte);
        }
        markers
    }
}

fn header(line: &[u8]) -> Option<&str> {
    let name = line.strip_prefix(b"\n").unwrap_or(line).strip_prefix(b"==> ")?.strip_suffix(b" <==")?;
    str::from_utf8(name).ok().filter(|name| is_trace_name(name))
}
