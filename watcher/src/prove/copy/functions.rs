//! Function modules in a trial program, which can hold none.
//!
//! Each becomes a static method, which takes its parameters and raises its exceptions in the same way. Only a subroutine
//! has TABLES parameters with header lines, so a module with those becomes one, behind such a method.

use abap::SourceHash;
use abap::semantics::{Place, Procedure, ProcedureKind};
use abap::syntax::{Callee, Direction, Kind, Parameter, Passing, Signature};

use super::signals::STATE_CLASS;
use super::splices::Splices;

/// Rewrites the module where it stands, and returns the definition of its class. `rename` gives a type its new name.
pub(super) fn as_method(function: Procedure, rename: impl Fn(&str) -> String, splices: &mut Splices) -> Option<String> {
    let header = function.header()?;
    let (signature, end) = (function.method()?.signature(), function.footer()?);
    let (class, name) = (class_for(function.name()), function.name().to_lowercase());
    let module = Module { signature, header, rename: &rename };
    let opening = format!("CLASS {class} IMPLEMENTATION. METHOD {name}.");
    if has_tables(function) {
        splices.replace(header.span.clone(), format!("FORM {name}{}.", module.form_parameters()));
        splices
            .replace(end.span.clone(), format!("ENDFORM.\n{opening}\n{}ENDMETHOD. ENDCLASS.", module.call_of_form()));
    } else {
        splices.replace(header.span.clone(), opening);
        splices.replace(end.span.clone(), "ENDMETHOD. ENDCLASS.");
    }
    Some(format!(
        "CLASS {class} DEFINITION. PUBLIC SECTION. CLASS-METHODS {name}{}.\nENDCLASS.",
        module.method_parameters()
    ))
}

/// A subroutine cannot raise the exceptions of the method in front of it.
pub(super) fn raise_through_method(place: Place, splices: &mut Splices) {
    let raises = matches!(place.kind, Kind::Raise | Kind::Message) && !place.chained;
    let is_in_form = || place.procedure().is_some_and(|it| it.kind() == ProcedureKind::Function && has_tables(it));
    if let Some(exception) = place.name().filter(|_| raises && is_in_form()) {
        splices.replace(place.span.clone(), format!("{STATE_CLASS}=>raised = `{exception}`. RETURN."));
    }
}

fn has_tables(function: Procedure) -> bool {
    function.method().is_some_and(|it| it.signature().parameters.iter().any(|parameter| parameter.is_table))
}

/// Whether the statement calls a function module, or a subroutine by the name of its program.
pub(super) fn leaves_pool(place: Place) -> bool {
    let mut calls = place.parts().iter().flat_map(|statement| statement.calls());
    calls.any(|call| matches!(call.callee, Callee::Function(_) | Callee::Form { program: Some(_), .. }))
}

/// Makes the statement call the copy of `called`, which goes by `name` there.
pub(super) fn redirect(place: Place, called: Procedure, name: &str, splices: &mut Splices) {
    let tokens = place.tokens();
    let Some(call) = place.statement().calls().into_iter().next().filter(|_| leaves_pool(place)) else { return };
    let is_keyword = |at: usize, word| tokens[at].is(word) && !tokens.get(at + 1).is_some_and(|next| next.is("="));
    if called.kind() == ProcedureKind::Form {
        let first =
            (2..tokens.len()).find(|&at| ["TABLES", "USING", "CHANGING"].iter().any(|word| tokens[at].is(word)));
        splices.replace(tokens[1].span.start..tokens[first.unwrap_or(tokens.len()) - 1].span.end, name.to_lowercase());
        if let [.., last_but_one, last] = tokens
            && last_but_one.is("IF")
        {
            splices.replace(last_but_one.span.start..last.span.end, "");
        }
        return;
    }
    let method = format!("METHOD {}=>{}", class_for(called.name()), called.name().to_lowercase());
    splices.replace(tokens[1].span.start..tokens[2].span.end, method);
    let sections = (3..tokens.len()).filter(|&at| is_keyword(at, "TABLES") || is_keyword(at, "CHANGING"));
    for (count, at) in sections.enumerate() {
        splices.replace(tokens[at].span.clone(), if count == 0 { "CHANGING" } else { "" });
    }
    for argument in &call.arguments {
        let value = &argument.value;
        if argument.passing == Passing::Tables && !place.text_of(value).ends_with(']') {
            splices.insert(value.span.end, "[]");
        } else if argument.passing == Passing::Exceptions && argument.name.as_deref() == Some("ERROR_MESSAGE") {
            let start = tokens.iter().rfind(|token| token.is("ERROR_MESSAGE")).map(|token| token.span.start);
            start.into_iter().for_each(|start| splices.replace(start..value.span.end, ""));
        }
    }
}

fn class_for(function: &str) -> String {
    format!("lcl_function_{}", &SourceHash::of(function).as_str()[..8])
}

struct Module<'a> {
    signature: &'a Signature,
    header: Place<'a>,
    rename: &'a dyn Fn(&str) -> String,
}

