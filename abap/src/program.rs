//! Where a program's event blocks begin and end. Unlike procedures, they have no closing statement.

use crate::outline::{PROCEDURES, opens_definition};
use crate::{Statement, statements};

const EVENTS: &[&str] = &[
    "LOAD-OF-PROGRAM",
    "INITIALIZATION",
    "START-OF-SELECTION",
    "END-OF-SELECTION",
    "TOP-OF-PAGE",
    "END-OF-PAGE",
    "AT SELECTION-SCREEN",
    "AT LINE-SELECTION",
    "AT USER-COMMAND",
];

const DECLARATIONS: &str = "REPORT PROGRAM FUNCTION-POOL TYPE-POOLS INCLUDE CLASS INTERFACE TYPES DATA CONSTANTS STATICS \
    FIELD-SYMBOLS TABLES NODES INFOTYPES RANGES CONTROLS FIELD-GROUPS PARAMETER PARAMETERS SELECT-OPTIONS \
    SELECTION-SCREEN";

pub(crate) fn opens_event(statement: &Statement) -> bool {
    statement.starts_with_any(EVENTS)
}

pub(crate) fn closes_event(statement: &Statement) -> bool {
    opens_event(statement)
        || opens_definition(statement)
        || statement.starts_with_any(&PROCEDURES)
        || statement.starts_with("ENDCLASS")
        || (statement.starts_with("CLASS") && statement.has_at(2, "IMPLEMENTATION"))
}

pub(crate) fn is_declaration(statement: &Statement) -> bool {
    statement.keyword().is_some_and(|keyword| DECLARATIONS.split(' ').any(|declaration| declaration == keyword))
}

/// The header that ABAP imagines above a statement which stands outside every block.
pub(crate) fn implicit_event(first: &Statement) -> Statement {
    let mut header = statements("START-OF-SELECTION.").remove(0);
    let (line, start) = (*first.lines.start(), first.span.start);
    (header.lines, header.span) = (line..=line, start..start);
    (header.tokens[0].line, header.tokens[0].span) = (line, start..start);
    header
}
