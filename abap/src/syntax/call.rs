//! Calls of methods, constructors, function modules and subroutines, with their arguments.

use std::ops::Range;

use super::parser::Parser;
use super::{Expr, ExprKind, Slot, Usage};

#[derive(Debug, Clone)]
pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Argument>,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Callee {
    /// A method of the class itself, or a built-in function.
    Own(String),
    /// `reference->name`, also with `me` and `super`.
    Method(Expr, String),
    Static(String, String),
    /// Makes an instance. The class is `None` where the target's type decides.
    New(Option<String>),
    Function(String),
    Form {
        name: String,
        program: Option<String>,
    },
    Event(String),
    /// Only the running program knows. These operands decide.
    Dynamic(Vec<Expr>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Argument {
    pub name: Option<String>,
    pub passing: Passing,
    pub value: Expr,
}

/// As the caller writes it. `USING` counts as exporting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Exporting,
    Importing,
    Changing,
    Tables,
    Receiving,
    Exceptions,
}

const BUILTIN: &str = "ABS ACOS ASIN ATAN BOOLC BOOLX CEIL CHARLEN CMAX CMIN CONCAT_LINES_OF CONDENSE CONTAINS \
    CONTAINS_ANY_NOT_OF CONTAINS_ANY_OF COS COSH COUNT COUNT_ANY_NOT_OF COUNT_ANY_OF DBMAXLEN DISTANCE ESCAPE EXP FIND \
    FIND_ANY_NOT_OF FIND_ANY_OF FIND_END FLOOR FRAC FROM_MIXED INSERT IPOW LINES LINE_EXISTS LINE_INDEX LOG LOG10 MATCH \
    MATCHES NMAX NMIN NUMOFCHAR REPEAT REPLACE RESCALE REVERSE ROUND SEGMENT SHIFT_LEFT SHIFT_RIGHT SIGN SIN SINH SQRT \
    STRLEN SUBSTRING SUBSTRING_AFTER SUBSTRING_BEFORE SUBSTRING_FROM SUBSTRING_TO TAN TANH TO_LOWER TO_MIXED TO_UPPER \
    TRANSLATE TRUNC UTCLONG_ADD UTCLONG_CURRENT UTCLONG_DIFF XSDBOOL XSTRLEN CHAR_OFF BIT-SET";

impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        self.callee == other.callee && self.arguments == other.arguments
    }
}

impl Call {
    /// What it passes under this name.
    pub fn argument(&self, parameter: &str) -> Option<&Expr> {
        let mut passed = self.arguments.iter().filter(|argument| argument.passing != Passing::Exceptions);
        passed.find(|argument| argument.name.as_deref() == Some(parameter)).map(|argument| &argument.value)
    }

    /// The names after `EXCEPTIONS`.
    pub fn exceptions(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter(|a| a.passing == Passing::Exceptions).filter_map(|a| a.name.as_deref())
    }

    /// Whether it has the name of a built-in function. A method of the same name would hide that.
    pub fn is_builtin(&self) -> bool {
        matches!(&self.callee, Callee::Own(name) if BUILTIN.split(' ').any(|builtin| builtin == name))
    }
}

impl Callee {
    pub(super) fn of(method: Expr) -> Option<Self> {
        Some(match method.kind {
            ExprKind::Name(name) => Self::Own(name),
            ExprKind::Attribute(reference, name) => Self::Method(*reference, name),
            ExprKind::Static(class, name) => Self::Static(class, name),
            ExprKind::Dynamic(_) => Self::Dynamic(vec![method]),
            _ => return Some(Self::Own(method.path().filter(|path| path == "BIT-SET")?)),
        })
    }

    pub(super) fn operands(&self) -> &[Expr] {
        match self {
            Self::Method(reference, _) => std::slice::from_ref(reference),
            Self::Dynamic(operands) => operands,
            _ => &[],
        }
    }
}

