//! Following real files, locally and through a real sshd.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::event::{AccessKind, ModifyKind};
use notify::{Event, EventKind};
use tempfile::TempDir;
use tokio::sync::mpsc::{Receiver, channel};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::timeout;

use super::TraceEvent::{Following, Marker};
use super::*;
use crate::config::Ssh;
use crate::ssh::tests::process::{PATIENCE, command, output, wait_for};
use crate::ssh::tests::sshd::Sshd;
use crate::ssh::tests::{Home, explicit};

const DUMP: &str = "A  ** RABAX: level LEV_RX_ERROR_SAVE completed.\n";
const NOISE: &str = "A  ** RABAX: level LEV_RX_ERROR_SAVE entered.\nA  ** RABAX: level LEV_RX_END completed.\n";

#[tokio::test]
async fn local_traces_are_followed_through_rotation_truncation_and_new_files() {
    let work = Work::new();
    a_day_in_the_work_folder(&work, work.local()).await;
}

#[tokio::test]
async fn remote_traces_are_followed_through_rotation_truncation_and_new_files() {
    let (work, sshd) = (Work::new(), Sshd::start());
    a_day_in_the_work_folder(&work, work.over(&sshd)).await;
}

async fn a_day_in_the_work_folder(work: &Work, source: TraceSource) {
    for name in ["dev_w0", "dev_w0.old", "dev_w1", "dev_wdisp"] {
        work.append(name, &DUMP.repeat(5));
    }
    let mut follower = Follower::start(source).await;

    work.append("dev_w0", &format!("{NOISE}{DUMP}"));
    follower.expect(Marker(None)).await;

    fs::rename(work.dir.join("dev_w0"), work.dir.join("dev_w0.old")).unwrap();
    work.append("dev_w0", DUMP);
    follower.expect(Marker(None)).await;

    fs::copy(work.dir.join("dev_w1"), work.dir.join("dev_w1.old")).unwrap();
    fs::write(work.dir.join("dev_w1"), DUMP).unwrap();
    follower.expect(Marker(None)).await;

    work.append("dev_wdisp", DUMP);
    work.append("dev_w117", DUMP);
    follower.expect(Marker(None)).await;

    let surplus = timeout(Duration::from_millis(1500), follower.events.recv()).await;
    assert!(surplus.is_err(), "an old or foreign line counted: {surplus:?}");
}

#[tokio::test]
async fn a_folder_that_is_replaced_is_followed_again() {
    let (work, sshd) = (Work::new(), Sshd::start());
    for (source, aside) in [(work.local(), "first"), (work.over(&sshd), "second")] {
        let mut follower = Follower::start(source).await;
        fs::rename(&work.dir, work.root.path().join(aside)).unwrap();
        fs::create_dir(&work.dir).unwrap();
        follower.expect(Following).await;
        work.append("dev_w0", DUMP);
        follower.expect(Marker(None)).await;
    }
}

#[test]
fn nothing_is_lost_between_two_looks_at_a_local_folder() {
    let work = Work::new();
    work.append("dev_w0", NOISE);
    let mut folder = local::TraceFolder::open(&work.local()).unwrap();

    work.append("dev_w0", DUMP);
    fs::rename(work.dir.join("dev_w0"), work.dir.join("dev_w0.old")).unwrap();
    work.append("dev_w0", NOISE);
    assert_eq!(folder.new_markers().unwrap().len(), 1, "written just before a rotation");

    fs::write(work.dir.join("dev_w0"), format!("{DUMP}{NOISE}")).unwrap();
    assert_eq!(folder.new_markers().unwrap().len(), 1, "emptied, then grown past its old size");

    work.append("dev_w0", &DUMP[..20]);
    assert_eq!(folder.new_markers().unwrap().len(), 0);
    work.append("dev_w0", &DUMP[20..]);
    assert_eq!(folder.new_markers().unwrap().len(), 1, "written in two halves");
    assert_eq!(folder.new_markers().unwrap().len(), 0);
}

