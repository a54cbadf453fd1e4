//! Writes what the dump shows of a data object as an ABAP expression. References become variables of their own.

use abap::dump::Value;
use abap::semantics::{Access, Builtin, Shape, Table, Type};

use super::Builder;
use super::typing::is_generic;
use crate::reproduction::call::Variant;
use crate::reproduction::literal::literal;
use crate::reproduction::memory::{Fact, Seen};

const COMPONENT: &str = "<component>";
/// Objects and data objects further from an argument than this stay unbound.
const DEEPEST: usize = 4;
/// Enough for a loop's count to matter, and few enough for a test that is `DURATION SHORT`.
const MOST_LINES: usize = 1000;

impl Builder<'_> {
    /// Gives `target` the value, and says whether there was one to give. `name` is what the approver is told it is.
    pub(super) fn set(&mut self, target: &str, name: &str, seen: &Seen, ty: &Type) -> bool {
        let was_partial = std::mem::take(&mut self.is_partial);
        let expression = self.expression(name, seen, ty);
        if let Some(expression) = &expression {
            self.call.preparation.push(format!("{target} = {expression}."));
            self.fill_up(target, seen, ty);
        }
        if self.is_partial && self.nesting == 0 && !self.call.incomplete.iter().any(|known| known == name) {
            self.call.incomplete.push(name.to_owned());
        }
        self.is_partial |= was_partial;
        expression.is_some()
    }

    /// Whether the dump shows it, or some part of it.
    pub(super) fn is_shown(&self, seen: &Seen, ty: &Type) -> bool {
        seen.fact.is_some()
            || match &ty.shape {
                Shape::Table(_) => !self.memory.rows(seen).0.is_empty(),
                Shape::Structure(_) => {
                    self.memory.components(seen, ty).iter().any(|(_, ty, part)| self.is_shown(part, ty))
                }
                _ => !self.memory.named_components(seen).is_empty(),
            }
    }

    /// `None` leaves it initial.
    pub(super) fn expression(&mut self, name: &str, seen: &Seen, ty: &Type) -> Option<String> {
        match (&ty.shape, seen.value()) {
            (Shape::Structure(_), _) => Some(format!("VALUE #({} )", self.components(seen, ty)?)),
            (Shape::Table(table), _) => self.table(name, seen, table),
            (Shape::Object(_) | Shape::Data(_), _) if seen.is_initial() => None,
            (Shape::Object(_) | Shape::Data(_), _) => self.reference(name, seen, ty),
            (Shape::Unknown(_), Some(Value::Structure { .. } | Value::Table { .. }) | None) => {
                self.of_unread_type(name, seen, ty)
            }
            _ => self.elementary(seen, ty.builtin()),
        }
    }

    fn elementary(&mut self, seen: &Seen, kind: Option<Builtin>) -> Option<String> {
        let is_bytes = matches!(kind, Some(Builtin::X | Builtin::Xstring));
        let written = match &seen.fact {
            Some(Fact { hex: Some(hex), .. }) if is_bytes => literal(hex, kind),
            Some(Fact { value: Value::Number(text), hex }) if kind.is_none() => {
                literal(text, Some(Builtin::I)).or_else(|| literal(hex.as_ref()?, Some(Builtin::X)))
            }
            Some(Fact { value: Value::Text(text) | Value::Number(text), .. }) => literal(text, kind),
            // A text in braces looks like a structure.
            Some(Fact { value: text @ Value::Structure { complete: true, .. }, .. }) => {
                literal(&text.to_string(), kind)
            }
            _ => None,
        };
        self.is_partial |= written.is_none() && !seen.is_initial();
        written
            .or_else(|| (self.variant == Variant::Guessed && seen.fact.is_none()).then(|| plausible(kind).to_owned()))
    }

    /// As they stand inside `VALUE #( )`. `None` if nothing is known of the structure.
    fn components(&mut self, seen: &Seen, ty: &Type) -> Option<String> {
        let mut entries = Vec::new();
        self.add_entries("", seen, ty, &mut entries);
        (seen.fact.is_some() || !entries.is_empty()).then(|| in_lines(&entries))
    }

    fn add_entries(&mut self, prefix: &str, seen: &Seen, ty: &Type, entries: &mut Vec<String>) {
        for (name, ty, part) in self.memory.components(seen, ty) {
            let path = format!("{prefix}{}", name.to_lowercase());
            let says_nothing = match ty.builtin() {
                Some(Builtin::C | Builtin::String) | None => {
                    matches!(part.value(), Some(Value::Text(text)) if text.is_empty())
                }
                Some(kind) => !kind.is_numeric() && part.is_initial(),
            };
            match &ty.shape {
                Shape::Structure(_) => self.add_entries(&format!("{path}-"), &part, ty, entries),
                Shape::Table(_) if part.is_initial() && self.memory.rows(&part).0.is_empty() => {}
                _ if says_nothing => {}
                _ => entries.extend(self.expression(name, &part, ty).map(|value| format!("{path} = {value}"))),
            }
        }
    }

    fn table(&mut self, name: &str, seen: &Seen, table: &Table) -> Option<String> {
        let (mut rows, lines) = self.memory.rows(seen);
        self.is_partial |= lines != Some(rows.len());
        match self.variant {
            Variant::Reversed => rows.reverse(),
            Variant::Guessed if rows.is_empty() && lines != Some(0) => rows.push(Seen::default()),
            _ => {}
        }
        let (mut written, mut keys) = (String::new(), Vec::new());
        for row in rows {
            let row = row.into_row(self.memory, &table.row);
            let parts = self.memory.components(&row, &table.row);
            let key: Vec<_> = parts
                .into_iter()
                .filter(|(name, ..)| table.key.iter().any(|key| key == name))
                .map(|(.., part)| part.fact)
                .collect();
            // A work area that was changed after it was read would be the same row for a second time.
            if table.unique && !key.is_empty() && keys.contains(&key) {
                continue;
            }
            keys.push(key);
            let content = match &table.row.shape {
                Shape::Structure(_) => self.components(&row, &table.row),
                // A row by itself is not converted as a component is.
                shape => self.expression(name, &row, &table.row).map(|value| match shape {
                    Shape::Elementary { kind: Builtin::String, .. } | Shape::Object(_) | Shape::Data(_) => {
                        format!(" {value}")
                    }
                    _ if value.starts_with(char::is_alphabetic) => format!(" {value}"),
                    _ => format!(" CONV #( {value} )"),
                }),
            };
            written += &format!("\n  ({} )", content.unwrap_or_default().replace('\n', "\n  "));
        }
        (lines.is_some() || !written.is_empty()).then(|| format!("VALUE #({written} )"))
    }

    /// A dump prints only a table's first rows. The guess is that the others are like the last of them.
    fn fill_up(&mut self, target: &str, seen: &Seen, ty: &Type) {
        let (Shape::Table(table), Variant::Guessed, (rows, Some(lines))) =
            (&ty.shape, self.variant, self.memory.rows(seen))
        else {
            return;
        };
        if table.access == Access::Standard && lines.min(MOST_LINES) > rows.len().max(1) {
            let (row, shown) = (self.free_name("last_row"), rows.len().max(1));
            self.call.preparation.extend([
                format!("READ TABLE {target} INDEX {shown} INTO DATA({row})."),
                format!("DO {} TIMES.\n  APPEND {row} TO {target}.\nENDDO.", lines.min(MOST_LINES) - shown),
            ]);
        }
    }

    /// Two references that the dump shows as equal are equal in the test too.
    fn reference(&mut self, name: &str, seen: &Seen, ty: &Type) -> Option<String> {
        let text = seen.value().map(Value::to_string);
        if let Some(variable) = text.as_ref().and_then(|text| self.made.get(text)) {
            return Some(variable.clone());
        }
        self.is_partial |= text.is_none() || self.nesting == DEEPEST;
        if self.nesting == DEEPEST {
            return None;
        }
        self.nesting += 1;
        let made = match &ty.shape {
            Shape::Data(target) => self.data_object(name, seen, target),
            _ => self.object(name, seen, self.memory.stack.program.class_of(ty)),
        };
        self.nesting -= 1;
        self.is_partial |= made.is_none();
        self.made.extend(text.zip(made.clone()));
        made
    }

    fn data_object(&mut self, name: &str, reference: &Seen, declared: &Type) -> Option<String> {
        let seen = self.memory.referenced(reference);
        // The dump names the type of a data object, unless that has no name.
        let named =
            reference.target().map(|target| target.name()).filter(|name| !name.contains('%') && is_generic(declared));
        let named = named.and_then(|name| Some(self.run.procedure.header()?.resolve_type(name)));
        let named = named.filter(|ty| !ty.is_unknown());
        let ty = self.concrete(named.as_ref().unwrap_or(declared), &seen)?;
        let typing = self.typing(&ty)?;
        let variable = self.declare(&format!("{name}_data"), &typing);
        self.set(&variable, name, &seen, &ty);
        let typing = self.typing(&Type::reference(declared.clone()))?;
        let pointer = self.declare(&format!("{name}_ref"), &typing);
        self.call.preparation.push(format!("{pointer} = REF #( {variable} )."));
        Some(pointer)
    }

    /// A structure or table whose type could not be read is filled in a variable of its own.
    fn of_unread_type(&mut self, name: &str, seen: &Seen, ty: &Type) -> Option<String> {
        if seen.is_initial() || !self.is_shown(seen, ty) {
            self.is_partial |= !seen.is_initial();
            return None;
        }
        let typing = self.typing(ty)?;
        let variable = self.declare(&format!("{name}_value"), &typing);
        let Some(Value::Table { .. }) = seen.value() else {
            self.by_position(&variable, seen);
            return Some(variable);
        };
        let ((rows, lines), row) = (self.memory.rows(seen), self.free_name("row"));
        self.is_partial |= lines != Some(rows.len());
        self.call.declarations.push(format!("DATA {row} LIKE LINE OF {variable}."));
        for shown in rows {
            self.call.preparation.push(format!("CLEAR {row}."));
            self.by_position(&row, &shown.into_row(self.memory, ty));
            self.call.preparation.push(format!("INSERT {row} INTO TABLE {variable}."));
        }
        Some(variable)
    }

    /// A dump shows a structure's components in order, and by name those that the code near the stop uses.
    fn by_position(&mut self, target: &str, seen: &Seen) {
        let (cells, is_complete) = match seen.value() {
            Some(Value::Structure { components, complete }) => {
                (&components[..components.len() - usize::from(!complete)], *complete)
            }
            Some(_) => {
                let value = self.elementary(seen, None);
                return self.call.preparation.extend(value.map(|value| format!("{target} = {value}.")));
            }
            None => (&[][..], false),
        };
        self.is_partial |= !is_complete;
        for (cell, position) in cells.iter().zip(1..).filter(|(cell, _)| !cell.is_empty() && !cell.contains("initial"))
        {
            let is_deep = cell.starts_with('{') || cell.starts_with("Table");
            let Some(text) = literal(cell, None).filter(|_| !is_deep) else {
                self.is_partial = true;
                continue;
            };
            let declaration = format!("FIELD-SYMBOLS {COMPONENT} TYPE any.");
            if !self.call.declarations.contains(&declaration) {
                self.call.declarations.push(declaration);
            }
            self.call.preparation.extend([
                format!("ASSIGN COMPONENT {position} OF STRUCTURE {target} TO {COMPONENT}."),
                format!("{COMPONENT} = {text}."),
            ]);
        }
        for (name, part) in self.memory.named_components(seen).into_iter().filter(|_| !is_complete) {
            let value = self.elementary(&part, None);
            self.call.preparation.extend(value.map(|value| format!("{target}-{} = {value}.", name.to_lowercase())));
        }
    }
}

/// Not initial, since code often leaves early for that, and valid for as many uses as can be.
fn plausible(kind: Option<Builtin>) -> &'static str {
    match kind {
        Some(kind) if kind.is_numeric() => "1",
        Some(Builtin::D) => "'20240115'",
        Some(Builtin::T) => "'120000'",
        Some(Builtin::X | Builtin::Xstring) => "'01'",
        Some(Builtin::Utclong) => "'2024-01-15 12:00:00'",
        Some(Builtin::C) => "'X'",
        Some(Builtin::String) => "`1`",
        _ => "'1'",
    }
}

/// Each entry after a blank, or on a new line where the last one is full.
fn in_lines(entries: &[String]) -> String {
    entries.iter().fold(String::new(), |text, entry| {
        let line = text.rsplit('\n').next().map_or(0, str::len);
        let separator = if line > 0 && line + entry.len() > 90 { "\n  " } else { " " };
        text + separator + entry
    })
}
