//! The types of expressions, and of the variables that are declared inline.

use super::names::{DEEPEST, Resolver};
use super::{Builtin, Method, Place, Shape, Type, Variable};
use crate::syntax::{Argument, Call, Callee, Construct, Expr, ExprKind, Kind, Slot, Statement};

impl<'p> Place<'p> {
    /// The expression must be one of this statement's if it holds a `#`.
    pub fn type_of(self, expr: &Expr) -> Type {
        self.resolver().expr(expr)
    }

    pub(super) fn resolver(self) -> Resolver<'p> {
        Resolver { place: self, own: None, depth: 0 }
    }
}

impl<'p> Resolver<'p> {
    pub fn expr(&self, expr: &Expr) -> Type {
        let Some(inner) = self.deeper() else { return Type::unknown() };
        match &expr.kind {
            ExprKind::Number(_) => Type::simple("I"),
            ExprKind::Text(_) if self.place.text_of(expr).starts_with('`') => Type::simple("STRING"),
            ExprKind::Text(_) => Type::simple("C"),
            ExprKind::Template(_) | ExprKind::Concat(_) => Type::simple("STRING"),
            ExprKind::Name(name) | ExprKind::Inline(name) => inner.data(name).unwrap_or_else(Type::unknown),
            ExprKind::Static(class, name) => {
                inner.behind(&Type::instance(class, self.place.resolve_class(class)), name)
            }
            ExprKind::Component(whole, name) => inner.expr(whole).part(name),
            ExprKind::Attribute(reference, name) => inner.behind(&inner.expr(reference), name),
            ExprKind::Deref(reference) => inner.behind(&inner.expr(reference), "*"),
            ExprKind::Line { table, .. } => inner.expr(table).line(),
            ExprKind::Body(same) | ExprKind::Group(same) | ExprKind::Negate(same) => inner.expr(same),
            ExprKind::Substring { of, .. } => match inner.expr(of).builtin() {
                Some(Builtin::String) => Type::simple("STRING"),
                Some(Builtin::Xstring) => Type::simple("XSTRING"),
                Some(Builtin::X) => Type::simple("X"),
                _ => Type::simple("C"),
            },
            ExprKind::Arithmetic(_, left, right) => wider(inner.expr(left), inner.expr(right)),
            ExprKind::Call(call) => inner.result(call, expr),
            ExprKind::Construct(construct) => inner.constructed(construct, expr),
            ExprKind::Column(path) => {
                let table = self.place.get(Slot::Table).map(|table| inner.expr(table).line());
                let row = table.or_else(|| Some(inner.named(self.place.get(Slot::Database)?.name()?, false)));
                let names = path.split('-').filter(|&name| name != "TABLE_LINE");
                names.fold(row.unwrap_or_else(Type::unknown), |whole, name| whole.part(name))
            }
            _ => Type::unknown(),
        }
    }

    fn deeper(&self) -> Option<Self> {
        (self.depth < DEEPEST).then(|| Self { depth: self.depth + 1, ..*self })
    }

    fn result(&self, call: &Call, expr: &Expr) -> Type {
        let (receiver, name) = match &call.callee {
            Callee::New(_) => return self.created(call, expr),
            Callee::Method(receiver, name) => (self.expr(receiver), name),
            Callee::Static(class, name) => (Type::instance(class, self.place.resolve_class(class)), name),
            Callee::Own(name) if call.is_builtin() && self.method(call, expr).is_none() => {
                return self.builtin(name, call);
            }
            Callee::Own(name) => (self.data("ME").unwrap_or_else(Type::unknown), name),
            _ => return Type::unknown(),
        };
        let returning = self.place.index.class_of(&receiver).and_then(|class| class.method(name)?.returning());
        returning.map_or_else(|| self.behind(&receiver, name).missing_part(), |own| self.declared(own.declared))
    }

    fn builtin(&self, name: &str, call: &Call) -> Type {
        let counts = ["LEN", "LINES", "LINE_INDEX", "COUNT", "FIND", "NUMOFCHAR", "DISTANCE"];
        match name {
            "XSDBOOL" => self.named("ABAP_BOOL", false),
            "CONCAT_LINES_OF" => Type::simple("STRING"),
            "ROUND" | "RESCALE" => Type::simple("DECFLOAT34"),
            "SQRT" | "EXP" | "LOG" | "LOG10" | "SIN" | "COS" | "TAN" => Type::simple("F"),
            "ABS" | "CEIL" | "FLOOR" | "TRUNC" | "FRAC" | "SIGN" | "NMAX" | "NMIN" | "IPOW" => {
                call.arguments.first().map_or(Type::unknown(), |first| self.expr(&first.value))
            }
            _ if counts.iter().any(|part| name.contains(part)) => Type::simple("I"),
            _ => Type::simple("STRING"),
        }
    }

