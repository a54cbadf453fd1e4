//! Classes and interfaces, and the declarations of their methods.

use std::collections::{HashMap, HashSet};

use super::index::{ClassData, Index, MethodData};
use super::scope::{Declared, NameTable, Scope};
use super::{Place, Procedure, Variable};
use crate::syntax::{Expr, Kind, Signature, Slot};
use crate::{Direction, Include, Object, Visibility};

/// Real hierarchies are far flatter. The bound ends a cycle in source that does not compile.
const DEEPEST: usize = 32;

/// A class or an interface, global or local.
#[derive(Clone, Copy)]
pub struct Class<'p> {
    pub(super) index: &'p Index,
    pub(super) id: usize,
}

/// The declaration of a method or an event, or the signature of a subroutine or a function module.
#[derive(Clone, Copy)]
pub struct Method<'p> {
    pub(super) index: &'p Index,
    pub(super) data: &'p MethodData,
}

identified_by!(Class, |class| class.id, class.name());
identified_by!(Method, |method| std::ptr::from_ref(method.data).addr(), method.name());

impl<'p> Class<'p> {
    pub(super) fn data(self) -> &'p ClassData {
        &self.index.classes[self.id]
    }

    pub fn name(self) -> &'p str {
        &self.data().name
    }

    /// The statement that opens its definition.
    pub fn header(self) -> Place<'p> {
        self.index.place(self.data().header)
    }

    pub fn object(self) -> &'p Object {
        self.header().object()
    }

    pub fn include(self) -> Include {
        self.header().include()
    }

    pub fn is_interface(self) -> bool {
        self.header().kind == Kind::Interface
    }

    pub fn is_global(self) -> bool {
        self.index.global_classes.get(self.name()) == Some(&self.id)
    }

    pub fn is_standard(self) -> bool {
        self.header().is_standard()
    }

    pub fn is_abstract(self) -> bool {
        self.header().has_addition("ABSTRACT")
    }

    pub fn is_final(self) -> bool {
        self.header().has_addition("FINAL")
    }

    pub fn is_for_testing(self) -> bool {
        self.header().has_addition("FOR TESTING")
    }

    /// Who may make an instance.
    pub fn creation(self) -> Visibility {
        match self.header() {
            header if header.has_addition("CREATE PRIVATE") => Visibility::Private,
            header if header.has_addition("CREATE PROTECTED") => Visibility::Protected,
            _ => Visibility::Public,
        }
    }

    /// Also if the program lacks that class.
    pub fn superclass_name(self) -> Option<&'p str> {
        self.header().statement().get(Slot::Class).and_then(Expr::name).filter(|&name| name != "OBJECT")
    }

    pub fn superclass(self) -> Option<Self> {
        self.header().resolve_class(self.superclass_name()?)
    }

    /// Itself, then its superclasses.
    pub fn lineage(self) -> Vec<Self> {
        std::iter::successors(Some(self), |class| class.superclass()).take(DEEPEST).collect()
    }

    /// All that it implements or includes, also through a superclass or another interface.
    pub fn interfaces(self) -> Vec<Self> {
        let mut all = self.lineage();
        let (own, mut seen) = (all.len(), HashSet::new());
        let mut next = 0;
        while let Some(&class) = all.get(next) {
            let named = class.data().interfaces.iter().filter_map(|name| class.header().resolve_class(name));
            all.extend(named.filter(|interface| seen.insert(interface.id)));
            next += 1;
        }
        all.split_off(own)
    }

    /// With those after `LOCAL FRIENDS`.
    pub fn friends(self) -> Vec<&'p str> {
        self.data().friends.iter().map(String::as_str).collect()
    }

    pub fn is_a(self, other: Self) -> bool {
        if other.is_interface() && self != other { self.interfaces() } else { self.lineage() }.contains(&other)
    }

    /// Every other class and interface of the program that is one of these.
    pub fn subtypes(self) -> Vec<Self> {
        let index = self.index;
        let all = index.subtypes.get_or_init(|| {
            let mut all = vec![Vec::new(); index.classes.len()];
            for class in index.all_classes() {
                let above = class.lineage().into_iter().chain(class.interfaces());
                above.filter(|&above| above != class).for_each(|above| all[above.id].push(class.id));
            }
            all
        });
        all[self.id].iter().map(|&id| index.class(id)).collect()
    }

    /// The statements of its definition.
    pub fn members(self) -> Vec<(Visibility, Place<'p>)> {
        self.data().members.iter().map(|&(visibility, at)| (visibility, self.index.place(at))).collect()
    }

    /// Its own attributes and constants.
    pub fn attributes(self) -> Vec<Variable<'p>> {
        self.data().scope.data.all.iter().map(|declared| Variable { index: self.index, declared }).collect()
    }

    /// Also one that is inherited, has an alias, or is written `ZIF_A~NAME`.
    pub fn attribute(self, name: &str) -> Option<Variable<'p>> {
        self.declared(name, |scope| &scope.data).map(|declared| Variable { index: self.index, declared })
    }

    /// Its own declarations, redefinitions among them.
    pub fn methods(self) -> Vec<Method<'p>> {
        let all = self.data().methods.iter().map(|data| Method { index: self.index, data });
        all.filter(|method| method.place().kind != Kind::Events).collect()
    }

    /// The declaration that holds the parameters, wherever it stands.
    pub fn method(self, name: &str) -> Option<Method<'p>> {
        self.member(name, 0, &|class, name| {
            let data = &class.data().methods[*class.data().method_named.get(name)?];
            (!data.signature.is_redefinition).then_some(Method { index: self.index, data })
        })
    }

    /// The code that runs for an instance of exactly this class.
    pub fn implementation(self, name: &str) -> Option<Procedure<'p>> {
        let name = self.first_name(name);
        self.lineage().into_iter().find_map(|class| class.own_implementation(&name))
    }

    /// Its own method bodies.
    pub fn procedures(self) -> Vec<Procedure<'p>> {
        self.data().procedures.iter().map(|&id| self.index.procedure(id)).collect()
    }

    pub(super) fn own_implementation(self, first_name: &str) -> Option<Procedure<'p>> {
        let by_name =
            || self.procedures().into_iter().map(|procedure| (self.first_name(procedure.name()), procedure.id));
        let all = self.data().implementations.get_or_init(|| HashMap::from_iter(by_name()));
        all.get(first_name).map(|&id| self.index.procedure(id))
    }

    /// The one name of a method, whatever alias it is called by: `RUN`, or `ZIF_A~RUN` for that of an interface.
    pub(super) fn first_name(self, name: &str) -> String {
        match self.method(name).and_then(|method| Some((method.class()?, method.name()))) {
            Some((owner, name)) if owner.is_interface() => format!("{}~{name}", owner.name()),
            Some((_, name)) => name.to_owned(),
            None => self.lineage().iter().find_map(|class| class.data().aliases.get(name)).map_or(name, |to| to).into(),
        }
    }

    pub(super) fn declared(self, name: &str, names: fn(&Scope) -> &NameTable) -> Option<&'p Declared> {
        self.member(name, 0, &|class, name| names(&class.data().scope).get(name))
    }

    fn member<T>(self, name: &str, depth: usize, own: &dyn Fn(Self, &str) -> Option<T>) -> Option<T> {
        if depth > DEEPEST {
            return None;
        }
        if let Some((interface, name)) = name.split_once('~') {
            return self.header().resolve_class(interface)?.member(name, depth + 1, own);
        }
        own(self, name).or_else(|| match self.data().aliases.get(name) {
            Some(to) => self.member(to, depth + 1, own),
            None => self.superclass()?.member(name, depth + 1, own),
        })
    }
}

