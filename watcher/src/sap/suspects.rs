//! What code can tell before any engine is asked: is this a fault in code at all, and in which allowed object?

use std::collections::HashSet;

use abap::dump::{Dump, Frame, Value};
use abap::{Object, ObjectKind, ObjectName};
use adt::Metadata;
use futures_util::future::try_join_all;

use super::Sap;
use crate::config::System;
use crate::error::Result;

/// Runtime errors that no edit to a method is known to cure. A name matches by its start.
const NOT_FROM_CODE: &[(&str, &[&str])] = &[
    (
        "The system ran out of a resource. Look at the amount of data and at the system's limits.",
        &["TSV_", "SYSTEM_NO_", "MEMORY_NO_", "TIME_OUT", "PXA_NO_", "SYSTEM_IMODE_TOO_LARGE", "STORAGE_PARAMETERS_"],
    ),
    (
        "The kernel or the database failed. That is for the system's administrator.",
        &["SYSTEM_CORE_DUMPED", "SYSTEM_CANCELED", "SYSTEM_SHM_", "RUNT_INTERNAL_ERROR", "DBIF_", "DBSQL_SQL_"],
    ),
    (
        "Code was activated while it was running. Starting the program again is usually enough.",
        &["LOAD_PROGRAM_", "LOAD_TYPE_VERSION_MISMATCH"],
    ),
];

/// Each costs a request or two, and a dump's culprit is nearly always among the first.
const MOST_CANDIDATES: usize = 16;

/// What to do about a dump that does not come from a fault in code.
pub fn advice_if_not_from_code(dump: &Dump) -> Option<&'static str> {
    let error = dump.runtime_error.as_deref().unwrap_or_default();
    let category = dump.category.as_deref().unwrap_or_default().to_lowercase();
    let by_category = ["resource", "kernel"].iter().position(|word| category.contains(word));
    let by_name = NOT_FROM_CODE.iter().position(|(_, names)| names.iter().any(|name| error.starts_with(name)));
    by_name.or(by_category).map(|at| NOT_FROM_CODE[at].0)
}

/// The objects in allowed packages that the dump points at, likeliest first.
pub async fn allowed(sap: &Sap, dump: &Dump) -> Result<Vec<(Object, Metadata)>> {
    let candidates = candidates(&sap.system, dump);
    let found = try_join_all(candidates.iter().map(|object| sap.allowed(object))).await?;
    Ok(candidates.into_iter().zip(found).filter_map(|(object, metadata)| Some((object, metadata?))).collect())
}

pub fn is_customers(system: &System, object: &Object) -> bool {
    match &object.kind {
        ObjectKind::FunctionModule { group } | ObjectKind::GroupInclude { group } => {
            system.is_customer_name(group.as_str())
        }
        _ => system.is_customer_name(object.name.as_str()),
    }
}

/// The object that stopped, its customer callers, and then every customer name in a variable or an exception's text.
pub fn candidates(system: &System, dump: &Dump) -> Vec<Object> {
    let callers = dump.stack.iter().filter_map(Frame::object).filter(|object| is_customers(system, object));
    let running = dump.stop_object().map(|(object, _)| object).into_iter().chain(callers);

    let words = texts(dump).flat_map(|text| text.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '/')));
    let names = words.filter(|word| word.len() > 3).filter_map(|word| ObjectName::new(word).ok());
    let named = names.filter(|name| system.is_customer_name(name.as_str())).map(|name| {
        let is_class = ["CL_", "CX_", "BP_"].iter().any(|mark| name.as_str().contains(mark));
        Object { kind: if is_class { ObjectKind::Class } else { ObjectKind::CdsView }, name }
    });
    let mut seen = HashSet::new();
    running.chain(named).filter(|object| seen.insert(object.clone())).take(MOST_CANDIDATES).collect()
}

fn texts(dump: &Dump) -> impl Iterator<Item = &String> {
    let attributes = dump.exceptions.iter().flat_map(|exception| &exception.attributes).map(|(_, value)| value);
    let values = dump.stack.iter().flat_map(|frame| &frame.variables).flat_map(|variable| match &variable.value {
        Value::Text(text) | Value::Reference(text) => vec![text],
        Value::Structure { components, .. } => components.iter().collect(),
        Value::Table { rows, .. } => rows.iter().flatten().collect(),
        Value::Number(_) | Value::NotAssigned => Vec::new(),
    });
    attributes.chain(values).chain(&dump.error_analysis)
}

#[cfg(test)]
mod tests {
    use abap::dump::Variable;

    use super::*;

    #[test]
    fn a_dump_in_sap_code_points_at_the_customer_objects_that_it_names() {
        let frame = |class: &str, variables| Frame {
            include: Some(format!("{class:=<30}CM001")),
            variables,
            ..Frame::default()
        };
        let row = Value::Structure {
            components: vec!["CDS~zi_Order".into(), "YES".into(), "/IWFND/CL_D".into(), "/NS/CL_A".into()],
            complete: true,
        };
        let dump = Dump {
            include: Some(format!("{:=<30}CM001", "CL_FRAMEWORK")),
            stack: vec![
                frame("CL_FRAMEWORK", vec![Variable { name: "LS".into(), value: row }]),
                frame("/IWBEP/CL_B", vec![]),
                frame("ZCL_C", vec![]),
            ],
            ..Dump::default()
        };
        let settings = "name = 'DEV'\nurl = ''\nclient = '001'\nuser = 'A'\npackages = ['/NS/ORDERS']";
        let system: System = toml::from_str(settings).unwrap();
        let found: Vec<_> =
            candidates(&system, &dump).iter().map(|object| format!("{:?} {object}", object.kind)).collect();
        assert_eq!(found, ["Class CL_FRAMEWORK", "Class ZCL_C", "CdsView ZI_ORDER", "Class /NS/CL_A"]);
    }

    #[test]
    fn only_the_teams_own_namespaces_are_customer_code() {
        let settings =
            "name = 'DEV'\nurl = ''\nclient = '001'\nuser = 'A'\npackages = ['/OWN/A']\nnamespaces = ['/acme/']";
        let system: System = toml::from_str(settings).unwrap();
        let names = ["ZCL_A", "SAPLYA", "/ACME/CL_A", "/OWN/SAPLA", "/IWBEP/CL_MGW", "/ACME2/CL_A", "CL_A", "SAPLA"];
        assert_eq!(Vec::from_iter(names.into_iter().filter(|name| system.is_customer_name(name))), names[..4]);
    }

    #[test]
    fn resource_and_kernel_dumps_are_not_faults_in_code() {
        let advice = |error: &str, category: &str| {
            advice_if_not_from_code(&Dump {
                runtime_error: Some(error.into()),
                category: Some(category.into()),
                ..Dump::default()
            })
        };
        assert!(advice("TSV_TNEW_PAGE_ALLOC_FAILED", "").unwrap().contains("resource"));
        assert!(advice("NEVER_HEARD_OF", "Internal Kernel Error").unwrap().contains("kernel"));
        assert_eq!(advice("GETWA_NOT_ASSIGNED", "ABAP programming error"), None);
    }
}
