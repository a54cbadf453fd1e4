//! The classes, interfaces, procedures and macros in an object's source.

use std::ops::RangeInclusive;

use crate::program::{closes_event, implicit_event, is_declaration, opens_event};
use crate::{Include, Signature, Source, Sources, Statement, Visibility, statements};

/// Every statement of the source is in exactly one of these parts, apart from those that only close or frame one.
#[derive(Debug, Default)]
pub struct Outline {
    pub definitions: Vec<Definition>,
    pub methods: Vec<Method>,
    /// Each macro's name and statements, wherever it is defined. They stay in their other part too.
    pub macros: Vec<(String, Vec<Statement>)>,
    /// Statements outside all definitions and methods, such as `CLASS a DEFINITION DEFERRED`.
    pub loose: Vec<Statement>,
}

/// The definition of a class or an interface.
#[derive(Debug)]
pub struct Definition {
    pub name: String,
    pub include: Include,
    pub header: Statement,
    pub members: Vec<(Visibility, Statement)>,
}

/// The implementation of a method, or a subroutine, a function module, a dialog module or an event block.
#[derive(Debug)]
pub struct Method {
    /// Empty unless it is a method.
    pub class: String,
    pub name: String,
    pub include: Include,
    pub header: Statement,
    pub body: Vec<Statement>,
    /// From its first statement to its last, such as `METHOD` and `ENDMETHOD`.
    pub lines: RangeInclusive<u32>,
}

pub(crate) const PROCEDURES: [&str; 4] = ["METHOD", "FORM", "FUNCTION", "MODULE"];

impl Outline {
    pub fn of(sources: &Sources) -> Self {
        let mut outline = Self::default();
        for (include, source) in sources.iter() {
            outline.read(include, source);
        }
        outline
    }

    pub fn definition(&self, class: &str) -> Option<&Definition> {
        self.definitions.iter().find(|definition| definition.name == class)
    }

    pub fn method(&self, class: &str, name: &str) -> Option<&Method> {
        self.methods.iter().find(|method| method.class == class && method.name == name)
    }

    fn read(&mut self, include: Include, source: &Source) {
        let all = statements(source.as_str());
        for (at, define) in all.iter().enumerate().filter(|(_, statement)| statement.starts_with("DEFINE")) {
            let body = all[at + 1..].iter().take_while(|statement| !statement.starts_with("END-OF-DEFINITION"));
            self.macros.push((define.word(1).unwrap_or_default().to_owned(), body.cloned().collect()));
        }
        let mut rest = all.into_iter().peekable();
        let mut class = String::new();
        while let Some(header) = rest.next() {
            let name = header.word(1).unwrap_or_default().to_owned();
            if opens_definition(&header) {
                let members = members(until(&mut rest, &["ENDCLASS", "ENDINTERFACE"]).0);
                self.definitions.push(Definition { name, include, header, members });
            } else if header.starts_with("CLASS") && header.has_at(2, "IMPLEMENTATION") {
                class = name;
            } else if let Some(kind) = PROCEDURES.into_iter().find(|kind| header.starts_with(kind)) {
                let (body, end) = until(&mut rest, &[&format!("END{kind}")]);
                let class = if kind == "METHOD" { class.clone() } else { String::new() };
                let lines = lines_of(&header, end.as_ref().or(body.last()));
                self.methods.push(Method { class, name, include, header, body, lines });
            } else if header.starts_with("DEFINE") {
                let (body, end) = until(&mut rest, &["END-OF-DEFINITION"]);
                self.loose.extend([header].into_iter().chain(body).chain(end));
            } else if is_declaration(&header) {
                self.loose.push(header);
            } else if !header.starts_with("ENDCLASS") {
                let (header, mut body) =
                    if opens_event(&header) { (header, Vec::new()) } else { (implicit_event(&header), vec![header]) };
                body.extend(std::iter::from_fn(|| rest.next_if(|next| !closes_event(next))));
                let (name, lines) = (header.normal(), lines_of(&header, body.last()));
                self.methods.push(Method { class: String::new(), name, include, header, body, lines });
            }
        }
    }
}

impl Method {
    pub fn is_event(&self) -> bool {
        !self.header.starts_with_any(&PROCEDURES)
    }

    /// The signature of a subroutine or a function module. A method has its own in its class's [`Definition`].
    pub fn own_signature(&self) -> Option<Signature> {
        Signature::read(&self.header, Visibility::Public)
    }
}

impl Definition {
    pub fn is_for_testing(&self) -> bool {
        self.header.has("FOR TESTING")
    }

    pub fn signatures(&self) -> impl Iterator<Item = Signature> {
        self.members.iter().filter_map(|(visibility, statement)| Signature::read(statement, *visibility))
    }

    pub fn signature(&self, method: &str) -> Option<Signature> {
        self.signatures().find(|signature| signature.name == method)
    }

    /// The `DATA` or `CLASS-DATA` statement that declares this attribute.
    pub fn attribute(&self, name: &str) -> Option<&(Visibility, Statement)> {
        self.members.iter().find(|(_, s)| s.starts_with_any(&["DATA", "CLASS-DATA"]) && s.word(1) == Some(name))
    }
}

fn lines_of(first: &Statement, last: Option<&Statement>) -> RangeInclusive<u32> {
    *first.lines.start()..=*last.unwrap_or(first).lines.end()
}

