//! The names that code takes in a copy, where several pools share one name space.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use abap::syntax::Kind;

use super::pools::{Pool, Pools};

#[derive(Default)]
pub(super) struct CopyNames {
    /// For the copied global classes and interfaces.
    global: HashMap<String, String>,
    /// For what a pool declares under a name that an earlier pool has taken.
    local: HashMap<(Pool, String), String>,
}

const LONGEST_NAME: usize = 30;

impl CopyNames {
    /// The one copied class takes the trial class's name.
    pub fn of_class(class: &str, trial_class: &str) -> Self {
        Self { global: [(class.to_owned(), trial_class.to_owned())].into(), ..Self::default() }
    }

    /// Global classes become local ones. The first pool keeps all names of its own.
    pub fn of_pools(order: &[Pool], pools: &Pools) -> Self {
        let places = || order.iter().flat_map(|pool| pools.places(*pool));
        let mut taken: HashSet<String> = HashSet::new();
        for place in places() {
            taken.extend(place.tokens().iter().filter_map(|token| token.word()).map(|word| root(word).to_owned()));
        }
        let (mut names, mut declared) = (Self::default(), HashSet::new());
        for &pool in order {
            for class in pools.classes(pool).filter(|class| class.is_global()) {
                names.global.insert(class.name().to_owned(), unused(class.name(), &mut taken));
            }
            for name in declared_in(pool, pools) {
                if !declared.insert(name) && !names.global.contains_key(name) {
                    names.local.insert((pool, name.to_owned()), unused(name, &mut taken));
                }
            }
        }
        names
    }

    /// The new name, if it changes.
    pub fn get(&self, pool: Pool, name: &str) -> Option<&str> {
        let local = || (!self.local.is_empty()).then(|| self.local.get(&(pool, name.to_owned())))?;
        self.global.get(name).or_else(local).map(String::as_str)
    }

    pub fn of<'a>(&'a self, pool: Pool, name: &'a str) -> &'a str {
        self.get(pool, name).unwrap_or(name)
    }

    pub fn originals(&self) -> BTreeMap<String, String> {
        let local = self.local.iter().map(|((_, old), new)| (old, new));
        self.global.iter().chain(local).map(|(old, new)| (new.clone(), old.clone())).collect()
    }
}

/// `ZIF_A` of `ZIF_A~RUN`, and `ROW` of `ROW-PRICE`.
pub(super) fn root(word: &str) -> &str {
    word.split(['~', '-']).next().unwrap_or(word)
}

/// What the whole pool can see: its classes, subroutines, macros, data and types.
fn declared_in<'p>(pool: Pool, pools: &Pools<'p>) -> BTreeSet<&'p str> {
    let (mut names, mut depth) = (BTreeSet::new(), 0usize);
    for statement in pools.places(pool).map(|place| place.statement()) {
        let is_part = |words| matches!(statement.kind, Kind::Data | Kind::Types) && statement.has_addition(words);
        let is_shared = match statement.kind {
            Kind::Define => true,
            // A work area has the name of its table.
            Kind::Data => depth == 0 && !statement.has_addition("TABLES"),
            Kind::ClassDefinition | Kind::Interface | Kind::Form | Kind::Types => depth == 0,
            _ => false,
        };
        names.extend(statement.name().filter(|_| is_shared));
        match statement.kind {
            Kind::ClassDefinition | Kind::ClassImplementation | Kind::Interface | Kind::Form | Kind::Function => {
                depth += 1
            }
            Kind::EndClass | Kind::EndInterface | Kind::EndForm | Kind::EndFunction => depth = depth.saturating_sub(1),
            _ if is_part("BEGIN OF") => depth += 1,
            _ if is_part("END OF") => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    names
}

/// `LCL_ORDER` for `ZCL_ORDER`, with a number at its end if that is taken.
fn unused(name: &str, taken: &mut HashSet<String>) -> String {
    let own = name.rsplit('/').next().unwrap_or(name);
    let (stem, close) = match own.strip_suffix('>') {
        Some(field_symbol) => (field_symbol.to_owned(), ">"),
        None => (format!("L{}", own.trim_start_matches(['Z', 'Y', 'L'])), ""),
    };
    let numbered = (1..).map(|number| {
        let end = if number == 1 { close.to_owned() } else { format!("{number}{close}") };
        String::from_iter(stem.chars().take(LONGEST_NAME - end.len())) + &end
    });
    numbered.into_iter().find(|name| taken.insert(name.clone())).expect("the numbers do not end")
}
