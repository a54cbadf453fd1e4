//! What the store guarantees.

use abap::dump::Dump;
use cases::samples::{proposed, sighting};
use cases::{Actor, Event, State};
use engines::Evidence;

use super::*;

fn open(folder: &tempfile::TempDir) -> Store {
    Store::open(&Folder::open(folder.path()).unwrap()).unwrap()
}

fn admit(store: &Store, dumps: &[(u32, &str)]) -> Vec<String> {
    let arrival = |&(number, signature): &(u32, &str)| Arrival {
        dump: sighting(number),
        belongs: Some((signature.into(), Dump::default())),
    };
    store.admit("DEV", dumps.iter().map(arrival).collect()).unwrap();
    store.cases().unwrap().into_iter().map(|case| case.id).collect()
}

#[test]
fn every_write_is_synced_through_a_write_ahead_log() {
    let folder = tempfile::tempdir().unwrap();
    let query = "SELECT * FROM pragma_journal_mode, pragma_synchronous";
    let modes = open(&folder).read(|db| db.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?)))).unwrap();
    assert_eq!(modes, ("wal".to_owned(), 2));
}

#[test]
fn a_dump_counts_once_even_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    admit(&open(&folder), &[(1, "a"), (2, "a"), (2, "a"), (3, "b")]);
    admit(&open(&folder), &[(2, "a"), (4, "a")]);
    assert_eq!(open(&folder).cases().unwrap().iter().map(|case| case.count).collect::<Vec<_>>(), [3, 1]);
}

#[test]
fn one_proposal_is_open_per_object_and_the_next_waits_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder);
    let ids = admit(&store, &[(1, "a"), (2, "b")]);
    ids.iter().for_each(|id| drop(store.record(id, Event::AnalysisStarted).unwrap()));
    store.record(&ids[0], proposed(Evidence::Proven)).unwrap();

    let ObjectHeld { object, by } = store.record(&ids[1], proposed(Evidence::Proven)).unwrap_err().downcast().unwrap();
    assert_eq!(store.known_case(&ids[1]).unwrap().state, State::Analyzing);
    store.record(&ids[1], Event::Blocked { object, by }).unwrap();
    let agenda = || store.agenda().unwrap().into_iter().map(|(id, _)| id).collect::<Vec<_>>();
    assert_eq!(agenda(), ids[..1]);
    store.record(&ids[0], Event::Decided { decision: proposal_web::Decision::Reject, by: Actor::LinkHolder }).unwrap();
    assert_eq!(agenda(), ids[1..]);
}

#[test]
fn migrations_run_once_in_order_and_a_newer_store_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let with = |migrations: &[&str]| Store::over(Connection::open(folder.path().join("db")).unwrap(), migrations);
    let (first, second) = ("CREATE TABLE t (a); INSERT INTO t VALUES (1);", "UPDATE t SET a = a + 1;");
    let value =
        |store: Store| store.read(|db| db.query_row("SELECT a FROM t", [], |row| row.get::<_, i32>(0))).unwrap();
    assert_eq!(value(with(&[first]).unwrap()), 1);
    assert!(with(&[first, second, "not SQL"]).is_err());
    assert_eq!(value(with(&[first, second]).unwrap()), 2);
    assert_eq!(value(with(&[first, second]).unwrap()), 2);
    assert!(with(&[first]).err().unwrap().to_string().contains("a newer watcher"));
}
