//! The boxes of a dump's long text: rules of 100 dashes, and rows of 98 characters between bars.

const INSIDE: usize = 98;
const PROSE_WIDTH: usize = 82;

#[derive(Default)]
pub struct Boxes {
    lines: Vec<String>,
}

impl Boxes {
    /// The number that the next line will have, counted from 1.
    pub fn next_line(&self) -> usize {
        self.lines.len() + 1
    }

    pub fn bare(&mut self, text: &str) {
        self.lines.push(text.to_owned());
    }

    pub fn rule(&mut self) {
        self.bare(&"-".repeat(INSIDE + 2));
    }

    /// A row that is too long ends in a backslash and goes on in the next.
    pub fn row(&mut self, text: &str) {
        let characters: Vec<_> = text.trim_end().chars().map(|c| if c.is_control() { '#' } else { c }).collect();
        let mut rest = &characters[..];
        while rest.len() > INSIDE {
            let (start, end) = rest.split_at(INSIDE - 1);
            self.lines.push(format!("|{}\\|", String::from_iter(start)));
            rest = end;
        }
        self.lines.push(format!("|{:<INSIDE$}|", String::from_iter(rest)));
    }

    pub fn indented(&mut self, text: &str) {
        self.row(&format!("    {text}"));
    }

    /// A line of prose that is too long goes on in a row indented by one more blank.
    pub fn prose(&mut self, text: &str) {
        let options = textwrap::Options::new(PROSE_WIDTH)
            .initial_indent("    ")
            .subsequent_indent("     ")
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .break_words(false);
        for line in text.lines() {
            textwrap::wrap(line, &options).iter().for_each(|row| self.row(row));
        }
    }

    pub fn into_text(self) -> String {
        self.lines.join("\n") + "\n"
    }
}
