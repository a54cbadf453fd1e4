//! Replaces the use of a macro by the statements that it stands for.

use std::collections::HashMap;

use crate::syntax::{Kind, Statement, Tree};

/// Macros may use macros. Past these bounds the use stays as it is, and so counts as unknown.
const DEEPEST: usize = 8;
const MOST_BYTES: usize = 64 * 1024;

/// The macros that have been defined so far, each as its text.
#[derive(Default)]
pub(super) struct Macros {
    bodies: HashMap<String, String>,
    open: String,
}

impl Macros {
    /// Takes in a definition, or expands a use.
    pub fn read(&mut self, statement: &Statement, source: &str) -> Option<Tree> {
        match statement.kind {
            Kind::Define => {
                self.open = statement.name()?.to_owned();
                self.bodies.insert(self.open.clone(), String::new());
            }
            Kind::MacroBody => *self.bodies.get_mut(&self.open)? += &format!(" {}.\n", statement.written(source)),
            _ if self.body_of(statement).is_some() => {
                let (mut text, mut budget) = (String::new(), MOST_BYTES);
                let is_whole = self.expand(statement, source, 0, &mut budget, &mut text).is_some();
                return Some(Tree::parse(&if is_whole { text } else { statement.written(source) + " ?" }));
            }
            _ => {}
        }
        None
    }

    /// A macro hides a keyword of the same name.
    fn body_of(&self, statement: &Statement) -> Option<&str> {
        let [first, rest @ ..] = statement.tokens() else { return None };
        let is_operand = rest.first().is_some_and(|next| next.glued || next.is("="));
        self.bodies.get(&first.text).filter(|_| !is_operand).map(String::as_str)
    }

    fn expand(
        &self,
        statement: &Statement,
        source: &str,
        depth: usize,
        budget: &mut usize,
        text: &mut String,
    ) -> Option<()> {
        let Some(body) = self.body_of(statement) else {
            *text += &format!(" {}.\n", statement.written(source));
            return Some(());
        };
        let words = statement.macro_words(source);
        let mut pieces = body.split('&');
        let mut filled = pieces.next()?.to_owned();
        for piece in pieces {
            match piece.chars().next().and_then(|first| first.to_digit(10)) {
                Some(number @ 1..) => {
                    filled += &[words.get(number as usize).map_or("", String::as_str), &piece[1..]].concat()
                }
                _ => filled += &["&", piece].concat(),
            }
            budget.checked_sub(filled.len())?;
        }
        *budget = budget.checked_sub(filled.len() + 1).filter(|_| depth < DEEPEST)?;
        Tree::parse(&filled)
            .statements()
            .iter()
            .try_for_each(|inner| self.expand(inner, &filled, depth + 1, budget, text))
    }
}
