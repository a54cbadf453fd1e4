//! The Orders page.

use lab::{Lab, WATCHER};

use crate::client::{Session, classrun, folder_of, http, start, start_app};

async fn click(lab: &Lab, action: &str) -> String {
    http().post(format!("{}{action}", lab.orders_url())).send().await.unwrap().text().await.unwrap()
}

#[tokio::test]
async fn each_button_runs_the_app_as_the_demo_user() {
    let (lab, _dir) = start_app().await;
    let page = http().get(lab.orders_url()).send().await.unwrap().text().await.unwrap();
    assert!(!page.contains("<script"));
    let actions = page.split("action=\"/").skip(1).map(|rest| rest.split('"').next().unwrap());
    let expected =
        ["RAISE_SHORTDUMP", "comes to 570.00 EUR", "GETWA_NOT_ASSIGNED", "RAISE_SHORTDUMP", "COMPUTE_INT_ZERODIVIDE"];
    assert_eq!(actions.clone().count(), expected.len());
    for (action, expected) in actions.zip(expected) {
        assert!(click(&lab, action).await.contains(expected), "{action}");
    }
    let feed = Session::open(&lab, WATCHER).await.get("runtime/dumps?$query=and(equals(user,DEMO))").await;
    assert_eq!(feed.dump_paths().len(), 4);
}

#[tokio::test]
async fn with_other_sources_it_lists_their_classruns_and_shows_output_as_text() {
    let src = folder_of(&[classrun("zcl_hello", "out->write( `<b>hello</b>` ).")]);
    let (lab, _dir) = start(|options| options.src = Some(src.path().into())).await;
    let page = click(&lab, "run/ZCL_HELLO").await;
    assert!(page.contains("&lt;b&gt;hello&lt;/b&gt;"), "{page}");
    assert_eq!(page.matches("<form").count(), 1);

    let foreign = http().post(format!("{}run/ZCL_HELLO", lab.orders_url())).header("origin", "http://localhost:1");
    assert_eq!(foreign.send().await.unwrap().status(), 403);
}
