//! Joins the rewritten texts into the trial class or the trial program.
//!
//! One class is copied as it is. With more than one, all become local classes, since a global class could not name a
//! local one in its signatures. With any procedural code, they become local classes of the program.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use abap::semantics::{Place, ProcedureKind};
use abap::syntax::{Kind, Slot, Statement, Tree};
use abap::{Include, Object, Source, Sources};

use super::extent::CopyScope;
use super::names::root;
use super::pools::Pool;
use super::rewrite::{Copying, opening};
use super::splices::Splices;
use super::{FencedCopy, StopInCopy, functions, signals};

/// A part of a text that can be moved: a class's definition, its implementation, or the declarations between those.
#[derive(Default)]
struct Movable {
    text: String,
    is_implementation: bool,
    is_test: bool,
    is_changed: bool,
    defines: Vec<String>,
    /// The names that must be defined before it.
    needs: HashSet<String>,
}

#[derive(Default)]
struct CopyText {
    texts: BTreeMap<Include, String>,
    other_lines: Vec<(Include, Range<u32>)>,
}

pub(super) fn assemble(mut rewrite: Copying) -> FencedCopy {
    let (plan, pools) = (rewrite.plan, rewrite.pools);
    let is_program = rewrite.order.iter().any(|pool| pools.is_procedural(*pool));
    let mut output = CopyText::default();
    if is_program {
        output.add(Include::Main, &format!("REPORT {}{}.", plan.names.program, message_class(&rewrite)), true);
        as_local_classes(&mut rewrite, [Include::Main; 2], &mut output);
    } else if rewrite.order.len() == 1 {
        as_global_class(&mut rewrite, &mut output);
    } else {
        output.add(Include::Main, plan.names.empty_class().get(Include::Main).as_str(), false);
        match rewrite.extent.scope {
            CopyScope::Tests => tests_alone(&mut rewrite, &mut output),
            _ => as_local_classes(&mut rewrite, [Include::Implementations, Include::TestClasses], &mut output),
        }
    }
    let sources: Sources = output.texts.iter().map(|(include, text)| (*include, Source::new(text))).collect();
    let stop = plan.stop.and_then(|stop| find_stop(stop, &sources, is_program));
    FencedCopy {
        object: if is_program { plan.names.program() } else { plan.names.class() },
        copied: rewrite.order.iter().flat_map(|pool| pools.objects(*pool)).cloned().collect(),
        original_names: rewrite.names.originals(),
        reads_data: plan.may_write || rewrite.reach.reads_data(),
        undoubled_tables: super::doubles::undoubled_tables(&rewrite),
        tests: rewrite.tests(),
        blank_symbols: Vec::from_iter(rewrite.blank_symbols),
        lacks_text_symbols: Vec::from_iter(rewrite.lacks_text_symbols),
        fences: rewrite.fences,
        other_lines: output.other_lines,
        sources,
        stop,
    }
}

/// Counted in the copy itself, since a line that grew too long was broken.
fn find_stop(stop: Place, sources: &Sources, is_program: bool) -> Option<StopInCopy> {
    let (include, text, mark) = sources
        .iter()
        .find_map(|(include, text)| Some((include, text.as_str(), text.as_str().find(signals::MARK.trim())?)))?;
    let tree = Tree::parse(text);
    let (before, after) = tree.statements().split_at(tree.statements().partition_point(|one| one.span.end <= mark));
    let counts_in_method = include == Include::Main && !is_program;
    let method = before.iter().rfind(|one| one.kind == Kind::Method).filter(|_| counts_in_method);
    let above = method.map_or(0, |method| method.lines.start() - 1);
    // A long line is broken around the mark and around each fence.
    let is_added = |line: &&str| {
        line.trim().is_empty()
            || line.trim_end().ends_with(signals::MARK.trim())
            || signals::fence_number(line).is_some()
    };
    let added = text[mark..].lines().take_while(is_added).count() as u32;
    let length = stop.tree().text(opening(stop).whole.start..stop.span.end).matches('\n').count() as u32;
    let first = after.first()?.lines.start() - above;
    Some(StopInCopy { include, lines: first..=first + added + length, counts_in_method })
}

fn as_global_class(rewrite: &mut Copying, output: &mut CopyText) {
    let class = &rewrite.plan.changed[0];
    let mut texts = Vec::new();
    // Most includes hold only SAP's opening comment, and each would cost a write.
    for (include, tree) in trees(rewrite, class).into_iter().filter(|(_, tree)| !tree.statements().is_empty()) {
        texts.push((include, rewrite.text(class, include).sorted().apply(tree.source(), 0..tree.source().len())));
    }
    if texts.iter().any(|(_, text)| text.contains(signals::STATE_CLASS)) {
        output.add(Include::Implementations, signals::STATE, false);
    }
    texts.iter().for_each(|(include, text)| output.add(*include, text, true));
}

