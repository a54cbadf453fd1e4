//! What a procedure's documentation and comments say about the case that dumped.

use abap::semantics::Place;
use abap::syntax::{Expr, Kind, Slot};

use super::expressions::last_name;
use super::flow::{branches, raised};
use super::words::{NOTHING, Sentence, Stems, is_among};
use crate::builtin::rules::site::FaultSite;

/// Those at the declaration, at the start of the procedure, and near the statement.
pub struct Comments(Vec<Sentence>);

/// What is to happen when something is lacking.
#[derive(Clone, PartialEq)]
pub enum Says {
    /// It counts as 0 or empty.
    Nothing,
    /// The row is left out.
    Skip,
    Raise,
    /// This ABAP literal stands in.
    Value(String),
    /// The case cannot happen, or is to be dealt with in a way that no rule can write.
    SomethingElse,
}

pub struct Remark<'a> {
    pub says: Says,
    pub sentence: &'a Sentence,
}

/// How many statements above the site a comment can stand and still be about it.
const NEAR: usize = 12;
pub const RAISING: &str = "raising raise raises raised exception throw throws ausnahme";
pub const SKIPPING: &str = "skip skips skipped ignore ignores ignored omitted dropped ignoriert übersprungen";
const RETURNING: &str = "return returns returned result gives yields shows reports liefert ergebnis";
const LACKING: &str = "unknown missing unlisted invalid unreadable malformed found exist exists maintained absent \
                       unbekannt unbekannte fehlt fehlende";
const HINTS: &str = "without not other others non short shorter cannot until below under outside ohne nicht";
const FURTHER_WORK: &str =
    "reported logged counted listed collected recorded flagged marked added noted warning message";
/// To have none of these is not to have one of 0.
const NOT_ZERO: &str = "limit cap maximum minimum restriction conversion change adjustment effect rounding scaling";
const RULES_OUT: &str = "must always never muss darf immer nie";
const REPLACES: &str =
    "default defaults fallback falls otherwise instead repeated nearest previous next standard sonst";

impl Comments {
    pub fn of(site: &FaultSite) -> Self {
        let declaration = site.procedure.method().map(|method| method.place());
        let opening = site.body.iter().position(|place| !place.kind.is_declaration()).map_or(0, |first| first + 1);
        let at = site.before(site.place).len();
        let near =
            (site.body.iter().enumerate()).filter(|(own, _)| *own < opening || (*own + NEAR >= at && *own <= at + 1));
        let header = site.procedure.header().filter(|header| Some(*header) != declaration);
        let places = declaration
            .into_iter()
            .chain(header)
            .chain(near.map(|(_, place)| *place).filter(|place| *place == site.place || !is_way_out(*place)));
        Self(places.flat_map(sentences_at).collect())
    }

    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.0.iter()
    }

    /// The first sentence with a word that starts with one of these.
    pub fn mention(&self, starts: &str) -> Option<&Sentence> {
        self.0.iter().find(|sentence| sentence.has_start(starts))
    }

    /// What they say about the lack of the thing with these names. Sentences that differ count as `SomethingElse`.
    pub fn remark(&self, site: &FaultSite, topic: &Stems) -> Option<Remark<'_>> {
        let filters = filtered(site).without(topic);

        let remarks: Vec<Remark> = (self.0.iter())
            // A sentence that another check of the procedure carries out is not about this case.
            .filter(|sentence| sentence.has(LACKING) || !sentence.is_about(&filters))
            .filter_map(|sentence| Some(Remark { says: says(sentence, topic)?, sentence }))
            .collect();
        let differs = |remark: &&Remark| remark.says == Says::SomethingElse || !remark.agrees_with(&remarks[0]);
        match remarks.iter().find(differs) {
            Some(remark) => Some(Remark { says: Says::SomethingElse, sentence: remark.sentence }),
            None => remarks.into_iter().max_by_key(|remark| (remark.says == Says::Skip, remark.is_about_result())),
        }
    }
}

impl Remark<'_> {
    /// Whether it speaks of the procedure's result, and not of some value on the way to it.
    pub fn is_about_result(&self) -> bool {
        self.sentence.has(RETURNING)
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.says == other.says || [self, other].iter().all(|own| matches!(own.says, Says::Nothing | Says::Skip))
    }
}

