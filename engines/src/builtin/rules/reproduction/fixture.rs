//! How the existing tests build the object under test, for when a dump does not show enough to do that.

use abap::{Blocks, Definition, Include, Method, Statement};

use super::builder::OBJECT;
use crate::builtin::rules::flow::target;
use crate::builtin::rules::site::Target;

pub(super) struct Fixture {
    /// The test class's attributes that the statements need, as local declarations.
    pub declarations: Vec<String>,
    pub statements: Vec<String>,
    /// The variable that holds the object afterwards.
    pub object: String,
    pub names: Vec<String>,
}

impl Fixture {
    /// From a `setup` method if one will do, and else from the first test that does.
    pub fn of(target: &Target) -> Option<Self> {
        let classes = target.outline.definitions.iter();
        let classes =
            classes.filter(|class| class.include == Include::TestClasses && class.header.has("RISK LEVEL HARMLESS"));
        let mut methods: Vec<(&Definition, &Method)> = classes
            .flat_map(|class| target.outline.methods.iter().filter(|m| m.class == class.name).map(move |m| (class, m)))
            .collect();
        methods.sort_by_key(|(_, method)| method.name != "SETUP");
        methods.into_iter().find_map(|(class, method)| Self::from_method(target, class, method))
    }

    fn from_method(of: &Target, class: &Definition, method: &Method) -> Option<Self> {
        let (name, source) = (of.suspect.object.name.as_str(), of.sources.get(Include::TestClasses).as_str());
        let members = || class.members.iter().map(|(_, member)| member);
        let holds_it = |variable: &str| {
            let mut declarations = members().chain(&method.body);
            declarations.any(|s| s.word(1) == Some(variable) && s.word_after("TYPE REF TO") == Some(name))
        };
        let creates = |statement: &Statement| match statement.starts_with("CREATE OBJECT") {
            true => statement.word_after("TYPE").map_or(statement.word(2).is_some_and(holds_it), |class| class == name),
            false => {
                statement.has(&format!("NEW {name} ("))
                    || (statement.has_at(1, "= NEW #") && statement.word(0).is_some_and(holds_it))
            }
        };
        let at =
            method.body.iter().position(creates).filter(|&at| Blocks::of(&method.body).around(at).next().is_none())?;
        let creation = &method.body[at];

        let whole = |statement: &Statement| match statement.chained {
            true => statement.written(0..statement.tokens.len(), source) + ".",
            false => source[statement.span.clone()].to_owned(),
        };
        let is_kept = creation.assignment().is_some_and(|operator| {
            creation.has_at(operator + 1, "NEW") && creation.closing(operator + 3) == Some(creation.tokens.len() - 1)
        });
        let end = if method.name == "SETUP" { method.body.len() } else { at + 1 };
        let mut used: Vec<&Statement> = method.body[..end].iter().filter(|s| !s.has("CL_ABAP_UNIT_ASSERT")).collect();
        let mut statements: Vec<String> = used.iter().map(|statement| whole(statement)).collect();
        let object = match target(creation).filter(|_| is_kept) {
            Some(variable) => creation.written(variable, source),
            None if creation.starts_with("CREATE OBJECT") => creation.written(2..3, source),
            // It is made in the middle of a statement, and used at once.
            None => {
                let start = creation.after(&format!("NEW {name}"))? - 2;
                used = method.body[..at].iter().filter(|s| !s.has("CL_ABAP_UNIT_ASSERT")).collect();
                statements = used.iter().map(|statement| whole(statement)).collect();
                let bytes = creation.tokens[start].span.start..creation.tokens[creation.closing(start + 2)?].span.end;
                statements.push(format!("DATA({OBJECT}) = {}.", &source[bytes]));
                used.push(creation);
                OBJECT.to_owned()
            }
        };

        let is_needed = |member: &&Statement| member.word(1).is_some_and(|name| used.iter().any(|s| s.mentions(name)));
        let needed: Vec<&Statement> = members().filter(is_needed).collect();
        // A helper method, a parameter or a shared object would have to come along with all that it needs.
        let has_parameters = class.signature(&method.name).is_some_and(|signature| !signature.parameters.is_empty());
        if has_parameters || !needed.iter().all(|member| member.starts_with_any(&["DATA", "CONSTANTS", "TYPES"])) {
            return None;
        }
        let names = needed.iter().chain(&used).flat_map(|statement| statement.declared_names()).map(str::to_lowercase);
        Some(Self { names: names.collect(), declarations: needed.into_iter().map(whole).collect(), statements, object })
    }
}