fn tests_alone(rewrite: &mut Copying, output: &mut CopyText) {
    let (host, include) = rewrite.pools.home_of_tests(&rewrite.plan.changed[0]);
    let Some(source) = rewrite.plan.program.tree(&host, include).map(Tree::source) else { return };
    let start = source.len().saturating_sub(rewrite.plan.tests.len());
    output.add(Include::TestClasses, signals::STATE, false);
    output.add(Include::TestClasses, &rewrite.text(&host, include).sorted().apply(source, start..source.len()), true);
}

/// `code` and `tests` are the includes that take each kind of class.
fn as_local_classes(rewrite: &mut Copying, [code, tests]: [Include; 2], output: &mut CopyText) {
    let (mut pieces, mut programs) = (Vec::new(), Vec::new());
    output.add(code, signals::STATE, false);
    for pool in rewrite.order.clone() {
        let is_changed = rewrite.extent.changed.contains(&pool);
        let first = pieces.len();
        if rewrite.pools.is_procedural(pool) {
            let mut seen = HashSet::new();
            let texts =
                rewrite.pools.objects(pool).iter().map(|object| flattened(rewrite, object, &mut seen, &mut pieces));
            programs.push((Vec::from_iter(texts).join("\n"), is_changed));
        } else {
            cut_class_pool(rewrite, pool, &mut pieces, |announcement| output.add(code, announcement, false));
        }
        pieces[first..].iter_mut().for_each(|piece| piece.is_changed = is_changed);
    }
    let mut add = |piece: &Movable| output.add(if piece.is_test { tests } else { code }, &piece.text, piece.is_changed);
    in_order_of_need(&pieces).into_iter().for_each(&mut add);
    pieces.iter().filter(|piece| piece.is_implementation).for_each(add);
    programs.iter().for_each(|(text, is_changed)| output.add(code, text, *is_changed));
}

fn cut_class_pool(rewrite: &mut Copying, pool: Pool, pieces: &mut Vec<Movable>, mut announce: impl FnMut(&str)) {
    let object = &rewrite.pools.objects(pool)[0];
    let mut trees = trees(rewrite, object);
    trees.retain(|(include, _)| *include != Include::TestClasses || rewrite.extent.changed.contains(&pool));
    let statements = || trees.iter().flat_map(|(_, tree)| tree.statements());
    let friends = statements().filter(|one| one.kind == Kind::Forward).flat_map(|one| one.all(Slot::Friend));
    let friends: String =
        friends.filter_map(|friend| Some(format!("\n  {}", rewrite.names.of(pool, friend.name()?)))).collect();
    let tests = statements().filter(|one| one.kind == Kind::ClassDefinition && one.has_addition("FOR TESTING"));
    let tests: HashSet<&str> = tests.filter_map(Statement::name).collect();

    for &(include, tree) in &trees {
        let mut splices = rewrite.text(object, include);
        for statement in tree.statements() {
            let name = rewrite.names.of(pool, statement.name().unwrap_or_default());
            match statement.kind {
                Kind::ClassDefinition => announce(&format!("CLASS {name} DEFINITION DEFERRED.")),
                Kind::Interface => announce(&format!("INTERFACE {name} DEFERRED.")),
                _ if is_announcement(statement) => splices.replace(statement.whole.clone(), ""),
                _ => {}
            }
            if include == Include::Main && matches!(statement.kind, Kind::ClassDefinition | Kind::Interface) {
                make_local(statement, &friends, &mut splices);
            }
        }
        let splices = splices.sorted();
        for run in runs(tree.statements()) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let is_class = matches!(first.kind, Kind::ClassDefinition | Kind::Interface);
            let defining = if is_class { &run[..1] } else { run };
            let new_name = |name: &str| rewrite.names.of(pool, name).to_owned();
            pieces.push(Movable {
                text: splices.apply(tree.source(), first.whole.start..last.whole.end),
                is_implementation: first.kind == Kind::ClassImplementation,
                is_test: include == Include::TestClasses || first.name().is_some_and(|name| tests.contains(name)),
                is_changed: false,
                defines: defining
                    .iter()
                    .filter(|one| !is_announcement(one))
                    .filter_map(Statement::name)
                    .map(new_name)
                    .collect(),
                needs: run.iter().flat_map(needed_names).map(new_name).collect(),
            });
        }
    }
}

/// The text with its includes in their places. No INCLUDE stays, since that would bring in code without fences.
fn flattened(rewrite: &mut Copying, object: &Object, seen: &mut HashSet<Object>, pieces: &mut Vec<Movable>) -> String {
    let (program, pool) = (rewrite.plan.program, rewrite.pools.of_object(object));
    let Some(tree) = program.tree(object, Include::Main).filter(|_| seen.insert(object.clone())) else {
        return String::new();
    };
    let mut splices = rewrite.text(object, Include::Main);
    for links in tree.statements().chunk_by(|one, next| one.whole == next.whole) {
        let first = &links[0];
        let is_global = first.name().is_some_and(|name| program.class(name).is_some());
        if first.kind == Kind::Include {
            let included = links.iter().filter_map(|link| rewrite.pools.included(link.name()?)).collect::<Vec<_>>();
            let texts = included.into_iter().map(|other| format!("\n{}\n", flattened(rewrite, other, seen, pieces)));
            splices.replace(first.whole.clone(), String::from_iter(texts));
        } else if opens_program(first) || (is_announcement(first) && is_global) {
            splices.replace(first.whole.clone(), "");
        }
    }
    for function in program
        .procedures_in(object)
        .into_iter()
        .filter(|one| one.kind() == ProcedureKind::Function && one.object() == object)
    {
        let rename = |word: &str| {
            let name = word.split("=>").next().unwrap_or(word);
            rewrite.names.of(pool, name).to_owned() + &word[name.len()..]
        };
        let text = functions::as_method(function, rename, &mut splices).unwrap_or_default();
        let words = text.split(|c: char| c.is_whitespace() || c == '=' || c == '.');
        pieces.push(Movable { needs: words.map(str::to_uppercase).collect(), text, ..Movable::default() });
    }
    splices.sorted().apply(tree.source(), 0..tree.source().len())
}

