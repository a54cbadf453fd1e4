//! Stand-ins: a letter for each letter and a digit for each digit, in the same case.
//!
//! Each character is looked up in an alphabet that the secret seed and the characters before it have shuffled. So
//! different words stay different, words with the same beginning keep one, and no letter always gives the same letter.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::numbers;

pub(super) struct StandIns {
    key: [u8; 32],
    /// Values of the dump in lower case, each with whether it passes. They are found again inside longer runs.
    pieces: BTreeSet<(Vec<char>, bool)>,
}

const SHORTEST_PIECE: usize = 4;

impl StandIns {
    pub fn new(seed: &str, place: &str) -> Self {
        Self { key: Sha256::digest(format!("{seed}\n{place}")).into(), pieces: BTreeSet::new() }
    }

    pub fn add_piece(&mut self, run: &str, passes: bool) {
        if run.chars().count() >= SHORTEST_PIECE && run.bytes().any(|byte| byte != b'0') {
            self.pieces.insert((run.chars().map(small).collect(), passes));
        }
    }

    /// Replaces every letter and digit.
    pub fn of(&self, text: &str) -> String {
        let run = |run: &str| match run.starts_with(is_letter_or_digit) {
            true => self.of_run(&run.chars().collect::<Vec<_>>()),
            false => run.to_owned(),
        };
        runs(text).map(run).collect()
    }

    /// Hex digits stay hex digits, and zeros stay.
    pub fn of_hex(&self, hex: &str) -> String {
        self.shuffled(hex.chars(), |_, c| match c {
            '1'..='9' => ('1'..='9').collect(),
            'a'..='f' => ('a'..='f').collect(),
            _ => Vec::new(),
        })
    }

    /// A secret number for each name.
    pub fn number(&self, name: &str) -> u32 {
        let dice = Sha256::new().chain_update(self.key).chain_update(name).finalize();
        u32::from_be_bytes([0, dice[0], dice[1], dice[2]])
    }

    fn of_run(&self, run: &[char]) -> String {
        if let Some(stand_in) = numbers::date_or_time(&String::from_iter(run), self) {
            return stand_in;
        }
        let folded: Vec<char> = run.iter().copied().map(small).collect();
        let (mut stand_in, mut done, mut at) = (String::new(), 0, 0);
        while at + SHORTEST_PIECE <= run.len() {
            let start = &folded[at..at + SHORTEST_PIECE];
            let alike = self.pieces.range((start.to_vec(), false)..).take_while(|(piece, _)| piece.starts_with(start));
            let inside = alike.filter(|(piece, _)| piece.len() < run.len() && folded[at..].starts_with(piece));
            let Some((piece, passes)) = inside.max_by_key(|(piece, _)| piece.len()) else {
                at += 1;
                continue;
            };
            let own = &run[at..at + piece.len()];
            stand_in += &self.of_unknown(&run[done..at]);
            stand_in += &if *passes { String::from_iter(own) } else { self.of_run(own) };
            at += piece.len();
            done = at;
        }
        stand_in + &self.of_unknown(&run[done..])
    }

    /// A number keeps its leading zeros. A long one also keeps its size and its number range, by a digit or two.
    fn of_unknown(&self, run: &[char]) -> String {
        let zeros = run.iter().take_while(|c| **c == '0').count();
        let kept = match run.len() - zeros {
            ..5 => 0,
            5..9 => 1,
            _ => 2,
        };
        let rest = self.shuffled(run[zeros..].iter().copied(), |at, c| match c {
            '0'..='9' if at < kept => Vec::new(),
            '0'..='9' if at == 0 => ('1'..='9').collect(),
            _ => alphabet(c),
        });
        "0".repeat(zeros) + &rest
    }

    /// `alphabet` gives what a small character at a place may become. One that it lacks stays.
    fn shuffled(&self, text: impl Iterator<Item = char>, alphabet: impl Fn(usize, char) -> Vec<char>) -> String {
        let mut dice = self.key;
        let replace = |(at, c): (usize, char)| {
            let own = small(c);
            let mut alphabet = alphabet(at, own);
            let place = alphabet.iter().position(|letter| *letter == own);
            // Sattolo's shuffle, which leaves nothing in its place.
            for last in (1..alphabet.len()).rev() {
                alphabet.swap(last, usize::from(dice[last % dice.len()]) % last);
            }
            dice = Sha256::new().chain_update(dice).chain_update(u32::from(own).to_be_bytes()).finalize().into();
            let other = place.map_or(own, |place| alphabet[place]);
            if own == c { other } else { capital(other) }
        };
        text.enumerate().map(replace).collect()
    }
}

/// Cuts a text where it changes between digits, letters and anything else.
pub(super) fn runs(text: &str) -> impl Iterator<Item = &str> {
    let class = |c: char| (is_letter_or_digit(c), c.is_ascii_digit());
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = class(rest.chars().next()?);
        let run;
        (run, rest) = rest.split_at(rest.find(|c| class(c) != first).unwrap_or(rest.len()));
        Some(run)
    })
}

fn is_letter_or_digit(c: char) -> bool {
    c.is_alphanumeric()
}

/// The characters like this one. Beyond ASCII they are its neighbours, which take as many bytes in any encoding.
fn alphabet(own: char) -> Vec<char> {
    let block = u32::from(own) & !0x7f;
    let kind = |c: char| (c.is_alphabetic(), c.is_numeric(), c.is_lowercase(), c.is_uppercase(), capital(c) == c);
    match own {
        '0'..='9' => ('0'..='9').collect(),
        'a'..='z' => ('a'..='z').collect(),
        _ => (block..block + 0x80).filter_map(char::from_u32).filter(|c| kind(*c) == kind(own)).collect(),
    }
}

fn small(c: char) -> char {
    in_other_case(c, c.to_lowercase())
}

fn capital(c: char) -> char {
    in_other_case(c, c.to_uppercase())
}

/// A letter such as ß, whose other case is longer, stays.
fn in_other_case(c: char, mut other: impl ExactSizeIterator<Item = char>) -> char {
    let is_single = other.len() == 1;
    let fits = |other: &char| is_single && other.len_utf8() == c.len_utf8() && (*other > 'ÿ') == (c > 'ÿ');
    other.next().filter(fits).unwrap_or(c)
}
