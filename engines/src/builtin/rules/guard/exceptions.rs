//! Which of its exceptions a procedure raises for input that it cannot use, and how.

use abap::semantics::{Place, Variable};
use abap::syntax::{Expr, ExprKind, Kind, Slot};

use super::reaction::Reaction;
use super::{Gap, Missing, Ruling};
use crate::builtin::rules::reading::comments::{Comments, RAISING, Says};
use crate::builtin::rules::reading::expressions::last_name;
use crate::builtin::rules::reading::flow::{branches, feeding_variables, is_own, origins, raised, selected_table};
use crate::builtin::rules::reading::words::Stems;
use crate::builtin::rules::repair::{Basis, Intended};
use crate::builtin::rules::rewrite::copy_of;
use crate::builtin::rules::site::{FaultSite, declared_exceptions};

pub(super) struct Raising {
    pub exception: String,
    pub lines: Vec<String>,
    /// Whether the class gives each exception a text, so that the rules had to make one up.
    pub words_its_reason: bool,
}

const ABOUT_ABSENCE: &[&str] = &["NOT_FOUND", "NOTFOUND", "UNKNOWN", "MISSING", "NO_", "EMPTY"];
const ABOUT_A_MISS: &[&str] = &["NOT_FOUND", "NOTFOUND", "UNKNOWN", "_NO_"];
const ABOUT_FAILURE: &[&str] = &["NOT_FOUND", "UNKNOWN", "INVALID", "BAD", "FAILED"];
const ABOUT_FORM: &[&str] = &["INVALID", "BAD", "FORMAT", "PARSE", "ILLEGAL", "WRONG", "INPUT", "UNSUPPORTED", "SHORT"];

/// An exception that the procedure declares and has no other use for, or with which it turns the same input down.
pub(super) fn ruling<'a>(site: &FaultSite<'a>, gap: &Gap<'a>) -> Option<Ruling> {
    let words = if matches!(gap.missing, Missing::Line(_) | Missing::Object { .. } | Missing::Divisor) {
        ABOUT_ABSENCE
    } else {
        ABOUT_FORM
    };
    let (raising, basis) = match idle(site, words, &Stems::of(gap.subject.walk().filter_map(last_name))) {
        Some(_) if matches!(gap.missing, Missing::Object { optional: Some(_) }) => return None,
        Some(exception) => (of_class(site, exception, &gap.when), idle_basis(site, exception)),
        None => {
            let is_stored = origins(site.place, gap.subject).into_iter().any(|origin| selected_table(origin).is_some());
            let mut inputs = feeding_variables(site.place, gap.subject);
            if let Missing::Line(lookup) = &gap.missing {
                inputs = lookup.place.read_variables();
            }
            // That an input is bad says nothing about one that is good and finds nothing, unless the exception's name does.
            let suits = |own: &Raising| match gap.missing {
                Missing::Line(_) | Missing::Object { .. } => {
                    ABOUT_A_MISS.iter().any(|word| own.exception.contains(word))
                }
                _ => !is_stored,
            };
            raising(site, &inputs).filter(|(own, _)| suits(own))?
        }
    };
    (!raising.words_its_reason).then(|| Ruling { reactions: vec![raising.into_reaction()], basis })
}

/// What a procedure raises when something that it calls turns its input down.
pub(super) fn for_failed_call(site: &FaultSite, when: &str) -> Option<(Raising, Basis)> {
    let open = || {
        Basis::Open(format!(
            "What should {} do when {when}? It declares an exception, and nothing says that it is for this case.",
            site.name()
        ))
    };
    let inputs: Vec<Variable> =
        site.place.statement().reads().into_iter().flat_map(|read| feeding_variables(site.place, read)).collect();
    let comments = Comments::of(site);
    let documented = comments
        .sentences()
        .find(|own| own.has(RAISING))
        .filter(|_| site.body.iter().all(|place| raised(*place).is_none()));
    let (raising, basis) = match (site.note, documented) {
        (Some(note), _) if note.says == Some(Says::Raise) => return Some((named(site, &note.names, when)?, open())),
        (_, Some(sentence)) => {
            let names: Vec<String> = sentence.words().map(|word| word.to_uppercase()).collect();
            (named(site, &names, when)?, Basis::documentation(&sentence.text))
        }
        _ => match idle(site, ABOUT_FAILURE, &Stems::default()) {
            Some(exception) => (of_class(site, exception, when), idle_basis(site, exception)),
            None => raising(site, &inputs)
                .filter(|(own, _)| !own.words_its_reason)
                .or_else(|| Some((likeliest(site, when)?, open())))?,
        },
    };
    let basis = if raising.words_its_reason { open() } else { basis };
    Some((raising, basis))
}

