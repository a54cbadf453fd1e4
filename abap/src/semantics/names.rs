//! What a name means where it stands, and the type that a declaration spells.

use super::index::{DICTIONARY, Index, PRELUDE};
use super::scope::{Declared, Makeup, Member, NameTable, Scope};
use super::{Builtin, Class, Place, Shape, Table, Type, Variable, VariableKind};
use crate::Visibility;
use crate::syntax::{Expr, ExprKind, Typing, Wrapping};

/// Real types nest far less. The bound ends a cycle in source that does not compile.
pub(super) const DEEPEST: usize = 48;
const MOST_COMPONENTS: usize = 10_000;

impl<'p> Place<'p> {
    pub fn resolve_class(self, name: &str) -> Option<Class<'p>> {
        self.unit().classes.get(name).map(|&id| self.index.class(id)).or_else(|| self.index.global_class(name))
    }

    /// A type's name as it may stand after `TYPE`, such as `ZCL_A=>TY_ROW-PRICE`.
    pub fn resolve_type(self, name: &str) -> Type {
        Resolver { place: self, own: None, depth: 0 }.named(name, false)
    }

    /// `None` for what ABAP itself declares, such as `sy` and `abap_true`.
    pub fn variable_named(self, name: &str) -> Option<Variable<'p>> {
        let declared = self.data_named(name, None).filter(|declared| declared.at.text != PRELUDE)?;
        Some(Variable { index: self.index, declared })
    }

    /// The variable or attribute that a path lies in. What a data reference points at counts as the reference.
    pub fn variable(self, path: &Expr) -> Option<Variable<'p>> {
        match &path.kind {
            ExprKind::Name(name) | ExprKind::Inline(name) => self.variable_named(name),
            ExprKind::Static(class, name) => self.resolve_class(class)?.attribute(name),
            ExprKind::Attribute(reference, name) => match self.index.class_of(&self.type_of(reference)) {
                Some(class) => class.attribute(name),
                None => self.variable(reference),
            },
            _ => self.variable(path.ungrouped().base()?),
        }
    }

    /// `own` is the declaration that asks. It may use the outer meaning of its own name.
    pub(super) fn data_named(self, name: &str, own: Option<&Declared>) -> Option<&'p Declared> {
        let parameter = || Some(self.procedure()?.method()?.parameter(name)?.declared);
        self.lookup(name, own, |scope| &scope.data, &parameter)
    }

    fn lookup(
        self,
        name: &str,
        own: Option<&Declared>,
        names: fn(&Scope) -> &NameTable,
        parameter: &dyn Fn() -> Option<&'p Declared>,
    ) -> Option<&'p Declared> {
        let member = || {
            let class = self.class()?;
            let is_visible = |found: &&Declared| {
                found.visibility != Visibility::Private || self.index.place(found.at).class() == Some(class)
            };
            class.declared(name, names).filter(is_visible)
        };
        let levels: [&dyn Fn() -> Option<&'p Declared>; 5] = [
            &|| names(self.procedure()?.scope()).get(name),
            parameter,
            &member,
            &|| names(&self.unit().scope).get(name),
            &|| names(&self.index.units[DICTIONARY].scope).get(name),
        ];
        levels.into_iter().find_map(|level| level().filter(|&found| own.is_none_or(|own| !std::ptr::eq(own, found))))
    }
}

impl Index {
    pub(super) fn type_of_declared(&self, declared: &Declared, depth: usize) -> Type {
        if let Some(resolved) = declared.resolved.get() {
            return resolved.clone();
        }
        if depth > DEEPEST {
            return Type::unknown();
        }
        let place = self.place(declared.at);
        let mut resolved = Resolver { place, own: Some(declared), depth: depth + 1 }.makeup(&declared.makeup);
        if declared.kind.is_none() && place.procedure().is_none_or(|own| !own.kind().has_locals()) {
            let is_program_wide = place.class().is_none() && !std::ptr::eq(place.unit(), &self.units[DICTIONARY]);
            resolved.hidden =
                declared.visibility != Visibility::Public || is_program_wide && !place.unit().is_class_pool;
            resolved.name = Some(place.class().map_or(String::new(), |c| format!("{}=>", c.name())) + &declared.name);
        }
        declared.resolved.get_or_init(|| resolved).clone()
    }
}

