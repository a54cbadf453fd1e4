//! The feed's `$query`, such as `and( equals( user, DEMO ), or( ... ) )`.

use super::Dump;
use crate::repository::{ObjectId, Repository};

const MAX_DEPTH: usize = 2;

pub enum Query {
    All(Vec<Query>),
    Any(Vec<Query>),
    Condition { attribute: Attribute, test: Test, values: Vec<String> },
}

type Attribute = fn(&Dump, &Repository) -> Option<String>;
type Test = fn(&str, &[String]) -> bool;

impl Query {
    /// Like SAP, gives no reason for refusing.
    pub fn parse(text: &str) -> Option<Query> {
        Query::parse_at(text, 0)
    }

    fn parse_at(text: &str, depth: usize) -> Option<Query> {
        let (operator, rest) = text.trim().split_once('(')?;
        let arguments = split_arguments(rest.strip_suffix(')')?);
        let parts = || arguments.iter().map(|part| Query::parse_at(part, depth + 1)).collect::<Option<_>>();
        match operator.trim() {
            "and" if depth < MAX_DEPTH => Some(Query::All(parts()?)),
            "or" if depth < MAX_DEPTH => Some(Query::Any(parts()?)),
            operator if depth > 0 => condition(operator, arguments.first()?, &arguments[1..]),
            _ => None,
        }
    }

    pub fn matches(&self, dump: &Dump, repository: &Repository) -> bool {
        match self {
            Query::All(parts) => parts.iter().all(|part| part.matches(dump, repository)),
            Query::Any(parts) => parts.iter().any(|part| part.matches(dump, repository)),
            Query::Condition { attribute, test, values } => {
                attribute(dump, repository).is_some_and(|actual| test(&actual, values))
            }
        }
    }
}

fn condition(operator: &str, name: &str, values: &[&str]) -> Option<Query> {
    let attribute: Attribute = match name {
        "user" => |dump, _| Some(dump.user.clone()),
        "runtimeError" => |dump, _| Some(dump.failure.error.clone()),
        "exception" => |dump, _| Some(dump.exception().to_owned()),
        "objectName" => |dump, _| Some(ObjectId::of_file(&dump.stop().file)?.name),
        "datetime" => |dump, _| Some(dump.stamp()),
        "responsible" | "objectResponsible" | "packageResponsible" => {
            |dump, repository| Some(repository.part(&dump.stop().file)?.first().user.clone())
        }
        // SAP accepts these and matches nothing.
        "component" | "package" | "packageHierarchy" => |_, _| None,
        _ => return None,
    };
    let test: Test = match (operator, values.len()) {
        ("equals", 1) => |actual, values| actual == values[0],
        ("notEquals", 1) => |actual, values| actual != values[0],
        _ if name == "user" => return None,
        ("contains", 1) => |actual, values| actual.contains(&values[0]),
        ("notContains", 1) => |actual, values| !actual.contains(&values[0]),
        ("greater", 1) => |actual, values| *actual > *values[0],
        ("greaterOrEquals", 1) => |actual, values| *actual >= *values[0],
        ("less", 1) => |actual, values| *actual < *values[0],
        ("lessOrEquals", 1) => |actual, values| *actual <= *values[0],
        ("between", 2) => |actual, values| *values[0] <= *actual && *actual <= *values[1],
        _ => return None,
    };
    let plain = values.iter().all(|value| !value.is_empty() && !value.contains(['(', ')']));
    plain.then(|| Query::Condition {
        attribute,
        test,
        values: values.iter().map(|value| value.to_uppercase()).collect(),
    })
}

fn split_arguments(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let at_top_comma = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    text.split(at_top_comma).map(str::trim).collect()
}
