//! OBJECTS_OBJREF_NOT_ASSIGNED and DATREF_NOT_ASSIGNED: a reference is used while it is initial.

use std::ops::Range;

use abap::dump::Value;
use abap::{Method, Statement};

use super::field_symbol::checks_after;
use crate::builtin::rules::Doubt;
use crate::builtin::rules::flow::{roots, selected_table, start_of_operand, writes};
use crate::builtin::rules::guard::{Guard, Missing, Use};
use crate::builtin::rules::lookup::Lookup;
use crate::builtin::rules::repair::{Repair, Rewrite, if_block};
use crate::builtin::rules::site::Site;

pub(super) fn fits(statement: &Statement) -> bool {
    !followed(statement).is_empty()
}

pub(super) fn repair(site: &Site) -> Result<Repair, Doubt> {
    let tokens = initial_reference(site)?;
    let (statement, method) = (site.statement(), &site.method.name);
    let (name, written) = (own_name(statement, tokens.clone()), site.written(statement, tokens.clone()));
    if name.contains('(') {
        return Err(Doubt(format!("{name} gives no object, and the fault may lie in there")));
    }
    let cause = |why: &str| format!("{method} uses {name} while it is initial{why}.{}", site.inputs());
    if let Some((sibling, creation)) = lazy_creation(site, &name) {
        let rewrite = Rewrite::of(site).before(site.at, &creation)?;
        let change = format!("{method} now creates {name} when it is initial, in the same way as {}.", sibling.name);
        return Ok(rewrite.repair(cause(&format!(": only {} creates it", sibling.name)), change));
    }
    if site.is_never_set(&name) {
        let creation = if_block(site, &site.code("$ IS NOT BOUND", &[&written]), &[creation(site, &name, &written)?]);
        let change = format!("{method} now creates {name} when it is initial.");
        return Ok(Rewrite::of(site).before(site.at, &creation)?.repair(cause(": nothing ever creates it"), change));
    }

    let root = roots(statement, tokens).first().copied().unwrap_or_default();
    let mut guard = Guard {
        missing: Missing::Value,
        uses: uses(site, &name, site.at),
        unreached: None,
        condition: site.code("$ IS BOUND", &[&written]),
        failure: site.code("$ IS NOT BOUND", &[&written]),
        when: format!("{name} is initial"),
        cause: cause(""),
    };
    if let Some((at, lookup)) = Lookup::behind(site, root) {
        lookup.doubts(site)?;
        guard.cause = cause(&format!(": no line of {} matches", lookup.table_name()));
        guard.missing = if statement.is_call() { Missing::Value } else { Missing::Line };
        if lookup.statement.assignment().is_none() {
            checks_after(site, at, root, &mut guard)?;
        }
    } else if is_optional(site, &name) {
        guard.cause = cause(", as it may be");
        (guard.missing, guard.uses) = (Missing::Collaborator, uses(site, &name, 0));
    } else if let Some(table) =
        site.with_origins(&[root]).iter().flat_map(|name| site.writers(name)).find_map(selected_table)
    {
        return Err(Doubt(format!("{name} depends on {table}, so a row may be missing there")));
    }
    guard.repair(site)
}

/// The tokens before each `->`.
fn followed(statement: &Statement) -> Vec<Range<usize>> {
    let arrows = (1..statement.tokens.len()).filter(|&at| statement.has_at(at, "->"));
    let is_variable = |tokens: &Range<usize>| {
        let is_made = tokens.start > 0 && statement.has_at(tokens.start - 1, "NEW");
        !tokens.is_empty() && !is_made && !matches!(&*statement.normal_of(tokens.clone()), "ME" | "SUPER")
    };
    arrows.map(|arrow| start_of_operand(statement, arrow)..arrow).filter(is_variable).collect()
}

fn own_name(statement: &Statement, tokens: Range<usize>) -> String {
    statement.normal_of(tokens).trim_start_matches("ME->").to_owned()
}

fn initial_reference(site: &Site) -> Result<Range<usize>, Doubt> {
    let statement = site.statement();
    let is_initial = |tokens: &Range<usize>| match site.value(&statement.normal_of(tokens.clone()))? {
        Value::Reference(text) | Value::Text(text) => Some(text.ends_with(":initial}")),
        _ => None,
    };
    let mut references = followed(statement);
    references.retain(|tokens| is_initial(tokens) != Some(false));
    let is_same = |first: &&Range<usize>| {
        references.iter().all(|other| own_name(statement, other.clone()) == own_name(statement, (*first).clone()))
    };
    let found = references.iter().find(|tokens| is_initial(tokens).is_some()).or(references.first().filter(is_same));
    found.cloned().ok_or_else(|| Doubt("the dump does not show which of the statement's references was initial".into()))
}

