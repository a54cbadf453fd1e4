//! Objects: how one is made, with what arguments, and how it gets the state that the dump shows.

use abap::semantics::{Class, Method, Place, Procedure, Shape, Variable, VariableKind};
use abap::syntax::{Callee, ExprKind, Kind, Slot};
use abap::{Direction, Visibility};

use super::Builder;
use super::output::member_name;
use crate::reproduction::call::{Variant, laid_out};
use crate::reproduction::memory::Seen;
use crate::reproduction::reach::depends_on_system;
use crate::reproduction::stack::short;

impl<'p> Builder<'p> {
    /// The variable that holds the object on which the method is called.
    pub(super) fn receiver(&mut self, class: Class<'p>) -> Option<String> {
        let seen = self.memory.variable(self.index, "ME");
        let variable = match self.variant {
            Variant::Fixture => self.as_existing_tests_do(class)?,
            _ => {
                // A copy of the class has no subclasses, so only those that the stack passes through count.
                let derived = self.class_on_stack(&seen).filter(|derived| derived.is_a(class)).unwrap_or(class);
                self.create("cut", derived, class, &seen)?
            }
        };
        self.made.extend(seen.value().map(|reference| (reference.to_string(), variable.clone())));
        self.restore(&variable, class, &seen);
        Some(variable)
    }

    /// The variable for an object that is passed, or that an attribute holds. `declared` is its reference's type.
    pub(super) fn object(&mut self, name: &str, seen: &Seen, declared: Option<Class<'p>>) -> Option<String> {
        let on_stack = self.class_on_stack(seen);
        let real = on_stack.or_else(|| self.class_of_dump(seen)).or(declared.filter(|class| !class.is_interface()));
        let interface = declared.filter(|class| class.is_interface() && self.can_name(*class));
        let wants_double = on_stack.is_none()
            && self.variant != Variant::WithoutDoubles
            && real.is_none_or(|real| has_state(real) || depends_on_system(real));
        if let Some(interface) = interface.filter(|_| wants_double) {
            return Some(self.double_of_interface(name, interface, seen));
        }
        let made = real.and_then(|real| {
            let typed_as = Some(real).filter(|real| self.can_name(*real)).or(declared)?;
            let variable = self.create(&format!("{name}_object"), real, typed_as, seen)?;
            self.restore(&variable, typed_as, seen);
            self.is_partial |= has_state(real);
            Some(variable)
        });
        // Where any object will do, the test itself is one.
        let any = || (declared.is_none() && seen.fact.is_some()).then(|| "me".to_owned());
        made.or_else(|| Some(self.double_of_interface(name, interface?, seen))).or_else(any)
    }

    /// The name to write after `NEW` for an object of this class, if a test may create one.
    pub(super) fn creatable(&mut self, class: Class<'p>, seen: &Seen) -> Option<String> {
        match class.is_abstract() {
            _ if class.is_interface() || !self.can_name(class) => None,
            true => (class.creation() != Visibility::Private).then(|| self.double_of_abstract_class(class, seen)),
            false => self.open(class, class.creation()).then(|| class.name().to_lowercase()),
        }
    }

    /// Static attributes that an earlier call may have changed.
    pub(super) fn set_static_attributes(&mut self, class: Class<'p>) {
        for attribute in attributes(class).filter(|attribute| attribute.kind() == VariableKind::StaticAttribute) {
            let seen = self.memory.static_attribute(attribute.class().unwrap_or(class).name(), attribute.name());
            let is_fixed = |writer: &Place| writer.kind != Kind::Select && is_in(*writer, "CLASS_CONSTRUCTOR");
            let is_open = attribute.visibility() == Visibility::Public && !attribute.is_read_only();
            if self.variant != Variant::Fresh
                && self.is_shown(&seen, &attribute.ty())
                && (is_open || !attribute.writers().iter().all(is_fixed))
            {
                self.set_attribute(&format!("{}=>", class.name().to_lowercase()), class, attribute, &seen);
            }
        }
    }

