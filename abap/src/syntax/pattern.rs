//! The notation of `grammar`, and how a statement is matched against it.
//!
//! | Notation | Matches |
//! |---|---|
//! | `WORD` | That keyword |
//! | `!WORD` | Nothing, and fails if that keyword comes next |
//! | `( a \| b )` | The first choice that fits |
//! | `[ a \| b ]` | The same, or nothing |
//! | `{ a \| b }` | The same, any number of times |
//! | `read:source` | An operand with its usage and slot. Without a slot it is [`Slot::Other`] |
//! | `$name` | The fragment of that name |
//! | `@name` | What a reader of its own takes, such as a signature |

use std::collections::HashMap;
use std::sync::LazyLock;

use super::grammar::{FORMS, FRAGMENTS};
use super::parser::Parser;
use super::{Comparison, Expr, ExprKind, Kind, Slot, Usage};

pub(super) struct StatementForm {
    pub kind: Kind,
    pub pattern: Vec<PatternElement>,
}

pub(super) enum PatternElement {
    Keyword(&'static str),
    Not(&'static str),
    Choice { choices: Vec<Vec<PatternElement>>, optional: bool, repeated: bool },
    Operand(PatternReader<Expr>, Usage, Slot),
    Special(PatternReader<()>),
}

type PatternReader<T> = fn(&mut Parser) -> Option<T>;
type FormWords = std::str::SplitWhitespace<'static>;

/// The forms that start with this keyword, in the order in which they are tried.
pub(super) fn forms_of(keyword: &str) -> &'static [StatementForm] {
    static BY_KEYWORD: LazyLock<HashMap<&str, Vec<StatementForm>>> = LazyLock::new(|| {
        let mut all: HashMap<&str, Vec<StatementForm>> = HashMap::new();
        for &(kind, text) in FORMS {
            let (keywords, rest) = text.split_once(' ').unwrap_or((text, ""));
            for keyword in keywords.split('/') {
                let mut pattern = vec![PatternElement::Keyword(keyword)];
                pattern.extend(choices(&mut rest.split_whitespace()).into_iter().flatten());
                all.entry(keyword).or_default().push(StatementForm { kind, pattern });
            }
        }
        all
    });
    BY_KEYWORD.get(keyword).map_or(&[], Vec::as_slice)
}

/// Compiles up to the next closing bracket.
fn choices(words: &mut FormWords) -> Vec<Vec<PatternElement>> {
    let (mut all, mut current) = (Vec::new(), Vec::new());
    while let Some(word) = words.next().filter(|word| !matches!(*word, ")" | "]" | "}")) {
        match (word, word.split_at(1)) {
            ("|", _) => all.push(std::mem::take(&mut current)),
            ("(" | "[" | "{", _) => {
                current.push(PatternElement::Choice {
                    choices: choices(words),
                    optional: word != "(",
                    repeated: word == "{",
                });
            }
            (_, ("$", name)) => {
                let (_, text) = FRAGMENTS.iter().find(|(own, _)| *own == name).expect("the grammar has its fragments");
                let choices = choices(&mut text.split_whitespace());
                current.push(PatternElement::Choice { choices, optional: false, repeated: false });
            }
            (_, ("@", name)) => current.push(PatternElement::Special(special(name))),
            (_, ("!", keyword)) => current.push(PatternElement::Not(keyword)),
            _ if word.starts_with(char::is_lowercase) => current.push(operand(word)),
            _ => current.push(PatternElement::Keyword(word)),
        }
    }
    all.push(current);
    all
}

fn operand(word: &str) -> PatternElement {
    let (how, slot) = word.split_once(':').unwrap_or((word, "other"));
    let (reader, usage): (PatternReader<Expr>, _) = match how {
        "read" => (|parser| parser.value(), Usage::Read),
        "write" => (|parser| parser.operand(), Usage::Write),
        "change" => (|parser| parser.operand(), Usage::Change),
        "bind" => (|parser| parser.operand(), Usage::Bind),
        "name" => (|parser| parser.name_or_dynamic(), Usage::Name),
        "column" => (|parser| parser.operand().map(Expr::into_column), Usage::Name),
        "member" => (|parser| parser.operand(), Usage::Name),
        "test" => (|parser| parser.condition(), Usage::Read),
        "filter" => (|parser| parser.filter(), Usage::Read),
        "pair" => (|parser| parser.pair(), Usage::Read),
        _ => unreachable!("the grammar has no usage {how}"),
    };
    use Slot::*;
    let slots = [Target, Source, Table, Database, Into, Assigning, Index, From, To, Key, Where, Condition, Times];
    let mut slots = slots.into_iter().chain([Component, Class, Friend, Type, Name, Other]);
    let slot = slots.find(|own| format!("{own:?}").eq_ignore_ascii_case(slot)).expect("the grammar names real slots");
    PatternElement::Operand(reader, usage, slot)
}

fn special(name: &str) -> PatternReader<()> {
    match name {
        "reads" => |parser| parser.rest(Usage::Read),
        "changes" => |parser| parser.rest(Usage::Change),
        "names" => |parser| parser.skip_rest(),
        "position" => |parser| parser.position(),
        "declaration" => |parser| parser.declaration(),
        "typing" => |parser| parser.runtime_typing(),
        "signature" => |parser| parser.signature(),
        "method" => |parser| parser.method_call(),
        "function" => |parser| parser.function_call(),
        "form" => |parser| parser.form_call(),
        "creation" => |parser| parser.creation(),
        "event" => |parser| parser.event_call(),
        "foreign" => |parser| parser.foreign_call(),
        "message" => |parser| parser.message_number(),
        "at" => |parser| parser.expect("@"),
        "grouping" => |parser| parser.grouping(),
        "sql" => |parser| parser.sql(),
        "eml" => |parser| parser.eml(),
        _ => unreachable!("the grammar has no reader {name}"),
    }
}

impl Parser<'_> {
    pub fn sequence(&mut self, pattern: &[PatternElement]) -> Option<()> {
        pattern.iter().try_for_each(|element| self.element(element))
    }

