//! Finds markers in a trace that arrives in pieces. It works on bytes, as a trace can mix encodings.

/// Counts the markers in one trace file.
pub struct Scanner {
    marker: Vec<u8>,
    /// The end of what came so far, too short to hold a whole marker.
    carry: Vec<u8>,
}

impl Scanner {
    pub fn new(marker: &str) -> Self {
        Self { marker: marker.into(), carry: Vec::new() }
    }

    /// How many markers end in `piece`.
    pub fn count(&mut self, piece: &[u8]) -> usize {
        let length = self.marker.len().max(1);
        self.carry.extend_from_slice(piece);
        let count = self.carry.windows(length).filter(|window| *window == self.marker).count();
        self.carry.drain(..self.carry.len().saturating_sub(length - 1));
        count
    }
}

/// True for `dev_w7`, but not for `dev_w7.old`, which holds old markers, or for `dev_wdisp`.
pub fn is_trace_name(name: &str) -> bool {
    name.strip_prefix("dev_w").is_some_and(|n| !n.is_empty() && n.bytes().all(|byte| byte.is_ascii_digit()))
}
