//! Builds a class with its dump, and reads the verdict. In a source, `>>` marks the line that dumped,
//! and `^^` the call that led there.

use std::collections::BTreeMap;
use std::sync::Mutex;

use abap::dump::{Dump, Frame, SourceLine, Value, Variable};
use abap::semantics::Program;
use abap::syntax::{Statement, Tree};
use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};
use engines::{Briefing, Conclusion, Draft, MissingRow, Objection, Suspect, Verdict};

use super::bench::{Bench, Script};
pub use crate::shop::{number, shop, structure, table, text};

pub const ZERO_DIVIDE: &str = "COMPUTE_INT_ZERODIVIDE";
pub const UNASSIGNED: &str = "GETWA_NOT_ASSIGNED";
pub const NO_LINE: &str = "ITAB_LINE_NOT_FOUND";
pub const SHORTDUMP: &str = "RAISE_SHORTDUMP";

pub struct Scene {
    pub dump: Dump,
    pub script: Script,
    suspect: Suspect,
    objects: BTreeMap<Object, Sources>,
    objections: Vec<Objection>,
}

pub struct Fix {
    pub cause: String,
    pub behaviour_change: String,
    /// The whole include, fixed.
    pub source: String,
    pub test: String,
}

/// RUN divides, and is called with 12 and 0.
pub fn sharing(body: &str) -> Scene {
    let members = "METHODS run IMPORTING total TYPE i heads TYPE i RETURNING VALUE(result) TYPE i.";
    Scene::new(ZERO_DIVIDE, &shop(members, body)).with("TOTAL", number("12")).with("HEADS", number("0"))
}

/// RUN, below this comment, looks for an item that the prices lack.
pub fn pricing(error: &str, comment: &str, body: &str) -> Scene {
    let members = format!(
        "\"! {comment}\nMETHODS run IMPORTING prices TYPE ty_prices item TYPE ty_price-item RETURNING VALUE(result) TYPE i."
    );
    Scene::new(error, &shop(&members, body)).with("PRICES", prices()).with("ITEM", text("MILK"))
}

impl Scene {
    pub fn new(error: &str, marked: &str) -> Self {
        let source = marked.replace(">> ", "").replace("^^ ", "");
        let holder = object(ObjectKind::Class, "ZCL_SHOP");
        let program = Program::of(&holder, &main(&source));
        let marks = [(">> ", 2), ("^^ ", 1)].into_iter().filter_map(|(mark, number)| {
            let line = marked.lines().position(|line| line.contains(mark))? as u32 + 1;
            let method = program.procedures_in(&holder).into_iter().rfind(|method| method.lines().contains(&line))?;
            let own = Frame {
                number,
                line: Some(line - method.lines().start() + 1),
                ..frame(method.class()?.name(), method.name())
            };
            Some((own, method.lines()))
        });
        let (stack, lines): (Vec<Frame>, Vec<_>) = marks.unzip();
        let top = stack.first().expect("a line in a method is marked").clone();
        let shown = source.lines().skip(*lines[0].start() as usize - 1).take(lines[0].clone().count());
        let dump = Dump {
            runtime_error: Some(error.into()),
            program: top.program,
            include: top.include,
            line: top.line,
            procedure: top.procedure,
            source: shown
                .zip(1..)
                .map(|(text, number)| SourceLine { number, text: text.into(), stop: Some(number) == top.line })
                .collect(),
            stack_depth: Some(top.number),
            stack,
            ..Dump::default()
        };
        Self::about(ObjectKind::Class, &top.class.unwrap(), &source, dump)
    }

    pub fn about(kind: ObjectKind, name: &str, source: &str, dump: Dump) -> Self {
        let suspect = Suspect { object: object(kind.clone(), name), changed_since_dump: false };
        Self { dump, script: Script::default(), suspect, objects: BTreeMap::new(), objections: Vec::new() }
            .beside(kind, name, source)
    }

    /// Adds a variable to the frame that stopped, or gives it another value.
    pub fn with(self, name: &str, value: Value) -> Self {
        self.in_frame(0, name, value)
    }

    pub fn in_frame(mut self, depth: usize, name: &str, value: Value) -> Self {
        let variables = &mut self.dump.stack[depth].variables;
        variables.retain(|variable| variable.name != name);
        variables.push(Variable { name: name.into(), value });
        self
    }

    pub fn beside(mut self, kind: ObjectKind, name: &str, source: &str) -> Self {
        self.objects.insert(object(kind, name), main(source));
        self
    }

