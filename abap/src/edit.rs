//! Small text edits against a source that was read, and renaming a class.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::syntax::token::tokens;
use crate::{Include, ObjectName, Source, Sources};

/// Replaces the one place where `old` stands in an include.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub include: Include,
    pub old: String,
    pub new: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("the text to replace is not in the include {0}: {1:?}")]
    NotFound(Include, String),
    #[error("the text to replace stands more than once in the include {0}; quote more lines around it: {1:?}")]
    Ambiguous(Include, String),
    #[error("two edits overlap in the include {0}")]
    Overlapping(Include),
}

impl Edit {
    /// The edit that replaces these bytes. It quotes whole lines around them until it fits in one place only.
    pub fn replacing(sources: &Sources, include: Include, bytes: Range<usize>, replacement: &str) -> Self {
        let text = sources.get(include).as_str();
        let mut quoted = bytes.clone();
        while find_once(text, &text[quoted.clone()]).is_err() && quoted.len() < text.len() {
            let before = text[..quoted.start].strip_suffix('\n').unwrap_or(&text[..quoted.start]);
            let after = text[quoted.end..].strip_prefix('\n').unwrap_or(&text[quoted.end..]);
            quoted.start = before.rfind('\n').map_or(0, |newline| newline + 1);
            quoted.end = text.len() - after.find('\n').map_or(0, |newline| after.len() - newline);
        }
        let new = [&text[quoted.start..bytes.start], replacement, &text[bytes.end..quoted.end]].concat();
        Self { include, old: text[quoted].to_owned(), new }
    }
}

impl Sources {
    /// Applies all edits at once: each is matched against this text, not against the result of the one before.
    pub fn edited(&self, edits: &[Edit]) -> Result<Self, EditError> {
        let mut places = Vec::new();
        for edit in edits {
            let start = find_once(self.get(edit.include).as_str(), &edit.old).map_err(|found| match found {
                Misfit::Never => EditError::NotFound(edit.include, edit.old.clone()),
                Misfit::Often => EditError::Ambiguous(edit.include, edit.old.clone()),
            })?;
            places.push((edit.include, start..start + edit.old.len(), edit.new.as_str()));
        }
        places.sort_by_key(|(include, bytes, _)| (*include, bytes.start));
        // In an empty include two edits take no bytes, and would still depend on their order.
        if let Some(pair) = places.windows(2).find(|pair| (pair[0].0, &pair[0].1) == (pair[1].0, &pair[1].1)) {
            return Err(EditError::Overlapping(pair[0].0));
        }
        let mut edited = self.clone();
        for include in edits.iter().map(|edit| edit.include) {
            let own = places.iter().filter(|place| place.0 == include).map(|(_, bytes, new)| (bytes.clone(), *new));
            edited.set(include, spliced(self.get(include), own).ok_or(EditError::Overlapping(include))?);
        }
        Ok(edited)
    }

    /// The same code under another class name. Literals, comments and line numbers stay as they are.
    pub fn renamed(&self, from: &ObjectName, to: &ObjectName) -> Self {
        let to = to.as_str().to_ascii_lowercase();
        let rename = |source: &Source| {
            let names = tokens(source.as_str()).into_iter().filter(|token| token.is(from.as_str()));
            spliced(source, names.map(|token| (token.span, to.as_str()))).expect("tokens do not overlap")
        };
        self.iter().map(|(include, source)| (include, rename(source))).collect()
    }
}

enum Misfit {
    Never,
    Often,
}

fn find_once(text: &str, part: &str) -> Result<usize, Misfit> {
    let first = text.find(part).ok_or(Misfit::Never)?;
    if text.rfind(part) == Some(first) { Ok(first) } else { Err(Misfit::Often) }
}

