//! Chooses the lines of an object that bear on a few of its methods, up to a size.
//!
//! Lines are shown exactly as they are and without numbers, because an edit must quote them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use abap::{Definition, Include, Method, Object, Outline, Sources, Statement};

use super::text::fenced;

const LONGEST_COMMENT: u32 = 25;
/// What the heading and the fences of one run of lines take.
const FRAMING_BYTES: usize = 70;

pub(crate) struct Excerpt<'a> {
    object: &'a Object,
    lines: BTreeMap<Include, Vec<&'a str>>,
    chosen: BTreeSet<(Include, u32)>,
    bytes_left: usize,
}

impl<'a> Excerpt<'a> {
    pub fn new(object: &'a Object, sources: &'a Sources, most_bytes: usize) -> Self {
        let lines = sources.iter().map(|(include, source)| (include, source.as_str().lines().collect())).collect();
        Self { object, lines, chosen: BTreeSet::new(), bytes_left: most_bytes }
    }

    /// Adds all of these lines or, if they do not fit, none.
    pub fn add(&mut self, include: Include, lines: RangeInclusive<u32>) -> bool {
        let all = lines.map_while(|number| Some((number, self.line(include, number)?)));
        let new: Vec<(u32, &str)> = all.filter(|(number, _)| !self.chosen.contains(&(include, *number))).collect();
        let Some(&(first, _)) = new.first() else { return true };
        let framing = if self.chosen.contains(&(include, first - 1)) { 0 } else { FRAMING_BYTES };
        let bytes = framing + new.iter().map(|(_, text)| text.len() + 1).sum::<usize>();
        let Some(left) = self.bytes_left.checked_sub(bytes) else { return false };
        self.bytes_left = left;
        self.chosen.extend(new.iter().map(|(number, _)| (include, *number)));
        true
    }

    pub fn add_include(&mut self, include: Include) -> bool {
        self.add(include, 1..=u32::MAX)
    }

    /// Adds as many lines as fit.
    pub fn add_from(&mut self, include: Include, first: u32) {
        let mut number = first.max(1);
        while self.line(include, number).is_some() && self.add(include, number..=number) {
            number += 1;
        }
    }

    /// Adds methods, each with the line that matters most if one is known, and then what it takes to understand and to
    /// call them: declarations with their comments, constructors, and the methods that they call.
    pub fn add_methods(&mut self, outline: &Outline, methods: &[(&Method, Option<u32>)]) {
        let mut names = BTreeSet::from(["CONSTRUCTOR", "CLASS_CONSTRUCTOR", "SETUP"]);
        for (method, line) in methods {
            self.add_method(method, *line);
            names.insert(&method.name);
        }
        // Signatures come first: they are small, and no test can be written without them.
        let of_methods = |class: &str| methods.iter().any(|(method, _)| method.class == class);
        let classes: Vec<&Definition> = outline.definitions.iter().filter(|class| of_methods(&class.name)).collect();
        self.add_declarations(&classes, &names);
        for (method, _) in methods {
            names.extend(words(&method.body).filter(|_| self.shows_part_of(method)));
        }
        self.add_declarations(&classes, &names);
        for global in outline.loose.iter().filter(|global| names.contains(declared_name(global))) {
            self.add_commented(Include::Main, global.lines.clone());
        }
        let related =
            outline.methods.iter().filter(|method| of_methods(&method.class) && names.contains(&*method.name));
        for method in related {
            self.add_commented(method.include, method.lines.clone());
        }
    }

    /// Adds the declarations of these names, and those of the types that they use.
    pub fn add_declarations(&mut self, classes: &[&Definition], names: &BTreeSet<&str>) {
        for class in classes {
            self.add_frame(class);
            let mut waiting = declarations(class);
            let mut names = names.clone();
            loop {
                let wanted: Vec<_> = waiting.extract_if(.., |group| names.contains(declared_name(group[0]))).collect();
                if wanted.is_empty() {
                    break;
                }
                for group in wanted {
                    let (first, last) = (group[0], group[group.len() - 1]);
                    if self.add_commented(class.include, *first.lines.start()..=*last.lines.end()) {
                        // A link of a chain has its keyword on an earlier line.
                        self.add(class.include, first.tokens[0].line..=first.tokens[0].line);
                        names.extend(words(group));
                    }
                }
            }
        }
    }

