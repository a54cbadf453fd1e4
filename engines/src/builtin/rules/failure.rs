//! The kinds of runtime error that the rules know, and the statements that can raise each.

use abap::dump::Dump;
use abap::syntax::{Kind, Statement};

use super::reading::expressions::{field_symbols, is_calculation, is_cast, quotients, references};
use super::reading::lookup::required_lines;
use super::reading::substring::Substring;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Failure {
    UnassignedFieldSymbol,
    MissingLine,
    InitialReference,
    ZeroDivisor,
    OutsideText,
    NoNumber,
    FailedCast,
    DuplicateKey,
    SortOrder,
    Overflow,
    /// `ASSERT`, `RAISE SHORTDUMP` or a message of type X.
    DeliberateStop,
    UncaughtException,
    ClassicException,
}

impl Failure {
    pub fn of(dump: &Dump) -> Option<Self> {
        let error = dump.runtime_error.as_deref()?;
        let has = |part| error.contains(part);
        Some(match error {
            "GETWA_NOT_ASSIGNED" => Self::UnassignedFieldSymbol,
            "ITAB_LINE_NOT_FOUND" => Self::MissingLine,
            "CONVT_NO_NUMBER" => Self::NoNumber,
            "MOVE_CAST_ERROR" => Self::FailedCast,
            "ITAB_DUPLICATE_KEY" => Self::DuplicateKey,
            "ITAB_ILLEGAL_SORT_ORDER" => Self::SortOrder,
            "UNCAUGHT_EXCEPTION" => Self::UncaughtException,
            "RAISE_EXCEPTION" => Self::ClassicException,
            _ if has("_ZERODIVIDE") => Self::ZeroDivisor,
            _ if has("OBJREF_NOT_ASSIGNED") || has("DATREF_NOT_ASSIGNED") => Self::InitialReference,
            _ if has("STRING_OFFSET") || has("STRING_LENGTH") => Self::OutsideText,
            _ if has("DATA_OFFSET") || has("DATA_LENGTH") => Self::OutsideText,
            _ if has("COMPUTE_INT_") && has("_OVERFLOW") => Self::Overflow,
            _ if dump.is_deliberate() => Self::DeliberateStop,
            _ => return None,
        })
    }

    /// Whether a statement of the program raised it, and not the runtime.
    pub fn is_raised(self) -> bool {
        matches!(self, Self::DeliberateStop | Self::UncaughtException | Self::ClassicException)
    }

    pub fn can_arise_in(self, statement: &Statement) -> bool {
        use Kind::*;
        match self {
            _ if statement.kind.is_declaration() => false,
            Self::UnassignedFieldSymbol => !field_symbols(statement).is_empty(),
            Self::MissingLine => !required_lines(statement).is_empty(),
            Self::InitialReference => !references(statement).is_empty(),
            Self::ZeroDivisor => !quotients(statement).is_empty(),
            Self::OutsideText => !Substring::all_in(statement).is_empty(),
            Self::NoNumber => !statement.reads().is_empty(),
            Self::FailedCast => is_cast(statement),
            Self::DuplicateKey | Self::SortOrder => matches!(statement.kind, Assign | Append | Insert | Select),
            Self::Overflow => is_calculation(statement),
            Self::DeliberateStop | Self::UncaughtException | Self::ClassicException => {
                matches!(statement.kind, Raise | RaiseException | RaiseShortdump | Assert | Message)
                    || !statement.calls().is_empty()
            }
        }
    }
}
