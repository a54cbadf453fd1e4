//! Finds markers in a trace that arrives in pieces. It works on bytes, as a trace can mix encodings.

use abap::dump::Dump;

/// A saved dump, with its error and place if the lines before the marker state them.
pub type Marker = Option<Box<Dump>>;

/// Finds the markers in one trace file.
pub struct Scanner {
    marker: Vec<u8>,
    /// The end of what came since the last marker.
    recent: Vec<u8>,
}

impl Scanner {
    /// Some dozens of lines lie between what is said about a dump and its marker.
    const KEPT_BYTES: usize = 8 * 1024;

    pub fn new(marker: &str) -> Self {
        Self { marker: marker.into(), recent: Vec::new() }
    }

    /// The markers that end in `piece`.
    pub fn scan(&mut self, piece: &[u8]) -> Vec<Marker> {
        let (length, mut markers) = (self.marker.len().max(1), Vec::new());
        let (mut start, mut unseen) = (0, self.recent.len().saturating_sub(length - 1));
        self.recent.extend_from_slice(piece);
        while let Some(at) = self.recent[unseen..].windows(length).position(|window| *window == self.marker) {
            unseen += at + length;
            markers.push(Dump::from_trace(&String::from_utf8_lossy(&self.recent[start..unseen])).map(Box::new));
            start = unseen;
        }
        self.recent.drain(..start.max(self.recent.len().saturating_sub(Self::KEPT_BYTES + length)));
        markers
    }
}

/// True for `dev_w7`, but not for `dev_w7.old`, which holds old markers, or for `dev_wdisp`.
pub fn is_trace_name(name: &str) -> bool {
    name.strip_prefix("dev_w").is_some_and(|n| !n.is_empty() && n.bytes().all(|byte| byte.is_ascii_digit()))
}