    fn constructed(&self, construct: &Construct, expr: &Expr) -> Type {
        let first = |word: &str| construct.parts.iter().find(|part| part.word == word)?.value.as_ref();
        let operand =
            || first("THEN").or(first("INIT")).or(first("")).map_or(Type::unknown(), |value| self.expr(value));
        match (construct.operator.as_str(), &construct.type_name) {
            ("CAST" | "REF", Some(name)) => self.reference_to(name),
            (_, Some(name)) => self.named(name, false),
            ("REF", None) => Type::reference(operand()),
            (_, None) => Some(self.expected(expr)).filter(|expected| !expected.is_unknown()).unwrap_or_else(operand),
        }
    }

    /// The declaration of what a call names, going by the static type of its receiver.
    pub fn method(&self, call: &Call, expr: &Expr) -> Option<Method<'p>> {
        let (place, index) = (self.place, self.place.index);
        match &call.callee {
            Callee::Own(name) | Callee::Event(name) => place.class()?.method(name),
            Callee::Method(receiver, name) => index.class_of(&self.expr(receiver))?.method(name),
            Callee::Static(class, name) => place.resolve_class(class)?.method(name),
            Callee::New(_) => index.class_of(&self.created(call, expr))?.method("CONSTRUCTOR"),
            Callee::Function(name) => index.procedure(*index.functions.get(name)?).method(),
            Callee::Form { name, program } => place.form(name, program.as_deref())?.method(),
            Callee::Dynamic(_) => None,
        }
    }

    pub fn created(&self, call: &Call, expr: &Expr) -> Type {
        match &call.callee {
            Callee::New(Some(name)) => self.reference_to(name),
            _ => self.expected(expr),
        }
    }

    /// The type that the position of an expression asks for.
    fn expected(&self, expr: &Expr) -> Type {
        let Some(inner) = self.deeper() else { return Type::unknown() };
        for statement in self.place.parts() {
            for operand in &statement.operands {
                match parent_of(&operand.expr, expr) {
                    _ if std::ptr::eq(&operand.expr, expr) => return inner.expected_by(statement, operand.slot),
                    Some(parent) => return inner.expected_in(parent, expr),
                    None => {}
                }
            }
        }
        Type::unknown()
    }

    fn expected_by(&self, statement: &Statement, slot: Slot) -> Type {
        let of = |slot| {
            let declared = statement.get(slot).filter(|operand| !matches!(operand.kind, ExprKind::Inline(_)));
            declared.map_or(Type::unknown(), |operand| self.expr(operand))
        };
        match (statement.kind, slot) {
            (Kind::Assign, Slot::Source) | (Kind::CreateObject, Slot::Call) => of(Slot::Target),
            (Kind::Append | Kind::Insert, Slot::Source) if statement.has_addition("LINES OF") => of(Slot::Table),
            (Kind::Append | Kind::Insert | Kind::Modify | Kind::Collect, Slot::Source) => of(Slot::Table).line(),
            (Kind::Return, _) => {
                let returning = self.place.procedure().and_then(|own| own.method()?.returning());
                returning.map_or(Type::unknown(), |returning| self.declared(returning.declared))
            }
            _ => Type::unknown(),
        }
    }

    fn expected_in(&self, parent: &Expr, expr: &Expr) -> Type {
        let is_it = |value: &Expr| std::ptr::eq(value, expr);
        match &parent.kind {
            ExprKind::Group(_) => self.expected(parent),
            ExprKind::Call(call) => {
                let argument = call.arguments.iter().find(|argument| is_it(&argument.value));
                let parameter = argument.and_then(|argument| self.method(call, parent)?.parameter_for(call, argument));
                parameter.map_or(Type::unknown(), |parameter| self.declared(parameter.declared))
            }
            ExprKind::Construct(construct) => {
                let whole =
                    construct.type_name.as_ref().map_or_else(|| self.expected(parent), |name| self.named(name, false));
                let is_row = matches!(&expr.kind, ExprKind::Construct(inner) if inner.operator.is_empty());
                let part = construct.parts.iter().find(|part| part.value.as_ref().is_some_and(is_it));
                match part.map(|part| (part.word, &part.name)) {
                    _ if is_row => whole.line(),
                    Some(("", Some(name))) => name.split('-').fold(whole, |whole, name| whole.part(name)),
                    Some(("THEN" | "ELSE" | "BASE" | "DEFAULT", _)) => whole,
                    Some(("", None)) if construct.operator.is_empty() => whole,
                    _ => Type::unknown(),
                }
            }
            _ => Type::unknown(),
        }
    }

    /// The type that this statement gives to a variable that it declares.
    pub fn inline(&self, name: &str) -> Type {
        let resolver = Self { own: None, ..*self };
        let is_it = |expr: &Expr| matches!(&expr.kind, ExprKind::Inline(own) if own == name);
        for statement in self.place.parts() {
            if let Some(operand) = statement.operands.iter().find(|operand| is_it(&operand.expr)) {
                return resolver.filled_by(statement, operand.slot).unwrap_or_else(Type::unknown);
            }
            for expr in statement.expressions() {
                match &expr.kind {
                    _ if is_it(expr) => return resolver.expected(expr),
                    ExprKind::Construct(construct)
                        if construct.parts.iter().any(|part| part.declares() == Some(name)) =>
                    {
                        return resolver.helper(construct, name).unwrap_or_else(Type::unknown);
                    }
                    _ => {}
                }
            }
        }
        Type::unknown()
    }

    fn helper(&self, construct: &Construct, name: &str) -> Option<Type> {
        let mut from = construct.parts.iter().skip_while(|part| part.declares() != Some(name));
        let own = from.next()?;
        Some(match &own.value {
            Some(value) => self.expr(value),
            None if own.word == "INDEX INTO" => Type::simple("I"),
            None => self.expr(from.next().filter(|next| next.word == "IN")?.value.as_ref()?).line(),
        })
    }

    fn filled_by(&self, statement: &Statement, slot: Slot) -> Option<Type> {
        let of = |slot| statement.get(slot).map(|operand| self.expr(operand));
        let has = |words| statement.has_addition(words);
        Some(match statement.kind {
            Kind::Assign => of(Slot::Source)?,
            Kind::AssignField if has("COMPONENT") || has("CASTING") => Type::simple("ANY"),
            Kind::AssignField => of(Slot::Source)?,
            Kind::GetReference => Type::reference(of(Slot::Source)?),
            Kind::Catch if statement.all(Slot::Class).count() > 1 => self.reference_to("CX_ROOT"),
            Kind::Catch | Kind::When => self.reference_to(statement.get(Slot::Class)?.name()?),
            Kind::Select => self.selected(statement),
            Kind::Split if has("INTO TABLE") => self.named("STRING_TABLE", false),
            Kind::Split | Kind::Concatenate | Kind::Message => Type::simple("STRING"),
            Kind::Find | Kind::Replace | Kind::Describe if !has("RESULTS") && !has("SUBMATCHES") && !has("TYPE") => {
                Type::simple("I")
            }
            _ if has("REFERENCE INTO") => Type::reference(of(Slot::Table)?.line()),
            _ if matches!(slot, Slot::Into | Slot::Assigning) => of(Slot::Table)?.line(),
            _ => return None,
        })
    }
}

