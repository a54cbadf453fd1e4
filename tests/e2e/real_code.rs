//! A dump in a public repository, which nobody wrote for the watcher.

use abap::Include;
use anyhow::{Context, Result};
use rehearsals::repairs::real::Safeguard;
use rehearsals::rig::{Rig, class};

use crate::scene::*;

const PARSER: &str = "zcl_mustache_parser";
/// Here the parser refuses an empty tag before it looks at the tag's first character.
const LINE_OF_THE_SAFEGUARD: u32 = 114;

/// How many of the repository's tests pass, by class.
async fn passing_tests(rig: &Rig) -> Result<Vec<usize>> {
    let mut counts = Vec::new();
    for name in ["zcl_mustache", "zcl_mustache_render", PARSER] {
        let run = rig.colleague.0.run_tests(&class(name)?).await?;
        let own = run.classes.iter().filter(|class| class.name.to_uppercase().starts_with("LTCL_MUSTACHE"));
        counts.push(own.flat_map(|class| &class.methods).filter(|method| method.alerts.is_empty()).count());
    }
    Ok(counts)
}

#[tokio::test]
async fn a_dump_in_a_public_repository_goes_from_the_trace_to_fixed() -> Result<()> {
    let (Some(checkout), Some(library)) = (shared("real/abap_mustache/src"), shared("real/open-abap-core/src")) else {
        return Ok(());
    };
    let (mut sound, mut faulty) = (Vec::new(), Vec::new());
    for file in checkout.read_dir()? {
        let (name, mut text) = (file.as_ref().unwrap().file_name(), std::fs::read_to_string(file?.path())?);
        sound.push((name.clone(), text.clone()));
        if name == *format!("{PARSER}.clas.abap") {
            let safeguard = Safeguard::all_in(&text).into_iter().find(|found| found.line == LINE_OF_THE_SAFEGUARD);
            text = safeguard.context("the parser has changed")?.taken_out_of(&text);
        }
        faulty.push((name, text));
    }
    let greeting = classrun(
        "zcl_greeting",
        "TRY.
             zcl_mustache=>create( `Order {{}}` ).
           CATCH zcx_mustache_error INTO DATA(error).
             out->write( error->rc ).
         ENDTRY.",
    );
    faulty.push(("zcl_greeting.clas.abap".into(), greeting));
    let arguments = ["--lib", library.to_str().unwrap()];
    let green = passing_tests(&Rig::with_sources(PROGRAM.as_ref(), &sound, &arguments).await?).await?;

    let mut rig = Rig::with_sources(PROGRAM.as_ref(), &faulty, &arguments).await?;
    let phone = Phone::for_rig(&mut rig);
    // With no sweep in reach, only the trace can bring the dump.
    rig.configure("[timing]\nsweep = \"24h\"")?;
    let _service = rig.service(&[]).await?;
    assert_ne!(passing_tests(&rig).await?, green);
    assert!(rig.dumps("ZCL_GREETING").await?);
    let case = rig.settled(0).await?;
    assert_eq!((text(&case, "state"), &case["evidence"]), ("awaiting_approval", &"proven".into()), "{case:#}");

    assert_eq!(tap(&phone.push("Fix ready").await?, "Approve").await?, 200);
    phone.push("Fixed").await?;
    assert_eq!(rig.settled(0).await?["state"], "fixed");
    let parser = rig.colleague.active(&class(PARSER)?).await?;
    assert!(parser.get(Include::TestClasses).as_str().ends_with(text(&case, "test_source")));
    assert_eq!(text(&rig.json(&["lab", "run", "ZCL_GREETING"]).await?, "output").trim(), "ET");
    assert!(green.iter().all(|count| *count > 0));
    assert_eq!(passing_tests(&rig).await?, green);
    Ok(())
}
