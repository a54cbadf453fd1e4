//! Follows traces in a folder on this host. A file event only says when to look; the files say what is new.

use std::collections::HashMap;
use std::convert::Infallible;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use notify::{Event, RecursiveMode, Watcher};
use tokio::sync::Notify;
use tokio::task::spawn_blocking;

use super::scanner::{Marker, Scanner, is_trace_name};
use super::{TraceReport, TraceSource};

/// Network file systems send no events for what another host writes, so any but these is polled: Linux's magic numbers
/// of ext4, XFS, Btrfs, ZFS, tmpfs and overlayfs.
const LOCAL_FILE_SYSTEMS: [u32; 6] = [0xEF53, 0x5846_5342, 0x9123_683E, 0x2FC1_2FC1, 0x0102_1994, 0x794C_7630];
const POLL: Duration = Duration::from_secs(2);
/// No event tells that a link on the way to the folder now leads elsewhere.
const LOOK_ANYWAY_AFTER: Duration = Duration::from_mins(5);

pub async fn follow(source: &TraceSource, report: &mut TraceReport<'_>) -> Result<Infallible> {
    let mut folder = open(source).await?;

    let changed = Arc::new(Notify::new());
    let (wake, dir) = (changed.clone(), std::path::absolute(&source.dir)?);
    let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let is_about_folder = |event: &Event| !event.kind.is_access() && event.paths.contains(&dir);
        if event.as_ref().map_or(true, |event| is_news(event) || is_about_folder(event)) {
            wake.notify_one();
        }
    });
    let watcher = watcher
        .and_then(|mut watcher| watcher.watch(&source.dir, RecursiveMode::NonRecursive).map(|()| watcher))
        .inspect_err(|error| tracing::warn!("{source} sends no file events, so it is polled instead: {error}"));
    let is_local = rustix::fs::statfs(&source.dir).is_ok_and(|fs| LOCAL_FILE_SYSTEMS.contains(&(fs.f_type as u32)));
    let longest_wait = if watcher.is_ok() && is_local { LOOK_ANYWAY_AFTER } else { POLL };
    report.following().await;

    loop {
        let markers;
        (markers, folder) = spawn_blocking(move || (folder.new_markers(), folder)).await?;
        report.markers(markers.map_err(unreadable)?).await;
        tokio::time::timeout(longest_wait, changed.notified()).await.ok();
    }
}

pub async fn probe(source: &TraceSource) -> Result<usize> {
    Ok(open(source).await?.traces.len())
}

async fn open(source: &TraceSource) -> Result<TraceFolder> {
    let source = source.clone();
    spawn_blocking(move || TraceFolder::open(&source)).await?.map_err(unreadable)
}

fn unreadable(error: io::Error) -> anyhow::Error {
    anyhow!("The folder or a trace in it cannot be read: {error}. Check `dir` and the watcher's rights.")
}

/// Our own reads cause access events. Looking again after those would never end.
pub fn is_news(event: &Event) -> bool {
    let mut names = event.paths.iter().filter_map(|path| path.file_name().and_then(OsStr::to_str));
    event.need_rescan() || (!event.kind.is_access() && names.any(is_trace_name))
}

/// The traces of one folder, and how far each has been read.
pub struct TraceFolder {
    dir: PathBuf,
    identity: Identity,
    marker: String,
    traces: HashMap<Identity, Trace>,
}

impl TraceFolder {
    /// What the traces already hold is old, and is skipped.
    pub fn open(source: &TraceSource) -> io::Result<Self> {
        let identity = Identity::of(&fs::metadata(&source.dir)?);
        let mut folder = Self { dir: source.dir.clone(), identity, marker: source.marker.clone(), traces: [].into() };
        for (identity, file) in folder.list()? {
            folder.traces.insert(identity, Trace::at_end(file, &folder.marker)?);
        }
        Ok(folder)
    }

    /// Those that were written since the last call.
    pub fn new_markers(&mut self) -> io::Result<Vec<Marker>> {
        if Identity::of(&fs::metadata(&self.dir)?) != self.identity {
            return Err(io::Error::other("the folder was replaced"));
        }
        let mut current = HashMap::new();
        for (identity, file) in self.list()? {
            let trace = self.traces.remove(&identity).unwrap_or_else(|| Trace::at_start(file, &self.marker));
            current.insert(identity, trace);
        }
        // What is left was rotated away, perhaps with a last marker in it.
        let mut rotated = std::mem::replace(&mut self.traces, current);
        let mut markers =
            Vec::from_iter(rotated.values_mut().flat_map(|trace| trace.new_markers().unwrap_or_default()));
        for trace in self.traces.values_mut() {
            markers.extend(trace.new_markers()?);
        }
        Ok(markers)
    }

    fn list(&self) -> io::Result<HashMap<Identity, File>> {
        let mut files = HashMap::new();
        for entry in fs::read_dir(&self.dir)? {
            let path = entry?.path();
            if !path.file_name().and_then(OsStr::to_str).is_some_and(is_trace_name) || !path.is_file() {
                continue;
            }
            match File::open(path) {
                Ok(file) => drop(files.insert(Identity::of(&file.metadata()?), file)),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        Ok(files)
    }
}

/// Stays the same when a file is renamed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity {
    device: u64,
    inode: u64,
}

impl Identity {
    fn of(metadata: &Metadata) -> Self {
        Self { device: metadata.dev(), inode: metadata.ino() }
    }
}

struct Trace {
    file: File,
    offset: u64,
    /// The bytes just before `offset`. If they change, the file was emptied, even if it has grown back since.
    landmark: Vec<u8>,
    scanner: Scanner,
}

impl Trace {
    const LANDMARK_BYTES: u64 = 256;

    fn at_start(file: File, marker: &str) -> Self {
        Self { file, offset: 0, landmark: Vec::new(), scanner: Scanner::new(marker) }
    }

    fn at_end(file: File, marker: &str) -> io::Result<Self> {
        let mut trace = Self { offset: file.metadata()?.len(), ..Self::at_start(file, marker) };
        trace.landmark = trace.read_landmark()?;
        Ok(trace)
    }

    fn new_markers(&mut self) -> io::Result<Vec<Marker>> {
        if self.read_landmark()? != self.landmark {
            self.offset = 0;
            self.landmark.clear();
        }
        let mut markers = Vec::new();
        let mut buffer = [0; 16 * 1024];
        while let length @ 1.. = self.file.read_at(&mut buffer, self.offset)? {
            markers.extend(self.scanner.scan(&buffer[..length]));
            self.offset += length as u64;
            self.landmark.extend_from_slice(&buffer[..length]);
            self.landmark.drain(..self.landmark.len().saturating_sub(Self::LANDMARK_BYTES as usize));
        }
        Ok(markers)
    }

    fn read_landmark(&self) -> io::Result<Vec<u8>> {
        let wanted = self.offset.min(Self::LANDMARK_BYTES);
        let mut bytes = vec![0; wanted as usize];
        let length = self.file.read_at(&mut bytes, self.offset - wanted)?;
        bytes.truncate(length);
        Ok(bytes)
    }
}
