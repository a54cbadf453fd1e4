//! Drafts a check for something that is missing, and finds who says what should happen then.
//!
//! A guard makes almost any dump go away, and often only hides a logic error. So the reaction is never the rules' own
//! idea. It comes from a note, the documentation, a declaration, or what the code does in the same case elsewhere.
//! Without any of these the likeliest guard is still drafted, with an open question.

mod caller;
mod defaults;
mod exceptions;
mod precedent;
mod reaction;
mod skipping;

use abap::semantics::{Place, Variable, VariableKind};
use abap::syntax::{Direction, Expr, Kind, Slot};

pub(super) use self::caller::Handling;
use self::exceptions::Raising;
pub(super) use self::precedent::{is_checked, presence, return_code};
use self::reaction::Reaction;
use super::nearby::Nearby;
use super::reading::comments::{Comments, Remark, Says};
use super::reading::expressions::last_name;
use super::reading::flow::{always_precedes, is_in_loop, last_write, origins, replaces, selected_table, unused};
use super::reading::lookup::Lookup;
use super::reading::words::Stems;
use super::repair::{Approach, Basis, Doubt, Intended, Repair, Repairs};
use super::site::{FaultSite, declared_exceptions};
use crate::ExpectedFrom;

/// Something that the procedure needs and did not have.
pub(super) struct Gap<'a> {
    pub missing: Missing<'a>,
    /// The field symbol, reference, table expression, divisor or text.
    pub subject: &'a Expr,
    /// The statements that need it, in order. The failing one is among them.
    pub uses: Vec<RiskyUse<'a>>,
    pub check: Check,
    /// The lack in words, such as "LV_COUNT is 0".
    pub when: String,
    pub cause: String,
    /// Clauses that each say why the fault may lie elsewhere.
    pub signs: Vec<String>,
    pub nearby: Nearby,
}

pub(super) enum Missing<'a> {
    Line(Lookup<'a>),
    /// With the reason, if the procedure is meant to work without it.
    Object {
        optional: Option<String>,
    },
    Divisor,
    Text {
        is_empty: bool,
    },
    Number,
    Class,
}

pub(super) struct RiskyUse<'a> {
    pub place: Place<'a>,
    /// The operands that have no value.
    pub operands: Vec<&'a Expr>,
}

pub(super) enum Check {
    /// ABAP that is true when the statements can run, and its opposite.
    Condition {
        present: String,
        absent: String,
    },
    /// `sy-subrc`, which holds only until the next statement sets it.
    ReturnCode,
    Exception(&'static str),
}

/// The reactions that would do, best first, and why.
struct Ruling {
    reactions: Vec<(Reaction, Intended)>,
    basis: Basis,
}

impl<'a> Gap<'a> {
    /// A line that a lookup should have put into the subject, a field symbol or a reference.
    pub fn after_lookup(
        site: &FaultSite<'a>,
        lookup: Lookup<'a>,
        subject: &'a Expr,
        uses: Vec<RiskyUse<'a>>,
        check: Check,
    ) -> Result<Self, Doubt> {
        let (name, table) = (site.title(subject), site.title(lookup.table));
        if !always_precedes(lookup.place, site.place) {
            return Err(Doubt(format!("{name} is set in one branch only, and the other may lack its own lookup")));
        }
        let way = site.between(lookup.place, site.place);
        let loses_line = |place: &&Place| {
            let table = place.writes().into_iter().any(|(written, _)| written == lookup.table);
            table && matches!(place.kind, Kind::Delete | Kind::Clear | Kind::Assign)
        };
        if let Some(loss) = way.iter().find(loses_line) {
            return Err(Doubt(format!("the line may have been found, and then taken away by \"{}\"", loss.text())));
        }
        let mut signs = lookup.signs(site)?;
        // After a change, the check may be somebody's fix. The trial shows that.
        let checks = |place: &&Place| place.reads_subrc() || precedent::tests(**place, subject);
        let check_on_way = way.iter().find(checks).filter(|_| !site.changed_since_dump);
        signs.extend(
            check_on_way.map(|check| format!("\"{}\" checks the lookup already, and may be the fault", check.text())),
        );

        // A failed lookup leaves its target as it was, so only the return code tells it from an earlier find.
        let can_be_stale = lookup.line.is_none_or(|_| lookup.place.kind == Kind::AssignField)
            && (is_in_loop(lookup.place)
                || last_write(site, lookup.place, subject)
                    .is_some_and(|write| !matches!(write.kind, Kind::Unassign | Kind::Clear)));
        let is_reset = lookup
            .place
            .previous()
            .is_some_and(|before| matches!(before.kind, Kind::Unassign | Kind::Clear) && replaces(before, subject));
        let check = if can_be_stale && !is_reset { Check::ReturnCode } else { check };
        let cause =
            format!("No line of {table} matches, and {} uses {name} without a check.{}", site.name(), site.inputs());
        let nearby = Nearby::finding(site, &lookup);
        Ok(Self {
            missing: Missing::Line(lookup),
            subject,
            uses,
            check,
            when: format!("no line of {table} matches"),
            cause,
            signs,
            nearby,
        })
    }

