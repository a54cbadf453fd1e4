//! Commits to a case's branch. Only text that is the watcher's own or the target branch's is ever replaced.

use std::collections::BTreeMap;

use abap::{Source, SourceHash};
use cases::{Branch, Change};

use crate::config::crash;
use crate::error::{Result, StepError};
use crate::forge::{Commit, FileEdit, FileTree, Repository};

/// Paths with the text that each is to have, or with `None` where there is to be no file.
type FileTexts = BTreeMap<String, Option<String>>;

pub struct Writer<'a> {
    repository: &'a Repository,
    pub name: String,
    /// It already knows the texts that are about to be committed.
    pub branch: Branch,
    wanted: FileTexts,
    /// The target branch as the fix rests on it, and as it was when this branch began.
    base: FileTree,
    start: FileTree,
}

/// Why the repository did not get the fix.
#[derive(Debug)]
pub enum NotSent {
    /// It holds other text than the fix may replace.
    Refused {
        reason: String,
        advice: &'static str,
    },
    Error(StepError),
}

impl<'a> Writer<'a> {
    /// Finds the files at the branch's base to be the source of the change. It only reads.
    pub async fn plan(
        repository: &'a Repository,
        case_id: &str,
        mut branch: Branch,
        change: &Change,
    ) -> Result<Self, NotSent> {
        let Repository { url, target, folder, .. } = repository;
        let refusal = |why| NotSent::Refused {
            reason: format!("{why} (in /{folder} of branch {target} in {url})"),
            advice: "Bring the repository and SAP in line with abapGit, and then have the dump analyzed again.",
        };
        let (base, mut wanted) = (repository.tree(&branch.base).await?, FileTexts::new());
        for part in change.parts() {
            for (path, text) in repository.files_of(&base, &part.object).await?.after(part).map_err(refusal)? {
                wanted.insert(path, Some(text));
            }
        }
        // What only an earlier fix has changed is put back.
        for (path, _) in &branch.texts {
            if !wanted.contains_key(path) {
                wanted.insert(path.clone(), repository.text(&base, path).await?);
            }
        }
        for (path, text) in &wanted {
            let own = text.as_deref().map(|text| (path.clone(), hash(text)));
            let own = own.filter(|own| !branch.texts.contains(own));
            branch.texts.extend(own);
        }
        let start = if branch.start == branch.base { base.clone() } else { repository.tree(&branch.start).await? };
        Ok(Self { repository, name: branch.name(case_id), branch, wanted, base, start })
    }

    /// Does nothing if the branch is there.
    pub async fn create(&self) -> Result<()> {
        let api = &self.repository.api;
        if api.head(&self.name).await?.is_none() {
            api.create_branch(&self.name, &self.branch.base).await?;
        }
        Ok(())
    }

    /// Whether the branch is older than the source of this fix. A merge could then conflict, or lose a part of the fix.
    pub fn is_behind(&self) -> bool {
        self.wanted.keys().any(|path| self.start.id(path) != self.base.id(path))
    }

    /// Merges the target branch into that of this pull request, and says whether the service could.
    pub async fn catch_up(&mut self, number: u64) -> Result<bool, NotSent> {
        // With the same text on both sides, the merge has no conflict.
        let mut without_fix = FileTexts::new();
        for path in self.wanted.keys() {
            without_fix.insert(path.clone(), self.repository.text(&self.base, path).await?);
        }
        self.put(&without_fix, "Take the earlier fix back, and go on from today's source").await?;
        let is_merged = self.repository.api.catch_up(number, &self.name, &self.branch.base).await?;
        if is_merged {
            self.branch.start = self.branch.base.clone();
        }
        Ok(is_merged)
    }

    pub async fn commit_fix(&self, message: &str) -> Result<(), NotSent> {
        self.put(&self.wanted, message).await
    }

    /// One commit with whatever the branch lacks of these texts.
    async fn put(&self, texts: &FileTexts, message: &str) -> Result<(), NotSent> {
        let Self { repository, name: branch, .. } = self;
        let parent = repository.api.head(branch).await?;
        let parent = parent.ok_or_else(|| StepError::Fault(format!("the branch {branch} is gone")))?;
        let tree = if parent == self.branch.base { self.base.clone() } else { repository.tree(&parent).await? };
        let mut edits = Vec::new();
        for (path, text) in texts {
            let held = repository.text(&tree, path).await?.map(|held| hash(&held));
            if held == text.as_deref().map(hash) {
                continue;
            }
            let is_own = held.is_some_and(|held| self.branch.texts.contains(&(path.clone(), held)));
            if !is_own && [&self.base, &self.start].iter().all(|untouched| untouched.id(path) != tree.id(path)) {
                return Err(NotSent::Refused {
                    reason: format!("somebody else has changed {path} on the branch {branch}"),
                    advice: "Their commit is kept. Take the new fix over by hand, or close the pull request and have \
                             the dump analyzed again.",
                });
            }
            edits.push(FileEdit { path, old: tree.id(path), text: text.as_deref() });
        }
        if !edits.is_empty() {
            repository.api.commit(&Commit { branch, parent: &parent, message, edits }).await?;
            crash::at("writeFix");
        }
        Ok(())
    }
}

impl From<StepError> for NotSent {
    fn from(error: StepError) -> Self {
        Self::Error(error)
    }
}

/// Of the text as a source, since git can be set to change line ends.
fn hash(text: &str) -> SourceHash {
    Source::new(text).hash()
}
