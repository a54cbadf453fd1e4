//! What a caller does when the procedure that it calls turns its input down.

use super::exceptions::for_failed_call;
use super::skipping::{nothing_begun, nothing_handed_back};
use crate::builtin::rules::reading::comments::{Comments, Says};
use crate::builtin::rules::reading::expressions::last_name;
use crate::builtin::rules::reading::flow::is_in_loop;
use crate::builtin::rules::reading::words::Stems;
use crate::builtin::rules::repair::{Basis, Doubt, Intended};
use crate::builtin::rules::site::FaultSite;

pub(in crate::builtin::rules) struct Handling {
    pub lines: Vec<String>,
    /// Fits after the caller's name.
    pub what: String,
    pub intended: Intended,
    pub basis: Basis,
}

impl Handling {
    pub fn of(site: &FaultSite, exception: &str, when: &str) -> Result<Self, Doubt> {
        let comments = Comments::of(site);
        let topic = Stems::of(site.place.expressions().filter_map(last_name).chain([exception, site.name()]));
        let remark = comments.remark(site, &topic);
        let says = site.note.and_then(|note| note.says.clone()).or(remark.as_ref().map(|own| own.says.clone()));
        if matches!(says, None | Some(Says::Raise | Says::SomethingElse))
            && let Some((raising, basis)) = for_failed_call(site, when)
        {
            let basis = if says == Some(Says::SomethingElse) { open(site, when) } else { basis };
            let what = format!("raises {}", raising.exception);
            return Ok(Self { lines: raising.lines, what, intended: Intended::Raises(raising.exception), basis });
        }
        let (is_in_loop, leave) = (is_in_loop(site.place), site.code("RETURN.", &[]));
        let (lines, what, intended, is_said) = match (&says, &site.outputs()[..]) {
            (Some(Says::Value(value)), [result]) if !is_in_loop => {
                let lines = vec![format!("{} = {value}.", result.name().to_lowercase()), leave];
                (lines, format!("returns {value}"), Intended::Value(value.clone()), true)
            }
            _ if is_in_loop => {
                nothing_begun(site, site.place)?;
                (
                    vec![site.code("CONTINUE.", &[])],
                    "goes on with the next pass of its loop".into(),
                    Intended::Calculated,
                    says == Some(Says::Skip),
                )
            }
            _ => {
                nothing_handed_back(site, site.place)?;
                (vec![leave], "returns with an empty result".into(), Intended::Initial, says == Some(Says::Nothing))
            }
        };
        let is_last = site.place.next().is_none();
        let remark = remark.filter(|own| is_said && (is_in_loop || is_last || own.is_about_result()));
        let basis = remark.map_or_else(|| open(site, when), |own| Basis::documentation(&own.sentence.text));
        Ok(Self { lines, what, intended, basis })
    }
}

fn open(site: &FaultSite, when: &str) -> Basis {
    Basis::Open(format!("What should {} do when {when}? No comment or other check in it says so.", site.name()))
}
