//! The tables behind the handles: every text, class and procedure of a program, by number.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use super::scope::{Declared, Scope};
use super::{Class, Effect, Need, Place, Procedure, ProcedureKind, Shape, Type, flow};
use crate::syntax::{Signature, Statement, Tree};
use crate::{Include, Object, Visibility};

#[derive(Default)]
pub(super) struct Index {
    pub texts: Vec<Text>,
    /// An include of several programs has a text for each. This is the first.
    pub text_of: HashMap<(Object, Include), usize>,
    pub units: Vec<Unit>,
    pub classes: Vec<ClassData>,
    pub procedures: Vec<ProcedureData>,
    pub global_classes: HashMap<String, usize>,
    pub functions: HashMap<String, usize>,
    /// Units by the name that `PERFORM … IN PROGRAM` gives.
    pub programs: HashMap<String, usize>,
    /// Method bodies by their name without its interface.
    pub methods_named: HashMap<String, Vec<usize>>,
    pub absent: HashSet<Need>,

    pub subtypes: OnceLock<Vec<Vec<usize>>>,
    pub handlers: OnceLock<HashMap<String, Vec<usize>>>,
    pub callers: OnceLock<Vec<Vec<At>>>,
    pub ways_to_effects: OnceLock<Vec<Option<WayToEffect>>>,
    /// By the objects that a trial copies.
    pub originals_in_use: Mutex<HashMap<Vec<Object>, bool>>,
    /// By the address of a declaration.
    pub uses: OnceLock<HashMap<usize, Uses>>,
}

/// The unit that holds the dictionary and what ABAP itself declares.
pub(super) const DICTIONARY: usize = 0;
/// The text of what ABAP itself declares.
pub(super) const PRELUDE: usize = 0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct At {
    pub text: usize,
    pub statement: usize,
}

pub(super) struct Text {
    pub object: Object,
    pub include: Include,
    pub tree: Arc<Tree>,
    pub is_standard: bool,
    pub unit: usize,
    /// One for each statement.
    pub owners: Vec<Owner>,
    /// What each use of a macro stands for.
    pub expansions: HashMap<usize, Tree>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Owner {
    pub class: Option<usize>,
    pub procedure: Option<usize>,
    /// In the procedure's body, which holds neither its first nor its last statement.
    pub position: Option<usize>,
}

/// What SAP compiles as one: a class pool, a function group, or a report with its includes.
#[derive(Default)]
pub(super) struct Unit {
    pub scope: Scope,
    pub classes: HashMap<String, usize>,
    pub forms: HashMap<String, usize>,
    /// Each `LOAD-OF-PROGRAM`.
    pub loads: Vec<usize>,
    /// Its includes that the program lacks.
    pub missing: Vec<Need>,
    pub is_class_pool: bool,
}

pub(super) struct ClassData {
    pub name: String,
    pub header: At,
    pub interfaces: Vec<String>,
    pub friends: Vec<String>,
    pub aliases: HashMap<String, String>,
    pub members: Vec<(Visibility, At)>,
    pub scope: Scope,
    /// Its events too.
    pub methods: Vec<MethodData>,
    pub method_named: HashMap<String, usize>,
    pub procedures: Vec<usize>,
    /// Its procedures by the name that their method was first declared with.
    pub implementations: OnceLock<HashMap<String, usize>>,
}

pub(super) struct MethodData {
    pub at: At,
    pub visibility: Visibility,
    pub signature: Signature,
    pub parameters: Vec<Declared>,
}

pub(super) struct ProcedureData {
    pub name: String,
    pub kind: ProcedureKind,
    /// Its header, or its first statement if ABAP only imagines the header.
    pub first: At,
    pub last: At,
    pub body: Vec<At>,
    /// The signature of a subroutine or a function module.
    pub own_method: Option<MethodData>,
    pub scope: OnceLock<Scope>,
    pub summary: OnceLock<Summary>,
    pub flow: OnceLock<flow::Graph>,
    pub pointers: OnceLock<flow::Pointers>,
}

/// What a procedure does, seen from outside.
#[derive(Default)]
pub(super) struct Summary {
    pub effect: Option<(Effect, At)>,
    pub calls: Vec<(At, usize)>,
    pub needs: Vec<Need>,
}

/// The first step of a shortest way from a procedure to an effect.
#[derive(Clone, Copy)]
pub(super) enum WayToEffect {
    Here(Effect, At),
    Through(usize),
}

#[derive(Default)]
pub(super) struct Uses {
    pub writers: Vec<At>,
    pub readers: Vec<At>,
}

impl Index {
    pub fn place(&self, at: At) -> Place<'_> {
        Place { index: self, at }
    }

    pub fn class(&self, id: usize) -> Class<'_> {
        Class { index: self, id }
    }

    pub fn procedure(&self, id: usize) -> Procedure<'_> {
        Procedure { index: self, id }
    }

    pub fn global_class(&self, name: &str) -> Option<Class<'_>> {
        self.global_classes.get(name).map(|&id| self.class(id))
    }

    pub fn class_of(&self, reference: &Type) -> Option<Class<'_>> {
        let Shape::Object(class) = &reference.shape else { return None };
        // The type may come from another program, where the number means something else.
        let own = class.id.filter(|&id| self.classes.get(id).is_some_and(|data| data.name == class.name));
        own.map(|id| self.class(id)).or_else(|| self.global_class(&class.name))
    }

    pub fn all_classes(&self) -> impl Iterator<Item = Class<'_>> {
        (0..self.classes.len()).map(|id| self.class(id))
    }

    pub fn customer_procedures(&self) -> impl Iterator<Item = Procedure<'_>> {
        (0..self.procedures.len()).map(|id| self.procedure(id)).filter(|procedure| procedure.has_customer_code())
    }

    /// The statement, or those that it stands for if it uses a macro.
    pub fn parts(&self, at: At) -> &[Statement] {
        let text = &self.texts[at.text];
        let own = std::slice::from_ref(&text.tree.statements()[at.statement]);
        text.expansions.get(&at.statement).map_or(own, Tree::statements)
    }
}

/// `RUN` for `ZIF_A~RUN`.
pub(super) fn last_name(name: &str) -> &str {
    name.rsplit('~').next().unwrap_or(name)
}
