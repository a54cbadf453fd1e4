//! Finds values among a frame's variables, and matches the cells of a structure to its components.

use abap::dump::Variable;

use super::types::Shape;

/// An elementary component, table or reference inside a structure.
pub(super) struct Field<'a> {
    /// Such as `ADDRESS-CITY`. Empty for a table row that is no structure.
    pub path: String,
    pub shape: &'a Shape,
    pub text: String,
}

pub(super) fn find_variable<'a>(variables: &'a [Variable], name: &str) -> Option<&'a Variable> {
    variables.iter().find(|variable| variable.name.trim_end_matches("[]") == name)
}

/// A dump may show an attribute after `ME->` or after its class.
pub(super) fn find_attribute<'a>(variables: &'a [Variable], class: &str, name: &str) -> Option<&'a Variable> {
    find_variable(variables, &format!("ME->{name}")).or_else(|| find_variable(variables, &format!("{class}=>{name}")))
}

/// `None` if the cells do not fit the shape, as when a text holds the separator.
pub(super) fn fields<'a>(cells: &[String], shape: &'a Shape) -> Option<Vec<Field<'a>>> {
    let mut leaves = Vec::new();
    flatten(String::new(), shape, &mut leaves)?;
    // A nested structure comes either as one cell in braces, or as cells among the others.
    let texts: Vec<String> = if leaves.len() == cells.len() {
        cells.to_vec()
    } else {
        cells.iter().flat_map(|cell| unnested(cell)).collect()
    };
    let fits = leaves.len() == texts.len();
    fits.then(|| leaves.into_iter().zip(texts).map(|((path, shape), text)| Field { path, shape, text }).collect())
}

fn flatten<'a>(path: String, shape: &'a Shape, leaves: &mut Vec<(String, &'a Shape)>) -> Option<()> {
    let Shape::Structure(components) = shape else {
        leaves.push((path, shape));
        return Some(());
    };
    let separator = if path.is_empty() { "" } else { "-" };
    components.iter().try_for_each(|(name, component)| {
        (!name.is_empty()).then_some(())?;
        flatten(format!("{path}{separator}{name}"), component, leaves)
    })
}

fn unnested(cell: &str) -> Vec<String> {
    if !(cell.starts_with('{') && cell.ends_with('}')) {
        return vec![cell.to_owned()];
    }
    cell.split(';').map(|part| part.trim_matches(['{', '}']).trim_end().to_owned()).collect()
}
