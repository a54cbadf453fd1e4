//! What a method's comments say about the case that has no value.

use abap::{Definition, Method, Signature, Statement};

/// The comments inside a method, and those above its declaration.
pub(super) struct Comments(String);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intent {
    /// An empty result is right.
    Empty,
    /// An exception is.
    Raises,
    /// This word says that the case cannot happen.
    RulesOut(&'static str),
    /// This word says that something else takes the missing value's place.
    Replaces(&'static str),
    Unstated,
}

const RAISING: &[&str] = &["raising", "raise", "raises", "raised", "exception", "ausnahme"];
const SKIPPING: &[&str] =
    &["skip", "skips", "skipped", "ignore", "ignores", "ignored", "omitted", "dropped", "ignoriert", "übersprungen"];
/// These tell a sentence about unusable rows from one about rows that are merely not wanted.
const UNUSABLE: &[&str] = &[
    "without",
    "unknown",
    "no",
    "not",
    "missing",
    "invalid",
    "other",
    "others",
    "non",
    "short",
    "shorter",
    "cannot",
    "unreadable",
    "malformed",
    "empty",
    "ohne",
    "unbekannte",
    "keine",
    "nicht",
];
const NOTHING: &[&str] =
    &["0", "zero", "null", "no", "none", "nothing", "initial", "empty", "blank", "kein", "keine", "keinen", "leer"];
/// These rule the case out, whatever else the sentence says: "must never be 0".
const RULES_OUT: &[&str] = &["must", "always", "never", "cannot", "muss", "darf", "immer", "nie"];
/// These name a replacement, which is fine only if that is nothing: "defaults to 0".
const REPLACES: &[&str] = &[
    "default",
    "defaults",
    "fallback",
    "falls",
    "otherwise",
    "instead",
    "repeated",
    "nearest",
    "highest",
    "lowest",
    "sonst",
];

impl Comments {
    pub fn of(source: &str, method: &Method, declaration: Option<(&str, &Definition, &Signature)>) -> Self {
        let mut comments = declaration.map_or_else(|| above(source, *method.lines.start()), above_declaration);
        comments.extend(inside(source, method));
        // Older editors show a function module's signature as such comments.
        comments.retain(|line| !line.starts_with('"'));
        let lines: Vec<&str> = comments.iter().map(|line| line.trim_start_matches(['!', '&', '-']).trim()).collect();
        Self(lines.join(" "))
    }

    /// If the method `raises` already, a sentence about an exception may be about that one.
    pub fn intent(&self, raises: bool) -> Intent {
        let intents: Vec<Intent> = self.sentences().map(|words| Intent::of_sentence(&words)).collect();
        let is_empty = intents.contains(&Intent::Empty);
        // "The highest tier counts. Below the first there is no discount" says both, and the second is about us.
        let objects = |intent: &Intent| match intent {
            Intent::Replaces(word) => !(is_empty && word.ends_with("est")),
            Intent::Raises => !(is_empty && raises),
            other => matches!(other, Intent::RulesOut(_)),
        };
        intents.into_iter().find(objects).unwrap_or(if is_empty { Intent::Empty } else { Intent::Unstated })
    }

    /// Whether a word starts with one of these.
    pub fn say(&self, stems: &[&str]) -> bool {
        self.sentences().flatten().any(|word| stems.iter().any(|stem| word.starts_with(stem)))
    }

    /// Whether they say that rows which cannot be used are left out.
    pub fn say_skip(&self) -> bool {
        self.sentences().any(|words| is_about_skipping(&words))
    }

    /// Whether what they call empty is the method's result, and not some value on the way to it.
    pub fn speak_of_result(&self) -> bool {
        let is_about_result = |words: &[String]| has_any(words, &["return", "returns", "result", "gives", "yields"]);
        self.sentences().any(|words| is_about_result(&words) && Intent::of_sentence(&words) == Intent::Empty)
    }

    /// The literal in a phrase such as "defaults to 'EUR'", as ABAP.
    pub fn default_literal(&self) -> Option<String> {
        let lower = self.0.to_ascii_lowercase();
        let phrases = ["defaults to ", "default to ", "default is ", "default of ", "falls back to ", "fall back to "];
        let start = phrases.iter().find_map(|phrase| Some(lower.find(phrase)? + phrase.len()))?;
        let word = self.0[start..].split(' ').next()?.trim_end_matches(['.', ',', ';']);
        let is_number = word.parse::<u32>().is_ok_and(|number| number != 0);
        let text = word.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        (is_number || text.is_some_and(|text| !text.contains('\''))).then(|| word.to_owned())
    }

    /// Each as its words, in lower case.
    fn sentences(&self) -> impl Iterator<Item = Vec<String>> {
        self.0.split(". ").flat_map(|sentence| sentence.split([';', '@'])).map(|sentence| {
            let words = sentence.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_'));
            words.map(|word| word.trim_matches('.').to_lowercase()).collect()
        })
    }
}

impl Intent {
    fn of_sentence(words: &[String]) -> Self {
        let first_of = |choices: &[&'static str]| {
            words.iter().enumerate().find_map(|(at, word)| Some((at, *choices.iter().find(|choice| *choice == word)?)))
        };
        if has_any(words, RAISING) {
            return Self::Raises;
        }
        if is_about_skipping(words) {
            return Self::Empty;
        }
        if let Some((_, word)) = first_of(RULES_OUT) {
            return Self::RulesOut(word);
        }
        match first_of(REPLACES) {
            // In "with no rate, the default applies" the nothing is the case, not the result.
            Some((at, word)) if !has_any(&words[at..], NOTHING) && !has_any(words, &["0"]) => Self::Replaces(word),
            _ if has_any(words, NOTHING) => Self::Empty,
            _ => Self::Unstated,
        }
    }
}

fn is_about_skipping(words: &[String]) -> bool {
    let leaves_out = words.windows(2).any(|pair| matches!(&*pair[0], "left" | "leaves") && pair[1] == "out");
    (leaves_out || has_any(words, SKIPPING)) && has_any(words, UNUSABLE)
}

fn has_any(words: &[String], choices: &[&str]) -> bool {
    words.iter().any(|word| choices.contains(&word.as_str()))
}

fn above_declaration<'a>((source, owner, signature): (&'a str, &Definition, &Signature)) -> Vec<&'a str> {
    let mut members = owner.members.iter().map(|(_, statement)| statement);
    let declaration =
        members.find(|s| s.tokens.get(1).is_some_and(|name| name.is(&signature.name) && name.line == signature.line));
    let first_line = declaration.map_or(signature.line, |statement| *statement.lines.start());
    above(source, first_line)
}

fn above(source: &str, line: u32) -> Vec<&str> {
    let above: Vec<&str> = source.lines().take((line as usize).saturating_sub(1)).collect();
    let mut comments: Vec<&str> = above.into_iter().rev().map_while(whole_line_comment).collect();
    comments.reverse();
    comments
}

fn inside<'a>(source: &'a str, method: &Method) -> Vec<&'a str> {
    let tokens = || method.body.iter().flat_map(|statement: &Statement| &statement.tokens);
    let mut start = 0;
    let lines = source.split('\n').zip(1..).filter_map(|(line, number)| {
        let own_start = start;
        start += line.len() + 1;
        method.lines.contains(&number).then_some(())?;
        // A quotation mark inside a literal starts no comment.
        let code_end = tokens().filter(|token| token.line == number).map(|token| token.span.end - own_start).max();
        whole_line_comment(line).or_else(|| Some(line[code_end.unwrap_or(0)..].split_once('"')?.1))
    });
    lines.collect()
}

fn whole_line_comment(line: &str) -> Option<&str> {
    line.strip_prefix('*').or_else(|| line.trim_start().strip_prefix('"'))
}