impl<'p> Method<'p> {
    pub fn name(self) -> &'p str {
        &self.data.signature.name
    }

    pub fn place(self) -> Place<'p> {
        self.index.place(self.data.at)
    }

    pub fn class(self) -> Option<Class<'p>> {
        self.place().class()
    }

    pub fn visibility(self) -> Visibility {
        self.data.visibility
    }

    pub fn signature(self) -> &'p Signature {
        &self.data.signature
    }

    pub fn parameters(self) -> Vec<Variable<'p>> {
        self.data.parameters.iter().map(|declared| Variable { index: self.index, declared }).collect()
    }

    pub fn parameter(self, name: &str) -> Option<Variable<'p>> {
        let declared = self.data.parameters.iter().find(|parameter| parameter.name == name)?;
        Some(Variable { index: self.index, declared })
    }

    pub fn returning(self) -> Option<Variable<'p>> {
        self.parameter(&self.signature().parameters.iter().find(|own| own.direction == Direction::Returning)?.name)
    }

    /// The parameter that takes an argument without a name.
    pub fn unnamed(self) -> Option<Variable<'p>> {
        let signature = self.signature();
        let mut inputs = signature.parameters.iter().filter(|own| own.direction == Direction::Importing);
        let name = inputs.clone().find(|own| !own.optional).map(|own| &own.name).or(signature.preferred.as_ref());
        self.parameter(name.or(inputs.next().map(|own| &own.name))?)
    }
}
