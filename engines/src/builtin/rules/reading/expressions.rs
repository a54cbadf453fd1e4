//! Finds the operands of a statement at which it can fail, and takes assignments apart.

use abap::syntax::{Callee, Construct, Expr, ExprKind, Kind, Operator, Slot, Statement, Usage};

/// `target = value`, in any of its spellings.
pub struct Assignment<'a> {
    pub target: &'a Expr,
    pub value: &'a Expr,
    /// Whether it builds on its target's own value.
    pub accumulates: bool,
    /// What `total = total + term`, `total -= term` and `ADD term TO total` add or take away.
    pub term: Option<&'a Expr>,
}

impl<'a> Assignment<'a> {
    pub fn of(statement: &'a Statement) -> Option<Self> {
        let (target, value) = (statement.get(Slot::Target)?, statement.get(Slot::Source)?.ungrouped());
        matches!(statement.kind, Kind::Assign | Kind::Calculate).then_some(())?;
        let term = match &value.kind {
            _ if ["+=", "-=", "ADD", "SUBTRACT"].iter().any(|word| statement.has_addition(word)) => Some(value),
            ExprKind::Arithmetic(Operator::Add | Operator::Subtract, own, term) if is_same(own, target) => {
                Some(&**term)
            }
            ExprKind::Arithmetic(Operator::Add, term, own) if is_same(own, target) => Some(&**term),
            _ => None,
        };
        let accumulates = statement.reads().iter().any(|read| is_same(read, target));
        Some(Self { target, value, accumulates, term })
    }
}

/// The path of a variable, without a `me->` in front.
pub fn name(expr: &Expr) -> Option<String> {
    Some(expr.ungrouped().path()?.trim_start_matches("ME->").to_owned())
}

/// The last word of a path: `PRICE` of `row-price`.
pub fn last_name(expr: &Expr) -> Option<&str> {
    match &expr.ungrouped().kind {
        ExprKind::Component(_, name) | ExprKind::Attribute(_, name) | ExprKind::Static(_, name) => Some(name),
        _ => expr.ungrouped().name(),
    }
}

pub fn is_same(one: &Expr, other: &Expr) -> bool {
    one.same_as(other) || name(one).is_some_and(|own| Some(own) == name(other))
}

/// What a path selects from, or what a method is called on.
pub fn base(expr: &Expr) -> Option<&Expr> {
    match expr.call().map(|call| &call.callee) {
        Some(Callee::Method(reference, _)) => Some(reference),
        _ => expr.base(),
    }
}

/// Whether it is the subject, or a path that starts with it.
pub fn rests_on(expr: &Expr, subject: &Expr) -> bool {
    std::iter::successors(Some(expr), |expr| base(expr)).any(|part| is_same(part, subject))
}

/// The whole operands that need the subject. Testing it or pointing it elsewhere does not.
pub fn operands_on<'a>(statement: &'a Statement, subject: &Expr) -> Vec<&'a Expr> {
    fn collect<'a>(expr: &'a Expr, subject: &Expr, found: &mut Vec<&'a Expr>) {
        match &expr.kind {
            ExprKind::Is { operand, predicate: abap::syntax::Predicate::Assigned, .. } if is_same(operand, subject) => {
            }
            _ if rests_on(expr, subject) => found.push(expr),
            _ => expr.children().into_iter().for_each(|child| collect(child, subject, found)),
        }
    }
    let mut found = Vec::new();
    for operand in statement.operands.iter().filter(|operand| operand.usage != Usage::Bind) {
        collect(&operand.expr, subject, &mut found);
    }
    found
}

/// The field symbols that must be assigned, each once.
pub fn field_symbols(statement: &Statement) -> Vec<&Expr> {
    let is_symbol = |expr: &&Expr| matches!(&expr.kind, ExprKind::Name(name) if name.starts_with('<'));
    distinct(statement.expressions().filter(is_symbol).filter(|symbol| !operands_on(statement, symbol).is_empty()))
}

