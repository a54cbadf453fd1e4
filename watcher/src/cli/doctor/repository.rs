//! The probe of a system's abapGit repository. It only reads.

use anyhow::{Result, ensure};

use super::Checklist;
use crate::forge::Forge;
use crate::sap::Sap;

pub(super) async fn probe(sap: &Sap, forge: &Forge, checklist: &mut Checklist) {
    let remedy = "Check [system.git] and the token's rights against docs/pull-requests.md.";
    checklist.add(&format!("{} repository", sap.name()), look(sap, forge).await, remedy);
}

async fn look(sap: &Sap, forge: &Forge) -> Result<String> {
    let repository = forge.repository().await?;
    let (service, url, target, folder) = (repository.service, &repository.url, &repository.target, &repository.folder);
    let tree = repository.tree(&repository.target_head().await?).await?;
    let sources = tree.paths().filter(|path| path.ends_with(".abap") || path.ends_with(".asddls")).count();
    ensure!(sources > 0, "branch {target} of {url} has no ABAP source in /{folder}");
    ensure!(repository.may_push, "{url} is archived, or the token's user may not push to it");
    let way = match sap.system.repository() {
        Some(_) => "Only a pull request shows whether the token may write",
        None => "Fixes are still written to SAP, since deliver is not \"pull_request\"",
    };
    Ok(format!("{service:?} has {sources} sources in /{folder} of branch {target}. {way}"))
}
