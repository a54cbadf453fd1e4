//! The values that the code declares for the case that something is missing.

use abap::semantics::{Builtin, Variable, VariableKind};
use abap::syntax::{Expr, Kind};

use super::reaction::Reaction;
use super::{Gap, Missing, Ruling, skipping};
use crate::builtin::rules::reading::comments::{Remark, Says, sentences_at};
use crate::builtin::rules::reading::expressions::{Assignment, last_name, unconverted};
use crate::builtin::rules::reading::flow::{is_in_loop, is_input};
use crate::builtin::rules::reading::words::{Sentence, Stems};
use crate::builtin::rules::repair::{Basis, Intended};
use crate::builtin::rules::site::{FaultSite, constant};

const DEFAULTS: &str = "default fallback standard unknown missing std dflt vorgabe";

/// Constants, attributes or parameters that could stand in for the missing value, and that nothing reads.
pub(super) struct Unused<'a> {
    likeliest: Variable<'a>,
    /// Whether it is the only one that its name or its comment calls a default.
    is_plain: bool,
}

pub(super) fn unused<'a>(site: &FaultSite<'a>, gap: &Gap<'a>) -> Option<Unused<'a>> {
    let attributes = site.procedure.class().map(|class| class.attributes()).unwrap_or_default();
    let globals = site.program.places_in(site.place.object(), site.place.include()).into_iter();
    let globals = globals
        .filter(|place| site.procedure.class().is_none() && place.kind == Kind::Data && place.procedure().is_none());
    let globals = globals.filter_map(|place| site.procedure.variable(place.statement().name()?));
    let all = site.procedure.locals().into_iter().chain(site.procedure.parameters()).chain(attributes).chain(globals);
    let has_value = |own: &Variable| {
        let is_handed_in = is_input(*own) || (own.kind() == VariableKind::Attribute && !own.writers().is_empty());
        own.kind() == VariableKind::Constant || (is_called_default(own) && (is_handed_in || own.value().is_some()))
    };
    let wanted = gap
        .uses
        .iter()
        .flat_map(|used| &used.operands)
        .next()
        .and_then(|operand| site.place.type_of(operand).builtin());
    let could_stand_in = |own: &Variable| {
        is_called_default(own)
            || (wanted.is_some()
                && is_number(own.ty().builtin()) == is_number(wanted)
                && own.ty().builtin().is_some()
                && !matches!(gap.missing, Missing::Object { optional: Some(_) }))
    };
    let found: Vec<Variable> =
        all.filter(has_value).filter(could_stand_in).filter(|own| own.readers().is_empty()).collect();
    let called_so: Vec<Variable> = found.iter().copied().filter(is_called_default).collect();
    let likeliest = *called_so.first().or(found.first())?;
    Some(Unused { likeliest, is_plain: called_so.len() == 1 || found.len() == 1 })
}

impl<'a> Unused<'a> {
    pub fn name(&self) -> &'a str {
        self.likeliest.name()
    }

    pub fn ruling(&self, site: &FaultSite<'a>, gap: &Gap<'a>, remark: Option<&Remark>) -> Option<Ruling> {
        let (name, own) = (self.name(), Stems::of([self.name()]));
        let is_named = remark.is_some_and(|remark| remark.sentence.has(&name.to_lowercase()));
        // An unused constant that nothing ties to this case does not outweigh the documentation.
        if let Some(remark) = remark
            .filter(|remark| !is_called_default(&self.likeliest) && !is_named && remark.says != Says::SomethingElse)
        {
            return gap.by_documentation(site, remark);
        }
        let is_meant = is_named
            || match remark {
                None => is_called_default(&self.likeliest),
                Some(Remark { says: Says::SomethingElse, sentence }) => {
                    (sentence.has(DEFAULTS) && is_called_default(&self.likeliest))
                        || sentence.is_about(&own.clone().without(&gap.topic(site)))
                }
                Some(Remark { says: Says::Value(value), .. }) => {
                    self.likeliest.value().and_then(Expr::constant) == Some(value.trim_matches('\''))
                }
                Some(_) => false,
            };
        let operand = only_operand(gap).filter(|_| is_meant && self.is_plain)?;
        let written = name.to_lowercase();
        let stands_for = |expr: &Expr| last_name(expr).is_some_and(|theirs| own.meets(&Stems::of([theirs])));
        let fits = |expr: &Expr| {
            site.place
                .type_of(expr)
                .builtin()
                .is_some_and(|kind| is_number(Some(kind)) == is_number(self.likeliest.ty().builtin()))
        };
        let is_key = matches!(&gap.missing, Missing::Line(lookup) if lookup.key.iter().any(|part| fits(part.value) && own.meets(&Stems::of([part.column]))));
        let target = Assignment::of(site.place.statement()).map(|assignment| assignment.target);
        let reaction = match &gap.missing {
            // It may as well be meant for the divisor.
            Missing::Divisor => Some(Reaction::StandIn(written))
                .filter(|_| is_copied(site, operand) && target.is_some_and(stands_for) && !stands_for(gap.subject))?,
            _ if is_key && !stands_for(operand) => return None,
            Missing::Number => Some(Reaction::StandIn(written)).filter(|_| is_copied(site, operand))?,
            _ if fits(operand) && (stands_for(operand) || is_copied(site, operand) || is_named) => {
                Reaction::StandIn(written)
            }
            _ => return None,
        };
        let basis = Basis::declaration(format!("\"{}\", which nothing used", self.likeliest.place().text()));
        Some(Ruling { reactions: vec![(reaction, Intended::Calculated)], basis })
    }
}

