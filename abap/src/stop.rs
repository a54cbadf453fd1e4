//! Which object's code a dump, or a frame of its stack, stands in.

use std::collections::BTreeSet;

use crate::dump::{Dump, Frame};
use crate::{Include, Object, ObjectKind, ObjectName};

impl Dump {
    /// The class whose code it stopped in, and the include of that class.
    pub fn stop_class(&self) -> Option<(ObjectName, Include)> {
        ObjectName::of_class_include(self.include.as_deref()?)
    }

    /// The object whose code it stopped in, of any kind, and the include of that object.
    pub fn stop_object(&self) -> Option<(Object, Include)> {
        Object::of_code(self.program.as_deref(), self.include.as_deref()?, self.procedure.as_deref())
    }

    pub fn stopped_in(&self, object: &Object) -> bool {
        self.stop_object().is_some_and(|(stopped, _)| stopped == *object)
    }

    /// The code around each include on the stack that a function group brings in, as it does that of a customer exit.
    /// That is the function module if the include is its body, and otherwise the group's main program.
    pub fn holders_of_includes(&self) -> Vec<Object> {
        let holder = |frame: &Frame| {
            frame.object().filter(|object| object.kind == ObjectKind::ProgramInclude)?;
            let group = ObjectName::of_function_pool(frame.program.as_deref()?)?;
            let (name, kind) = match frame.kind.as_deref() {
                Some("FUNCTION") => (frame.procedure.clone()?, ObjectKind::FunctionModule { group }),
                _ => (group.function_pool(), ObjectKind::GroupInclude { group }),
            };
            Some(Object { kind, name: ObjectName::new(&name).ok()? })
        };
        Vec::from_iter(BTreeSet::from_iter(self.stack.iter().filter_map(holder)))
    }

    /// Whether the program ended itself on purpose.
    pub fn is_deliberate(&self) -> bool {
        let error = self.runtime_error.as_deref().unwrap_or_default();
        matches!(error, "RAISE_SHORTDUMP" | "ASSERTION_FAILED") || error.starts_with("MESSAGE_TYPE_X")
    }

    /// Where it stopped, in the words of an ABAP developer: `ZCL_A=>TOTAL, line 12`.
    pub fn place(&self) -> String {
        let program = self.stop_class().map(|(class, _)| class.to_string()).or(self.program.clone());
        let mut place = program.unwrap_or_else(|| "an unknown program".into());
        if let Some(procedure) = &self.procedure {
            place += if self.stop_class().is_some() { "=>" } else { ", " };
            place += procedure;
        }
        place + &self.line.map(|line| format!(", line {line}")).unwrap_or_default()
    }
}

impl Frame {
    /// The global class that this frame's code belongs to.
    pub fn global_class(&self) -> Option<ObjectName> {
        ObjectName::of_class_include(self.include.as_deref().or(self.program.as_deref())?).map(|(class, _)| class)
    }

    /// The object, of any kind, that this frame's code belongs to.
    pub fn object(&self) -> Option<Object> {
        let of_code = || Object::of_code(self.program.as_deref(), self.include.as_deref()?, self.procedure.as_deref());
        self.global_class().map(Object::class).or_else(|| Some(of_code()?.0))
    }
}
