//! Puts one call together: what it is made on, its arguments, and what to look at afterwards.

mod double;
mod fixture;
mod functions;
mod object;
mod output;
mod rows;
mod typing;
mod value;

use std::collections::HashMap;

use abap::semantics::{Class, Method, ProcedureKind, Shape, Type, Variable, VariableKind};
use abap::{Direction, Object, Release, Visibility};

use super::NoCall;
use super::assertion::EXPECTED;
use super::call::{Call, Entrance, TestArgument, Variant, Way};
use super::memory::{Memory, Seen};
use super::reach::Footprint;
use super::stack::{Activation, always_raises, short};

/// The test class's attributes for the doubles of database tables and of function modules.
pub(super) const DATABASE: &str = "database";
pub(super) const FUNCTIONS: &str = "functions";

const LONGEST_NAME: usize = 30;

pub(super) struct Builder<'p> {
    memory: &'p Memory<'p>,
    reach: &'p Footprint<'p>,
    home: &'p Object,
    /// The run that is repeated.
    index: usize,
    run: &'p Activation<'p>,
    variant: Variant,
    names: Vec<String>,
    /// The variable for each object and data object that has been made, by the text of its reference in the dump.
    made: HashMap<String, String>,
    /// How many references lie between an argument and what is being written.
    nesting: usize,
    /// Whether something was left out of the value that is being written.
    is_partial: bool,
    call: Call,
}

impl<'p> Builder<'p> {
    pub fn call(
        memory: &'p Memory<'p>,
        reach: &'p Footprint<'p>,
        home: &'p Object,
        index: usize,
        variant: Variant,
    ) -> Result<Call, NoCall> {
        let (run, dump) = (&memory.stack.runs[index], memory.stack.dump);
        let (procedure, name) = (run.procedure, run.procedure.name());
        let method = procedure.method();
        let is_constructor = name == "CONSTRUCTOR" || name == "CLASS_CONSTRUCTOR";
        let method = method.ok_or_else(|| NoCall(format!("the declaration of {name} cannot be read")))?;
        let signature = method.signature();
        let is_classic_raise = dump.runtime_error.as_deref() == Some("RAISE_EXCEPTION") && run.depth == 0;
        let call = Call {
            procedure: name.to_owned(),
            way: Way { depth: run.depth, variant },
            is_innermost: run.depth == 0,
            exceptions: signature.exceptions.clone(),
            has_classic_exceptions: signature.is_classic,
            passes_error_on: is_classic_raise || dump.exception.as_ref().is_some_and(|it| is_own(it, method)),
            is_at_home: run.lies_in(home),
            is_plain: (is_constructor || method.visibility() == Visibility::Public)
                && (run.depth == 0 || (reach.tables.is_empty() && procedure.effect().is_none())),
            ..Call::default()
        };
        if call.passes_error_on && always_raises(procedure) {
            return Err(NoCall(format!("{name} raises its exception whenever it is called")));
        }
        // A variable of the test must not hide global data that it sets.
        let globals = reach.read.iter().chain(&reach.written).filter(|it| it.kind() == VariableKind::Global);
        let names = globals
            .map(|global| global.name().to_lowercase())
            .chain([EXPECTED, DATABASE, FUNCTIONS].map(str::to_owned));
        let (names, made) = (names.collect(), HashMap::new());
        let mut builder =
            Self { memory, reach, home, index, run, variant, names, made, nesting: 0, is_partial: false, call };

        builder.double_tables();
        builder.double_functions();
        builder.set_globals();
        let receiver = builder.callee(method)?;
        builder.pass_arguments(method)?;
        builder.add_state_to_outputs(receiver.as_ref());
        builder.order_outputs();
        Ok(builder.call)
    }

