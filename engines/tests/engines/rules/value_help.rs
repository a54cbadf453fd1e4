//! A CDS value help that names its own view.

use abap::ObjectKind;
use abap::dump::Dump;
use engines::Verdict;

use super::scene::*;

const OWN: &str = "{ entity: { name: 'ZI_TOWN', element: 'Id' } }";
const OTHER: &str = "{ entity: { name: 'ZI_REGION', element: 'Id' } }";

fn view(elements: &str) -> String {
    format!("define view entity ZI_Town as select from ztown\n{{\n{elements}\n}}")
}

fn help(entries: &str) -> String {
    format!("  @Consumption.valueHelpDefinition: [{entries}]\n")
}

fn scene(elements: &str) -> Scene {
    let dump = Dump { runtime_error: Some(SHORTDUMP.into()), program: Some("SAPLFRAMEWORK".into()), ..Dump::default() };
    Scene::about(ObjectKind::CdsView, "ZI_TOWN", &view(elements), dump)
}

#[test]
fn only_the_reference_to_the_view_itself_goes() {
    let (own, other) = (help(OWN), help(OTHER));
    let cases = [
        (format!("{own}  key id as Id"), "  key id as Id".to_owned()),
        (format!("{own}  key id,\n{other}  region"), format!("  key id,\n{other}  region")),
        (format!("{own}  key id,\n{own}  twin"), "  key id,\n  twin".into()),
        (format!("{}  key id", help(&format!("{OWN},{OTHER}"))), format!("{other}  key id")),
        (format!("{}  key id", help(&format!("{OTHER}, {OWN}"))), format!("{other}  key id")),
        (format!("{}  key id", help(&format!("{OWN}, {OWN}"))), "  key id".into()),
        (format!("{} key id", own.trim_end()), "  key id".into()),
        (
            "  @consumption: {\n    valuehelpdefinition: [{ entity.name: 'zi_town' }] }\n  key id".into(),
            "  key id".into(),
        ),
    ];
    for (elements, expected) in cases {
        let fix = scene(&elements).fix();
        assert_eq!((fix.source, fix.test), (view(&expected), String::new()));
    }
}

#[test]
fn the_cause_names_element_and_view() {
    let cause = scene(&format!("{}  key id as TownId", help(OWN))).fix().cause;
    assert!(cause.starts_with("The value help of TOWNID in ZI_TOWN points at ZI_TOWN itself."), "{cause}");
}

#[test]
fn a_view_without_a_plain_self_reference_is_left_alone() {
    for elements in [format!("{}  key id", help(OTHER)), format!("//{}  key id", help(OWN))] {
        scene(&elements).assert_unsure("none of its value helps points at the view itself");
    }
    scene(&format!("@Consumption: {{ hidden: true, valueHelpDefinition: [{OWN}] }} key id"))
        .assert_unsure("inside a larger annotation");
}

#[test]
fn a_dump_about_something_else_does_not_cost_the_view_its_value_help() {
    let with = |change: fn(&mut Dump)| {
        let mut scene = scene(&format!("{}  key id", help(OWN)));
        change(&mut scene.dump);
        scene
    };
    let unrelated = "nothing in it points at a value help";
    with(|dump| dump.runtime_error = Some("DBSQL_SQL_ERROR".into())).assert_unsure(unrelated);
    with(|dump| dump.development_object = Some("CLAS ZCL_TOWN_EXIT".into())).assert_unsure(unrelated);
    let nesting = with(|dump| {
        dump.runtime_error = Some("SYSTEM_NO_ROLL".into());
        dump.procedure = Some("RESOLVE_VALUE_HELP".into());
    });
    assert_eq!(nesting.fix().source, view("  key id"));
}

#[test]
fn a_view_that_lost_its_self_reference_is_already_changed() {
    assert_eq!(scene("").changed_to(&view("key id")).conclusion().verdict, Verdict::AlreadyChanged);
}
