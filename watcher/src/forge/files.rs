//! An object's files as abapGit keeps them: whether they hold a source, and what a fix makes of them.

use abap::{Include, Object, ObjectKind, Source, Sources};
use cases::{ChangedObject, signature_length};
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// Those that a repository has of the files that [`names`] lists.
pub struct ObjectFiles(pub(super) Vec<ObjectFile>);

pub(super) struct ObjectFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

const BYTE_ORDER_MARK: char = '\u{feff}';

impl ObjectFiles {
    /// Each path that the change touches, with its new text. The error says why these files are not its source.
    pub fn after(&self, part: &ChangedObject) -> Result<Vec<(String, String)>, String> {
        let ChangedObject { object, original, intended, .. } = part;
        let main_name = object.file_name(Include::Main);
        let (main_path, main) = self.get(&main_name)?.ok_or_else(|| format!("there is no file {main_name}"))?;
        let mut texts = Vec::new();
        for &include in object.includes() {
            let (name, old, new) = (object.file_name(include), original.get(include), intended.get(include));
            let file = self.get(&name)?;
            if !holds(object, file.map_or("", |(_, text)| text), old) {
                return Err(match file {
                    Some((path, _)) => format!("{path} is not the source that the fix was made from"),
                    None => format!("there is no file {name}"),
                });
            }
            if old == new {
                continue;
            }
            if split(object, old).0 != split(object, new).0 {
                return Err(format!("the fix changes the signature in {main_path}, which abapGit keeps as XML"));
            }
            texts.push(match file {
                Some((path, text)) => (path.to_owned(), rewritten(object, text, new)),
                None => {
                    let (folder, end) = (&main_path[..main_path.len() - main_name.len()], line_end(main));
                    (format!("{folder}{name}"), new.as_str().replace('\n', end) + end)
                }
            });
            if include == Include::TestClasses
                && let Some((path, xml)) = self.get(&metadata_name(object))?
            {
                texts.extend(with_unit_tests(xml).map(|xml| (path.to_owned(), xml)));
            }
        }
        Ok(texts)
    }

    /// Whether a pull of these files leaves this include as SAP has it.
    pub fn lead_to(&self, object: &Object, include: Include, active: &Sources) -> bool {
        self.get(&object.file_name(include)).is_ok_and(|file| {
            let text = file.map_or("", |(_, text)| text);
            holds(object, text, active.get(include))
                || active.has_include_of(&Sources::from_iter([(include, source_in(text))]), include)
        })
    }

    /// The path and the text.
    fn get(&self, name: &str) -> Result<Option<(&str, &str)>, String> {
        match Vec::from_iter(self.0.iter().filter(|file| name_in(&file.path) == name))[..] {
            [] => Ok(None),
            [ObjectFile { path, bytes }] => match str::from_utf8(bytes) {
                Ok(text) => Ok(Some((path, text))),
                Err(_) => Err(format!("{path} is not UTF-8 text, as abapGit writes it")),
            },
            [one, other, ..] => Err(format!("there is both {} and {}", one.path, other.path)),
        }
    }
}

/// The files that decide on a change to this object.
pub(super) fn names(object: &Object) -> Vec<String> {
    let sources = object.includes().iter().map(|include| object.file_name(*include));
    sources.chain((object.kind == ObjectKind::Class).then(|| metadata_name(object))).collect()
}

/// The file's name, as [`Object::file_name`] spells it.
pub fn name_in(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase()
}

fn metadata_name(class: &Object) -> String {
    class.file_name(Include::Main).replace(".clas.abap", ".clas.xml")
}

fn source_in(text: &str) -> Source {
    Source::new(text.trim_start_matches(BYTE_ORDER_MARK))
}

