//! Walks each unit's texts once, in the order in which SAP compiles them, and fills the index.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, LazyLock, OnceLock};

use super::index::{At, ClassData, Index, MethodData, Owner, ProcedureData, Text, Unit, last_name};
use super::macros::Macros;
use super::scope::{Collector, Declared, Level};
use super::{Need, ProcedureKind, Program};
use crate::syntax::{Expr, Kind, Signature, Slot, Statement, Tree};
use crate::{Include, Object, ObjectKind, ObjectName, Visibility};

static PRELUDE: LazyLock<Arc<Tree>> = LazyLock::new(|| Arc::new(Tree::parse(include_str!("prelude.abap"))));

const POOL_ORDER: [Include; 5] =
    [Include::Macros, Include::Definitions, Include::Implementations, Include::Main, Include::TestClasses];
const DEEPEST_INCLUDE: usize = 32;

pub(super) fn index(program: &Program) -> Index {
    let mut index = Index { absent: &program.absent - &program.unread, ..Index::default() };
    let mut walk = UnitWalk::new(program, &mut index, None);
    for (name, tree) in [("ABAP", &*PRELUDE)].into_iter().chain(program.dictionary.iter().map(|(n, t)| (&**n, t))) {
        let Ok(name) = ObjectName::new(name.trim_start_matches('%')) else { continue };
        walk.text(&Object { kind: ObjectKind::ProgramInclude, name }, Include::Main, tree, true);
    }
    index.text_of.clear();

    let mut groups: BTreeMap<&ObjectName, Vec<&Object>> = BTreeMap::new();
    let mut includes = Vec::new();
    for object in program.objects() {
        let is_report = |tree: &Tree| tree.statements().iter().any(|s| matches!(s.kind, Kind::Report | Kind::Include));
        match &object.kind {
            ObjectKind::FunctionModule { group } | ObjectKind::GroupInclude { group } => {
                groups.entry(group).or_default().push(object);
            }
            ObjectKind::Program if !program.tree(object, Include::Main).is_some_and(is_report) => includes.push(object),
            ObjectKind::ProgramInclude => includes.push(object),
            _ => UnitWalk::new(program, &mut index, None).root(object),
        }
    }
    for (group, members) in groups {
        UnitWalk::new(program, &mut index, Some(group)).group(group, &members);
    }
    for include in includes {
        if !index.text_of.contains_key(&(include.clone(), Include::Main)) {
            UnitWalk::new(program, &mut index, None).root(include);
        }
    }
    index
}

/// The walk through one unit.
struct UnitWalk<'a> {
    program: &'a Program,
    index: &'a mut Index,
    group: Option<&'a ObjectName>,
    unit: usize,
    seen: HashSet<Object>,
    depth: usize,
    macros: Macros,
    collector: Collector,
    class: Option<usize>,
    /// Set inside a definition.
    section: Option<Visibility>,
    procedure: Option<usize>,
}

impl<'a> UnitWalk<'a> {
    fn new(program: &'a Program, index: &'a mut Index, group: Option<&'a ObjectName>) -> Self {
        let (unit, seen, macros, collector) =
            (index.units.len(), HashSet::new(), Macros::default(), Collector::default());
        index.units.push(Unit::default());
        Self {
            program,
            index,
            group,
            unit,
            seen,
            depth: 0,
            macros,
            collector,
            class: None,
            section: None,
            procedure: None,
        }
    }

    fn root(&mut self, object: &Object) {
        self.index.units[self.unit].is_class_pool = !object.is_procedural();
        if object.is_procedural() {
            self.index.programs.insert(object.name.to_string(), self.unit);
        }
        self.object(object);
    }

    fn group(&mut self, group: &ObjectName, members: &[&Object]) {
        self.index.programs.insert(group.function_pool(), self.unit);
        self.include(&group.function_pool());
        self.include(&group.group_include("TOP"));
        members.iter().for_each(|member| self.object(member));
    }

    fn include(&mut self, name: &str) {
        let Ok(name) = ObjectName::new(name) else { return };
        let own = self.group.filter(|group| {
            name.as_str() == group.function_pool() || name.as_str().starts_with(&group.group_include(""))
        });
        // SAP generates the include that lists a group's function modules.
        if own.is_some_and(|group| name.as_str() == group.group_include("UXX")) {
            return;
        }
        let kind = own.map_or(ObjectKind::ProgramInclude, |group| ObjectKind::GroupInclude { group: group.clone() });
        let wanted = Object { kind, name: name.clone() };
        let choices = [wanted.clone(), Object { kind: ObjectKind::Program, name }];
        match choices.iter().find(|object| self.program.objects.contains_key(object)) {
            Some(object) if self.depth < DEEPEST_INCLUDE => self.object(object),
            _ => self.index.units[self.unit].missing.push(Need::Source(wanted)),
        }
    }

