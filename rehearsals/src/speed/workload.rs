//! The code that a timed case is about: a repository or generated classes, with faults planted in the largest class.

use std::path::{Path, PathBuf};

use abap::semantics::{Need, Program};
use abap::syntax::{Kind, Tree};
use abap::{Include, Object};
use anyhow::{Context, Result};

use crate::repairs::files::{self, Files};
use crate::rig::{Rig, classrun};

/// A first dump, and a second one in the same code.
pub const TRIGGERS: [&str; 2] = ["zcl_speed_first", "zcl_speed_second"];
const FAULTS: [&str; 2] = ["speed_share_first", "speed_share_second"];
/// How many classes each generated one calls.
const FAN_OUT: usize = 4;
const LINES_OF_CALLED_CLASS: usize = 200;

pub struct Workload {
    /// The class that dumps.
    pub target: Object,
    files: Files,
    libraries: Vec<PathBuf>,
}

impl Workload {
    pub fn of_repository(folder: &Path, libraries: &[PathBuf]) -> Result<Self> {
        let files = files::read(folder)?;
        let size = |class: &Object| -> usize {
            class.includes().iter().filter_map(|part| files.get(&class.file_name(*part))).map(String::len).sum()
        };
        // A class with tests makes the trial run existing code, and so read and copy it.
        let has_tests = |class: &Object| files.contains_key(&class.file_name(Include::TestClasses));
        let classes = files.keys().filter_map(|file| files::class_part(file)).map(|(class, _)| class);
        let target = classes.max_by_key(|class| (has_tests(class), size(class)));
        let target = target.with_context(|| format!("{} holds no class", folder.display()))?;
        let libraries = libraries.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
        Self { target, files, libraries }.with_faults("")
    }

    /// A class of this many lines, whose faulty methods call a tree of that many other classes.
    pub fn generated(lines: usize, classes: usize) -> Result<Self> {
        let file = |number| {
            let called = (FAN_OUT * number + 1..=FAN_OUT * (number + 1)).filter(|called| *called <= classes);
            let lines = if number == 0 { lines } else { LINES_OF_CALLED_CLASS };
            (format!("zcl_speed_{number}.clas.abap"), generated_class(number, lines, called))
        };
        let (target, files) = (crate::rig::class("zcl_speed_0")?, (0..=classes).map(file).collect());
        Self { target, files, libraries: Vec::new() }.with_faults(" + step_0( total )")
    }

    pub async fn lab(&self, program: &Path) -> Result<Rig> {
        let libraries = Vec::from_iter(self.libraries.iter().map(|folder| folder.to_string_lossy()));
        let arguments = Vec::from_iter(libraries.iter().flat_map(|folder| ["--lib", folder]));
        Rig::with_sources(program, &Vec::from_iter(&self.files), &arguments).await
    }

    pub fn lines(&self) -> usize {
        self.target.includes().iter().filter_map(|part| self.text(*part)).map(|text| text.lines().count()).sum()
    }

    /// How many includes a copy of the target fills, with the new test.
    pub fn texts_of_copy(&self) -> usize {
        let has_code = |part| self.text(part).is_some_and(|text| !Tree::parse(text).statements().is_empty());
        self.target.includes().iter().filter(|&&part| part == Include::TestClasses || has_code(part)).count()
    }

    /// The code that the target's tests and a faulty method can run, by how many calls away it is. A trial must have
    /// read it to know where fences belong, and learns each level's names only from the level before.
    pub fn levels(&self) -> Vec<Vec<Object>> {
        let mut whole = Program::default();
        whole.add_files(self.files.iter().map(|(name, text)| (name.as_str(), text.as_str())), false);
        let (mut known, mut levels) = (Program::default(), vec![vec![self.target.clone()]]);
        while let Some(level) = levels.last().filter(|level| !level.is_empty()) {
            level.iter().for_each(|object| whole.sources(object).into_iter().for_each(|text| known.add(object, text)));
            let mut run = known.procedures_in(&self.target);
            run.retain(|one| {
                one.name().eq_ignore_ascii_case(FAULTS[0]) || one.class().is_some_and(|class| class.is_for_testing())
            });
            let classes = known.lacks(&run).into_iter().filter(|need| matches!(need, Need::Class(_)));
            levels.push(classes.filter_map(|need| Some(whole.class(need.name().as_str())?.object().clone())).collect());
        }
        levels[1..levels.len() - 1].to_vec()
    }

