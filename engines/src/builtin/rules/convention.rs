//! How a method deals with input that it cannot use: as its other checks do, or as its declaration and comments say.

use std::ops::Range;

use abap::{Direction, Statement};

use super::Doubt;
use super::flow::{ADDING, accumulates, assigned, collects, has_operator, writes};
use super::intent::Intent;
use super::repair::{Repair, Rewrite, if_block};
use super::site::Site;

/// Statements that leave the method, or the pass of a loop.
pub(super) struct WayOut {
    lines: Vec<String>,
    /// Fits after the method's name.
    in_words: String,
    raises: Option<String>,
}

/// What cannot be used.
pub(super) enum Unusable<'a> {
    MissingLine,
    /// A value that stands in one of these variables, or comes from one.
    Value(Vec<&'a str>),
}

/// A check by which the method already turns something down.
struct Refusal<'a> {
    check: &'a Statement,
    extent: Range<usize>,
    /// What it does then. A `CHECK` has no statements for that.
    reaction: &'a [Statement],
}

const ABOUT_ABSENCE: &[&str] = &["NOT_FOUND", "NOTFOUND", "UNKNOWN", "MISSING", "NO_"];
const ABOUT_FORM: &[&str] = &["INVALID", "BAD", "FORMAT", "PARSE", "ILLEGAL", "WRONG", "INPUT", "UNSUPPORTED"];

impl WayOut {
    /// What the method does in like cases, or says that it does. The way out is taken before the statement at `at`.
    pub fn usual(site: &Site, at: usize, unusable: &Unusable) -> Option<Self> {
        let refusals = refusals(site, at);
        let mut alike = refusals.iter().filter(|refusal| refusal.is_about(site, unusable));
        if site.comments.say_skip() && site.blocks.in_loop(at) {
            let mut skipping = refusals.iter().filter(|refusal| refusal.ends_with("CONTINUE"));
            let copied = skipping.find(|refusal| refusal.is_about(site, unusable));
            let since = refusals.iter().map(|refusal| refusal.extent.end).filter(|&end| end <= at).max();
            return copied.and_then(|refusal| refusal.copy(site, at)).or_else(|| Self::leaving(site, since, at));
        }
        match site.intent {
            Intent::Replaces(_) => None,
            Intent::Empty => alike.find_map(|refusal| refusal.copy(site, at).filter(|way| way.raises.is_none())),
            Intent::Raises | Intent::RulesOut(_) => {
                let copied = alike.find_map(|refusal| refusal.copy(site, at).filter(|way| way.raises.is_some()));
                copied.or_else(|| Self::declared(site, &refusals, unusable))
            }
            Intent::Unstated => {
                alike.find_map(|refusal| refusal.copy(site, at)).or_else(|| Self::declared(site, &refusals, unusable))
            }
        }
    }

    /// Leaving with nothing, if the comments allow an empty result and all that follows needs the missing value.
    pub fn with_nothing(site: &Site, at: usize, needed: &[&str]) -> Option<Self> {
        let end = site.pass(at).map_or(site.body().len(), |pass| pass.end);
        let mut needed = needed.to_vec();
        let mut next = at;
        while next < end {
            let statement = &site.body()[next];
            let is_sum = has_operator(statement, 0..statement.tokens.len(), ADDING) && !accumulates(statement);
            let is_idle = statement.starts_with_any(&["DATA", "FIELD-SYMBOLS", "ENDIF", "ENDTRY", "ENDCASE"]);
            let needs_it = next == at || needed.iter().any(|name| statement.mentions(name));
            let has_else = site.blocks.iter().any(|block| block.start() == next && block.heads.len() > 1);
            if !is_idle && (!needs_it || is_sum || has_else) {
                return None;
            }
            needed.extend(assigned(statement).filter(|_| !accumulates(statement)));
            next = site.blocks.extent(next).end;
        }
        Self::leaving(site, None, at).filter(|_| site.intent == Intent::Empty)
    }

    /// Takes the way out before the statement at `at` when `failure` is true. `when` says that in words.
    pub fn checking(self, site: &Site, at: usize, failure: &str, when: &str, cause: String) -> Result<Repair, Doubt> {
        let rewrite = Rewrite::of(site).before(at, &if_block(site, failure, &self.lines))?;
        Ok(self.repair(site, rewrite, when, cause))
    }

