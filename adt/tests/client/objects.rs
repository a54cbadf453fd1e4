//! Finding, reading, checking, creating, activating and running objects.

use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};
use adt::{CheckMessage, ClassRun, Error, Version};

use crate::sap::*;

const CLASS_PATH: &str = "/sap/bc/adt/oo/classes/zcl_a";

#[tokio::test]
async fn sources_name_their_version_and_take_a_missing_include_as_empty() {
    let sap = Sap::start(|asked| match asked.path.strip_prefix("/sap/bc/adt/oo/classes/%2fns%2fcl_a/") {
        Some("source/main") => text(&format!("{} \r\nb.\r\n", asked.parameter("version").unwrap())),
        Some("includes/macros") => text("<html> in a comment"),
        _ => not_found(),
    })
    .await;
    for (version, main) in [(Version::Active, "active\nb."), (Version::Saved, "inactive\nb.")] {
        let expected = [(Include::Main, Source::new(main)), (Include::Macros, Source::new("<html> in a comment"))];
        assert_eq!(sap.client.sources(&class("/NS/CL_A"), version).await, Ok(Sources::from_iter(expected)));
    }
    assert!(matches!(sap.client.sources(&class("ZCL_B"), Version::Active).await, Err(Error::NotFound(_))));
    assert_eq!(sap.client.metadata(&class("ZCL_B")).await, Ok(None));
}

#[tokio::test]
async fn an_include_that_cannot_be_read_is_not_empty() {
    let sap =
        Sap::start(|asked| if asked.path.ends_with("testclasses") { page(503, "Busy") } else { text("a.") }).await;
    assert!(matches!(sap.client.sources(&class("ZCL_A"), Version::Active).await, Err(Error::Unreachable(_))));
}

