//! Checks for a missing value before it is used. Then the method takes its usual way out, or the value counts as
//! initial, or as the default that the class names.

use std::ops::Range;

use abap::{Direction, Statement};

use super::convention::{Unusable, WayOut};
use super::effect::Effect;
use super::flow::{accumulates, assigned, roots, target, writes};
use super::intent::Intent;
use super::repair::{Repair, Rewrite, indented};
use super::site::Site;
use super::{Doubt, doubts};

pub(super) struct Guard {
    pub missing: Missing,
    /// The statements that need the value, in order.
    pub uses: Vec<Use>,
    /// Why wrapping those is not enough, so that only leaving will do.
    pub unreached: Option<Doubt>,
    /// ABAP that is true when the statements can run, and its opposite.
    pub condition: String,
    pub failure: String,
    /// The failure in words, such as "LV_COUNT is 0".
    pub when: String,
    pub cause: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Missing {
    /// Calculating with what it would have held is suspect.
    Line,
    Divisor,
    /// An object that the class is meant to work without.
    Collaborator,
    /// Anything else. Only a comment can say that an initial value will do for it.
    Value,
}

pub(super) struct Use {
    /// An index into the method's body.
    pub at: usize,
    /// The operands that have no value.
    pub operands: Vec<Range<usize>>,
}

impl Guard {
    pub fn repair(&self, site: &Site) -> Result<Repair, Doubt> {
        doubts::about_unused(site)?;
        let first = &self.uses[0];
        let needed: Vec<&str> =
            first.operands.iter().flat_map(|operand| roots(&site.body()[first.at], operand.clone())).collect();
        let unusable =
            if self.missing == Missing::Line { Unusable::MissingLine } else { Unusable::Value(needed.clone()) };
        let leaving = |way: WayOut| way.checking(site, first.at, &self.failure, &self.when, self.cause.clone());

        let skips = site.comments.say_skip() && site.blocks.in_loop(first.at);
        let stays = self.missing == Missing::Collaborator || (site.intent == Intent::Empty && !skips);
        match WayOut::usual(site, first.at, &unusable) {
            Some(way) if !stays => leaving(way),
            None if skips => Err(Doubt("the row is to be skipped, but part of its work is done by then".into())),
            usual => self.wrapping(site).or_else(|doubt| {
                let may_leave = self.missing == Missing::Value || site.comments.speak_of_result();
                let way = usual.filter(|_| self.missing != Missing::Collaborator);
                way.or_else(|| WayOut::with_nothing(site, first.at, &needed).filter(|_| may_leave))
                    .map_or(Err(doubt), leaving)
            }),
        }
    }

    pub fn guarded<'a>(&self, site: &Site<'a>) -> Vec<&'a Statement> {
        self.uses.iter().map(|used| &site.body()[used.at]).collect()
    }

    fn wrapping(&self, site: &Site) -> Result<Repair, Doubt> {
        self.unreached.clone().map_or(Ok(()), Err)?;
        let default = site.named_default().filter(|_| self.missing != Missing::Collaborator);
        let mut rewrite = Rewrite::of(site);
        let (mut all_otherwise, mut is_calculated) = (Vec::new(), false);
        if default.is_none() {
            doubts::about_method(site, self.missing)?;
        }
        for run in self.uses.chunk_by(|one, next| one.at + 1 == next.at) {
            let mut otherwise = Vec::new();
            for used in run {
                let statement = &site.body()[used.at];
                if let Some(default) = &default {
                    otherwise.push(self.with_default(site, used, default)?);
                    continue;
                }
                match Effect::of(site, statement, &used.operands, self.missing)? {
                    Effect::Nothing => otherwise.extend(clearing(site, used.at)?),
                    Effect::WithZero => {
                        is_calculated = true;
                        otherwise.push(with_stand_in(site, statement, &used.operands, "0")?);
                    }
                }
            }
            let mut tail = Vec::from_iter((!otherwise.is_empty()).then(|| site.keywords("ELSE.")));
            tail.extend(otherwise.iter().map(|statement| format!("  {}.", indented(statement, 2))));
            tail.push(site.keywords("ENDIF."));
            let statements = run[0].at..run[run.len() - 1].at + 1;
            rewrite = rewrite.wrap(statements, &site.code("IF $.", &[&self.condition]), 2, &tail)?;
            all_otherwise.extend(otherwise);
        }
        if default.is_none() {
            doubts::about_result(site, self, is_calculated)?;
        }
        let empties = if default.is_none() && !is_calculated { self.empties(site) } else { Vec::new() };
        Ok(Repair { empties, ..rewrite.repair(self.cause.clone(), self.behaviour_change(site, &all_otherwise)) })
    }

    /// The variables that only the skipped statements give a value.
    fn empties(&self, site: &Site) -> Vec<String> {
        let guarded = self.guarded(site);
        let is_replaced = |statement: &&&Statement| statement.assignment() == Some(1) && !accumulates(statement);
        let names = guarded.iter().filter(is_replaced).filter_map(|statement| statement.word(0));
        let is_empty =
            |name: &&str| !site.blocks.in_loop(site.at) && site.writers(name).iter().all(|w| guarded.contains(w));
        names.filter(is_empty).map(str::to_owned).collect()
    }

    /// A default can stand for one value only, and never for a divisor, where it may as well mean the quotient.
    fn with_default(&self, site: &Site, used: &Use, default: &str) -> Result<String, Doubt> {
        let statement = &site.body()[used.at];
        let is_read = statement.assignment().is_some_and(|operator| used.operands.iter().all(|o| o.start > operator));
        if self.uses.len() > 1 || used.operands.len() > 1 || !is_read || self.missing == Missing::Divisor {
            return Err(Doubt(format!("{default} seems meant for this case, but it is not clear what it stands for")));
        }
        with_stand_in(site, statement, &used.operands, default)
    }

    fn behaviour_change(&self, site: &Site, otherwise: &[String]) -> String {
        let skipped = match self.guarded(site)[..] {
            [only] => format!("the statement \"{}\"", site.whole(only)),
            ref several => format!("the {} statements that need it", several.len()),
        };
        let one_line = otherwise.join(". ").split_whitespace().collect::<Vec<_>>().join(" ");
        let instead = if otherwise.is_empty() { String::new() } else { format!(" and runs \"{one_line}\"") };
        let (when, method) = (&self.when, &site.method.name);
        format!("When {when}, {method} skips {skipped}{instead} instead of dumping. All other input runs as before.")
    }
}

