//! One of the dump's calls, ready to be made again.

use abap::Direction;
use abap::dump::Dump;
use abap::semantics::Builtin;

#[derive(Debug, Clone, Default)]
pub struct Call {
    pub procedure: String,
    pub way: Way,
    /// Whether it calls the procedure that stopped.
    pub is_innermost: bool,
    /// Those that the procedure declares.
    pub exceptions: Vec<String>,
    pub(super) has_classic_exceptions: bool,
    /// The procedure declares the dump's error. That it raises it is no news: the fault is its caller's.
    pub(super) passes_error_on: bool,
    /// Whether the procedure belongs to the object whose tests it joins.
    pub(super) is_at_home: bool,
    /// Whether any code may call it, and it keeps away from the database and from effects.
    pub(super) is_plain: bool,

    pub(super) declarations: Vec<String>,
    pub(super) preparation: Vec<String>,
    pub(super) callee: Entrance,
    pub(super) arguments: Vec<TestArgument>,
    /// Nearest to the stop first.
    pub(super) outputs: Vec<Observable>,
    /// The class whose private parts the test touches.
    pub(super) friend_of: Option<String>,
    /// The database tables that are replaced by doubles.
    pub(super) tables: Vec<String>,
    /// The same for function modules.
    pub(super) functions: Vec<String>,
    /// The source of each class that stands in for an object.
    pub(super) doubles: Vec<String>,
    /// The inputs that the dump shows in part or not at all.
    pub(super) incomplete: Vec<String>,
}

/// Stands for the test class's name in the source of a call. No literal can hold it.
pub(super) const TEST_CLASS: &str = "\u{1}";
/// Followed by its number, stands for the name of a double in the same way.
pub(super) const DOUBLE: &str = "\u{2}";

/// From which frame a call starts, and what it makes of the dump.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Way {
    pub(super) depth: usize,
    pub(super) variant: Variant,
}

