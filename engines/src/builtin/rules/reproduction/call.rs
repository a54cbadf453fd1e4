//! One of the dump's calls, ready to be made again.

use abap::Direction;

use crate::builtin::rules::types::Shape;

#[derive(Clone, Default)]
pub(in crate::builtin::rules) struct Call {
    pub(super) procedure: String,
    pub(super) declarations: Vec<String>,
    pub(super) preparation: Vec<String>,
    pub(super) callee: Callee,
    pub(super) arguments: Vec<Argument>,
    pub(super) result: Option<Outcome>,
    /// Those that the procedure declares.
    pub(super) exceptions: Vec<String>,
    /// The class whose private parts the test touches.
    pub(super) friend_of: Option<String>,
    /// The database tables that are replaced by empty ones.
    pub(super) doubled: Vec<String>,
    /// The inputs that the dump shows in part or not at all.
    pub(super) incomplete: Vec<String>,
    pub(super) has_whole_object: bool,
    pub(super) is_public: bool,
    pub(super) is_innermost: bool,
    pub(super) stays_inside: bool,
}

#[derive(Clone, Default)]
pub(super) enum Callee {
    /// With its receiver, as in `cut->total`.
    Method(String),
    /// With what stands before the bracket, as in `DATA(cut) = NEW zcl_a`.
    Constructor(String),
    #[default]
    Function,
    Subroutine {
        program: String,
    },
}

#[derive(Clone)]
pub(super) struct Argument {
    pub name: String,
    pub variable: String,
    pub direction: Direction,
    pub is_table: bool,
}

/// The variable or attribute in which a test can see what the call did.
#[derive(Clone)]
pub(super) struct Outcome {
    /// As the called code knows it.
    pub name: String,
    pub variable: String,
    pub shape: Shape,
}

impl Call {
    /// Whether it passes everything as it was.
    pub fn is_faithful(&self) -> bool {
        self.incomplete.is_empty()
    }

    /// Releases before 7.51 have no test doubles for tables.
    pub(super) fn with_and_without_doubles(self) -> impl Iterator<Item = Self> {
        let without = (!self.doubled.is_empty()).then(|| Self { doubled: Vec::new(), ..self.clone() });
        [self].into_iter().chain(without)
    }

    /// `exception` is a classic one that is to set the return code to 1.
    pub(super) fn statement(&self, exception: Option<&str>) -> String {
        let returning = self.arguments.iter().find(|argument| argument.direction == Direction::Returning);
        let returning = returning.filter(|_| exception.is_none());
        let passed: Vec<&Argument> =
            self.arguments.iter().filter(|a| returning.is_none_or(|r| r.name != a.name)).collect();
        let is_subroutine = matches!(self.callee, Callee::Subroutine { .. });
        let is_bracketed = matches!(self.callee, Callee::Method(_) | Callee::Constructor(_));
        let only_inputs =
            exception.is_none() && passed.iter().all(|argument| argument.direction == Direction::Importing);

        let mut section = (is_bracketed && only_inputs).then_some("EXPORTING ");
        let mut lines = Vec::new();
        for wanted in ["EXPORTING ", "IMPORTING ", "TABLES ", "USING ", "CHANGING ", "RECEIVING "] {
            for Argument { name, variable, .. } in passed.iter().filter(|a| a.section(is_subroutine) == wanted) {
                let keyword = if section.replace(wanted) == Some(wanted) { "" } else { wanted };
                lines.push(if is_subroutine {
                    format!("{keyword}{variable}")
                } else {
                    format!("{keyword}{name} = {variable}")
                });
            }
        }
        lines.extend(exception.map(|name| format!("EXCEPTIONS {name} = 1")));
        let (arguments, name) = (laid_out(&lines), &self.procedure);
        match &self.callee {
            Callee::Method(method) => {
                let returned = returning.map(|result| format!("{} = ", result.variable)).unwrap_or_default();
                format!("{returned}{method}({arguments} ).")
            }
            Callee::Constructor(creation) => format!("{creation}({arguments} )."),
            Callee::Function => format!("CALL FUNCTION '{name}'{arguments}."),
            Callee::Subroutine { program } => {
                format!("PERFORM {} IN PROGRAM {program}{arguments}.", name.to_lowercase())
            }
        }
    }
}

impl Argument {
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
    let separator = if arguments.len() == 1 { " " } else { "\n      " };
    arguments.iter().map(|argument| format!("{separator}{argument}")).collect()
}