    /// With `NEW`, or else through a factory method.
    fn create(&mut self, wanted: &str, class: Class<'p>, typed_as: Class<'p>, seen: &Seen) -> Option<String> {
        let (opening, method) = match self.creatable(class, seen) {
            Some(name) => (format!("= NEW {name}"), class.method("CONSTRUCTOR")),
            None => {
                let factory = self.factory_of(class)?;
                let name = format!("{}=>{}", factory.class()?.name(), factory.name()).to_lowercase();
                (format!("?= {name}"), factory.method())
            }
        };
        let variable = self.declare(wanted, &format!("REF TO {}", typed_as.name().to_lowercase()));
        let arguments = method.map(|method| self.creation_arguments(class, method, seen)).unwrap_or_default();
        self.call.preparation.push(format!("{variable} {opening}({} ).", laid_out(&arguments)));
        Some(variable)
    }

    /// A public static method that makes such an object and gives it back, in the class or in the one that it is local to.
    fn factory_of(&self, class: Class<'p>) -> Option<Procedure<'p>> {
        let program = self.memory.stack.program;
        let creates = |place: &Place| {
            let is_target =
                || place.get(Slot::Target).is_some_and(|it| program.class_of(&place.type_of(it)) == Some(class));
            place.calls().iter().any(|call| match &call.callee {
                Callee::New(name) => name.as_ref().map_or_else(is_target, |name| name == class.name()),
                _ => false,
            })
        };
        let is_factory = |method: Method<'p>| {
            let result = method.returning().and_then(|result| program.class_of(&result.ty()));
            method.signature().is_static
                && method.visibility() == Visibility::Public
                && result.is_some_and(|it| class.is_a(it))
        };
        let friends = class.friends().into_iter().filter_map(|name| program.class(name));
        let owners = program.classes_in(class.object()).into_iter().chain(friends).filter(|it| self.can_name(*it));
        let factories = owners.flat_map(|owner| owner.procedures());
        let factories = factories.filter(|it| it.method().is_some_and(is_factory) && it.body().iter().any(creates));
        factories.min_by_key(|factory| factory.parameters().iter().filter(|parameter| !parameter.is_optional()).count())
    }

    /// Each gets the value of the attribute that keeps it. A factory is taken to pass its own on under the same name.
    fn creation_arguments(&mut self, class: Class<'p>, method: Method<'p>, object: &Seen) -> Vec<String> {
        let mut arguments = Vec::new();
        for parameter in method.parameters() {
            let seen = self.kept_argument(class, parameter.name(), object);
            let is_shown = self.is_shown(&seen, &parameter.ty());
            let is_blank = !is_shown || (seen.is_initial() && parameter.value().is_none());
            if parameter.kind() != VariableKind::Parameter(Direction::Importing)
                || (parameter.is_optional() && is_blank)
            {
                continue;
            }
            let Some(ty) = self.concrete(&parameter.ty(), &seen) else { continue };
            let Some(typing) = self.typing(&ty) else { continue };
            let variable = self.declare(&format!("new_{}", parameter.name()), &typing);
            let keeper = keepers(class, parameter.name()).next().map(|(attribute, _)| attribute);
            let is_object = matches!(ty.shape, Shape::Object(_));
            if is_shown || is_object || self.variant == Variant::Guessed || keeper.is_none_or(|it| self.reach.uses(it))
            {
                self.set(&variable, parameter.name(), &seen, &ty);
            }
            arguments.push(format!("{} = {variable}", parameter.name().to_lowercase()));
        }
        arguments
    }

