//! What checks find in the fixed code counts against a draft, unless they find it in the old code too.

use engines::Objection;

use crate::error::{Result, StepError};
use crate::prove::copy::FencedCopy;
use crate::prove::screen::surplus;
use crate::sap::Sap;

/// ATC lists no more than this, so beyond it an old finding could move up and look new.
const MOST_FINDINGS: usize = 100;

/// What SAP's ABAP Test Cockpit made of one copy.
#[derive(Debug, Clone)]
pub(super) enum Atc {
    /// The system has none, or it is switched off.
    Absent,
    Failed(String),
    /// Without their lines, which a fix moves.
    Found(Vec<String>),
}

impl Atc {
    pub async fn run(sap: &Sap, copy: &FencedCopy) -> Result<Self> {
        Ok(match sap.atc(&copy.object).await {
            Ok(None) => Self::Absent,
            Ok(Some(all)) if all.len() >= MOST_FINDINGS => Self::Failed("it finds too much to compare".into()),
            Ok(Some(all)) => {
                let own = all
                    .iter()
                    .filter(|one| one.include.zip(one.line).is_none_or(|(part, line)| copy.is_own_line(part, line)));
                Self::Found(
                    own.map(|one| copy.in_original_names(&format!("ATC, {}: {}", one.check, one.text))).collect(),
                )
            }
            // The user may lack the right, or the system a default check variant.
            Err(StepError::Sap(adt::Error::Refused { status: ..500, message, .. })) => Self::Failed(message),
            Err(error) => return Err(error),
        })
    }

    pub fn has_run(&self) -> bool {
        matches!(self, Self::Found(_))
    }

    /// The sentence for the approver, if ATC was tried.
    pub fn compared_to(&self, old: &Self) -> Result<Option<String>, Objection> {
        match (old, self) {
            (Self::Found(old), Self::Found(now)) => match new_among(now, old) {
                new if new.is_empty() => Ok(Some("ATC finds nothing new in the fixed copy.".into())),
                new => Err(Objection::NewFindings(new)),
            },
            (Self::Failed(why), _) | (_, Self::Failed(why)) => {
                Ok(Some(format!("ATC has not judged the fix: {}.", why.trim_end_matches('.'))))
            }
            _ => Ok(None),
        }
    }
}

/// A finding that is made once more than before is new.
pub(super) fn new_among(now: &[String], old: &[String]) -> Vec<String> {
    surplus(now, old, String::clone).into_iter().take(10).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_found_more_often_than_before_counts() {
        let found = |texts: &[&str]| Atc::Found(texts.iter().map(|text| text.to_string()).collect());
        assert!(found(&["a"]).compared_to(&found(&["b", "a"])).unwrap().unwrap().contains("nothing new"));
        let new = Objection::NewFindings(vec!["a".into(), "c".into()]);
        assert_eq!(found(&["a", "a", "c"]).compared_to(&found(&["a"])), Err(new));
        assert!(Atc::Absent.compared_to(&Atc::Failed("no right".into())).unwrap().unwrap().contains("no right"));
        assert_eq!(Atc::Absent.compared_to(&Atc::Absent), Ok(None));
    }
}