    /// Takes the way out when these statements raise the exception.
    pub fn catching(
        self,
        site: &Site,
        statements: Range<usize>,
        exception: &str,
        when: &str,
        cause: String,
    ) -> Result<Repair, Doubt> {
        let rewrite = Rewrite::of(site).catching(statements, exception, &self.lines)?;
        Ok(self.repair(site, rewrite, when, cause))
    }

    fn repair(self, site: &Site, rewrite: Rewrite, when: &str, cause: String) -> Repair {
        let (method, what) = (&site.method.name, self.in_words);
        let change = format!("When {when}, {method} {what} instead of dumping. All other input runs as before.");
        Repair { raises: self.raises, ..rewrite.repair(cause, change) }
    }

    /// A plain `CONTINUE` or `RETURN`, unless that would leave work half done.
    fn leaving(site: &Site, since: Option<usize>, at: usize) -> Option<Self> {
        let pass = site.pass(at);
        let start = since.or(pass.as_ref().map(|pass| pass.start)).unwrap_or(0);
        let (keyword, in_words) = match pass {
            Some(_) => ("CONTINUE.", "goes on with the next pass of its loop"),
            None => ("RETURN.", "returns with an empty result"),
        };
        let way = Self { lines: vec![site.keywords(keyword)], in_words: in_words.into(), raises: None };
        (!has_begun_work(site, start..at)).then_some(way)
    }

    /// The exception that the method declares for such a case.
    fn declared(site: &Site, refusals: &[Refusal], unusable: &Unusable) -> Option<Self> {
        let declared = &site.signature.as_ref()?.1.exceptions;
        let own: Vec<&String> = declared.iter().filter(|name| !name.starts_with("CX_")).collect();
        let named = |words: &[&str]| -> Vec<&String> {
            own.iter().copied().filter(|name| words.iter().any(|word| name.contains(word))).collect()
        };
        let fitting = named(if matches!(unusable, Unusable::MissingLine) { ABOUT_ABSENCE } else { ABOUT_FORM });
        let is_general = |name: &str| {
            let turns_down = |refusal: &Refusal| refusal.is_about(site, unusable) && refusal.raised() == Some(name);
            let is_unused = !site.body().iter().any(|statement| raised(statement).is_some());
            name.contains("ERROR") || refusals.iter().any(turns_down) || (site.intent == Intent::Raises && is_unused)
        };
        let class = match (&fitting[..], &own[..]) {
            ([only], _) => only,
            (_, [only]) if is_general(only) => only,
            _ => return None,
        };
        let plain = if class.contains("CX_") { "RAISE EXCEPTION TYPE $." } else { "RAISE $." };
        // An exception that takes arguments is raised as the method raises it elsewhere.
        let mut raises = site.body().iter().filter(|statement| raised(statement) == Some(class.as_str()));
        let line = raises.find(|statement| is_reusable(statement)).map(|statement| site.whole(statement) + ".");
        Some(Self {
            lines: vec![line.unwrap_or_else(|| site.code(plain, &[&class.to_lowercase()]))],
            in_words: format!("raises {class}, which it declares,"),
            raises: Some((*class).clone()),
        })
    }
}