/// The statements from `start` on that follow the reference without a check.
fn uses(site: &Site, name: &str, start: usize) -> Vec<Use> {
    let body = site.body();
    let is_checked =
        |at: usize| site.blocks.conditions(at).into_iter().chain([at]).any(|head| checks(&body[head], name));
    let end = (site.at + 1..body.len()).find(|&at| writes(&body[at], name)).unwrap_or(body.len());
    let uses = (start..end).filter(|&at| at == site.at || !is_checked(at)).map(|at| {
        let own = followed(&body[at]).into_iter().filter(|tokens| own_name(&body[at], tokens.clone()) == name);
        let mut operands: Vec<Range<usize>> = own.map(|tokens| body[at].operand(tokens.start)).collect();
        operands.dedup_by(|inner, outer| outer.contains(&inner.start));
        Use { at, operands }
    });
    uses.filter(|used| !used.operands.is_empty()).collect()
}

fn checks(statement: &Statement, name: &str) -> bool {
    let has = |words: &str| statement.has(&format!("{name} {words}"));
    !statement.starts_with("ASSERT") && (has("IS BOUND") || has("IS NOT INITIAL"))
}

/// Whether it is an optional parameter, or an attribute that comes from one or that other code does without.
fn is_optional(site: &Site, name: &str) -> bool {
    if let Some(parameter) = site.parameter(name) {
        return parameter.optional;
    }
    let keeps_optional = |method: &Method| {
        let Some((_, signature)) = site.target.types.signature(&method.class, &method.name) else { return false };
        let mut copies = method.body.iter().filter(|statement| writes(statement, name));
        copies.any(|copy| {
            let source = copy.assignment().map(|operator| copy.normal_of(operator + 1..copy.tokens.len()));
            source.and_then(|source| signature.parameter(&source)).is_some_and(|parameter| parameter.optional)
        })
    };
    let does_without = |method: &Method| {
        let leaves_without =
            |pair: &[Statement]| pair[0].has(&format!("{name} IS NOT BOUND")) && pair[1].starts_with("RETURN");
        !method.body.iter().any(|statement| writes(statement, name))
            && (method.body.iter().any(|statement| checks(statement, name))
                || method.body.windows(2).any(leaves_without))
    };
    site.attribute(name).is_some() && site.siblings().any(|method| keeps_optional(method) || does_without(method))
}

/// Another method's `IF reference IS NOT BOUND. CREATE OBJECT reference. ENDIF.`, if it needs nothing of that method.
fn lazy_creation<'a>(site: &Site<'a>, name: &str) -> Option<(&'a Method, Vec<String>)> {
    site.attribute(name)?;
    let forms = ["IF $ IS NOT BOUND", "IF $ IS INITIAL", "IF NOT $ IS BOUND"].map(|form| form.replace('$', name));
    site.siblings().filter(|method| method.include == site.method.include).find_map(|method| {
        let signature = site.target.types.signature(&method.class, &method.name).map(|(_, signature)| signature);
        let is_its_own = |word: &&str| {
            signature.as_ref().is_some_and(|signature| signature.parameter(word).is_some())
                || method.body.iter().any(|statement| statement.declared_names().contains(word))
        };
        let block = method.body.windows(3).find(|block| {
            forms.contains(&block[0].normal().replace("ME->", ""))
                && writes(&block[1], name)
                && block[2].starts_with("ENDIF")
                && !roots(&block[1], 0..block[1].tokens.len()).iter().any(is_its_own)
        })?;
        let condition = site.written(&block[0], 1..block[0].tokens.len());
        Some((method, if_block(site, &condition, &[site.whole(&block[1]) + "."])))
    })
}

/// `CREATE OBJECT`, where there is one class that it can mean and one way to create that.
fn creation(site: &Site, name: &str, written: &str) -> Result<String, Doubt> {
    let typing = site.typing(name).map(|(_, typing)| typing).unwrap_or_default();
    let (class, types) = (typing.strip_prefix("TYPE REF TO ").unwrap_or_default(), site.target.types);
    let takes = |class: &str, is_it: &dyn Fn(&abap::Parameter) -> bool| {
        types.signature(class, "CONSTRUCTOR").is_some_and(|(_, constructor)| constructor.parameters.iter().any(is_it))
    };
    let is_handed_in = takes(&site.method.class, &|parameter| parameter.typing == typing) || {
        let mut parameters = site.signature.iter().flat_map(|(_, signature)| &signature.parameters);
        parameters.any(|parameter| parameter.typing == typing)
    };
    match types.can_create(class) && !takes(class, &|parameter| !parameter.optional) && !is_handed_in {
        true => Ok(site.code("CREATE OBJECT $.", &[written])),
        false => Err(Doubt(format!("nothing ever gives {name} a value, and it is not clear which one it should get"))),
    }
}
