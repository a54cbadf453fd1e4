//! The rules drafter, from a dump and a source to a verdict. No ABAP runs here: the tests read what is drafted.

mod bench;
mod cases;
mod changes;
mod division;
mod field_symbol;
mod missing_line;
mod missing_row;
mod reproduction;
mod scene;
mod trials;
mod value_help;
