//! Finds the code that a call may run.
//!
//! A call through a reference may run any implementation that the program holds, and no other: a test starts in a
//! fresh session, and making an instance of a class that the program lacks is itself unknown.

use std::collections::{HashMap, HashSet};

use super::index::{Unit, last_name};
use super::{Class, Invocation, Method, Need, Place, Procedure, Shape, Target, Type, VariableKind, standard};
use crate::syntax::{Call, Callee, Expr, ExprKind, Kind, Slot, Statement};
use crate::{Object, ObjectKind, ObjectName};

const CONSTRUCTOR: &str = "CONSTRUCTOR";
const CLASS_CONSTRUCTOR: &str = "CLASS_CONSTRUCTOR";

pub(super) struct Dispatch<'p> {
    place: Place<'p>,
    targets: Vec<Target<'p>>,
    needs: Vec<Need>,
}

impl<'p> Dispatch<'p> {
    pub fn new(place: Place<'p>) -> Self {
        Self { place, targets: Vec::new(), needs: Vec::new() }
    }

    pub fn finish(mut self, call: Option<&'p Call>, method: Option<Method<'p>>) -> Invocation<'p> {
        if self.targets.len() > 1 {
            let mut seen = HashSet::new();
            self.targets.retain(|target| seen.insert(target.clone()));
        }
        Invocation { place: self.place, call, method, targets: self.targets, needs: self.needs }
    }

    /// `None` if no code runs. What ABAP runs before the call goes to `implicit`.
    pub fn call(mut self, call: &'p Call, expr: &Expr, implicit: &mut Self) -> Option<Invocation<'p>> {
        let (place, resolver) = (self.place, self.place.resolver());
        let method = resolver.method(call, expr);
        match &call.callee {
            Callee::Own(_) if method.is_none() && call.is_builtin() => return None,
            Callee::Own(name) => self.through(&resolver.data("ME").unwrap_or_else(Type::unknown), name),
            Callee::Method(receiver, name) if receiver.name() == Some("SUPER") => {
                self.exactly(&resolver.expr(receiver), name);
            }
            Callee::Method(receiver, name) => self.through(&resolver.expr(receiver), name),
            Callee::Static(class, name) => {
                let class = Type::instance(class, place.resolve_class(class));
                self.exactly(&class, name);
                implicit.load(&class);
            }
            Callee::New(_) => {
                let created = resolver.created(call, expr);
                if matches!(created.shape, Shape::Data(_)) {
                    return None;
                }
                self.exactly(&created, CONSTRUCTOR);
                implicit.load(&created);
                implicit.callbacks(&created);
            }
            Callee::Function(name) => self.function(name, implicit),
            Callee::Form { name, program } => self.form(name, program.as_deref(), implicit),
            Callee::Event(name) => self.handlers(last_name(method.map_or(name, |event| event.name()))),
            Callee::Dynamic(names) if place.kind == Kind::Call && self.by_fixed_name(&names[0]).is_some() => {}
            Callee::Dynamic(_) => self.unknown("a dynamic call".into(), None),
        }
        Some(self.finish(Some(call), method))
    }

    /// A handler that the program lacks would run unseen when its event is raised.
    pub fn statement(&mut self, statement: &Statement) {
        for handler in statement.all(Slot::Name).filter(|_| statement.kind == Kind::SetHandler) {
            let mut search = Self::new(self.place);
            match &handler.kind {
                ExprKind::Attribute(reference, name) => search.through(&self.place.type_of(reference), name),
                ExprKind::Name(name) => search.through(&self.place.resolver().named("ME", true), name),
                _ => {}
            }
            self.targets.extend(search.targets.into_iter().filter(|target| !matches!(target, Target::Procedure(_))));
            self.needs.extend(search.needs);
        }
    }

    /// Using a static attribute loads its class. Using a constant does not.
    pub fn access(&mut self, expr: &Expr) {
        let ExprKind::Static(name, attribute) = &expr.kind else { return };
        let class = self.place.resolve_class(name);
        let is_constant =
            class.and_then(|class| class.attribute(attribute)).is_some_and(|a| a.kind() == VariableKind::Constant);
        match class {
            None if !name.starts_with("IF_") => self.lacking(name, CLASS_CONSTRUCTOR),
            Some(class) if !is_constant => self.load(&Type::instance(name, Some(class))),
            _ => {}
        }
    }

    /// Code that must run on several releases names SAP's classes in literals. That is no real dynamic call.
    fn by_fixed_name(&mut self, method: &Expr) -> Option<()> {
        let ExprKind::Dynamic(inner) = &method.kind else { return None };
        let ExprKind::List(parts) = &inner.kind else { return None };
        let [owner, method] = &parts[..] else { return None };
        let is_class = matches!(owner.kind, ExprKind::Text(_) | ExprKind::Dynamic(_));
        for method in self.place.possible_names(method)? {
            if is_class {
                for class in self.place.possible_names(owner)? {
                    self.place.is_harmless_class(&class, &method).then(|| self.standard(&class, &method))?;
                }
            } else {
                let index = self.place.index;
                standard::is_harmless_on_any_object(&method).then_some(())?;
                let named = index.methods_named.get(last_name(&method)).into_iter().flatten();
                let has_alias = index
                    .classes
                    .iter()
                    .any(|class| class.aliases.get(&method).is_some_and(|to| last_name(to) != method));
                (!has_alias).then_some(())?;
                let own = named.map(|&id| index.procedure(id)).filter(|procedure| !procedure.is_standard());
                self.targets.extend(own.map(Target::Procedure));
            }
        }
        Some(())
    }

    /// The code that exactly this class has for the method.
    fn exactly(&mut self, receiver: &Type, name: &str) {
        let Some(class) = self.class(receiver, name) else { return };
        let first_name = class.first_name(name);
        if !self.implementation(class, &first_name) && name != CONSTRUCTOR {
            self.unknown(format!("{}=>{name}, whose code was not found", class.name()), None);
        }
    }

    /// The code of the receiver's class, and of each class that may stand in for it.
    fn through(&mut self, receiver: &Type, name: &str) {
        let class = self.class(receiver, name);
        let method = class.and_then(|class| class.method(name));
        let Some(class) = class.filter(|class| !class.is_standard()) else {
            class.into_iter().for_each(|class| self.standard(class.name(), name));
            return self.customer_versions(name);
        };
        let first_name = class.first_name(name);
        let mut has_code = !class.is_interface() && self.implementation(class, &first_name);
        for subtype in class.subtypes().into_iter().filter(|subtype| !subtype.is_interface()) {
            // A subclass may declare a method of the same name if this one is private.
            if subtype.own_implementation(&first_name).is_some() || class.is_interface() {
                has_code |= subtype.method(&first_name) == method && self.implementation(subtype, &first_name);
            }
        }
        if method.is_none() && (!has_code || class.is_interface()) {
            let need = first_name.split_once('~').and_then(|(interface, _)| Need::class(interface));
            self.unknown(format!("{}=>{name}, which was not found", class.name()), need);
        }
    }

    /// The customer's redefinitions and implementations of a method of SAP's.
    fn customer_versions(&mut self, name: &str) {
        let index = self.place.index;
        let named = index.methods_named.get(last_name(name)).into_iter().flatten().map(|&id| index.procedure(id));
        let is_sap_method =
            |procedure: &Procedure| procedure.method().is_none_or(|method| method.place().is_standard());
        self.targets.extend(named.filter(|own| !own.is_standard()).filter(is_sap_method).map(Target::Procedure));
    }

    /// Says whether the class, or one above it, has code for the method or may have.
    fn implementation(&mut self, class: Class<'p>, first_name: &str) -> bool {
        for class in class.lineage() {
            if class.is_standard() {
                self.standard(class.name(), first_name);
            } else if let Some(procedure) = class.own_implementation(first_name) {
                self.targets.push(Target::Procedure(procedure));
            } else if let Some(name) = class.superclass_name().filter(|_| class.superclass().is_none()) {
                self.lacking(name, first_name);
            } else {
                continue;
            }
            return true;
        }
        false
    }

    /// The receiver's class. If the program lacks it, the target is noted here.
    fn class(&mut self, receiver: &Type, method: &str) -> Option<Class<'p>> {
        let class = self.place.index.class_of(receiver);
        match &receiver.shape {
            _ if class.is_some() => {}
            Shape::Object(lacking) => self.lacking(&lacking.name, method),
            // What harmless code hands out is harmless too.
            Shape::Unknown(blamed)
                if blamed.split_once("=>").is_some_and(|(class, own)| standard::is_harmless(class, own)) =>
            {
                self.targets.push(Target::Standard { name: format!("{blamed}->{method}"), harmless: true });
            }
            _ => {
                self.needs.extend(self.place.needs_of(receiver));
                self.unknown(format!("{method} of a reference whose type is not known"), None);
            }
        }
        class
    }

    /// The class constructors that run when a class is first used.
    fn load(&mut self, class: &Type) {
        let Some(class) = self.place.index.class_of(class) else { return };
        let loaded = self.place.class().map(Class::lineage).unwrap_or_default();
        for class in class.lineage().into_iter().take_while(|class| !loaded.contains(class)) {
            if class.is_standard() {
                return if class.is_interface() {
                } else {
                    self.standard(class.name(), CLASS_CONSTRUCTOR)
                };
            }
            self.targets.extend(class.own_implementation(CLASS_CONSTRUCTOR).map(Target::Procedure));
            if let Some(name) = class.superclass_name().filter(|_| class.superclass().is_none()) {
                self.lacking(name, CLASS_CONSTRUCTOR);
            }
        }
    }

    /// The methods through which SAP's harmless code may call a new object back, such as the text of an exception.
    fn callbacks(&mut self, class: &Type) {
        let lineage = self.place.index.class_of(class).map(Class::lineage).unwrap_or_default();
        let is_callback = |own: &Procedure| {
            let name = own.class().map(|class| class.first_name(own.name())).unwrap_or_default();
            name.split_once('~').is_some_and(|(of, own)| standard::is_harmless(of, own))
        };
        let own = lineage.into_iter().filter(|class| !class.is_standard()).flat_map(Class::procedures);
        self.targets.extend(own.filter(is_callback).map(Target::Procedure));
    }

    fn function(&mut self, name: &str, implicit: &mut Self) {
        let index = self.place.index;
        match index.functions.get(name).map(|&id| index.procedure(id)) {
            Some(function) if !function.is_standard() => self.enter(function, implicit),
            None if !standard::is_listed(name) => {
                self.unknown(format!("{name}, which was not read"), ObjectName::new(name).ok().map(Need::Function));
            }
            _ => {
                self.targets.push(Target::Standard { name: name.to_owned(), harmless: standard::is_harmless(name, "") })
            }
        }
    }

    fn form(&mut self, name: &str, program: Option<&str>, implicit: &mut Self) {
        match self.place.form(name, program) {
            Some(form) if form.is_standard() => {
                self.targets.push(Target::Standard { name: name.into(), harmless: false })
            }
            Some(form) => self.enter(form, implicit),
            None => {
                let index = self.place.index;
                let unit =
                    program.map_or(Some(self.place.unit()), |name| Some(&index.units[*index.programs.get(name)?]));
                self.needs.extend(unit.into_iter().flat_map(|unit| unit.missing.clone()));
                let program = program.filter(|_| unit.is_none()).and_then(|name| ObjectName::new(name).ok());
                let need = program.map(|name| Need::Source(Object { kind: ObjectKind::Program, name }));
                self.unknown(format!("the subroutine {name}, which was not read"), need);
            }
        }
    }

    /// Calls a subroutine or a function module. From outside, that loads its program first.
    fn enter(&mut self, procedure: Procedure<'p>, implicit: &mut Self) {
        self.targets.push(Target::Procedure(procedure));
        let (index, unit): (_, &Unit) = (self.place.index, procedure.first().unit());
        if std::ptr::eq(unit, self.place.unit()) {
            return;
        }
        implicit.targets.extend(unit.loads.iter().map(|&id| Target::Procedure(index.procedure(id))));
        for need in unit.missing.iter().filter(|need| !index.absent.contains(need)) {
            implicit.unknown(format!("the include {}, which was not read", need.name()), Some(need.clone()));
        }
    }

    fn handlers(&mut self, event: &str) {
        let index = self.place.index;
        let all = index.handlers.get_or_init(|| {
            let mut all: HashMap<String, Vec<usize>> = HashMap::new();
            for procedure in index.customer_procedures() {
                let Some(method) = procedure.method() else { continue };
                let Some((event, class)) = &method.signature().event else { continue };
                let declared = method.place().resolve_class(class).and_then(|class| class.method(event));
                all.entry(last_name(declared.map_or(event, |own| own.name())).into()).or_default().push(procedure.id);
            }
            all
        });
        self.targets.extend(all.get(event).into_iter().flatten().map(|&id| Target::Procedure(index.procedure(id))));
    }

    fn lacking(&mut self, class: &str, method: &str) {
        if standard::is_harmless(class, method) || standard::is_listed(class) {
            return self.standard(class, method);
        }
        self.unknown(format!("{class}, which was not read"), Need::class(class));
    }

    fn standard(&mut self, class: &str, method: &str) {
        self.targets.push(Target::Standard {
            name: format!("{class}=>{method}"),
            harmless: standard::is_harmless(class, method),
        });
    }

    fn unknown(&mut self, why: String, need: Option<Need>) {
        self.targets.push(Target::Unknown(why));
        self.needs.extend(need);
    }
}
