//! What one frame shows for a path in its code, with no inference. The rules quote it in a diagnosis.

use abap::dump::{Frame, Value};
use abap::semantics::{Place, Shape, VariableKind};
use abap::syntax::{Expr, ExprKind};

use super::cells;
use crate::reproduction::stack::short;

/// Also finds a component of which the frame shows only the whole structure.
pub fn shown(frame: &Frame, place: Place, expression: &Expr) -> Option<Value> {
    let path = expression.path()?;
    let is_member =
        place.variable(expression).is_some_and(|variable| variable.class().is_some() && !is_own(variable.kind()));
    let bare = |name: &str| short(name.rsplit("=>").next().unwrap_or(name).trim_start_matches("ME->")).to_owned();
    let is_it = |name: &str| name == path || (is_member && bare(name) == bare(&path));
    if let Some(variable) = frame.variables.iter().find(|variable| is_it(variable.name.trim_end_matches("[]"))) {
        return Some(variable.value.clone());
    }
    let mut whole = expression;
    let mut names = Vec::new();
    while let ExprKind::Component(outer, name) = &whole.kind {
        names.insert(0, name.as_str());
        whole = outer;
    }
    let (value, ty) = ((!names.is_empty()).then(|| shown(frame, place, whole))??, place.type_of(whole));
    let Value::Structure { components, complete } = value else { return None };
    let field = cells::leading_fields(&components, &ty, complete)?.into_iter().find(|it| it.path == names.join("-"))?;
    Some(match &field.ty.shape {
        Shape::Elementary { kind, .. } if kind.is_numeric() => Value::Number(field.text),
        Shape::Object(_) | Shape::Data(_) => Value::Reference(field.text),
        _ => Value::Text(field.text),
    })
}

fn is_own(kind: VariableKind) -> bool {
    matches!(kind, VariableKind::Local | VariableKind::Parameter(_))
}