    pub fn render(&self) -> String {
        let chosen: Vec<&(Include, u32)> = self.chosen.iter().collect();
        let runs = chosen.chunk_by(|above, below| above.0 == below.0 && above.1 + 1 == below.1);
        runs.map(|run| {
            let (&(include, first), &(_, last)) = (run[0], run[run.len() - 1]);
            let lines = &self.lines[&include];
            let text = fenced(&lines[first as usize - 1..last as usize].join("\n"));
            format!("{}, {include}, lines {first}-{last} of {}:\n{text}", self.object, lines.len())
        })
        .collect()
    }

    /// A method that would take more than half of what is left is shown from its first line and around `line`.
    fn add_method(&mut self, method: &Method, line: Option<u32>) {
        let (first, last) = (*method.lines.start(), *method.lines.end());
        let reserve = self.bytes_left / 2;
        self.bytes_left -= reserve;
        if !self.add_commented(method.include, first..=last) {
            let middle = line.unwrap_or(first).clamp(first, last);
            self.add(method.include, middle..=middle);
            self.add(method.include, first..=first);
            // What leads up to a failure says more than what follows it.
            for reach in 1..=last - first {
                let around = middle.saturating_sub(3 * reach).max(first)..=(middle + reach).min(last);
                if !self.add(method.include, around) {
                    break;
                }
            }
        }
        self.bytes_left += reserve;
    }

    fn shows_part_of(&self, method: &Method) -> bool {
        self.chosen.contains(&(method.include, *method.lines.start()))
    }

    /// The class's first statement and the lines that say which members are private.
    fn add_frame(&mut self, class: &Definition) {
        self.add_commented(class.include, class.header.lines.clone());
        let last = class.members.last().map_or(0, |(_, member)| *member.lines.end());
        for number in *class.header.lines.start()..last {
            let second_word = self.line(class.include, number).and_then(|line| line.split_whitespace().nth(1));
            if second_word.is_some_and(|word| word.trim_end_matches('.').eq_ignore_ascii_case("SECTION")) {
                self.add(class.include, number..=number);
            }
        }
    }

    fn add_commented(&mut self, include: Include, lines: RangeInclusive<u32>) -> bool {
        let is_comment = |line: &str| line.starts_with('*') || line.trim_start().starts_with('"');
        let above = (lines.start().saturating_sub(LONGEST_COMMENT)..*lines.start()).rev();
        let first = above.take_while(|&number| self.line(include, number).is_some_and(is_comment)).last();
        self.add(include, first.unwrap_or(*lines.start())..=*lines.end()) || self.add(include, lines)
    }

    fn line(&self, include: Include, number: u32) -> Option<&'a str> {
        self.lines.get(&include)?.get((number as usize).checked_sub(1)?).copied()
    }
}

/// The members of a class, with everything from `BEGIN OF` to its `END OF` as one.
fn declarations(class: &Definition) -> Vec<Vec<&Statement>> {
    let mut groups: Vec<Vec<&Statement>> = Vec::new();
    let mut depth = 0_usize;
    for (_, member) in &class.members {
        match groups.last_mut() {
            Some(open) if depth > 0 => open.push(member),
            _ => groups.push(vec![member]),
        }
        depth += usize::from(member.has_at(1, "BEGIN OF"));
        depth = depth.saturating_sub(member.has_at(1, "END OF").into());
    }
    groups
}

fn declared_name(declaration: &Statement) -> &str {
    let name = declaration.word_after("BEGIN OF ENUM").or(declaration.word_after("BEGIN OF")).or(declaration.word(1));
    name.unwrap_or_default()
}

fn words<'s>(statements: impl IntoIterator<Item = &'s Statement>) -> impl Iterator<Item = &'s str> {
    statements.into_iter().flat_map(|statement| &statement.tokens).filter_map(|token| token.root())
}
