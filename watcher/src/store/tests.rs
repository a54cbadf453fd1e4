//! What the store guarantees.

use abap::dump::Dump;
use cases::samples::{occurrence, proposed, proposed_for};
use cases::{Actor, Decision, Event, Evidence, State};

use super::*;

pub fn open(folder: &tempfile::TempDir) -> Store {
    Store::open(&Folder::open(folder.path()).unwrap()).unwrap()
}

pub fn admit(store: &Store, dumps: &[(u32, &str)]) -> Vec<String> {
    let arrival = |&(number, signature): &(u32, &str)| Arrival {
        dump: occurrence(number),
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

    let refused = store.record(&ids[1], proposed_for(&["ZCL_B", "ZCL_A"], Evidence::Proven));
    let Err(StepError::ObjectHeld { system, object, by }) = refused else { panic!("{refused:?}") };
    assert_eq!(store.known_case(&ids[1]).unwrap().state, State::Analyzing);
    store.record(&ids[1], Event::Blocked { object: (system, object), by }).unwrap();
    let agenda = || store.agenda().unwrap().into_iter().map(|(id, _)| id).collect::<Vec<_>>();
    assert_eq!(agenda(), ids[..1]);
    store.record(&ids[0], Event::Decided { decision: Decision::Reject, by: Actor::LinkHolder }).unwrap();
    assert_eq!(agenda(), ids[1..]);
}

fn sql(folder: &tempfile::TempDir, statements: &str) {
    Connection::open(folder.path().join("watcher.db")).unwrap().execute_batch(statements).unwrap();
}

fn refusal(folder: &tempfile::TempDir) -> String {
    let refusal = Store::open(&Folder::open(folder.path()).unwrap()).err().expect("it is refused").to_string();
    assert!(refusal.contains(folder.path().join("watcher.db").to_str().unwrap()), "{refusal}");
    refusal
}

#[test]
fn a_store_from_a_newer_release_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    drop(open(&folder));
    sql(&folder, "PRAGMA user_version = 99");
    assert!(refusal(&folder).contains("a newer watcher wrote it, in format 99"));
}

#[test]
fn a_case_that_cannot_be_read_is_set_aside_and_stops_no_other() {
    for damage in ["'{ cut off'", "json_set(body, '$.state', 'unheard_of')", "json_set(body, '$.renamed', 1)"] {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder);
        let ids = admit(&store, &[(1, "DEV A_DUMP ZA ZA 1"), (2, "b")]);
        sql(&folder, &format!("UPDATE cases SET body = {damage} WHERE id = '{}'", ids[0]));
        assert_eq!(admit(&store, &[(3, "DEV A_DUMP ZA ZA 1"), (4, "c")])[..2], ids);
        let states = Vec::from_iter(store.cases().unwrap().iter().map(|case| case.state));
        assert_eq!(states, [State::RecoveryRequired, State::Queued, State::Queued]);
        assert!(store.titles_for("ntfy")[0].starts_with("Needs you: A_DUMP"));
        let kept = store.read(|db| rows(db, "SELECT case_id FROM unreadable_cases", [], |row| row.get::<_, String>(0)));
        assert_eq!(kept.unwrap(), ids[..1]);
    }
}

#[test]
fn a_store_that_has_lost_what_it_held_is_refused_and_a_backup_is_not() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let [file, copy, backup] = [(&folder, "watcher.db"), (&elsewhere, "watcher.db"), (&elsewhere, "backup")]
        .map(|(folder, name)| folder.path().join(name));
    let store = open(&folder);
    admit(&store, &[(1, "a")]);
    store.back_up(&backup).unwrap();
    store.flush_log().unwrap();
    std::fs::copy(&file, &copy).unwrap();
    assert_eq!(open(&elsewhere).cases().unwrap().len(), 1, "the file alone is whole");
    admit(&store, &[(2, "b")]);
    store.flush_log().unwrap();
    drop(store);

    std::fs::copy(&copy, &file).unwrap();
    assert!(refusal(&folder).contains("lacks its latest entries"));
    std::fs::write(&file, "").unwrap();
    assert!(refusal(&folder).contains("it is empty"));
    std::fs::copy(&backup, &file).unwrap();
    assert_eq!([open(&folder).cases().unwrap().len(), open(&folder).cases().unwrap().len()], [1, 1]);
}

#[tokio::test]
async fn the_service_hears_of_a_decision_without_another_word_from_its_command() {
    let folder = tempfile::tempdir().unwrap();
    let (service, command) = (open(&folder), open(&folder));
    let (_listening, mut changes) = (service.listen().unwrap(), service.changes());
    command.write(|db| set_fact(db, "decided", &true)).unwrap();
    while service.fact("decided").unwrap() != Some(true) || !changes.has_changed().unwrap() {
        tokio::time::timeout(std::time::Duration::from_mins(2), changes.changed()).await.unwrap().unwrap();
        changes.mark_changed();
    }
}

#[test]
fn renewing_the_links_ends_every_key_and_token_and_is_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder);
    let id = &admit(&store, &[(1, "a")])[0];
    store.record(id, Event::AnalysisStarted).unwrap();
    store.record(id, proposed(Evidence::Proven)).unwrap();
    let secrets = || {
        let case = store.known_case(id).unwrap();
        [store.inbox_key().unwrap(), case.key, case.instruction_token, case.questions[0].token.clone()]
    };
    let before = secrets();
    store.renew_links(&Actor::LinkHolder).unwrap();
    assert!(before.iter().zip(secrets()).all(|(old, new)| !new.matches(old.reveal())));
    assert_eq!(store.audit().unwrap().0.last().unwrap().entry.action, "renew_links");
}
