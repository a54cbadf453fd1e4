//! Applies a proposal's diff, so that the oracle judges what an approver would have seen.

use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};
use anyhow::{Context, Result, ensure};

/// The object that the diff changes.
pub fn target(name: ObjectName, diff: &str) -> Object {
    let kind = match diff.lines().next().unwrap_or_default() {
        header if header.ends_with(".asddls") => ObjectKind::CdsView,
        header if header.ends_with(".intf.abap") => ObjectKind::Interface,
        _ => ObjectKind::Class,
    };
    Object { kind, name }
}

pub fn apply(original: &Sources, diff: &str) -> Result<Sources> {
    let mut patched = original.clone();
    for file in format!("\n{diff}").split("\n--- a/").skip(1) {
        let mut parts = file.split("\n@@ -");
        let include = include_of(parts.next().unwrap_or_default());
        let mut lines: Vec<&str> = original.get(include).as_str().split('\n').collect();
        // From the last hunk to the first, so that the line numbers still hold.
        for hunk in parts.collect::<Vec<_>>().into_iter().rev() {
            let first: usize =
                hunk.split([',', ' ']).next().unwrap_or_default().parse().context("a hunk has no line")?;
            let side = |mark| hunk.lines().skip(1).filter_map(move |line| line.strip_prefix([' ', mark]));
            let old = first.saturating_sub(1)..first.saturating_sub(1) + side('-').count();
            let fits = lines.get(old.clone()).is_some_and(|found| found.iter().copied().eq(side('-')));
            ensure!(fits, "the proposal's diff does not fit the {include} source at line {first}");
            lines.splice(old, side('+'));
        }
        patched.set(include, Source::new(&lines.join("\n")));
    }
    Ok(patched)
}

fn include_of(header: &str) -> Include {
    match header.rsplit('.').nth(1) {
        Some("locals_def") => Include::Definitions,
        Some("locals_imp") => Include::Implementations,
        Some("macros") => Include::Macros,
        Some("testclasses") => Include::TestClasses,
        _ => Include::Main,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class(main: &str, locals: &str) -> Sources {
        Sources::from_iter([(Include::Main, Source::new(main)), (Include::Implementations, Source::new(locals))])
    }

    #[test]
    fn every_hunk_of_every_include_is_applied_and_a_misfit_is_refused() {
        let diff = "--- a/z.clas.abap\n+++ b/z.clas.abap\n@@ -1,2 +1,3 @@\n a\n+new\n \n@@ -4 +5 @@\n-d\n+D\n\
                    --- a/z.clas.locals_imp.abap\n+++ b/z.clas.locals_imp.abap\n@@ -1,2 +1 @@\n-x\n y\n";
        assert_eq!(apply(&class("a\n\nc\nd", "x\ny"), diff).unwrap(), class("a\nnew\n\nc\nD", "y"));
        assert!(apply(&class("a\n\nc\nother", "x\ny"), diff).is_err());
    }
}
