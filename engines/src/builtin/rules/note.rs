//! Reads the result that a person states in a note, such as "return 0" or "raise zcx_no_rate".

use super::reading::comments::{RAISING, SKIPPING, Says};
use super::reading::words::{NOTHING, Sentence, is_among};

pub(super) struct ReadNote {
    pub text: String,
    /// `None` if it only agrees with the suggestion.
    pub says: Option<Says>,
    /// Its words in upper case. One of them may be an exception.
    pub names: Vec<String>,
}

/// Fits after a question.
pub(super) const HOW_TO_ANSWER: &str = "Answer with a note such as \"return 0\", \"return 'N/A'\", \"skip the row\" or \
                                        \"raise zcx_name\", or with \"yes\" if the diff is right.";

const AGREEING: &str = "yes ja correct right ok okay agreed";
const DENYING: &str =
    "not never wrong incorrect don't don’t shouldn't isn't mustn't cannot can't instead nicht falsch or";
/// The words that can stand around a result without changing what is meant.
const PLAIN: &str = "a an the it its this that is be should shall must please just simply then here case in of to as \
                     return returns returned result results value give gives expect expected expects expectation use \
                     get gets want we i method function subroutine stay stays leave table string text for with without \
                     yes no ok right correct soll sein ergebnis ist erwartet";

impl ReadNote {
    /// `None` unless it states exactly one result, and nothing that the rules would not follow.
    pub fn read(text: &str) -> Option<Self> {
        let sentences = Sentence::all_in(&text.replace('\n', ". "));
        let names =
            sentences.iter().flat_map(Sentence::words).map(|word| word.trim_matches('\'').to_uppercase()).collect();
        let note = |says| Self { text: text.trim().to_owned(), says, names };
        let words = || sentences.iter().flat_map(Sentence::words);
        if words().any(|word| is_among(word, AGREEING))
            && words().all(|word| is_among(word, &format!("{AGREEING} that is that's the diff")))
        {
            return Some(note(None));
        }
        let mut stated: Vec<Says> =
            sentences.iter().filter(|sentence| !sentence.result_has(DENYING)).filter_map(stated).collect();
        stated.dedup();
        stated.pop().filter(|_| stated.is_empty()).map(|says| note(Some(says)))
    }
}

fn stated(sentence: &Sentence) -> Option<Says> {
    if sentence.result_has(RAISING) {
        return Some(Says::Raise);
    }
    if sentence.result_has(SKIPPING) {
        return Some(Says::Skip);
    }
    // What follows "for" or "without" describes the case. A name with an underscore is the result's.
    let own: Vec<&String> =
        sentence.result.iter().take_while(|word| !is_among(word, "for without because since")).collect();
    let own = if own.is_empty() {
        sentence.result.iter().skip_while(|word| !is_among(word, "return returns result expect the it")).collect()
    } else {
        own
    };
    let mut rest = own.into_iter().filter(|word| {
        !is_among(word, PLAIN) && (!word.contains('_') || word.starts_with(['\'']) || word.starts_with("abap_"))
    });
    let value = rest.next().filter(|_| rest.next().is_none())?;
    Some(match value.as_str() {
        "abap_true" | "true" => Says::Value("'X'".into()),
        "''" => Says::Nothing,
        _ if is_among(value, NOTHING) || value.parse::<f64>() == Ok(0.0) => Says::Nothing,
        _ => Says::Value(
            sentence.literals().into_iter().find(|literal| literal.trim_matches('\'') == value.trim_matches('\''))?,
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_counts_only_if_it_states_one_result() {
        let value = |literal: &str| Some(Some(Says::Value(literal.into())));
        let cases = [
            ("0", Some(Some(Says::Nothing))),
            ("It should return 0.00.", Some(Some(Says::Nothing))),
            ("The result stays empty", Some(Some(Says::Nothing))),
            ("When heads is 0, return 100.", value("100")),
            ("return -1 if there are no items", value("-1")),
            ("Expected: 12.5", value("'12.5'")),
            ("RV_TEXT = “N/A”", value("'N/A'")),
            ("0 is wrong. Return 'it''s'", None),
            ("Not 0, please. It should be 7 for an empty order", value("7")),
            ("No, raise ZCX_SHOP", Some(Some(Says::Raise))),
            ("Skip the row", Some(Some(Says::Skip))),
            ("Yes.", Some(None)),
            ("No", None),
            ("0 is wrong", None),
            ("Do not return 0", None),
            ("return 0 or 1", None),
            ("return 1,500", None),
            ("Use the price of the last 3 orders", None),
            ("Yes, but log it as well", None),
            ("return 0 and write a log entry", None),
        ];
        for (note, expected) in cases {
            assert!(ReadNote::read(note).map(|note| note.says) == expected, "{note}");
        }
    }
}
