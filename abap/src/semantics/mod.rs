//! What the names of many objects mean together: types, calls, assignments and effects.
//!
//! A [`Program`] holds the objects that it was given, and does no I/O: [`Program::lacks`] names those that it would
//! need next. [`Class`], [`Procedure`], [`Place`] and [`Variable`] are small handles into it. Answers are worked out on
//! first use and kept. What cannot be resolved is unknown, and unknown counts as an effect.

/// Makes a handle equal to one that points at the same thing.
macro_rules! identified_by {
    ($handle:ident, |$this:ident| $identity:expr, $shown:expr) => {
        impl PartialEq for $handle<'_> {
            fn eq(&self, other: &Self) -> bool {
                let identity = |$this: &Self| $identity;
                std::ptr::eq(self.index, other.index) && identity(self) == identity(other)
            }
        }

        impl Eq for $handle<'_> {}

        impl std::hash::Hash for $handle<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                let $this = self;
                $identity.hash(state);
            }
        }

        impl std::fmt::Debug for $handle<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let $this = self;
                f.write_str(&$shown)
            }
        }
    };
}

mod calls;
mod class;
mod dictionary;
mod dispatch;
mod effects;
mod files;
mod flow;
mod index;
mod indexing;
mod inference;
mod macros;
mod names;
mod needs;
mod place;
mod procedure;
mod scope;
mod selection;
mod standard;
mod stop;
mod trace;
mod types;
mod variable;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

pub use calls::{Invocation, Target};
pub use class::{Class, Method};
pub use effects::{Effect, Reached};
pub use flow::Reaching;
pub use needs::Need;
pub use place::Place;
pub use procedure::{Procedure, ProcedureKind};
pub use selection::TableColumn;
pub use standard::is_harmless;
pub use stop::Stop;
pub use trace::{Slice, Step, is_runaway, trace};
pub use types::{Builtin, ClassName, Shape, Table, Type};
pub use variable::{Variable, VariableKind};

pub use crate::syntax::Access;
use crate::syntax::Tree;
use crate::{Include, Object, Sources};
use index::{At, Index};

/// A set of objects. A clone shares their trees, so "the same with a fix" costs little.
#[derive(Clone, Default)]
pub struct Program {
    objects: BTreeMap<Object, Arc<Parsed>>,
    /// Each dictionary type and type pool, as the declarations that mean the same.
    dictionary: BTreeMap<String, Arc<Tree>>,
    absent: HashSet<Need>,
    /// Those of the absent that may well exist.
    unread: HashSet<Need>,
    index: OnceLock<Arc<Index>>,
}

struct Parsed {
    sources: Sources,
    trees: BTreeMap<Include, Arc<Tree>>,
    is_standard: bool,
}

impl Program {
    pub fn of(object: &Object, sources: &Sources) -> Self {
        let mut program = Self::default();
        program.add(object, sources);
        program
    }

    /// Adds customer code, in place of what the object held before.
    pub fn add(&mut self, object: &Object, sources: &Sources) {
        self.insert(object, sources, false);
    }

    /// Adds SAP's code. Its declarations count, and calling it has effects unless it is on the reviewed list.
    pub fn add_standard(&mut self, object: &Object, sources: &Sources) {
        self.insert(object, sources, true);
    }

    /// Adds a table, structure, data element, domain, table type or type pool, as ADT or abapGit gives it.
    /// A text that is none of these counts as absent.
    pub fn add_dictionary(&mut self, name: &str, text: &str) {
        self.index.take();
        match dictionary::declarations(&name.to_uppercase(), text) {
            Some((name, declarations)) => drop(self.dictionary.insert(name, Arc::new(Tree::parse(&declarations)))),
            None => self.absent.extend(crate::ObjectName::new(name).map(Need::Type)),
        }
    }

    /// Says that there is no such thing, so that [`Program::lacks`] does not name it again.
    pub fn mark_absent(&mut self, need: Need) {
        self.index.take();
        self.absent.insert(need);
    }

    /// Says that it will not be read. [`Program::lacks`] does not name it again, and what it would do stays unknown.
    pub fn mark_unread(&mut self, need: Need) {
        self.unread.insert(need.clone());
        self.mark_absent(need);
    }

    pub fn is_absent(&self, need: &Need) -> bool {
        self.absent.contains(need)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.keys()
    }

    pub fn sources(&self, object: &Object) -> Option<&Sources> {
        self.objects.get(object).map(|parsed| &parsed.sources)
    }

    pub fn tree(&self, object: &Object, include: Include) -> Option<&Tree> {
        self.objects.get(object)?.trees.get(&include).map(|tree| &**tree)
    }

    /// A global class or interface.
    pub fn class(&self, name: &str) -> Option<Class<'_>> {
        self.index().global_class(name)
    }

    pub fn class_of(&self, reference: &Type) -> Option<Class<'_>> {
        self.index().class_of(reference)
    }

    pub fn function(&self, name: &str) -> Option<Procedure<'_>> {
        self.index().functions.get(name).map(|&id| self.index().procedure(id))
    }

    /// Local ones too.
    pub fn classes_in(&self, object: &Object) -> Vec<Class<'_>> {
        self.index().all_classes().filter(|class| class.object() == object).collect()
    }

    /// The procedures that have code in this object, by include and line.
    pub fn procedures_in(&self, object: &Object) -> Vec<Procedure<'_>> {
        let mut seen = HashSet::new();
        let places = object.includes().iter().flat_map(|&include| self.places_in(object, include));
        places.filter_map(Place::procedure).filter(|procedure| seen.insert(*procedure)).collect()
    }

    pub fn places_in(&self, object: &Object, include: Include) -> Vec<Place<'_>> {
        let index = self.index();
        let Some(&text) = index.text_of.get(&(object.clone(), include)) else { return Vec::new() };
        (0..index.texts[text].owners.len()).map(|statement| index.place(At { text, statement })).collect()
    }

    /// The first statement on this line.
    pub fn place_at(&self, object: &Object, include: Include, line: u32) -> Option<Place<'_>> {
        let index = self.index();
        let &text = index.text_of.get(&(object.clone(), include))?;
        let statements = index.texts[text].tree.statements();
        let statement = statements.partition_point(|statement| *statement.lines.end() < line);
        statements.get(statement)?.lines.contains(&line).then(|| index.place(At { text, statement }))
    }

    fn insert(&mut self, object: &Object, sources: &Sources, is_standard: bool) {
        let old = self.objects.get(object);
        let is_abap = object.kind != crate::ObjectKind::CdsView;
        let trees = sources.iter().filter(|_| is_abap).map(|(include, source)| {
            let same = old.and_then(|old| old.trees.get(&include)).filter(|tree| tree.source() == source.as_str());
            (include, same.cloned().unwrap_or_else(|| Arc::new(Tree::parse(source.as_str()))))
        });
        let parsed = Parsed { sources: sources.clone(), trees: trees.collect(), is_standard };
        self.objects.insert(object.clone(), Arc::new(parsed));
        self.index.take();
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Arc::new(indexing::index(self)))
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.objects.keys().map(|object| &object.name)).finish()
    }
}
