//! Turns each text into its copy: with fences, with the new names, and with the mark at the statement that dumped.

use std::collections::{BTreeSet, HashMap};

use abap::semantics::{Class, Effect, Need, Place, Procedure, is_harmless};
use abap::syntax::{Callee, Expr, Kind, Slot};
use abap::{Include, Object, ObjectKind};
use cases::text::shorten;
use engines::FencedStatement;

use super::doubles::{self, FUNCTION, doubled_by, written_table};
use super::extent::{CopyScope, Extent};
use super::names::{CopyNames, root};
use super::pools::{Pool, Pools, places_of_test};
use super::reach::Reach;
use super::splices::Splices;
use super::uses::{Use, dynamic_names};
use super::{Plan, functions, signals, text_symbols};

pub(super) struct Copying<'a, 'p> {
    pub plan: Plan<'p>,
    pub pools: &'a Pools<'p>,
    pub reach: &'a Reach<'p>,
    pub extent: &'a Extent,
    /// The copied pools, that of the target first.
    pub order: Vec<Pool>,
    pub names: CopyNames,
    pub fences: Vec<FencedStatement>,
    pub lacks_text_symbols: BTreeSet<Object>,
    pub blank_symbols: BTreeSet<String>,
    pub new_tests: Vec<Place<'p>>,
    uses: HashMap<Place<'p>, &'a [Use<'p>]>,
    /// Whether a test gives any database table or function module a double.
    has_doubles: bool,
}

/// Why a statement gets a fence, and the condition under which that is closed, unless it always is.
struct Reason {
    effect: String,
    closed_if: Option<String>,
}

impl<'a, 'p> Copying<'a, 'p> {
    pub fn new(plan: Plan<'p>, pools: &'a Pools<'p>, reach: &'a Reach<'p>, extent: &'a Extent) -> Self {
        let target = &plan.changed[0];
        let mut order = Vec::from_iter(extent.copied.iter().copied());
        order.sort_by_key(|pool| (*pool != pools.of_object(target), !extent.changed.contains(pool)));
        let names = match order[..] {
            [_] if target.kind == ObjectKind::Class => {
                CopyNames::of_class(target.name.as_str(), plan.names.class.as_str())
            }
            _ => CopyNames::of_pools(&order, pools),
        };
        let uses = reach.uses.iter().map(|(place, uses)| (*place, &uses[..])).collect();
        let mut places = reach.procedures.iter().flat_map(|procedure| procedure.body());
        let has_doubles = places.any(|place| doubled_by(place).is_some());
        Self {
            plan,
            pools,
            reach,
            extent,
            order,
            names,
            fences: Vec::new(),
            lacks_text_symbols: BTreeSet::new(),
            blank_symbols: BTreeSet::new(),
            new_tests: places_of_test(plan.program, target, plan.tests),
            uses,
            has_doubles,
        }
    }

    pub fn text(&mut self, object: &Object, include: Include) -> Splices {
        let (mut splices, pool) = (Splices::default(), self.pools.of_object(object));
        let program = self.plan.program;
        for procedure in program.procedures_in(object) {
            self.close_if_unreached(procedure, (object, include), &mut splices);
        }
        for class in program.classes_in(object).into_iter().filter(|class| class.is_for_testing()) {
            self.prepare_test(class, include, &mut splices);
        }
        for place in program.places_in(object, include) {
            if self.plan.stop == Some(place) {
                splices.insert(opening(place).whole.start, signals::MARK);
            }
            self.fence(place, &mut splices);
            if self.has_doubles {
                doubles::follow(place, &mut splices);
            }
            self.redirect(place, &mut splices);
            self.name_created_classes(place, &mut splices);
            functions::raise_through_method(place, &mut splices);
            if place.kind == Kind::Include && !object.is_procedural() && !self.pools.only_declares(&place) {
                splices.replace(place.whole.clone(), "");
            }
            if text_symbols::are_used(&place) {
                let owner = &self.pools.objects(pool)[0];
                match self.plan.text_symbols.get(owner) {
                    Some(texts) => {
                        text_symbols::put_in(&place, texts, &mut splices);
                        if place.procedure().is_some_and(|procedure| self.reach.has(procedure)) {
                            self.blank_symbols.extend(text_symbols::left_blank(&place, texts));
                        }
                    }
                    None => self.lacks_text_symbols.extend([owner.clone()]),
                }
            }
            for token in place.tokens() {
                let old = token.word().map(root).unwrap_or_default();
                if let Some(new) = self.names.get(pool, old) {
                    let start = token.span.start + usize::from(place.tree().text(token.span.clone()).starts_with('!'));
                    splices.replace(start..start + old.len(), new.to_lowercase());
                }
            }
        }
        splices
    }