    pub fn repairs(&self, site: &FaultSite<'a>) -> Repairs {
        let comments = Comments::of(site);
        let remark = comments.remark(site, &self.topic(site));
        let ruling = self.by_note(site).or_else(|| self.by_code(site, remark.as_ref()));
        let drafted = ruling.map(|ruling| self.draft(site, self.with_signs(site, ruling)));
        match drafted {
            Some(Ok(repairs)) => Ok(repairs),
            Some(Err(doubt)) if site.note.is_some_and(|note| note.says.is_some()) => Err(doubt),
            _ => self.draft(site, self.with_signs(site, self.guess(site, remark.as_ref()))),
        }
    }

    fn draft(&self, site: &FaultSite<'a>, Ruling { reactions, basis }: Ruling) -> Repairs {
        let (mut repairs, mut doubt) = (Vec::new(), None);
        for (reaction, intended) in reactions {
            match reaction.write(site, self) {
                Ok((edits, what)) => repairs.push(Repair {
                    approach: Approach::Guard(self.nearby.clone()),
                    cause: self.cause.clone(),
                    change: format!(
                        "When {}, {} {what} instead of dumping. All other input runs as before.",
                        self.when,
                        site.name()
                    ),
                    objects: vec![edits],
                    procedure: site.name().to_owned(),
                    intended,
                    skips_row: matches!(reaction, Reaction::Continue),
                    basis: basis.clone(),
                }),
                Err(reason) => doubt = doubt.or(Some(reason)),
            }
        }
        doubt.filter(|_| repairs.is_empty()).map_or(Ok(repairs), |Doubt(reason)| {
            Err(Doubt(format!("the code does not say what {} should do when {}, and {reason}", site.name(), self.when)))
        })
    }

    fn by_note(&self, site: &FaultSite<'a>) -> Option<Ruling> {
        let note = site.note?;
        let reactions = match note.says.as_ref()? {
            Says::Nothing => vec![(Reaction::GoOn, Intended::Initial), (Reaction::Return(None), Intended::Initial)],
            Says::Value(value) => [Reaction::GoOn, Reaction::Return(Some(value.clone()))]
                .map(|own| (own, Intended::Value(value.clone())))
                .into(),
            Says::Skip => vec![(Reaction::Continue, Intended::Calculated)],
            Says::Raise => vec![exceptions::named(site, &note.names, &self.when)?.into_reaction()],
            Says::SomethingElse => return None,
        };
        Some(Ruling { reactions, basis: Basis::Open(self.question(site)) })
    }

    fn by_code(&self, site: &FaultSite<'a>, remark: Option<&Remark>) -> Option<Ruling> {
        match (defaults::unused(site, self), remark) {
            (Some(default), _) => default.ruling(site, self, remark),
            (None, Some(remark)) => {
                self.by_documentation(site, remark).or_else(|| defaults::preset(site, self, Some(remark)))
            }
            (None, None) => precedent::ruling(site, self)
                .or_else(|| self.by_optional_object())
                .or_else(|| exceptions::ruling(site, self))
                .or_else(|| defaults::preset(site, self, None)),
        }
    }

