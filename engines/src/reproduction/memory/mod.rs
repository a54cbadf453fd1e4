//! What the dump shows of the program's data, wherever it shows it.
//!
//! A frame lists only its parameters and what the code near its statement uses. But one value is often listed under
//! another name: in the caller that passed it, behind a second reference, or as the row at which a loop stood. So the
//! memory holds facts by the spot where they are shown, and links between spots that hold the same value.

mod cells;
mod conditions;
mod frame;
mod links;
mod rows;
mod seen;

use std::collections::{BTreeMap, HashMap};

use abap::dump::{Target, Value};
use abap::semantics::{Place, Shape, Type, VariableKind};
use abap::syntax::Expr;

pub(super) use self::cells::is_number;
pub use self::cells::{Field, fields};
pub use self::frame::shown;
use self::rows::Rows;
pub(super) use self::seen::{Fact, Seen};
use super::stack::{Stack, short};

pub(super) struct Memory<'p> {
    pub stack: &'p Stack<'p>,
    facts: BTreeMap<Spot, Fact>,
    types: HashMap<Spot, Type>,
    links: HashMap<Spot, Vec<Spot>>,
    rows: HashMap<Spot, Rows>,
    /// For the text of a bound reference, where it is shown.
    holders: HashMap<String, Vec<Spot>>,
}

/// A path such as `ME->ROW-PRICE` in one run. Global data and static attributes belong to no run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Spot {
    run: Option<usize>,
    path: String,
}

const MOST_SPOTS: usize = 200;

impl<'p> Memory<'p> {
    pub fn of(stack: &'p Stack<'p>) -> Self {
        let (facts, types, links, rows, holders) = Default::default();
        let mut memory = Self { stack, facts, types, links, rows, holders };
        let mut structures = Vec::new();
        for (run, frame) in stack.frames().filter_map(|(index, run)| Some((index, run.frame?))) {
            // The line of a table with a header line has the table's name, so the rows come first.
            let (bodies, others): (Vec<_>, Vec<_>) = frame.variables.iter().partition(|it| it.name.ends_with("[]"));
            for variable in bodies.into_iter().chain(others).filter(|variable| variable.value != Value::NotAssigned) {
                let fact = Fact { value: variable.value.clone(), hex: frame.hex.get(&variable.name).cloned() };
                let spot = memory.spot(run, &variable.name);
                if let Some(declared) = stack.runs[run].procedure.variable(variable.name.trim_start_matches("ME->")) {
                    memory.types.insert(spot.clone(), declared.ty());
                    structures.push((spot.clone(), fact.clone(), declared.ty()));
                }
                memory.learn(spot, fact);
            }
        }
        for (spot, fact, ty) in structures {
            for (path, part) in memory.parts_of(&fact, &ty) {
                memory.learn(spot.part("-", &path), part);
            }
        }
        // Each of these asks what those before it have found.
        for step in [Self::link_run, Self::link_rows, Self::learn_conditions] {
            (0..stack.runs.len()).for_each(|run| step(&mut memory, run));
        }
        memory
    }

    /// A variable of the run's procedure, or anything else that its code can name.
    pub fn variable(&self, run: usize, path: &str) -> Seen {
        self.seen(vec![self.spot(run, path)], None)
    }

    /// What a parameter held when the call began, as far as that is still to be seen.
    pub fn parameter(&self, run: usize, name: &str, is_overwritten: bool) -> Seen {
        let own = self.variable(run, name);
        let caller = self.stack.runs[run].caller.as_ref().filter(|_| is_overwritten);
        let given = caller.and_then(|(caller, call)| Some(self.expression(*caller, call.place, call.argument(name)?)));
        let given = given.and_then(|given| given.fact).filter(|fact| !matches!(fact.value, Value::Reference(_)));
        Seen { fact: given.or(own.fact), spots: own.spots }
    }

    pub fn expression(&self, run: usize, place: Place, expression: &Expr) -> Seen {
        match links::constant(place, expression) {
            Some(value) => Seen::of(value),
            None => expression.path().map(|path| self.variable(run, &path)).unwrap_or_default(),
        }
    }

