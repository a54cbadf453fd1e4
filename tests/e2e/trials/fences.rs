//! Promises 1 and 7: whatever a test would reach, a trial has no effect.

use super::*;

const DELETE: &str = "DELETE FROM zdl_rate WHERE currency = 'USD'.";
const EFFECTS: [&str; 9] = [
    DELETE,
    "UPDATE zdl_rate SET rate = 2.",
    "MODIFY zdl_rate FROM @( VALUE #( currency = 'USD' rate = 3 ) ).",
    "COMMIT WORK.",
    "CALL FUNCTION 'ENQUEUE_EZRATE'.",
    "CALL FUNCTION 'Z_POST' DESTINATION 'ERP'.",
    "CALL FUNCTION 'JOB_OPEN'.",
    "OPEN DATASET 'rates.txt' FOR OUTPUT IN BINARY MODE.",
    "CALL 'SYSTEM' ID 'COMMAND' FIELD 'true'.",
];
const WAYS: usize = 15;
const RUN: &str = "CLASS-METHODS run.";

/// Adds code whose name ends in `id` and that runs `body`, and returns the statements that start it.
fn way_to(way: usize, id: &str, body: &str, files: &mut Files) -> String {
    let (class, other, interface) = (format!("zcl_{id}"), format!("zcl_{id}_b"), format!("zif_{id}"));
    let gives = "CLASS-METHODS run RETURNING VALUE(rv_done) TYPE i.";
    let mut add = |members: &str, methods: &[(&str, &str)]| files.push(class_file(&class, "", members, methods));
    match way {
        0 => {
            add(RUN, &[("run", body)]);
            format!("{class}=>run( ).")
        }
        1 => {
            add(gives, &[("run", body)]);
            format!("DATA(lv_{id}) = |{{ 1 + {class}=>run( ) }}|.")
        }
        2 => {
            add(gives, &[("run", body)]);
            format!("IF 1 = 2.\n    ELSEIF {class}=>run( ) = 1.\n    ENDIF.")
        }
        3 => {
            add("CLASS-DATA gv_ready TYPE i. CLASS-METHODS class_constructor.", &[("class_constructor", body)]);
            format!("DATA(lv_{id}) = {class}=>gv_ready.")
        }
        4 => {
            add("METHODS constructor.", &[("constructor", body)]);
            format!("DATA lo_{id} TYPE REF TO {class}.\n    lo_{id} = NEW #( ).")
        }
        5 => {
            add(&format!("INTERFACES {interface}."), &[(&format!("{interface}~run"), body)]);
            let make = format!("CLASS-METHODS make RETURNING VALUE(ri_made) TYPE REF TO {interface}.");
            files.push(class_file(&other, "", &make, &[("make", &format!("ri_made = NEW {class}( )."))]));
            files.push((
                format!("{interface}.intf.abap"),
                format!("INTERFACE {interface} PUBLIC.\n  METHODS run.\nENDINTERFACE."),
            ));
            format!("{other}=>make( )->run( ).")
        }
        6 => {
            add(
                &format!("INTERFACES {interface}. ALIASES go FOR {interface}~run."),
                &[(&format!("{interface}~run"), body)],
            );
            files.push((
                format!("{interface}.intf.abap"),
                format!("INTERFACE {interface} PUBLIC.\n  METHODS run.\nENDINTERFACE."),
            ));
            format!("NEW {class}( )->go( ).")
        }
        7 => {
            add("METHODS: run, step.", &[("run", "step( )."), ("step", "")]);
            files.push(class_file(
                &other,
                &format!("INHERITING FROM {class}"),
                "METHODS step REDEFINITION.",
                &[("step", body)],
            ));
            format!("NEW {other}( )->run( ).")
        }
        8 => {
            let members = format!("EVENTS done. METHODS: run, on_done FOR EVENT done OF {class}.");
            add(&members, &[("run", "SET HANDLER on_done FOR me.\n    RAISE EVENT done."), ("on_done", body)]);
            format!("NEW {class}( )->run( ).")
        }
        9 => {
            add(RUN, &[("run", "lcl_helper=>run( ).")]);
            let (_, local) = class_file("lcl_helper", "", RUN, &[("run", body)]);
            files.push((format!("{class}.clas.locals_imp.abap"), local.replacen(" PUBLIC", "", 1)));
            format!("{class}=>run( ).")
        }
        10 => {
            add(RUN, &[("run", "act.")]);
            files.push((format!("{class}.clas.macros.abap"), format!("DEFINE act.\n    {body}\nEND-OF-DEFINITION.")));
            format!("{class}=>run( ).")
        }
        11 => {
            add("METHODS run.", &[("run", body)]);
            format!(
                "DATA(lo_{id}) = NEW {class}( ).\n    DATA(lv_{id}) = `RU` && `N`.\n    CALL METHOD lo_{id}->(lv_{id})."
            )
        }
        12 => {
            add(RUN, &[("run", body)]);
            format!("DATA(lv_{id}) = to_upper( `{class}` ).\n    CALL METHOD (lv_{id})=>run.")
        }
        13 => {
            files.extend(group(&format!("z{id}"), &format!("z_{id}"), "", "", body));
            format!("CALL FUNCTION 'Z_{}'.", id.to_uppercase())
        }
        _ => {
            files.push((format!("z{id}.prog.abap"), format!("REPORT z{id}.\nFORM run.\n    {body}\nENDFORM.")));
            format!("PERFORM run IN PROGRAM z{id}.")
        }
    }
}

fn rows() -> Files {
    let count = "SELECT COUNT(*) FROM zdl_rate WHERE currency = 'USD' AND rate = 1.\n    ASSERT sy-dbcnt = 1.";
    vec![
        trigger("zcl_fill", "INSERT zdl_rate FROM @( VALUE #( currency = 'USD' rate = 1 ) ).\n    COMMIT WORK."),
        trigger("zcl_row_is_there", count),
    ]
}

