//! A dump inside SAP's code can be repeated only by running that code, which counts as having effects. So the part of it
//! that lies between the stop and the customer's call is copied and fenced like the customer's own.

use abap::dump::Dump;
use abap::semantics::is_harmless;
use abap::{Object, ObjectKind, ObjectName, Sources};

use super::Trials;
use crate::error::Result;
use crate::sap::suspects;

/// A dump that lies deeper in SAP's code than this has more context than a copy could hold.
const MOST_OBJECTS: usize = 4;

impl Trials {
    pub(super) async fn standard_code_of(&self, dump: &Dump) -> Result<Vec<(Object, Sources)>> {
        let mut objects = Vec::new();
        for frame in &dump.stack {
            let Some(object) = frame.object() else { break };
            if suspects::is_customers(&self.sap.system, &object) {
                return self.read_all(objects).await;
            }
            if !is_harmless(object.name.as_str(), frame.procedure.as_deref().unwrap_or_default()) {
                let new = [global_data_of(&object), Some(object)].into_iter().flatten();
                objects.extend(Vec::from_iter(new.filter(|object| !objects.contains(object))));
            }
            if objects.len() > MOST_OBJECTS {
                break;
            }
        }
        Ok(Vec::new())
    }

    async fn read_all(&self, objects: Vec<Object>) -> Result<Vec<(Object, Sources)>> {
        let mut read = Vec::new();
        for object in objects {
            read.extend(self.library.source(&object).await?.map(|sources| (object, sources)));
        }
        Ok(read)
    }
}

fn global_data_of(object: &Object) -> Option<Object> {
    let (ObjectKind::FunctionModule { group } | ObjectKind::GroupInclude { group }) = &object.kind else { return None };
    let name = ObjectName::new(&group.group_include("TOP")).ok().filter(|name| *name != object.name)?;
    Some(Object { kind: ObjectKind::GroupInclude { group: group.clone() }, name })
}