#[test]
fn reading_a_trace_is_no_reason_to_read_it_again() {
    let is_news = |kind, name: &str| local::is_news(&Event::new(kind).add_path(name.into()));
    assert!(is_news(EventKind::Modify(ModifyKind::Any), "/work/dev_w3"));
    assert!(!is_news(EventKind::Access(AccessKind::Any), "/work/dev_w3"));
    assert!(!is_news(EventKind::Modify(ModifyKind::Any), "/work/dev_icm"));
}

#[test]
fn a_marker_counts_once_however_tail_cuts_it() {
    let (start, end) = DUMP.split_at(20);
    let long = "x".repeat(4080);
    let text =
        format!("==> dev_w0 <==\n{start}\n==> dev_w1 <==\n{end}{long}{DUMP}\n==> dev_w0 <==\n{end}{start}\n{end}");
    let bytes = [text.as_bytes(), b"\xfc\xff", DUMP.as_bytes()].concat();
    for size in [1, 7, bytes.len()] {
        let mut output = tail::TailOutput::new(&parse("dir = 'work'").unwrap().marker);
        assert_eq!(bytes.chunks(size).map(|piece| output.scan(piece).len()).sum::<usize>(), 3, "pieces of {size}");
    }
}

#[test]
fn a_marker_has_the_error_and_the_place_that_its_own_trace_states_before_it() {
    let block = "A  ABAP Program ZBILL                  .\r\nA  Source ZBILL_F01          Line 12.\r\nA  Error Code BCD_ZERODIVIDE.\r\n";
    let text = format!("==> dev_w0 <==\n{block}\n==> dev_w1 <==\n{DUMP}\n==> dev_w0 <==\n{NOISE}{DUMP}{DUMP}");
    for size in [1, 7, text.len()] {
        let mut output = tail::TailOutput::new(&parse("dir = 'work'").unwrap().marker);
        let markers = text.as_bytes().chunks(size).flat_map(|piece| output.scan(piece));
        let stated =
            Vec::from_iter(markers.map(|dump| dump.map(|dump| (dump.place(), dump.include, dump.runtime_error))));
        let expected = ("ZBILL, line 12".to_owned(), Some("ZBILL_F01".to_owned()), Some("BCD_ZERODIVIDE".to_owned()));
        assert_eq!(stated, [None, Some(expected), None], "pieces of {size}");
    }
}

#[tokio::test]
async fn a_lost_connection_is_made_again_and_leaves_no_tail_behind() {
    let (work, sshd) = (Work::new(), Sshd::start());
    let mut follower = Follower::start(work.over(&sshd)).await;
    let first = work.tail();
    sshd.drop_connections();
    follower.expect(Following).await;
    work.append("dev_w0", DUMP);
    follower.expect(Marker(None)).await;
    ended(first).await;
}

#[tokio::test]
async fn dropping_the_follower_or_its_receiver_leaves_no_tail_behind() {
    let (work, sshd) = (Work::new(), Sshd::start());
    let follower = Follower::start(work.over(&sshd)).await;
    let tail = work.tail();
    follower.task.abort();
    ended(tail).await;

    let Follower { events, task } = Follower::start(work.over(&sshd)).await;
    let tail = work.tail();
    drop(events);
    timeout(PATIENCE, task).await.unwrap().unwrap();
    ended(tail).await;
}

#[tokio::test]
async fn a_frozen_watcher_leaves_no_tail_behind() {
    let (work, sshd) = (Work::new(), Sshd::start());
    let (source, (sender, mut events)) = (work.over(&sshd), channel(8));
    let pulse = remote::Pulse { every: Duration::from_millis(100), patience: Duration::from_secs(3) };
    let mut report = TraceReport::new(&source, &sender);
    let mut attempt = Box::pin(remote::follow(&source, source.ssh.as_ref().unwrap(), pulse, &mut report));
    tokio::select! {
        result = &mut attempt => panic!("{result:?}"),
        event = events.recv() => assert_eq!(event, Some(Following)),
    }
    // The connection stays open, but the attempt is not polled, so it sends no heartbeat.
    ended(work.tail()).await;
    let Err(error) = attempt.await;
    assert!(error.to_string().contains("tail ended"), "{error}");
}

