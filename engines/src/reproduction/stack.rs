//! The calls that a dump tells of: those on its stack, and those that they had made and that had ended.

use abap::dump::{Dump, Frame};
use abap::semantics::{Invocation, Place, Procedure, ProcedureKind, Program, Target};
use abap::syntax::{Callee, Kind};
use abap::{Include, Object};

pub(super) struct Stack<'p> {
    pub dump: &'p Dump,
    pub program: &'p Program,
    /// The frames whose source is at hand, innermost first, and then the calls that had ended.
    pub runs: Vec<Activation<'p>>,
}

/// One run of a procedure.
pub(super) struct Activation<'p> {
    pub procedure: Procedure<'p>,
    /// That of its frame, or of the frame that called it if it had ended. The dump stopped at 0.
    pub depth: usize,
    /// `None` if it had ended.
    pub frame: Option<&'p Frame>,
    /// The statement at which it stood.
    pub place: Option<Place<'p>>,
    /// The run that called it, and how.
    pub caller: Option<(usize, Invocation<'p>)>,
}

/// Further out than this, a recursion only repeats itself.
const MOST_FRAMES: usize = 40;
const MOST_ENDED: usize = 40;

/// A method of one of these interfaces is a whole program, which does whatever its user came for.
const STARTS_PROGRAM: [&str; 6] = [
    "IF_OO_ADT_CLASSRUN",
    "IF_HTTP_EXTENSION",
    "IF_HTTP_SERVICE_EXTENSION",
    "IF_APJ_RT_EXEC_OBJECT",
    "IF_APJ_RT_RUN",
    "IF_BGMC_OP_SINGLE",
];

impl<'p> Stack<'p> {
    pub fn of(dump: &'p Dump, program: &'p Program) -> Self {
        let located = dump.stack.iter().zip(program.stack(dump)).enumerate();
        let frames = located.filter_map(|(depth, (frame, stop))| {
            let stop = stop.filter(|stop| !stop.procedure.is_standard())?;
            Some(Activation { procedure: stop.procedure, depth, frame: Some(frame), place: stop.place, caller: None })
        });
        let mut stack = Self { dump, program, runs: frames.take(MOST_FRAMES).collect() };
        for outer in 1..stack.runs.len() {
            let (inner, caller) = (&stack.runs[outer - 1], &stack.runs[outer]);
            let place = caller.place.filter(|_| caller.depth == inner.depth + 1);
            let call =
                place.and_then(|place| place.invocations().into_iter().find(|call| calls(call, inner.procedure)));
            stack.runs[outer - 1].caller = call.map(|call| (outer, call));
        }
        stack.add_ended_calls();
        stack
    }

    /// Innermost first, each with its index.
    pub fn frames(&self) -> impl Iterator<Item = (usize, &Activation<'p>)> {
        self.runs.iter().enumerate().take_while(|(_, run)| run.frame.is_some())
    }

    /// The frames from which a test of `home` can start. It never starts the program that a person or a job ran.
    pub fn starting_points(&self, home: &Object) -> Vec<usize> {
        let is_trigger = |object: &Object| {
            self.frames().any(|(_, run)| run.procedure.object() == object && starts_program(run.procedure))
        };
        let from_home = self.frames().skip_while(|(_, run)| !run.lies_in(home));
        let below_trigger = from_home.take_while(|(_, run)| !starts_program(run.procedure));
        let frames: Vec<(usize, &Activation)> =
            below_trigger.filter(|(_, run)| run.lies_in(home) || !is_trigger(run.procedure.object())).collect();
        // Of a recursion, the innermost call has the smallest input, and the outermost the one that was given.
        let ends = frames.iter().filter(|(index, run)| {
            let has_same = |others: &dyn Fn(usize) -> bool| {
                frames.iter().any(|(other, it)| others(*other) && it.procedure == run.procedure)
            };
            !(has_same(&|other| other < *index) && has_same(&|other| other > *index))
        });
        ends.map(|(index, _)| *index).collect()
    }

    /// Nearest to the stop first. Their variables are gone, but what they were given and gave back may be shown.
    fn add_ended_calls(&mut self) {
        let most = self.runs.len() + MOST_ENDED;
        let mut next = 0;
        while let Some(run) = self.runs.get(next) {
            let depth = run.depth;
            for call in run.passed().into_iter().rev().flat_map(|place| place.invocations()) {
                let [Target::Procedure(procedure)] = call.targets()[..] else { continue };
                if self.runs.len() < most && self.runs.iter().all(|run| run.procedure != procedure) {
                    self.runs.push(Activation {
                        procedure,
                        depth,
                        frame: None,
                        place: None,
                        caller: Some((next, call)),
                    });
                }
            }
            next += 1;
        }
    }
}

impl<'p> Activation<'p> {
    /// The body of a procedure can be an include, as that of a customer exit is.
    pub fn lies_in(&self, object: &Object) -> bool {
        self.procedure.object() == object || self.place.is_some_and(|place| place.object() == object)
    }

    /// The statements up to the one at which it stood.
    pub fn passed(&self) -> Vec<Place<'p>> {
        let mut body = self.procedure.body();
        body.truncate(body.iter().position(|place| Some(*place) == self.place).map_or(usize::MAX, |at| at + 1));
        body
    }
}

/// Without the interface, as in `RUN` for `ZIF_JOB~RUN`.
pub(super) fn short(name: &str) -> &str {
    name.rsplit('~').next().unwrap_or(name)
}

/// Whether the statement raises an exception, itself or through a method that is there only to do so.
pub(super) fn raises(place: Place) -> bool {
    raises_within(place, 3)
}

pub(super) fn always_raises(procedure: Procedure) -> bool {
    ends_by_raising(procedure, 3)
}

fn raises_within(place: Place, calls: usize) -> bool {
    let mut called = place.invocations().into_iter().flat_map(|invocation| Vec::from_iter(invocation.procedures()));
    match place.kind {
        Kind::Raise | Kind::RaiseException => true,
        Kind::Call => calls > 0 && called.any(|procedure| ends_by_raising(procedure, calls - 1)),
        _ => false,
    }
}

fn ends_by_raising(procedure: Procedure, calls: usize) -> bool {
    let body = procedure.body();
    let can_end_early = body.iter().any(|place| matches!(place.kind, Kind::Return | Kind::Check | Kind::Exit));
    !can_end_early && body.last().is_some_and(|last| raises_within(*last, calls))
}

fn calls(invocation: &Invocation, procedure: Procedure) -> bool {
    let is_named = match invocation.call.map(|call| &call.callee) {
        Some(Callee::Own(name) | Callee::Method(_, name)) => short(name) == short(procedure.name()),
        Some(_) => false,
        None => return false,
    };
    is_named || invocation.procedures().any(|target| target == procedure)
}

fn starts_program(procedure: Procedure) -> bool {
    let interface = procedure.name().split_once('~').map(|(interface, _)| interface);
    matches!(procedure.kind(), ProcedureKind::Event | ProcedureKind::Module)
        || interface.is_some_and(|name| STARTS_PROGRAM.contains(&name))
        || procedure.include() == Include::TestClasses
        || procedure.method().is_some_and(|method| method.signature().is_test)
}
