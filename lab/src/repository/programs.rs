//! Reports, includes and function groups: how abapGit's files become the lab's, and which sources form one program.

use std::collections::BTreeSet;

use super::{FUNCTION, Files, GROUP_INCLUDE, INCLUDE, ObjectId, REPORT, Repository, function};

/// Moves what abapGit keeps in a program's or a function group's XML file into names and sources.
pub fn as_held(files: Files) -> Files {
    let mut held = Files::new();
    for (file, text) in &files {
        let Some(id) = ObjectId::of_file(file) else { continue };
        let stem = file.split('.').next().unwrap_or_default();
        if id.kind == &REPORT && is_include(text, files.get(&format!("{stem}.prog.xml"))) {
            held.insert(ObjectId::new(&INCLUDE, &id.name).main_file(), text.clone());
            continue;
        }
        let xml = files.get(&format!("{stem}.fugr.xml")).filter(|_| id.kind == &FUNCTION);
        let inline = xml.and_then(|xml| function::with_signature(&id.name, text, xml));
        held.insert(file.clone(), inline.unwrap_or_else(|| text.clone()));
        if let Some(group) = id.group() {
            held.entry(group.main_file()).or_insert_with(|| group_program(&group, &files));
        }
    }
    held
}

fn is_include(text: &str, xml: Option<&String>) -> bool {
    let opens_program = |line: &str| words(line).next().is_some_and(|word| word == "REPORT" || word == "PROGRAM");
    xml.map_or_else(|| !text.lines().any(opens_program), |xml| xml.contains("<SUBC>I</SUBC>"))
}

/// The main program of a group that comes without one. Its own file, if there is one, replaces this.
fn group_program(group: &ObjectId, files: &Files) -> String {
    let members = files.keys().filter_map(|file| ObjectId::of_file(file));
    let mut includes =
        Vec::from_iter(members.filter(|id| id.kind == &GROUP_INCLUDE && id.group().as_ref() == Some(group)));
    includes.sort_by_key(|include| !include.name.ends_with("TOP"));
    let names = includes.into_iter().map(|include| include.name).chain([group.prefixed("L") + "UXX"]);
    names.map(|name| format!("INCLUDE {}.\n", name.to_lowercase())).collect()
}

impl Repository {
    /// What is checked and tested when this object is: its group, the programs that include it, or itself.
    pub fn wholes(&self, id: &ObjectId) -> Vec<ObjectId> {
        let programs = self.main_programs(id);
        if programs.is_empty() { vec![id.group().unwrap_or_else(|| id.clone())] } else { programs }
    }

    /// The reports and function groups that hold an include, directly or through other includes.
    pub fn main_programs(&self, include: &ObjectId) -> Vec<ObjectId> {
        let mut holders = BTreeSet::new();
        let mut pending = Vec::from_iter((include.kind == &INCLUDE).then(|| include.name.clone()));
        while let Some(name) = pending.pop() {
            for (id, object) in
                self.objects().filter(|(id, _)| [&REPORT, &INCLUDE].contains(&id.kind) || id.group().is_some())
            {
                if object.parts.values().any(|part| includes(&part.active.text, &name)) && holders.insert(id.clone()) {
                    pending.push(id.name);
                }
            }
        }
        let programs = holders.into_iter().filter(|id| id.kind != &INCLUDE).map(|id| id.group().unwrap_or(id));
        BTreeSet::from_iter(programs).into_iter().collect()
    }
}

fn includes(text: &str, name: &str) -> bool {
    let code =
        Vec::from_iter(text.lines().filter(|line| !line.starts_with('*')).filter_map(|line| line.split('"').next()));
    code.join(" ").split('.').any(|statement| {
        let mut words = words(statement);
        words.next().is_some_and(|word| word == "INCLUDE") && words.any(|word| word == name)
    })
}

fn words(code: &str) -> impl Iterator<Item = String> {
    code.split([' ', '\t', '\r', '.', ':', ',']).filter(|word| !word.is_empty()).map(str::to_uppercase)
}
