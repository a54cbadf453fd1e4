//! Signs that a guard would hide a fault, whatever the kind of error.

use abap::{Statement, TokenKind};

use super::Doubt;
use super::guard::{Guard, accumulates};
use super::site::{Site, assigned, reads};

/// What the method's comments say about the case that has no value.
#[derive(PartialEq)]
enum Intent {
    /// An empty result is right.
    Empty,
    /// Something else is expected: a fallback, or that it cannot happen.
    Other(&'static str),
    Unstated,
}

pub(super) fn about_guard(site: &Site, guard: &Guard) -> Result<(), Doubt> {
    let method = &site.method.name;
    if let Some(name) = computed_but_unused(site) {
        return Err(Doubt(format!("{name} gets a value that is never used, so the wrong variable may be in use here")));
    }
    if let Some(exception) = site.signature.as_ref().and_then(|signature| signature.exceptions.first()) {
        return Err(Doubt(format!("{method} reports failure with {exception}, and a guard would stay silent instead")));
    }
    let guarded = &site.body()[guard.statements.clone()];
    if let Some(statement) = guarded.iter().find(|statement| !skipping_means_nothing(statement, guard.is_lookup)) {
        let text = site.written(statement, 0..statement.tokens.len());
        return Err(Doubt(format!("skipping \"{text}\" would lose more than the missing value")));
    }
    let calculates_with_it = guard.is_lookup && guarded.iter().any(multiplies);
    match intent(site) {
        Intent::Other(word) => {
            Err(Doubt(format!("the comments on {method} say \"{word}\", which suggests that an empty result is wrong")))
        }
        Intent::Unstated if calculates_with_it || feeds_logic(site, guard) => Err(Doubt(format!(
            "{method} would go on calculating with an empty value, and nothing in it says that this is right"
        ))),
        _ => Ok(()),
    }
}

fn computed_but_unused<'a>(site: &Site<'a>) -> Option<&'a str> {
    let is_unused = |name: &str, setter: &Statement| {
        let is_used =
            |other: &Statement| reads(other, name) || (name.starts_with('<') && assigned(other) == Some(name));
        site.is_local(name) && !site.body().iter().any(|other| other != setter && is_used(other))
    };
    site.body().iter().find_map(|statement| {
        let by_lookup =
            statement.starts_with("READ TABLE").then(|| super::lookup::field_symbol_of(statement)).flatten();
        assigned(statement).or(by_lookup).filter(|name| is_unused(name, statement))
    })
}

/// Whether leaving the statement out does the same as running it with an initial value.
fn skipping_means_nothing(statement: &Statement, is_lookup: bool) -> bool {
    let Some(operator) = statement.assignment() else { return statement.starts_with("APPEND") && is_lookup };
    if is_lookup && (statement.operand(0).any(|at| statement.tokens[at].is("[")) || !writes_variable(statement)) {
        return false;
    }
    // `total = total + x` may add. Any other sum has a part that does not depend on the missing value.
    let own = statement.operand(operator + 1);
    let adds_to_itself = accumulates(statement) && statement.normal_of(own.clone()) == statement.normal_of(0..operator);
    let is_sign = |at: usize| statement.tokens.get(at).is_some_and(|t| !t.glued && (t.is("+") || t.is("-")));
    let mut at = if adds_to_itself && is_sign(own.end) { own.end + 1 } else { operator + 1 };
    while at < statement.tokens.len() {
        let is_template = statement.tokens[at].is("|") || statement.tokens[at].is("&&");
        if is_sign(at) || is_template || ["COND", "SWITCH", "VALUE"].iter().any(|word| statement.tokens[at].is(word)) {
            return false;
        }
        // A sum in brackets is a factor of a quotient, but it may hold the missing line of a lookup.
        at = if is_lookup && !statement.tokens[at].is("[") { at + 1 } else { statement.closing(at).unwrap_or(at) + 1 };
    }
    true
}

/// An update of the missing line itself would get lost without a trace.
fn writes_variable(statement: &Statement) -> bool {
    assigned(statement).is_some_and(|name| {
        !name.starts_with('<')
            || statement.tokens[1..]
                .iter()
                .any(|t| t.root().is_some_and(|other| other != name && other.starts_with('<')))
    })
}

fn multiplies(statement: &Statement) -> bool {
    statement.tokens.iter().any(|token| ["*", "/", "*=", "/=", "**", "DIV", "MOD"].iter().any(|op| token.is(op)))
}

/// Whether a value that the guard leaves empty goes into more than plain copies afterwards.
fn feeds_logic(site: &Site, guard: &Guard) -> bool {
    let mut empty: Vec<&str> = site.body()[guard.statements.clone()].iter().filter_map(assigned).collect();
    for statement in &site.body()[guard.statements.end..] {
        if empty.iter().any(|name| reads(statement, name)) && !statement.starts_with_any(&["APPEND", "INSERT"]) {
            let copied = statement.assignment().map(|operator| statement.operand(operator + 1));
            let is_copy = copied.is_some_and(|operand| {
                let is_call = statement.tokens[operand.clone()].iter().any(|t| t.kind == TokenKind::Open && t.is("("));
                operand.end == statement.tokens.len() && !is_call
            });
            if !is_copy {
                return true;
            }
            empty.extend(assigned(statement));
        }
    }
    false
}

fn intent(site: &Site) -> Intent {
    const ZERO: [&str; 3] = ["0", "zero", "null"];
    const EMPTY: [&str; 9] = ["no", "none", "nothing", "initial", "empty", "blank", "kein", "keine", "leer"];
    const OTHER: [&str; 17] = [
        "must",
        "always",
        "never",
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
        "muss",
        "immer",
        "nie",
        "sonst",
    ];
    let comments = comments(site).to_lowercase();
    let words: Vec<&str> = comments.split(|c: char| !c.is_alphanumeric()).collect();
    let said = |list: &[&'static str]| list.iter().copied().find(|word| words.contains(word));
    match (said(&ZERO), said(&OTHER), said(&EMPTY)) {
        (Some(_), ..) => Intent::Empty,
        // "The highest tier counts; below the first there is no discount" says both, and the second is about us.
        (_, Some("highest" | "lowest"), Some(_)) | (_, None, Some(_)) => Intent::Empty,
        (_, Some(word), _) => Intent::Other(word),
        _ => Intent::Unstated,
    }
}

/// The comment lines above the method's declaration and inside its implementation.
fn comments(site: &Site) -> String {
    let is_comment = |line: &&str| line.starts_with('*') || line.trim_start().starts_with('"');
    let lines = &site.method.lines;
    let inside = site.source().lines().take(*lines.end() as usize).skip(*lines.start() as usize);
    let mut comments: Vec<&str> = inside.filter(is_comment).collect();
    if let (Some(signature), Some(class)) = (&site.signature, site.outline.definition(&site.method.class)) {
        let above: Vec<&str> =
            site.sources.get(class.include).as_str().lines().take(signature.line as usize - 1).collect();
        comments.extend(above.into_iter().rev().take_while(is_comment));
    }
    comments.join("\n")
}
