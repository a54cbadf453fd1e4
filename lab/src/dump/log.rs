//! Keeps the dumps, and announces each in the trace of the work process that it is charged to.

use std::path::PathBuf;
use std::{fs, io};

use jiff::Timestamp;

use super::{Dump, Entry, Failure, Frame};
use crate::system::append;
use crate::{Error, Options, Release};

const WORK_PROCESSES: usize = 3;

pub struct DumpLog {
    path: PathBuf,
    trace_dir: PathBuf,
    system: String,
    release: Release,
    dumps: Vec<Dump>,
}

impl DumpLog {
    pub fn open(options: &Options) -> Result<DumpLog, Error> {
        let (path, trace_dir) = (options.dir.join("dumps.jsonl"), options.dir.join("work"));
        let (system, release) = (&options.name, options.release);
        let stored = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            stored => stored.map_err(Error::at(&path))?,
        };
        let read = |line| serde_json::from_str(line).map(|dump| Dump { system: system.clone(), release, ..dump });
        let dumps = stored.lines().map(read).collect::<Result<_, _>>();
        let dumps = dumps.map_err(|cause| Error::State { path: path.clone(), cause })?;
        fs::create_dir_all(&trace_dir).map_err(Error::at(&trace_dir))?;
        let log = DumpLog { path, trace_dir, system: system.clone(), release, dumps };
        for number in 0..WORK_PROCESSES {
            let head = format!("trc file: \"dev_w{number}\", trc level: 1, release: \"{release}\"");
            log.trace(number, &format!("{head}\nM  sid        {system}\nM  wp_no      {number}\n"))?;
        }
        Ok(log)
    }

    /// The dump can be read by the time its marker is in the trace.
    pub fn record(&mut self, user: &str, entry: Entry, mut failure: Failure) -> Result<Dump, Error> {
        // A submitted report runs in a session of its own, whose stack begins with an event.
        if failure.frames.last().is_none_or(|frame| frame.kind != "EVENT") {
            failure.frames.push(entry.frame());
        }
        let work_process = self.dumps.len() % WORK_PROCESSES;
        let (system, release) = (self.system.clone(), self.release);
        let mut dump = Dump { system, release, at: Timestamp::now(), user: user.to_owned(), work_process, failure };
        // An id counts only seconds, so a burst needs further work processes, as it would in SAP.
        while self.find(&dump.id()).is_some() {
            dump.work_process += 1;
        }
        let line = serde_json::to_string(&dump).map_err(|cause| Error::State { path: self.path.clone(), cause })?;
        append(&self.path, &(line + "\n"))?;
        self.dumps.push(dump.clone());

        let time = dump.at.strftime("%a %b %e %H:%M:%S %Y");
        let levels = ["LEV_RX_ERROR_SAVE entered", "LEV_RX_ERROR_SAVE completed", "LEV_RX_END completed"];
        let lines = levels.map(|level| format!("A  ** RABAX: level {level}.\n")).concat();
        let (Frame { program, include, line, .. }, error) = (dump.stop(), &dump.failure.error);
        let place = format!("A  ABAP Program {program:<40}.\nA  Source {include:<40} Line {line}.\n");
        self.trace(dump.work_process, &format!("A\nA {time}\n{place}A  Error Code {error}.\n{lines}"))?;
        Ok(dump)
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Dump> {
        self.dumps.iter().rev()
    }

    pub fn find(&self, id: &str) -> Option<&Dump> {
        self.newest_first().find(|dump| dump.id() == id)
    }

    fn trace(&self, work_process: usize, text: &str) -> Result<(), Error> {
        append(&self.trace_dir.join(format!("dev_w{work_process}")), text)
    }
}
