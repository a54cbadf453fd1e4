//! Classes of the test that stand in for an object. Each method gives back what the dump shows that it gave back.

use abap::semantics::{Class, Method, VariableKind};
use abap::{Direction, Visibility};

use super::Builder;
use super::output::member_name;
use crate::reproduction::call::{DOUBLE, TEST_CLASS};
use crate::reproduction::memory::Seen;
use crate::reproduction::stack::short;

impl<'p> Builder<'p> {
    /// Returns the variable that holds it.
    pub(super) fn double_of_interface(&mut self, wanted: &str, interface: Class<'p>, object: &Seen) -> String {
        let (number, class) = self.next_double();
        let variable = self.declare(&format!("{wanted}_double"), &format!("REF TO {class}"));
        self.call.preparation.push(format!("{variable} = NEW #( )."));
        let mut interfaces = interface.interfaces();
        interfaces.retain(|included| *included != interface);
        interfaces.insert(0, interface);

        let (mut members, mut methods, mut friends) = (String::new(), String::new(), String::new());
        for owner in interfaces {
            members += &format!("    INTERFACES {} PARTIALLY IMPLEMENTED.\n", owner.name().to_lowercase());
            for method in owner.methods().into_iter().filter(|method| self.reach.called.contains(short(method.name())))
            {
                let body = self.answers(&variable, method, object, &mut members);
                let name = format!("{}~{}", owner.name(), short(method.name())).to_lowercase();
                methods += &format!("  METHOD {name}.\n{body}  ENDMETHOD.\n");
            }
            for attribute in owner.attributes().into_iter().filter(|it| it.kind() == VariableKind::Attribute) {
                let (seen, target) = (self.memory.attribute(object, attribute.name()), member_name(attribute));
                let is_shown = self.is_shown(&seen, &attribute.ty()) && !seen.is_initial();
                if is_shown
                    && self.set(&format!("{variable}->{target}"), wanted, &seen, &attribute.ty())
                    && attribute.is_read_only()
                {
                    friends = format!(" FRIENDS {TEST_CLASS}");
                }
            }
        }
        let definition = format!("FINAL FOR TESTING{friends}.\n  PUBLIC SECTION.\n{members}");
        self.call.doubles[number] = class_source(&class, &definition, &methods);
        variable
    }

    /// A subclass whose abstract methods do nothing, or give back an elementary value. Returns its name.
    pub(super) fn double_of_abstract_class(&mut self, base: Class<'p>, object: &Seen) -> String {
        let (number, class) = self.next_double();
        let owners = base.lineage().into_iter().chain(base.interfaces());
        let declared = owners.flat_map(|owner| owner.methods().into_iter().map(move |method| (owner, method)));
        let (mut public, mut protected, mut methods) = (String::new(), String::new(), String::new());
        for (owner, method) in declared.filter(|(owner, method)| owner.is_interface() || method.signature().is_abstract)
        {
            let prefix = if owner.is_interface() { format!("{}~", owner.name()) } else { String::new() };
            let name = prefix + short(method.name());
            if base.implementation(&name).is_some() {
                continue;
            }
            let section = if method.visibility() == Visibility::Public { &mut public } else { &mut protected };
            *section += &format!("    METHODS {} REDEFINITION.\n", name.to_lowercase());
            let result = method.returning().filter(|result| result.ty().builtin().is_some()).and_then(|result| {
                let seen = self.memory.answer(object, method.name(), result.name());
                let value = self.expression(result.name(), &seen, &result.ty())?;
                Some(format!("    {} = {value}.\n", result.name().to_lowercase()))
            });
            methods += &format!("  METHOD {}.\n{}  ENDMETHOD.\n", name.to_lowercase(), result.unwrap_or_default());
        }
        let sections =
            [("PUBLIC", public), ("PROTECTED", protected)].into_iter().filter(|(_, members)| !members.is_empty());
        let sections: String = sections.map(|(section, members)| format!("  {section} SECTION.\n{members}")).collect();
        let definition =
            format!("INHERITING FROM {} FINAL CREATE PUBLIC FOR TESTING.\n{sections}", base.name().to_lowercase());
        self.call.doubles[number] = class_source(&class, &definition, &methods);
        class
    }

    /// The body of a double's method. Each answer is an attribute of the double, which the test sets.
    fn answers(&mut self, double: &str, method: Method<'p>, object: &Seen, members: &mut String) -> String {
        let mut body = String::new();
        for parameter in method.parameters() {
            let (seen, ty) = (self.memory.answer(object, method.name(), parameter.name()), parameter.ty());
            let is_output = parameter.kind() != VariableKind::Parameter(Direction::Importing);
            if !is_output || seen.is_initial() || !self.is_shown(&seen, &ty) {
                continue;
            }
            // Types that the test method declares are not known to the double.
            let declarations = self.call.declarations.len();
            let Some(typing) = self.typing(&ty).filter(|_| self.call.declarations.len() == declarations) else {
                continue;
            };
            let answer = self.free_name(&format!("{}_answer", short(method.name())));
            *members += &format!("    DATA {answer} TYPE {typing}.\n");
            self.set(&format!("{double}->{answer}"), short(method.name()), &seen, &ty);
            body += &format!("    {} = {answer}.\n", parameter.name().to_lowercase());
        }
        body
    }

    /// Its place among the doubles, and its name. Filling it may need further ones.
    fn next_double(&mut self) -> (usize, String) {
        self.call.doubles.push(String::new());
        (self.call.doubles.len() - 1, format!("{DOUBLE}{}", self.call.doubles.len()))
    }
}

fn class_source(name: &str, definition: &str, methods: &str) -> String {
    format!("CLASS {name} DEFINITION {definition}ENDCLASS.\n\nCLASS {name} IMPLEMENTATION.\n{methods}ENDCLASS.")
}
