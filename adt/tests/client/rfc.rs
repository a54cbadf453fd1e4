//! Sources over SOAP RFC, and its faults.

use abap::{Include, ObjectKind, ObjectName};
use adt::{Error, Rfc, Version};

use crate::sap::*;

const POOL: &str = "/NS/CL_A======================";

#[tokio::test]
async fn a_class_is_put_together_from_the_includes_that_its_pool_lists() {
    let sap = Sap::start_bare(|asked| match program_in(asked).strip_prefix(POOL) {
        Some("CP") => {
            let own = ["CM00A", "CM002", "CM003", "CU"].map(|suffix| format!("{POOL}{suffix}"));
            table(
                "INCLUDE_TAB",
                "INCLNAME",
                &[&own[0], &own[1], &own[2], &own[3], "CL_OTHER======================CM001"],
            )
        }
        Some("CU") => lines(&["class /NS/CL_A definition public.", "public section."]),
        Some("CO") => lines(&[]),
        Some("CI") => lines(&["private section."]),
        Some("CM00A") => lines(&["  method B.", "    &#60;a&gt; = `&amp;`.", "", "  endmethod."]),
        Some("CM002") => lines(&["* Before the method.", "  method A.", "  endmethod."]),
        Some("CCIMP") => lines(&["* Local."]),
        _ => fault(
            "<detail><r:RPY_PROGRAM_READ.Exception><Name>NOT_FOUND</Name></r:RPY_PROGRAM_READ.Exception></detail>",
        ),
    })
    .await;
    let rfc = Rfc::new(sap.client.clone());
    let sources = rfc.sources(&class("/NS/CL_A")).await.unwrap();
    let expected = "class /NS/CL_A definition public.\npublic section.\nprivate section.\nENDCLASS.\n\n\n\n\
        CLASS /NS/CL_A IMPLEMENTATION.\n\n\n* Before the method.\n  method A.\n  endmethod.\n\n\n  \
        method B.\n    <a> = `&`.\n\n  endmethod.\nENDCLASS.";
    assert_eq!(sources.get(Include::Main).as_str(), expected);
    assert_eq!(Vec::from_iter(sources.iter().map(|(include, _)| include)), [Include::Main, Include::Implementations]);
    assert!(sap.requests().iter().all(|asked| program_in(asked).starts_with(POOL) && asked.path == "/sap/bc/soap/rfc"));
    assert_eq!(rfc.has(&class("ZCL_NONE")).await, Ok(false));
}

#[tokio::test]
async fn a_function_modules_group_is_read_from_its_include() {
    let sap = Sap::answering(results("FUNCTION_EXISTS", "<INCLUDE>/NS/LLOANU0A</INCLUDE>")).await;
    let module = Rfc::new(sap.client.clone()).function_module(&ObjectName::new("/NS/F").unwrap()).await.unwrap();
    assert_eq!(module.kind, ObjectKind::FunctionModule { group: ObjectName::new("/NS/LOAN").unwrap() });
}

#[tokio::test]
async fn no_fault_and_no_other_reply_reads_as_an_empty_or_missing_source() {
    let no_right = "<detail><r:Error><type>RFC_NO_AUTHORITY</type><message>A &amp; B</message></r:Error></detail>";
    for (answer, expected) in [
        (fault(no_right), "RPY_PROGRAM_READ ended in RFC_NO_AUTHORITY: A & B"),
        (fault("<faultstring>CANCELLED</faultstring>"), "ended in CANCELLED"),
        (results("RPY_PROGRAM_READ", ""), "results of RPY_PROGRAM_READ are missing"),
        (results("RFC_PING", "<SOURCE_EXTENDED/>"), "results of RPY_PROGRAM_READ are missing"),
        (page(404, "Service cannot be reached"), "/sap/bc/soap/rfc. Check in transaction SICF"),
        (page(200, "Back soon"), "did not answer"),
        (page(401, "Not authorized"), "refused the logon"),
    ] {
        let sap = Sap::answering(answer).await;
        let error = Rfc::new(sap.client.clone()).has(&class("ZCL_A")).await.unwrap_err().to_string();
        assert!(error.contains(expected) && sap.requests().len() == 1, "{error}");
    }
}

#[tokio::test]
async fn nothing_is_sent_to_the_adt_that_a_system_lacks() {
    let sap = Sap::answering(ok("")).await;
    let client = sap.client.clone().without_adt();
    assert_eq!(client.sources(&class("ZCL_A"), Version::Active).await, Err(Error::NoAdt));
    assert_eq!(client.open_session().await.err(), Some(Error::NoAdt));
    assert!(client.run_tests(&class("ZCL_A")).await == Err(Error::NoAdt) && sap.requests().is_empty());
}

fn program_in(asked: &Asked) -> String {
    let document = roxmltree::Document::parse(&asked.body).unwrap();
    document.descendants().find(|node| node.has_tag_name("PROGRAM_NAME")).unwrap().text().unwrap().to_owned()
}

fn lines(lines: &[&str]) -> Answer {
    table("SOURCE_EXTENDED", "LINE", lines)
}

fn table(name: &str, column: &str, rows: &[&str]) -> Answer {
    let rows: String = rows.iter().map(|row| format!("<item><{column}>{row}</{column}></item>")).collect();
    results("RPY_PROGRAM_READ", &format!("<{name}>{rows}</{name}>"))
}

fn results(module: &str, content: &str) -> Answer {
    envelope(200, &format!("<r:{module}.Response>{content}</r:{module}.Response>"))
}

fn fault(content: &str) -> Answer {
    envelope(500, &format!("<s:Fault>{content}</s:Fault>"))
}

fn envelope(status: u16, content: &str) -> Answer {
    answer(status, &format!(r#"<s:Envelope xmlns:s="s" xmlns:r="r"><s:Body>{content}</s:Body></s:Envelope>"#))
}
