//! Code that is no tidy class, and labs that are other kinds of system.

use abap::Include;
use rehearsals::rig::{Rig, class};

async fn rig(arguments: &[&str]) -> Rig {
    Rig::start(env!("CARGO_BIN_EXE_watcher").as_ref(), arguments).await.unwrap()
}

#[tokio::test]
async fn a_colleagues_change_is_recorded_checked_by_atc_and_released() {
    let rig = rig(&["--name", "dev", "--transportable"]).await;
    let pricing = class("ZCL_DL_PRICING").unwrap();
    let untidy = |text: &str| text.replacen("ENDMETHOD.", "DATA idle TYPE i. ENDMETHOD.", 1);
    rig.colleague.edit(&pricing, Include::Main, untidy).await.unwrap();
    let findings = rig.colleague.0.atc(&pricing).await.unwrap().unwrap();
    assert!(findings.iter().any(|found| found.text.contains("idle") && found.include == Some(Include::Main)));

    rig.organizer.release(lab::REQUEST_OF_COLLEAGUE).await.unwrap();
    let request = rig.organizer.request(lab::REQUEST_OF_COLLEAGUE).await.unwrap();
    assert!(request.is_released && request.objects == ["ZCL_DL_PRICING"], "{request:?}");
    assert!(!rig.colleague.0.transport(&request.number).await.unwrap().unwrap().is_modifiable);
    assert_eq!(rig.organizer.requests().await.unwrap().len(), 2);
}

#[tokio::test]
async fn an_old_release_has_no_atc() {
    let rig = rig(&["--release", "750"]).await;
    assert_eq!(rig.colleague.0.atc(&class("ZCL_DL_PRICING").unwrap()).await.unwrap(), None);
}
