//! Text symbols belong to their program, and a trial object has none. The copy gets their texts as literals.

use std::collections::BTreeMap;
use std::ops::Range;

use abap::TokenKind;
use abap::syntax::Statement;

use super::splices::Splices;

pub(super) fn are_used(statement: &Statement) -> bool {
    symbols(statement).next().is_some()
}

pub(super) fn put_in(statement: &Statement, texts: &BTreeMap<String, String>, splices: &mut Splices) {
    for (key, bytes) in symbols(statement) {
        texts
            .get(key)
            .into_iter()
            .for_each(|text| splices.replace(bytes.clone(), format!("'{}'", text.replace('\'', "''"))));
    }
}

/// The keys that have no text. `'Text'(001)` is then its literal, and so is not among them.
pub(super) fn left_blank(statement: &Statement, texts: &BTreeMap<String, String>) -> Vec<String> {
    let keys = statement.tokens().iter().filter_map(|token| token.word()?.strip_prefix("TEXT-"));
    keys.filter(|key| key.len() == 3 && !texts.contains_key(*key)).map(str::to_owned).collect()
}

/// Each `TEXT-001` and `'Text'(001)`, where a literal could stand as well.
fn symbols(statement: &Statement) -> impl Iterator<Item = (&str, Range<usize>)> {
    let tokens = if statement.kind.is_declaration() && statement.kind != abap::syntax::Kind::MacroBody {
        &[]
    } else {
        statement.tokens()
    };
    (0..tokens.len()).filter_map(move |at| match &tokens[at..] {
        [text, open, key, close, ..]
            if text.kind == TokenKind::Literal && open.is("(") && open.glued && close.is(")") =>
        {
            Some((key.word()?, text.span.start..close.span.end))
        }
        [_, next, ..] if next.glued && (next.is("+") || next.is("(")) => None,
        [name, ..] => Some((name.word()?.strip_prefix("TEXT-").filter(|key| key.len() == 3)?, name.span.clone())),
        [] => None,
    })
}
