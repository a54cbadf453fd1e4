//! The page on which a person decides about a proposed fix.
//!
//! [`router`] serves it over the [`Cases`] trait, and [`page_path`], [`decision_path`] and [`decision_body`] build
//! the links that lead there. The page needs no JavaScript and loads nothing from another host.
//!
//! A case has two secrets. Its *key* opens the page and travels in the link. Its *token* answers one question and
//! travels only in the body of a POST, so following a link never decides anything.

mod diff;
mod escape;
mod guard;
mod links;
mod page;
mod routes;
mod time;
mod view;

pub use links::{decision_body, decision_path, page_path};
pub use routes::router;
pub use view::*;
