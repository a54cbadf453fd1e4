//! What the tests can run. It may find too much, but never too little.
//!
//! A method counts if its class is used and anything calls its name. So an interface, an alias or a subclass cannot
//! hide one, whatever the type of the reference.

use std::collections::{HashMap, HashSet};

use abap::ObjectName;
use abap::semantics::{Class, Effect, Need, Place, Procedure, ProcedureKind, Program, is_harmless};
use abap::syntax::{Callee, Kind, Slot};

use super::Plan;
use super::pools::{Pool, Pools};
use super::uses::{CONSTRUCTOR, Use, uses_of};

pub(super) struct Reach<'p> {
    program: &'p Program,
    /// In the order in which they were found.
    pub procedures: Vec<Procedure<'p>>,
    found: HashSet<Procedure<'p>>,
    /// What each of their statements uses, if anything.
    pub uses: Vec<(Place<'p>, Vec<Use<'p>>)>,
    /// The classes whose constructors can run.
    pub classes: Vec<Class<'p>>,
    pub pools: HashSet<Pool>,
    /// The names of the methods that are called, without their interface.
    called: HashSet<&'p str>,
    calls_any: bool,
    aliases: HashMap<&'p str, Vec<&'p str>>,
}

/// The system calls these by itself.
const UNASKED: [&str; 6] = ["CONSTRUCTOR", "CLASS_CONSTRUCTOR", "SETUP", "TEARDOWN", "CLASS_SETUP", "CLASS_TEARDOWN"];

impl<'p> Reach<'p> {
    pub fn of(plan: &Plan<'p>, pools: &Pools<'p>) -> Self {
        Self::of_tests(plan, pools, |_| true)
    }