fn says(sentence: &Sentence, topic: &Stems) -> Option<Says> {
    let is_on_topic = sentence.is_about(topic);
    let names_lack =
        sentence.has(LACKING) || sentence.condition.iter().any(|word| is_among(word, NOTHING) || word == "never");
    let hints_at_lack = names_lack || sentence.has(HINTS) || sentence.has(NOTHING);
    let is_relevant = names_lack
        || (is_on_topic && hints_at_lack)
        || (sentence.has("without others ohne") && sentence.result_has(NOTHING));
    let values: Vec<String> =
        sentence.literals().into_iter().filter(|value| !is_among(value, "0 '' '0.0' '0.00'")).collect();
    let is_nothing = sentence.result_has(NOTHING) || sentence.result_has("'' '0.0' '0.00'");
    let mut after_replacing = sentence.result.iter().skip_while(|word| !is_among(word, REPLACES)).peekable();
    let replaces = after_replacing.peek().is_some()
        && !after_replacing.any(|word| is_among(word, NOTHING))
        && !sentence.result_has("0");
    let leaves_out = sentence.has(SKIPPING)
        || (sentence.has("left leaves") && sentence.has("out"))
        || sentence.text.contains(" not count");
    Some(match &values[..] {
        _ if sentence.has(RAISING) => Some(Says::Raise).filter(|_| is_relevant)?,
        _ if sentence.result_has(RULES_OUT) && !sentence.has(LACKING) && is_on_topic => Says::SomethingElse,
        [value] if sentence.has("default defaults fallback falls otherwise") && !is_nothing => {
            Says::Value(value.clone())
        }
        _ if replaces && (is_relevant || sentence.has("default defaults fallback repeated nearest")) => {
            Says::SomethingElse
        }
        _ if is_nothing && sentence.has("default defaults otherwise") => Says::Nothing,
        _ if !is_relevant => return None,
        _ if leaves_out && sentence.result_has("not never") && sentence.has("must never") => Says::SomethingElse,
        _ if (leaves_out || is_nothing) && sentence.result_has(FURTHER_WORK) && !sentence.result_has("as") => {
            Says::SomethingElse
        }
        _ if leaves_out => Says::Skip,
        _ if is_nothing && !is_about_value(sentence, topic) => {
            Some(Says::SomethingElse).filter(|_| names_lack || sentence.has("without"))?
        }
        [] if is_nothing && !sentence.result_has(RULES_OUT) && !denies(sentence) => Says::Nothing,
        _ if sentence.result_has("0 zero")
            && !sentence.result_has(RULES_OUT)
            && !denies(sentence)
            && !sentence.has("from between") =>
        {
            Says::Nothing
        }
        [value] if !is_nothing && (names_lack || sentence.has("without")) => Says::Value(value.clone()),
        _ if names_lack || sentence.has("without other others ohne") => Says::SomethingElse,
        _ => return None,
    })
}

/// Whether "no discount" names something that the statement deals with, and that is 0 when there is none.
fn is_about_value(sentence: &Sentence, topic: &Stems) -> bool {
    let starts = (0..sentence.result.len()).filter(|&at| sentence.result[at] == "no");
    let nouns: Vec<&String> = starts.flat_map(|at| sentence.result[at + 1..].iter().take(2)).collect();
    let says_it_otherwise = sentence.result.iter().any(|word| word != "no" && is_among(word, NOTHING));
    !nouns.iter().any(|noun| is_among(noun, NOT_ZERO))
        && (nouns.is_empty() || says_it_otherwise || nouns.iter().any(|noun| topic.has(noun)))
}

/// As in "is not 0", or "no row is lost".
fn denies(sentence: &Sentence) -> bool {
    let negates = |pair: &[String]| is_among(&pair[0], "not never nicht") && is_among(&pair[1], NOTHING);
    sentence.result.windows(2).any(negates) || sentence.has("error fault bug todo fixme check checks checked needed")
}

/// A comment at a way out explains that one. It does not say that the code may go on.
fn is_way_out(place: Place) -> bool {
    let leaves = |own: Place| matches!(own.kind, Kind::Return | Kind::Continue | Kind::Exit);
    leaves(place) || (place.kind == Kind::If && place.next().is_some_and(leaves))
}

/// The names in the conditions by which the procedure turns something down.
fn filtered(site: &FaultSite) -> Stems {
    let leaves =
        |place: &Place| matches!(place.kind, Kind::Return | Kind::Continue | Kind::Exit) || raised(*place).is_some();
    let turns_down = |head: &&Place| match head.kind {
        Kind::Check => true,
        Kind::If => branches(**head).first().is_some_and(|(_, inside)| inside.last().is_some_and(leaves)),
        _ => false,
    };
    let conditions = site.body.iter().filter(turns_down).filter_map(|head| head.statement().get(Slot::Condition));
    Stems::of(conditions.flat_map(Expr::reads).filter_map(last_name))
}

/// The comments above a statement, inside it, and at the end of its line.
pub fn sentences_at(place: Place) -> Vec<Sentence> {
    let tree = place.tree();
    let line_end = |at: usize| tree.source()[at..].find('\n').map_or(tree.source().len(), |length| at + length);
    let start = place.index().checked_sub(1).map_or(0, |before| line_end(tree.statements()[before].span.end));
    let all = &tree.comments()[tree.comments().partition_point(|own| own.start < start)..];
    let own = all.iter().take_while(|own| own.start < line_end(place.span.end)).map(|own| tree.text(own.clone()));
    // Pragmas are no comments. Older editors show a function module's signature after `*"`.
    let own = own.filter(|line| !["##", "\"#", "*\""].iter().any(|start| line.starts_with(start)));
    let lines: Vec<&str> = own.map(|line| line.trim_start_matches(['"', '!', '&', '-', '*']).trim()).collect();
    // A capital letter starts a sentence, also where the line before has no period.
    let join = |text: String, line: &str| {
        let starts_sentence = line.starts_with(char::is_uppercase)
            && line.chars().nth(1).is_some_and(|second| second.is_lowercase() || second == ' ');
        text.trim_end_matches(if starts_sentence { "." } else { "\n" }).to_owned()
            + if starts_sentence { ". " } else { " " }
            + line
    };
    Sentence::all_in(&lines.into_iter().fold(String::new(), join))
}
