//! Reads a unified diff into numbered lines for the page. A line it does not understand is still shown.

use serde::Serialize;

/// Splits `diff` into its files.
pub fn parse(diff: &str) -> Vec<File<'_>> {
    let mut files: Vec<File> = Vec::new();
    let mut hunk = Hunk::default();
    let mut lines = diff.lines().peekable();
    while let Some(line) = lines.next() {
        // Only a hunk's line counts tell a file header from the removal of a CDS comment, which starts with `--`.
        if hunk.is_over()
            && let Some(old_name) = line.strip_prefix("--- ")
            && let Some(new_name) = lines.next_if(|next| next.starts_with("+++ ")).map(|next| &next[4..])
        {
            let name = if new_name == "/dev/null" { old_name } else { new_name };
            let name = name.strip_prefix("a/").or(name.strip_prefix("b/")).unwrap_or(name);
            files.push(File { name, ..File::default() });
            continue;
        }
        let line = match Hunk::from_header(line) {
            Some(next) => {
                hunk = next;
                Line { kind: Kind::Gap, number: None, text: "" }
            }
            None => hunk.take(line),
        };
        match files.last_mut() {
            Some(file) => file.push(line),
            None => {
                let mut nameless = File::default();
                nameless.push(line);
                files.push(nameless);
            }
        }
    }
    files
}

#[derive(Debug, Default, Serialize)]
pub struct File<'a> {
    name: &'a str,
    added: usize,
    removed: usize,
    lines: Vec<Line<'a>>,
}

impl<'a> File<'a> {
    fn push(&mut self, line: Line<'a>) {
        match line.kind {
            Kind::Added => self.added += 1,
            Kind::Removed => self.removed += 1,
            Kind::Gap if self.lines.is_empty() => return,
            Kind::Gap | Kind::Kept | Kind::Note => {}
        }
        self.lines.push(line);
    }
}

#[derive(Debug, Serialize)]
struct Line<'a> {
    kind: Kind,
    /// The number in the old source, which is the one a dump's place refers to. An added line has none.
    number: Option<u32>,
    text: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Kept,
    Added,
    Removed,
    /// Unchanged lines between two hunks.
    Gap,
    Note,
}

/// What is left of the hunk being read.
#[derive(Default)]
struct Hunk {
    next_old_number: u32,
    old_left: u32,
    new_left: u32,
}

impl Hunk {
    /// Reads `@@ -12,3 +12,5 @@`.
    fn from_header(line: &str) -> Option<Self> {
        fn range(text: &str) -> Option<(u32, u32)> {
            let (start, count) = text.split_once(',').unwrap_or((text, "1"));
            Some((start.parse().ok()?, count.parse().ok()?))
        }
        let (old, new) = line.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
        let ((next_old_number, old_left), (_, new_left)) = (range(old)?, range(new)?);
        Some(Self { next_old_number, old_left, new_left })
    }

    fn is_over(&self) -> bool {
        self.old_left == 0 && self.new_left == 0
    }

    fn take<'a>(&mut self, line: &'a str) -> Line<'a> {
        let (kind, text) = match line.split_at_checked(1) {
            Some(("+", text)) => (Kind::Added, text),
            Some(("-", text)) => (Kind::Removed, text),
            Some((" ", text)) => (Kind::Kept, text),
            None if line.is_empty() => (Kind::Kept, line),
            _ => (Kind::Note, line),
        };
        let mut number = None;
        if matches!(kind, Kind::Kept | Kind::Removed) && self.old_left > 0 {
            number = Some(self.next_old_number);
            self.next_old_number = self.next_old_number.saturating_add(1);
            self.old_left -= 1;
        }
        if matches!(kind, Kind::Kept | Kind::Added) {
            self.new_left = self.new_left.saturating_sub(1);
        }
        Line { kind, number, text }
    }
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::*;

    fn lines<'a>(file: &File<'a>) -> Vec<(Kind, Option<u32>, &'a str)> {
        file.lines.iter().map(|line| (line.kind, line.number, line.text)).collect()
    }

    #[test]
    fn files_and_hunks_keep_their_old_line_numbers() {
        let files = parse(concat!(
            "--- a/one\n+++ b/one\n@@ -7,2 +7,2 @@\n kept\n-old\n+new\n@@ -30 +30 @@\n-x\n+y\n",
            "--- /dev/null\n+++ b/two\n@@ -0,0 +1 @@\n+first\n",
        ));
        let totals: Vec<_> = files.iter().map(|file| (file.name, file.added, file.removed)).collect();
        assert_eq!(totals, [("one", 2, 2), ("two", 1, 0)]);
        let expected = [
            (Kept, Some(7), "kept"),
            (Removed, Some(8), "old"),
            (Added, None, "new"),
            (Gap, None, ""),
            (Removed, Some(30), "x"),
            (Added, None, "y"),
        ];
        assert_eq!(lines(&files[0]), expected);
    }

    #[test]
    fn changed_lines_cannot_pose_as_a_file_header() {
        let files = parse("--- a/view\n+++ b/view\n@@ -1 +1 @@\n--- a comment\n+++ b/other\n");
        assert_eq!(files.len(), 1);
        assert_eq!(lines(&files[0]), [(Removed, Some(1), "-- a comment"), (Added, None, "++ b/other")]);
    }

    #[test]
    fn what_is_no_diff_is_still_shown() {
        let files = parse("über\n@@ broken\n+more");
        assert_eq!(lines(&files[0]), [(Note, None, "über"), (Note, None, "@@ broken"), (Added, None, "more")]);
    }
}
