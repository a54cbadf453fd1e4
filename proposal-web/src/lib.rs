//! The page on which a person decides about a proposed fix, and the inbox of all cases.
//!
//! [`router`] serves both over the [`Backend`] trait, [`serve`] puts a router on a port, and [`page_path`] and its
//! siblings build the links that lead there. The page needs no JavaScript and loads nothing from another host.
//!
//! A case has two kinds of secret. Its *key* opens the page and travels in the link. A *token* allows one move and
//! travels only in the body of a POST, so following a link never decides anything.

mod backend;
mod diff;
mod escape;
mod guard;
mod highlight;
mod inbox_view;
mod links;
mod number;
mod page;
mod refusals;
mod routes;
mod server;
mod time;
mod view;
mod visit;

pub use backend::*;
pub use cases::{Decision, Instruction, QuestionKind};
pub use inbox_view::*;
pub use links::{decision_body, decision_path, inbox_path, page_path};
pub use routes::router;
pub use server::{Limits, Tls, serve};
pub use view::*;