    fn object(&mut self, object: &Object) {
        let parsed = &self.program.objects[object];
        if !self.seen.insert(object.clone()) {
            return;
        }
        self.depth += 1;
        for (include, tree) in POOL_ORDER.into_iter().filter_map(|include| Some((include, parsed.trees.get(&include)?)))
        {
            self.text(object, include, tree, parsed.is_standard);
        }
        self.depth -= 1;
    }

    fn text(&mut self, object: &Object, include: Include, tree: &Arc<Tree>, is_standard: bool) {
        let text = self.index.texts.len();
        self.index.text_of.entry((object.clone(), include)).or_insert(text);
        let (object, owners, expansions) = (object.clone(), Vec::new(), HashMap::new());
        let unit = self.unit;
        self.index.texts.push(Text { object, include, tree: tree.clone(), is_standard, unit, owners, expansions });
        for (number, statement) in tree.statements().iter().enumerate() {
            let at = At { text, statement: number };
            let expansion = self.macros.read(statement, tree.source());
            let parts = expansion.as_ref().map_or(std::slice::from_ref(statement), Tree::statements);
            let is_header = self.open(at, statement, tree, parts);
            self.own(at, is_header || statement.kind.ends_procedure());
            parts.iter().for_each(|part| self.declare(at, part));
            self.index.texts[text].expansions.extend(expansion.map(|expansion| (number, expansion)));
            match statement.kind {
                Kind::Include => self.include(statement.name().unwrap_or_default()),
                Kind::EndClass | Kind::EndInterface => (self.class, self.section, self.procedure) = (None, None, None),
                kind if kind.ends_procedure() => self.procedure = None,
                _ => {}
            }
        }
        if self.depth <= 1 {
            (self.class, self.section, self.procedure) = (None, None, None);
            self.collector = Collector::default();
        }
    }

    /// Opens what the statement opens, and says whether it is the header of a procedure.
    fn open(&mut self, at: At, statement: &Statement, tree: &Tree, parts: &[Statement]) -> bool {
        let name = statement.name().unwrap_or_default();
        let (kind, name) = match statement.kind {
            Kind::Method => (ProcedureKind::Method, name.to_owned()),
            Kind::Form => (ProcedureKind::Form, name.to_owned()),
            Kind::Function => (ProcedureKind::Function, name.to_owned()),
            Kind::Module => (ProcedureKind::Module, name.to_owned()),
            Kind::Event => (ProcedureKind::Event, statement.normal()),
            Kind::ClassDefinition | Kind::Interface | Kind::ClassImplementation => {
                self.open_class(at, statement);
                return false;
            }
            _ => {
                let runs = parts.iter().any(|part| !part.kind.is_declaration() && part.kind != Kind::Include);
                if runs && self.procedure.is_none() && self.class.is_none() {
                    self.open_procedure(at, ProcedureKind::Event, "START-OF-SELECTION".into(), None);
                }
                return false;
            }
        };
        let own = statement.signature().map(|own| commented_signature(statement, tree).unwrap_or_else(|| own.clone()));
        self.open_procedure(at, kind, name, own.map(|signature| method(at, Visibility::Public, signature)));
        true
    }

    fn open_class(&mut self, at: At, statement: &Statement) {
        let id = self.class_named(statement.name().unwrap_or_default(), at);
        let is_definition = statement.kind != Kind::ClassImplementation;
        if is_definition {
            self.index.classes[id].header = at;
        }
        (self.class, self.section, self.procedure) = (Some(id), is_definition.then_some(Visibility::Public), None);
    }

    fn class_named(&mut self, name: &str, header: At) -> usize {
        let Index { units, classes, global_classes, texts, .. } = &mut *self.index;
        *units[self.unit].classes.entry(name.to_owned()).or_insert_with(|| {
            let object = &texts[header.text].object;
            if !object.is_procedural() && object.name.as_str() == name {
                global_classes.insert(name.to_owned(), classes.len());
            }
            classes.push(ClassData::new(name, header));
            classes.len() - 1
        })
    }