/// `None` if the replacements, which must be in order, overlap.
fn spliced<'a>(source: &Source, replacements: impl Iterator<Item = (Range<usize>, &'a str)>) -> Option<Source> {
    let text = source.as_str();
    let mut result = String::new();
    let mut copied = 0;
    for (bytes, replacement) in replacements {
        result.push_str(text.get(copied..bytes.start)?);
        result.push_str(replacement);
        copied = bytes.end;
    }
    Some(Source::new(&(result + &text[copied..])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn main(text: &str) -> Sources {
        Sources::from_iter([(Include::Main, Source::new(text))])
    }

    fn edit(old: &str, new: &str) -> Edit {
        Edit { include: Include::Main, old: old.into(), new: new.into() }
    }

    #[test]
    fn an_edit_fits_exactly_one_place() {
        let sources = main("a = 1.\nb = 1.\naaa");
        assert_eq!(sources.edited(&[edit("b = 1", "b = 2"), edit("a = 1", "b = 1")]), Ok(main("b = 1.\nb = 2.\naaa")));
        assert!(matches!(sources.edited(&[edit("c", "d")]), Err(EditError::NotFound(..))));
        assert!(matches!(sources.edited(&[edit("aa", "d")]), Err(EditError::Ambiguous(..))));
        assert!(matches!(sources.edited(&[edit("", "d")]), Err(EditError::Ambiguous(..))));
        assert!(matches!(sources.edited(&[edit("a = 1", ""), edit("1.\nb", "")]), Err(EditError::Overlapping(_))));
    }

    #[test]
    fn an_edit_of_a_repeated_line_quotes_its_neighbours() {
        let sources = main("one.\n x = 1.\ntwo.\n x = 1.\nend.");
        let edit = Edit::replacing(&sources, Include::Main, 19..25, "x = 2.");
        assert_eq!(sources.edited(&[edit]), Ok(main("one.\n x = 1.\ntwo.\n x = 2.\nend.")));
    }

    #[test]
    fn renaming_touches_code_only() {
        let name = |name| ObjectName::new(name).unwrap();
        let renamed = main("ZCL_a=>x( 'zcl_a' ). \" zcl_a\nzcl_ab = |zcl_a { zcl_a=>y }|.")
            .renamed(&name("zcl_a"), &name("zcl_t"));
        assert_eq!(renamed, main("zcl_t=>x( 'zcl_a' ). \" zcl_a\nzcl_ab = |zcl_a { zcl_t=>y }|."));
    }

    #[test]
    fn any_bytes_can_be_replaced_however_often_they_repeat() {
        let text = "a.\na.\n\na. a.\na.";
        for start in 0..=text.len() {
            for end in start..=text.len() {
                let edit = Edit::replacing(&main(text), Include::Main, start..end, "X");
                let expected = format!("{}X{}", &text[..start], &text[end..]);
                assert_eq!(main(text).edited(&[edit]), Ok(main(&expected)), "{start}..{end}");
            }
        }
    }

    #[test]
    fn an_edit_stays_in_its_include() {
        let both = |main, tests| {
            Sources::from_iter([(Include::Main, Source::new(main)), (Include::TestClasses, Source::new(tests))])
        };
        let of_tests = Edit { include: Include::TestClasses, ..edit("a", "b") };
        assert_eq!(both("a.", "a.").edited(&[of_tests]), Ok(both("a.", "b.")));
    }

    #[test]
    fn renaming_reaches_every_include_and_namespaced_names() {
        let name = |name| ObjectName::new(name).unwrap();
        let sources = |class: &str| {
            let main = format!(
                "CLASS {class} DEFINITION.\n* /ns/cl_a\nDATA a TYPE REF TO {class}. DATA b TYPE {class}=>ty-c."
            );
            let tests = format!("CLASS {class} DEFINITION LOCAL FRIENDS ltc. x = NEW {class}( y-/ns/cl_a ).");
            Sources::from_iter([(Include::Main, Source::new(&main)), (Include::TestClasses, Source::new(&tests))])
        };
        assert_eq!(sources("/NS/cl_a").renamed(&name("/ns/cl_a"), &name("zcl_t")), sources("zcl_t"));
    }
}
