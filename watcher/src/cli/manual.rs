//! The manual, held against the code: its references are whole, its commands parse and its configurations load.
//! `tests/e2e/manual.rs` runs the commands.

#[path = "../../../tests/support/manual.rs"]
mod reading;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use clap::error::ErrorKind;
use clap::{Command, CommandFactory};
use reading::{code_spans, page, pages};
use regex::Regex;

use crate::cli::arguments::Cli;
use crate::config::{Config, Environment};

type Names = BTreeSet<String>;

/// The rows of the table that `text` begins with, or leads up to, as the code spans of each cell.
fn table(text: &str) -> Vec<Vec<Names>> {
    let rows =
        text.lines().skip_while(|line| !line.starts_with("|---")).skip(1).take_while(|line| line.starts_with('|'));
    rows.map(|row| row.split('|').skip(1).map(|cell| code_spans(cell).map(str::to_owned).collect()).collect()).collect()
}

fn flags_by_command(command: &Command, path: &str) -> BTreeMap<String, Names> {
    if command.has_subcommands() {
        let below = |inner: &Command| flags_by_command(inner, format!("{path} {}", inner.get_name()).trim());
        return command.get_subcommands().filter(|inner| !inner.is_hide_set()).flat_map(below).collect();
    }
    let flags = command.get_arguments().filter_map(|argument| Some(format!("--{}", argument.get_long()?)));
    [(path.to_owned(), flags.collect())].into()
}

#[test]
fn each_command_and_flag_is_listed() {
    let text = page("docs/commands.md").text;
    let mut listed = BTreeMap::new();
    for row in text.split("| Command | Flags |").skip(1).flat_map(table) {
        listed.extend(row[0].iter().map(|command| (command.clone(), row[1].clone())));
    }
    assert_eq!(listed, flags_by_command(&Cli::command(), ""));
    for flag in Cli::command().get_arguments().filter(|flag| flag.is_global_set()).filter_map(clap::Arg::get_long) {
        assert!(text.contains(&format!("| `--{flag}")), "--{flag}");
    }
}

/// The parser lists a table's settings when it meets an unknown one.
fn settings_of(header: &str) -> Names {
    let parent = if header.contains("[system.") { "[[system]]" } else { "" };
    let error = toml::from_str::<Config>(&format!("{parent}\n{header}\nunknown = 1")).unwrap_err();
    let (_, known) = error.message().split_once("expected").unwrap_or_else(|| panic!("{header}: {error}"));
    code_spans(known).map(str::to_owned).collect()
}

/// A section whose heading names a table, such as ``## `[page]` ``, lists exactly that table's settings.
#[test]
fn each_setting_is_listed() {
    let mut tables = Names::from(["secrets".into(), "state_dir".into()]);
    for section in page("docs/configuration.md").text.split("\n## `").skip(1) {
        let (header, _) = section.split_once('`').unwrap();
        let listed = Names::from_iter(table(section).into_iter().flat_map(|mut row| row.swap_remove(0)));
        assert_eq!(listed, settings_of(header), "{header}");
        tables.extend(header.trim_matches(['[', ']']).split('.').next().map(str::to_owned));
    }
    assert_eq!(tables, settings_of(""));
}

