//! Every rule, in the order in which its drafts are tried.
//!
//! To add one, write `<name>.rs` here with a function `check`, put its cases into `<name>.toml` beside it, and give it
//! a line in [`RULES`].

mod append_to_sorted;
mod decimal_comma;
mod duplicate_key;
mod failed_cast;
mod first_of_a_total;
mod initial_reference;
mod inverted_check;
mod last_change;
mod loop_without_exit;
mod missing_line;
mod missing_row;
mod narrow_integer;
mod no_number;
mod nothing_to_pass;
mod off_by_one;
mod optional_object_passed;
mod self_value_help;
mod short_text;
mod stray_write;
mod swapped_arguments;
mod swapped_operands;
mod text_compared_with_number;
mod unassigned_field_symbol;
mod unconverted_key;
mod uncreated_object;
mod unhandled_exception;
mod unlisted_exception;
mod wrong_key;
mod wrong_variable;
mod zero_divisor;

use abap::Sources;
use abap::dump::Dump;

pub(super) use self::unlisted_exception::listing;
use super::failure::Failure::{self, *};
use super::repair::{Doubt, Repairs};
use super::site::FaultSite;
use crate::{Conclusion, Suspect};

/// What a rule looks at, and for which failures. An empty list means all, also those that no other rule knows.
pub(super) enum Rule {
    /// The statement that failed.
    Stop(&'static [Failure], fn(&FaultSite) -> Repairs),
    /// The call of the procedure that failed.
    Caller(&'static [Failure], fn(&FaultSite) -> Repairs),
    /// Each statement on the way, with the earlier versions of its object.
    History(fn(&FaultSite) -> Repairs),
    /// The statement that failed, for a fault that is not in the code.
    Data(fn(&FaultSite) -> Result<Option<Conclusion>, Doubt>),
    /// A CDS view that the dump names.
    View(fn(&Dump, &Suspect, &Sources) -> Result<Conclusion, Doubt>),
}

const LOOKUPS: &[Failure] = &[UnassignedFieldSymbol, MissingLine, InitialReference, ZeroDivisor, DeliberateStop];

pub(super) const RULES: &[Rule] = &[
    Rule::Stop(&[], wrong_variable::check),
    Rule::Stop(&[], stray_write::check),
    Rule::Stop(&[UnassignedFieldSymbol, MissingLine, InitialReference, ZeroDivisor], inverted_check::check),
    Rule::Stop(LOOKUPS, wrong_key::check),
    Rule::Stop(LOOKUPS, unconverted_key::check),
    Rule::Stop(&[OutsideText, UnassignedFieldSymbol, MissingLine, InitialReference, ZeroDivisor], off_by_one::check),
    Rule::Stop(&[ZeroDivisor, OutsideText], swapped_operands::check),
    Rule::Stop(&[UnassignedFieldSymbol], first_of_a_total::check),
    Rule::Stop(&[InitialReference], uncreated_object::check),
    Rule::Stop(&[InitialReference], loop_without_exit::check),
    Rule::Stop(&[NoNumber], text_compared_with_number::check),
    Rule::Stop(&[NoNumber], decimal_comma::check),
    Rule::Stop(&[DuplicateKey], duplicate_key::check),
    Rule::Stop(&[SortOrder], append_to_sorted::check),
    Rule::Stop(&[Overflow], narrow_integer::check),
    Rule::Stop(&[UnassignedFieldSymbol], unassigned_field_symbol::check),
    Rule::Stop(&[MissingLine], missing_line::check),
    Rule::Stop(&[InitialReference], initial_reference::check),
    Rule::Stop(&[ZeroDivisor], zero_divisor::check),
    Rule::Stop(&[OutsideText], short_text::check),
    Rule::Stop(&[NoNumber], no_number::check),
    Rule::Stop(&[FailedCast], failed_cast::check),
    Rule::Caller(&[], swapped_arguments::check),
    Rule::Caller(&[ClassicException], unlisted_exception::check),
    Rule::Caller(&[UncaughtException], unhandled_exception::check),
    Rule::Caller(&[DeliberateStop], nothing_to_pass::check),
    Rule::Caller(&[DeliberateStop, InitialReference], optional_object_passed::check),
    Rule::History(last_change::check),
    Rule::Data(missing_row::check),
    Rule::View(self_value_help::check),
];