    /// Of the test classes that are wanted.
    pub fn of_tests(plan: &Plan<'p>, pools: &Pools<'p>, is_wanted: impl Fn(Class<'p>) -> bool) -> Self {
        let program = plan.program;
        let mut reach = Self {
            program,
            procedures: Vec::new(),
            found: HashSet::new(),
            uses: Vec::new(),
            classes: Vec::new(),
            pools: HashSet::new(),
            called: UNASKED.into(),
            calls_any: false,
            aliases: aliases(program),
        };
        for pool in plan.changed.iter().map(|object| pools.of_object(object)) {
            reach.load(pool, pools);
            for test in pools.classes(pool).filter(|class| class.is_for_testing() && is_wanted(*class)) {
                let tests =
                    test.lineage().into_iter().flat_map(|class| class.methods()).map(|method| method.signature());
                tests.filter(|method| method.is_test).for_each(|method| reach.call(&method.name));
                reach.run(test, pools);
            }
        }
        let mut followed = 0;
        loop {
            let methods = reach.classes.iter().flat_map(|class| class.procedures());
            let methods: Vec<Procedure> = methods.filter(|method| reach.is_called(*method)).collect();
            methods.into_iter().for_each(|method| reach.add(method));
            if followed == reach.procedures.len() {
                return reach;
            }
            while let Some(&procedure) = reach.procedures.get(followed) {
                reach.follow(procedure, pools);
                followed += 1;
            }
        }
    }

    pub fn has(&self, procedure: Procedure<'p>) -> bool {
        self.found.contains(&procedure)
    }

    /// The code that would run, and that the program lacks.
    pub fn lacks(&self, pools: &Pools) -> Vec<Need> {
        let used = self.uses.iter().flat_map(|(_, uses)| uses).filter_map(|one| match one {
            Use::Unread(_, need) => need.clone(),
            _ => None,
        });
        let inherited = self.classes.iter().filter_map(|class| ObjectName::new(unread_ancestor(*class)?).ok());
        let mut running = Vec::from_iter(&self.pools);
        running.sort();
        let included = running.into_iter().flat_map(|pool| pools.lacks(*pool));
        let mut needs = Vec::new();
        for need in included.chain(inherited.map(Need::Class)).chain(used) {
            if !needs.contains(&need) && !self.program.is_absent(&need) {
                needs.push(need);
            }
        }
        needs
    }

    pub fn reads_data(&self) -> bool {
        self.procedures.iter().flat_map(|procedure| procedure.body()).any(|place| place.reads_outside())
    }

    fn follow(&mut self, procedure: Procedure<'p>, pools: &Pools<'p>) {
        if let Some(header) = procedure.header().filter(|header| header.has_addition("BY")) {
            return self.uses.push((header, vec![Use::Effect(Effect::System)]));
        }
        // The copy of a class holds no code of an include.
        let is_held = |place: &Place| procedure.object().is_procedural() || place.object() == procedure.object();
        for place in procedure.body().into_iter().filter(is_held) {
            for call in place.parts().iter().flat_map(|statement| statement.calls()) {
                match &call.callee {
                    Callee::Own(name) | Callee::Method(_, name) | Callee::Static(_, name) => self.call(name),
                    Callee::Dynamic(_) => self.calls_any |= place.parts().iter().any(|it| it.kind == Kind::Call),
                    _ => {}
                }
            }
            let uses = uses_of(self.program, place);
            for one in &uses {
                match *one {
                    Use::Class(class) => self.run(class, pools),
                    Use::Procedure(called) => {
                        self.load(pools.of_object(called.object()), pools);
                        self.add(called);
                    }
                    _ => {}
                }
            }
            if !uses.is_empty() {
                self.uses.push((place, uses));
            }
        }
    }

    fn call(&mut self, name: &'p str) {
        if self.called.insert(own_name(name)) {
            self.aliases.get(own_name(name)).cloned().into_iter().flatten().for_each(|other| self.call(other));
        }
    }

    fn run(&mut self, class: Class<'p>, pools: &Pools<'p>) {
        for class in class.lineage().into_iter().filter(|class| !class.is_standard()) {
            if !self.classes.contains(&class) {
                self.classes.push(class);
                self.load(pools.of_object(class.object()), pools);
            }
        }
    }

    fn load(&mut self, pool: Pool, pools: &Pools<'p>) {
        if self.pools.insert(pool) {
            let is_loading =
                |block: &Procedure| block.kind() == ProcedureKind::Event && block.name() == "LOAD-OF-PROGRAM";
            pools.procedures(pool).filter(is_loading).for_each(|block| self.add(block));
        }
    }

    fn add(&mut self, procedure: Procedure<'p>) {
        if self.found.insert(procedure) {
            self.procedures.push(procedure);
        }
    }

    /// An event calls its handlers, and SAP's code may call back what SAP has declared.
    fn is_called(&self, method: Procedure<'p>) -> bool {
        let is_called_back = || {
            method.method().is_none_or(|declared| {
                declared.signature().event.is_some() || declared.class().is_none_or(|class| class.is_standard())
            })
        };
        !self.has(method) && (self.calls_any || self.called.contains(own_name(method.name())) || is_called_back())
    }
}

/// The first superclass whose code is neither known nor harmless.
pub(super) fn unread_ancestor<'p>(class: Class<'p>) -> Option<&'p str> {
    let eldest = class.lineage().into_iter().take_while(|class| !class.is_standard()).last()?;
    eldest.superclass_name().filter(|name| !is_harmless(name, CONSTRUCTOR))
}

/// An alias leads to its method, and a method may be implemented under its alias.
fn aliases(program: &Program) -> HashMap<&str, Vec<&str>> {
    let mut aliases: HashMap<&str, Vec<&str>> = HashMap::new();
    let classes = program.objects().flat_map(|object| program.classes_in(object));
    for (_, member) in classes.flat_map(|class| class.members()).filter(|(_, member)| member.kind == Kind::Aliases) {
        let member = member.statement();
        if let Some((alias, method)) = member.name().zip(member.get(Slot::Source).and_then(|method| method.name())) {
            aliases.entry(alias).or_default().push(method);
            aliases.entry(own_name(method)).or_default().push(alias);
        }
    }
    aliases
}

fn own_name(method: &str) -> &str {
    method.rsplit('~').next().unwrap_or(method)
}
