//! Adds procedures to an excerpt, and what it takes to understand and to call them.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use abap::semantics::{Place, Procedure, Shape, Type, Variable, VariableKind};
use abap::syntax::{Form, Kind};

use super::excerpt::{Excerpt, IncludeText};

/// Types can hold each other through references.
const DEEPEST_TYPE: usize = 4;

impl<'p> Excerpt<'p> {
    /// If it is too long, the part around `place`, or else its beginning.
    pub fn add_procedure(&mut self, procedure: Procedure<'p>, place: Option<Place<'p>>) {
        let lines = procedure.lines();
        let middle = place.map_or(*lines.start(), |place| place.line());
        self.add_around(text_of(procedure), lines, middle);
    }

    /// Only if all of it fits, with its signature.
    pub fn add_whole(&mut self, procedure: Procedure<'p>) {
        if self.add_commented(text_of(procedure), procedure.lines()) {
            self.add_signature(procedure);
        }
    }

    /// It may stand in a superclass or an interface. The procedure's own class then gets its heading too.
    pub fn add_signature(&mut self, procedure: Procedure<'p>) {
        if let Some(class) = procedure.class() {
            self.add_statement(class.header());
        }
        if let Some(method) = procedure.method().filter(|method| method.class().is_some()) {
            self.add_member(method.place());
        }
    }

    /// The declarations of the types of its parameters, and of the variables and types that its shown lines use.
    pub fn add_declarations(&mut self, procedure: Procedure<'p>) {
        let Some(header) = procedure.header().or(procedure.body().first().copied()) else { return };
        let mut seen = HashSet::new();
        let used: Vec<Variable> = self.shown_in(procedure).into_iter().flat_map(variables_of).collect();
        for variable in procedure.parameters().into_iter().chain(used).filter(|variable| seen.insert(*variable)) {
            if !matches!(variable.kind(), VariableKind::Parameter(_)) && variable.place().declaration().is_some() {
                self.add_member(variable.place());
            }
            self.add_type(&variable.ty(), header, DEEPEST_TYPE);
        }
    }

    /// The statements of a procedure that are in the excerpt.
    pub fn shown_in(&self, procedure: Procedure<'p>) -> Vec<Place<'p>> {
        procedure.body().into_iter().filter(|place| self.shows(text_of(procedure), place.line())).collect()
    }

    /// With its comment, the rest of a structure that it begins, and the lines that say whose member it is.
    pub fn add_member(&mut self, place: Place<'p>) {
        if !self.add_statement(place) {
            return;
        }
        let frames = [Kind::Section, Kind::ClassDefinition, Kind::Interface];
        let above = place.tree().statements()[..place.index()].iter().rev();
        let inside = above.take_while(|above| !matches!(above.kind, Kind::EndClass | Kind::EndInterface));
        let mut frames = inside.filter(|above| frames.contains(&above.kind)).filter(|_| place.procedure().is_none());
        for frame in frames.next().into_iter().chain(frames.last()) {
            self.add(text_at(place), frame.lines.clone());
        }
    }

    fn add_statement(&mut self, place: Place<'p>) -> bool {
        let fits = self.add_commented(text_at(place), lines_of(place));
        // A link of a chain has its keyword on an earlier line.
        if let Some(keyword) = place.tokens().first().filter(|_| fits) {
            self.add(text_at(place), keyword.line..=keyword.line);
        }
        fits
    }

    /// Those of the dictionary have no source. `types` describes them.
    fn add_type(&mut self, ty: &Type, user: Place<'p>, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        if let Some(declaration) = declaration_of(ty, user) {
            self.add_member(declaration);
        }
        match &ty.shape {
            Shape::Structure(components) => components.iter().for_each(|(_, ty)| self.add_type(ty, user, depth)),
            Shape::Table(table) => self.add_type(&table.row, user, depth),
            Shape::Data(target) => self.add_type(target, user, depth),
            _ => {}
        }
    }
}

/// The customer's procedures that a statement can call.
pub(super) fn callees(place: Place) -> Vec<Procedure> {
    let invocations = place.invocations();
    invocations.iter().flat_map(|invocation| invocation.procedures()).filter(|own| !own.is_standard()).collect()
}

pub(super) fn variables_of(place: Place) -> Vec<Variable> {
    place.read_variables().into_iter().chain(place.written_variables()).collect()
}

/// The `TYPES` statement, if the type has one in a class, an interface or the source of its user.
pub(super) fn declaration_of<'p>(ty: &Type, user: Place<'p>) -> Option<Place<'p>> {
    let name = ty.name.as_deref().filter(|name| ty.hidden || name.contains("=>"))?;
    let declares = |place: &Place, name| place.kind == Kind::Types && place.name() == Some(name);
    match name.split_once("=>") {
        Some((owner, name)) => {
            let members = user.resolve_class(owner)?.members();
            members.into_iter().map(|(_, member)| member).find(|member| declares(member, name))
        }
        None => (0..user.tree().statements().len()).map(|at| user.beside(at)).find(|place| declares(place, name)),
    }
}

pub(super) fn text_of(procedure: Procedure) -> IncludeText {
    IncludeText { object: procedure.object(), include: procedure.include(), source: procedure.source() }
}

pub(super) fn text_at(place: Place) -> IncludeText {
    IncludeText { object: place.object(), include: place.include(), source: place.tree().source() }
}

/// Everything from `BEGIN OF` to its `END OF` counts as one.
fn lines_of(place: Place) -> RangeInclusive<u32> {
    let mut depth = 0_usize;
    let last = place.tree().statements()[place.index()..].iter().find(|statement| {
        match statement.declaration().map(|declaration| declaration.form) {
            Some(Form::Begin) => depth += 1,
            Some(Form::End) => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    });
    *place.lines.start()..=*last.unwrap_or(place.statement()).lines.end()
}