    fn element(&mut self, element: &PatternElement) -> Option<()> {
        match element {
            PatternElement::Keyword(word) => self.keyword(word),
            PatternElement::Not(word) => (!self.sees(word)).then_some(()),
            PatternElement::Special(read) => read(self),
            PatternElement::Operand(read, usage, slot) => read(self).map(|expr| self.push(*slot, *usage, expr)),
            PatternElement::Choice { choices, optional, repeated } => loop {
                let start = self.at;
                let fits = choices.iter().any(|choice| self.attempt(|parser| parser.sequence(choice)).is_some());
                if !repeated || self.at == start {
                    return (fits || *optional).then_some(());
                }
            },
        }
    }

    /// A condition on the rows of an internal table.
    fn filter(&mut self) -> Option<Expr> {
        let mut condition = self.condition()?;
        condition.compare_columns();
        Some(condition)
    }

    /// `component = value`
    fn pair(&mut self) -> Option<Expr> {
        let start = self.at;
        let component = self.operand().filter(|_| self.eat("="))?.into_column();
        let value = self.value()?;
        Some(self.node(start, ExprKind::Compare(Comparison::Equal, component.into(), value.into())))
    }

    /// The key of `GROUP BY` in brackets.
    fn grouping(&mut self) -> Option<()> {
        self.expect("(")?;
        while !self.eat(")") {
            self.take_word().filter(|_| self.eat("="))?;
            if !self.eat("GROUP SIZE") && !self.eat("GROUP INDEX") {
                let value = self.value()?;
                self.push(Slot::Other, Usage::Read, value);
            }
        }
        Some(())
    }

    fn skip_rest(&mut self) -> Option<()> {
        self.at = self.tokens.len();
        Some(())
    }

    /// Where `WRITE` puts its output, such as `/5(10)`.
    fn position(&mut self) -> Option<()> {
        let first = self.peek(0)?;
        let is_number = |text: &str| text.trim_start_matches('/').bytes().all(|byte| byte.is_ascii_digit());
        let length = 1 + self.tokens[self.at + 1..].iter().take_while(|token| token.glued).count();
        let is_position =
            first.is("/") || first.is("(") || (first.kind == super::token::TokenKind::Word && is_number(&first.text));
        let is_operand = !first.text.starts_with('/') && (self.peek(length).is_none() || self.is_at(length, "TO"));
        (is_position && !is_operand).then(|| self.at += length)
    }

    /// `e001` or `e001(class)`. Its letter becomes the operand of [`Slot::Type`].
    pub fn message_number(&mut self) -> Option<()> {
        let start = self.at;
        let (letter, number) = self.take_word()?.split_at_checked(1)?;
        if !"AEISWX".contains(letter) || number.len() != 3 || !number.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        if self.is_glued(0) && self.is("(") {
            self.at = self.closer();
            self.expect(")")?;
        }
        self.push(Slot::Type, Usage::Read, self.node(start, ExprKind::Text(letter.to_owned())));
        Some(())
    }
}
