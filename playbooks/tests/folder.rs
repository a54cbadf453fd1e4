//! What a folder of overrides does to the prompts.

use playbooks::{EMBEDDED, Error, Playbooks};

fn load(files: &[(&str, &[u8])]) -> Result<Playbooks, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    Playbooks::load(Some(folder.path()))
}

#[test]
fn the_embedded_prompts_are_short_and_fully_rendered() {
    let playbooks = Playbooks::load(None).unwrap();
    for prompt in [playbooks.agent(), playbooks.builtin(true), playbooks.builtin(false)] {
        assert!(prompt.len() < 5500, "{} bytes", prompt.len());
        assert!(prompt.contains("RISK LEVEL") && !prompt.contains("{{") && !prompt.contains("<!--"), "{prompt}");
    }
    assert!(playbooks.builtin(true).contains("`conclude`") && !playbooks.builtin(false).contains("`conclude`"));
    assert_eq!(playbooks.warnings(), [""; 0]);
}

#[test]
fn an_override_replaces_one_playbook_and_house_rules_are_added_as_plain_text() {
    let files: [(&str, &[u8]); 4] = [
        ("agent.md", b"Be brief. You have {{rounds}} rounds."),
        ("house-rules.md", b"Write |{{ a }}| & <b>."),
        ("README.md", b"{{"),
        ("._agent.md", b"\0"),
    ];
    let playbooks = load(&files).unwrap();
    assert!(playbooks.agent().starts_with("Be brief. You have 4 rounds.\n\n## How to judge"));
    assert!(playbooks.builtin(true).starts_with(Playbooks::load(None).unwrap().builtin(true)));
    for prompt in [playbooks.agent(), playbooks.builtin(true)] {
        assert!(prompt.ends_with("## House rules\n\nWrite |{{ a }}| & <b>."), "{prompt}");
    }
    assert_eq!(playbooks.versions(), "agent.md overridden, builtin.md 2, repair.md 2, house-rules.md");
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_prompts() {
    let clean = format!("{}\nPrüfe Beträge.\n", EMBEDDED[1].1);
    let crlf = clean.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let forms = [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        crlf.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        clean.replace('\n', " \r").into_bytes(),
    ];
    let expected = load(&[("builtin.md", clean.as_bytes()), ("house-rules.md", clean.as_bytes())]).unwrap();
    for bytes in forms {
        assert_eq!(load(&[("Builtin.MD", &bytes), ("house-rules.md", &bytes)]).unwrap(), expected);
    }
}

#[test]
fn an_override_of_an_older_version_is_used_with_a_warning() {
    let playbooks = load(&[("repair.md", b"<!-- version: 0 -->\nOld advice.")]).unwrap();
    assert!(playbooks.agent().ends_with("\n\nOld advice."));
    assert!(playbooks.warnings()[0].contains("repair.md was made from version 0"));
}

#[test]
fn mistakes_show_when_the_folder_is_loaded() {
    for (name, text, complaint) in [
        ("house_rules.md", "Be kind.", "house_rules.md is not a playbook"),
        ("house-rules.md.txt", "Be kind.", "house-rules.md.txt is not a playbook"),
        ("repair.md", "\r\n", "repair.md is empty"),
        ("agent.md", "{{#if tools}}", "agent.md is not a valid template"),
        ("builtin.md", "{{#unless tools}}{{round}}{{/unless}}", "builtin.md is not a valid template"),
    ] {
        let error = load(&[(name, text.as_bytes())]).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
    let missing = tempfile::tempdir().unwrap().path().join("playbooks");
    assert!(matches!(Playbooks::load(Some(&missing)), Err(Error::Unreadable { .. })));
}