fn idle_basis(site: &FaultSite, exception: &str) -> Basis {
    Basis::declaration(format!("{} declares {exception}, and nothing in it raised that", site.name()))
}

/// How the procedure turns down other bad values of these variables, if it always does so in one way.
fn raising<'a>(site: &FaultSite<'a>, inputs: &[Variable<'a>]) -> Option<(Raising, Basis)> {
    let refusals = site.body.iter().filter(|head| head.kind == Kind::If).filter_map(|head| {
        let (_, inside) = branches(*head).into_iter().next()?;
        let is_about_input = head.read_variables().iter().any(|read| inputs.contains(read));
        let is_about_form = head
            .get(Slot::Condition)?
            .reads()
            .iter()
            .all(|read| head.variable(read).is_some_and(|own| is_own(own) || inputs.contains(&own)));
        let [raise] = inside[..] else { return None };
        Some((*head, raise, raised(raise).filter(|_| is_about_input && is_about_form)?))
    });
    let refusals: Vec<(Place, Place, String)> = refusals.collect();
    let (head, raise, exception) =
        refusals.first().filter(|first| refusals.iter().all(|other| other.2 == first.2))?.clone();
    // An exception that is named after its one check would be the wrong one.
    let is_narrow = ["EMPTY", "INITIAL", "NEGATIVE", "TOO_", "MISSING"].iter().any(|word| exception.contains(word));
    let raising = Raising { exception, lines: vec![copy_of(raise, &[])], words_its_reason: gives_reason(raise) };
    let reason = format!("{} raises {} after \"{}\"", site.name(), raising.exception, head.text());
    (!is_narrow).then(|| (raising, Basis::code(reason)))
}

/// The exception among these names, or else the only one that the procedure declares.
pub(super) fn named(site: &FaultSite, names: &[String], when: &str) -> Option<Raising> {
    let declared = declared_exceptions(site.procedure);
    let is_class = |name: &&String| name.contains("CX_");
    let exception = match (declared.iter().find(|own| names.contains(own)).or(names.iter().find(is_class)), declared) {
        (Some(exception), _) | (None, [exception]) => exception,
        _ => return None,
    };
    Some(of_class(site, exception, when))
}

/// For a suggestion.
pub(super) fn likeliest(site: &FaultSite, when: &str) -> Option<Raising> {
    own(site).first().map(|exception| of_class(site, exception, when))
}

impl Raising {
    pub(super) fn into_reaction(self) -> (Reaction, Intended) {
        (Reaction::Leave(self.lines, format!("raises {}", self.exception)), Intended::Raises(self.exception))
    }
}

/// Whether the statement words its own reason, which would be the wrong one in another place.
pub(super) fn gives_reason(place: Place) -> bool {
    let names_text = place.reads().iter().any(|read| read.root() == Some("TEXT"));
    let has_id = place.kind == Kind::Message
        || place.has_addition("MESSAGE")
        || place.calls().iter().any(|call| call.argument("TEXTID").is_some());
    prose(place).is_some() || names_text || has_id
}

fn prose<'a>(place: Place<'a>) -> Option<&'a Expr> {
    let is_prose = |expr: &Expr| matches!(&expr.kind, ExprKind::Text(text) if text.trim().contains(' ') || (text.len() > 2 && text.ends_with(' ')));
    place.statement().expressions().find(|expr| match &expr.kind {
        ExprKind::Template(parts) | ExprKind::Concat(parts) => parts.iter().any(is_prose),
        _ => is_prose(expr),
    })
}