pub(super) struct Resolver<'a> {
    pub place: Place<'a>,
    pub own: Option<&'a Declared>,
    pub depth: usize,
}

impl Resolver<'_> {
    fn makeup(&self, makeup: &Makeup) -> Type {
        match makeup {
            Makeup::Typed(typing) => self.typing(typing),
            Makeup::Rows(typing) => {
                let typed = typing.as_ref().map_or(Type::simple("ANY"), |typing| self.typing(typing));
                if typed.row().is_some() || typed.is_unknown() { typed } else { Type::table_of(typed) }
            }
            Makeup::Untyped => self.event_parameter().unwrap_or(Type::simple("ANY")),
            Makeup::Inline => self.own.map_or(Type::unknown(), |own| self.inline(&own.name)),
            Makeup::Structure { members, is_table } => {
                let structure = self.structure(members);
                if *is_table { Type::table_of(structure) } else { structure }
            }
        }
    }

    /// A handler's parameters take their types from the event.
    fn event_parameter(&self) -> Option<Type> {
        let ((event, owner), name) = (self.place.signature()?.event.as_ref()?, &self.own?.name);
        let class = self.place.resolve_class(owner);
        if name == "SENDER" {
            return Some(Type::instance(owner, class));
        }
        Some(self.declared(class?.method(event)?.parameter(name)?.declared))
    }

    fn structure(&self, members: &[Member]) -> Type {
        let mut components = Vec::new();
        for member in members {
            match member {
                Member::Component(name, makeup) => components.push((name.clone(), self.makeup(makeup))),
                Member::Included { typing, suffix } => {
                    let whole = self.typing(typing);
                    // Without all its components, nothing can be said of their order.
                    let Shape::Structure(included) = &whole.row().unwrap_or(&whole).shape else {
                        return whole.missing_part();
                    };
                    components.extend(included.iter().map(|(name, own)| (format!("{name}{suffix}"), own.clone())));
                }
            }
            if components.len() > MOST_COMPONENTS {
                return Type::unknown();
            }
        }
        Type::of(Shape::Structure(components.into()))
    }

    fn typing(&self, typing: &Typing) -> Type {
        let core = match typing.name.as_str() {
            "" => Type::simple("ANY"),
            name if typing.reference && !typing.like => self.reference_to(name),
            name if typing.reference => Type::reference(self.named(name, true)),
            name => self.sized(self.named(name, typing.like), typing),
        };
        match typing.wrapping {
            Wrapping::None => core,
            Wrapping::LineOf => core.line(),
            Wrapping::RangeOf => {
                let text = |length| Type::of(Shape::Elementary { kind: Builtin::C, length: Some(length), decimals: 0 });
                let row = [("SIGN", text(1)), ("OPTION", text(2)), ("LOW", core.clone()), ("HIGH", core)];
                Type::table_of(Type::of(Shape::Structure(row.map(|(name, own)| (name.to_owned(), own)).into())))
            }
            Wrapping::Table(access) => Type::of(Shape::Table(
                Table { row: core, access, key: typing.key.clone(), unique: typing.unique }.into(),
            )),
        }
    }

    /// Without a length, `c` is generic for a parameter or a field symbol, and one character for all else.
    fn sized(&self, core: Type, typing: &Typing) -> Type {
        let is_generic =
            |own: &Declared| matches!(own.kind, Some(VariableKind::Parameter(_))) || own.name.starts_with('<');
        match core.shape {
            Shape::Elementary { kind, length: None, .. } if kind.is_sized() && !self.own.is_some_and(is_generic) => {
                let is_stated = self.place.tree().text(typing.span.clone()).to_uppercase().contains("LENGTH");
                let length = typing.length.or((!is_stated).then_some(if kind == Builtin::P { 8 } else { 1 }));
                Type::of(Shape::Elementary { kind, length, decimals: typing.decimals.unwrap_or_default() })
            }
            _ => core,
        }
    }

    /// A name that the program lacks is taken for a class, as it mostly is.
    pub fn reference_to(&self, name: &str) -> Type {
        let class = self.place.resolve_class(name);
        match class.is_none().then(|| self.named(name, false)) {
            Some(data) if !data.is_unknown() || name.contains(['=', '-', '~']) => Type::reference(data),
            _ => Type::instance(name, class),
        }
    }

    /// `like` says that the name is that of a data object.
    pub fn named(&self, name: &str, like: bool) -> Type {
        let mut references = name.trim_end_matches("[]").split("->");
        let mut path = references.next().unwrap_or_default().split('-');
        let head = path.next().unwrap_or_default();
        let whole = if like { self.data(head) } else { None }.unwrap_or_else(|| self.single(head));
        let mut found = path.fold(whole, |whole, name| {
            let part = whole.part(name);
            let own = whole.name.filter(|_| part.name.is_none() && !like).map(|whole| format!("{whole}-{name}"));
            own.map_or(part.clone(), |name| Type { name: Some(name), hidden: whole.hidden, ..part })
        });
        for step in references {
            let mut path = step.split('-');
            found = self.behind(&found, path.next().unwrap_or_default());
            found = path.fold(found, |whole, name| whole.part(name));
        }
        found
    }

    pub fn data(&self, name: &str) -> Option<Type> {
        let class = self.place.class();
        let declared = match name.split_once("=>") {
            None if name == "ME" => return Some(Type::instance(class?.name(), class)),
            None if name == "SUPER" => return Some(Type::instance(class?.superclass_name()?, class?.superclass())),
            None => self.place.data_named(name, self.own)?,
            Some((class, name)) => self.place.resolve_class(class)?.attribute(name)?.declared,
        };
        Some(self.declared(declared))
    }

    /// The type of `reference->name`.
    pub fn behind(&self, reference: &Type, name: &str) -> Type {
        match (&reference.shape, self.place.index.class_of(reference)) {
            (Shape::Data(to), _) if name == "*" => (**to).clone(),
            (Shape::Data(to), _) => to.part(name),
            (_, Some(class)) => class.attribute(name).map_or(Type::unknown(), |found| self.declared(found.declared)),
            (Shape::Object(class), None) => Type::of(Shape::Unknown(format!("{}=>{name}", class.name))),
            _ => reference.missing_part(),
        }
    }

    fn single(&self, name: &str) -> Type {
        let types: fn(&Scope) -> &NameTable = |scope| &scope.types;
        let declared = || match name.split_once("=>") {
            Some((class, name)) => self.place.resolve_class(class)?.declared(name, types),
            None => self.place.lookup(name, self.own, types, &|| None),
        };
        let known = Type::predefined(name).or_else(|| Some(self.declared(declared()?))).or_else(|| by_convention(name));
        known.unwrap_or_else(|| Type {
            name: Some(name.to_owned()),
            ..Type::of(Shape::Unknown(name.replace('~', "=>")))
        })
    }

    pub fn declared(&self, declared: &Declared) -> Type {
        self.place.index.type_of_declared(declared, self.depth)
    }
}

/// SAP's data elements `CHAR10`, `NUMC5` and their kin are what their names say.
fn by_convention(name: &str) -> Option<Type> {
    let kinds = [("CHAR", Builtin::C), ("TEXT", Builtin::C), ("NUMC", Builtin::N), ("RAW", Builtin::X)];
    let (kind, length) =
        kinds.into_iter().find_map(|(start, kind)| Some((kind, name.strip_prefix(start)?.parse().ok()?)))?;
    Some(Type {
        name: Some(name.to_owned()),
        ..Type::of(Shape::Elementary { kind, length: Some(length), decimals: 0 })
    })
}