pub(crate) fn opens_definition(statement: &Statement) -> bool {
    let is_class = statement.starts_with("CLASS") && statement.has_at(2, "DEFINITION");
    let stands_alone = ["DEFERRED", "LOAD", "LOCAL FRIENDS"].iter().any(|words| {
        let at = if is_class { 3 } else { 2 };
        statement.has_at(at, words)
    });
    (is_class || statement.starts_with("INTERFACE")) && !stands_alone
}

/// The statements before the closing one, and that one.
fn until(rest: &mut impl Iterator<Item = Statement>, ends: &[&str]) -> (Vec<Statement>, Option<Statement>) {
    let mut body = Vec::new();
    for statement in rest {
        if statement.starts_with_any(ends) {
            return (body, Some(statement));
        }
        body.push(statement);
    }
    (body, None)
}

fn members(statements: Vec<Statement>) -> Vec<(Visibility, Statement)> {
    let mut visibility = Visibility::Public;
    let mut members = Vec::new();
    for statement in statements {
        match statement.normal().as_str() {
            "PUBLIC SECTION" => visibility = Visibility::Public,
            "PROTECTED SECTION" => visibility = Visibility::Protected,
            "PRIVATE SECTION" => visibility = Visibility::Private,
            _ => members.push((visibility, statement)),
        }
    }
    members
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_methods_and_loose_statements_are_told_apart() {
        let source = "class lcl definition deferred.
            class zcl_a definition public. public section. methods: one, two. private section. data n type i. endclass.
            class zcl_a implementation.
              method one.
                n = 1.
              endmethod.
            endclass.";
        let outline = Outline::of(&Sources::from_iter([(Include::Main, Source::new(source))]));
        let class = outline.definition("ZCL_A").unwrap();
        assert_eq!(class.signatures().map(|signature| signature.name).collect::<Vec<_>>(), ["ONE", "TWO"]);
        assert_eq!(class.attribute("N").unwrap().0, Visibility::Private);
        assert_eq!(outline.method("ZCL_A", "ONE").unwrap().lines, 4..=6);
        assert_eq!(outline.loose.len(), 1);
    }

    #[test]
    fn local_classes_interfaces_and_macros_keep_their_include() {
        let tests = "CLASS zcl_a DEFINITION LOCAL FRIENDS ltc.
            CLASS ltc DEFINITION FOR TESTING. PRIVATE SECTION. METHODS run FOR TESTING. ENDCLASS.
            CLASS ltc IMPLEMENTATION. METHOD run. ENDMETHOD. ENDCLASS.";
        let outline = Outline::of(&Sources::from_iter([
            (Include::Definitions, Source::new("INTERFACE lif DEFERRED. INTERFACE lif. METHODS run. ENDINTERFACE.")),
            (Include::Macros, Source::new("DEFINE save. COMMIT WORK. END-OF-DEFINITION.")),
            (Include::TestClasses, Source::new(tests)),
        ]));
        let definitions: Vec<_> =
            outline.definitions.iter().map(|d| (&*d.name, d.include, d.is_for_testing())).collect();
        assert_eq!(definitions, [("LIF", Include::Definitions, false), ("LTC", Include::TestClasses, true)]);
        assert!(outline.definition("LTC").unwrap().signature("RUN").unwrap().is_test);
        assert_eq!(outline.method("LTC", "RUN").unwrap().include, Include::TestClasses);
        assert_eq!((&*outline.macros[0].0, outline.macros[0].1[0].normal()), ("SAVE", "COMMIT WORK".into()));
    }

    #[test]
    fn a_report_falls_into_its_event_blocks_and_subroutines() {
        let source = "REPORT za. DATA n TYPE i. DEFINE one. n = 1. END-OF-DEFINITION.
            DATA(m) = 2. LOOP AT t. AT NEW k. ENDAT. ENDLOOP.
            AT SELECTION-SCREEN ON n. n = 2.
            FORM add USING a b TYPE i CHANGING VALUE(c) LIKE n RAISING cx_a. c = a + b. ENDFORM.
            MODULE status OUTPUT. ENDMODULE.
            END-OF-SELECTION. WRITE n.";
        let outline = Outline::of(&Sources::from_iter([(Include::Main, Source::new(source))]));
        let found: Vec<_> = outline.methods.iter().map(|m| (&*m.name, m.body.len(), *m.lines.start())).collect();
        let (start, screen, end) = ("START-OF-SELECTION", "AT SELECTION-SCREEN ON N", "END-OF-SELECTION");
        assert_eq!(found, [(start, 5, 2), (screen, 1, 3), ("ADD", 1, 4), ("STATUS", 0, 5), (end, 1, 6)]);
        let add = outline.method("", "ADD").unwrap().own_signature().unwrap();
        let parameters: Vec<_> = add.parameters.iter().map(|p| (&*p.name, &*p.typing)).collect();
        assert_eq!(parameters, [("A", ""), ("B", "TYPE I"), ("C", "LIKE N")]);
        assert_eq!(add.exceptions, ["CX_A"]);
    }

    #[test]
    fn a_method_that_breaks_off_keeps_its_statements() {
        let source = Source::new("CLASS zcl_a IMPLEMENTATION.\nMETHOD zif_b~run.\nCOMMIT WORK");
        let outline = Outline::of(&Sources::from_iter([(Include::Main, source)]));
        let method = outline.method("ZCL_A", "ZIF_B~RUN").unwrap();
        assert_eq!((method.body.len(), method.lines.clone()), (1, 2..=3));
    }
}
