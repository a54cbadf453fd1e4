//! The manual's references, held against the code.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use clap::{Command, CommandFactory};

use crate::cli::arguments::Cli;
use crate::config::Config;

type Names = BTreeSet<String>;

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name)).unwrap()
}

/// The rows of the first table after `start`, as the code spans of each cell.
fn table(page: &str, start: &str) -> Vec<Vec<Names>> {
    let (_, rest) = page.split_once(start).unwrap_or_else(|| panic!("the manual has no {start}"));
    let rows =
        rest.lines().skip_while(|line| !line.starts_with("|---")).skip(1).take_while(|line| line.starts_with('|'));
    let spans = |cell: &str| cell.split('`').skip(1).step_by(2).map(str::to_owned).collect();
    rows.map(|row| row.split('|').skip(1).map(spans).collect()).collect()
}

fn flags_by_command(command: &Command, path: &str) -> BTreeMap<String, Names> {
    if command.has_subcommands() {
        let below = |inner: &Command| flags_by_command(inner, format!("{path} {}", inner.get_name()).trim());
        return command.get_subcommands().flat_map(below).collect();
    }
    let flags = command.get_arguments().filter_map(|argument| Some(format!("--{}", argument.get_long()?)));
    [(path.to_owned(), flags.collect())].into()
}

#[test]
fn each_command_and_flag_is_listed() {
    let page = page("commands.md");
    let rows = ["## Setting up", "## Looking", "## Deciding", "## The lab"].into_iter().flat_map(|at| table(&page, at));
    let listed = BTreeMap::from_iter(rows.map(|row| (row[0].first().unwrap().clone(), row[1].clone())));
    assert_eq!(listed, flags_by_command(&Cli::command(), ""));
    for flag in Cli::command().get_arguments().filter(|flag| flag.is_global_set()).filter_map(clap::Arg::get_long) {
        assert!(page.contains(&format!("| `--{flag}")), "--{flag}");
    }
}

/// The parser lists a table's settings when it meets an unknown one.
fn settings_of(header: &str) -> Names {
    let error = toml::from_str::<Config>(&format!("{header}\nunknown = 1")).unwrap_err();
    let (_, known) = error.message().split_once("expected").unwrap_or_else(|| panic!("{header}: {error}"));
    known.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

#[test]
fn each_setting_is_listed() {
    let mut tables = Names::from(["secrets".into(), "state_dir".into()]);
    for (header, file, start) in [
        ("[[system]]", "configuration.md", "## `[[system]]`"),
        ("[[system]]\n[[system.traces]]", "traces.md", "[[system.traces]]"),
        ("[[system]]\n[system.tunnel]", "traces.md", "## The `ssh` table"),
        ("[page]", "configuration.md", "## `[page]`"),
        ("[ntfy]", "configuration.md", "## `[ntfy]`"),
        ("[timing]", "configuration.md", "## `[timing]`"),
        ("[engine]", "configuration.md", "## `[engine]`"),
        ("[budget]", "configuration.md", "## `[budget]`"),
        ("[privacy]", "configuration.md", "## `[privacy]`"),
        ("[lab]", "configuration.md", "## `[lab]`"),
        ("[model]", "engines.md", "## The built-in engine with a model"),
        ("[agent]", "engines.md", "## The agent engine"),
        ("[trial]", "checks.md", "## `[trial]`"),
        ("[[check]]", "checks.md", "## `[[check]]`"),
    ] {
        let listed = Names::from_iter(table(&page(file), start).into_iter().flat_map(|mut row| row.swap_remove(0)));
        assert_eq!(listed, settings_of(header), "{header} in {file}");
        tables.extend(header.lines().take(1).map(|name| name.trim_matches(['[', ']']).to_owned()));
    }
    assert_eq!(tables, settings_of(""));
}
