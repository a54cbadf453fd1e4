//! abapGit checkouts as they are, with libraries that stand in for SAP's own code.

use std::fs;

use lab::{DEMO, Lab, Options, Release};

use crate::client::{Session, classrun, folder_of, rows, runtime_error, start, stop_row};
use crate::shared::shared;

const LIBRARY_CLASS: &str = "CLASS cl_share DEFINITION PUBLIC.\nPUBLIC SECTION.\n\
    CLASS-METHODS of IMPORTING parts TYPE i RETURNING VALUE(share) TYPE i.\nCLASS-METHODS round.\nENDCLASS.\n\
    CLASS cl_share IMPLEMENTATION.\nMETHOD of.\nWRITE '@KERNEL share.set(12);'.\nshare = share / parts.\nENDMETHOD.\n\
    METHOD round.\nASSERT 1 = 'todo'.\nENDMETHOD.\nENDCLASS.\n";
const TEXT_POOL: &str =
    "<abapGit><TPOOL><item><ID>I</ID><KEY>001</KEY><ENTRY>Pooled</ENTRY><LENGTH>20</LENGTH></item></TPOOL></abapGit>";

#[tokio::test]
async fn a_checkout_runs_on_its_library_and_a_faulty_object_stops_only_its_users() {
    let checkout = tempfile::tempdir().unwrap();
    let class = |folder: &str, name, body| {
        let (file, text) = classrun(name, body);
        (format!("{folder}/{file}"), text)
    };
    let other = |path: &str, text: &str| (path.to_owned(), text.to_owned());
    for (path, text) in [
        other(".abapgit.xml", "<DATA><STARTING_FOLDER>/abap/</STARTING_FOLDER></DATA>"),
        other("abap/zorders.tran.xml", ""),
        other("abap/zcl_top.clas.xml", TEXT_POOL),
        class("abap", "zcl_top", "out->write( cl_share=>of( 4 ) ).\nout->write( TEXT-001 && 'Written'(001) )."),
        class("abap/core/math", "zcl_zero", "cl_share=>of( 0 )."),
        class("abap/core", "zcl_todo", "cl_share=>round( )."),
        class("abap/core", "zcl_broken", "nothing = 1."),
        class("abap/core", "zcl_user", "NEW zcl_broken( )."),
        class("copies", "zcl_top", ""),
    ] {
        let path = checkout.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let library = folder_of(&[("cl_share.clas.abap", LIBRARY_CLASS), ("cx_root.clas.abap", "The lab has its own.")]);
    let (lab, _dir) = start(|options| {
        (options.src, options.lib) = (Some(checkout.path().into()), vec![library.path().into()]);
    })
    .await;
    let mut session = Session::open(&lab, DEMO).await;

    assert_eq!(lab.packages(), ["$ZDUMP_LAB", "$ZDUMP_LAB_CORE", "$ZDUMP_LAB_CORE_MATH"]);
    assert_eq!(session.get("oo/classes/zcl_zero").await.first("packageRef", "name"), "$ZDUMP_LAB_CORE_MATH");
    let faults = lab.faults().await.unwrap();
    assert_eq!(Vec::from_iter(faults.iter().map(|fault| (&*fault.object, fault.line))), [("ZCL_BROKEN", 7)]);
    assert_eq!(session.run("ZCL_TOP").await.text, "3\nPooledPooled\n");
    let symbols = session.get("textelements/classes/zcl_top/source/symbols").await;
    assert_eq!(symbols.text, "@MaxLength:20\r\n001=Pooled\r\n");
    for (class, error) in [("ZCL_USER", "SYNTAX_ERROR"), ("ZCL_TODO", "LAB_NOT_SUPPORTED")] {
        session.run(class).await;
        assert_eq!(runtime_error(&session.last_dump().await), error);
    }

    session.run("ZCL_ZERO").await;
    let dump = session.last_dump().await;
    assert_eq!(stop_row(&dump), "share = share / parts.");
    assert!(rows(&dump).contains(&"CL_SHARE=>OF"), "{dump}");
    assert_eq!(session.get("oo/classes/cl_share").await.first("packageRef", "name"), "SLAB_BASIS");
    assert_eq!(session.try_lock("oo/classes/cl_share").await.status, 403);

    // Compiled code follows a change of what it uses.
    let with_constant = |name: &str| {
        classrun("zcl_broken", "").1.replace("INTERFACES", &format!("CONSTANTS {name} TYPE i VALUE 1.\nINTERFACES"))
    };
    session.change("oo/classes/zcl_broken", "source/main", &with_constant("one")).await;
    session
        .change("oo/classes/zcl_user", "source/main", &classrun("zcl_user", "out->write( zcl_broken=>one ).").1)
        .await;
    assert_eq!(session.run("ZCL_USER").await.text, "1\n");
    session.change("oo/classes/zcl_broken", "source/main", &with_constant("renamed")).await;
    assert_eq!(lab.faults().await.unwrap()[0].object, "ZCL_USER");
}

#[tokio::test]
async fn a_restarted_lab_keeps_its_ports_and_checks_syntax_at_its_release() {
    let src = folder_of(&[classrun("zcl_new", "DATA(n) = 1.\nn += 1."), classrun("zcl_old", "DATA(n) = 1.")]);
    let dir = tempfile::tempdir().unwrap();
    let mut options = Options::new(dir.path());
    options.src = Some(src.path().into());
    let lab = Lab::start(options.clone()).await.unwrap();
    let addresses = (lab.url(), lab.orders_url());
    assert_eq!(lab.faults().await.unwrap(), []);
    lab.stop().await;

    options.release = Release::V740;
    let lab = Lab::start(options).await.unwrap();
    assert_eq!((lab.url(), lab.orders_url()), addresses);
    let faults = lab.faults().await.unwrap();
    assert_eq!(Vec::from_iter(faults.iter().map(|fault| (&*fault.object, fault.line))), [("ZCL_NEW", 8)]);
}

#[tokio::test]
async fn a_public_repository_passes_its_own_tests() {
    let Some(real) = shared("real") else { return };
    let (lab, _dir) = start(|options| {
        (options.src, options.lib) = (Some(real.join("abap_mustache")), vec![real.join("open-abap-core/src")]);
    })
    .await;
    let mut session = Session::open(&lab, DEMO).await;
    let mut passed = 0;
    for class in ["", "_data", "_parser", "_render", "_utils"] {
        let answer = session.test(&format!("oo/classes/zcl_mustache{class}")).await;
        passed += answer.all("testMethod", "name").len().saturating_sub(answer.all("alert", "kind").len());
    }
    assert!(passed >= 20, "{passed} tests passed");
}