#[tokio::test]
async fn a_change_to_any_include_counts_as_the_latest() {
    let sap =
        Sap::answering(ok(r#"<abapClass changedAt="2026-01-01T00:00:00Z" changedBy="ANNA"><packageRef name="$Z"/>
        <include changedAt="2026-02-01T00:00:00Z" changedBy="BEN"/></abapClass>"#))
        .await;
    let metadata = sap.client.metadata(&class("ZCL_A")).await.unwrap().unwrap();
    assert_eq!((metadata.package.as_str(), metadata.changed_by.as_deref()), ("$Z", Some("BEN")));
    assert_eq!(metadata.changed_at, Some("2026-02-01T00:00:00Z".parse().unwrap()));
}

#[tokio::test]
async fn a_search_pattern_stays_one_parameter() {
    let hit =
        r#"<objectReference uri="/sap/bc/adt/ddic/ddl/sources/zi_a" type="DDLS/DF" name="ZI_A (Data Definition)"/>"#;
    let sap = Sap::answering(ok(&format!("<objectReferences>{hit}</objectReferences>"))).await;
    let hits = sap.client.search("Z* &maxResults=9#+", 5).await.unwrap();
    assert_eq!((hits[0].name.as_str(), &hits[0].object), ("ZI_A", &Some(view("ZI_A"))));
    assert_eq!(sap.calls()[0].parameter("query").unwrap(), "Z* &maxResults=9#+");
    assert_eq!(sap.calls()[0].parameter("maxResults").unwrap(), "5");
}

#[tokio::test]
async fn where_used_lists_each_object_once_and_no_packages() {
    let node = |uri: &str, kind, name| {
        format!(r#"<referencedObject uri="{uri}"><adtObject type="{kind}" name="{name}"/></referencedObject>"#)
    };
    let nodes = [
        node("/sap/bc/adt/packages/%24z", "DEVC/K", "$Z"),
        node(CLASS_PATH, "CLAS/OC", "ZCL_A"),
        node(&format!("{CLASS_PATH}/source/main#type=CLAS%2FOM;name=RUN"), "CLAS/OM", "RUN"),
        node("/sap/bc/adt/programs/programs/zreport", "PROG/P", "ZREPORT"),
    ];
    let sap = Sap::answering(ok(&format!("<usageReferenceResult>{}</usageReferenceResult>", nodes.concat()))).await;
    let hits = sap.client.where_used(&class("/NS/CL_B")).await.unwrap();
    assert_eq!(hits.iter().map(|hit| hit.name.as_str()).collect::<Vec<_>>(), ["ZCL_A", "ZREPORT"]);
    assert_eq!(sap.calls()[0].parameter("uri").unwrap(), "/sap/bc/adt/oo/classes/%2fns%2fcl_b");
}

#[tokio::test]
async fn revisions_follow_the_objects_own_link_but_never_out_of_adt() {
    let document =
        |href| ok(&format!(r#"<ddlSource><link rel="http://x/relations/versions" href="{href}"/></ddlSource>"#));
    let history = r#"<feed><entry><id>00002</id><content src="https://elsewhere.example/text"/></entry>
        <entry><id>00001</id><content src="/sap/bc/adt/old/content"/></entry></feed>"#;
    let script =
        [document("versions"), ok(history), text("old\r\n"), document("./zi_a/source/main/versions"), not_found()];
    let sap = Sap::answering_in_turn(script).await;

    let revisions = sap.client.revisions(&view("ZI_A")).await.unwrap();
    assert_eq!(revisions.iter().map(|revision| revision.id.as_str()).collect::<Vec<_>>(), ["00001"]);
    assert_eq!(sap.client.revision_source(&revisions[0]).await, Ok(Source::new("old")));
    assert_eq!(sap.client.revisions(&view("ZI_A")).await, Ok(vec![]));
    assert_eq!(sap.calls()[1].path, "/sap/bc/adt/ddic/ddl/sources/zi_a/versions");
    assert_eq!(sap.calls()[4].path, "/sap/bc/adt/ddic/ddl/sources/zi_a/source/main/versions");
}

#[tokio::test]
async fn a_package_is_local_by_its_software_component() {
    let package = |component| {
        ok(&format!(r#"<package><transport><softwareComponent name="{component}"/></transport></package>"#))
    };
    let sap = Sap::answering_in_turn([package("LOCAL"), package("HOME"), not_found()]).await;
    assert_eq!(sap.client.package_is_local("TEST_A").await, Ok(true));
    assert_eq!(sap.client.package_is_local("/NS/A").await, Ok(false));
    for unknown in ["$NONE", "..", ""] {
        assert!(matches!(sap.client.package_is_local(unknown).await, Err(Error::NotFound(_))));
    }
    assert_eq!(sap.calls()[2].path, "/sap/bc/adt/packages/%24none");
}

#[tokio::test]
async fn the_syntax_check_sends_each_text_and_places_only_the_objects_own_findings() {
    let sap = Sap::answering(ok(&format!(
        r#"<checkRunReports><checkReport status="processed"><checkMessageList>
        <checkMessage type="E" shortText="a" uri="{CLASS_PATH}/includes/testclasses#start=4,2"/>
        <checkMessage type="W" shortText="b" uri="{CLASS_PATH}b/source/main#start=7,0"/>
        </checkMessageList></checkReport></checkRunReports>"#
    )))
    .await;
    let texts = [(Include::Main, &Source::new("ä<")), (Include::TestClasses, &Source::new("b."))];
    let expected = vec![
        CheckMessage { is_error: true, text: "a".into(), include: Some(Include::TestClasses), line: Some(4) },
        CheckMessage { is_error: false, text: "b".into(), include: None, line: None },
    ];
    assert_eq!(sap.client.check_syntax(&class("ZCL_A"), &texts).await, Ok(expected));
    let uris = ["", "/source/main", "/includes/testclasses"].map(|part| format!("{CLASS_PATH}{part}"));
    assert_eq!(sap.calls()[0].attributes("uri"), uris);
    assert!(sap.calls()[0].body.contains(">w6Q8<"));
}

#[tokio::test]
async fn a_check_that_did_not_run_is_not_clean() {
    let sap = Sap::answering(ok(r#"<checkRunReports><checkReport status="notProcessed"/></checkRunReports>"#)).await;
    assert!(matches!(sap.client.check_syntax(&class("ZCL_A"), &[]).await, Err(Error::Refused { .. })));
}

#[tokio::test]
async fn activation_is_judged_by_its_messages_alone() {
    let failed = format!(
        r#"<messages><properties activationExecuted="true"/><msg type="W"/>
        <msg type="A" line="1" href="{CLASS_PATH}/source/main#start=8,1"><shortText><txt>a</txt><txt>b</txt></shortText></msg></messages>"#
    );
    let done = r#"<messages><properties activationExecuted="false"/></messages>"#;
    let sap = Sap::answering_in_turn([ok(&failed), ok(done), ok("")]).await;
    let error = CheckMessage { is_error: true, text: "a b".into(), include: Some(Include::Main), line: Some(8) };
    for expected in [vec![error], vec![], vec![]] {
        assert_eq!(sap.client.activate(&class("ZCL_A")).await, Ok(expected));
    }
}

#[tokio::test]
async fn activating_under_ones_own_lock_is_a_lock_conflict() {
    let sap = Sap::answering(lock_conflict("WATCHER")).await;
    assert_eq!(sap.client.activate(&class("ZCL_A")).await, Err(Error::Locked { holder: Some("WATCHER".into()) }));
}

#[tokio::test]
async fn the_pre_audit_list_is_answered_with_this_objects_parts_only() {
    let method = format!("{CLASS_PATH}/source/main#type=CLAS%2FOM;name=RUN");
    let entry = |uri: &str| format!(r#"<entry><object><ref uri="{uri}" name="N &amp; M"/></object></entry>"#);
    let list =
        ok(&format!("<inactiveObjects>{}{}</inactiveObjects>", entry(&format!("{CLASS_PATH}b")), entry(&method)));
    let sap = Sap::answering_in_turn([list.clone(), ok("<messages/>"), list.clone(), list]).await;

    assert_eq!(sap.client.activate(&class("ZCL_A")).await, Ok(vec![]));
    assert_eq!(sap.calls()[1].parameter("preauditRequested").unwrap(), "false");
    assert_eq!(
        (sap.calls()[1].attributes("uri"), sap.calls()[1].attributes("name")),
        (vec![method], vec!["N & M".into()])
    );
    assert!(matches!(sap.client.activate(&class("ZCL_A")).await, Err(Error::Unexpected(_))));
}

#[tokio::test]
async fn a_draft_of_one_include_makes_the_object_inactive() {
    let part = r#"<objectReference uri="/sap/bc/adt/oo/classes/ZCL_AB/includes/testclasses"/>"#;
    let sap = Sap::answering(ok(&format!("<objectReferences>{part}</objectReferences>"))).await;
    assert_eq!(sap.client.is_inactive(&class("ZCL_AB")).await, Ok(true));
    assert_eq!(sap.client.is_inactive(&class("ZCL_A")).await, Ok(false));
}

#[tokio::test]
async fn a_new_class_keeps_its_description_as_text_and_leaves_no_session() {
    let sap = Sap::answering(answer(201, "")).await;
    sap.client.create_class(&class("ZCL_A").name, "$tmp", r#"Say "<a>" & go"#).await.unwrap();
    assert_eq!(sap.calls()[0].attributes("description"), [r#"Say "<a>" & go"#]);
    assert_eq!(sap.calls()[0].attributes("name"), ["ZCL_A", "$TMP"]);
    assert_eq!(sap.requests().pop().unwrap().path, LOGOFF_PATH);
}

#[tokio::test]
async fn each_class_run_has_new_cookies_and_tells_output_from_failure() {
    let refusal = "Error: Class does not implement if_oo_adt_classrun~main method!";
    let dump = page(500, r#"<span id="msgText"> 1 &lt; 2 </span>"#);
    let sap = Sap::answering_in_turn([text("<html>42\n"), dump, text(refusal)]).await;
    let name = class("/NS/CL_A").name;
    assert_eq!(sap.client.run_class(&name).await, Ok(ClassRun::Output("<html>42\n".into())));
    assert_eq!(sap.client.run_class(&name).await, Ok(ClassRun::Dumped { short_text: "1 < 2".into() }));
    assert!(matches!(sap.client.run_class(&name).await, Err(Error::Refused { .. })));

    assert_eq!(sap.calls()[0].path, "/sap/bc/adt/oo/classrun/%2FNS%2FCL_A");
    let logoffs = sap.requests().into_iter().filter(|asked| asked.path == LOGOFF_PATH);
    assert_eq!(
        logoffs.map(|asked| asked.header("cookie").to_owned()).collect::<Vec<_>>(),
        ["SESSION=1", "SESSION=2", "SESSION=3"]
    );
}

pub fn view(name: &str) -> Object {
    Object { kind: ObjectKind::CdsView, name: ObjectName::new(name).unwrap() }
}

#[tokio::test]
async fn several_objects_are_activated_in_one_call_and_an_error_names_its_object() {
    let error = r#"<messages><msg type="E" href="/sap/bc/adt/oo/classes/zcl_b/source/main#start=7,0">
        <shortText><txt>Unknown field</txt></shortText></msg></messages>"#;
    let sap = Sap::answering(ok(error)).await;
    let errors = sap.client.activate_all(&[&class("ZCL_A"), &class("ZCL_B")]).await.unwrap();
    assert_eq!((errors[0].text.as_str(), errors[0].line), ("ZCL_B, line 7: Unknown field", None));
    assert_eq!(Vec::from_iter(sap.calls().iter().map(|asked| asked.attributes("name"))), [["ZCL_A", "ZCL_B"]]);
}

#[tokio::test]
async fn a_package_tree_holds_packages_only_and_ends_in_a_circle() {
    let sap = Sap::start(|asked| {
        let nodes: &[_] = match asked.parameter("parent_name").unwrap().as_str() {
            "ZORDERS" => &[("DEVC/K", "ZORDERS_UI"), ("DEVC/K", ""), ("DEVC/KI", "ZAPI"), ("CLAS/OC", "ZCL_A")],
            "ZORDERS_UI" => &[("DEVC/K", "ZDEEP"), ("DEVC/K", "ZORDERS")],
            _ => return ok(""),
        };
        let node = |(kind, name): &(&str, &str)| {
            let fields = format!("<OBJECT_TYPE>{kind}</OBJECT_TYPE><OBJECT_NAME>{name}</OBJECT_NAME>");
            format!("<SEU_ADT_REPOSITORY_OBJ_NODE>{fields}</SEU_ADT_REPOSITORY_OBJ_NODE>")
        };
        ok(&format!("<abap>{}</abap>", nodes.iter().map(node).collect::<String>()))
    })
    .await;
    let tree = sap.client.read_only().package_tree("zorders").await.unwrap();
    assert_eq!(Vec::from_iter(tree), ["ZDEEP", "ZORDERS", "ZORDERS_UI"]);
}
