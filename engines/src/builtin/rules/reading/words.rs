//! Compares the words of names and sentences, and tells a sentence's condition from its result.

/// The starts of the words in some names, by which `LT_TIERS` is like "tier".
#[derive(Default, Clone)]
pub struct Stems(Vec<String>);

const STEM_LENGTH: usize = 4;
/// These stand in names and say nothing about what the name is for.
const FILLERS: &str = "tabl line data valu resu subr abap get the for and strl";

impl Stems {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let words = names.into_iter().flat_map(|name| name.split(|c: char| !c.is_alphabetic()));
        Self(words.filter(|word| word.len() > 2).map(stem).filter(|stem| !is_among(stem, FILLERS)).collect())
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(&stem(word))
    }

    /// Whether the two have a word in common. An abbreviation counts: `BEGDA` is like `BEGIN`.
    pub fn meets(&self, other: &Self) -> bool {
        let start = |stem: &String| stem.chars().take(3).collect::<String>();
        self.0.iter().any(|own| other.0.iter().any(|theirs| start(own) == start(theirs)))
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|stem| !other.0.contains(stem));
        self
    }
}

fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    word.strip_suffix('s').filter(|rest| rest.len() > 2).unwrap_or(&word).chars().take(STEM_LENGTH).collect()
}

pub fn are_alike(one: &str, other: &str) -> bool {
    let bare = |name: &'_ str| {
        name.split_once('_').filter(|(prefix, _)| prefix.len() <= 2).map_or(name, |(_, rest)| rest).to_owned()
    };
    bare(one) == bare(other) || Stems::of([one]).meets(&Stems::of([other]))
}

/// `choices` are words between blanks.
pub fn is_among(word: &str, choices: &str) -> bool {
    choices.split_whitespace().any(|choice| choice == word)
}

/// A sentence of a comment or a note. All words but quoted ones are in lower case.
pub struct Sentence {
    pub text: String,
    /// The words that say when it applies: "if there is no rate".
    pub condition: Vec<String>,
    /// The others.
    pub result: Vec<String>,
}

pub const NOTHING: &str = "0 zero null no none nothing initial empty blank false abap_false kein keine keinen leer";
const CONDITIONS: &str = "if when whenever unless until while where wenn falls solange";
/// After these, the next words describe the case: "items with no price".
const QUALIFIERS: &str = "with without that who which whose for ohne bei";

impl Sentence {
    pub fn all_in(text: &str) -> Vec<Self> {
        let sentences = text.split(". ").flat_map(|sentence| sentence.split("; ")).flat_map(|part| part.split(" @"));
        sentences.map(|text| text.trim().trim_end_matches('.')).filter(|text| !text.is_empty()).map(Self::new).collect()
    }

    fn new(text: &str) -> Self {
        let mut sentence = Self { text: text.to_owned(), condition: Vec::new(), result: Vec::new() };
        let clauses: Vec<Vec<String>> = text
            .split(", ")
            .flat_map(|part| part.split(": "))
            .flat_map(|part| part.split(" then "))
            .map(words)
            .collect();
        for words in &clauses {
            let is_case =
                clauses.len() > 1 && words.first().is_some_and(|first| is_among(first, "with without for ohne bei"));
            let start = words.iter().position(|word| is_case || is_among(word, CONDITIONS)).unwrap_or(words.len());
            // Without a comma, a condition at the start ends with what it says is lacking.
            let lack = words.iter().position(|word| is_among(word, NOTHING) || is_among(word, "not missing unknown"));
            let end = lack.filter(|_| start == 0 && clauses.len() == 1).map_or(words.len(), |lack| lack + 1);
            for (at, word) in words.iter().enumerate() {
                let is_qualified = (is_among(word, NOTHING) || word == "never")
                    && words[at.saturating_sub(3)..at]
                        .iter()
                        .any(|before| is_among(before, QUALIFIERS) && !is_among(before, "without ohne"));
                let starts_phrase = is_among(word, "empty blank initial")
                    && words[..at].iter().all(|w| is_among(w, "a an the"))
                    && words.len() > at + 2
                    && !is_among(&words[at + 1], &format!("{QUALIFIERS} {CONDITIONS}"));
                let is_condition = (start..end).contains(&at) || is_qualified || starts_phrase;
                if is_condition { &mut sentence.condition } else { &mut sentence.result }.push(word.clone());
            }
        }
        sentence
    }

    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.condition.iter().chain(&self.result)
    }

    pub fn has(&self, choices: &str) -> bool {
        self.words().any(|word| is_among(word, choices))
    }

    /// Whether a word starts with one of these.
    pub fn has_start(&self, starts: &str) -> bool {
        self.words().any(|word| starts.split_whitespace().any(|start| word.starts_with(start)))
    }

    pub fn result_has(&self, choices: &str) -> bool {
        self.result.iter().any(|word| is_among(word, choices))
    }

    pub fn is_about(&self, topic: &Stems) -> bool {
        self.words().flat_map(|word| word.split('_')).any(|word| topic.has(word))
    }

    /// The numbers and quoted texts in its result, as ABAP literals.
    pub fn literals(&self) -> Vec<String> {
        let literal = |word: &String| match word.chars().next()? {
            '\'' => Some(word.clone()),
            _ if word.parse::<i32>().is_ok() => Some(word.clone()),
            '0'..='9' | '-' => word.parse::<f64>().ok().map(|_| format!("'{word}'")),
            _ => None,
        };
        self.result.iter().filter_map(literal).collect()
    }
}

/// A text between quotes of any kind is one word, written as an ABAP literal.
fn words(clause: &str) -> Vec<String> {
    const QUOTES: [(char, char); 6] = [('\'', '\''), ('`', '`'), ('"', '"'), ('‘', '’'), ('“', '”'), ('„', '“')];
    let (mut words, mut rest) = (Vec::new(), clause);
    let is_inside = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | ',' | '-' | '\'' | '’' | '/');
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let closing = QUOTES.iter().find(|(opening, _)| *opening == first);
        if let Some((quoted, tail)) = closing.and_then(|(_, closing)| after.split_once(*closing)) {
            words.push(format!("'{}'", quoted.replace('\'', "''")));
            rest = tail;
        } else if first.is_alphanumeric() || (first == '-' && after.starts_with(|c: char| c.is_ascii_digit())) {
            let (word, tail) = rest.split_at(rest.find(|c| !is_inside(c)).unwrap_or(rest.len()));
            words.push(word.trim_end_matches(['.', ',', '-']).to_lowercase());
            rest = tail;
        } else {
            rest = after;
        }
    }
    words
}