#[tokio::test]
async fn a_frozen_connection_is_given_up_and_made_again() {
    let (work, sshd) = (Work::new(), Sshd::start());
    let home = Home::knowing(&sshd, "ServerAliveInterval 1");
    let mut follower = Follower::start(TraceSource { ssh: Some(home.ssh("sap")), ..work.local() }).await;
    sshd.freeze_connections();
    follower.expect(Following).await;
    work.append("dev_w0", DUMP);
    follower.expect(Marker(None)).await;
}

#[tokio::test]
async fn a_probe_counts_the_traces_and_leaves_nothing_running() {
    let (work, sshd) = (Work::new(), Sshd::start());
    for source in [work.local(), work.over(&sshd)] {
        assert_eq!(probe(&source).await.unwrap(), 0);
    }
    for name in (0..12).map(|number| format!("dev_w{number}")).chain(["dev_w0.old".into(), "dev_wdisp".into()]) {
        work.append(&name, NOISE);
    }
    for source in [work.local(), work.over(&sshd)] {
        assert_eq!(probe(&source).await.unwrap(), 12);
    }
    ended(work.shell()).await;
}

#[tokio::test]
async fn each_failure_names_its_remedy() {
    let (work, sshd) = (Work::new(), Sshd::start());
    let with = |change: &dyn Fn(&mut Ssh)| {
        let mut source = work.over(&sshd);
        change(source.ssh.as_mut().unwrap());
        source
    };
    let missing = work.dir.join("missing");
    for (source, expected) in [
        (with(&|ssh| ssh.key_file = Some(missing.clone())), "Set `key_file`"),
        (with(&|ssh| ssh.command_prefix = vec!["no-such-prefix".into()]), "no-such-prefix"),
        (with(&|ssh| ssh.command_prefix = vec!["true".into()]), "docker exec -i"),
        (TraceSource { dir: missing.clone(), ..work.over(&sshd) }, "No such file or directory"),
        (TraceSource { dir: missing.clone(), ..work.local() }, "Check `dir`"),
    ] {
        assert!(probe(&source).await.unwrap_err().to_string().contains(expected), "the probe misses {expected}");
        let error = failure(source).await;
        assert!(error.contains(expected), "{expected} is missing from: {error}");
    }
}

#[test]
fn the_pause_grows_until_a_connection_holds() {
    let mut backoff = Backoff::default();
    let pauses: Vec<_> = (0..8).map(|_| backoff.after(None).as_secs()).collect();
    assert_eq!(pauses, [1, 2, 4, 8, 16, 32, 60, 60]);
    assert_eq!(backoff.after(Some(Duration::from_secs(2))).as_secs(), 60);
    assert_eq!(backoff.after(Some(Duration::from_secs(600))).as_secs(), 1);
}

#[test]
fn only_paths_on_this_host_are_resolved() {
    let mut local = parse("dir = 'work'").unwrap();
    local.resolve_paths(Path::new("/base"));
    assert_eq!(local.dir, Path::new("/base/work"));

    let table = "dir = 'work'\nssh = { host = 'h', user = 'u', key_file = 'key', known_hosts = '~/k', command_prefix = 'sudo  -n' }";
    let mut remote = parse(table).unwrap();
    remote.resolve_paths(Path::new("/base"));
    let ssh = remote.ssh.unwrap();
    assert_eq!((remote.dir, ssh.key_file), ("work".into(), Some("/base/key".into())));
    assert_eq!(ssh.known_hosts.unwrap(), std::env::home_dir().unwrap().join("k"));
    assert_eq!((ssh.port, ssh.command_prefix), (None, vec!["sudo".into(), "-n".into()]));
}