/// What the parser says against a command line, if that calls the watcher.
fn objection_to(line: &str) -> Option<clap::Error> {
    let word = Regex::new(r#"'[^']*'|"[^"]*"|\S+"#).unwrap();
    // The parser wants a reader's folders to exist.
    let line = line.replace("cargo run --", "watcher").replace("open-abap-core/src", ".").replace("my-repo", ".");
    let words = word.find_iter(&line).map(|word| word.as_str()).take_while(|word| !["|", ">", "&"].contains(word));
    let words = Vec::from_iter(words.map(|word| word.trim_matches(['\'', '"'])));
    let error = (words.first() == Some(&"watcher")).then(|| Cli::command().try_get_matches_from(words))?.err()?;
    (![ErrorKind::DisplayHelp, ErrorKind::DisplayVersion].contains(&error.kind())).then_some(error)
}

#[test]
fn each_command_parses() {
    for page in pages() {
        let examples = page.examples().into_iter().filter_map(|example| objection_to(&example.line));
        // A sentence may name a command without its arguments.
        let is_unfinished = |error: &clap::Error| error.kind() == ErrorKind::MissingRequiredArgument;
        let prose = page.prose();
        let mentions = code_spans(&prose).filter(|span| span.starts_with("watcher")).filter_map(objection_to);
        if let Some(error) = examples.chain(mentions.filter(|error| !is_unfinished(error))).next() {
            panic!("{}: {error}", page.name);
        }
    }
}

/// An example is loaded as a reader would use it: added to the whole file with which `configuration.md` begins.
fn completed(example: &str, whole: &str) -> String {
    if example == whole {
        return whole.to_owned();
    }
    let is_set_anew = |line: &&str| {
        let mut own = example.lines().take_while(|line| !line.starts_with('['));
        line.split_once(" = ").is_some_and(|(key, _)| own.any(|line| line.starts_with(&format!("{key} = "))))
    };
    Vec::from_iter(whole.lines().filter(|line| !is_set_anew(line)).chain([example])).join("\n")
}

/// The one example that is no configuration is a copy of a file that the benchmark reads.
fn is_benchmark_case(example: &str) -> bool {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../rehearsals/cases/objects/function-average-price/case.toml");
    example.parse::<toml::Table>() == std::fs::read_to_string(file).unwrap().parse()
}

#[test]
fn each_configuration_loads() {
    let reference = page("docs/configuration.md");
    let (_, whole) = reference.blocks().next().unwrap();
    let mut examples = Vec::new();
    for page in pages() {
        let own = page.blocks().filter(|(language, text)| *language == "toml" && !is_benchmark_case(text));
        examples.extend(own.map(|(_, text)| (page.name.clone(), text.to_owned())));
    }
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/agents")).unwrap() {
        let file = file.unwrap().path();
        examples.push((file.display().to_string(), std::fs::read_to_string(file).unwrap()));
    }
    // Each variable is set beforehand, so that `[secrets]` runs no command. An address will do for any secret.
    let variable = Regex::new(r#"_env = "(\w+)"|(?m)^([A-Z_]+) = "#).unwrap();
    for (place, example) in examples {
        let text = completed(&example, whole);
        let names = variable.captures_iter(&text).map(|found| found.extract::<1>().1[0]);
        let variables = String::from_iter(names.map(|name| format!("{name}=https://secret.invalid/dummy\n")));
        if let Err(error) = Config::parse(&text, Path::new("watcher.toml"), Environment::parse(&variables).unwrap()) {
            panic!("{place}: {error:#}\n{example}");
        }
    }
}

#[test]
fn each_link_leads_somewhere_and_each_page_is_linked() {
    let link = Regex::new(r#"\]\(([^)]+)\)|src="([^"]+)""#).unwrap();
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        String::from_iter(kept).to_lowercase().replace(' ', "-")
    };
    let mut from_readme = BTreeSet::new();
    for page in pages() {
        let prose = page.prose();
        for target in link.captures_iter(&prose).map(|found| found.extract::<1>().1[0]) {
            if target.starts_with("https://") {
                continue;
            }
            let (path, section) = target.split_once('#').unwrap_or((target, ""));
            let file = if path.is_empty() { page.file.clone() } else { page.file.with_file_name(path) };
            assert!(file.exists(), "{} links to {target}", page.name);
            let is_there = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == section);
            let is_there = section.is_empty() || is_there(std::fs::read_to_string(&file).unwrap());
            assert!(is_there, "{} links to {target}, which has no such heading", page.name);
            from_readme.extend((page.name == "README.md").then(|| path.to_owned()));
        }
    }
    for page in pages().into_iter().filter(|page| page.name != "README.md") {
        assert!(from_readme.contains(&page.name), "the README does not link to {}", page.name);
    }
}

#[test]
fn each_page_that_the_code_names_exists() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let named = Regex::new(r"\bdocs/[a-z/-]+\.md").unwrap();
    let is_ours =
        |entry: &walkdir::DirEntry| !["target", "node_modules", ".git"].iter().any(|name| entry.file_name() == *name);
    for entry in walkdir::WalkDir::new(top).into_iter().filter_entry(is_ours).map(Result::unwrap) {
        // Folders and pictures are no text.
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        for name in named.find_iter(&text).map(|name| name.as_str()) {
            assert!(top.join(name).exists(), "{} names {name}", entry.path().display());
        }
    }
}
