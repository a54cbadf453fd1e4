//! Expressions: operands, calculations and conditions.

use std::ops::Range;

use super::{Argument, Call, Callee, Construct, Passing};

/// Two expressions are equal if they say the same, wherever they stand.
#[derive(Debug, Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ExprKind {
    Number(String),
    /// A literal without its quotes, or the fixed text of a template.
    Text(String),
    Name(String),
    /// `DATA(name)`, `FINAL(name)` or `FIELD-SYMBOL(<name>)`.
    Inline(String),
    /// A component of a table's row in a key or a `WHERE`, or a column in SQL.
    Column(String),
    /// `structure-name`
    Component(Box<Expr>, String),
    /// `reference->name`
    Attribute(Box<Expr>, String),
    /// `class=>name`
    Static(String, String),
    /// `reference->*`
    Deref(Box<Expr>),
    /// `table[ name = value ]`. An index is one argument without a name.
    Line {
        table: Box<Expr>,
        key: Vec<Argument>,
    },
    /// `table[]`
    Body(Box<Expr>),
    /// `of+offset(length)`
    Substring {
        of: Box<Expr>,
        offset: Option<Box<Expr>>,
        length: Option<Box<Expr>>,
    },
    Call(Box<Call>),
    Construct(Box<Construct>),
    Template(Vec<Expr>),
    /// The operands of `&&`.
    Concat(Vec<Expr>),
    Arithmetic(Operator, Box<Expr>, Box<Expr>),
    Negate(Box<Expr>),
    /// In brackets.
    Group(Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Is {
        operand: Box<Expr>,
        predicate: Predicate,
        negated: bool,
    },
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// The bounds of `BETWEEN`, the values after `IN`, or the operands of an SQL function or subquery.
    List(Vec<Expr>),
    /// What only the running program can name: `(name)`, or with a list inside `reference->(name)`.
    Dynamic(Box<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Div,
    Mod,
    Power,
    Bit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Between,
    In,
    /// `CS`, `CP`, `CO`, `LIKE` and their kin.
    Pattern,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Predicate {
    Initial,
    Bound,
    Assigned,
    Supplied,
    InstanceOf(String),
    Null,
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Expr {
    /// Itself, then all inside it, in the order of the source.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let (mut first, mut pending) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let next = first.take().or_else(|| pending.pop())?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    pub fn children(&self) -> Vec<&Self> {
        use ExprKind::*;
        match &self.kind {
            Number(_) | Text(_) | Name(_) | Inline(_) | Column(_) | Static(..) => Vec::new(),
            Component(one, _) | Attribute(one, _) | Deref(one) | Body(one) | Negate(one) | Group(one) => vec![one],
            Not(one) | Dynamic(one) | Is { operand: one, .. } => vec![one],
            Line { table, key } => [&**table].into_iter().chain(key.iter().map(|part| &part.value)).collect(),
            Substring { of, offset, length } => [of].into_iter().chain(offset).chain(length).map(|e| &**e).collect(),
            Call(call) => call.callee.operands().iter().chain(call.arguments.iter().map(|a| &a.value)).collect(),
            Construct(construct) => construct.parts.iter().filter_map(|part| part.value.as_ref()).collect(),
            Template(all) | Concat(all) | And(all) | Or(all) | List(all) => all.iter().collect(),
            Arithmetic(_, left, right) | Compare(_, left, right) => vec![left, right],
        }
    }

    pub fn ungrouped(&self) -> &Self {
        if let ExprKind::Group(inner) = &self.kind { inner.ungrouped() } else { self }
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.ungrouped() == other.ungrouped()
    }

    /// The name, if it is nothing more.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) | ExprKind::Inline(name) | ExprKind::Column(name) => Some(name),
            _ => None,
        }
    }

    /// The digits of a number, or the text of a literal.
    pub fn constant(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Number(text) | ExprKind::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn call(&self) -> Option<&Call> {
        if let ExprKind::Call(call) = &self.kind { Some(call) } else { None }
    }

    /// What it selects from: `row` of `row-price`, and `rows` of `rows[ 1 ]`.
    pub fn base(&self) -> Option<&Self> {
        use ExprKind::*;
        match &self.kind {
            Component(base, _) | Attribute(base, _) | Deref(base) | Body(base) => Some(base),
            Line { table: base, .. } | Substring { of: base, .. } => Some(base),
            _ => None,
        }
    }

    /// The data object that a path starts with: `ROW` of `row-price`, and `TOTAL` of `me->total` or `class=>total`.
    pub fn root(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) | ExprKind::Inline(name) | ExprKind::Static(_, name) => Some(name),
            ExprKind::Attribute(base, name) if base.name() == Some("ME") => Some(name),
            _ => self.base()?.root(),
        }
    }

    /// As a dump would name it. `None` if it holds a call, a table's line or an offset.
    pub fn path(&self) -> Option<String> {
        Some(match &self.kind {
            ExprKind::Name(name) | ExprKind::Inline(name) | ExprKind::Column(name) => name.clone(),
            ExprKind::Static(class, name) => format!("{class}=>{name}"),
            ExprKind::Component(base, name) => format!("{}-{name}", base.path()?),
            ExprKind::Attribute(base, name) => format!("{}->{name}", base.path()?),
            ExprKind::Deref(base) => format!("{}->*", base.path()?),
            ExprKind::Body(base) => base.path()?,
            _ => return None,
        })
    }

    /// Whether it stands for a place in memory, and not for a value that is worked out.
    pub fn is_data(&self) -> bool {
        match &self.kind {
            ExprKind::Name(_) | ExprKind::Inline(_) | ExprKind::Static(..) => true,
            ExprKind::Attribute(base, _) | ExprKind::Deref(base) => !matches!(base.kind, ExprKind::Column(_)),
            _ => self.base().is_some_and(Self::is_data),
        }
    }

    /// The data whose value it uses, each as its whole path.
    pub fn reads(&self) -> Vec<&Self> {
        let mut reads = Vec::new();
        self.collect_reads(&mut reads);
        reads
    }

    /// Whether it is `sy-subrc`, or all of `sy`.
    pub fn covers_subrc(&self) -> bool {
        matches!(self.path().as_deref(), Some("SY-SUBRC" | "SYST-SUBRC" | "SY" | "SYST"))
            || matches!(&self.kind, ExprKind::Substring { of, .. } if of.covers_subrc())
    }

    pub(super) fn collect_reads<'a>(&'a self, reads: &mut Vec<&'a Self>) {
        if self.is_data() {
            reads.extend(Some(self).filter(|_| !matches!(self.kind, ExprKind::Inline(_))));
            return self.collect_address_reads(reads);
        }
        let Some(call) = self.call() else {
            return self.children().into_iter().for_each(|child| child.collect_reads(reads));
        };
        let is_self = matches!(&call.callee, Callee::Method(own, _) if matches!(own.name(), Some("ME" | "SUPER")));
        call.callee.operands().iter().filter(|_| !is_self).for_each(|operand| operand.collect_reads(reads));
        for argument in &call.arguments {
            match argument.passing {
                Passing::Importing | Passing::Receiving => argument.value.collect_address_reads(reads),
                _ => argument.value.collect_reads(reads),
            }
        }
    }

    /// What is read to find the place: keys, offsets, and the references on the way.
    pub(super) fn collect_address_reads<'a>(&'a self, reads: &mut Vec<&'a Self>) {
        let mut children = self.children().into_iter();
        match (&self.kind, self.base()) {
            (ExprKind::Attribute(..), Some(base)) if base.name() == Some("ME") => return,
            (ExprKind::Attribute(..) | ExprKind::Deref(_), _) | (_, None) => {}
            (_, Some(_)) => children.next().into_iter().for_each(|base| base.collect_address_reads(reads)),
        }
        children.for_each(|child| child.collect_reads(reads));
    }

    /// The same with its first name read as a component of a table's row.
    pub(super) fn into_column(mut self) -> Self {
        self.make_column();
        self
    }

    fn make_column(&mut self) {
        use ExprKind::*;
        match (self.path().filter(|path| !path.contains('>')), &mut self.kind) {
            (Some(path), kind) => *kind = Column(path),
            (_, Component(base, _) | Attribute(base, _) | Deref(base) | Substring { of: base, .. }) => {
                base.make_column()
            }
            _ => {}
        }
    }

    /// Reads the left side of each comparison as a component, as `WHERE` does.
    pub(super) fn compare_columns(&mut self) {
        use ExprKind::*;
        match &mut self.kind {
            And(all) | Or(all) => all.iter_mut().for_each(Self::compare_columns),
            Not(inner) | Group(inner) => inner.compare_columns(),
            Compare(_, left, _) | Is { operand: left, .. } => left.make_column(),
            _ => {}
        }
    }
}
