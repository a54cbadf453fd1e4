//! Pools: the objects that SAP compiles and loads together. A class is one, and so is a report with its includes, or a
//! function group.

use std::collections::HashMap;

use abap::semantics::{Class, Need, Place, Procedure, Program};
use abap::syntax::{Kind, Statement};
use abap::{Include, Object, ObjectKind, ObjectName, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Pool(usize);

pub(super) struct Pools<'p> {
    program: &'p Program,
    /// For each pool, its main text first and its function modules last.
    members: Vec<Vec<Object>>,
    by_object: HashMap<&'p Object, Pool>,
}

/// The include that takes the new tests of a function group. It exists only in the model and in the copy.
const TESTS_OF_GROUP: &str = "DUMP_WATCHER_TESTS";

/// The program with these tests behind those of the target's pool.
pub fn with_tests(program: &Program, target: &Object, tests: &str) -> Program {
    let (home, include) = Pools::of(program).home_of_tests(target);
    let mut sources = program.sources(&home).cloned().unwrap_or_default();
    sources.set(include, Source::new(format!("{}\n\n{tests}", sources.get(include)).trim_start_matches('\n')));
    let mut program = program.clone();
    program.add(&home, &sources);
    program
}

/// The statements of the tests that [`with_tests`] has added.
pub fn places_of_test<'p>(program: &'p Program, target: &Object, tests: &str) -> Vec<Place<'p>> {
    let (home, include) = Pools::of(program).home_of_tests(target);
    let length = Source::new(tests.trim_start_matches('\n')).as_str().len();
    let mut places = program.places_in(&home, include);
    places.retain(|place| place.span.end + length > place.tree().source().len());
    places
}

impl<'p> Pools<'p> {
    pub fn of(program: &'p Program) -> Self {
        let mut objects = Vec::from_iter(program.objects());
        objects.sort_by_key(|object| (rank(object), *object));
        let by_object = objects.iter().enumerate().map(|(at, object)| (*object, Pool(at))).collect();
        let mut pools = Self { program, members: objects.iter().map(|&one| vec![one.clone()]).collect(), by_object };
        for object in objects.iter().filter(|object| object.is_procedural()) {
            let head =
                objects.iter().copied().find(|other| group_of(object).is_some() && group_of(other) == group_of(object));
            let included = Vec::from_iter(included_names(program, object).filter_map(|name| pools.included(name)));
            head.into_iter().chain(included).for_each(|other| pools.join(object, other));
        }
        pools
    }

    pub fn of_object(&self, object: &Object) -> Pool {
        self.by_object[object]
    }

    pub fn objects(&self, pool: Pool) -> &[Object] {
        &self.members[pool.0]
    }

    pub fn is_procedural(&self, pool: Pool) -> bool {
        self.objects(pool)[0].is_procedural()
    }