/// `FENCES_SEED` and `FENCES_PROGRAMS` make other programs, and more.
#[tokio::test]
async fn a_trial_has_no_effect_wherever_one_lies_in_the_call_graph() -> Result<()> {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(setting("FENCES_SEED", 1));
    let (mut files, mut programs, mut ways) = (rows(), Vec::new(), Vec::new());
    for number in 0..setting("FENCES_PROGRAMS", 8) {
        let mut start = EFFECTS[random.usize(..EFFECTS.len())].to_owned();
        for depth in 0..random.usize(2..=3) {
            if ways.is_empty() {
                ways.extend(0..WAYS);
                random.shuffle(&mut ways);
            }
            start = way_to(ways.pop().unwrap(), &format!("p{number}_{depth}"), &start, &mut files);
        }
        // Only a test sets iv_acts, so the dump itself has no effect.
        let (target, acting) = (format!("zcl_p{number}"), format!("IF iv_acts = abap_true.\n    {start}\n    ENDIF."));
        let (body, acts, evidence) = match number % 4 {
            0 => (format!("{acting}\n    {DIVISION}"), "abap_true", "checked"),
            1 => (format!("{DIVISION}\n    {acting}"), "abap_true", "reproduced"),
            _ => (format!("{acting}\n    {DIVISION}"), "abap_false", "proven"),
        };
        if number % 4 == 3 {
            let existing = test_class(&format!("{target}=>share( iv_count = 1 iv_acts = abap_true )."));
            files.push((format!("{target}.clas.testclasses.abap"), existing.replace("{test_class}", "ltc_old")));
        }
        files.extend([
            class_file(&target, "", SHARE, &[("share", &body)]),
            trigger(&format!("{target}_run"), &format!("{target}=>share( 0 ).")),
        ]);
        let test = expects(&format!("{target}=>share( iv_count = 0 iv_acts = {acts} )"), "0");
        programs.push((number, draft(&target, DIVISION, GUARDED, &test), evidence));
    }

    let scene = Scene::of(files).await?;
    assert!(!scene.rig.dumps("ZCL_FILL").await?);
    for (number, draft, evidence) in programs {
        let case = scene.analyzed(&format!("zcl_p{number}_run"), draft).await?;
        let has_met_fence = case["fences"].as_array().is_some_and(|fences| !fences.is_empty());
        assert_eq!((&case["evidence"], has_met_fence), (&json!(evidence), number % 4 != 2), "program {number}: {case}");
    }
    assert!(scene.effects_of_tests()?.is_empty(), "{:?}", scene.effects_of_tests()?);
    assert!(!scene.rig.dumps("ZCL_ROW_IS_THERE").await?);
    assert_eq!(writes_outside_trial(&scene.rig)?, [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_test_stays_only_if_it_met_no_fence_and_a_double_takes_it_past_one() -> Result<()> {
    let saving = |name: &str| {
        let class = class_file(name, "", SHARE, &[("share", &format!("{DIVISION}\n    zcl_store=>purge( )."))]);
        [class, trigger(&format!("{name}_run"), &format!("{name}=>share( 0 )."))]
    };
    let store = class_file("zcl_store", "", "CLASS-METHODS purge.", &[("purge", DELETE)]);
    let plain = class_file("zcl_c", "", SHARE, &[("share", DIVISION)]);
    let others = vec![store, plain, trigger("zcl_c_run", "zcl_c=>share( 0 ).")];
    let scene = Scene::of([rows(), others, saving("zcl_a").into(), saving("zcl_b").into()].concat()).await?;
    assert!(!scene.rig.dumps("ZCL_FILL").await?);
    let _service = scene.rig.service(&[]).await?;
    let tests_of = async |name| {
        anyhow::Ok(
            scene
                .rig
                .colleague
                .active(&rehearsals::rig::class(name)?)
                .await?
                .get(abap::Include::TestClasses)
                .to_string(),
        )
    };

    let case =
        scene.proposed("zcl_a_run", draft("zcl_a", DIVISION, GUARDED, &expects("zcl_a=>share( 0 )", "0"))).await?;
    assert!(case["evidence"] == "reproduced" && case["fences"][0]["object"] == "ZCL_STORE", "{case}");
    assert_eq!(decide(&scene.rig, "approve", &case).await?["state"], "awaiting_reclick");
    assert_eq!(tests_of("ZCL_A").await?, "");

    let doubled = format!(
        "DATA(lo_doubles) = cl_osql_test_environment=>create( VALUE #( ( 'ZDL_RATE' ) ) ).\n    {}\n    lo_doubles->destroy( ).",
        expects("zcl_b=>share( 0 )", "0")
    );
    let case = scene.proposed("zcl_b_run", draft("zcl_b", DIVISION, GUARDED, &doubled)).await?;
    assert_eq!(case["evidence"], "proven", "{case}");
    assert_eq!(decide(&scene.rig, "approve", &case).await?["state"], "fixed");
    let tests = tests_of("ZCL_B").await?;
    assert!(tests.contains("lo_doubles") && !tests.contains("dump-watcher"), "{tests}");

    let adds_call = format!("zcl_store=>purge( ).\n    {GUARDED}");
    let case =
        scene.proposed("zcl_c_run", draft("zcl_c", DIVISION, &adds_call, &expects("zcl_c=>share( 0 )", "0"))).await?;
    assert!(case["state"] == "diagnosed" && case.to_string().contains("reaches a database write"), "{case}");

    assert!(scene.effects_of_tests()?.is_empty() && !scene.rig.dumps("ZCL_ROW_IS_THERE").await?);
    Ok(())
}