impl<'p> Method<'p> {
    /// The parameter that takes this argument of the call: by name, by position for a subroutine, or as the only one.
    pub fn parameter_for(self, call: &Call, argument: &Argument) -> Option<Variable<'p>> {
        match (&argument.name, &call.callee) {
            _ if argument.passing == crate::syntax::Passing::Exceptions => None,
            (Some(name), _) => self.parameter(name),
            (None, Callee::Form { .. }) => {
                self.parameters().get(call.arguments.iter().position(|own| std::ptr::eq(own, argument))?).copied()
            }
            (None, _) => self.unnamed(),
        }
    }
}

fn parent_of<'e>(root: &'e Expr, expr: &Expr) -> Option<&'e Expr> {
    let mut around = root
        .children()
        .into_iter()
        .filter(|child| child.span.start <= expr.span.start && expr.span.end <= child.span.end);
    around.find_map(|child| if std::ptr::eq(child, expr) { Some(root) } else { parent_of(child, expr) })
}

/// The type in which ABAP calculates with these two.
fn wider(left: Type, right: Type) -> Type {
    let order = [Builtin::Decfloat, Builtin::F, Builtin::P, Builtin::Int8];
    let widest = order.into_iter().find_map(|kind| [&left, &right].into_iter().find(|own| own.builtin() == Some(kind)));
    match widest {
        Some(widest) => widest.clone(),
        None if [&left, &right].iter().any(|own| !matches!(own.shape, Shape::Elementary { .. })) => Type::unknown(),
        None => Type::simple("I"),
    }
}
