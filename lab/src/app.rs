//! The deliberately broken Orders app, and the sources that can take its place.

use std::collections::BTreeMap;
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::Error;
use crate::checkout::Checkout;
use crate::repository::{ObjectId, TABLE, table};

/// One way to make the app dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scenario {
    pub title: &'static str,
    /// A classrun class that does what the click on the Orders page does.
    pub trigger: &'static str,
}

/// No discount tier matches, and a field symbol stays unassigned.
pub const SMALL_ORDER: Scenario = Scenario { title: "Recalculate a 5-unit order", trigger: "ZCL_DL_RUN_SMALL_ORDER" };
/// An annotation points at its own view, and the framework dumps.
pub const VALUE_HELP: Scenario =
    Scenario { title: "Open the customer value help", trigger: "CL_LAB_CUSTOMER_VALUE_HELP" };
/// A configuration row is missing, and the app dumps on purpose.
pub const UNKNOWN_CURRENCY: Scenario =
    Scenario { title: "Recalculate an order in currency XYZ", trigger: "ZCL_DL_RUN_FOREIGN_ORDER" };
/// A report's subroutine divides by a count of zero.
pub const STATISTICS: Scenario = Scenario { title: "Run the statistics report", trigger: "ZCL_DL_RUN_STATISTICS" };
/// The click that works from the start.
pub const LARGE_ORDER: Scenario = Scenario { title: "Recalculate a 50-unit order", trigger: "ZCL_DL_RUN_LARGE_ORDER" };

/// The classrun that gives the tables the rows of `rows.sql`, on a system that is not this lab.
pub const SETUP: &str = "ZCL_DL_SETUP";

/// Its subfolder holds the RAP service, which only SAP can run.
static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/app/src");
pub(crate) const ROWS: &str = include_str!("../app/rows.sql");

/// The abapGit file name and the text of each source in the lab package, sorted by name: the app's as shipped, or
/// those in and below the folder `src`. Files that the lab has no use for, such as `.clas.xml`, are left out.
/// A function module has its signature inline, as ADT serves it, and an include is named `x.prog.include.abap`.
pub fn files(src: Option<&Path>) -> Result<Vec<(String, String)>, Error> {
    Ok(checkout(src)?.files.into_iter().collect())
}

pub(crate) fn checkout(src: Option<&Path>) -> Result<Checkout, Error> {
    src.map_or_else(|| Ok(Checkout::of_files(embedded(&SOURCES).into_iter().collect())), Checkout::sources)
}

/// The type of the object that one of those files belongs to, such as `FUGR/FF`.
pub fn adt_type(file: &str) -> Option<&'static str> {
    Some(ObjectId::of_file(file)?.kind.adt_type)
}

/// The text that ADT takes for a database table, if this is the file of one.
pub fn table_definition(file: &str, xml: &str) -> Option<String> {
    let id = ObjectId::of_file(file).filter(|id| id.kind == &TABLE)?;
    table::definition(&id.name, xml).filter(|text| text.contains("define table"))
}

pub(crate) fn embedded(folder: &Dir) -> Vec<(String, String)> {
    let text = |file: &include_dir::File| String::from_utf8_lossy(file.contents()).into_owned();
    let sorted: BTreeMap<_, _> = folder.files().map(|file| (file.path().display().to_string(), text(file))).collect();
    sorted.into_iter().collect()
}
