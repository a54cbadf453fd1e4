//! The objects that a program would have to hold to answer for some of its code.

use std::collections::HashSet;

use super::{Place, Procedure, Program, Shape, Type, calls, standard};
use crate::syntax::ExprKind;
use crate::{Object, ObjectName};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Need {
    /// A global class or interface.
    Class(ObjectName),
    /// A type of the dictionary.
    Type(ObjectName),
    Function(ObjectName),
    /// An include, a program, or a function group's main program as its include `SAPL…`.
    Source(Object),
}

/// Types nest without bound, but what lies deeper than this is seldom asked about.
const DEEPEST: usize = 4;

impl Need {
    pub fn name(&self) -> &ObjectName {
        match self {
            Self::Class(name) | Self::Type(name) | Self::Function(name) | Self::Source(Object { name, .. }) => name,
        }
    }

    pub(super) fn class(name: &str) -> Option<Self> {
        ObjectName::new(name).ok().map(Self::Class)
    }
}

impl Program {
    /// What these procedures' own declarations lack, then what the code that they reach lacks, nearest first, and last
    /// the types of their variables. Add these, or mark them absent, and ask again.
    pub fn lacks(&self, from: &[Procedure]) -> Vec<Need> {
        let mut needs = Vec::new();
        for procedure in from {
            needs.extend(procedure.first().unit().missing.iter().cloned());
            let lineage =
                procedure.class().map(|class| [class.lineage(), class.interfaces()].concat()).unwrap_or_default();
            for class in lineage {
                let named =
                    class.superclass_name().into_iter().chain(class.data().interfaces.iter().map(String::as_str));
                needs.extend(named.filter(|name| class.header().resolve_class(name).is_none()).filter_map(Need::class));
            }
        }
        needs
            .extend(calls::reachable(from).into_iter().flat_map(|procedure| procedure.summary().needs.iter().cloned()));
        for procedure in from {
            let attributes =
                procedure.class().into_iter().flat_map(|class| class.lineage()).flat_map(|class| class.attributes());
            let used = procedure
                .body()
                .into_iter()
                .flat_map(|place| [place.read_variables(), place.written_variables()].concat());
            let variables: Vec<_> = procedure.parameters().into_iter().chain(used).chain(attributes).collect();
            let mut seen = HashSet::new();
            let distinct = variables.into_iter().filter(|variable| seen.insert(*variable));
            needs.extend(distinct.flat_map(|variable| variable.place().needs_of(&variable.ty())));
            needs.extend(procedure.body().into_iter().flat_map(Place::tables_lacking));
        }
        let mut seen = HashSet::new();
        needs.retain(|need| !self.absent.contains(need) && !self.holds(need) && seen.insert(need.clone()));
        needs
    }

    /// An object may be there and yet not declare what was looked for.
    fn holds(&self, need: &Need) -> bool {
        use crate::ObjectKind::{Class, FunctionModule, Interface};
        match need {
            Need::Class(name) => [Class, Interface]
                .map(|kind| Object { kind, name: name.clone() })
                .iter()
                .any(|o| self.objects.contains_key(o)),
            Need::Type(name) => self.dictionary.contains_key(name.as_str()),
            Need::Function(name) => {
                self.objects().any(|own| matches!(own.kind, FunctionModule { .. }) && own.name == *name)
            }
            Need::Source(object) => self.objects.contains_key(object),
        }
    }
}

impl Place<'_> {
    pub(super) fn needs_of(self, of: &Type) -> Vec<Need> {
        let mut needs = Vec::new();
        self.collect_needs(of, 0, &mut needs);
        needs
    }

    fn collect_needs(self, of: &Type, depth: usize, needs: &mut Vec<Need>) {
        let named = |name: &str| ObjectName::new(name).ok();
        match &of.shape {
            _ if depth > DEEPEST => {}
            Shape::Unknown(name) => needs.extend(match name.split_once("=>") {
                Some((class, _)) => Need::class(class).filter(|_| self.resolve_class(class).is_none()),
                None => named(name).map(Need::Type),
            }),
            Shape::Object(class)
                if class.id.is_none() && class.name != "OBJECT" && !standard::is_listed(&class.name) =>
            {
                let as_class = Need::class(&class.name).filter(|need| !self.index.absent.contains(need));
                needs.extend(as_class.or(named(&class.name).map(Need::Type)));
            }
            Shape::Structure(components) => {
                components.iter().for_each(|(_, own)| self.collect_needs(own, depth + 1, needs))
            }
            Shape::Table(table) => self.collect_needs(&table.row, depth + 1, needs),
            Shape::Data(to) => self.collect_needs(to, depth + 1, needs),
            _ => {}
        }
    }

    /// The database tables that it names.
    fn tables_lacking(self) -> Vec<Need> {
        let tables = self.statement().all(crate::syntax::Slot::Database);
        let names = tables.filter_map(|table| if let ExprKind::Name(name) = &table.kind { Some(name) } else { None });
        names.flat_map(|name| self.needs_of(&self.resolve_type(name))).collect()
    }
}