    /// For a method, the variable that holds its object, if it has one, and the class of that.
    fn callee(&mut self, method: Method<'p>) -> Result<Option<(Option<String>, Class<'p>)>, NoCall> {
        let (procedure, name) = (self.run.procedure, self.run.procedure.name());
        let Some(class) = procedure.class() else {
            self.call.callee = match procedure.kind() {
                ProcedureKind::Function => Entrance::Function,
                _ if self.is_inside(procedure.object()) => Entrance::Subroutine,
                _ => return Err(NoCall(format!("{name} is a subroutine of another program"))),
            };
            return Ok(None);
        };
        let out_of_reach = || NoCall(format!("only the code of {} can call {name}", class.name()));
        let class_name = Some(class.name().to_lowercase()).filter(|_| self.can_name(class)).ok_or_else(out_of_reach)?;
        let no_object = || NoCall(format!("a test cannot create an object of {}", class.name()));
        if name != "CONSTRUCTOR" && !self.open(class, method.visibility()) {
            return Err(out_of_reach());
        }
        let (callee, object) = match name {
            "CLASS_CONSTRUCTOR" => (Entrance::ClassConstructor(self.first_use(class).ok_or_else(out_of_reach)?), None),
            "CONSTRUCTOR" => {
                let created = self.creatable(class, &Seen::default()).ok_or_else(no_object)?;
                let object = self.declare("cut", &format!("REF TO {class_name}"));
                (Entrance::Constructor(format!("{object} = NEW {created}")), Some(object))
            }
            _ if method.signature().is_static => {
                (Entrance::Method(format!("{class_name}=>{}", name.to_lowercase())), None)
            }
            _ => {
                let object = self.receiver(class).ok_or_else(no_object)?;
                (Entrance::Method(format!("{object}->{}", name.to_lowercase())), Some(object))
            }
        };
        if name != "CLASS_CONSTRUCTOR" {
            self.set_static_attributes(class);
        }
        self.call.callee = callee;
        Ok(Some((object, class)))
    }

    /// A class constructor runs when its class is first used.
    fn first_use(&mut self, class: Class<'p>) -> Option<String> {
        let mut statics = class.attributes().into_iter().filter(|it| it.kind() == VariableKind::StaticAttribute);
        let attribute = statics.find(|attribute| self.open(class, attribute.visibility()));
        let first_use = match attribute {
            Some(attribute) => format!("{}=>{}", class.name(), attribute.name()).to_lowercase(),
            None => format!("NEW {}( )", self.creatable(class, &Seen::default())?),
        };
        Some(format!("DATA({}) = {first_use} ##NEEDED.", self.free_name("first_use")))
    }

    fn pass_arguments(&mut self, method: Method<'p>) -> Result<(), NoCall> {
        for parameter in method.parameters() {
            let declared = method.signature().parameters.iter().find(|declared| declared.name == parameter.name());
            let VariableKind::Parameter(direction) = parameter.kind() else { continue };
            let (name, is_table) = (parameter.name(), declared.is_some_and(|declared| declared.is_table));
            let is_input = matches!(direction, Direction::Importing | Direction::Changing);
            let is_overwritten = declared.is_some_and(|it| it.by_value) && self.reach.written.contains(&parameter);
            let seen = self.memory.parameter(self.index, name, is_input && is_overwritten);
            if is_input && self.was_left_out(parameter, &seen) {
                continue;
            }
            // After `TABLES`, `STRUCTURE` and `LIKE` name the type of a row.
            let names_row = is_table && declared.and_then(|it| it.typing.as_ref()).is_some_and(|typing| typing.like);
            let ty =
                if names_row && parameter.ty().is_unknown() { Type::table_of(parameter.ty()) } else { parameter.ty() };
            let ty = self.concrete(&ty, &seen);
            let Some((ty, typing)) = ty.and_then(|ty| Some((ty.clone(), self.typing(&ty)?))) else {
                if is_input && !parameter.is_optional() {
                    return Err(NoCall(format!("the dump does not show which type {name} had")));
                }
                continue;
            };
            let variable = self.declare(name, &typing);
            if direction == Direction::Importing || (is_input && (self.variant != Variant::Fresh || is_table)) {
                self.set(&variable, name, &seen, &ty);
            }
            if direction != Direction::Importing {
                self.add_output(name, &variable, &ty, &seen);
            }
            self.call.arguments.push(TestArgument { name: name.to_lowercase(), variable, direction, is_table });
        }
        Ok(())
    }

