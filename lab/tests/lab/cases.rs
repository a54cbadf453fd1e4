//! The repair cases in `../shared/cases`: each dumps as described, and its oracle passes on its reference fix.

use std::fs;

use lab::DEMO;

use crate::client::{Session, runtime_error, start};
use crate::shared::shared;

#[tokio::test]
async fn the_shared_cases_dump_and_their_reference_fixes_pass() {
    let Some(folder) = shared("cases") else { return };
    let cases = fs::read_dir(folder).unwrap();
    let cases = Vec::from_iter(cases.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()));
    assert!(cases.len() >= 3);
    for case in cases {
        let read = |name| fs::read_to_string(case.join(name)).unwrap();
        let description = read("case.toml");
        let field = |name: &str| {
            description.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = \"")?.strip_suffix('"'))
        };
        let (lab, _dir) = start(|options| options.src = Some(case.join("src"))).await;
        let mut session = Session::open(&lab, DEMO).await;
        if let Some(setup) = field("setup") {
            assert_eq!(session.run(setup).await.status, 200);
        }
        assert_eq!(session.run(field("run").unwrap()).await.status, 500, "{case:?}");
        assert_eq!(Some(runtime_error(&session.last_dump().await)), field("runtime_error"));

        let Some(target) = field("target").map(|name| format!("oo/classes/{name}")) else { continue };
        let tests = session.get(&format!("{target}/includes/testclasses")).await.text + &read("oracle.abap");
        session.change(&target, "includes/testclasses", &tests).await;
        assert!(!session.test(&target).await.all("alert", "kind").is_empty(), "{case:?} passes unfixed");
        session.change(&target, "source/main", &read("reference.abap")).await;
        let result = session.test(&target).await;
        assert!(result.all("alert", "kind").is_empty() && result.text.contains("LTC_ORACLE"), "{result:?}");
        assert_eq!(session.run(field("run").unwrap()).await.status, 200);
    }
}
