//! Which statements reach beyond the program's own memory.

use std::fmt;

use abap::{Statement, TokenKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    DatabaseWrite,
    Commit,
    Rfc,
    Submit,
    File,
    System,
    CodeGeneration,
    DynamicCall,
}

use Effect::*;

const BY_KEYWORDS: &[(Effect, &[&str])] = &[
    (
        CodeGeneration,
        &["GENERATE", "INSERT REPORT", "DELETE REPORT", "INSERT TEXTPOOL", "DELETE TEXTPOOL", "EXPORT DYNPRO"],
    ),
    (File, &["OPEN DATASET", "READ DATASET", "DELETE DATASET", "TRUNCATE DATASET", "TRANSFER"]),
    (DatabaseWrite, &["UPDATE", "MERGE", "EXEC SQL", "DELETE FROM", "INSERT INTO", "MODIFY ENTITIES", "MODIFY ENTITY"]),
    (DatabaseWrite, &["CALL DATABASE PROCEDURE", "RAISE ENTITY EVENT"]),
    (Commit, &["COMMIT", "ROLLBACK", "WAIT"]),
    (Submit, &["SUBMIT", "CALL TRANSACTION", "CALL DIALOG", "CALL SCREEN", "LEAVE TO TRANSACTION"]),
    (System, &["SYSTEM-CALL"]),
    (DynamicCall, &["CALL BADI", "GET BADI"]),
];

/// Classes and function modules that do by a call what the statements above do. A name matches by its start.
const BY_NAME: &[(Effect, &[&str])] = &[
    (DatabaseWrite, &["CL_SQL_STATEMENT", "CL_SQL_PREPARED_STATEMENT", "CL_SQL_CONNECTION", "CL_NUMBERRANGE_RUNTIME"]),
    (DatabaseWrite, &["'NUMBER_GET_NEXT", "'BAL_DB_SAVE"]),
    (Commit, &["'BAPI_TRANSACTION_", "'DB_COMMIT", "'DB_ROLLBACK"]),
    (Rfc, &["CL_HTTP_CLIENT", "CL_WEB_HTTP_CLIENT_MANAGER", "CL_REST_HTTP_CLIENT", "CL_BCS"]),
    (Submit, &["'JOB_OPEN", "'JOB_SUBMIT", "CL_APJ_RT_API", "CL_ABAP_PARALLEL"]),
    (File, &["CL_GUI_FRONTEND_SERVICES", "'GUI_DOWNLOAD", "'GUI_UPLOAD"]),
    (System, &["'SXPG_"]),
    (CodeGeneration, &["XCO_CP_GENERATION", "XCO_GENERATION", "CL_OO_FACTORY", "'RFC_ABAP_INSTALL_AND_RUN"]),
];

/// `is_internal_table` settles `MODIFY x FROM y` and `DELETE x FROM y`, which read the same for both kinds of table.
pub(super) fn effect_of(statement: &Statement, is_internal_table: impl Fn(&str) -> bool) -> Option<Effect> {
    let by_keywords = BY_KEYWORDS.iter().find(|(_, keywords)| statement.starts_with_any(keywords));
    let by_name = || BY_NAME.iter().find(|(_, names)| names.iter().any(|name| calls(statement, name)));
    let listed = by_keywords.or_else(by_name).map(|(effect, _)| *effect);
    listed
        .or_else(|| writes_database(statement, is_internal_table).then_some(DatabaseWrite))
        .or_else(|| effect_of_call(statement))
        .or_else(|| has_dynamic_token(statement).then_some(DynamicCall))
}

/// The name in `CALL FUNCTION 'NAME'`.
fn called_function(statement: &Statement) -> Option<String> {
    let name = statement.tokens.get(2).filter(|_| statement.starts_with("CALL FUNCTION"))?;
    name.constant().map(str::to_uppercase)
}

/// The function module or the subroutine that a statement calls by name, with the subroutine's program if it names one.
pub(super) fn called_procedure(statement: &Statement) -> Option<(String, Option<&str>)> {
    if !statement.starts_with("PERFORM") {
        return called_function(statement).map(|name| (name, None));
    }
    let in_brackets = statement.word(3).filter(|_| statement.has_at(2, "("));
    Some((statement.word(1)?.to_owned(), statement.word_after("IN PROGRAM").or(in_brackets)))
}