    /// Should the analysis ever miss a way into a procedure, that way ends at a fence.
    fn close_if_unreached(&mut self, procedure: Procedure<'p>, text: (&Object, Include), splices: &mut Splices) {
        let is_here = |place: &Place| (place.object(), place.include()) == text;
        let is_foreign = procedure.header().is_some_and(|header| header.has_addition("BY"));
        if self.plan.may_write || (self.reach.has(procedure) && !is_foreign) {
            return;
        }
        let effect = "code that the trial does not run";
        match procedure.header().filter(is_here).zip(procedure.footer()) {
            Some((header, footer)) if is_foreign => {
                let (name, fence) =
                    (header.name().unwrap_or_default(), self.new_fence(header, "code in another language"));
                splices.replace(header.span.start..footer.whole.start, format!("METHOD {name}. {fence}"));
            }
            Some((header, footer)) if !self.extent.holds(procedure, self.pools, self.reach) => {
                splices.replace(header.span.end..footer.whole.start, format!(" {}", self.new_fence(header, effect)));
            }
            _ => {
                let runs = |place: &Place| place.parts().iter().any(|it| !it.kind.is_declaration());
                if let Some(first) = procedure.body().into_iter().find(runs).filter(is_here) {
                    splices.insert(first.whole.start, self.new_fence(first, effect));
                }
            }
        }
    }

    fn fence(&mut self, place: Place<'p>, splices: &mut Splices) {
        // The text after EXEC SQL is in the database's language, and lies behind that statement's fence.
        let is_native = place.kind == Kind::NativeSql && place.previous().is_some_and(|it| it.kind == Kind::NativeSql);
        if self.plan.may_write || is_native || place.kind == Kind::Method {
            return;
        }
        let uses = self.uses.get(&place).copied().unwrap_or_default();
        let mut reasons: Vec<Reason> = uses.iter().filter_map(|one| self.reason(place, one)).collect();
        reasons.sort_by_key(|reason| reason.closed_if.is_some());
        for Reason { effect, closed_if } in reasons {
            let fence = self.new_fence(place, &effect);
            match closed_if.filter(|_| is_plain(place)) {
                Some(condition) => splices.insert(place.whole.start, format!("IF {condition}. {fence}ENDIF. ")),
                None if place.kind == Kind::ElseIf => {
                    return splices.insert(place.whole.start, format!("ELSEIF 1 = 1. {fence}"));
                }
                None => return splices.insert(opening(place).whole.start, fence),
            }
        }
    }

    fn reason(&self, place: Place<'p>, one: &Use<'p>) -> Option<Reason> {
        let always = |effect: String| Some(Reason { effect, closed_if: None });
        let unknown_unless = |closed_if| Some(Reason { effect: Effect::Unknown.to_string(), closed_if });
        let unseen = |name: &str| always(format!("a call of {name}, which may have an effect"));
        match one {
            Use::Effect(effect @ Effect::DatabaseWrite) if self.has_doubles => Some(Reason {
                effect: effect.to_string(),
                closed_if: written_table(place).map(|table| signals::has_no_double(&table)),
            }),
            Use::Effect(effect) => always(effect.to_string()),
            Use::Unread(name, Some(Need::Function(_))) if self.has_doubles => {
                let closed_if = Some(signals::has_no_double(&format!("{FUNCTION}{name}")));
                unseen(name).map(|reason| Reason { closed_if, ..reason })
            }
            Use::Unread(name, _) => unseen(name),
            Use::Class(class) => match self.extent.barring(*class, self.pools) {
                Some(name) => unseen(name),
                // A name in a literal would lead to the real class.
                None if self.is_copied(class.object()) && !self.names_openly(place, *class) => unseen(class.name()),
                None => None,
            },
            Use::Procedure(called) if self.is_copied(called.object()) => {
                (functions::leaves_pool(place) && !is_plain(place)).then(|| unseen(called.name()))?
            }
            Use::Procedure(called) => {
                self.extent.is_barred(self.pools.of_object(called.object())).then(|| unseen(called.name()))?
            }
            Use::DataIn(name) if is_plain(place) => unknown_unless(Some(format!("{} CS '=>'", place.text_of(name)))),
            Use::ClassIn(name) if is_plain(place) => {
                let differs = harmless_names_near(place).map(|class| format!("{} <> '{class}'", place.text_of(name)));
                unknown_unless(Some(Vec::from_iter(differs).join(" AND ")).filter(|all| !all.is_empty()))
            }
            Use::DataIn(_) | Use::ClassIn(_) => unknown_unless(None),
        }
    }

