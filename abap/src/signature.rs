//! The declaration of a method, a subroutine or a function module: its parameters and exceptions.

use crate::{Direction, Statement, Visibility};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub visibility: Visibility,
    pub is_static: bool,
    pub is_test: bool,
    /// A redefinition has its parameters in a superclass.
    pub is_redefinition: bool,
    pub parameters: Vec<Parameter>,
    /// The exceptions after `RAISING` or `EXCEPTIONS`.
    pub exceptions: Vec<String>,
    /// Where the method's name stands in its declaration.
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub direction: Direction,
    /// In normal spelling, such as `TYPE I` or `TYPE REF TO ZCL_A`. Empty if it has none.
    pub typing: String,
    pub optional: bool,
    /// It stands after `TABLES`, and counts as changing.
    pub is_table: bool,
}

const KEYWORDS: [&str; 9] =
    ["IMPORTING", "USING", "EXPORTING", "CHANGING", "TABLES", "RAISING", "EXCEPTIONS", "OPTIONAL", "DEFAULT"];

impl Signature {
    pub(crate) fn read(statement: &Statement, visibility: Visibility) -> Option<Self> {
        if !statement.starts_with_any(&["METHODS", "CLASS-METHODS", "FORM", "FUNCTION"]) {
            return None;
        }
        let mut signature = Self {
            name: statement.word(1)?.to_owned(),
            visibility,
            is_static: !statement.starts_with("METHODS"),
            is_test: statement.has("FOR TESTING"),
            is_redefinition: statement.has("REDEFINITION"),
            parameters: Vec::new(),
            exceptions: Vec::new(),
            line: statement.tokens[1].line,
        };
        let (mut direction, mut is_table) = (None, false);
        let may_be_untyped = statement.starts_with_any(&["FORM", "FUNCTION"]);
        let mut at = 2;
        while at < statement.tokens.len() {
            let operand = statement.operand(at);
            let is_typed = ["TYPE", "LIKE", "STRUCTURE"].iter().any(|word| statement.has_at(operand.end, word));
            let word = statement.tokens[operand.start].text.as_str();
            at = operand.end;
            match (word, direction) {
                (_, Some(direction)) if is_typed || (may_be_untyped && !KEYWORDS.contains(&word)) => {
                    let name = statement.word(operand.start + if operand.len() > 1 { 2 } else { 0 })?.to_owned();
                    at = if is_typed { typing_end(statement, at) } else { at };
                    let typing = statement.normal_of(operand.end..at);
                    let optional = statement.has_at(at, "OPTIONAL") || statement.has_at(at, "DEFAULT");
                    signature.parameters.push(Parameter { name, direction, typing, optional, is_table });
                }
                // The name after these can look like a keyword.
                ("PARAMETER" | "DEFAULT", Some(_)) => at = statement.operand(at).end,
                ("IMPORTING" | "USING", _) => (direction, is_table) = (Some(Direction::Importing), false),
                ("EXPORTING", _) => direction = Some(Direction::Exporting),
                ("CHANGING" | "TABLES", _) => (direction, is_table) = (Some(Direction::Changing), word == "TABLES"),
                ("RETURNING", _) => direction = Some(Direction::Returning),
                ("RAISING" | "EXCEPTIONS", _) => {
                    let names = statement.tokens[at..].iter().filter_map(|token| token.word());
                    signature.exceptions = names.filter(|&name| name != "RESUMABLE").map(str::to_owned).collect();
                    break;
                }
                _ => {}
            }
        }
        Some(signature)
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }
}

/// The index after a typing that starts with the `TYPE` or `LIKE` at `start`.
fn typing_end(statement: &Statement, start: usize) -> usize {
    let at = start + 1;
    let names_type_after_two_words = statement.has_at(at, "REF TO") || statement.has_at(at, "LINE OF");
    let is_generic_table = statement.has_at(at + 1, "TABLE") && !statement.has_at(at + 2, "TYPE");
    statement.operand(at + if names_type_after_two_words { 2 } else { usize::from(is_generic_table) }).end
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statements;

    #[test]
    fn parameters_keep_direction_typing_and_optionality() {
        let source = "class-methods run importing !a type ref to zcl_b value(b) type zif_c=>ty default 'x'
            changing rows type standard table optional returning value(r) type line of tt raising zcx_a resumable(zcx_b).";
        let signature = Signature::read(&statements(source)[0], Visibility::Public).unwrap();
        let read: Vec<_> = signature
            .parameters
            .iter()
            .map(|p| (p.name.as_str(), p.direction, p.typing.as_str(), p.optional))
            .collect();
        assert_eq!(
            read,
            [
                ("A", Direction::Importing, "TYPE REF TO ZCL_B", false),
                ("B", Direction::Importing, "TYPE ZIF_C=>TY", true),
                ("ROWS", Direction::Changing, "TYPE STANDARD TABLE", true),
                ("R", Direction::Returning, "TYPE LINE OF TT", false),
            ]
        );
        assert!(signature.is_static);
        assert_eq!(signature.exceptions, ["ZCX_A", "ZCX_B"]);
    }

    #[test]
    fn a_parameter_may_be_named_like_a_keyword() {
        let source = "methods: a importing !exporting type i !raising like b preferred parameter raising
            exporting reference(value) type i exceptions failed, b redefinition.";
        let read: Vec<_> = statements(source).iter().filter_map(|s| Signature::read(s, Visibility::Private)).collect();
        let parameters: Vec<_> = read[0].parameters.iter().map(|p| (p.name.as_str(), p.direction)).collect();
        let expected =
            [("EXPORTING", Direction::Importing), ("RAISING", Direction::Importing), ("VALUE", Direction::Exporting)];
        assert_eq!(parameters, expected);
        assert_eq!(read[0].exceptions, ["FAILED"]);
        assert!(read[1].is_redefinition && !read[0].is_redefinition);
    }
}
