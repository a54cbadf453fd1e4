//! Which pools are copied, and which run as they are.

use std::collections::{BTreeMap, BTreeSet};

use abap::semantics::{Class, Need, Place, Procedure, ProcedureKind};
use abap::syntax::{Kind, Slot, Statement};
use abap::{Include, ObjectName};

use super::Plan;
use super::names::root;
use super::pools::{Pool, Pools};
use super::reach::{Reach, unread_ancestor};
use super::uses::Use;

/// How much is copied. Not all code compiles as a copy, so a trial tries these in turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CopyScope {
    /// What the fix changes, what may have an effect, and what names any of those.
    AllThatIsNeeded,
    /// What the fix changes. Other code that may have an effect lies behind a fence.
    Changed,
    /// The new tests alone, against the real objects.
    Tests,
}

pub(super) struct Extent {
    pub scope: CopyScope,
    pub changed: BTreeSet<Pool>,
    pub copied: BTreeSet<Pool>,
    /// Those that may have an effect if they run as they are.
    unsafe_pools: BTreeSet<Pool>,
    /// The classes that the copy names, and the program lacks.
    pub lacks: Vec<Need>,
    may_write: bool,
}

/// How far signatures are followed beyond the code that runs. One that is missed can only keep the copy from compiling.
const MOST_STEPS: usize = 3;

impl Extent {
    pub fn of<'p>(plan: &Plan<'p>, pools: &Pools<'p>, reach: &Reach<'p>, scope: CopyScope) -> Self {
        let changed: BTreeSet<Pool> = plan.changed.iter().map(|object| pools.of_object(object)).collect();
        let (mut used, mut unsafe_pools) = used_and_unsafe(pools, reach);
        // The real ones may hold enhancements, which no source shows.
        let standard = plan.standard.iter().map(|object| pools.of_object(object));
        unsafe_pools.extend(standard.filter(|pool| reach.pools.contains(pool)));
        if scope == CopyScope::Changed {
            // Uncopied code would call the real ones, which have no fences.
            unsafe_pools.extend(&changed);
        }
        spread(&mut unsafe_pools, &used);
        unsafe_pools.retain(|_| !plan.may_write);
        let copied = if scope == CopyScope::Tests { BTreeSet::new() } else { changed.clone() };
        let mut extent = Self { scope, changed, copied, unsafe_pools, lacks: Vec::new(), may_write: plan.may_write };
        if scope == CopyScope::AllThatIsNeeded {
            extent.add_named(plan, pools, reach, &mut used);
            extent.copied.extend(&extent.unsafe_pools);
            spread(&mut extent.copied, &used);
        }
        extent
    }

    /// Whether the copy holds the text of a procedure. Of unchanged code it holds only what the tests can run.
    pub fn holds<'p>(&self, procedure: Procedure<'p>, pools: &Pools<'p>, reach: &Reach<'p>) -> bool {
        // What an event block declares is global.
        self.may_write
            || procedure.kind() == ProcedureKind::Event
            || self.changed.contains(&pools.of_object(procedure.object()))
            || reach.has(procedure)
    }

    pub fn is_barred(&self, pool: Pool) -> bool {
        !self.copied.contains(&pool) && self.unsafe_pools.contains(&pool)
    }

    /// The name of the class or superclass that keeps this one from being used.
    pub fn barring<'p>(&self, class: Class<'p>, pools: &Pools<'p>) -> Option<&'p str> {
        let own = class.lineage().into_iter().filter(|class| !class.is_standard());
        let barred = own.into_iter().find(|class| self.is_barred(pools.of_object(class.object())));
        barred.map(|class| class.name()).or_else(|| unread_ancestor(class)).filter(|_| !self.may_write)
    }

    /// A class whose text names a copied one must be copied too, or the two would not agree on that type.
    fn add_named<'p>(&mut self, plan: &Plan<'p>, pools: &Pools<'p>, reach: &Reach<'p>, named: &mut Links) {
        let mut seen: BTreeSet<Pool> = reach.pools.iter().copied().collect();
        let mut next = Vec::from_iter(seen.iter().copied());
        for _ in 0..=MOST_STEPS {
            for pool in std::mem::take(&mut next) {
                let is_held = |place: &Place<'p>| {
                    (place.include() != Include::TestClasses || self.changed.contains(&pool))
                        && place.procedure().is_none_or(|procedure| self.holds(procedure, pools, reach))
                };
                for place in pools.places(pool).filter(is_held).collect::<Vec<_>>() {
                    let classes = place.tokens().iter().filter_map(|token| plan.program.class(root(token.word()?)));
                    for other in classes.filter(|class| !class.is_standard()).map(|c| pools.of_object(c.object())) {
                        named.entry(pool).or_default().insert(other);
                        next.extend(seen.insert(other).then_some(other));
                    }
                    let unknown = class_names(&place).filter(|name| place.resolve_class(name).is_none());
                    for need in unknown.filter_map(|name| ObjectName::new(name).ok()).map(Need::Class) {
                        if !self.lacks.contains(&need) && !plan.program.is_absent(&need) {
                            self.lacks.push(need);
                        }
                    }
                }
            }
        }
    }
}

/// For each pool, those that it leads to.
type Links = BTreeMap<Pool, BTreeSet<Pool>>;

fn used_and_unsafe<'p>(pools: &Pools<'p>, reach: &Reach<'p>) -> (Links, BTreeSet<Pool>) {
    let (mut used, mut unsafe_pools) = (Links::new(), BTreeSet::new());
    for (place, uses) in &reach.uses {
        let pool = pools.of_object(place.object());
        for one in uses {
            match one {
                Use::Class(class) if unread_ancestor(*class).is_none() => {
                    let own = class.lineage().into_iter().filter(|class| !class.is_standard());
                    used.entry(pool).or_default().extend(own.map(|class| pools.of_object(class.object())));
                }
                Use::Procedure(called) => used.entry(pool).or_default().extend([pools.of_object(called.object())]),
                _ => unsafe_pools.extend([pool]),
            }
        }
    }
    // An include that was not read may hold a LOAD-OF-PROGRAM.
    unsafe_pools.extend(reach.pools.iter().filter(|pool| pools.has_unseen_code(**pool)));
    (used, unsafe_pools)
}

/// Adds every pool that leads to one in the set.
fn spread(set: &mut BTreeSet<Pool>, links: &Links) {
    while let Some((pool, _)) = links.iter().find(|(pool, to)| !set.contains(pool) && !to.is_disjoint(set)) {
        set.insert(*pool);
    }
}

/// The names that stand where only a class or an interface can, or a type after `REF TO`.
fn class_names(statement: &Statement) -> impl Iterator<Item = &str> {
    let tokens = statement.tokens();
    let selected = tokens.windows(2).filter(|pair| pair[1].is("=>")).map(|pair| &pair[0]);
    let referred = tokens.windows(3).filter(|three| three[0].is("REF") && three[1].is("TO")).map(|three| &three[2]);
    let raised =
        statement.signature().filter(|signature| !signature.is_classic).into_iter().flat_map(|s| &s.exceptions);
    let implemented = statement.name().filter(|_| statement.kind == Kind::Interfaces);
    let listed = statement.all(Slot::Class).filter_map(|class| class.name());
    selected
        .chain(referred)
        .filter_map(|token| token.word())
        .chain(raised.map(String::as_str))
        .chain(implemented)
        .chain(listed)
}
