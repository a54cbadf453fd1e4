//! Matches the cells in which a dump prints a structure to the components of its type.
//!
//! SAP joins them with `;` and does not escape it, so a text can take several cells. The types of the others decide.

use std::collections::HashSet;

use abap::semantics::{Builtin, Shape, Type};

/// An elementary component, a table or a reference inside a structure.
pub struct Field<'t> {
    /// Such as `ADDRESS-CITY`.
    pub path: String,
    pub ty: &'t Type,
    pub text: String,
}

/// With the number of nested structures that begin and end at it, which SAP may print in braces.
struct Leaf<'t> {
    path: String,
    ty: &'t Type,
    opens: usize,
    closes: usize,
}

/// `None` if the cells do not fit the type.
pub fn fields<'t>(cells: &[String], ty: &'t Type) -> Option<Vec<Field<'t>>> {
    leading_fields(cells, ty, true)
}

/// If the dump cut the structure short, the fields before the cut.
pub(super) fn leading_fields<'t>(cells: &[String], ty: &'t Type, is_complete: bool) -> Option<Vec<Field<'t>>> {
    let mut leaves = Vec::new();
    flatten(String::new(), ty, &mut leaves);
    let mut pieces: Vec<&str> = cells.iter().flat_map(|cell| cell.split(';')).collect();
    if !is_complete {
        pieces.pop();
    }
    let texts = Fit { is_complete, failed: HashSet::new() }.texts(&leaves, &pieces)?;
    let fields = leaves.into_iter().zip(texts.into_iter().rev());
    Some(fields.map(|(Leaf { path, ty, .. }, text)| Field { path, ty, text }).collect())
}

/// As SAP prints one: the sign may come last.
pub(in crate::reproduction) fn is_number(text: &str) -> bool {
    let text = text.trim().trim_end_matches('-');
    text.bytes().any(|byte| byte.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

fn flatten<'t>(path: String, ty: &'t Type, leaves: &mut Vec<Leaf<'t>>) {
    let Shape::Structure(components) = &ty.shape else { return leaves.push(Leaf { path, ty, opens: 0, closes: 0 }) };
    let (start, separator) = (leaves.len(), if path.is_empty() { "" } else { "-" });
    components.iter().for_each(|(name, component)| flatten(format!("{path}{separator}{name}"), component, leaves));
    if !path.is_empty() && leaves.len() > start {
        leaves[start].opens += 1;
        leaves.last_mut().expect("it has a component").closes += 1;
    }
}

struct Fit {
    is_complete: bool,
    /// How many leaves and pieces were left where nothing fitted.
    failed: HashSet<(usize, usize)>,
}

impl Fit {
    /// Last first. Each leaf takes as few pieces as it can.
    fn texts(&mut self, leaves: &[Leaf], pieces: &[&str]) -> Option<Vec<String>> {
        let Some((leaf, others)) = leaves.split_first().filter(|_| !pieces.is_empty()) else {
            return (pieces.is_empty() && (leaves.is_empty() || !self.is_complete)).then(Vec::new);
        };
        if self.failed.contains(&(leaves.len(), pieces.len())) {
            return None;
        }
        let is_text = matches!(leaf.ty.builtin(), Some(Builtin::C | Builtin::String));
        let most = if is_text || matches!(leaf.ty.shape, Shape::Unknown(_)) { pieces.len() } else { 1 };
        for taken in 1..=most {
            let Some(text) = leaf.text(&pieces[..taken].join(";")) else { continue };
            if let Some(mut texts) = self.texts(others, &pieces[taken..]) {
                texts.push(text);
                return Some(texts);
            }
        }
        self.failed.insert((leaves.len(), pieces.len()));
        None
    }
}

impl Leaf<'_> {
    /// `None` if no value of its type is printed so.
    fn text(&self, printed: &str) -> Option<String> {
        let text = printed.strip_prefix(&"{".repeat(self.opens)).unwrap_or(printed);
        let text = text.strip_suffix(&"}".repeat(self.closes)).unwrap_or(text).trim_end_matches(' ');
        let fits = match &self.ty.shape {
            Shape::Elementary { kind: Builtin::C, length: Some(length), .. } => {
                text.chars().count() <= *length as usize
            }
            Shape::Elementary { kind, .. } if kind.is_numeric() => text.is_empty() || is_number(text),
            Shape::Table(_) => text.starts_with("Table"),
            Shape::Object(_) | Shape::Data(_) => text.contains(':'),
            _ => true,
        };
        fits.then(|| text.to_owned())
    }
}