impl Refusal<'_> {
    fn is_about(&self, site: &Site, unusable: &Unusable) -> bool {
        let has_any = |choices: &[&str]| choices.iter().any(|words| self.check.has(words));
        match unusable {
            Unusable::MissingLine => {
                let before = self.extent.start.checked_sub(1).map(|at| &site.body()[at]);
                let follows_lookup = before.is_some_and(|before| before.starts_with_any(&["READ TABLE", "ASSIGN"]));
                has_any(&["LINE_EXISTS"]) || (follows_lookup && has_any(&["SY-SUBRC", "ASSIGNED", "BOUND"]))
            }
            Unusable::Value(names) => {
                has_any(&["INITIAL", "BOUND", "STRLEN", "CO", "CN", "NP", "NS", "MATCHES", "INSTANCE OF", "< 0"])
                    && site.with_origins(names).iter().any(|name| self.check.mentions(name))
            }
        }
    }

    fn ends_with(&self, keyword: &str) -> bool {
        self.reaction.last().is_some_and(|last| last.starts_with(keyword))
    }

    fn raised(&self) -> Option<&str> {
        raised(self.reaction.last()?)
    }

    /// The same reaction, for use before the statement at `at`.
    fn copy(&self, site: &Site, at: usize) -> Option<WayOut> {
        let between = self.extent.end.min(at)..self.extent.start.max(at);
        if self.reaction.is_empty() {
            return WayOut::leaving(site, Some(between.start), between.end);
        }
        let raises = self.raised().map(str::to_owned);
        if !self.reaction.iter().all(is_reusable) || (raises.is_none() && has_begun_work(site, between)) {
            return None;
        }
        let lines: Vec<String> = self.reaction.iter().map(|statement| site.whole(statement) + ".").collect();
        let in_words = format!("does what it does after \"{}\" ({})", site.whole(self.check), lines.join(" "));
        Some(WayOut { lines, in_words, raises })
    }
}

/// Those in the same loop as the statement at `at`, or like it in none. The nearest comes first.
fn refusals<'a>(site: &Site<'a>, at: usize) -> Vec<Refusal<'a>> {
    let body = site.body();
    let refusal = |start: usize| {
        let (check, extent) = (&body[start], site.blocks.extent(start));
        if check.starts_with("CHECK") {
            return Some(Refusal { check, extent, reaction: &[] });
        }
        let reaction = body.get(start + 1..extent.end - 1).filter(|_| check.starts_with("IF"))?;
        let last = reaction.last()?;
        let leaves = last.starts_with_any(&["RETURN", "CONTINUE"]) || raised(last).is_some();
        let is_flat =
            !site.blocks.iter().any(|block| block.heads.iter().any(|&head| head > start && head < extent.end));
        // `IF found. … RETURN. ENDIF.` is how a search succeeds.
        let is_success =
            ["SY-SUBRC = 0", "SY-SUBRC EQ 0", "IS ASSIGNED", "IS BOUND", "IS NOT INITIAL", "IF LINE_EXISTS", "CO"]
                .iter()
                .any(|words| check.has(words) && !check.has_at(1, "NOT"));
        (leaves && is_flat && !is_success && !extent.contains(&at)).then_some(Refusal { check, extent, reaction })
    };
    let mut found: Vec<Refusal> =
        (0..body.len()).filter(|&start| site.pass(start) == site.pass(at)).filter_map(refusal).collect();
    found.sort_by_key(|refusal| refusal.extent.start.abs_diff(at));
    found
}

/// The exception that a statement raises: a class, or a classic one.
pub(super) fn raised(statement: &Statement) -> Option<&str> {
    let classic = statement.word(1).filter(|_| statement.starts_with("RAISE") && statement.tokens.len() == 2);
    let classic = classic.or(statement.word_after("RAISING").filter(|_| statement.starts_with("MESSAGE")));
    classic
        .or(statement.word(3).filter(|_| statement.starts_with_any(&["RAISE EXCEPTION TYPE", "RAISE EXCEPTION NEW"])))
}

/// A statement that words its own reason would give the wrong one in another place.
fn is_reusable(statement: &Statement) -> bool {
    let is_prose = |text: &str| text.trim().contains(' ') || text.ends_with(' ');
    statement.declared_names().is_empty()
        && !["TEXTID", "MESSAGE"].iter().any(|word| statement.has(word))
        && !statement.tokens.iter().any(|token| token.constant().is_some_and(is_prose) || token.root() == Some("TEXT"))
}

/// Whether these statements count, collect or hand back something.
fn has_begun_work(site: &Site, statements: Range<usize>) -> bool {
    let in_loop = site.blocks.in_loop(statements.end);
    let parameters = site.signature.iter().flat_map(|(_, signature)| &signature.parameters);
    let outputs: Vec<_> = parameters.filter(|parameter| parameter.direction != Direction::Importing).collect();
    site.body().get(statements).unwrap_or_default().iter().any(|statement| {
        (in_loop && (accumulates(statement) || collects(statement)))
            || outputs.iter().any(|output| writes(statement, &output.name))
    })
}