#[test]
fn a_mistaken_table_is_refused() {
    for (line, expected) in [
        ("folder = 'x'", "unknown field `folder`"),
        ("marker = ' '", "a piece of one trace line"),
        ("ssh = { user = 'u' }", "missing field `host`"),
        ("ssh = { host = 'u@h' }", "The user goes into `user`"),
        ("ssh = { host = '-v' }", "one host name"),
        ("ssh = { host = 'h', passphrase = 'p' }", "unknown field `passphrase`"),
        ("ssh = { host = 'h', user = 'u', password = 'p' }", "unknown field `password`"),
        (r#"ssh = { host = 'h', user = 'u', command_prefix = 'su "a b"' }"#, "Write a list"),
        ("ssh = { host = 'h', user = 'u', command_prefix = 1 }", "a string or a list"),
    ] {
        let error = parse(&format!("dir = 'work'\n{line}")).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

fn parse(table: &str) -> Result<TraceSource, toml::de::Error> {
    toml::from_str(table)
}

/// Why one attempt to follow `source` fails.
async fn failure(source: TraceSource) -> String {
    let (sender, _events) = channel(8);
    let Err(error) = timeout(PATIENCE, attempt(&source, &mut TraceReport::new(&source, &sender))).await.unwrap();
    format!("{error:#}")
}

async fn ended(pid: String) {
    // A process that has ended but is not yet reaped has the state Z.
    let is_gone = move || {
        let state = command("ps").args(["-o", "stat=", "-p", &pid]).output().unwrap().stdout;
        matches!(state.trim_ascii().first(), None | Some(b'Z')).then_some(())
    };
    spawn_blocking(|| wait_for("tail to end", is_gone)).await.unwrap();
}

/// An instance's work folder. Its name and the command prefix are awkward, so every test also tests the quoting.
struct Work {
    root: TempDir,
    dir: PathBuf,
}

impl Work {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("it's $(the) \"work\"; folder! *");
        fs::create_dir(&dir).unwrap();
        Self { root, dir }
    }

    fn local(&self) -> TraceSource {
        TraceSource { dir: self.dir.clone(), ..parse("dir = ''").unwrap() }
    }

    /// The prefix notes the id of the remote shell, for [`Self::tail`].
    fn over(&self, sshd: &Sshd) -> TraceSource {
        let pid_file = self.root.path().join("shell.pid");
        let prefix = ["sh", "-c", r#"echo $$ >"$0"; exec "$@""#, pid_file.to_str().unwrap()];
        let ssh = Ssh { command_prefix: prefix.map(String::from).into(), ..explicit(sshd) };
        TraceSource { ssh: Some(ssh), ..self.local() }
    }

    /// The process id of the `tail` that is running now.
    fn tail(&self) -> String {
        output(command("pgrep").args(["-P", &self.shell(), "tail"])).trim().to_owned()
    }

    fn shell(&self) -> String {
        fs::read_to_string(self.root.path().join("shell.pid")).unwrap().trim().to_owned()
    }

    fn append(&self, name: &str, text: &str) {
        let mut file = OpenOptions::new().create(true).append(true).open(self.dir.join(name)).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    }
}

struct Follower {
    events: Receiver<TraceEvent>,
    task: JoinHandle<()>,
}

impl Follower {
    async fn start(source: TraceSource) -> Self {
        let (sender, events) = channel(8);
        let mut follower = Self { events, task: tokio::spawn(follow(source, sender)) };
        follower.expect(Following).await;
        follower
    }

    async fn expect(&mut self, event: TraceEvent) {
        assert_eq!(timeout(PATIENCE, self.events.recv()).await, Ok(Some(event)));
    }
}
