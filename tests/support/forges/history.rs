//! What a stand-in holds: commits, branches and pull requests.

use std::collections::BTreeMap;

use abap::SourceHash;

/// Paths with their texts.
pub type Files = BTreeMap<String, String>;

#[derive(Default)]
pub struct History {
    /// A commit's id is its place here, and so is a tree's.
    commits: Vec<Commit>,
    pub(super) trees: Vec<Files>,
    pub branches: BTreeMap<String, usize>,
    /// Oldest first, and numbered from 1.
    pub pulls: Vec<Pull>,
}

struct Commit {
    files: Files,
    parents: Vec<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pull {
    pub branch: String,
    pub target: String,
    pub title: String,
    pub body: String,
    pub state: PullState,
    pub is_from_fork: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum PullState {
    #[default]
    Open,
    Closed,
    Merged,
}

impl History {
    pub(super) fn of(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect();
        let commits = vec![Commit { files, parents: Vec::new() }];
        Self { commits, branches: [("main".into(), 0)].into(), ..Self::default() }
    }

    pub fn files_on(&self, branch: &str) -> &Files {
        self.files(self.branches[branch])
    }

    /// A colleague's commit.
    pub fn push(&mut self, branch: &str, path: &str, text: &str) {
        let mut files = self.files_on(branch).clone();
        files.insert(path.into(), text.into());
        self.advance(branch, files);
    }

    /// Whether the branch has every commit of the other one.
    pub fn has_all_of(&self, branch: &str, other: &str) -> bool {
        self.leads_to(self.branches[other], self.branches[branch])
    }

    pub(super) fn files(&self, commit: usize) -> &Files {
        &self.commits[commit].files
    }

    pub(super) fn commit_named(&self, id: &str) -> Option<usize> {
        (0..self.commits.len()).find(|commit| commit_id(*commit) == id)
    }

    pub(super) fn add(&mut self, files: Files, parents: Vec<usize>) -> usize {
        self.commits.push(Commit { files, parents });
        self.commits.len() - 1
    }

    pub(super) fn advance(&mut self, branch: &str, files: Files) -> usize {
        let commit = self.add(files, vec![self.branches[branch]]);
        self.branches.insert(branch.into(), commit);
        commit
    }

    pub(super) fn leads_to(&self, older: usize, newer: usize) -> bool {
        older == newer || self.commits[newer].parents.iter().any(|parent| self.leads_to(older, *parent))
    }

    /// `None` if both have changed a file, and not in the same way.
    pub(super) fn merged(&self, ours: usize, theirs: usize) -> Option<Files> {
        let base = (0..=ours).rfind(|commit| self.leads_to(*commit, ours) && self.leads_to(*commit, theirs))?;
        let (base, mut merged) = (self.files(base), self.files(ours).clone());
        for (path, text) in self.files(theirs).iter().filter(|(path, text)| base.get(*path) != Some(text)) {
            let own = merged.insert(path.clone(), text.clone());
            (own.as_ref() == base.get(path) || own.as_ref() == Some(text)).then_some(())?;
        }
        Some(merged)
    }

    /// The commit that has last changed this file.
    pub(super) fn last_change(&self, commit: usize, path: &str) -> usize {
        let is_same = |parent: &&usize| self.files(**parent).get(path) == self.files(commit).get(path);
        self.commits[commit].parents.iter().find(is_same).map_or(commit, |parent| self.last_change(*parent, path))
    }

    pub(super) fn blob(&self, id: &str) -> Option<&String> {
        self.commits.iter().flat_map(|commit| commit.files.values()).find(|text| blob_id(text) == id)
    }

    /// Its number, or `None` if one from this branch is open.
    pub(super) fn open(&mut self, pull: Pull) -> Option<usize> {
        let is_same = |other: &Pull| other.branch == pull.branch && !other.is_from_fork;
        (!self.pulls.iter().any(|other| is_same(other) && other.state == PullState::Open)).then(|| {
            self.pulls.push(pull);
            self.pulls.len()
        })
    }

    pub(super) fn pull_numbered(&self, number: &str) -> Option<usize> {
        number.parse().ok().filter(|number| (1..=self.pulls.len()).contains(number))
    }
}

pub(super) fn commit_id(commit: usize) -> String {
    format!("c{commit:039}")
}

pub(super) fn blob_id(text: &str) -> String {
    SourceHash::of(text).as_str()[..40].to_owned()
}

/// All that lies in and below this folder, by its path from there. A folder has no text.
pub(super) fn entries<'a>(files: &'a Files, folder: &str) -> BTreeMap<&'a str, Option<&'a String>> {
    let mut entries = BTreeMap::new();
    for (path, text) in files.iter().filter_map(|(path, text)| Some((path.strip_prefix(folder)?, text))) {
        entries.extend(path.match_indices('/').map(|(end, _)| (&path[..end], None)));
        entries.insert(path, Some(text));
    }
    entries
}