/// Whether a value that this sentence names is meant for the missing operand, and not for something made of it.
pub(super) fn can_stand_in(site: &FaultSite, gap: &Gap, sentence: &Sentence) -> bool {
    only_operand(gap).is_some_and(|operand| match gap.missing {
        Missing::Divisor => is_copied(site, operand) && !sentence.has_start("least assum count minim treat"),
        _ => is_copied(site, operand) || sentence.is_about(&Stems::of(last_name(operand))),
    })
}

/// A value that the target gets first, and that can only count if the failing statement does not replace it.
pub(super) fn preset<'a>(site: &FaultSite<'a>, gap: &Gap<'a>, remark: Option<&Remark>) -> Option<Ruling> {
    let target = Assignment::of(site.place.statement())
        .filter(|_| only_operand(gap).is_some_and(|own| is_copied(site, own)))?
        .target;
    let preset = skipping::preset(site, site.place, target)?;
    let is_read = site.between(preset, site.place).iter().any(|place| place.reads().contains(&target));
    let is_explained =
        remark.is_some_and(|remark| sentences_at(preset).iter().any(|own| own.text == remark.sentence.text));
    let is_fixed =
        |own: &Assignment| constant(preset, own.value).is_some_and(|value| !value.trim_matches(['0', ' ']).is_empty());
    let is_chosen = Assignment::of(preset.statement()).is_some_and(|own| is_explained || is_fixed(&own));
    // A `CLEAR` at the start is only a habit. Before branches that each set a local variable, it is their default.
    let is_local = site.place.variable(target).is_some_and(|own| own.kind() == VariableKind::Local);
    let is_for_branches = preset.kind == Kind::Clear
        && is_local
        && is_in_loop(preset)
        && preset.next().is_some_and(|next| next.kind == Kind::If && next.extent().contains(&site.place));
    let is_overwritten = preset.conditions() == site.place.conditions();
    let reason = format!("\"{}\" gives {} its value for when nothing else does", preset.text(), site.title(target));
    (!is_read
        && (remark.is_none() || is_explained)
        && ((is_chosen && is_overwritten) || is_for_branches)
        && !matches!(gap.missing, Missing::Number | Missing::Class))
    .then(|| Ruling { reactions: vec![(Reaction::GoOn, Intended::Calculated)], basis: Basis::declaration(reason) })
}

/// A default can stand for one value only.
fn only_operand<'a>(gap: &Gap<'a>) -> Option<&'a Expr> {
    let mut operands = gap.uses.iter().flat_map(|used| &used.operands);
    let first = *operands.next()?;
    operands.all(|other| *other == first).then_some(first)
}

fn is_copied(site: &FaultSite, operand: &Expr) -> bool {
    Assignment::of(site.place.statement()).is_some_and(|own| !own.accumulates && unconverted(own.value) == operand)
}

fn is_called_default(variable: &Variable) -> bool {
    let name = variable.name().to_lowercase();
    let is_own_line = variable.place().kind == Kind::Data;
    DEFAULTS.split(' ').any(|word| name.split('_').any(|part| part == word))
        || (is_own_line && sentences_at(variable.place()).iter().any(|sentence| sentence.has(DEFAULTS)))
}

fn is_number(kind: Option<Builtin>) -> bool {
    kind.is_some_and(Builtin::is_numeric)
}
