//! Tells SAP's own rearranging of a class from somebody's edit.
//!
//! SAP stores a class in parts, and can put its main source together anew on activation: methods sorted by name, other
//! blank lines, names in capitals, pragmas added (<https://github.com/abapGit/abapGit/issues/756>). It leaves the lines
//! inside a method alone. Any other include may hold SAP's own comment in place of nothing.

use crate::{Include, Source, Sources};

impl Sources {
    /// Whether this is what SAP may hand back for `written`. Only for text that the watcher wrote itself: what a change
    /// was made from is compared by its hash.
    pub fn is_laid_out_from(&self, written: &Self) -> bool {
        self.differences(written).into_iter().all(|include| self.has_include_of(written, include))
    }

    /// [`Sources::is_laid_out_from`] for one include.
    pub fn has_include_of(&self, written: &Self, include: Include) -> bool {
        let (found, written) = (self.get(include), written.get(include));
        let is_blank = |source: &Source| source.as_str().lines().all(|line| line.starts_with("*\"*"));
        found == written
            || match include {
                Include::Main => parts(found).is_some_and(|found| Some(found) == parts(written)),
                _ => is_blank(found) && is_blank(written),
            }
    }
}

/// The words outside the methods, and each method's heading with its lines, sorted. `None` unless it is a global class.
fn parts(source: &Source) -> Option<(String, Vec<Vec<String>>)> {
    let (mut frame, mut methods, mut open) = (Vec::new(), Vec::new(), None::<Vec<String>>);
    for line in source.as_str().lines() {
        match &mut open {
            Some(method) if pattern!(r"(?i)^\s*ENDMETHOD\s*\.").is_match(line) => {
                method.push(words(line));
                methods.extend(open.take());
            }
            Some(method) => method.push(line.to_owned()),
            None if pattern!(r"(?i)^\s*METHOD\s").is_match(line) => open = Some(vec![words(line)]),
            None => frame.push(words(line)),
        }
    }
    frame.retain(|line| !line.is_empty());
    let first = frame.iter().position(|line| !line.starts_with(['*', '"']))?;
    let is_global_class = pattern!(r"^CLASS \S+ DEFINITION [^.]*\bPUBLIC\b").is_match(&frame[first..].join(" "));
    methods.sort();
    (is_global_class && open.is_none()).then(|| (frame.join(" "), methods))
}

/// In capitals, one blank apart, without pragmas and the `!` before a name. Literals and comments stay as they are.
fn words(line: &str) -> String {
    let word = pattern!(r#"^\*.*|".*|'[^']*'|`[^`]*`|[.,:]|[^\s.,:"'`!]+"#);
    let words = word.find_iter(line).map(|word| word.as_str()).filter(|word| !word.starts_with("##"));
    let spelled = |word: &str| match word.chars().next() {
        // A comment ends with its line, also once the lines are joined.
        Some('*' | '"') => format!("{word}\n"),
        Some('\'' | '`') => word.to_owned(),
        _ => word.to_uppercase(),
    };
    words.map(spelled).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITTEN: &str = "CLASS zcl_a DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    CONSTANTS c TYPE c VALUE 'x'.\n    \
        METHODS b IMPORTING n TYPE i.\nENDCLASS.\nCLASS zcl_a IMPLEMENTATION.\n  METHOD b.\n    n = 1.\n  ENDMETHOD.\n  \
        METHOD a.\n    n = 2.\n  ENDMETHOD.\nENDCLASS.";
    const REARRANGED: &str = "class ZCL_A definition\n  public .\n\npublic section.\n  constants C type C value 'x' \
        ##NO_TEXT.\n  methods B\n    importing\n      !N type I .\nENDCLASS.\n\n\n\nCLASS ZCL_A IMPLEMENTATION.\n\n\n  \
        method A.\n    n = 2.\n  endmethod.\n\n\n  METHOD b.\n    n = 1.\n  ENDMETHOD.\nENDCLASS.";

    #[test]
    fn sap_may_rearrange_a_class_but_any_edit_shows() {
        let is_ours = |include, found: &str, written: &str| {
            let sources = |text| Sources::from_iter([(include, Source::new(text))]);
            sources(found).is_laid_out_from(&sources(written))
        };
        assert!(is_ours(Include::Main, REARRANGED, WRITTEN));
        assert!(!is_ours(Include::TestClasses, REARRANGED, WRITTEN));
        assert!(!is_ours(Include::Main, "REPORT Z.", "report z."));
        for (old, new) in [
            ("n = 2.", "n = 3."),
            ("n = 2.", "N = 2."),
            ("n = 2.", "n = 2.\n"),
            ("'x'", "'X'"),
            ("type I", "type P"),
            ("method A.", "method C."),
            ("method A.", "method A. \" mine"),
            ("class ZCL_A", "* mine\nclass ZCL_A"),
            ("  constants", "\" mine\n  constants"),
        ] {
            assert!(!is_ours(Include::Main, &REARRANGED.replace(old, new), WRITTEN), "{new}");
        }
    }
}
