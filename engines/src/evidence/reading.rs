//! Source that a model asks for. Where it is cut, a notice says how to go on.

use abap::semantics::Procedure;
use abap::{Include, Object, Sources};

use super::code::text_of;
use super::excerpt::{Excerpt, IncludeText};

/// Empty if the include has no such line.
pub(crate) fn include(object: &Object, sources: &Sources, include: Include, first: u32, most_bytes: usize) -> String {
    let mut excerpt = Excerpt::new(most_bytes);
    let next =
        excerpt.add_from(IncludeText { object, include, source: sources.get(include).as_str() }, first..=u32::MAX);
    excerpt.render() + &next.map(|next| notice("The include", next)).unwrap_or_default()
}

/// With their signatures and the declarations that they use. `first` is a line of the include.
pub(crate) fn procedures(procedures: &[Procedure], first: u32, most_bytes: usize) -> String {
    let (mut excerpt, mut notices) = (Excerpt::new(most_bytes), String::new());
    for &procedure in procedures {
        let (start, end) = procedure.lines().into_inner();
        let lines = if (start..=end).contains(&first) { first..=end } else { start..=end };
        let next = excerpt.within(most_bytes * 4 / 5 / procedures.len(), |excerpt| {
            let text = text_of(procedure);
            if excerpt.add_commented(text, lines.clone()) { None } else { excerpt.add_from(text, lines) }
        });
        notices.extend(next.map(|next| notice(&procedure.title(), next)));
    }
    procedures.iter().for_each(|&procedure| excerpt.add_signature(procedure));
    procedures.iter().for_each(|&procedure| excerpt.add_declarations(procedure));
    excerpt.render() + &notices
}

fn notice(what: &str, next: u32) -> String {
    format!("{what} is cut short here. To read on, call again with from_line {next}.\n")
}
