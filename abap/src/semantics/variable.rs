//! A declared data object.

use std::collections::HashMap;

use super::index::{At, Index, Uses};
use super::scope::{Declared, Makeup};
use super::{Class, Place, Type};
use crate::syntax::Expr;
use crate::{Direction, Visibility};

/// A variable, attribute, constant, field symbol or parameter. All bodies of a method share its parameters.
#[derive(Clone, Copy)]
pub struct Variable<'p> {
    pub(super) index: &'p Index,
    pub(super) declared: &'p Declared,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VariableKind {
    Local,
    Parameter(Direction),
    Attribute,
    StaticAttribute,
    Global,
    Constant,
}

identified_by!(Variable, |variable| variable.address(), variable.name());

impl<'p> Variable<'p> {
    pub fn name(self) -> &'p str {
        &self.declared.name
    }

    pub fn kind(self) -> VariableKind {
        self.declared.kind.unwrap_or(VariableKind::Constant)
    }

    pub fn is_field_symbol(self) -> bool {
        self.name().starts_with('<')
    }

    pub fn ty(self) -> Type {
        self.index.type_of_declared(self.declared, 0)
    }

    /// The statement that declares it.
    pub fn place(self) -> Place<'p> {
        self.index.place(self.declared.at)
    }

    pub fn class(self) -> Option<Class<'p>> {
        self.place().class()
    }

    pub fn visibility(self) -> Visibility {
        self.declared.visibility
    }

    pub fn is_read_only(self) -> bool {
        self.kind() == VariableKind::Constant || self.place().has_addition("READ-ONLY")
    }

    /// What stands after `VALUE` or `DEFAULT`.
    pub fn value(self) -> Option<&'p Expr> {
        self.declared.value.as_ref()
    }

    pub fn is_optional(self) -> bool {
        self.declared.is_optional
    }

    /// As it is written, such as `TYPE REF TO zcl_a`.
    pub fn typing(self) -> Option<&'p str> {
        let (Makeup::Typed(typing) | Makeup::Rows(Some(typing))) = &self.declared.makeup else { return None };
        let whole = Expr { kind: crate::syntax::ExprKind::List(Vec::new()), span: typing.span.clone() };
        Some(self.place().text_of(&whole)).filter(|text| !text.is_empty())
    }

    /// Every statement of the customer's code that can give it a value.
    pub fn writers(self) -> Vec<Place<'p>> {
        self.users(Place::written_variables, |uses| &uses.writers)
    }

    pub fn readers(self) -> Vec<Place<'p>> {
        self.users(Place::read_variables, |uses| &uses.readers)
    }

    fn users(self, used: fn(Place<'p>) -> Vec<Self>, listed: fn(&Uses) -> &Vec<At>) -> Vec<Place<'p>> {
        if let Some(procedure) = self.place().procedure().filter(|procedure| procedure.kind().has_locals()) {
            return procedure.body().into_iter().filter(|&place| used(place).contains(&self)).collect();
        }
        let all = self.index.uses.get_or_init(|| {
            let mut all: HashMap<usize, Uses> = HashMap::new();
            for place in self.index.customer_procedures().flat_map(|procedure| procedure.body()) {
                place
                    .written_variables()
                    .iter()
                    .for_each(|v| all.entry(v.address()).or_default().writers.push(place.at));
                place.read_variables().iter().for_each(|v| all.entry(v.address()).or_default().readers.push(place.at));
            }
            all
        });
        all.get(&self.address()).into_iter().flat_map(listed).map(|&at| self.index.place(at)).collect()
    }

    fn address(self) -> usize {
        std::ptr::from_ref(self.declared).addr()
    }
}