    /// The components of a structure of this type, in order.
    pub fn components<'t>(&self, whole: &Seen, ty: &'t Type) -> Vec<(&'t str, &'t Type, Seen)> {
        let Shape::Structure(components) = &ty.shape else { return Vec::new() };
        let parts = whole.fact.as_ref().map(|fact| self.parts_of(fact, ty)).unwrap_or_default();
        let component = |name: &str| {
            let cell = parts.iter().find(|(path, _)| path == name).map(|(_, fact)| fact.clone());
            self.seen(whole.parts("-", name), cell)
        };
        components.iter().map(|(name, ty)| (name.as_str(), ty, component(name))).collect()
    }

    /// The components that are shown by name, for a structure whose type is not known.
    pub fn named_components(&self, whole: &Seen) -> Vec<(String, Seen)> {
        let below = whole.parts("-", "").into_iter().flat_map(|start| {
            let spots = self.facts.range(start.clone()..).map(|(spot, _)| spot);
            spots.map_while(move |spot| spot.path.strip_prefix(&start.path).filter(|_| spot.run == start.run))
        });
        let is_name = |name: &&str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        let mut names: Vec<&str> = below.filter_map(|path| path.split('-').next()).filter(is_name).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(|name| (name.to_owned(), self.seen(whole.parts("-", name), None))).collect()
    }

    pub fn attribute(&self, object: &Seen, name: &str) -> Seen {
        self.seen(object.parts("->", short(name)), None)
    }

    pub fn static_attribute(&self, class: &str, name: &str) -> Seen {
        self.seen(vec![Spot { run: None, path: format!("{class}=>{}", short(name)) }], None)
    }

    /// What a method of the object gave back in this parameter.
    pub fn answer(&self, object: &Seen, method: &str, parameter: &str) -> Seen {
        self.attribute(object, &links::answer(method, parameter))
    }

    /// What a data reference points at.
    pub fn referenced(&self, reference: &Seen) -> Seen {
        self.seen(reference.parts("->", "*"), None)
    }

    /// The types under which the code knows it, nearest first.
    pub fn types(&self, seen: &Seen) -> Vec<&Type> {
        seen.spots.iter().filter_map(|spot| self.types.get(spot)).collect()
    }

    /// Follows the links from these spots. What is shown right there counts first, then `cell`, then the rest.
    fn seen(&self, mut spots: Vec<Spot>, cell: Option<Fact>) -> Seen {
        let mut fact = spots.iter().find_map(|spot| self.facts.get(spot)).cloned().or(cell);
        let (mut next, mut has_holders) = (0, false);
        loop {
            let mut linked = Vec::from_iter(spots.get(next).and_then(|spot| self.links.get(spot)));
            if let (Some(Fact { value: Value::Reference(text), .. }), false) = (&fact, has_holders) {
                linked.extend(self.holders.get(text));
                has_holders = true;
            }
            for spot in linked.into_iter().flatten() {
                let shown = self.facts.get(spot);
                let is_reference = |fact: &Fact| matches!(fact.value, Value::Reference(_));
                let points_elsewhere = fact.as_ref().zip(shown).is_some_and(|(a, b)| is_reference(a) && a != b);
                if !points_elsewhere && spots.len() < MOST_SPOTS && !spots.contains(spot) {
                    fact = fact.or_else(|| shown.cloned());
                    spots.push(spot.clone());
                }
            }
            next += 1;
            if next >= spots.len() {
                return Seen { fact, spots };
            }
        }
    }

    fn learn(&mut self, spot: Spot, fact: Fact) {
        if let Value::Reference(text) = &fact.value
            && Target::of(text).is_some()
        {
            self.holders.entry(text.clone()).or_default().push(spot.clone());
        }
        self.facts.entry(spot).or_insert(fact);
    }

    /// Each field of a structure by its path, and each nested structure too.
    fn parts_of(&self, whole: &Fact, ty: &Type) -> Vec<(String, Fact)> {
        let (Value::Structure { components, complete }, Shape::Structure(declared)) = (&whole.value, &ty.shape) else {
            return Vec::new();
        };
        let fields = cells::leading_fields(components, ty, *complete).unwrap_or_default();
        let nested = declared.iter().filter(|(_, ty)| matches!(ty.shape, Shape::Structure(_))).map(|(name, _)| {
            let inside = fields.iter().filter(|field| field.path.split('-').next() == Some(name));
            let components = inside.map(|field| field.text.clone()).collect();
            (name.clone(), Value::Structure { components, complete: true })
        });
        let leaves = fields.iter().map(|field| (field.path.clone(), self.cell(&field.text, field.ty)));
        leaves.chain(nested).map(|(path, value)| (path, Fact { value, hex: None })).collect()
    }

    /// The value that is printed as this text inside a structure, or as a row.
    pub fn cell(&self, text: &str, ty: &Type) -> Value {
        let is_any = matches!(ty.shape, Shape::Unknown(_) | Shape::Generic);
        let lines = text.strip_prefix("Table").and_then(|rest| rest.split_once('[')).map(|(_, size)| size);
        match (&ty.shape, lines) {
            (Shape::Object(_) | Shape::Data(_), _) => Value::Reference(text.to_owned()),
            (shape, Some(size)) if is_any || matches!(shape, Shape::Table(_)) => {
                let lines = size.split('x').next().and_then(|lines| lines.parse().ok()).unwrap_or(0);
                self.stack.dump.table(text).cloned().unwrap_or(Value::Table { lines, rows: Vec::new() })
            }
            _ if is_any && (text.starts_with("{O:") || text.starts_with("{A:")) => Value::Reference(text.to_owned()),
            _ => Value::Text(text.to_owned()),
        }
    }

    /// One spelling for the many that a dump and the code have: `MV_A`, `ME->MV_A`, `ME->ZIF_X~MV_A`.
    fn spot(&self, run: usize, path: &str) -> Spot {
        let procedure = self.stack.runs[run].procedure;
        let path = path.trim_end_matches("[]").replace("->*-", "->");
        let own = path.strip_prefix("ME->");
        let inside = own.unwrap_or(&path);
        let (root, rest) = inside.split_at(inside.find('-').unwrap_or(inside.len()));
        let rest: String = rest.split_inclusive('>').map(short).collect();
        let variable = match root.split_once("=>") {
            Some((class, name)) => procedure.header().and_then(|it| it.resolve_class(class)?.attribute(name)),
            None if own.is_some() => procedure.class().and_then(|class| class.attribute(root)),
            None => procedure.variable(root),
        };
        let (run, root) = match variable.map(|variable| (variable.kind(), short(variable.name()), variable.class())) {
            Some((VariableKind::Attribute, name, _)) => (Some(run), format!("ME->{name}")),
            Some((VariableKind::StaticAttribute, name, Some(class))) => (None, format!("{}=>{name}", class.name())),
            Some((VariableKind::Global, name, _)) => (None, name.to_owned()),
            _ if own.is_some() => (Some(run), format!("ME->{}", short(root))),
            _ => (Some(run), root.to_owned()),
        };
        Spot { run, path: root + &rest }
    }
}

impl Spot {
    fn part(&self, selector: &str, name: &str) -> Self {
        let path = match self.path.strip_suffix("->*") {
            Some(reference) if selector == "-" => format!("{reference}->{name}"),
            _ => format!("{}{selector}{name}", self.path),
        };
        Self { run: self.run, path }
    }
}