    /// Whether the new name of the class takes effect in this statement.
    fn names_openly(&self, place: Place<'p>, class: Class<'p>) -> bool {
        let in_literals = place.parts().iter().flat_map(dynamic_names).filter_map(|dynamic| dynamic.name.constant());
        let mut own = in_literals.map(str::to_uppercase).filter(|text| text.contains(class.name()));
        let mut in_macro = place.expansion().iter().flat_map(|statement| statement.expressions());
        own.all(|text| text.trim() == class.name() && is_plain(place))
            && !in_macro.any(|expr| self.unnamed_copy(place, expr) == Some(class))
    }

    /// `NEW #( )` takes its class from a type, and one of the dictionary or of uncopied code means the real class.
    fn name_created_classes(&self, place: Place<'p>, splices: &mut Splices) {
        for expr in place.statement().expressions() {
            let Some(class) = self.unnamed_copy(place, expr) else { continue };
            let name = self.names.of(self.pools.of_object(class.object()), class.name()).to_lowercase();
            let is_whole_statement =
                place.kind == Kind::CreateObject && place.get(Slot::Call).is_some_and(|call| std::ptr::eq(call, expr));
            let sign = place.tokens().iter().find(|token| token.is("#") && token.span.start >= expr.span.start);
            match (place.get(Slot::Target), sign) {
                (Some(target), _) if is_whole_statement => splices.insert(target.span.end, format!(" TYPE {name}")),
                (_, Some(sign)) => splices.replace(sign.span.clone(), name),
                _ => {}
            }
        }
    }

    /// The copied global class of which this expression makes an instance without naming it.
    fn unnamed_copy(&self, place: Place<'p>, expr: &Expr) -> Option<Class<'p>> {
        expr.call().filter(|call| call.callee == Callee::New(None))?;
        let class = self.plan.program.class_of(&place.type_of(expr))?;
        (class.is_global() && self.is_copied(class.object())).then_some(class)
    }

    /// Makes a call by name go to the copy.
    fn redirect(&self, place: Place<'p>, splices: &mut Splices) {
        for one in self.uses.get(&place).copied().unwrap_or_default().iter().filter(|_| is_plain(place)) {
            match one {
                Use::Procedure(called) if self.is_copied(called.object()) && place.own_effect().is_none() => {
                    let name = self.names.of(self.pools.of_object(called.object()), called.name());
                    functions::redirect(place, *called, name, splices);
                }
                Use::Class(class) if self.is_copied(class.object()) => {
                    let is_its_name = |text: &str| text.trim().eq_ignore_ascii_case(class.name());
                    let literal =
                        dynamic_names(&place).into_iter().filter(|it| it.name.constant().is_some_and(is_its_name));
                    let name = self.names.of(self.pools.of_object(class.object()), class.name());
                    literal.for_each(|it| splices.replace(it.whole.span.clone(), name.to_lowercase()));
                }
                _ => {}
            }
        }
    }

    fn is_copied(&self, object: &Object) -> bool {
        self.extent.scope != CopyScope::Tests && self.extent.copied.contains(&self.pools.of_object(object))
    }

    fn new_fence(&mut self, place: Place<'p>, effect: &str) -> String {
        self.fences.push(FencedStatement {
            object: place.object().clone(),
            procedure: place.procedure().map(|procedure| procedure.name().to_owned()).unwrap_or_default(),
            statement: shorten(&place.text(), 120).into(),
            effect: effect.to_owned(),
        });
        signals::fence(self.fences.len() - 1)
    }
}

/// Whether the statement stands by itself, as it is written.
pub(super) fn is_plain(place: Place) -> bool {
    !place.chained && place.expansion().is_empty() && !matches!(place.kind, Kind::ElseIf | Kind::When)
}

/// The statement, or the one that opens its block if nothing may stand right before it.
pub(super) fn opening<'p>(place: Place<'p>) -> &'p abap::syntax::Statement {
    let is_inner = matches!(place.kind, Kind::ElseIf | Kind::When | Kind::Catch);
    let block = place.tree().around(place.index()).next().filter(|_| is_inner);
    &place.tree().statements()[block.map_or(place.index(), |block| block.start())]
}

/// The harmless classes of SAP's that the procedure names in literals, as code does that must run on several releases.
fn harmless_names_near(place: Place) -> impl Iterator<Item = String> {
    let body = place.procedure().map(|procedure| procedure.body()).unwrap_or_default();
    let literals = body.iter().flat_map(|place| place.statement().tokens()).filter_map(|token| token.constant());
    let names = literals.filter_map(|text| abap::ObjectName::new(text).ok()).map(|name| name.to_string());
    Vec::from_iter(names.filter(|name| is_harmless(name, "")).take(3)).into_iter()
}