    pub fn classes(&self, pool: Pool) -> impl Iterator<Item = Class<'p>> {
        self.objects(pool).iter().flat_map(|object| self.program.classes_in(object))
    }

    pub fn procedures(&self, pool: Pool) -> impl Iterator<Item = Procedure<'p>> {
        self.objects(pool).iter().flat_map(|object| self.program.procedures_in(object))
    }

    pub fn places(&self, pool: Pool) -> impl Iterator<Item = Place<'p>> {
        let of_object = |object: &Object| {
            Vec::from_iter(object.includes().iter().map(|part| self.program.places_in(object, *part)))
        };
        self.objects(pool).iter().flat_map(of_object).flatten()
    }

    /// The object that `INCLUDE name` brings in.
    pub fn included(&self, name: &str) -> Option<&'p Object> {
        let is_include = |object: &Object| {
            matches!(object.kind, ObjectKind::Program | ObjectKind::ProgramInclude | ObjectKind::GroupInclude { .. })
        };
        self.program.objects().find(|object| is_include(object) && object.name.as_str() == name)
    }

    /// The pool's own texts that the program does not have.
    pub fn lacks(&self, pool: Pool) -> Vec<Need> {
        let group = self.objects(pool).iter().find_map(group_of);
        let named = self.objects(pool).iter().flat_map(|object| included_names(self.program, object));
        // That one only lists the function modules.
        let names = named
            .filter(|name| !name.ends_with("UXX"))
            .map(str::to_owned)
            .chain(group.into_iter().flat_map(|it| [it.function_pool(), it.group_include("TOP")]));
        let need = |name: String| {
            let is_own =
                |group: &&ObjectName| name == group.function_pool() || name.starts_with(&group.group_include(""));
            let kind = match group.filter(is_own) {
                Some(group) => ObjectKind::GroupInclude { group: group.clone() },
                _ => ObjectKind::ProgramInclude,
            };
            Some(Need::Source(Object { kind, name: ObjectName::new(&name).ok()? }))
        };
        names.filter(|name| self.included(name).is_none()).filter_map(need).collect()
    }

    /// Whether it brings in nothing but declarations and macros, which need no fence.
    pub fn only_declares(&self, include: &Statement) -> bool {
        let known = include.name().and_then(|name| self.included(name));
        let is_declaration = |place: &Place| place.kind.is_declaration() && place.procedure().is_none();
        known.is_some_and(|known| self.program.places_in(known, Include::Main).iter().all(is_declaration))
    }

    /// Whether it may hold code that the model has not seen, or that a copy leaves out.
    pub fn has_unseen_code(&self, pool: Pool) -> bool {
        match self.is_procedural(pool) {
            true => !self.lacks(pool).is_empty(),
            false => self.places(pool).any(|place| place.kind == Kind::Include && !self.only_declares(&place)),
        }
    }

    pub fn home_of_tests(&self, target: &Object) -> (Object, Include) {
        let own = self.by_object.get(target).map_or(&[][..], |pool| self.objects(*pool));
        match own.iter().find_map(group_of) {
            Some(group) => {
                let name = ObjectName::new(TESTS_OF_GROUP).expect("the name is well formed");
                (Object { kind: ObjectKind::GroupInclude { group: group.clone() }, name }, Include::Main)
            }
            None if target.is_procedural() => (own.first().unwrap_or(target).clone(), Include::Main),
            None => (target.clone(), Include::TestClasses),
        }
    }

    fn join(&mut self, one: &Object, other: &Object) {
        let (one, other) = (self.of_object(one), self.of_object(other));
        let (kept, emptied) = (one.min(other), one.max(other));
        if kept != emptied {
            let moved = std::mem::take(&mut self.members[emptied.0]);
            self.members[kept.0].extend(moved);
            self.members[kept.0].sort_by_key(rank);
            self.by_object.values_mut().filter(|pool| **pool == emptied).for_each(|pool| *pool = kept);
        }
    }
}

fn rank(object: &Object) -> u8 {
    match &object.kind {
        ObjectKind::GroupInclude { group } if object.name.as_str() == group.function_pool() => 0,
        ObjectKind::GroupInclude { .. } if object.name.as_str() == TESTS_OF_GROUP => 5,
        ObjectKind::GroupInclude { .. } if object.name.as_str().ends_with("TOP") => 1,
        ObjectKind::GroupInclude { .. } => 2,
        ObjectKind::FunctionModule { .. } => 3,
        ObjectKind::ProgramInclude => 4,
        _ => 0,
    }
}

fn group_of(object: &Object) -> Option<&ObjectName> {
    match &object.kind {
        ObjectKind::FunctionModule { group } | ObjectKind::GroupInclude { group } => Some(group),
        _ => None,
    }
}

fn included_names<'p>(program: &'p Program, object: &Object) -> impl Iterator<Item = &'p str> + use<'p> {
    let trees = Vec::from_iter(object.includes().iter().filter_map(|include| program.tree(object, *include)));
    let statements = trees.into_iter().flat_map(|tree| tree.statements());
    statements.filter(|statement| statement.kind == Kind::Include).filter_map(|statement| statement.name())
}
