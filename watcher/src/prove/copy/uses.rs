//! What one statement sets in motion, apart from the instance methods that it calls.

use abap::semantics::{Class, Effect, Need, Place, Procedure, Program, Shape, VariableKind, is_harmless};
use abap::syntax::{Call, Callee, Expr, ExprKind, Kind, Statement};
use abap::{Object, ObjectKind, ObjectName};

pub(super) enum Use<'p> {
    Effect(Effect),
    /// Makes an instance or touches a static member, which runs the constructors.
    Class(Class<'p>),
    /// A function module or a subroutine.
    Procedure(Procedure<'p>),
    /// SAP's code off the reviewed list, or code that was not read. The need would fetch it.
    Unread(String, Option<Need>),
    /// A class whose name stands in this variable.
    ClassIn(&'p Expr),
    /// A data object whose name stands in this variable. It may be a class's static attribute.
    DataIn(&'p Expr),
}

pub(super) const CONSTRUCTOR: &str = "CONSTRUCTOR";
const CLASS_CONSTRUCTOR: &str = "CLASS_CONSTRUCTOR";

pub(super) fn uses_of<'p>(program: &'p Program, place: Place<'p>) -> Vec<Use<'p>> {
    let mut uses =
        Vec::from_iter(place.own_effect().filter(|_| !place.parts().iter().all(is_judged_here)).map(Use::Effect));
    if place.kind == Kind::Include && !place.object().is_procedural() {
        uses.push(Use::Effect(Effect::Unknown));
    }
    for statement in place.parts().iter().filter(|statement| !statement.kind.is_declaration()) {
        for expr in statement.expressions() {
            match &expr.kind {
                ExprKind::Call(call) => uses.extend(of_call(program, place, expr, call, statement.kind)),
                ExprKind::Static(class, member) => uses.extend(of_member(place, class, member)),
                _ => {}
            }
        }
        uses.extend(of_dynamic_names(place, statement));
    }
    uses
}

/// The model knows no end for a dynamic name. A fence can look at the name when the statement runs.
fn is_judged_here(statement: &Statement) -> bool {
    matches!(statement.kind, Kind::Call | Kind::CreateObject | Kind::AssignField)
}

fn of_call<'p>(program: &'p Program, place: Place<'p>, expr: &Expr, call: &Call, kind: Kind) -> Option<Use<'p>> {
    match &call.callee {
        Callee::Own(_) | Callee::Event(_) => None,
        Callee::Method(receiver, method) => of_standard_object(place, receiver, method),
        Callee::Static(class, method) => of_class(place, class, method),
        Callee::New(name) => match (place.type_of(expr).shape, name) {
            (Shape::Object(class), _) => of_class(place, &class.name, CONSTRUCTOR),
            (Shape::Data(_), _) => None,
            (_, Some(name)) => of_class(place, name, CONSTRUCTOR),
            (_, None) => Some(Use::Effect(Effect::Unknown)),
        },
        Callee::Function(name) => match program.function(name).filter(|function| !function.is_standard()) {
            Some(function) => Some(Use::Procedure(function)),
            None if is_harmless(name, "") => None,
            None => Some(Use::Unread(name.clone(), ObjectName::new(name).ok().map(Need::Function))),
        },
        Callee::Form { name, program: owner } => Some(match place.form(name, owner.as_deref()) {
            Some(form) if !form.is_standard() => Use::Procedure(form),
            _ => {
                let owner = owner.as_deref().and_then(|owner| ObjectName::new(owner).ok());
                let need = owner.map(|name| Need::Source(Object { kind: ObjectKind::Program, name }));
                Use::Unread(format!("the subroutine {name}"), need)
            }
        }),
        Callee::Dynamic(_) if matches!(kind, Kind::Call | Kind::CreateObject) => None,
        Callee::Dynamic(_) => Some(Use::Effect(Effect::Unknown)),
    }
}

/// Of some of SAP's classes, only a few methods are on the reviewed list.
fn of_standard_object<'p>(place: Place<'p>, receiver: &Expr, method: &str) -> Option<Use<'p>> {
    let is_off_the_list = match place.type_of(receiver).shape {
        Shape::Object(class) => is_harmless(&class.name, CLASS_CONSTRUCTOR) && !is_harmless(&class.name, method),
        _ => method.ends_with("STREAM_URI"),
    };
    is_off_the_list.then(|| Use::Unread(method.to_owned(), None))
}

fn of_class<'p>(place: Place<'p>, name: &str, method: &str) -> Option<Use<'p>> {
    match place.resolve_class(name).filter(|class| !class.is_standard()) {
        Some(class) => Some(Use::Class(class)),
        None if is_harmless(name, method) => None,
        None => Some(Use::Unread(name.to_owned(), ObjectName::new(name).ok().map(Need::Class))),
    }
}

/// A type or a constant starts no class constructor, and an interface has none.
fn of_member<'p>(place: Place<'p>, class: &str, member: &str) -> Option<Use<'p>> {
    let runs_code = match place.resolve_class(class) {
        Some(class) if class.is_interface() => false,
        Some(class) => match class.attribute(member) {
            Some(attribute) => attribute.kind() != VariableKind::Constant,
            None => {
                class.method(member).is_some()
                    || class.lineage().last().is_some_and(|it| it.superclass_name().is_some())
            }
        },
        None => !class.rsplit('/').next().is_some_and(|name| name.starts_with("IF_")),
    };
    runs_code.then(|| of_class(place, class, CLASS_CONSTRUCTOR))?
}

fn of_dynamic_names<'p>(place: Place<'p>, statement: &'p Statement) -> Vec<Use<'p>> {
    let of_name = |DynamicName { name, is_class, .. }| match name.constant().map(|text| text.trim().to_uppercase()) {
        Some(class) if is_class => of_class(place, &class, ""),
        None if is_class => Some(Use::ClassIn(name)),
        Some(path) => of_class(place, path.split_once("=>")?.0, CLASS_CONSTRUCTOR),
        None => Some(Use::DataIn(name)),
    };
    dynamic_names(statement).into_iter().filter_map(of_name).collect()
}

/// A name that is looked up at run time, and may lead to a class.
pub(super) struct DynamicName<'p> {
    /// With its brackets.
    pub whole: &'p Expr,
    pub name: &'p Expr,
    /// Otherwise it names a data object or a method, with a class only if it has `=>`.
    pub is_class: bool,
}

pub(super) fn dynamic_names(statement: &Statement) -> Vec<DynamicName<'_>> {
    let (mut names, mut parts) = (Vec::new(), Vec::new());
    for whole in statement.expressions().filter(|_| is_judged_here(statement)) {
        let ExprKind::Dynamic(inner) = &whole.kind else { continue };
        let ExprKind::List(both) = &inner.kind else {
            let is_class = statement.kind == Kind::CreateObject;
            names.extend((!parts.contains(&whole.span)).then_some(DynamicName { whole, name: inner, is_class }));
            continue;
        };
        // This is `owner->member` or `owner=>member`. An object's member is safe, since the object exists.
        parts.extend(both.iter().map(|part| part.span.clone()));
        let owner = &both[0];
        match &owner.kind {
            ExprKind::Text(_) => names.push(DynamicName { whole: owner, name: owner, is_class: true }),
            ExprKind::Dynamic(name) if !matches!(name.kind, ExprKind::List(_)) => {
                names.push(DynamicName { whole: owner, name, is_class: true });
            }
            _ => {}
        }
    }
    names
}
