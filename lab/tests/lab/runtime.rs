//! Runs the cases of `tests/runtime/cases.txt` and `rules.txt`, which say what ABAP does in the lab.

use std::path::Path;
use std::time::Duration;

use lab::DEMO;

use crate::client::{Session, classrun, folder_of, runtime_error, start, stop_row};

#[tokio::test]
async fn abap_prints_and_dumps_as_in_sap() {
    let files = [include_str!("../runtime/rules.txt"), include_str!("../runtime/cases.txt")];
    let cases = files.into_iter().flat_map(|file| file.split("\n== ").skip(1));
    let cases = Vec::from_iter(cases.map(|case| case.split_once('\n').unwrap()));
    let mut files = lab::files(Some(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runtime/src"))).unwrap();
    files.extend(lab::files(None).unwrap().into_iter().filter(|(name, _)| name == "zdl_rate.tabl.xml"));
    files.extend(cases.iter().enumerate().map(|(number, (_, body))| classrun(&format!("zcl_case_{number}"), body)));
    let src = folder_of(&files);
    let (lab, _dir) = start(|options| {
        options.src = Some(src.path().into());
        options.time_limit = Duration::from_secs(4);
    })
    .await;

    let mut session = Session::open(&lab, DEMO).await;
    let mut wrong = Vec::new();
    for (number, (expected, body)) in cases.iter().enumerate() {
        let answer = session.run(&format!("ZCL_CASE_{number}")).await;
        let dump = if answer.status == 200 { String::new() } else { session.last_dump().await };
        let actual = match answer.status {
            200 => format!("prints {}", answer.text.trim_end().replace('\n', "|")),
            _ => format!("dumps {}", runtime_error(&dump)),
        };
        let stop = body.lines().find(|line| line.ends_with("\"!")).map(str::trim);
        if actual != *expected || stop.is_some_and(|stop| stop != stop_row(&dump)) {
            let analysis = dump.lines().skip_while(|line| !line.contains("Error analysis")).skip(1).take(2);
            wrong.push(format!(
                "{expected}\n{body}\nbut it {actual} at: {}\n{}",
                stop_row(&dump),
                String::from_iter(analysis)
            ));
        }
    }
    assert!(wrong.is_empty() && cases.len() > 50, "{}", wrong.join("\n\n"));
}