/// A `CLEAR`, if the skipped assignment's target would keep a value from an earlier pass, call or copy.
pub(super) fn clearing(site: &Site, at: usize) -> Result<Option<String>, Doubt> {
    let statement = &site.body()[at];
    let Some(tokens) = target(statement).filter(|_| !accumulates(statement)) else { return Ok(None) };
    let whole = statement.normal_of(tokens.clone());
    let pass = site.pass(at);
    let conditions = site.blocks.conditions(at);
    let is_preset = (pass.as_ref().map_or(0, |pass| pass.start)..at).any(|other| {
        let (earlier, always_runs) = (&site.body()[other], conditions.starts_with(&site.blocks.conditions(other)));
        let set = if earlier.starts_with("CLEAR") { Some(earlier.operand(1)) } else { target(earlier) };
        always_runs && set.is_some_and(|set| earlier.normal_of(set) == whole)
    });
    let starts_initial = assigned(statement).is_some_and(|name| {
        let is_static = site.body().iter().any(|s| s.starts_with("STATICS") && s.word(1) == Some(name));
        let is_result = site.parameter(name).is_some_and(|parameter| parameter.direction == Direction::Returning);
        // Another component of the same structure does not count.
        let sets_it = |other: &Statement| {
            writes(other, name) && target(other).is_none_or(|set| whole.starts_with(&other.normal_of(set)))
        };
        (is_result || site.is_local(name) && !is_static && !name.starts_with('<'))
            && !site.body()[..at].iter().any(sets_it)
    });
    if is_preset || (starts_initial && pass.is_none()) {
        return Ok(None);
    }
    Ok(Some(site.code("CLEAR $", &[&second_target(site, statement)?])))
}

/// The assignment again, with a stand-in for what is missing. It keeps its line breaks, as a line has a longest length.
pub(super) fn with_stand_in(
    site: &Site,
    statement: &Statement,
    missing: &[Range<usize>],
    stand_in: &str,
) -> Result<String, Doubt> {
    let mut text = second_target(site, statement)?;
    let mut copied = statement.tokens[statement.operand(0).end - 1].span.end;
    for operand in missing {
        let kept = site.source().get(copied..statement.tokens[operand.start].span.start).unwrap_or_default();
        text = text + kept + stand_in;
        copied = statement.tokens[operand.end - 1].span.end;
    }
    Ok(text + &site.source()[copied..statement.tokens[statement.tokens.len() - 1].span.end])
}

/// An assignment's target as a second statement must write it.
pub(super) fn second_target(site: &Site, statement: &Statement) -> Result<String, Doubt> {
    let name = site.written(statement, target(statement).unwrap_or_default());
    if statement.has_at(0, "FINAL (") {
        return Err(Doubt(format!("{name} is declared with FINAL, so a second branch cannot set it")));
    }
    Ok(name)
}