/// The references that it follows, each once.
pub fn references(statement: &Statement) -> Vec<&Expr> {
    let follows = |expr: &&Expr| matches!(expr.kind, ExprKind::Attribute(..) | ExprKind::Deref(_) | ExprKind::Call(_));
    let can_be_initial = |reference: &&Expr| {
        !matches!(reference.name(), Some("ME" | "SUPER"))
            && !reference.call().is_some_and(|call| matches!(call.callee, Callee::New(_)))
    };
    distinct(statement.expressions().filter(follows).filter_map(base).filter(can_be_initial))
}

/// Each division by anything but a literal, with its divisor. `DIVIDE` and `/=` have no expression for the quotient.
pub fn quotients(statement: &Statement) -> Vec<(&Expr, &Expr)> {
    let in_place =
        statement.get(Slot::Source).filter(|_| statement.has_addition("/=") || statement.has_addition("DIVIDE"));
    let written = statement.expressions().filter_map(|expr| match &expr.kind {
        ExprKind::Arithmetic(Operator::Divide | Operator::Div | Operator::Mod, _, divisor) => Some((expr, &**divisor)),
        _ => None,
    });
    let all = in_place.map(|divisor| (divisor, divisor)).into_iter().chain(written);
    all.filter(|(_, divisor)| divisor.constant().is_none()).collect()
}

pub fn is_cast(statement: &Statement) -> bool {
    statement.has_addition("?=")
        || statement.has_addition("? TO")
        || statement.expressions().any(|expr| construct(expr, "CAST").is_some())
}

pub fn is_calculation(statement: &Statement) -> bool {
    statement.kind == Kind::Calculate
        || ["+=", "-=", "*=", "/="].iter().any(|operator| statement.has_addition(operator))
        || statement.expressions().any(|expr| matches!(expr.kind, ExprKind::Arithmetic(..)))
}

pub fn has_operator(expr: &Expr, operators: &[Operator]) -> bool {
    expr.walk().any(|part| matches!(&part.kind, ExprKind::Arithmetic(operator, ..) if operators.contains(operator)))
}

/// Whether it calls anything but built-in functions.
pub fn calls_method(expr: &Expr) -> bool {
    expr.walk().filter_map(Expr::call).any(|call| !call.is_builtin())
}

/// The name of the built-in function that it is a call of.
pub fn function(expr: &Expr) -> Option<&str> {
    let call = expr.ungrouped().call().filter(|call| call.is_builtin())?;
    if let Callee::Own(name) = &call.callee { Some(name) } else { None }
}

/// `text` of `strlen( text )`, if it is a call of one of these functions.
pub fn argument_of<'a>(expr: &'a Expr, functions: &[&str]) -> Option<&'a Expr> {
    let call = expr.ungrouped().call().filter(|_| function(expr).is_some_and(|name| functions.contains(&name)))?;
    call.argument("VAL").or(call.arguments.first().map(|argument| &argument.value))
}

pub fn construct<'a>(expr: &'a Expr, operator: &str) -> Option<&'a Construct> {
    match &expr.kind {
        ExprKind::Construct(construct) if construct.operator == operator => Some(construct),
        _ => None,
    }
}

/// What stands inside `CONV` or `EXACT`, or else the expression itself.
pub fn unconverted(expr: &Expr) -> &Expr {
    let conversion = construct(expr.ungrouped(), "CONV").or(construct(expr.ungrouped(), "EXACT"));
    conversion.and_then(|conversion| conversion.parts.last()?.value.as_ref()).map_or(expr.ungrouped(), unconverted)
}

/// The parts of a condition that must all be true.
pub fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.ungrouped().kind {
        ExprKind::And(all) => all.iter().flat_map(conjuncts).collect(),
        _ => vec![condition.ungrouped()],
    }
}

pub fn contains(outer: &Expr, inner: &Expr) -> bool {
    outer.span.start <= inner.span.start && inner.span.end <= outer.span.end
}

pub fn distinct<'a>(all: impl Iterator<Item = &'a Expr>) -> Vec<&'a Expr> {
    all.fold(Vec::new(), |mut kept, expr| {
        if !kept.iter().any(|known| is_same(known, expr)) {
            kept.push(expr);
        }
        kept
    })
}
