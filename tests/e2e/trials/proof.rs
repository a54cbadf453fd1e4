//! What a fix must show beyond passing its own test.

use super::*;

fn with(mut draft: Value, field: &str, body: &str) -> Value {
    draft[field] = json!(test_class(body));
    draft
}

#[tokio::test]
async fn the_fixed_code_must_still_do_its_job_and_still_stop_a_bad_input() -> Result<()> {
    let (slip, checked) = ("DATA(lv_last) = iv_count - 1.", "ASSERT lv_last > 0.\n    rv_share = 60 / lv_last.");
    let scene = Scene::of(vec![
        class_file("zcl_a", "", SHARE, &[("share", DIVISION)]),
        class_file("zcl_b", "", SHARE, &[("share", &format!("{slip}\n    {checked}"))]),
        trigger("zcl_a_run", "zcl_a=>share( 0 )."),
        trigger("zcl_b_run", "zcl_b=>share( 1 )."),
    ])
    .await?;
    let guard = |new| draft("zcl_a", DIVISION, new, &expects("zcl_a=>share( 0 )", "0"));
    let nearby = |new| with(guard(new), "nearby_test", &expects("zcl_a=>share( 2 )", "30"));
    let logic = |new| draft("zcl_b", slip, new, &expects("zcl_b=>share( 1 )", "60"));
    let bad_input = |new| with(logic(new), "bad_input_test", "zcl_b=>share( 0 ).");
    for (trigger, draft, evidence, words) in [
        ("zcl_a_run", nearby(GUARDED), json!("proven"), "old and new code agree"),
        ("zcl_a_run", nearby(&GUARDED.replace("<> 0", "< 0")), Value::Null, "differ on the nearby input"),
        ("zcl_b_run", bad_input("DATA(lv_last) = iv_count."), json!("proven"), "still stops a bad input"),
        ("zcl_b_run", bad_input("DATA(lv_last) = 1."), Value::Null, "does not end at `ASSERT LV_LAST > 0`"),
        ("zcl_b_run", logic("DATA(lv_last) = iv_count."), Value::Null, "needs a bad_input_test"),
    ] {
        let case = scene.analyzed(trigger, draft).await?;
        assert!(case["evidence"] == evidence && case.to_string().contains(words), "{words}: {case}");
        assert_eq!(case["suggestion"].is_null(), !evidence.is_null(), "{case}");
    }
    Ok(())
}