    /// Makes the marked source the local classes of this ZCL_SHOP, whose RUN called their first method.
    pub fn inside(mut self, global: &str) -> Self {
        let first_line =
            self.source().as_str().lines().position(|line| line.trim().starts_with("METHOD ")).unwrap() as u32 + 1;
        let mut sources = main(global);
        sources.set(Include::Implementations, self.source().clone());
        self.suspect.object = object(ObjectKind::Class, "ZCL_SHOP");
        self.objects = BTreeMap::from([(self.suspect.object.clone(), sources)]);
        self.dump.include = Some(format!("{:=<30}CCIMP", "ZCL_SHOP"));
        self.dump.line = self.dump.line.map(|line| line + first_line - 1);
        self.dump.source.clear();
        self.dump.stack[0].include = self.dump.include.clone();
        self.dump.stack[0].line = self.dump.line;
        self.dump.stack.push(Frame { number: 1, line: Some(2), ..frame("ZCL_SHOP", "RUN") });
        self
    }

    pub fn changed_to(mut self, source: &str) -> Self {
        self.suspect.changed_since_dump = true;
        self.objects.insert(self.suspect.object.clone(), main(source));
        self
    }

    pub fn refused(mut self, objection: Objection) -> Self {
        self.objections.push(objection);
        self
    }

    pub fn conclusion(&self) -> Conclusion {
        let briefing = Briefing {
            dump: abap::values::Masked::made_up(self.dump.clone()),
            suspects: vec![self.suspect.clone()],
            test_class: "LTC_CASE".into(),
        };
        let (objects, script) = (self.objects.clone(), self.script.clone());
        Bench { briefing, objects, script, objections: Mutex::new(self.objections.clone().into()) }.conclusion()
    }

    /// The proposal.
    #[track_caller]
    pub fn fix(&self) -> Fix {
        let Conclusion { cause, verdict, .. } = self.conclusion();
        let Verdict::CodeFix { draft, behaviour_change } = verdict else {
            panic!("{verdict:?}: {cause}\n{}", self.source())
        };
        Fix { cause, behaviour_change, source: self.fixed(&draft), test: draft.test.unwrap_or_default() }
    }

    /// The whole include that the draft changes first.
    pub fn fixed(&self, draft: &Draft) -> String {
        let fixed = self.objects[&draft.target.object].edited(&draft.target.edits).unwrap();
        let source = fixed.get(draft.target.edits[0].include).to_string();
        let is_known = |statement: &Statement| statement.kind != abap::syntax::Kind::Unknown;
        assert!(draft.test.is_none() || Tree::parse(&source).statements().iter().all(is_known), "{source}");
        assert!(source.lines().all(|line| line.chars().count() <= 255), "{source}");
        source
    }

    #[track_caller]
    pub fn missing_row(&self) -> MissingRow {
        match self.conclusion() {
            Conclusion { verdict: Verdict::DataFix(row), .. } => row,
            other => panic!("{other:?}\n{}", self.source()),
        }
    }

    #[track_caller]
    pub fn assert_unsure(&self, reason: &str) {
        let Conclusion { cause, verdict, .. } = self.conclusion();
        assert!(
            verdict == Verdict::Unsure && cause.contains(reason),
            "not {reason:?}, but {verdict:?}: {cause}\n{}",
            self.source()
        );
    }

    fn source(&self) -> &Source {
        self.objects[&self.suspect.object].get(Include::Main)
    }
}

impl Fix {
    /// Compares statements, so that layout and letter case do not count.
    #[track_caller]
    pub fn assert_code(&self, expected: &str) {
        assert!(has_code(&self.source, expected), "no {expected:?} in:\n{}", self.source);
    }

    #[track_caller]
    pub fn assert_test(&self, expected: &str) {
        assert!(has_code(&self.test, expected), "no {expected:?} in:\n{}", self.test);
    }
}

pub fn prices() -> Value {
    table(&[&["TEA", "3"], &["RICE", "2"]])
}

/// Whether the source holds this code, whatever its layout and letter case.
pub fn has_code(source: &str, code: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>().to_uppercase();
    let statements: String = Tree::parse(source).statements().iter().map(|own| own.normal() + ".").collect();
    squeezed(&statements).contains(&squeezed(code))
}

fn frame(class: &str, method: &str) -> Frame {
    Frame {
        kind: Some("METHOD".into()),
        program: Some(format!("{class:=<30}CP")),
        include: Some(format!("{class:=<30}CM001")),
        class: Some(class.into()),
        procedure: Some(method.into()),
        ..Frame::default()
    }
}

fn object(kind: ObjectKind, name: &str) -> Object {
    Object { kind, name: ObjectName::new(name).unwrap() }
}

fn main(source: &str) -> Sources {
    Sources::from_iter([(Include::Main, Source::new(source))])
}
