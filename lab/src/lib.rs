//! A local ADT server that really executes ABAP.