    fn open_procedure(&mut self, at: At, kind: ProcedureKind, name: String, own_method: Option<MethodData>) {
        let (id, index) = (self.index.procedures.len(), &mut *self.index);
        match (kind, self.class) {
            (ProcedureKind::Method, Some(class)) => {
                index.classes[class].procedures.push(id);
                let aliased = index.classes[class].aliases.get(&name).unwrap_or(&name);
                index.methods_named.entry(last_name(aliased).to_owned()).or_default().push(id);
            }
            (ProcedureKind::Form, _) => drop(index.units[self.unit].forms.insert(name.clone(), id)),
            (ProcedureKind::Function, _) => drop(index.functions.insert(name.clone(), id)),
            _ if name == "LOAD-OF-PROGRAM" => index.units[self.unit].loads.push(id),
            _ => {}
        }
        let (scope, summary, flow, pointers) = Default::default();
        let body = Vec::new();
        index.procedures.push(ProcedureData {
            name,
            kind,
            first: at,
            last: at,
            body,
            own_method,
            scope,
            summary,
            flow,
            pointers,
        });
        self.procedure = Some(id);
    }

    fn own(&mut self, at: At, is_frame: bool) {
        let mut owner = Owner { class: self.class, procedure: self.procedure, position: None };
        if let Some(procedure) = self.procedure.map(|id| &mut self.index.procedures[id]) {
            procedure.last = if at.text == procedure.first.text { at } else { procedure.last };
            if !is_frame {
                owner.position = Some(procedure.body.len());
                procedure.body.push(at);
            }
        }
        self.index.texts[at.text].owners.push(owner);
    }

    /// What event blocks and dialog modules declare is global. The other procedures are read on first use.
    fn declare(&mut self, at: At, statement: &Statement) {
        let friends = statement.all(Slot::Friend).filter_map(Expr::name).map(str::to_owned);
        if let Some(name) = statement.name().filter(|_| statement.get(Slot::Friend).is_some()) {
            let id = self.class_named(name, at);
            self.index.classes[id].friends.extend(friends);
        }
        let (Some(class), Some(visibility)) = (self.class, self.section) else {
            if self.procedure.is_none_or(|id| !self.index.procedures[id].kind.has_locals()) {
                self.collector.read(&mut self.index.units[self.unit].scope, at, statement, Level::Global);
            }
            return;
        };
        let class = &mut self.index.classes[class];
        let name = statement.name().unwrap_or_default().to_owned();
        match statement.kind {
            Kind::ClassDefinition | Kind::Interface | Kind::EndClass | Kind::EndInterface => return,
            Kind::Section => {
                let mut sections = [("PRIVATE", Visibility::Private), ("PROTECTED", Visibility::Protected)].into_iter();
                let closed = sections.find(|(word, _)| statement.has_addition(word));
                self.section = Some(closed.map_or(Visibility::Public, |(_, visibility)| visibility));
                return;
            }
            Kind::Interfaces => class.interfaces.push(name),
            Kind::Aliases => {
                class.aliases.extend(statement.get(Slot::Source).and_then(Expr::path).map(|to| (name, to)))
            }
            Kind::Methods | Kind::Events => {
                class.method_named.insert(name, class.methods.len());
                class.methods.extend(statement.signature().map(|signature| method(at, visibility, signature.clone())));
            }
            _ => self.collector.read(&mut class.scope, at, statement, Level::Member(visibility)),
        }
        class.members.push((visibility, at));
    }
}

impl ClassData {
    fn new(name: &str, header: At) -> Self {
        let (interfaces, friends, aliases, members, scope, methods, method_named, procedures) = Default::default();
        let (name, implementations) = (name.to_owned(), OnceLock::new());
        Self {
            name,
            header,
            interfaces,
            friends,
            aliases,
            members,
            scope,
            methods,
            method_named,
            procedures,
            implementations,
        }
    }
}

fn method(at: At, visibility: Visibility, signature: Signature) -> MethodData {
    let parameters = signature.parameters.iter().map(|parameter| Declared::parameter(at, parameter)).collect();
    MethodData { at, visibility, signature, parameters }
}

/// abapGit and older releases show a function module's signature as comments under its first statement.
fn commented_signature(header: &Statement, tree: &Tree) -> Option<Signature> {
    if header.kind != Kind::Function || !header.signature()?.parameters.is_empty() {
        return None;
    }
    // The text keeps its length, so that the spans of the typings stay true.
    let (start, end) = (header.span.start, header.span.end);
    let mut text = " ".repeat(start) + tree.text(start..end).trim_end_matches('.') + " ";
    let mut lines = tree.source()[end..].split_inclusive('\n');
    let blank = |line: &str| " ".repeat(line.len());
    text += &blank(lines.next()?);
    for line in lines.map_while(|line| line.strip_prefix("*\"")) {
        text += "  ";
        text += &if line.starts_with(['*', '-']) { blank(line) } else { line.to_owned() };
    }
    Tree::parse(&text).statements().first()?.signature().cloned()
}
