//! From a dump back to its cause.
//!
//! `fault` finds the operand that was bad, `follow` walks its value backwards across calls and objects, and this file
//! picks the origin from that way. `runaway` explains dumps that come from too much work, and `similar` looks for the
//! same fault elsewhere. The texts hold the dump's values, so give a masked dump where they leave the host.

mod fault;
mod follow;
mod runaway;
mod similar;

use super::{Place, Procedure, Program, Stop};
use crate::dump::{Dump, SyntaxError};
use crate::syntax::{Call, Callee, Expr, Kind};
use crate::{Include, ObjectName};
use fault::{Fault, SuspectOperand};
use follow::{How, Trail};
pub use runaway::is_runaway;

/// The statements that led to a dump.
#[derive(Debug, Clone)]
pub struct Slice<'p> {
    /// The statement that failed. If that is SAP's, the customer's call that led to it.
    pub stop: Place<'p>,
    /// Where the bad value was made or missed, and so where a fix most likely belongs.
    pub origin: Place<'p>,
    /// The likeliest way of the value from the stop backwards, then the other statements that have a part in it.
    pub steps: Vec<Step<'p>>,
    /// A few sentences for a person.
    pub cause: String,
    /// False for a lack of time or memory that nothing in the code accounts for.
    pub is_explained: bool,
    fault: Fault,
    suspects: Vec<SuspectOperand<'p>>,
}

#[derive(Debug, Clone)]
pub struct Step<'p> {
    pub place: Place<'p>,
    /// What the statement does, such as `passes lt_rows as IT_ROWS`.
    pub why: String,
}

/// A frame of the call stack that stands in the customer's code.
#[derive(Clone, Copy)]
struct Active<'a, 'p> {
    place: Place<'p>,
    /// The procedure that it was calling, as the dump names it.
    callee: Option<&'a crate::dump::Frame>,
}

const MOST_HELPERS: usize = 2;
const MOST_SENTENCES: usize = 4;
const LONGEST_QUOTE: usize = 100;

/// `None` if the program holds no statement of the dump's call stack.
pub fn trace<'p>(program: &'p Program, dump: &Dump) -> Option<Slice<'p>> {
    let (stack, stopped_here) = active(program, dump);
    let stop = stack.first()?.place;
    let fault = if stopped_here { Fault::of(dump, stop) } else { Fault::Elsewhere };
    let mut slice = Slice {
        stop,
        origin: stop,
        steps: Vec::new(),
        cause: String::new(),
        is_explained: true,
        fault,
        suspects: Vec::new(),
    };
    if runaway::is_runaway(dump) {
        return Some(runaway::explain(slice, dump, &stack));
    }
    if let Some(error) = &dump.syntax_error {
        return Some(Slice { origin: broken(program, error).unwrap_or(stop), cause: error.to_string(), ..slice });
    }
    // A procedure that does nothing but raise leaves the decision to its caller.
    let is_helper = |frame: &&Active| {
        fault.is_deliberate() && frame.place.kind != Kind::Assert && frame.place.conditions().is_empty()
    };
    let deciding = &stack[stack.iter().take_while(is_helper).count().min(stack.len() - 1).min(MOST_HELPERS)..];
    let decider = deciding[0].place;
    slice.suspects = fault.suspects(decider, Some(dump));
    let way = Trail::of(&slice.suspects, deciding, fault.wants_initial());
    let mut sentences = Vec::from_iter(fault.sentence(stop, slice.suspects.first(), dump));
    match unhandled(fault, &stack) {
        Some(step) => {
            (slice.origin, slice.steps) = (step.place, vec![step.clone()]);
            sentences.push(step.sentence(stop));
        }
        None => slice.origin = origin(fault, decider, slice.suspects.first(), &way),
    }
    let mut before = slice.steps.first().map_or(decider, |step| step.place);
    sentences.extend(told(&way).map(|step| step.sentence(std::mem::replace(&mut before, step.place))));
    slice.steps.extend(way.main.into_iter().chain(way.others).map(|link| link.step));
    slice.cause = sentences.join(" ");
    Some(slice)
}

/// Whether the statement has an operand that can bring about the dump's error, or raises an error itself.
pub(super) fn can_fail_like(place: Place, dump: &Dump) -> bool {
    match Fault::of(dump, place) {
        Fault::Classic | Fault::Uncaught | Fault::Stop => {
            matches!(
                place.kind,
                Kind::Raise | Kind::RaiseException | Kind::RaiseShortdump | Kind::Assert | Kind::Message
            )
        }
        // Its operands may all be constants.
        Fault::MissingLine | Fault::Bounds if fault::takes_a_part(place) => true,
        fault => !fault.suspects(place, None).is_empty(),
    }
}

/// The customer's frames, innermost first, and whether the first is the one that stopped.
fn active<'a, 'p>(program: &'p Program, dump: &'a Dump) -> (Vec<Active<'a, 'p>>, bool) {
    let own = |stop: Option<Stop<'p>>| stop?.place.filter(|place| !place.is_standard());
    let stopped = own(program.stop(dump));
    let frames = program.stack(dump).into_iter().enumerate().skip(usize::from(stopped.is_some()));
    let callers = frames.filter_map(|(depth, stop)| {
        Some(Active { place: own(stop)?, callee: depth.checked_sub(1).map(|inner| &dump.stack[inner]) })
    });
    // If the failing line is gone from the customer's code, its caller is not to blame.
    let is_gone = stopped.is_none()
        && program.stop(dump).is_some_and(|stop| stop.place.is_none() && !stop.procedure.is_standard());
    let all = stopped.map(|place| Active { place, callee: None }).into_iter().chain(callers);
    (all.filter(|_| !is_gone).collect(), stopped.is_some())
}

