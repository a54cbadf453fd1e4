//! Which source a model gets unasked. What matters most is added first, so that a limit cuts only the rest.

use abap::semantics::{Procedure, Program, Slice, Stop};
use abap::syntax::Tree;
use abap::{Include, Object, ObjectKind, Sources};

use super::code::{callees, text_of};
use super::excerpt::{Excerpt, IncludeText};

const MOST_FRAMES: usize = 6;
const MOST_STEPS: usize = 10;
const MOST_TESTS: usize = 2;
/// Up to this size an object is shown whole, since what its code leaves unused tells as much as what it uses.
const SMALL_OBJECT_BYTES: usize = 7_000;
/// What an object gets that is not on the stack.
const NAMED_OBJECT_BYTES: usize = 1_500;

pub(super) fn of_case<'p>(
    stack: &[Stop<'p>],
    slice: Option<&Slice<'p>>,
    suspects: &'p [(&Object, Sources)],
    most_bytes: usize,
) -> Excerpt<'p> {
    let mut excerpt = Excerpt::new(most_bytes);
    let stack = &stack[..stack.len().min(MOST_FRAMES)];
    let Some((first, callers)) = stack.split_first() else {
        add_named(&mut excerpt, suspects, |_| true, most_bytes / suspects.len().max(1));
        return excerpt;
    };
    excerpt.within(most_bytes * 2 / 5, |excerpt| excerpt.add_procedure(first.procedure, first.place));
    excerpt.add_signature(first.procedure);
    let mut shown = vec![first.procedure];
    let steps =
        slice.iter().flat_map(|slice| [slice.origin].into_iter().chain(slice.steps.iter().map(|step| step.place)));
    let mut steps = steps.filter_map(|place| Some((place.procedure()?, Some(place)))).take(MOST_STEPS);
    let mut callers = callers.iter().map(|caller| (caller.procedure, caller.place));
    let likeliest = [steps.next(), callers.next()].into_iter().flatten();
    for (procedure, place) in likeliest.chain(steps).chain(callers) {
        if !place.is_some_and(|place| excerpt.shows(text_of(procedure), place.line())) {
            excerpt.within(excerpt.bytes_left / 4, |excerpt| excerpt.add_procedure(procedure, place));
        }
        if !shown.contains(&procedure) {
            excerpt.add_signature(procedure);
            shown.push(procedure);
        }
    }
    for &procedure in &shown {
        excerpt.within(excerpt.bytes_left / 2, |excerpt| excerpt.add_declarations(procedure));
    }
    add_named(&mut excerpt, suspects, |object| object.kind == ObjectKind::CdsView, NAMED_OBJECT_BYTES);
    for stop in stack {
        let object = stop.procedure.object();
        if let Some((_, sources)) = suspects.iter().find(|(suspect, _)| *suspect == object) {
            add_if_small(&mut excerpt, object, sources);
        }
    }
    for procedure in surroundings(first, &excerpt) {
        excerpt.within(excerpt.bytes_left / 2, |excerpt| excerpt.add_whole(procedure));
    }
    excerpt
}

/// All tests or, if that is too much, the shortest that call a procedure on the stack.
pub(super) fn of_tests(program: &Program, object: &Object, stack: &[Stop], most_bytes: usize) -> String {
    let Some(tree) = program.tree(object, Include::TestClasses).filter(|tree| !tree.statements().is_empty()) else {
        return "There are none.\n".into();
    };
    let (mut excerpt, text) =
        (Excerpt::new(most_bytes), IncludeText { object, include: Include::TestClasses, source: tree.source() });
    if excerpt.add(text, 1..=u32::MAX) {
        return excerpt.render();
    }
    let mut tests = program.procedures_in(object);
    tests.retain(|test| test.method().is_some_and(|method| method.signature().is_test));
    let distance = |test: &Procedure| {
        let called: Vec<Procedure> = test.body().into_iter().flat_map(callees).collect();
        stack.iter().position(|stop| called.contains(&stop.procedure)).unwrap_or(usize::MAX)
    };
    tests.sort_by_cached_key(|test| (distance(test), test.lines().count()));
    for test in tests.into_iter().take(MOST_TESTS) {
        excerpt.within(excerpt.bytes_left / 2, |excerpt| excerpt.add_procedure(test, None));
        excerpt.add_signature(test);
        test.class()
            .and_then(|class| class.implementation("SETUP"))
            .into_iter()
            .for_each(|setup| excerpt.add_whole(setup));
    }
    excerpt.render()
}

/// The constructors, which a test needs, and then what the shown lines call, the nearest to the failure first.
fn surroundings<'p>(stop: &Stop<'p>, excerpt: &Excerpt<'p>) -> Vec<Procedure<'p>> {
    let class = stop.procedure.class();
    let constructors = ["CONSTRUCTOR", "CLASS_CONSTRUCTOR"].into_iter().filter_map(|name| class?.implementation(name));
    let mut shown = excerpt.shown_in(stop.procedure);
    shown.sort_by_key(|place| stop.place.map(|failing| failing.line().abs_diff(place.line())));
    let all = constructors.chain(shown.into_iter().flat_map(callees));
    all.filter(|other| !other.is_standard() && !excerpt.shows(text_of(*other), *other.lines().start())).collect()
}

fn add_if_small<'p>(excerpt: &mut Excerpt<'p>, object: &'p Object, sources: &'p Sources) {
    if code(object, sources).map(|text| text.source.len()).sum::<usize>() <= SMALL_OBJECT_BYTES {
        code(object, sources).for_each(|text| _ = excerpt.add(text, 1..=u32::MAX));
    }
}

/// The beginnings of objects that the dump only names.
fn add_named<'p>(
    excerpt: &mut Excerpt<'p>,
    suspects: &'p [(&Object, Sources)],
    is_wanted: impl Fn(&Object) -> bool,
    bytes_each: usize,
) {
    for (object, sources) in suspects.iter().filter(|(object, _)| is_wanted(object)) {
        excerpt.within(bytes_each, |excerpt| {
            code(object, sources).all(|text| excerpt.add_from(text, 1..=u32::MAX).is_none())
        });
    }
}

/// Without the tests, and without the includes that hold only SAP's opening comment.
fn code<'p>(object: &'p Object, sources: &'p Sources) -> impl Iterator<Item = IncludeText<'p>> {
    const LONGEST_PLACEHOLDER: usize = 1_000;
    let is_placeholder = |text: &IncludeText| {
        text.include != Include::Main
            && text.source.len() < LONGEST_PLACEHOLDER
            && Tree::parse(text.source).statements().is_empty()
    };
    let texts = sources.iter().map(move |(include, source)| IncludeText { object, include, source: source.as_str() });
    texts.filter(move |text| text.include != Include::TestClasses && !is_placeholder(text))
}