/// Takes from a header what only a global class can have, and gives it its local friends.
fn make_local(header: &Statement, friends: &str, splices: &mut Splices) {
    for pair in header.tokens().windows(2) {
        if (pair[1].is("PUBLIC") && !pair[0].is("CREATE")) || pair[1].is("GLOBAL") {
            splices.replace(pair[1].span.clone(), "");
        }
    }
    if !friends.is_empty() {
        let keyword = if header.get(Slot::Friend).is_some() { "" } else { " FRIENDS" };
        splices.insert(header.span.end - 1, format!("{keyword}{friends}"));
    }
}

/// Each class definition, interface and implementation, and each stretch of statements between those.
fn runs(statements: &[Statement]) -> impl Iterator<Item = &[Statement]> {
    statements.chunk_by(|one, next| {
        !matches!(one.kind, Kind::EndClass | Kind::EndInterface)
            && !matches!(next.kind, Kind::ClassDefinition | Kind::ClassImplementation | Kind::Interface)
    })
}

/// Every name but those of friends and of references, for which an announcement is enough.
fn needed_names(statement: &Statement) -> impl Iterator<Item = &str> {
    let tokens = statement.tokens();
    let is_referred =
        move |at: usize| at > 1 && tokens[at - 2].is("REF") && !tokens.get(at + 1).is_some_and(|next| next.is("=>"));
    let before_friends = tokens.iter().take_while(|token| !token.is("FRIENDS")).count();
    let words = (0..before_friends).filter(move |&at| !is_referred(at) && !is_announcement(statement));
    words.filter_map(|at| tokens[at].word()).map(root)
}

/// The definitions, each after those that it needs. Where they need each other, the copy does not compile.
fn in_order_of_need(pieces: &[Movable]) -> Vec<&Movable> {
    fn visit<'a>(at: usize, pieces: &'a [Movable], seen: &mut HashSet<usize>, order: &mut Vec<&'a Movable>) {
        if pieces[at].is_implementation || !seen.insert(at) {
            return;
        }
        let is_needed = |other: &usize| pieces[*other].defines.iter().any(|name| pieces[at].needs.contains(name));
        (0..pieces.len()).filter(is_needed).for_each(|other| visit(other, pieces, seen, order));
        order.push(&pieces[at]);
    }
    let (mut seen, mut order) = (HashSet::new(), Vec::new());
    (0..pieces.len()).for_each(|at| visit(at, pieces, &mut seen, &mut order));
    order
}

fn is_announcement(statement: &Statement) -> bool {
    statement.kind == Kind::Forward && ["CLASS", "INTERFACE"].iter().any(|word| statement.has_addition(word))
}

fn opens_program(statement: &Statement) -> bool {
    statement.kind == Kind::Report
        && ["REPORT", "PROGRAM", "FUNCTION-POOL"].iter().any(|word| statement.has_addition(word))
}

/// The `MESSAGE-ID` of the first copied program that has one, with which a message needs only its number.
fn message_class(rewrite: &Copying) -> String {
    let places = rewrite.order.iter().flat_map(|pool| rewrite.pools.places(*pool));
    let mut pairs =
        places.map(|place| place.statement()).filter(|one| opens_program(one)).flat_map(|one| one.tokens().windows(2));
    pairs.find(|pair| pair[0].is("MESSAGE-ID")).map(|pair| format!(" MESSAGE-ID {}", pair[1].text)).unwrap_or_default()
}

/// In the order in which SAP reads a class's includes.
fn trees<'p>(rewrite: &Copying<'_, 'p>, object: &Object) -> Vec<(Include, &'p Tree)> {
    use Include::*;
    let includes = [Definitions, Main, Macros, Implementations, TestClasses].into_iter();
    includes.filter_map(|include| Some((include, rewrite.plan.program.tree(object, include)?))).collect()
}

impl CopyText {
    fn add(&mut self, include: Include, text: &str, is_changed: bool) {
        let all = self.texts.entry(include).or_default();
        let first = all.matches('\n').count() as u32 + 1;
        all.extend([text, "\n"]);
        if !is_changed {
            self.other_lines.push((include, first..first + text.matches('\n').count() as u32 + 1));
        }
    }
}