    fn kept_argument(&self, class: Class<'p>, parameter: &str, object: &Seen) -> Seen {
        let kept = keepers(class, parameter).map(|(attribute, components)| {
            let whole = self.memory.attribute(object, attribute.name());
            let part = components.iter().try_fold((whole, attribute.ty()), |(whole, ty), wanted| {
                let mut parts = self.memory.components(&whole, &ty).into_iter();
                parts.find(|(name, ..)| name == wanted).map(|(_, ty, part)| (part, ty.clone()))
            });
            part.map(|(part, _)| part).unwrap_or_default()
        });
        kept.min_by_key(|seen| seen.fact.is_none()).unwrap_or_default()
    }

    /// Sets the attributes that calls before the failing one may have changed.
    pub(super) fn restore(&mut self, variable: &str, class: Class<'p>, object: &Seen) {
        let is_as_made = self.variant == Variant::Fresh && self.nesting == 0;
        for attribute in attributes(class).filter(|it| it.kind() == VariableKind::Attribute && !is_as_made) {
            let (seen, ty) = (self.memory.attribute(object, attribute.name()), attribute.ty());
            let is_shown = self.is_shown(&seen, &ty);
            if !is_shown && (self.variant != Variant::Guessed || !self.reach.read.contains(&attribute)) {
                continue;
            }
            let (made, changed): (Vec<Place>, Vec<Place>) =
                attribute.writers().into_iter().partition(|it| is_in(*it, "CONSTRUCTOR"));
            let is_passed =
                self.variant != Variant::Fixture && made.iter().any(|place| copied_parameter(*place).is_some());
            let starts_filled = !made.is_empty() || attribute.value().is_some() || self.variant == Variant::Fixture;
            let is_open = attribute.visibility() == Visibility::Public && !attribute.is_read_only();
            let is_needed = match &ty.shape {
                _ if !is_shown => !starts_filled,
                Shape::Table(_) if !self.memory.rows(&seen).0.is_empty() && seen.is_initial() => true,
                _ if seen.is_initial() => starts_filled && (!is_passed || !changed.is_empty()),
                _ if is_passed => !changed.is_empty() && !matches!(ty.shape, Shape::Object(_)),
                // The objects that a constructor or the existing tests make are better than blank ones.
                Shape::Object(_) if starts_filled => self.is_worth_a_double(&seen, attribute),
                _ => is_open || !changed.is_empty() || made.is_empty() || depends_on_input(class),
            };
            if is_needed {
                self.set_attribute(&format!("{variable}->"), class, attribute, &seen);
            }
        }
    }

    fn is_worth_a_double(&self, seen: &Seen, attribute: Variable<'p>) -> bool {
        let declared = self.memory.stack.program.class_of(&attribute.ty());
        !matches!(self.variant, Variant::WithoutDoubles | Variant::Fixture)
            && declared.is_some_and(|class| class.is_interface())
            && self.class_on_stack(seen).is_none()
            && self.class_of_dump(seen).is_none_or(depends_on_system)
    }

    /// Directly, as a friend, or through a public method that does nothing else.
    fn set_attribute(&mut self, holder: &str, class: Class<'p>, attribute: Variable<'p>, seen: &Seen) {
        let (name, ty) = (short(attribute.name()), attribute.ty());
        let access = if attribute.is_read_only() { Visibility::Protected } else { attribute.visibility() };
        let is_hidden = access == Visibility::Private && attribute.class() != Some(class);
        if !is_hidden && self.open(class, access) {
            let member = if class.is_interface() { name.to_lowercase() } else { member_name(attribute) };
            if !self.set(&format!("{holder}{member}"), name, seen, &ty) && seen.is_initial() {
                self.call.preparation.push(format!("CLEAR {holder}{member}."));
            }
        } else if let Some((setter, typing)) = setter_of(class, attribute).zip(self.typing(&ty)) {
            let value = self.declare(name, &typing);
            self.set(&value, name, seen, &ty);
            self.call.preparation.push(format!("{holder}{}( {value} ).", setter.name().to_lowercase()));
        } else if self.nesting == 0 && !seen.is_initial() {
            self.call.incomplete.push(name.to_owned());
        }
    }

