//! The classes, interfaces, methods and macros in an object's source.

use std::ops::RangeInclusive;

use crate::{Include, Signature, Source, Sources, Statement, statements};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

/// The implementation of a method.
#[derive(Debug)]
pub struct Method {
    pub class: String,
    pub name: String,
    pub include: Include,
    pub header: Statement,
    pub body: Vec<Statement>,
    /// From `METHOD` to `ENDMETHOD`.
    pub lines: RangeInclusive<u32>,
}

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
        let mut rest = all.into_iter();
        let mut class = String::new();
        while let Some(header) = rest.next() {
            let name = header.word(1).unwrap_or_default().to_owned();
            if opens_definition(&header) {
                let members = members(until(&mut rest, &["ENDCLASS", "ENDINTERFACE"]).0);
                self.definitions.push(Definition { name, include, header, members });
            } else if header.starts_with("CLASS") && header.has_at(2, "IMPLEMENTATION") {
                class = name;
            } else if header.starts_with("METHOD") {
                let (body, end) = until(&mut rest, &["ENDMETHOD"]);
                let lines = *header.lines.start()..=*end.as_ref().or(body.last()).unwrap_or(&header).lines.end();
                self.methods.push(Method { class: class.clone(), name, include, header, body, lines });
            } else if !header.starts_with("ENDCLASS") {
                self.loose.push(header);
            }
        }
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

fn opens_definition(statement: &Statement) -> bool {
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
    fn a_method_that_breaks_off_keeps_its_statements() {
        let source = Source::new("CLASS zcl_a IMPLEMENTATION.\nMETHOD zif_b~run.\nCOMMIT WORK");
        let outline = Outline::of(&Sources::from_iter([(Include::Main, source)]));
        let method = outline.method("ZCL_A", "ZIF_B~RUN").unwrap();
        assert_eq!((method.body.len(), method.lines.clone()), (1, 2..=3));
    }
}
