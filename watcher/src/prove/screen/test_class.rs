//! The shape of a new test: one harmless class with the given name, and hand-written doubles if need be.
//!
//! It may call whatever it needs, since the fences stand between it and any effect.

use abap::Object;
use abap::semantics::{Class, Place, Program};
use abap::syntax::{Kind, Slot};

use super::additions::objection_to;
use super::handlers::catches_all;
use super::protected::has_part;
use super::{Screening, assertions, quote};
use crate::prove::copy::places_of_test;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It speaks for a fix, so it must assert a result.
    Judges,
    /// It only has to bring the code to a certain place.
    Provokes,
}

/// A local class under any other name could stand in for a global one, such as the target or ABAP Unit.
const DOUBLE_PREFIXES: [&str; 3] = ["LTD_", "LTH_", "LCL_"];

pub(super) fn check(program: &Program, target: &Object, test: &str, name: &str, role: Role, screening: &mut Screening) {
    let places = places_of_test(program, target, test);
    let homes = places.first().map(|first| program.classes_in(first.object())).unwrap_or_default();
    let classes: Vec<Class> = homes.into_iter().filter(|class| places.contains(&class.header())).collect();
    let is_harmless = |class: &&Class| {
        ["FOR TESTING", "RISK LEVEL HARMLESS", "DURATION SHORT"].iter().all(|words| class.header().has_addition(words))
    };
    let Some(&own) = classes.iter().filter(is_harmless).find(|class| class.name() == name) else {
        return screening
            .refuse(format!("the test must be the class {name}, FOR TESTING RISK LEVEL HARMLESS DURATION SHORT"));
    };
    classes.iter().for_each(|class| check_definition(*class, name, screening));

    let is_own = |name: Option<&str>| classes.iter().any(|class| Some(class.name()) == name);
    let members: Vec<Place> = classes.iter().flat_map(|class| class.members()).map(|(_, member)| member).collect();
    for place in places {
        let objection = match (place.kind, place.procedure().and_then(|procedure| procedure.class())) {
            (Kind::ClassDefinition | Kind::EndClass | Kind::EndMethod | Kind::Section, _) => None,
            (Kind::ClassImplementation, _) if is_own(place.name()) => None,
            (Kind::Method, _) if !place.has_addition("BY") => None,
            (Kind::Method | Kind::ClassImplementation, _) => {
                Some(format!("code that is not its own plain ABAP: {}", quote(place)))
            }
            (Kind::Forward, _) if is_introduction(place, target, is_own) => None,
            (_, Some(class)) => objection_in_method(place, class == own),
            _ if members.contains(&place) => objection_to(place),
            _ => Some(format!("a statement outside its classes: {}", quote(place))),
        };
        objection.into_iter().for_each(|objection| screening.refuse(format!("the test holds {objection}")));
    }
    if role == Role::Judges && !assertions::asserts_a_result(own, &classes) {
        screening.refuse(format!(
            "the test asserts nothing about a result of {target}. Compare one with CL_ABAP_UNIT_ASSERT, outside any IF"
        ));
    }
}

fn check_definition(class: Class, test_name: &str, screening: &mut Screening) {
    let name = class.name();
    let is_test_class = name == test_name;
    if !is_test_class && !DOUBLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        screening.refuse(format!("the test defines {name}. Name a test double LTD_…"));
    }
    if class.methods().iter().any(|method| method.signature().is_test) != is_test_class {
        screening.refuse(format!("test methods belong in {test_name}, and it needs at least one"));
    }
    if is_test_class && (class.header().get(Slot::Class).is_some() || class.is_abstract()) {
        screening.refuse("the test class may not be abstract or inherit");
    }
}

/// `CLASS test DEFINITION DEFERRED`, or `CLASS target DEFINITION LOCAL FRIENDS test`.
fn is_introduction(place: Place, target: &Object, is_own: impl Fn(Option<&str>) -> bool) -> bool {
    let defers = is_own(place.name()) && place.has_addition("DEFERRED") && !place.has_addition("PUBLIC");
    let befriends = place.name() == Some(target.name.as_str()) && place.has_addition("LOCAL FRIENDS");
    defers || (befriends && place.all(Slot::Friend).all(|friend| is_own(friend.name())))
}

fn objection_in_method(place: Place, is_in_test_class: bool) -> Option<String> {
    use Kind::*;
    let what = match place.kind {
        // A test that stays must not depend on the rows that happen to be there.
        Select | Eml => "a database read",
        RaiseException if !is_in_test_class => return objection_to(place),
        Raise | RaiseException | RaiseShortdump | Assert | Message => "a statement that raises an error itself",
        _ if has_part(&place, |word| word.contains("THROW")) => "a statement that raises an error itself",
        _ if catches_all(&place) => "a catch-all",
        Return | Check | Exit | Continue if is_in_test_class => "a way around its assertion",
        _ => return objection_to(place),
    };
    Some(format!("{what}: {}", quote(place)))
}