impl Module<'_> {
    fn method_parameters(&self) -> String {
        let declare = |parameter: &Parameter| {
            let typing = if parameter.is_table { "TYPE STANDARD TABLE".into() } else { self.typing(parameter) };
            let optional = match &parameter.default {
                Some(value) => format!(" DEFAULT {}", self.header.text_of(value)),
                None if parameter.optional && parameter.direction != Direction::Exporting => " OPTIONAL".into(),
                None => String::new(),
            };
            format!("{} {typing}{optional}", passed(parameter))
        };
        let sections = [
            ("IMPORTING", Direction::Importing),
            ("EXPORTING", Direction::Exporting),
            ("CHANGING", Direction::Changing),
        ];
        let mut text: String =
            sections.into_iter().map(|(word, way)| self.section(word, |one| one.direction == way, declare)).collect();
        if !self.signature.exceptions.is_empty() {
            text += if self.signature.is_classic { "\n  EXCEPTIONS" } else { "\n  RAISING" };
            text.extend(self.signature.exceptions.iter().map(|name| format!("\n    {}", (self.rename)(name))));
        }
        text
    }

    fn form_parameters(&self) -> String {
        let declare = |parameter: &Parameter| match self.row(parameter) {
            Some(row) => format!("{} STRUCTURE {row}", parameter.name),
            None if parameter.is_table && parameter.typing.is_none() => parameter.name.clone(),
            None => format!("{} {}", parameter.name, self.typing(parameter)),
        };
        let raises = self.signature.exceptions.iter().filter(|_| !self.signature.is_classic);
        let raises: String = raises.map(|name| format!("\n    {}", (self.rename)(name))).collect();
        self.form_sections(declare) + if raises.is_empty() { "" } else { "\n  RAISING" } + &raises
    }

    /// The body of the method. A table that the caller leaves out has no type there, so the subroutine gets a local one.
    fn call_of_form(&self) -> String {
        let (mut before, mut after) = (format!("CLEAR {STATE_CLASS}=>raised.\n"), String::new());
        let local = |parameter: &Parameter| {
            let place = self.signature.parameters.iter().position(|other| other.name == parameter.name)?;
            (parameter.is_table && parameter.optional).then(|| format!("dump_watcher_table_{place}"))
        };
        for (parameter, local) in self.signature.parameters.iter().filter_map(|one| Some((one, local(one)?))) {
            let of_rows = self.row(parameter).map(|row| format!("TYPE STANDARD TABLE OF {row}"));
            let (name, typing) = (&parameter.name, of_rows.unwrap_or_else(|| self.typing(parameter)));
            before += &format!("DATA {local} {typing}.\nIF {name} IS SUPPLIED. {local} = {name}. ENDIF.\n");
            after += &format!("IF {name} IS SUPPLIED. {name} = {local}. ENDIF.\n");
        }
        for name in self.signature.exceptions.iter().filter(|_| self.signature.is_classic) {
            after +=
                &format!("IF {STATE_CLASS}=>raised = `{name}`. CLEAR {STATE_CLASS}=>raised. RAISE {name}. ENDIF.\n");
        }
        let arguments = self.form_sections(|parameter| local(parameter).unwrap_or_else(|| parameter.name.clone()));
        format!("{before}PERFORM {}{arguments}.\n{after}", self.signature.name)
    }

    fn form_sections(&self, write: impl Fn(&Parameter) -> String) -> String {
        self.section("TABLES", |one| one.is_table, &write)
            + &self.section("USING", |one| one.direction == Direction::Importing, &write)
            + &self.section("CHANGING", |one| one.direction != Direction::Importing && !one.is_table, &write)
    }

    fn section(&self, word: &str, has: impl Fn(&Parameter) -> bool, write: impl Fn(&Parameter) -> String) -> String {
        let own = self.signature.parameters.iter().filter(|parameter| has(parameter));
        let lines: String = own.map(|parameter| format!("\n    {}", write(parameter))).collect();
        if lines.is_empty() { lines } else { format!("\n  {word}{lines}") }
    }

    /// In a module's signature, LIKE and STRUCTURE name a type of the dictionary.
    fn typing(&self, parameter: &Parameter) -> String {
        let words = self.typing_words(parameter).skip(1).map(|word| (self.rename)(&word.to_uppercase()));
        let words = Vec::from_iter(words).join(" ");
        format!("TYPE {}", if words.is_empty() { "any" } else { &words })
    }

    /// The structure of a TABLES parameter, unless it has a table type.
    fn row(&self, parameter: &Parameter) -> Option<&str> {
        let mut words = self.typing_words(parameter);
        (parameter.is_table && !words.next()?.eq_ignore_ascii_case("TYPE")).then(|| words.next())?
    }

    fn typing_words(&self, parameter: &Parameter) -> impl Iterator<Item = &str> {
        let span = parameter.typing.as_ref().map_or(0..0, |typing| typing.span.clone());
        self.header.tree().text(span).split_whitespace()
    }
}

fn passed(parameter: &Parameter) -> String {
    if parameter.by_value { format!("VALUE({})", parameter.name) } else { format!("!{}", parameter.name) }
}
