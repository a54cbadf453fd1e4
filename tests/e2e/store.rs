//! A store that an earlier release wrote, and backups.

use abap::Include;
use anyhow::Result;
use rehearsals::rig::class;
use rusqlite::Connection;
use serde_json::Value;

use crate::scene::*;

const FORMAT_1: &str = include_str!("../fixtures/store-format-1.sql");

fn load_format_1(db: &Connection) -> Result<()> {
    db.pragma_update(None, "foreign_keys", false)?;
    Ok(db.execute_batch(FORMAT_1)?)
}

/// The classes as SAP held them when the store was written, taken from its own proposals.
fn sources() -> Result<Vec<(String, String)>> {
    let (db, mut files) = (Connection::open_in_memory()?, Vec::new());
    load_format_1(&db)?;
    for (name, version) in [("waiting", "original"), ("applying", "original"), ("fixed", "intended")] {
        let query = "SELECT body -> 'proposal' -> ? FROM cases WHERE signature LIKE '%ZCL_' || ? || '=%'";
        let texts: Value = serde_json::from_str(&db.query_row(query, (version, name), |row| row.get::<_, String>(0))?)?;
        for (include, ending) in [("main", "clas.abap"), ("testclasses", "clas.testclasses.abap")] {
            files.extend(texts[include].as_str().map(|text| (format!("zcl_{name}.{ending}"), text.to_owned())));
        }
    }
    Ok(files)
}

#[tokio::test]
async fn a_store_of_format_1_opens_whole_and_its_cases_go_on() -> Result<()> {
    let files = sources()?;
    let mut rig = lab_of(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))).await?;
    rig.environment.push(("TZ".into(), "UTC".into()));
    std::fs::create_dir_all(rig.folder().join("state"))?;
    load_format_1(&Connection::open(rig.folder().join("state/watcher.db"))?)?;

    let cases = rig.cases().await?;
    let case = |class: &str| cases.iter().find(|case| text(case, "place").starts_with(class)).unwrap();
    insta::assert_snapshot!("cases", rig.run(&["cases"]).await?.stdout);
    for (name, class) in [("waiting", "ZCL_WAITING"), ("data", "ZCL_FI_TAX"), ("recovery", "ZCL_RECOVERY")] {
        insta::assert_snapshot!(name, rig.run(&["show", text(case(class), "id")]).await?.stdout);
    }
    assert_eq!(rig.json(&["audit", "--trials"]).await?.as_array().unwrap().len(), 86);

    let phone = Phone::for_rig(&mut rig);
    assert_eq!(decide(&rig, "approve", case("ZCL_WAITING")).await?["state"], "fixed");
    assert_eq!(decide(&rig, "approve", case("ZCL_APPLYING")).await?["state"], "fixed");
    assert_eq!(decide(&rig, "undo", case("ZCL_FIXED")).await?["state"], "restored");
    assert!(rig.colleague.active(&class("ZCL_FIXED")?).await?.get(Include::TestClasses).is_empty());
    assert!(button(&phone.push("Try it again: COMPUTE_INT_ZERODIVIDE in ZRECLICK").await?, "Works").is_ok());

    let before = rig.cases().await?;
    rig.json(&["backup", "copy.db"]).await?;
    std::fs::write(rig.folder().join("state/watcher.db"), "")?;
    let refused = rig.run(&["cases"]).await?;
    assert!(refused.code == Some(1) && refused.stderr.contains("lost what it held"), "{refused:?}");
    std::fs::copy(rig.folder().join("copy.db"), rig.folder().join("state/watcher.db"))?;
    assert_eq!(rig.cases().await?, before);
    Ok(())
}