/// abapGit writes no file for an include that holds only the comments that SAP puts into a new one.
fn holds(object: &Object, text: &str, source: &Source) -> bool {
    let is_unused = |lines: &[&str]| lines.iter().all(|line| matches!(*line, "" | "*") || line.starts_with("*\"*"));
    let held = source_in(text);
    let (held, wanted) = (split(object, &held).1, split(object, source).1);
    held == wanted || (is_unused(&held) && is_unused(&wanted))
}

/// The lines of a function module's signature, which ADT and abapGit spell differently, and all other lines.
fn split<'a>(object: &Object, source: &'a Source) -> (Vec<&'a str>, Vec<&'a str>) {
    let mut signature = Vec::from_iter(source.as_str().lines());
    let is_function = matches!(object.kind, ObjectKind::FunctionModule { .. });
    let body = signature.split_off(if is_function { signature_length(&signature) } else { 0 });
    (signature, body)
}

/// The file with this source in it. Every byte that the fix does not change stays, so the diff shows only the fix.
fn rewritten(object: &Object, text: &str, new: &Source) -> String {
    let (content, end, old) = (text.trim_start_matches(BYTE_ORDER_MARK), line_end(text), source_in(text));
    let code = content.trim_end_matches([' ', '\t', '\r', '\n']);
    let (mark, tail) =
        (&text[..text.len() - content.len()], if code.is_empty() { end } else { &content[code.len()..] });
    let ended = format!("{code}{end}");
    let ((signature, old), new) = (split(object, &old), split(object, new).1);
    let mut kept = Vec::from_iter(ended.split_inclusive('\n'));
    let mut result = mark.to_owned() + &String::from_iter(kept.drain(..signature.len()));
    for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
        match step {
            DiffOp::Equal { .. } => result.extend(kept[step.old_range()].iter().copied()),
            _ => result.extend(new[step.new_range()].iter().flat_map(|line| [*line, end])),
        }
    }
    result.trim_end_matches([' ', '\t', '\r', '\n']).to_owned() + tail
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// abapGit takes a class's tests only if its XML has this mark. `None` if nothing is to be added.
fn with_unit_tests(xml: &str) -> Option<String> {
    let class_end = xml.find("</VSEOCLASS>").filter(|_| !xml.contains("<WITH_UNIT_TESTS>"))?;
    // The fields stand in the order of SAP's structure.
    let later = ["<DURATION_TYPE>", "<RISK_LEVEL>"].into_iter().find_map(|field| xml[..class_end].find(field));
    let (before, after) = xml.split_at(xml[..later.unwrap_or(class_end)].trim_end().len());
    let indent = before.rsplit_once('\n').map_or("", |(_, line)| &line[..line.len() - line.trim_start().len()]);
    Some(format!("{before}{}{indent}<WITH_UNIT_TESTS>X</WITH_UNIT_TESTS>{after}", line_end(xml)))
}

#[cfg(test)]
mod tests {
    use abap::ObjectName;

    use super::*;