    fn by_documentation(&self, site: &FaultSite<'a>, remark: &Remark) -> Option<Ruling> {
        let is_in_loop = is_in_loop(site.place);
        let is_result = remark.is_about_result() && !is_in_loop;
        // That the missing thing counts as nothing does not say that a call, or all that follows, gives nothing.
        let target = site.place.statement().get(Slot::Target).and_then(last_name);
        let names = Stems::of(target.into_iter().chain([site.name()]));
        let is_outcome = remark.is_about_result() || remark.sentence.result.iter().any(|word| names.has(word));
        let may_leave = (is_outcome || matches!(self.missing, Missing::Class) || remark.says == Says::Skip)
            && skipping::all_needs_it(site, self);
        let has_inputs =
            |operand: &&Expr| operand.call().is_some_and(|call| !call.is_builtin() && !call.arguments.is_empty());
        if remark.says == Says::Nothing
            && !is_outcome
            && self.uses.iter().any(|used| !skipping::only_tells(used) && used.operands.iter().any(has_inputs))
        {
            return None;
        }
        let reactions = match &remark.says {
            Says::Nothing if is_result => {
                vec![(Reaction::GoOn, Intended::Initial), (Reaction::Return(None), Intended::Initial)]
            }
            Says::Nothing | Says::Skip if !is_in_loop && may_leave => {
                vec![(Reaction::GoOn, Intended::Calculated), (Reaction::Return(None), Intended::Calculated)]
            }
            Says::Nothing if may_leave && !skipping::adds_rows(site) => {
                vec![(Reaction::GoOn, Intended::Calculated), (Reaction::Continue, Intended::Calculated)]
            }
            Says::Nothing => vec![(Reaction::GoOn, Intended::Calculated)],
            Says::Skip if is_in_loop && !skipping::keeps_book(site) => vec![(Reaction::Continue, Intended::Calculated)],
            Says::Value(value) if is_result => {
                vec![(Reaction::Return(Some(value.clone())), Intended::Value(value.clone()))]
            }
            Says::Value(value) if defaults::can_stand_in(site, self, remark.sentence) => {
                vec![(Reaction::StandIn(value.clone()), Intended::Calculated)]
            }
            Says::Raise => {
                let names: Vec<String> = remark.sentence.words().map(|word| word.to_uppercase()).collect();
                vec![exceptions::named(site, &names, &self.when).filter(|own| !own.words_its_reason)?.into_reaction()]
            }
            _ => return None,
        };
        Some(Ruling { reactions, basis: Basis::documentation(&remark.sentence.text) })
    }

    /// An object that may be left out is simply not told. What it would have answered is another matter.
    fn by_optional_object(&self) -> Option<Ruling> {
        let Missing::Object { optional: Some(reason) } = &self.missing else { return None };
        let only_tells = self.uses.iter().all(skipping::only_tells);
        only_tells.then(|| Ruling {
            reactions: vec![(Reaction::GoOn, Intended::Calculated)],
            basis: Basis::declaration(reason.clone()),
        })
    }

    /// What a developer would try first.
    fn guess(&self, site: &FaultSite<'a>, remark: Option<&Remark>) -> Ruling {
        let is_optional = matches!(self.missing, Missing::Object { optional: Some(_) });
        let raising = exceptions::likeliest(site, &self.when).filter(|_| !is_optional).map(Raising::into_reaction);
        let leaving = if is_in_loop(site.place) { Reaction::Continue } else { Reaction::Return(None) };
        let silent = [Reaction::GoOn, leaving].map(|reaction| (reaction, Intended::Calculated));
        let stored = origins(site.place, self.subject).into_iter().find_map(selected_table);
        let why = match (remark, defaults::unused(site, self), stored) {
            (_, Some(default), _) => format!("Nothing uses {}, which may be meant for this case.", default.name()),
            (Some(remark), ..) => {
                format!("A comment says \"{}\", and the rules cannot turn that into code.", remark.sentence.text)
            }
            (.., Some(table)) => format!("The value comes from {table}, so the data may be what needs correcting."),
            _ if !declared_exceptions(site.procedure).is_empty() => {
                "It declares an exception, and nothing says that it is for this case.".into()
            }
            _ => "No comment, default or other check in the code says so.".into(),
        };
        Ruling {
            reactions: raising.into_iter().chain(silent).collect(),
            basis: Basis::Open(format!("{} {why}", self.question(site))),
        }
    }

