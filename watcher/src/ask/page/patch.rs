//! A case's fix as a patch for the root of an abapGit repository, which has a folder for each subpackage.

use std::time::Duration;

use cases::{Case, Change};

use crate::error::Result;
use crate::sap::{Sap, Systems};

/// abapGit's own starting folder.
const START: &str = "src/";
/// The page's connection must outlast it.
const PATIENCE: Duration = Duration::from_secs(10);

/// Git passes over the text in front of the first file.
const ADVICE: &str = "Run `git apply` on this file at the root of the abapGit repository.";
const GUESSED: &str = "The folders could not be looked up. For files outside src/, add `-p2 --directory=FOLDER`.";

/// The proposal, or else the suggestion.
pub async fn of(systems: &Systems, case: &Case) -> Option<String> {
    let suggested = || Some(&case.diagnosis.as_ref()?.suggestion.as_ref()?.change);
    let change = case.proposal.as_ref().map(|proposal| &proposal.change).or_else(suggested)?;
    let placed = async { in_folders(systems.site(&case.system)?.home, change).await };
    Some(match tokio::time::timeout(PATIENCE, placed).await {
        Ok(Ok(patch)) => format!("{ADVICE}\n\n{patch}"),
        _ => format!("{ADVICE}\n{GUESSED}\n\n{}", change.patch(START)),
    })
}

/// The topmost allowed package is taken to be the repository's.
async fn in_folders(sap: &Sap, change: &Change) -> Result<String> {
    let mut patch = String::new();
    for part in change.parts() {
        let folder = format!("{START}{}", subfolders(&sap.packages_down_to(&part.object).await?));
        patch += &Change::from(part.clone()).patch(&folder);
    }
    Ok(patch)
}

/// abapGit's default folder logic, PREFIX, leaves out the parent's name. It refuses a package that does not start with
/// that, so such a repository has the logic FULL.
fn subfolders(packages: &[String]) -> String {
    let below = packages.iter().zip(packages.iter().skip(1));
    let ends = below.clone().map(|(parent, own)| Some(own.strip_prefix(parent.as_str())?.trim_start_matches('_')));
    let whole = || below.map(|(_, own)| own.trim_start_matches('$')).collect();
    let names: Vec<&str> = ends.collect::<Option<_>>().unwrap_or_else(whole);
    names.iter().map(|name| name.to_lowercase().replace('/', "#") + "/").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subpackage_has_the_folder_that_abapgit_gives_it() {
        for (packages, folders) in [
            ("ZORDERS", ""),
            ("ZORDERS ZORDERS_UI ZORDERS_UI_HELP", "ui/help/"),
            ("$ZORDERS $ZPRICING $ZPRICING_TAX", "zpricing/zpricing_tax/"),
            ("/ACME/CORE /ACME/SALES", "#acme#sales/"),
        ] {
            assert_eq!(subfolders(&Vec::from_iter(packages.split(' ').map(str::to_owned))), folders);
        }
    }
}