    type Texts<'a> = &'a [(Include, &'a str)];

    fn after(object: &Object, files: &[(&str, &str)], old: Texts, new: Texts) -> Result<Vec<(String, String)>, String> {
        let sources = |texts: Texts| texts.iter().map(|(include, text)| (*include, Source::new(text))).collect();
        let part =
            ChangedObject { object: object.clone(), original: sources(old), intended: sources(new), tests: vec![] };
        ObjectFiles(
            files.iter().map(|(path, text)| ObjectFile { path: (*path).into(), bytes: (*text).into() }).collect(),
        )
        .after(&part)
    }

    fn class() -> Object {
        Object::class(ObjectName::new("/NS/CL_A").unwrap())
    }

    const MAIN: &str = "src/sub/#ns#cl_a.clas.abap";

    #[test]
    fn only_the_lines_of_the_fix_change_however_the_file_was_saved() {
        for (file, expected) in [
            ("a.\nb.\nc.\n", "a.\nü.\nc.\nd.\n"),
            ("a.\nb.\nc.", "a.\nü.\nc.\nd."),
            ("\u{feff}a.  \r\nb.\r\nc.\r\n\r\n", "\u{feff}a.  \r\nü.\r\nc.\r\nd.\r\n\r\n"),
        ] {
            let texts = after(
                &class(),
                &[(MAIN, file)],
                &[(Include::Main, "a.\nb.\nc.")],
                &[(Include::Main, "a.\nü.\nc.\nd.")],
            );
            assert_eq!(texts.unwrap(), [(MAIN.into(), expected.into())]);
        }
    }

    #[test]
    fn a_class_without_tests_gets_their_file_beside_it_and_the_mark_in_its_xml() {
        let xml = "\u{feff}<VSEOCLASS>\r\n  <UNICODE>X</UNICODE>\r\n </VSEOCLASS>\r\n";
        let unused = (Include::Definitions, "*\"* a hint of SAP's\n");
        let old = [(Include::Main, "a."), unused];
        let new = [(Include::Main, "a."), unused, (Include::TestClasses, "t.\nu.")];
        let texts = after(&class(), &[(MAIN, "a.\r\n"), ("src/sub/#ns#cl_a.clas.xml", xml)], &old, &new).unwrap();
        assert_eq!(texts[0], ("src/sub/#ns#cl_a.clas.testclasses.abap".into(), "t.\r\nu.\r\n".into()));
        assert_eq!(texts[1].1, xml.replace("</UNICODE>", "</UNICODE>\r\n  <WITH_UNIT_TESTS>X</WITH_UNIT_TESTS>"));
        assert_eq!(with_unit_tests(&texts[1].1), None);
    }

    #[test]
    fn a_function_module_keeps_the_signature_that_abapgit_wrote() {
        let name = |name| ObjectName::new(name).unwrap();
        let module = Object { kind: ObjectKind::FunctionModule { group: name("ZG") }, name: name("Z_F") };
        let file = "FUNCTION Z_F.\n*\"---\n*\"  IMPORTING\n*\"     VALUE(N)\n*\"---\n\n  a.\nENDFUNCTION.\n";
        let old = "FUNCTION z_f\n  IMPORTING\n    VALUE(n).\n\n\n\n  a.\nENDFUNCTION.";
        let fixed =
            |new: &str| after(&module, &[("zg.fugr.z_f.abap", file)], &[(Include::Main, old)], &[(Include::Main, new)]);
        assert_eq!(fixed(&old.replace("  a.", "  b.\n  a.")).unwrap()[0].1, file.replace("  a.", "  b.\n  a."));
        assert!(fixed(&old.replace("(n)", "(m)")).unwrap_err().contains("signature"));
    }

    #[test]
    fn files_that_are_not_the_source_say_why() {
        let local = "src/#ns#cl_a.clas.locals_imp.abap";
        let (old, new) = ([(Include::Main, "a."), (Include::Implementations, "l.")], [(Include::Main, "b.")]);
        for (files, reason) in [
            (&[(MAIN, "A."), (local, "l.")][..], "cl_a.clas.abap is not the source"),
            (&[(MAIN, "a."), (local, "m.")], "locals_imp.abap is not the source"),
            (&[(MAIN, "a."), (local, "l."), ("#ns#cl_a.clas.macros.abap", "m.")], "macros.abap is not the source"),
            (&[(MAIN, "a.")], "no file #ns#cl_a.clas.locals_imp.abap"),
            (&[], "no file #ns#cl_a.clas.abap"),
            (&[(MAIN, "a."), ("src/old/#NS#CL_A.clas.abap", "a.")], "both"),
        ] {
            let error = after(&class(), files, &old, &new).unwrap_err();
            assert!(error.contains(reason), "{error}");
        }
        assert!(
            ObjectFiles(vec![ObjectFile { path: MAIN.into(), bytes: vec![0xfc] }])
                .get(&name_in(MAIN))
                .unwrap_err()
                .contains("UTF-8")
        );
    }
}