    fn with_signs(&self, site: &FaultSite<'a>, ruling: Ruling) -> Ruling {
        let computed = unused(site).into_iter().find(|variable| variable.kind() == VariableKind::Local);
        let computed = computed
            .map(|own| format!("{} gets a value that is never used, so the wrong variable may be in use", own.name()));
        let stored = match &self.missing {
            Missing::Line(lookup) if lookup.is_empty(site) => lookup.database_sign(site),
            _ => None,
        };
        let is_unset = |output: &Variable| {
            output.kind() != VariableKind::Parameter(Direction::Changing)
                && output.writers().iter().all(|own| own.kind == Kind::Clear)
        };
        let outputs = site.outputs();
        let unset = outputs.iter().find(|output| outputs.len() > 1 && is_unset(output));
        let unset =
            unset.map(|output| format!("nothing ever sets {}, which may be meant to report this case", output.name()));
        let Some(sign) = self.signs.first().cloned().or(computed).or(stored).or(unset) else { return ruling };
        let is_documented = matches!(ruling.basis, Basis::Source(ExpectedFrom::Documentation(_)));
        let basis = if is_documented { Basis::Contested } else { Basis::Open };
        Ruling { basis: basis(format!("{} A check may only hide the fault: {sign}.", self.question(site))), ..ruling }
    }

    fn question(&self, site: &FaultSite) -> String {
        format!("What should {} do when {}?", site.name(), self.when)
    }

    /// The names by which a comment would speak of what is missing.
    fn topic(&self, site: &FaultSite<'a>) -> Stems {
        let mut exprs: Vec<&Expr> = self.uses.iter().flat_map(|used| used.operands.iter().copied()).collect();
        if matches!(self.missing, Missing::Divisor) {
            exprs = vec![self.subject];
        }
        exprs.extend(site.place.statement().get(Slot::Target));
        match &self.missing {
            Missing::Line(lookup) => exprs.extend(lookup.key.iter().map(|part| part.value).chain([lookup.table])),
            _ => exprs.extend(
                last_write(site, site.place, self.subject).into_iter().flat_map(|write| write.statement().reads()),
            ),
        }
        Stems::of(exprs.into_iter().flat_map(Expr::walk).filter_map(last_name).chain([site.name()]))
    }

    fn first(&self) -> Place<'a> {
        self.uses.first().map(|used| used.place).expect("the failing statement is a use")
    }
}

impl<'a> RiskyUse<'a> {
    /// The statements around the site that need the subject while it stays the same, and that no check protects.
    pub fn all(site: &FaultSite<'a>, subject: &Expr, operands: impl Fn(Place<'a>) -> Vec<&'a Expr>) -> Vec<Self> {
        let changes = |place: &Place| {
            replaces(*place, subject)
                || subject.reads().iter().any(|read| {
                    replaces(*place, read) && *read != subject && !read.root().is_some_and(|root| root.starts_with('<'))
                })
        };
        let before = site.before(site.place).iter().rev().take_while(|place| {
            !changes(place)
                && !place
                    .tree()
                    .opened_by(place.index())
                    .is_some_and(|block| block.is_loop && block.end > site.place.index())
        });
        // What ran before the failing statement had what it needs, so only other branches count.
        let mut places: Vec<Place> = before.copied().filter(|place| !always_precedes(*place, site.place)).collect();
        places.reverse();
        let rest = site.from(site.place);
        let end = rest.iter().position(changes).map_or(rest.len(), |change| change + 1);
        let pass_end = site
            .place
            .tree()
            .around(site.place.index())
            .find(|block| block.is_loop)
            .map_or(usize::MAX, |block| block.end);
        places.extend(rest[..end].iter().take_while(|place| place.index() < pass_end));
        let uses = places.into_iter().map(|place| Self { place, operands: operands(place) });
        uses.filter(|used| used.place == site.place || (!used.operands.is_empty() && !is_checked(used.place, subject)))
            .collect()
    }
}
