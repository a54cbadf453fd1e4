//! Groups tokens into statements, and takes chains apart.

use std::ops::{Range, RangeInclusive};

use super::token::Token;

/// The tokens of one statement, before their meaning is known. There is at least one.
pub(super) struct ChainLink {
    /// Without the closing period. A link of a chain starts with the tokens before the colon.
    pub tokens: Vec<Token>,
    pub span: Range<usize>,
    pub whole: Range<usize>,
    pub lines: RangeInclusive<u32>,
    pub chained: bool,
    /// The text is in the database's language, not in ABAP.
    pub is_native: bool,
}

/// Words before a chain's colon are repeated for each link. Real ones are few, and the bound keeps reading linear.
const LONGEST_PREFIX: usize = 200;

/// Text after the last period counts as a statement too, so nothing goes unseen.
pub(super) fn links(tokens: Vec<Token>) -> Vec<ChainLink> {
    let mut links: Vec<ChainLink> = Vec::new();
    let mut rest = tokens.into_iter();
    while !rest.as_slice().is_empty() {
        let first = links.len();
        read_chain(&mut rest, &mut links);
        if let Some(closer) = links[first..].last().and_then(native_closer) {
            let ends = |pair: &[Token]| pair[0].is(closer) && pair[1].is(".");
            let length = rest.as_slice().windows(2).position(ends).unwrap_or(rest.len());
            let native: Vec<Token> = rest.by_ref().take(length).collect();
            let link = native.last().cloned().and_then(|last| ChainLink::new(None, native, &last));
            links.extend(link.map(|link| ChainLink { is_native: true, ..link }));
        }
    }
    links
}

/// Reads through the next period.
fn read_chain(rest: &mut std::vec::IntoIter<Token>, links: &mut Vec<ChainLink>) {
    let (first, start) = (links.len(), rest.as_slice()[0].span.start);
    let mut prefix: Option<Vec<Token>> = None;
    let mut own: Vec<Token> = Vec::new();
    let mut period = None;
    for token in rest {
        if token.is(":") && own.len() <= LONGEST_PREFIX {
            // ABAP treats every colon after the first as a blank.
            prefix.get_or_insert_with(|| std::mem::take(&mut own));
        } else if token.is(",") && prefix.is_some() {
            links.extend(ChainLink::new(prefix.as_deref(), std::mem::take(&mut own), &token));
        } else if token.is(".") {
            period = Some(token);
            break;
        } else {
            own.push(token);
        }
    }
    // In a text that breaks off, a chain's head counts by itself only if no link has shown it.
    let head = prefix.as_ref().and_then(|prefix| prefix.last()).filter(|_| links.len() == first);
    if let Some(last) = period.or_else(|| own.last().or(head).cloned()) {
        links.extend(ChainLink::new(prefix.as_deref(), own, &last));
    }
    let end = links.last().map_or(start, |last| last.span.end);
    links[first..].iter_mut().filter(|link| link.chained).for_each(|link| link.whole = start..end);
}

/// The word that ends the native SQL which this statement opens.
fn native_closer(link: &ChainLink) -> Option<&'static str> {
    let is = |at: usize, word| link.tokens.get(at).is_some_and(|token| token.is(word));
    if is(0, "EXEC") && is(1, "SQL") {
        return Some("ENDEXEC");
    }
    (is(0, "METHOD") && is(2, "BY") && is(3, "DATABASE")).then_some("ENDMETHOD")
}

impl ChainLink {
    fn new(prefix: Option<&[Token]>, mut own: Vec<Token>, end: &Token) -> Option<Self> {
        let first = own.first().unwrap_or(end);
        let (span, lines) = (first.span.start..end.span.end, first.line..=end.line);
        if let Some(first) = own.first_mut() {
            first.glued = false;
        }
        let mut tokens = match prefix {
            Some(prefix) => prefix.iter().cloned().chain(own).collect(),
            None => own,
        };
        tokens.first_mut()?.glued = false;
        Some(Self { tokens, whole: span.clone(), span, lines, chained: prefix.is_some(), is_native: false })
    }
}
