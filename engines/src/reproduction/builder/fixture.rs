//! Builds the object under test as the existing tests build it, for when the dump does not show enough to do that.

use abap::Include;
use abap::semantics::{Class, Place, Procedure, Variable, VariableKind};
use abap::syntax::{Callee, ExprKind, Kind, Slot};

use super::Builder;

/// The start of a test method, which needs nothing else of its class but plain attributes.
struct Fixture<'p> {
    statements: Vec<Place<'p>>,
    attributes: Vec<Variable<'p>>,
    /// The operand that gives the object afterwards.
    object: String,
}

impl<'p> Builder<'p> {
    /// From a `setup` method if one will do, and else from the first test that does. Returns the object's variable.
    pub(super) fn as_existing_tests_do(&mut self, class: Class<'p>) -> Option<String> {
        let classes = self.memory.stack.program.classes_in(self.home).into_iter();
        let classes =
            classes.filter(|tests| tests.include() == Include::TestClasses && tests.header().has_addition("HARMLESS"));
        let mut methods: Vec<Procedure> = classes.flat_map(|tests| tests.procedures()).collect();
        methods.sort_by_key(|method| method.name() != "SETUP");
        let Fixture { statements, attributes, object } =
            methods.into_iter().find_map(|method| self.fixture(method, class))?;

        let declared = statements.iter().flat_map(|place| place.statement().declares());
        let names: Vec<String> = declared.chain(attributes.iter().map(|it| it.name())).map(str::to_lowercase).collect();
        if names.iter().any(|name| self.names.contains(name)) {
            return None;
        }
        self.names.extend(names);
        self.call.declarations.extend(attributes.iter().map(|attribute| attribute.place().text() + "."));
        self.call.preparation.extend(statements.iter().map(|place| as_typed(*place)));
        // Its statements may use private parts, as the test class that they come from does.
        self.open(class, abap::Visibility::Private);
        let variable = self.declare("cut", &format!("REF TO {}", class.name().to_lowercase()));
        self.call.preparation.push(format!("{variable} ?= {object}."));
        Some(variable)
    }

    fn fixture(&self, method: Procedure<'p>, class: Class<'p>) -> Option<Fixture<'p>> {
        let body = method.body();
        let (at, object, is_kept) = body.iter().enumerate().find_map(|(at, place)| {
            let (object, is_kept) = self.creation(*place, class)?;
            Some((at, object, is_kept)).filter(|_| place.conditions().is_empty() && place.loops().is_empty())
        })?;
        let end = if is_kept && method.name() == "SETUP" { body.len() } else { at + usize::from(is_kept) };
        let asserts = |place: &Place| {
            place
                .calls()
                .iter()
                .any(|call| matches!(&call.callee, Callee::Static(class, _) if class == "CL_ABAP_UNIT_ASSERT"))
        };
        let statements: Vec<Place> = body[..end].iter().copied().filter(|place| !asserts(place)).collect();

        let used = || statements.iter().chain([&body[at]]);
        let mut attributes = Vec::new();
        for variable in used().flat_map(|place| place.read_variables().into_iter().chain(place.written_variables())) {
            let is_member = variable.class() == method.class() && variable.kind() != VariableKind::Local;
            if is_member && !attributes.contains(&variable) {
                attributes.push(variable);
            }
        }
        // A helper method, a parameter or a shared object would have to come along with all that it needs.
        let calls_own = used()
            .flat_map(|place| place.invocations())
            .filter_map(|it| it.method())
            .any(|it| it.class() == method.class());
        let stands_alone = method.parameters().is_empty()
            && !calls_own
            && statements.iter().all(|place| place.kind != Kind::Try)
            && attributes.iter().all(|attribute| attribute.kind() != VariableKind::StaticAttribute);
        stands_alone.then_some(Fixture { statements, attributes, object })
    }

    /// The variable to which this statement gives an object of the class, or else the `NEW` that it uses at once.
    fn creation(&self, place: Place<'p>, class: Class<'p>) -> Option<(String, bool)> {
        let program = self.memory.stack.program;
        let new = place.statement().expressions().find(|expression| match &expression.kind {
            ExprKind::Call(call) => matches!(&call.callee, Callee::New(Some(name)) if name == class.name()),
            _ => false,
        });
        let target =
            place.statement().get(Slot::Target).filter(|_| matches!(place.kind, Kind::Assign | Kind::CreateObject));
        let declared = target.and_then(|target| program.class_of(&place.type_of(target)));
        let is_of_class = |called: Option<Class>| called == Some(class);
        let makes_it =
            new.is_some() || place.invocations().iter().any(|it| is_of_class(it.method().and_then(|it| it.class())));
        match (target, declared) {
            (Some(target), Some(declared)) if declared == class || (makes_it && class.is_a(declared)) => {
                let name = if let ExprKind::Inline(name) = &target.kind { name } else { place.text_of(target) };
                Some((name.to_lowercase(), true))
            }
            _ => new.map(|new| (place.text_of(new).to_owned(), false)),
        }
    }
}

/// With its line breaks, since on one line it could be too long.
fn as_typed(place: Place) -> String {
    if place.chained {
        return place.text() + ".";
    }
    let lines = place.tree().text(place.span.clone()).lines().filter(|line| !line.starts_with('*'));
    lines.map(str::trim_start).collect::<Vec<_>>().join("\n  ")
}
