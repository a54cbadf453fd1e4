//! How long it takes to read a large dump.

use std::path::Path;
use std::time::Instant;

use abap::dump::Dump;
use anyhow::{Context, Result, ensure};

use super::{Figure, median};
use crate::rig::Rig;

const MEGABYTE: usize = 1_000_000;

/// Each frame of the recursion adds its variables to the dump, so nearly all of the text has to be decoded.
const RECURSION: &str = "CLASS zcl_deep DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
    METHODS down IMPORTING depth TYPE i text TYPE string rows TYPE string_table.
ENDCLASS.
CLASS zcl_deep IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA(text) = repeat( val = `Order 4711 ` occ = 18 ).
    down( depth = 360 text = text rows = VALUE #( ( text ) ( text ) ( text ) ) ).
  ENDMETHOD.
  METHOD down.
    ASSERT depth > 0.
    down( depth = depth - 1 text = text rows = rows ).
  ENDMETHOD.
ENDCLASS.";

pub async fn measure(program: &Path) -> Result<Vec<Figure>> {
    let rig = Rig::with_sources(program, &[("zcl_deep.clas.abap", RECURSION)], &[]).await?;
    rig.dumps("ZCL_DEEP").await?;
    let listed = rig.colleague.0.dump_feed(&Default::default()).await?.entries;
    let text = rig.colleague.0.dump_text(&listed.first().context("the lab did not dump")?.id).await?;
    ensure!(text.len() >= MEGABYTE, "the lab's dump has only {} bytes", text.len());
    let time = |_| {
        let start = Instant::now();
        Dump::read(&text)?;
        Ok(start.elapsed().as_secs_f64() * 1000.0 * MEGABYTE as f64 / text.len() as f64)
    };
    Ok(vec![
        Figure::new("Reading 1 MB of a dump", median((0..21).map(time).collect::<Result<_>>()?), "ms").at_most(10.0),
    ])
}
