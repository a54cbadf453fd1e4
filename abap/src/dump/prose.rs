//! What SAP's fixed sentences say, in English and German.
//!
//! Sentences break across rows anywhere, and ADT drops blanks even between words. So they are matched with all white
//! space removed. The patterns ignore their own white space too, which keeps them readable.

use regex::Regex;

use super::names;
use super::rows::Row;

pub(super) struct Sentences(String);

/// Where a dump stopped, as far as one source says.
#[derive(Default)]
pub(super) struct StatedStop {
    pub program: Option<String>,
    pub procedure: Option<String>,
    pub include: Option<String>,
    pub line: Option<u32>,
}

impl Sentences {
    pub fn of<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> Self {
        let characters = rows.flat_map(|row| row.text.chars()).filter(|&c| !c.is_whitespace() && c != '|');
        Self(characters.map(|c| if matches!(c, '\'' | '“' | '”' | '„') { '"' } else { c }).collect())
    }

    /// Other sentences name lines too: where the procedure begins, and where earlier exceptions were raised.
    pub fn stop(&self) -> StatedStop {
        let place = pattern!(
            r#"(?ix) (?: ermination occurred (?: in | during (?:the)? generation of) (?:the)? ABAP (?:/4)? program (?:or include)?
                       | Abbruch trat (?: im | (?:bei | während) der Generierung des) ABAP (?:/4)? - Programms? (?:bzw\. Include)? )
               "(?<program>[^"]*)" (?: (?: [,-]? in | auf,? und zwar in) "(?<procedure>[^"]*)")?"#
        );
        let point = pattern!(
            r#"(?ix) (?: termination point (?:is)? in line | termination occurred in line | Abbruchstelle in Zeile)
               (?<line>[0-9][0-9.,]*) (?: of | des) (?:the source code of)? (?:the)? (?: \(? Includes? -? \)? -?)? (?:Programm?s?)?
               (?: "(?<include>[^"]*)")?"#
        );
        let (place, point) = (place.captures(&self.0), point.captures(&self.0));
        let group = |found: &Option<regex::Captures>, name| Some(found.as_ref()?.name(name)?.as_str().to_owned());
        StatedStop {
            program: group(&place, "program").and_then(|text| names::name(&text)),
            procedure: group(&place, "procedure").and_then(|text| names::class_and_procedure(&text).1),
            include: group(&point, "include").and_then(|text| names::name(&text)),
            line: group(&point, "line").and_then(|text| names::line(&text)),
        }
    }

    pub fn main_program(&self) -> Option<String> {
        self.name_in(pattern!(r#"(?ix) (?: main program was | Hauptprogramm war) "([^"]*)""#))
    }

    /// The program that "What happened?" names.
    pub fn running_program(&self) -> Option<String> {
        self.name_in(pattern!(
            r#"(?ix) programm? "([^"]*)" (?: had to be | has exceeded | mu(?:ß|ss)te | hat die maximal)"#
        ))
    }

    /// The exception that ended the program, not one of those before it.
    pub fn exception(&self) -> Option<String> {
        let sentence = pattern!(
            r#"(?ix) (?: ermination (?:is | was)? (?: due to | caused (?:because | when)) (?:the)? exception
                       | exception (?: has occurred in | of | ,? (?:which)? is assigned to) (?:the)? class
                       | has indicated exception | Ausnahme der Klasse | Ausnahme, der die Klasse )
               "([^"]*)""#
        );
        self.name_in(sentence).and_then(|name| names::identifier(&name))
    }

    fn name_in(&self, sentence: &Regex) -> Option<String> {
        names::name(&sentence.captures(&self.0)?[1])
    }
}

/// A chapter as running text. A row that is indented by one more blank continues the row before it.
pub(super) fn join(rows: &[Row]) -> Option<String> {
    let margin = rows.first()?.indent();
    let mut text = String::new();
    for row in rows {
        text.push(if row.indent() == margin + 1 { ' ' } else { '\n' });
        text.push_str(row.trimmed());
    }
    Some(text.trim().to_owned())
}