    fn text(&self, include: Include) -> Option<&String> {
        self.files.get(&self.target.file_name(include))
    }

    /// Each is a division by zero whose right result is documented, so that the rules can prove a fix.
    fn with_faults(mut self, addend: &str) -> Result<Self> {
        let file = self.target.file_name(Include::Main);
        let text = self.files.get(&file).with_context(|| format!("there is no {file}"))?;
        let tree = Tree::parse(text);
        let is_public = |statement: &&abap::syntax::Statement| {
            statement.kind == Kind::Section && statement.tokens()[0].is("PUBLIC")
        };
        let public = tree.statements().iter().find(is_public);
        let end = tree.statements().iter().rfind(|statement| statement.kind == Kind::EndClass);
        let (public, end) = public.zip(end).with_context(|| format!("{file} has no public section"))?;
        let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
        let bodies = FAULTS.map(|method| {
            format!("  METHOD {method}.\n    DATA(sum) = total{addend}.\n    result = sum / heads.\n  ENDMETHOD.")
        });
        lines.insert(*end.lines.start() as usize - 1, bodies.join("\n"));
        for (method, trigger) in FAULTS.iter().zip(TRIGGERS) {
            let signature = "IMPORTING total TYPE i heads TYPE i RETURNING VALUE(result) TYPE i";
            let declaration =
                format!("    \"! Returns 0 if there are no heads.\n    CLASS-METHODS {method} {signature}.");
            lines.insert(*public.lines.end() as usize, declaration);
            let call = format!("out->write( {}=>{method}( total = 12 heads = 0 ) ).", self.target);
            self.files.insert(format!("{trigger}.clas.abap"), classrun(trigger, &call));
        }
        self.files.insert(file, lines.join("\n"));
        Ok(self)
    }
}

/// Its first method calls the first of each of these classes, and all its own others.
fn generated_class(number: usize, lines: usize, called: impl Iterator<Item = usize>) -> String {
    // A method takes this many lines, with its declaration and its call.
    const LINES_OF_METHOD: usize = 14;
    let methods = 1..lines / LINES_OF_METHOD;
    let declare = |at| format!("    CLASS-METHODS step_{at} IMPORTING amount TYPE i RETURNING VALUE(result) TYPE i.\n");
    let implement = |at| {
        format!(
            "  METHOD step_{at}.
    DATA parts TYPE STANDARD TABLE OF i WITH EMPTY KEY.
    DO 3 TIMES.
      APPEND amount + sy-index * {at} TO parts.
    ENDDO.
    LOOP AT parts INTO DATA(part).
      IF part > result.
        result = part MOD 7.
      ENDIF.
    ENDLOOP.
  ENDMETHOD.\n\n"
        )
    };
    let callees = called.map(|other| format!("zcl_speed_{other}=>step_0"));
    let callees = callees.chain(methods.clone().map(|at| format!("step_{at}")));
    let calls = String::from_iter(callees.map(|callee| format!("    result = result + {callee}( amount ).\n")));
    format!(
        "CLASS zcl_speed_{number} DEFINITION PUBLIC FINAL CREATE PUBLIC.\n  PUBLIC SECTION.\n{}ENDCLASS.\n\n\
         CLASS zcl_speed_{number} IMPLEMENTATION.\n  METHOD step_0.\n{calls}  ENDMETHOD.\n\n{}ENDCLASS.\n",
        String::from_iter((0..methods.end).map(declare)),
        String::from_iter(methods.map(implement)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_code_has_the_size_and_the_calls_that_were_asked_for() {
        let workload = Workload::generated(1000, 15).unwrap();
        assert!((950..1050).contains(&workload.lines()), "{}", workload.lines());
        assert_eq!(Vec::from_iter(workload.levels().iter().map(Vec::len)), [4, 11]);
    }
}