fn calls(statement: &Statement, name: &str) -> bool {
    match name.strip_prefix('\'') {
        Some(function) => called_function(statement).is_some_and(|called| called.starts_with(function)),
        None => statement.tokens.iter().any(|token| token.word().is_some_and(|word| word.starts_with(name))),
    }
}

fn writes_database(statement: &Statement, is_internal_table: impl Fn(&str) -> bool) -> bool {
    let table = statement.operand(1);
    let is_in_memory = || {
        let is_path = table.len() > 1 && statement.word(1).is_some();
        is_path
            || statement
                .word(1)
                .is_some_and(|name| name.starts_with('<') || name.contains('-') || is_internal_table(name))
    };
    // Only a word with an operand after it is a keyword here. The last word of `MODIFY db FROM index` is a variable.
    let follows = |at: usize, words: &[&str]| {
        at + 1 < statement.tokens.len() && words.iter().any(|word| statement.has_at(at, word))
    };
    match statement.keyword().unwrap_or_default() {
        "INSERT" => {
            let is_sql = statement.has_at(table.end, "FROM") || !statement.has("INTO");
            is_sql && !follows(table.end, &["INDEX"]) && !is_in_memory()
        }
        "MODIFY" => {
            let after_source = statement.operand(table.end + 1).end;
            let is_for_lines = follows(table.end, &["INDEX", "USING KEY"])
                || (!statement.has_at(table.end, "FROM TABLE")
                    && follows(after_source, &["INDEX", "TRANSPORTING", "USING KEY"]));
            !is_for_lines
                && !["TABLE", "SCREEN", "LINE", "CURRENT LINE"].iter().any(|word| statement.has_at(1, word))
                && !is_in_memory()
        }
        "DELETE" => {
            let is_for_lines = follows(table.end, &["WHERE", "INDEX", "USING KEY", "TO"]);
            !is_for_lines && !statement.has_at(1, "TABLE") && !statement.has_at(1, "ADJACENT") && !is_in_memory()
        }
        "EXPORT" => statement.has("TO DATABASE") || statement.has("TO SHARED"),
        "SELECT" => statement.has("FOR UPDATE") || statement.has("CONNECTION"),
        "METHOD" => statement.has("BY DATABASE"),
        _ => false,
    }
}

fn effect_of_call(statement: &Statement) -> Option<Effect> {
    if statement.starts_with("CALL FUNCTION") {
        let is_remote = ["DESTINATION", "STARTING NEW TASK", "IN BACKGROUND", "IN REMOTE SESSION"]
            .iter()
            .any(|words| statement.has(words));
        return match called_function(statement) {
            _ if is_remote => Some(Rfc),
            _ if statement.has("IN UPDATE TASK") => Some(DatabaseWrite),
            None => Some(DynamicCall),
            Some(_) => None,
        };
    }
    if statement.starts_with("PERFORM") && (statement.has("ON COMMIT") || statement.has("ON ROLLBACK")) {
        return Some(Commit);
    }
    let is_kernel_call =
        statement.starts_with("CALL") && !["METHOD", "TRANSFORMATION"].iter().any(|word| statement.has_at(1, word));
    (is_kernel_call || (statement.starts_with("METHOD") && statement.has("BY KERNEL"))).then_some(System)
}

/// A name in brackets without blanks is looked up at run time: `(name)`, `object->(name)`, `(class)=>run`.
fn has_dynamic_token(statement: &Statement) -> bool {
    statement.tokens.windows(3).any(|window| {
        let [before, open, inside] = window else { return false };
        let stands_free = (!open.glued && !before.is("IN")) || before.is("->") || before.is("=>");
        open.is("(") && stands_free && inside.glued && inside.kind != TokenKind::Close
    })
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            DatabaseWrite => "a database write",
            Commit => "a COMMIT or ROLLBACK",
            Rfc => "a remote call",
            Submit => "the start of another program",
            File => "a file access",
            System => "a system call",
            CodeGeneration => "code generation",
            DynamicCall => "a dynamic call",
        })
    }
}
