//! What a draft may add: statements that compute in memory. Anything that is not on the list is refused.

use abap::{Blocks, Outline, Statement};

use super::effects::{called_procedure, effect_of};
use super::{Change, Screening, normal, quote, reach};

const HARMLESS: &[&str] = &[
    "DATA",
    "CONSTANTS",
    "TYPES",
    "FIELD-SYMBOLS",
    "STATICS",
    "CLASS-DATA",
    "METHODS",
    "CLASS-METHODS",
    "INTERFACES",
    "IF",
    "ELSEIF",
    "ELSE",
    "ENDIF",
    "CASE",
    "WHEN",
    "ENDCASE",
    "DO",
    "ENDDO",
    "WHILE",
    "ENDWHILE",
    "LOOP",
    "ENDLOOP",
    "AT NEW",
    "AT END OF",
    "AT FIRST",
    "AT LAST",
    "ENDAT",
    "TRY",
    "CATCH",
    "CLEANUP",
    "ENDTRY",
    "CHECK",
    "RETURN",
    "EXIT",
    "CONTINUE",
    "RAISE",
    "MESSAGE",
    "ASSERT",
    "AUTHORITY-CHECK",
    "CLEAR",
    "FREE",
    "REFRESH",
    "ASSIGN",
    "UNASSIGN",
    "READ TABLE",
    "APPEND",
    "INSERT",
    "MODIFY",
    "DELETE",
    "COLLECT",
    "SORT",
    "DESCRIBE",
    "MOVE",
    "MOVE-CORRESPONDING",
    "ADD",
    "SUBTRACT",
    "MULTIPLY",
    "DIVIDE",
    "COMPUTE",
    "CONCATENATE",
    "CONDENSE",
    "SPLIT",
    "SHIFT",
    "TRANSLATE",
    "REPLACE",
    "FIND",
    "OVERLAY",
    "WRITE",
    "CONVERT",
    "PACK",
    "UNPACK",
    "GET TIME",
    "GET REFERENCE",
    "CREATE OBJECT",
    "CREATE DATA",
    "CALL METHOD",
    "SELECT",
    "ENDSELECT",
    "READ ENTITIES",
    "READ ENTITY",
];

pub(super) fn check(change: &Change, old: &Outline, new: &Outline, screening: &mut Screening) {
    let name = change.name;
    for statement in change.added() {
        // The parameters of a call that was there before may be corrected.
        let is_old_call = called_procedure(statement).is_some_and(|called| {
            change.removed().into_iter().any(|old| called_procedure(old).as_ref() == Some(&called))
        });
        match objection_to(statement, new) {
            Some(_) if is_old_call && effect_of(statement, |_| false).is_none() => {}
            Some(objection) => screening.refuse(format!("in {name}, the fix adds or edits {objection}")),
            None => {}
        }
    }
    for statement in change.removed() {
        if let Some(effect) = reach::effect_in(statement, old) {
            screening.refuse(format!("in {name}, the fix removes or edits {effect}: {}", quote(statement)));
        }
    }
    let reached_before = reach::effects_from(change.old, old);
    for effect in reach::effects_from(change.added(), new) {
        if !reached_before.contains(&effect) {
            screening.refuse(format!("in {name}, the fix adds a call that reaches {effect}"));
        }
    }
    if conditions_of_effects(change.old, old) != conditions_of_effects(change.new, old) {
        screening
            .warn(format!("In {name}, a database write or a call to the outside now runs under other conditions."));
    }
}

/// What is wrong with a new statement in a fix or a test, in words that fit after "adds".
pub(super) fn objection_to(statement: &Statement, target: &Outline) -> Option<String> {
    let is_macro = target.macros.iter().any(|(name, _)| statement.tokens[0].is(name));
    let is_plain = statement.assignment().is_some() || statement.is_call();
    if let Some(effect) = effect_of(statement, |_| false) {
        let is_ambiguous = statement.starts_with_any(&["MODIFY", "DELETE", "INSERT"]);
        let hint = if is_ambiguous { " (for an internal table, write it with TABLE, INDEX or WHERE)" } else { "" };
        Some(format!("{effect}: {}{hint}", quote(statement)))
    } else if is_macro || !(is_plain || statement.starts_with_any(HARMLESS)) {
        Some(format!("a kind of statement that a draft may not add: {}", quote(statement)))
    } else if sets_system_field(statement) {
        Some(format!("a change to a system field: {}", quote(statement)))
    } else {
        None
    }
}

fn sets_system_field(statement: &Statement) -> bool {
    written_by(statement).any(|name| matches!(name, "SY" | "SYST"))
}

/// The variables that a statement writes, as far as its form shows.
pub(super) fn written_by(statement: &Statement) -> impl Iterator<Item = &str> {
    let tokens = &statement.tokens;
    let is_sql = statement.starts_with("SELECT");
    let is_move = statement.starts_with_any(&["MOVE", "MOVE-CORRESPONDING", "APPEND", "ADD", "WRITE"]);
    let mut is_output = false;
    let mut places = Vec::from_iter(statement.assignment().map(|_| 0));
    for (at, token) in tokens.iter().enumerate() {
        match token.word().unwrap_or(&token.text) {
            "IMPORTING" | "CHANGING" | "RECEIVING" => is_output = true,
            "TABLES" if statement.starts_with("CALL FUNCTION") => is_output = true,
            "EXPORTING" | "EXCEPTIONS" => is_output = false,
            "=" if is_output => places.push(at + 1),
            "CLEAR" | "FREE" | "REFRESH" | "COMPUTE" if at == 0 => places.push(1),
            "TO" if is_move || statement.starts_with("ASSIGN") => places.push(at + 1),
            "INTO" | "ASSIGNING" => places.push(at + 1 + usize::from(statement.has_at(at + 1, "TABLE") && !is_sql)),
            _ => {}
        }
    }
    // A subroutine can write to any of its arguments.
    if statement.starts_with("PERFORM") {
        let is_section = |at: &usize| ["TABLES", "USING", "CHANGING"].iter().any(|word| tokens[*at].is(word));
        places.extend((0..tokens.len()).skip_while(|at| !is_section(at)).filter(|at| !is_section(at)));
    }
    let names = places.into_iter().filter_map(move |at| {
        let is_attribute = statement.has_at(at, "ME ->");
        tokens.get(if is_attribute { at + 2 } else { at })?.root()
    });
    let inline =
        statement.declared_names().into_iter().filter(|_| !statement.starts_with_any(&["DATA", "FIELD-SYMBOLS"]));
    names.filter(|name| !matches!(*name, "DATA" | "FINAL" | "FIELD")).chain(inline)
}

fn conditions_of_effects(body: &[Statement], outline: &Outline) -> Vec<Vec<String>> {
    let blocks = Blocks::of(body);
    let effects = (0..body.len()).filter(|&at| reach::effect_in(&body[at], outline).is_some());
    effects.map(|at| normal(blocks.conditions(at).into_iter().map(|head| &body[head]))).collect()
}
