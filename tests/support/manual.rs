//! The manual as its tests read it: pages, with their examples and their prose apart.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use std::path::{Path, PathBuf};

pub struct Page {
    /// From the top of the repository, such as `docs/tour.md`.
    pub name: String,
    pub file: PathBuf,
    pub text: String,
}

/// A command line that a reader is told to type.
pub struct Example {
    pub line: String,
    /// What it prints, if the page shows that.
    pub output: Option<String>,
}

/// The kinds of block that a test reads, and those that only illustrate. Any other could hide an example.
const LANGUAGES: [&str; 7] = ["sh", "console", "toml", "json", "abap", "mermaid", "text"];

pub fn pages() -> Vec<Page> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let docs = walkdir::WalkDir::new(top.join("docs")).sort_by_file_name().into_iter();
    let files = docs.map(|entry| entry.unwrap().into_path()).chain([top.join("README.md")]);
    let page = |file: PathBuf| Page {
        name: file.strip_prefix(top).unwrap().display().to_string(),
        text: std::fs::read_to_string(&file).unwrap(),
        file,
    };
    files.filter(|file| file.extension().is_some_and(|ending| ending == "md")).map(page).collect()
}

pub fn page(name: &str) -> Page {
    pages().into_iter().find(|page| page.name == name).unwrap_or_else(|| panic!("the manual has no {name}"))
}

impl Page {
    /// Each fenced block, after its language.
    pub fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text.split("```").skip(1).step_by(2).map(|block| {
            let (language, text) = block.split_once('\n').unwrap();
            assert!(LANGUAGES.contains(&language), "{}: a block is in {language:?}, not in {LANGUAGES:?}", self.name);
            (language, text)
        })
    }

    /// All but the fenced blocks.
    pub fn prose(&self) -> String {
        self.text.split("```").step_by(2).collect()
    }

    /// Each line of an `sh` block, and each line of a `console` block that starts with a prompt.
    pub fn examples(&self) -> Vec<Example> {
        let mut examples = Vec::new();
        for (language, text) in self.blocks() {
            let text = format!("\n{}", text.replace("\\\n", ""));
            let example = |line: &str, output| Example { line: line.split(" #").next().unwrap().trim().into(), output };
            match language {
                "sh" => examples.extend(text.lines().filter(|line| !line.is_empty()).map(|line| example(line, None))),
                "console" => examples.extend(text.split("\n$ ").skip(1).map(|shown| {
                    let (line, output) = shown.split_once('\n').unwrap_or((shown, ""));
                    example(line, Some(output.trim().to_owned()))
                })),
                _ => {}
            }
        }
        examples
    }
}

/// What stands between backticks.
pub fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}