/// A value that was only handed on has no maker. Then the fault lies with the code that takes it unchecked.
fn origin<'p>(fault: Fault, stop: Place<'p>, suspect: Option<&SuspectOperand>, way: &Trail<'p>) -> Place<'p> {
    let is_near = |place: Place| place.procedure() == stop.procedure();
    let nearest_end = way.main.iter().map(|link| link.step.place).take_while(|&place| is_near(place)).last();
    let maker = way.main.iter().position(|link| matches!(link.how, How::Computed | How::Looked));
    let passed = way.main.iter().find(|link| link.how == How::Passed && link.on_stack).map(|link| link.step.place);
    let passed =
        passed.or(way.main.iter().rfind(|link| link.how == How::Relayed && link.on_stack).map(|link| link.step.place));
    let may_leave = suspect.is_some_and(|suspect| !suspect.is_data);
    match maker.map(|at| &way.main[at]) {
        _ if fault == Fault::Elsewhere => stop,
        Some(link) if is_near(link.step.place) => link.step.place,
        // A procedure that stops on purpose has been called against its terms.
        _ if fault.is_deliberate() => passed.or(nearest_end).unwrap_or(stop),
        Some(link) if may_leave && link.how == How::Computed && link.is_sure => link.step.place,
        _ => nearest_end.unwrap_or(stop),
    }
}

/// The statement that a compiler's message is about. A method's include does not tell its name, so its line must hold
/// the word that the message quotes.
fn broken<'p>(program: &'p Program, error: &SyntaxError) -> Option<Place<'p>> {
    let of_class = ObjectName::of_class_include(&error.include);
    let (name, include) = of_class.clone().or_else(|| Some((ObjectName::new(&error.include).ok()?, Include::Main)))?;
    let object = program.objects().find(|object| object.name == name)?;
    if of_class.is_none() || include != Include::Main {
        return program.place_at(object, include, error.line);
    }
    let word =
        error.message.split('"').map(str::trim).skip(1).find(|word| ObjectName::new(word).is_ok())?.to_uppercase();
    let methods = program.procedures_in(object).into_iter().filter(|procedure| procedure.include() == include);
    let mut places =
        methods.filter_map(|own| program.place_at(object, include, own.lines().start().checked_add(error.line)? - 1));
    places.find(|place| place.normal().contains(&word))
}

/// The call at which an exception should have been handled.
fn unhandled<'p>(fault: Fault, stack: &[Active<'_, 'p>]) -> Option<Step<'p>> {
    let stop = stack[0].place;
    if fault == Fault::Classic {
        let (name, place) = (stop.statement().name()?, stack.get(1)?.place);
        return Some(Step { place, why: format!("calls {} without {name} under EXCEPTIONS", title(stop)) });
    }
    let class = raised(stop).filter(|_| fault == Fault::Uncaught)?;
    let lineage = stop.resolve_class(class).map(|class| class.lineage()).unwrap_or_default();
    let mut names = vec![class];
    names.extend(lineage.iter().filter_map(|class| class.superclass_name()));
    let declares = |frame: &Active| {
        let declared = frame.place.procedure().and_then(Procedure::method).map(|method| &method.signature().exceptions);
        declared.is_some_and(|declared| declared.iter().any(|own| names.contains(&own.as_str())))
    };
    let place = stack.iter().find(|frame| !declares(frame)).map(|frame| frame.place).filter(|&place| place != stop)?;
    Some(Step { place, why: format!("neither catches {class} nor passes it on with RAISING") })
}

/// The class that a statement raises, if it names one.
fn raised<'p>(place: Place<'p>) -> Option<&'p str> {
    let mut made = place.parts().iter().flat_map(|part| part.expressions()).filter_map(Expr::call);
    made.find_map(|Call { callee, .. }| if let Callee::New(name) = callee { name.as_deref() } else { None })
        .filter(|_| place.kind != Kind::CreateObject)
}

/// The steps that a person is told: not every copy, and not the far end of a long way.
fn told<'a, 'p>(way: &'a Trail<'p>) -> impl Iterator<Item = &'a Step<'p>> {
    let end = way.main.iter().position(|link| link.how.is_source()).map_or(way.main.len(), |at| at + 1);
    // What a calculation was made from is worth one more step.
    let end = if way.main[..end].last().is_some_and(|last| last.how == How::Computed) {
        way.main.len().min(end + 1)
    } else {
        end
    };
    let told: Vec<_> = way.main[..end]
        .iter()
        .filter(|link| !matches!(link.how, How::Copied | How::Relayed) || end <= MOST_SENTENCES)
        .collect();
    let skipped = told.len().saturating_sub(MOST_SENTENCES);
    told.into_iter().enumerate().filter(move |(at, _)| *at == 0 || *at > skipped).map(|(_, link)| &link.step)
}

impl Step<'_> {
    /// It names its procedure unless the sentence before was about the same.
    fn sentence(&self, before: Place) -> String {
        match self.place.procedure() == before.procedure() {
            true => format!("Line {} {}.", self.place.line(), self.why),
            false => format!("{}, line {}, {}.", title(self.place), self.place.line(), self.why),
        }
    }
}

fn title(place: Place) -> String {
    match place.procedure() {
        Some(procedure) if procedure.class().is_some() || procedure.name() == place.object().name.as_str() => {
            procedure.title()
        }
        Some(procedure) => format!("{} in {}", procedure.name(), place.object()),
        None => place.object().to_string(),
    }
}

/// An expression as it is written, on one line and not too long.
fn quote(place: Place, expr: &Expr) -> String {
    shortened(&place.text_of(expr).split_whitespace().collect::<Vec<_>>().join(" "))
}

fn shortened(text: &str) -> String {
    text.char_indices().nth(LONGEST_QUOTE).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