    /// Code can ask whether an optional parameter `IS SUPPLIED`, so the test leaves out what the caller left out.
    fn was_left_out(&self, parameter: Variable<'p>, seen: &Seen) -> bool {
        let is_blank = seen.fact.is_none() || (seen.is_initial() && parameter.value().is_none());
        let is_reference = matches!(parameter.ty().shape, Shape::Object(_) | Shape::Data(_));
        parameter.is_optional()
            && match &self.run.caller {
                Some((_, call)) if call.method().is_some() => call.argument(parameter.name()).is_none(),
                _ => seen.fact.is_none() || (is_blank && is_reference),
            }
    }

    /// The global data and selection fields of the program in which the test stands.
    fn set_globals(&mut self) {
        let mut globals: Vec<Variable> = self.reach.read.iter().copied().filter(|it| self.is_own_global(*it)).collect();
        globals.sort_by_key(|global| (global.place().line(), global.name()));
        for global in globals {
            let (seen, ty) = (self.memory.variable(self.index, global.name()), global.ty());
            let is_changed = self.variant == Variant::Fresh && self.reach.written.contains(&global);
            if !is_changed && (self.is_shown(&seen, &ty) || self.variant == Variant::Guessed) {
                self.set(&output::whole(global), global.name(), &seen, &ty);
            }
        }
    }

    fn is_own_global(&self, variable: Variable<'p>) -> bool {
        variable.kind() == VariableKind::Global
            && !variable.is_field_symbol()
            && self.is_inside(variable.place().object())
    }

    /// Whether the test stands in the same program as this object's code. A program can have many includes.
    fn is_inside(&self, object: &Object) -> bool {
        let stack = self.memory.stack;
        let program_of = |object: &Object| {
            stack.frames().find(|(_, run)| run.lies_in(object)).and_then(|(_, run)| run.frame?.program.as_ref())
        };
        let is_same_program = program_of(object).is_none_or(|program| Some(program) == program_of(self.home));
        object == self.home || (self.home.is_procedural() && object.is_procedural() && is_same_program)
    }

    /// Where the release is not known, a trial shows what it lacks.
    fn is_older_than(&self, release: Release) -> bool {
        self.memory.stack.dump.release.is_some_and(|own| own < release)
    }

    fn can_name(&self, class: Class<'p>) -> bool {
        class.is_global() || (self.is_inside(class.object()) && !class.is_for_testing())
    }

    /// Whether the test can use a member of this class. Only a global class can be given a friend from outside.
    fn open(&mut self, class: Class<'p>, visibility: Visibility) -> bool {
        let can_befriend = class.is_global() && class.object() == self.home;
        if visibility != Visibility::Public && can_befriend {
            self.call.friend_of = Some(class.name().to_lowercase());
        }
        visibility == Visibility::Public || can_befriend
    }

    /// Declares a variable under a free name close to the wanted one.
    fn declare(&mut self, wanted: &str, typing: &str) -> String {
        let name = self.free_name(wanted);
        self.call.declarations.push(format!("DATA {name} TYPE {typing}."));
        name
    }

    fn free_name(&mut self, wanted: &str) -> String {
        let wanted = short(wanted).to_lowercase().replace('/', "_");
        let numbered = |number: usize| {
            let suffix = if number == 1 { String::new() } else { number.to_string() };
            wanted.trim_start_matches('_').chars().take(LONGEST_NAME - suffix.len()).collect::<String>() + &suffix
        };
        let name = (1..).map(numbered).find(|name| !self.names.contains(name)).expect("the taken names are finite");
        self.names.push(name.clone());
        name
    }
}

/// Whether the method declares this exception of the application's. It may also declare one of the runtime's.
fn is_own(exception: &str, method: Method) -> bool {
    !exception.starts_with("CX_SY_") && method.signature().exceptions.iter().any(|declared| declared == exception)
}
