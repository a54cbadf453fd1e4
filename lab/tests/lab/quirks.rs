//! The lab as the least friendly of systems.

use lab::{Quirk, WATCHER};

use crate::client::{PRICING, Session, start};

#[tokio::test]
async fn each_quirk_shows() {
    let quirks = vec![Quirk::NoLogoff, Quirk::AtcNotSetUp, Quirk::RearrangesClasses, Quirk::ExpiredIs401];
    let (lab, _dir) = start(|options| options.quirks = quirks).await;
    let mut session = Session::open(&lab, WATCHER).await;
    assert_eq!(session.get("/sap/public/bc/icf/logoff").await.status, 403);

    let id = session.post("atc/worklists", "").await.text;
    let run = format!(r#"<run><objectReference uri="/sap/bc/adt/{PRICING}"/></run>"#);
    assert_eq!(session.post(&format!("atc/runs?worklistId={id}"), &run).await.all("type", ""), ["TOOL_FAILURE"]);

    let source = format!("{PRICING}/source/main");
    let written = session.get(&source).await.text.replace("ENDMETHOD.", "ENDMETHOD. ");
    session.change(PRICING, "source/main", &written).await;
    let active = session.get(&source).await.text;
    let methods = Vec::from_iter(active.lines().filter(|line| line.starts_with("  METHOD ")));
    assert!(methods.len() > 1 && methods.is_sorted() && active.contains("CLASS ZCL_DL_PRICING IMPL"), "{active}");

    session.cookies.values_mut().for_each(|cookie| *cookie = "ended".into());
    assert_eq!(session.get("discovery").await.status, 401);
}
