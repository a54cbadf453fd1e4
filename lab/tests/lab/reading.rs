//! Finding and reading objects.

use lab::{PACKAGE, WATCHER};

use crate::client::{PRICING, Session, VIEW, start_app};

#[tokio::test]
async fn shipped_objects_are_served_as_files_lists_them_and_are_old() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    let files = lab::files(None).unwrap();
    for (file, path) in [
        ("zcl_dl_pricing.clas.abap", format!("{PRICING}/source/main")),
        ("zcl_dl_pricing.clas.testclasses.abap", "oo/classes/ZCL_DL_PRICING/includes/testclasses".to_owned()),
        ("zdl_customer_vh.ddls.asddls", format!("{VIEW}/source/main")),
    ] {
        let (_, text) = files.iter().find(|(name, _)| name == file).unwrap();
        assert_eq!(session.get(&path).await.text, text.replace('\n', "\r\n"));
    }
    assert!(session.get("ddic/tables/zdl_rate/source/main").await.text.contains("key currency : abap.char(3)"));
    assert!(session.get("oo/interfaces/if_oo_adt_classrun/source/main").await.text.contains("METHODS main"));

    let metadata = session.get(PRICING).await;
    assert_eq!(metadata.first("packageRef", "name"), PACKAGE);
    assert_eq!(
        metadata.all("include", "includeType"),
        ["main", "definitions", "implementations", "macros", "testclasses"]
    );
    let changed: jiff::Timestamp = metadata.first("abapClass", "changedAt").parse().unwrap();
    assert!(jiff::Timestamp::now().duration_since(changed).as_hours() > 24);
}

#[tokio::test]
async fn wrong_addresses_and_types_are_refused_as_in_sap() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    for (path, accept, status) in [
        ("oo/classes/zcl_dl_pricing/includes/testclasses/source/main", "*/*", 404),
        ("oo/classes/zcl_dl_orders/includes/testclasses", "*/*", 404),
        ("oo/classes/zcl_nothing", "*/*", 404),
        ("oo/classes/zcl_dl_pricing/source/main?version=1", "*/*", 400),
        ("ddic/ddl/sources/zdl_customer_vh/source/main/versions", "*/*", 404),
        ("ddic/ddl/sources/zdl_customer_vh/versions", "*/*", 200),
        (PRICING, "application/xml", 406),
        ("runtime/dumps", "application/*", 406),
        ("packages/%24zdump_lab", "application/*", 200),
        ("packages/%24tmp", "*/*", 200),
        ("packages/znothing", "*/*", 404),
    ] {
        assert_eq!(session.send("GET", path, &[("accept", accept)], "").await.status, status, "{path}");
    }
}

#[tokio::test]
async fn objects_are_found_by_name_package_and_use() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    let search = "repository/informationsystem/search?operation=quickSearch";
    let found = session.get(&format!("{search}&query=z*customer")).await;
    assert_eq!(found.all("objectReference", "name"), ["ZDL_CUSTOMER", "ZDL_CUSTOMER_VH"]);
    let found = session.get(&format!("{search}&query=Z*&objectType=DDLS")).await;
    assert_eq!(found.all("objectReference", "type"), ["DDLS/DF"]);

    let content = session.post("repository/nodestructure?parent_type=DEVC%2FK&parent_name=%24ZDUMP_LAB", "").await;
    assert!(content.all("OBJECT_NAME", "").contains(&"ZCL_DL_PRICING".to_owned()));

    for (object, user) in [(PRICING, "ZCL_DL_ORDERS"), ("ddic/tables/zdl_customer", "ZDL_CUSTOMER_VH")] {
        let path = format!("repository/informationsystem/usageReferences?uri=/sap/bc/adt/{object}");
        let used = session.post(&path, "<usageReferenceRequest/>").await;
        assert!(used.all("adtObject", "name").ends_with(&[user.into(), "Source".into()]));
    }

    let check = format!("<abap><DATA><URI>/sap/bc/adt/{PRICING}/source/main</URI></DATA></abap>");
    let transport = session.post("cts/transportchecks", &check).await;
    assert_eq!((transport.first("DEVCLASS", ""), transport.first("DLVUNIT", "")), (PACKAGE.into(), "LOCAL".into()));
}