    /// The most derived class in which the repeated call ran a method of this object.
    fn class_on_stack(&self, object: &Seen) -> Option<Class<'p>> {
        let frames = self.memory.stack.frames().take(self.index + 1);
        let own = frames.filter(|(index, run)| {
            run.procedure.method().is_some_and(|it| !it.signature().is_static)
                && self.memory.variable(*index, "ME").is(object)
        });
        own.filter_map(|(_, run)| run.procedure.class()).max_by_key(|class| class.lineage().len())
    }

    fn class_of_dump(&self, object: &Seen) -> Option<Class<'p>> {
        let (name, program) = (object.target()?.name(), self.memory.stack.program);
        let local =
            || program.objects().flat_map(|object| program.classes_in(object)).find(|class| class.name() == name);
        self.class_named(name).or_else(local).filter(|class| !class.is_for_testing())
    }
}

/// Its own, and those of its superclasses and interfaces.
fn attributes(class: Class<'_>) -> impl Iterator<Item = Variable<'_>> {
    class.lineage().into_iter().chain(class.interfaces()).flat_map(|owner| owner.attributes())
}

fn has_state(class: Class) -> bool {
    attributes(class).any(|attribute| attribute.kind() == VariableKind::Attribute)
}

fn is_in(place: Place, method: &str) -> bool {
    place.procedure().is_some_and(|procedure| procedure.name() == method)
}

/// Whether the constructor's work comes out differently unless it gets the same arguments and reads the same rows.
fn depends_on_input(class: Class) -> bool {
    class.implementation("CONSTRUCTOR").is_some_and(|constructor| {
        !constructor.parameters().is_empty() || constructor.body().iter().any(|place| place.kind == Kind::Select)
    })
}

/// The parameter that this statement copies as it is.
fn copied_parameter(place: Place<'_>) -> Option<Variable<'_>> {
    let source =
        place.get(Slot::Source).filter(|it| place.kind == Kind::Assign && matches!(it.kind, ExprKind::Name(_)))?;
    place.variable(source).filter(|variable| matches!(variable.kind(), VariableKind::Parameter(_)))
}

/// The attributes to which the constructors copy a parameter of this name, each with the components that lead to it.
fn keepers<'p>(class: Class<'p>, parameter: &str) -> impl Iterator<Item = (Variable<'p>, Vec<String>)> {
    let constructors = class.lineage().into_iter().filter_map(|class| class.implementation("CONSTRUCTOR"));
    let places = constructors.flat_map(|constructor| constructor.body());
    places.filter(move |place| copied_parameter(*place).is_some_and(|it| it.name() == parameter)).filter_map(|place| {
        let target = place.statement().get(Slot::Target)?;
        let attribute = place.variable(target).filter(|variable| variable.kind() == VariableKind::Attribute)?;
        let components = target.path()?.trim_start_matches("ME->").split('-').skip(1).map(str::to_owned).collect();
        Some((attribute, components))
    })
}

fn setter_of<'p>(class: Class<'p>, attribute: Variable<'p>) -> Option<Procedure<'p>> {
    let copies = attribute.writers().into_iter().filter(|place| {
        let is_whole = place.get(Slot::Target).is_some_and(|target| !matches!(target.kind, ExprKind::Component(..)));
        is_whole && copied_parameter(*place).is_some() && !is_in(*place, "CONSTRUCTOR")
    });
    copies.filter_map(|place| place.procedure()).find(|setter| {
        let inputs =
            setter.parameters().into_iter().filter(|it| it.kind() != VariableKind::Parameter(Direction::Returning));
        setter.class().is_some_and(|owner| class.is_a(owner))
            && setter.method().is_some_and(|method| method.visibility() == Visibility::Public)
            && inputs.count() == 1
            && setter.body().len() <= 2
    })
}
