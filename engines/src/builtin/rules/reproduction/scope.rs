//! What the dump shows of the calls inside one object.

use abap::dump::{Frame, Value};
use abap::{Include, Method, ObjectName, Signature, Statement, Stop, dump::Dump};

use crate::builtin::rules::flow::{called_methods, selected_table, writes};
use crate::builtin::rules::site::Target;
use crate::builtin::rules::values::{find_attribute, find_variable};

pub(super) struct Scope<'a> {
    pub dump: &'a Dump,
    pub target: &'a Target<'a>,
    pub stop: Option<&'a Stop<'a>>,
}

/// A method of one of these interfaces is a whole program, which does whatever its user came for.
const STARTS_PROGRAM: [&str; 6] = [
    "IF_OO_ADT_CLASSRUN",
    "IF_HTTP_EXTENSION",
    "IF_HTTP_SERVICE_EXTENSION",
    "IF_APJ_RT_EXEC_OBJECT",
    "IF_APJ_RT_RUN",
    "IF_BGMC_OP_SINGLE",
];

impl<'a> Scope<'a> {
    /// Only their framework can create RAP handlers and savers.
    pub fn is_in_framework_handler(&self) -> bool {
        let class = self.stop.and_then(|stop| self.target.outline.definition(&stop.method.class));
        let base = class.and_then(|class| class.header.word_after("INHERITING FROM"));
        base.is_some_and(|base| base.starts_with("CL_ABAP_BEHAVIOR_"))
    }

    /// Innermost first.
    pub fn callable_frames(&self) -> impl Iterator<Item = &'a Frame> {
        let is_procedural = self.target.suspect.object.is_procedural();
        self.own_frames().filter(move |frame| {
            let interface = frame.procedure.as_deref().and_then(|name| name.split_once('~'));
            let part = frame.include.as_deref().and_then(ObjectName::of_class_include).map(|(_, part)| part);
            let is_global =
                part == Some(Include::Main) && interface.is_none_or(|(name, _)| !STARTS_PROGRAM.contains(&name));
            is_global || (is_procedural && self.method(frame).is_some_and(|method| method.own_signature().is_some()))
        })
    }

    pub fn is_innermost(&self, frame: &Frame) -> bool {
        self.dump.stack.first().is_some_and(|first| std::ptr::eq(first, frame))
    }

    /// The global class's name, or none for code that has no class.
    pub fn class(&self) -> &'a str {
        let object = &self.target.suspect.object;
        if object.is_procedural() { "" } else { object.name.as_str() }
    }

    pub fn method(&self, frame: &Frame) -> Option<&'a Method> {
        self.target.outline.method(self.class(), frame.procedure.as_deref()?)
    }

    /// With the class or interface in which it is declared.
    pub fn signature(&self, frame: &Frame) -> Option<(&'a str, Signature)> {
        if self.class().is_empty() {
            return Some(("", self.method(frame)?.own_signature()?));
        }
        let (owner, signature) = self.target.types.signature(self.class(), frame.procedure.as_deref()?)?;
        Some((&owner.name, signature))
    }

    /// A dump shows each frame's attributes only as far as the code near its call uses them.
    pub fn attribute(&self, name: &str) -> Option<&'a Value> {
        let mut frames =
            self.own_frames().filter(|frame| frame.class.as_deref().is_none_or(|class| class == self.class()));
        let shown = frames.find_map(|frame| {
            let bare = || find_variable(&frame.variables, name).filter(|_| !self.is_own_variable(frame, name));
            find_attribute(&frame.variables, self.class(), name).or_else(bare)
        });
        shown.map(|variable| &variable.value)
    }

    /// Whether the name is a parameter or a local variable in this frame.
    pub fn is_own_variable(&self, frame: &Frame, name: &str) -> bool {
        let declares = |method: &Method| method.body.iter().any(|statement| statement.declared_names().contains(&name));
        self.method(frame).is_some_and(declares)
            || self.signature(frame).is_some_and(|(_, own)| own.parameter(name).is_some())
    }

    /// The statements that a call of this frame's procedure can run, the failing one and those after it first.
    pub fn reached(&self, frame: &Frame) -> Vec<&'a Statement> {
        let from_stop = self.stop.and_then(|stop| stop.method.body.get(stop.statement?..)).unwrap_or_default();
        let methods = called_methods(self.target.outline, Vec::from_iter(self.method(frame)));
        from_stop.iter().chain(methods.into_iter().flat_map(|method| &method.body)).collect()
    }

    /// Whether the calls between this frame and the stop keep away from the database and from other programs.
    pub fn stays_inside(&self, frame: &Frame) -> bool {
        let leaves = |statement: &Statement| {
            statement.starts_with_any(&["SELECT", "UPDATE", "COMMIT", "CALL FUNCTION", "SUBMIT", "AUTHORITY-CHECK"])
                || (statement.starts_with_any(&["INSERT", "MODIFY", "DELETE"]) && statement.has_at(2, "FROM"))
        };
        let is_at_stop = |statement: &&Statement| self.stop.is_some_and(|stop| stop.method.body.contains(statement));
        self.is_innermost(frame) || !self.reached(frame).into_iter().filter(|s| !is_at_stop(s)).any(leaves)
    }

    /// The tables that the failing procedure read and found nothing in, if it found nothing in any.
    pub fn empty_tables(&self) -> Vec<String> {
        let before = self.stop.and_then(|stop| stop.method.body.get(..stop.statement?)).unwrap_or_default();
        let is_initial = |value: &Value| match value {
            Value::Table { lines, .. } => *lines == 0,
            other => other.to_string().chars().all(|c| "0.{}; ".contains(c)),
        };
        let found_nothing = |select: &Statement| {
            let mut results = self.dump.variables().iter().filter(|shown| writes(select, &shown.name)).peekable();
            results.peek().is_some() && results.all(|shown| is_initial(&shown.value))
        };
        let selects = before.iter().filter(|statement| statement.starts_with("SELECT"));
        let tables = selects.map(|select| {
            let is_plain = !select.has("JOIN") && found_nothing(select);
            selected_table(select).filter(|_| is_plain).map(str::to_owned)
        });
        let mut tables: Vec<String> = tables.collect::<Option<_>>().unwrap_or_default();
        tables.sort();
        tables.dedup();
        tables
    }

    fn own_frames(&self) -> impl Iterator<Item = &'a Frame> {
        let object = &self.target.suspect.object;
        self.dump.stack.iter().take_while(move |frame| frame.object().as_ref() == Some(object))
    }
}