/// Raises it as the class does elsewhere, with a text of its own if that takes one.
fn of_class(site: &FaultSite, exception: &str, when: &str) -> Raising {
    let others = site.siblings().into_iter().flat_map(|sibling| sibling.body());
    let could_raise = |place: &Place| {
        !place.kind.is_declaration()
            && place.next().is_none_or(|next| {
                matches!(
                    next.kind,
                    Kind::EndIf | Kind::Else | Kind::ElseIf | Kind::When | Kind::EndCase | Kind::EndTry | Kind::Catch
                )
            })
    };
    let example = site
        .body
        .iter()
        .copied()
        .chain(others)
        .filter(could_raise)
        .find(|place| raised(*place).as_deref() == Some(exception));
    let plain = site.code(
        if exception.contains("CX_") { "RAISE EXCEPTION TYPE $." } else { "RAISE $." },
        &[&exception.to_lowercase()],
    );
    let arguments = example.map_or(0, |example| example.calls().first().map_or(0, |call| call.arguments.len()));
    let line = match example.map(|example| (example, prose(example))) {
        Some((example, Some(text))) if arguments == 1 => {
            let reason = when.replace('`', "'");
            copy_of(example, &[(text, &format!("`{}{}`", &reason[..1].to_uppercase(), &reason[1..]))])
        }
        Some((example, _)) if arguments == 0 && !gives_reason(example) && example.reads().is_empty() => {
            copy_of(example, &[])
        }
        _ => plain,
    };
    let needs_arguments = site
        .place
        .resolve_class(exception)
        .and_then(|class| class.method("CONSTRUCTOR"))
        .is_some_and(|own| own.parameters().iter().any(|own| !own.is_optional()));
    Raising {
        exception: exception.to_owned(),
        lines: vec![line],
        words_its_reason: arguments > 0 || needs_arguments || example.is_some_and(gives_reason),
    }
}

/// The application's own exceptions that the procedure declares.
fn own<'a>(site: &FaultSite<'a>) -> Vec<&'a String> {
    declared_exceptions(site.procedure).iter().filter(|name| !name.starts_with("CX_")).collect()
}

/// The declared exception that nothing raises or passes on. Of several, its name must have one of these words.
fn idle<'a>(site: &FaultSite<'a>, words: &[&str], topic: &Stems) -> Option<&'a String> {
    let passed_on = site.body.iter().flat_map(|place| place.invocations()).filter_map(|call| call.method());
    let passed_on: Vec<&String> = passed_on.flat_map(|method| &method.signature().exceptions).collect();
    let is_raise =
        |place: &&Place| matches!(place.kind, Kind::Raise | Kind::RaiseException | Kind::Message | Kind::Macro);
    let in_use: Vec<String> = site.body.iter().filter(is_raise).filter_map(|place| raised(*place)).collect();
    let throws = site
        .body
        .iter()
        .flat_map(|place| place.calls())
        .filter_map(|call| if let abap::syntax::Callee::New(class) = &call.callee { class.as_ref() } else { None });
    let throws: Vec<&String> = throws.collect();
    let idle: Vec<&String> = own(site)
        .into_iter()
        .filter(|name| !passed_on.contains(name) && !in_use.contains(name) && !throws.contains(name))
        .collect();
    let fitting: Vec<&String> = idle
        .iter()
        .copied()
        .filter(|name| words.iter().any(|word| name.contains(word)) || topic.meets(&Stems::of([name.as_str()])))
        .collect();
    // An interface or a superclass declares an exception for all who may need it.
    let is_own_choice = site.procedure.method().is_some_and(|method| method.class() == site.procedure.class());
    match (&fitting[..], &idle[..]) {
        ([only], _) => Some(only),
        ([], [only]) if is_own_choice => Some(only),
        _ => None,
    }
}
