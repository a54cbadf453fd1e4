//! The statements that give a variable of the test the value that the dump shows.

use abap::dump::Value;
use abap::{ObjectName, Parameter, Statement};

use super::builder::Builder;
use super::call::laid_out;
use super::literal::{elementary, literal};
use crate::builtin::rules::Doubt;
use crate::builtin::rules::lookup::field_symbol_of;
use crate::builtin::rules::types::Shape;
use crate::builtin::rules::values::find_variable;

const COMPONENT: &str = "<component>";

impl Builder<'_> {
    pub fn fill(
        &mut self,
        variable: &str,
        parameter: &Parameter,
        value: Option<&Value>,
        shape: &Shape,
    ) -> Result<(), Doubt> {
        let name = &parameter.name;
        if value.is_some_and(|value| self.set(variable, name, value, shape)) {
            return Ok(());
        }
        // A dump also lists the components that the code near the stop uses. An object or a table stays initial.
        let mut is_usable = parameter.typing.starts_with("TYPE REF TO") || matches!(value, Some(Value::Table { .. }));
        for shown in &self.frame.variables {
            let path = shown.name.strip_prefix(name).and_then(|rest| rest.strip_prefix('-'));
            let Some(path) = path.filter(|path| is_component_path(path)) else { continue };
            let target = format!("{variable}-{}", path.to_lowercase());
            let component = path.split('-').try_fold(shape, Shape::component).unwrap_or(&Shape::Unknown);
            let is_new = !self.call.preparation.iter().any(|line| line.starts_with(&format!("{target} =")));
            is_usable |= is_new && self.set(&target, name, &shown.value, component);
        }
        self.call.incomplete.push(name.clone());
        match (is_usable, value) {
            (true, _) => Ok(()),
            (false, Some(_)) => Err(Doubt(format!("the value of {name} cannot be rebuilt from the dump"))),
            (false, None) => Err(Doubt(format!("the dump does not show the value of {name}"))),
        }
    }

    /// Whether the value can be written down. `name` is what the dump calls it.
    pub fn set(&mut self, target: &str, name: &str, value: &Value, shape: &Shape) -> bool {
        let value = self.with_current_row(name, value);
        let is_whole = match (literal(&value, shape), &value, shape) {
            (Some(literal), ..) => {
                self.call.preparation.push(format!("{target} = {}.", literal.text));
                Some(literal.is_whole)
            }
            (_, Value::Reference(text), _) => self.blank_object(target, text),
            (_, Value::Structure { components, complete }, Shape::Unknown) => {
                Some(self.by_position(target, components, *complete))
            }
            (_, Value::Table { lines, rows }, _) if !rows.is_empty() && has_unknown_rows(shape) => {
                Some(self.rows_by_position(target, rows) && rows.len() == *lines)
            }
            _ => None,
        };
        self.call.incomplete.extend((is_whole == Some(false)).then(|| name.to_owned()));
        is_whole.is_some()
    }

    /// A dump shows only a table's first rows, but also the row at which a loop over it stood.
    fn with_current_row(&self, name: &str, value: &Value) -> Value {
        let Value::Table { lines, rows } = value else { return value.clone() };
        let current = self.scope.dump.stack.iter().find_map(|frame| {
            let loops_over_it = |s: &&Statement| s.starts_with("LOOP AT") && s.word(s.operand(2).end - 1) == Some(name);
            self.scope.method(frame)?.body.iter().filter(loops_over_it).find_map(|head| {
                let row = field_symbol_of(head).or(head.word_after("INTO DATA (")).or(head.word_after("INTO"))?;
                match &find_variable(&frame.variables, row)?.value {
                    Value::Structure { components, complete: true } => Some(components.clone()),
                    Value::Text(text) | Value::Number(text) => Some(vec![text.clone()]),
                    _ => None,
                }
            })
        });
        let current = current.filter(|row| rows.len() < *lines && !rows.contains(row));
        Value::Table { lines: *lines, rows: rows.iter().cloned().chain(current).collect() }
    }

    /// A new object of the class that the dump names. What was in it is not shown, so it is whole only if it is empty.
    fn blank_object(&mut self, target: &str, reference: &str) -> Option<bool> {
        let class = ObjectName::new(reference.rsplit_once("\\CLASS=")?.1.trim_end_matches('}')).ok()?;
        let (class, types) = (class.as_str(), self.scope.target.types);
        types.can_create(class).then_some(())?;
        let mut arguments = Vec::new();
        if let Some((owner, constructor)) = types.signature(class, "CONSTRUCTOR") {
            for parameter in constructor.parameters.iter().filter(|parameter| !parameter.optional) {
                let (variable, _) =
                    self.declare(&owner.name, &format!("some_{}", parameter.name), parameter, None).ok()?;
                arguments.push(format!("{} = {variable}", parameter.name.to_lowercase()));
            }
        }
        self.call.preparation.push(format!("{target} = NEW {}({} ).", class.to_lowercase(), laid_out(&arguments)));
        let mut members = types.lineage(class).flat_map(|definition| &definition.members);
        Some(class != self.scope.class() && !members.any(|(_, member)| member.starts_with("DATA")))
    }

    /// The rules cannot read the dictionary, but a dump shows a structure's components in order. Says if all were set.
    fn by_position(&mut self, target: &str, cells: &[String], is_complete: bool) -> bool {
        let declaration = format!("FIELD-SYMBOLS {COMPONENT} TYPE any.");
        if !self.call.declarations.contains(&declaration) {
            self.call.declarations.push(declaration);
        }
        let mut is_whole = is_complete;
        let cells = &cells[..cells.len().saturating_sub(usize::from(!is_complete))];
        for (cell, position) in cells.iter().zip(1..).filter(|(cell, _)| !cell.is_empty() && !cell.contains("initial"))
        {
            let is_deep = cell.starts_with('{') || cell.starts_with("Table");
            match elementary(cell, &Shape::Unknown).filter(|_| !is_deep) {
                Some(text) => self.call.preparation.extend([
                    format!("ASSIGN COMPONENT {position} OF STRUCTURE {target} TO {COMPONENT}."),
                    format!("{COMPONENT} = {text}."),
                ]),
                None => is_whole = false,
            }
        }
        is_whole
    }

    fn rows_by_position(&mut self, table: &str, rows: &[Vec<String>]) -> bool {
        let row = self.free_name("row");
        self.call.preparation.extend([format!("DATA {row} LIKE LINE OF {table}."), format!("CLEAR {table}.")]);
        let mut is_whole = true;
        for cells in rows {
            match &cells[..] {
                [only] => match elementary(only, &Shape::Unknown).filter(|_| !only.starts_with('{')) {
                    Some(text) => self.call.preparation.push(format!("{row} = {text}.")),
                    None => is_whole = false,
                },
                _ => {
                    self.call.preparation.push(format!("CLEAR {row}."));
                    is_whole &= self.by_position(&row, cells, true);
                }
            }
            self.call.preparation.push(format!("INSERT {row} INTO TABLE {table}."));
        }
        is_whole
    }
}

fn has_unknown_rows(shape: &Shape) -> bool {
    matches!(shape, Shape::Table(row) if **row == Shape::Unknown) || *shape == Shape::Unknown
}

/// The name comes from the dump and goes into code.
fn is_component_path(path: &str) -> bool {
    path.split('-')
        .all(|name| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_/".contains(&b)))
}
