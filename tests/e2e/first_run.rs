//! Systems that are less friendly than the lab is by default.

use anyhow::Result;
use lab::app::SMALL_ORDER;

use crate::scene::*;

#[tokio::test]
async fn an_atc_run_that_checked_nothing_is_not_called_clean() -> Result<()> {
    let rig = lab_with(&["--quirk", "atc-not-set-up,no-logoff"]).await?;
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    let case = rig.json(&["analyze", "latest"]).await?;
    assert!(case["evidence"] == "proven" && case.to_string().contains("ATC has not judged the fix"), "{case}");
    Ok(())
}
