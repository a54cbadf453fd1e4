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
        uses.extend(of_dynamic_name(place, statement));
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

fn of_dynamic_name<'p>(place: Place<'p>, statement: &'p Statement) -> Option<Use<'p>> {
    if !is_judged_here(statement) {
        return None;
    }
    let (whole, name) = dynamic_name(statement)?;
    let tokens = statement.tokens();
    let first = tokens.iter().position(|token| token.span.start == whole.span.start)?;
    let is_member_of = |arrow| first > 1 && tokens[first - 1].is(arrow);
    let names_class = statement.kind == Kind::CreateObject
        || tokens.iter().find(|token| token.span.start >= whole.span.end).is_some_and(|next| next.is("=>"));
    match name.constant().map(|text| text.trim().to_uppercase()) {
        _ if is_member_of("=>") => of_class(place, &tokens[first - 2].text, ""),
        _ if is_member_of("->") => None,
        Some(class) if names_class => of_class(place, &class, ""),
        None if names_class => Some(Use::ClassIn(name)),
        Some(path) => of_class(place, path.split_once("=>")?.0, CLASS_CONSTRUCTOR),
        None => Some(Use::DataIn(name)),
    }
}

/// The first `(name)` of a statement, and the name in it.
pub(super) fn dynamic_name(statement: &Statement) -> Option<(&Expr, &Expr)> {
    let dynamic = statement.expressions().filter_map(|expr| match &expr.kind {
        ExprKind::Dynamic(name) => Some((expr, &**name)),
        _ => None,
    });
    dynamic.min_by_key(|(whole, _)| (whole.span.start, whole.span.end))
}