impl Parser<'_> {
    /// Reads the brackets at the cursor as the arguments of a call that began at `start`.
    pub fn call_of(&mut self, start: usize, callee: Callee) -> Option<Expr> {
        self.expect("(")?;
        let takes_condition = matches!(&callee, Callee::Own(name) if ["BOOLC", "XSDBOOL", "BOOLX"].contains(&&**name));
        let is_named = self.is_at(1, "=") || (self.passing().is_some() && !self.is_at(1, ")"));
        let mut arguments = Vec::new();
        if takes_condition || !(is_named || self.is(")")) {
            let value = if takes_condition { self.condition()? } else { self.value()? };
            arguments.push(Argument { name: None, passing: Passing::Exporting, value });
        }
        arguments.extend(self.arguments()?);
        self.expect(")")?;
        Some(self.call(start, callee, arguments))
    }

    fn call(&self, start: usize, callee: Callee, arguments: Vec<Argument>) -> Expr {
        self.node(start, ExprKind::Call(Call { callee, arguments, span: self.span_from(start) }.into()))
    }

    fn passing(&self) -> Option<Passing> {
        match self.word().filter(|_| !self.is_at(1, "="))? {
            "EXPORTING" => Some(Passing::Exporting),
            "IMPORTING" => Some(Passing::Importing),
            "CHANGING" => Some(Passing::Changing),
            "TABLES" => Some(Passing::Tables),
            "RECEIVING" => Some(Passing::Receiving),
            "EXCEPTIONS" => Some(Passing::Exceptions),
            _ => None,
        }
    }

    /// Each `name = value`, with the keywords between them.
    fn arguments(&mut self) -> Option<Vec<Argument>> {
        let (mut arguments, mut passing) = (Vec::new(), Passing::Exporting);
        while let Some(word) = self.word() {
            let (start, section) = (self.at, self.passing());
            self.at += 1;
            let (name, passing, value) = match word {
                _ if section.is_some() => {
                    passing = section?;
                    continue;
                }
                _ if self.eat("=") => (Some(word.to_owned()), passing, self.value()?),
                "PARAMETER-TABLE" | "EXCEPTION-TABLE" => (None, Passing::Changing, self.value()?),
                "MESSAGE" if passing == Passing::Exceptions => (None, Passing::Importing, self.operand()?),
                _ if passing == Passing::Exceptions => {
                    (Some(word.to_owned()), passing, self.node(start, ExprKind::Number("1".into())))
                }
                _ => {
                    self.at = start;
                    break;
                }
            };
            arguments.push(Argument { name, passing, value });
        }
        Some(arguments)
    }

    fn finish_call(&mut self, start: usize, callee: Callee) -> Option<()> {
        let arguments = self.arguments()?;
        self.push(Slot::Call, Usage::Read, self.call(start, callee, arguments));
        Some(())
    }

    /// What follows `CALL METHOD`.
    pub fn method_call(&mut self) -> Option<()> {
        let start = self.at;
        let method = self.operand()?;
        if method.call().is_none() {
            return self.finish_call(start, Callee::of(method)?);
        }
        self.push(Slot::Call, Usage::Read, method);
        Some(())
    }

    /// What follows `CALL FUNCTION`.
    pub fn function_call(&mut self) -> Option<()> {
        let start = self.at;
        let name = self.operand()?;
        let callee = match name.constant() {
            Some(name) => Callee::Function(name.trim().to_uppercase()),
            None => Callee::Dynamic(vec![name]),
        };
        let with_operand =
            ["DESTINATION IN GROUP", "DESTINATION", "STARTING NEW TASK", "IN BACKGROUND UNIT", "IN REMOTE SESSION"];
        let alone = ["IN UPDATE TASK", "IN BACKGROUND TASK", "AS SEPARATE UNIT", "ON END OF TASK", "KEEPING TASK"];
        loop {
            if with_operand.into_iter().chain(["CALLING", "PERFORMING"]).any(|words| self.keyword(words).is_some()) {
                let operand = self.operand()?;
                self.push(Slot::Other, Usage::Read, operand);
            } else if !alone.into_iter().any(|words| self.keyword(words).is_some()) {
                return self.finish_call(start, callee);
            }
        }
    }

    /// What follows `PERFORM`.
    pub fn form_call(&mut self) -> Option<()> {
        let start = self.at;
        let mut names = vec![self.name_or_dynamic()?];
        if self.is_glued(0) && self.eat("(") {
            names.push(self.name_or_dynamic().filter(|_| self.eat(")"))?);
        } else if self.keyword("IN PROGRAM").is_some() && !self.is_done() && !self.is("IF") && !self.is("USING") {
            names.push(self.name_or_dynamic()?);
        }
        let callee = match names.iter().map(Expr::name).collect::<Option<Vec<_>>>() {
            Some(fixed) => Callee::Form { name: fixed[0].to_owned(), program: fixed.get(1).map(|&name| name.into()) },
            None => Callee::Dynamic(names),
        };
        let (mut arguments, mut passing) = (Vec::new(), None);
        while !self.is_done() {
            if ["IF FOUND", "ON COMMIT", "ON ROLLBACK"].into_iter().any(|words| self.keyword(words).is_some()) {
                continue;
            }
            let sections =
                [("USING", Passing::Exporting), ("CHANGING", Passing::Changing), ("TABLES", Passing::Tables)];
            match sections.into_iter().find(|(word, _)| self.eat(word)) {
                Some((_, section)) => passing = Some(section),
                None => arguments.push(Argument { name: None, passing: passing?, value: self.value()? }),
            }
        }
        self.push(Slot::Call, Usage::Read, self.call(start, callee, arguments));
        Some(())
    }

    /// What follows the target of `CREATE OBJECT`, or `RAISE EXCEPTION`: the class and the constructor's arguments.
    pub fn creation(&mut self) -> Option<()> {
        let start = self.at.min(self.tokens.len() - 1);
        let class = if self.keyword("TYPE").is_some() { Some(self.name_or_dynamic()?) } else { None };
        let callee = match class {
            Some(class) if class.name().is_none() => Callee::Dynamic(vec![class]),
            class => Callee::New(class.and_then(|class| class.path())),
        };
        if self.keyword("USING MESSAGE").is_none() && self.keyword("MESSAGE").is_some() {
            self.attempt(Self::message_number);
            while !self.is_done() && !self.is("EXPORTING") {
                ["ID", "TYPE", "NUMBER", "WITH"].into_iter().find_map(|word| self.keyword(word));
                let operand = self.value()?;
                self.push(Slot::Other, Usage::Read, operand);
            }
        }
        self.finish_call(start, callee)
    }

    /// What follows `RAISE EVENT`.
    pub fn event_call(&mut self) -> Option<()> {
        let start = self.at;
        let name = self.take_name()?;
        self.finish_call(start, Callee::Event(name))
    }

    /// A call of code that cannot be followed, such as a BAdI's.
    pub fn foreign_call(&mut self) -> Option<()> {
        let start = self.at;
        let callee = Callee::Dynamic(vec![self.operand()?]);
        self.finish_call(start, callee)
    }

    pub fn name_or_dynamic(&mut self) -> Option<Expr> {
        if self.is("(") {
            return self.operand();
        }
        let start = self.at;
        let name = self.take_name()?;
        Some(self.node(start, ExprKind::Name(name)))
    }
}