/// In the order in which they are tried.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Variant {
    /// Everything as the dump shows it, with doubles for tables, function modules and objects behind an interface.
    #[default]
    AsShown,
    /// For the releases that have doubles for tables and none for function modules.
    WithoutFunctionDoubles,
    /// Stand-ins for masked values do not keep their sort order.
    Reversed,
    /// With the system's own rows, and with objects of the classes that the dump names.
    WithoutDoubles,
    /// The object is built as the existing tests build it.
    Fixture,
    /// Attributes, global data and CHANGING parameters stay as they start, since the call itself changed them.
    Fresh,
    /// What the dump does not show gets a plausible value, and a table as many rows as it had.
    Guessed,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Entrance {
    /// With its receiver, as in `cut->total`.
    Method(String),
    /// With what stands before the bracket, as in `cut = NEW zcl_a`.
    Constructor(String),
    /// The statement that is the first to use the class.
    ClassConstructor(String),
    #[default]
    Function,
    Subroutine,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct TestArgument {
    pub name: String,
    pub variable: String,
    pub direction: Direction,
    pub is_table: bool,
}

/// A parameter, attribute or global variable in which a test can see what the call did.
#[derive(Debug, Clone)]
pub(super) struct Observable {
    /// As the called code knows it.
    pub name: String,
    pub variable: String,
    pub probes: Vec<Assertable>,
}

/// A part of an output that one assertion can judge.
#[derive(Debug, Clone)]
pub(super) struct Assertable {
    /// Such as `RESULT-PRICE`.
    pub name: String,
    pub variable: String,
    pub kind: ProbeKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum ProbeKind {
    /// `None` for a type that could not be read.
    Elementary(Option<Builtin>),
    Table,
    Reference,
    /// Nothing is known of it but whether it is initial.
    Opaque,
}

impl Variant {
    pub fn others(dump: &Dump) -> impl Iterator<Item = Self> {
        let is_about_order = dump.runtime_error.as_deref().is_some_and(|error| error.contains("SORT_ORDER"));
        let usual = [Self::WithoutDoubles, Self::Fixture, Self::Fresh, Self::Guessed];
        [Self::WithoutFunctionDoubles].into_iter().chain(is_about_order.then_some(Self::Reversed)).chain(usual)
    }
}

impl Call {
    /// What a test can assert, as the called code names it.
    pub fn outputs(&self) -> Vec<&str> {
        self.outputs.iter().map(|output| output.name.as_str()).collect()
    }

    /// Whether it passes everything as it was.
    pub fn is_faithful(&self) -> bool {
        self.incomplete.is_empty()
    }

    /// Lowest first. A test through the public interface outlives a refactoring, but only the same input leads to the
    /// same place.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (!self.is_at_home, self.outputs.is_empty(), !self.is_faithful(), !(self.is_plain && self.is_faithful()))
    }

    pub(super) fn does_the_same(&self, other: &Self) -> bool {
        (&self.preparation, &self.callee, &self.arguments, &self.tables, &self.functions, &self.procedure)
            == (&other.preparation, &other.callee, &other.arguments, &other.tables, &other.functions, &other.procedure)
    }

    /// `exception` is a classic one that is to set the return code to 1.
    pub(super) fn statement(&self, exception: Option<&str>) -> String {
        let returning = self.arguments.iter().find(|argument| argument.direction == Direction::Returning);
        let returning = returning.filter(|_| exception.is_none());
        let passed: Vec<&TestArgument> =
            self.arguments.iter().filter(|a| returning.is_none_or(|r| r.name != a.name)).collect();
        let is_subroutine = self.callee == Entrance::Subroutine;
        let is_bracketed = matches!(self.callee, Entrance::Method(_) | Entrance::Constructor(_));
        let only_inputs =
            exception.is_none() && passed.iter().all(|argument| argument.direction == Direction::Importing);

        let is_bare = is_bracketed && only_inputs;
        let mut section = is_bare.then_some("EXPORTING ");
        let mut lines = Vec::new();
        for wanted in ["EXPORTING ", "IMPORTING ", "TABLES ", "USING ", "CHANGING ", "RECEIVING "] {
            for TestArgument { name, variable, .. } in passed.iter().filter(|a| a.section(is_subroutine) == wanted) {
                let indent = " ".repeat(if is_bare { 0 } else { wanted.len() });
                let keyword = if section.replace(wanted) == Some(wanted) { &indent } else { wanted };
                let formal = if is_subroutine { String::new() } else { format!("{name} = ") };
                lines.push(format!("{keyword}{formal}{variable}"));
            }
        }
        lines.extend(exception.map(|name| format!("EXCEPTIONS {name} = 1")));
        let (arguments, name) = (laid_out(&lines), &self.procedure);
        match &self.callee {
            Entrance::Method(method) => {
                let returned = returning.map(|result| format!("{} = ", result.variable)).unwrap_or_default();
                format!("{returned}{method}({arguments} ).")
            }
            Entrance::Constructor(creation) => format!("{creation}({arguments} )."),
            Entrance::ClassConstructor(first_use) => first_use.clone(),
            Entrance::Function => format!("CALL FUNCTION '{name}'{arguments}."),
            Entrance::Subroutine => format!("PERFORM {}{arguments}.", name.to_lowercase()),
        }
    }
}

impl TestArgument {
    fn section(&self, is_subroutine: bool) -> &'static str {
        match self.direction {
            _ if self.is_table => "TABLES ",
            Direction::Importing if is_subroutine => "USING ",
            Direction::Importing => "EXPORTING ",
            Direction::Exporting => "IMPORTING ",
            Direction::Changing => "CHANGING ",
            Direction::Returning => "RECEIVING ",
        }
    }
}

/// One argument stays on the line of its call, and several get a line each.
pub(super) fn laid_out(arguments: &[String]) -> String {
    let separator = if arguments.len() == 1 { " " } else { "\n  " };
    arguments.iter().map(|argument| format!("{separator}{argument}")).collect()
}
