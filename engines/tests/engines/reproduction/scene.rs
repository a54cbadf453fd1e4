//! Builds sources with a dump. In a procedure, `>>` marks the statement at which its frame stood.

use abap::dump::{Dump, Frame, Value, Variable};
use abap::semantics::Program;
use abap::syntax::Tree;
use abap::values::Masked;
use abap::{Include, Object, ObjectKind};
use engines::Briefing;
use engines::reproduction::{self, Call, Expected, NoCall, Test};

pub use crate::shop::*;

#[derive(Clone)]
pub struct Scene {
    pub dump: Dump,
    files: Vec<(String, String)>,
    home: Option<Object>,
}

/// It stopped in RUN of this ZCL_SHOP.
pub fn in_shop(members: &str, body: &str) -> Scene {
    Scene::of(&[("zcl_shop.clas.abap", &shop(members, body))]).frame("ZCL_SHOP=>RUN")
}

impl Scene {
    /// The files have abapGit's names.
    pub fn of(files: &[(&str, &str)]) -> Self {
        let dump = Dump { runtime_error: Some("COMPUTE_INT_ZERODIVIDE".into()), ..Dump::default() };
        files.iter().fold(Self { dump, files: Vec::new(), home: None }, |scene, (name, text)| scene.beside(name, text))
    }

    pub fn beside(mut self, file: &str, text: &str) -> Self {
        self.files.push((file.into(), text.into()));
        self
    }

    /// Adds the next frame further out. The test joins the object of the first.
    pub fn frame(mut self, title: &str) -> Self {
        let program = self.program();
        let mut procedures = program.objects().flat_map(|object| program.procedures_in(object));
        let is_it = |name: &str, full: String| name == title || full == title;
        let procedure = procedures.find(|it| is_it(it.name(), it.title())).unwrap_or_else(|| panic!("no {title}"));
        let (object, lines) = (procedure.object(), procedure.lines());
        let file = self.files.iter().find(|(name, _)| *name == object.file_name(procedure.include())).unwrap();
        let mut marked = file.1.lines().zip(1..).filter(|(text, line)| text.contains(">> ") && lines.contains(line));
        let line = marked.next().unwrap_or_else(|| panic!("no line of {title} is marked")).1;
        let (name, pool) = (object.name.as_str(), format!("{:=<30}", object.name.as_str()));
        let (main, include, line) = match (&object.kind, procedure.include()) {
            (ObjectKind::Class, Include::Main) => (pool.clone() + "CP", pool + "CM001", line - lines.start() + 1),
            (ObjectKind::Class, _) => (pool.clone() + "CP", pool + "CCIMP", line),
            (ObjectKind::FunctionModule { group }, _) => (format!("SAPL{group}"), format!("L{group}U01"), line),
            _ => (name.into(), name.into(), line),
        };
        self.home = self.home.or(Some(object.clone()));
        self.dump.stack.push(Frame {
            program: Some(main),
            include: Some(include),
            line: Some(line),
            class: procedure.class().map(|class| class.name().into()),
            procedure: Some(procedure.name().into()),
            ..Frame::default()
        });
        self
    }

    /// Adds a variable to the frame that was added last.
    pub fn with(mut self, name: &str, value: Value) -> Self {
        self.last_frame().variables.push(Variable { name: name.into(), value });
        self
    }

    pub fn last_frame(&mut self) -> &mut Frame {
        self.dump.stack.last_mut().unwrap()
    }

    pub fn calls(&self) -> Result<Vec<Call>, NoCall> {
        reproduction::calls(&self.dump, &self.program(), self.home.as_ref().unwrap())
    }

    pub fn briefing(&self) -> Briefing {
        Briefing { dump: Masked::made_up(self.dump.clone()), suspects: Vec::new(), test_class: "LTC_CASE".into() }
    }

    /// That of the likeliest call.
    #[track_caller]
    pub fn test(&self, expected: &Expected) -> Test {
        reproduction::write(&self.briefing(), &self.calls().unwrap()[0], expected).unwrap()
    }

    /// The source for each call, in the order in which they are tried.
    #[track_caller]
    pub fn sources(&self) -> Vec<String> {
        let write = |call| reproduction::write(&self.briefing(), call, &Expected::Open).unwrap().source;
        let sources: Vec<String> = self.calls().unwrap().iter().map(write).collect();
        for source in &sources {
            assert!(source.lines().all(|line| line.chars().count() <= 255), "{source}");
            assert!(
                Tree::parse(source).statements().iter().all(|it| it.kind != abap::syntax::Kind::Unknown),
                "{source}"
            );
        }
        sources
    }

    /// The first test has these statements in a row.
    #[track_caller]
    pub fn assert_first(&self, expected: &str) -> &Self {
        assert_has(&self.sources()[0], expected);
        self
    }

    /// A test that is tried after the first has them.
    #[track_caller]
    pub fn assert_later(&self, expected: &str) -> &Self {
        let sources = self.sources();
        assert!(
            sources[1..].iter().any(|source| has(source, expected)),
            "no {expected:?} in:\n{}",
            sources.join("\n\n")
        );
        self
    }

    #[track_caller]
    pub fn assert_no_call(&self, reason: &str) {
        let NoCall(found) = self.calls().map(|_| self.sources()).unwrap_err();
        assert!(found.contains(reason), "not {reason:?}, but {found:?}");
    }

    fn program(&self) -> Program {
        let texts: Vec<String> = self.files.iter().map(|(_, text)| text.replace(">> ", "")).collect();
        let mut program = Program::default();
        program.add_files(self.files.iter().zip(&texts).map(|((name, _), text)| (name.as_str(), text.as_str())), false);
        program
    }
}

#[track_caller]
pub fn assert_has(source: &str, expected: &str) {
    assert!(has(source, expected), "no {expected:?} in:\n{source}");
}

/// Compares statements, so that layout and letter case do not count.
pub fn has(source: &str, expected: &str) -> bool {
    let normal =
        |text| Tree::parse(text).statements().iter().map(|it| format!("\n{}.", it.normal())).collect::<String>();
    normal(source).contains(&normal(expected))
}
