//! Where a test can see what its call did.

use abap::Visibility;
use abap::dump::Value;
use abap::semantics::{Class, Shape, Type, Variable, VariableKind};

use super::Builder;
use crate::reproduction::call::{Assertable, Entrance, Observable, ProbeKind};
use crate::reproduction::memory::Seen;
use crate::reproduction::stack::short;

/// Of the attributes or global variables that a call changes.
const MOST_STATE: usize = 3;

impl<'p> Builder<'p> {
    pub(super) fn add_output(&mut self, name: &str, variable: &str, ty: &Type, seen: &Seen) {
        let mut probes = Vec::new();
        add_probes(name, variable, ty, &mut probes);
        // The dump lists outputs too, and so tells whether a type that could not be read is elementary.
        if let [Assertable { kind: kind @ ProbeKind::Opaque, .. }] = &mut probes[..] {
            match seen.value() {
                Some(Value::Text(_) | Value::Number(_)) => *kind = ProbeKind::Elementary(None),
                Some(Value::Table { .. }) => *kind = ProbeKind::Table,
                _ => {}
            }
        }
        self.call.outputs.push(Observable { name: name.to_owned(), variable: variable.to_owned(), probes });
    }

    /// A procedure that gives nothing back, or only an object, shows what it did in attributes or in global data.
    pub(super) fn add_state_to_outputs(&mut self, receiver: Option<&(Option<String>, Class<'p>)>) {
        let mut probes = self.call.outputs.iter().flat_map(|output| &output.probes);
        if probes.any(|probe| probe.kind != ProbeKind::Reference) {
            return;
        }
        let mut state: Vec<Variable> = Vec::new();
        for variable in self.written_nearest_first() {
            if state.len() == MOST_STATE || state.contains(&variable) {
                continue;
            }
            if let Some(path) = self.path_to(variable, receiver) {
                let seen = self.memory.variable(self.index, variable.name());
                self.add_output(short(variable.name()), &path, &variable.ty(), &seen);
                state.push(variable);
            }
        }
        if let (Entrance::Constructor(_), [], Some((Some(object), _))) =
            (&self.call.callee, &self.call.outputs[..], receiver)
        {
            let probe = Assertable { name: "ME".into(), variable: object.clone(), kind: ProbeKind::Reference };
            self.call.outputs.push(Observable { name: "ME".into(), variable: object.clone(), probes: vec![probe] });
        }
    }

    /// The output that the failing statement was about to set comes first.
    pub(super) fn order_outputs(&mut self) {
        let written = self.written_nearest_first();
        let nearness = |name: &str| written.iter().position(|variable| short(variable.name()) == name);
        self.call.outputs.sort_by_key(|output| nearness(&output.name).unwrap_or(usize::MAX));
    }

    fn written_nearest_first(&self) -> Vec<Variable<'p>> {
        let frames = self.memory.stack.frames().take(self.index + 1).filter_map(|(_, run)| run.place);
        let onwards = frames.flat_map(|place| std::iter::successors(Some(place), |place| place.next()));
        onwards.flat_map(|place| place.written_variables()).chain(self.reach.written.iter().copied()).collect()
    }

    /// How the test names an attribute of the called object, or a global variable.
    fn path_to(&mut self, variable: Variable<'p>, receiver: Option<&(Option<String>, Class<'p>)>) -> Option<String> {
        if self.is_own_global(variable) {
            return Some(whole(variable));
        }
        let (object, class) = receiver?;
        let holder = match variable.kind() {
            VariableKind::Attribute => format!("{}->", object.as_ref()?),
            VariableKind::StaticAttribute => format!("{}=>", class.name().to_lowercase()),
            _ => return None,
        };
        let owner = variable.class().filter(|owner| class.is_a(*owner))?;
        let is_hidden = variable.visibility() == Visibility::Private && owner != *class;
        (!is_hidden && self.open(*class, variable.visibility())).then(|| holder + &member_name(variable))
    }
}

/// A global variable's name. That of a table with a header line alone would mean the line.
pub(super) fn whole(global: Variable) -> String {
    let has_header =
        ["WITH HEADER LINE", "OCCURS", "SELECT-OPTIONS", "RANGES"].iter().any(|it| global.place().has_addition(it));
    global.name().to_lowercase() + if has_header { "[]" } else { "" }
}

/// An attribute's name after a reference to a class.
pub(super) fn member_name(attribute: Variable) -> String {
    let interface = attribute.class().filter(|owner| owner.is_interface());
    let prefix = interface.map(|interface| format!("{}~", interface.name())).unwrap_or_default();
    (prefix + short(attribute.name())).to_lowercase()
}

fn add_probes(name: &str, variable: &str, ty: &Type, probes: &mut Vec<Assertable>) {
    let kind = match &ty.shape {
        Shape::Structure(components) => {
            for (component, ty) in components.iter() {
                let variable = format!("{variable}-{}", component.to_lowercase());
                add_probes(&format!("{name}-{component}"), &variable, ty, probes);
            }
            return;
        }
        Shape::Elementary { kind, .. } => ProbeKind::Elementary(Some(*kind)),
        Shape::Table(_) => ProbeKind::Table,
        Shape::Object(_) | Shape::Data(_) => ProbeKind::Reference,
        Shape::Generic | Shape::Unknown(_) => ProbeKind::Opaque,
    };
    probes.push(Assertable { name: name.to_owned(), variable: variable.to_owned(), kind });
}
