//! What a method's comments say about the case that has no value.

use abap::{Definition, Method, Signature, Statement};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intent {
    /// An empty result is right.
    Empty,
    /// This word says that something else is expected: a fallback, or that it cannot happen.
    Other(&'static str),
    Unstated,
}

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

impl Intent {
    /// Reads the comments inside the method, and those above its declaration.
    pub fn of(source: &str, method: &Method, declaration: Option<(&str, &Definition, &Signature)>) -> Self {
        let mut comments = declaration.map(above_declaration).unwrap_or_default();
        comments.extend(inside(source, method));
        let text = comments.join(" ").to_lowercase();
        let sentences = text.split(". ").flat_map(|sentence| sentence.split([';', '@']));
        let intents: Vec<Self> = sentences.map(Self::of_sentence).collect();
        let is_empty = intents.contains(&Self::Empty);
        // "The highest tier counts. Below the first there is no discount" says both, and the second is about us.
        let objects = |intent: &Self| matches!(intent, Self::Other(word) if !(is_empty && word.ends_with("est")));
        intents.into_iter().find(objects).unwrap_or(if is_empty { Self::Empty } else { Self::Unstated })
    }

    fn of_sentence(sentence: &str) -> Self {
        let words = sentence.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_'));
        let words: Vec<&str> = words.map(|word| word.trim_matches('.')).collect();
        let is_nothing = |word: &&str| NOTHING.contains(word);
        if let Some(word) = RULES_OUT.iter().find(|word| words.contains(word)) {
            return Self::Other(word);
        }
        let replacement =
            words.iter().enumerate().find_map(|(at, word)| Some((at, REPLACES.iter().find(|w| *w == word)?)));
        match replacement {
            // In "with no rate, the default applies" the nothing is the case, not the result.
            Some((at, word)) if !words[at..].iter().any(is_nothing) && !words.contains(&"0") => Self::Other(word),
            _ if words.iter().any(is_nothing) => Self::Empty,
            _ => Self::Unstated,
        }
    }
}

fn above_declaration<'a>((source, owner, signature): (&'a str, &Definition, &Signature)) -> Vec<&'a str> {
    let mut members = owner.members.iter().map(|(_, statement)| statement);
    let declaration =
        members.find(|s| s.tokens.get(1).is_some_and(|name| name.is(&signature.name) && name.line == signature.line));
    let first_line = declaration.map_or(signature.line, |statement| *statement.lines.start());
    let above: Vec<&str> = source.lines().take(first_line as usize - 1).collect();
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
