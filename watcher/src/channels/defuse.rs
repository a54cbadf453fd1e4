//! Takes the links and mentions out of a text that quotes dumps, sources or a model.
//!
//! Mail and chat clients make a link of whatever looks like an address, also in plain text. So the character that makes
//! it one is put in brackets, as in `https[:]//bad[.]example`. An invisible character would not do: host names may
//! hold those, and they would spoil a statement that somebody copies.

use std::sync::LazyLock;

use regex::Regex;

/// The one group of each pattern goes into brackets.
const PATTERNS: [&str; 9] = [
    // A scheme, as in https://, mailto: and tel:.
    r"(?:[A-Za-z]{2}(:)[^\s\]]|(:)[/\\])",
    // A host name, which may hold any script. A date or an amount is none.
    r"[^\s\[](\.)(?:[A-Za-z]|[^\x00-\x7F\s\u{2010}-\u{2027}]){2}",
    r"([。．｡])[A-Za-z]",
    r"[0-9]\.[0-9]{1,3}\.[0-9]{1,3}(\.)[0-9]",
    // A Windows share, and a mail address.
    r"(\\\\)[^\s\]\\]",
    r"[A-Za-z0-9](@)[A-Za-z0-9]",
    // Mentions. The host variables of ABAP SQL stay as they are.
    r"(@)(?i-u:all|channel|everyone|group|here)(?-u:\b)",
    r"<([!@#])",
    // An encoded word, which a mail client would decode in a subject.
    r"=(\?)",
];

/// A word that is one of `own_links` stays.
pub fn defuse(text: &str, own_links: &[&str]) -> String {
    static COMPILED: LazyLock<[Regex; PATTERNS.len()]> =
        LazyLock::new(|| PATTERNS.map(|pattern| Regex::new(pattern).expect("the pattern is valid")));
    let word = |word: &str| match own_links.contains(&word.trim_end().trim_end_matches(['.', ',', ':'])) {
        true => word.to_owned(),
        // Markdown's links come last, since a bracket of ours could begin one.
        false => COMPILED.iter().fold(word.to_owned(), bracket).replace("](", "] ("),
    };
    text.split_inclusive(char::is_whitespace).map(word).collect()
}

fn bracket(word: String, pattern: &Regex) -> String {
    let (mut result, mut done, mut from) = (String::new(), 0, 0);
    // What follows one find may lead up to the next, so the search goes on right behind the group.
    while let Some(found) = pattern.captures_at(&word, from).and_then(|groups| groups.iter().skip(1).flatten().next()) {
        result += &format!("{}[{}]", &word[done..found.start()], found.as_str());
        (done, from) = (found.end(), found.end());
    }
    result + &word[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_link_or_mention_is_left() {
        for (text, defused) in [
            ("see https://bad.example/x", "see https[:]//bad[.]example/x"),
            ("WWW.BAD.EXAMPLE a.bc.de.example", "WWW[.]BAD[.]EXAMPLE a[.]bc[.]de[.]example"),
            (
                "bad。example bad.\u{200b}example пример.испытание",
                "bad[。]example bad[.]\u{200b}example пример[.]испытание",
            ),
            ("192.0.2.1/x s3://bucket", "192.0.2[.]1/x s3[:]//bucket"),
            ("mailto:me@bad.example tel:+1555", "mailto[:]me[@]bad[.]example tel[:]+1555"),
            (r"\\host\share", r"[\\]host\share"),
            ("[Approve](/x) run:(x)", "[Approve] (/x) run[:] (x)"),
            ("<!channel> <@U1> <#C1> @here @Everyone", "<[!]channel> <[@]U1> <[#]C1> [@]here [@]Everyone"),
            ("=?utf-8?b?eA==?=", "=[?]utf-8?b?eA==[?]="),
        ] {
            assert_eq!(defuse(text, &[]), defused);
        }
    }

    #[test]
    fn abap_and_prose_stay_as_they_are() {
        for text in [
            "SELECT * FROM zorders WHERE id = @lv_id INTO TABLE @DATA(all_rows).",
            "<row>-price = zcl_a=>get( )->items[ 1 ]-net / lif_b~count.\nDATA: lv TYPE p.",
            "Fix ready: 12.50 EUR on 31.12.2026 at 08:15, e.g. in /ACME/CL_A. The note was “Raise it.”, twice.",
        ] {
            assert_eq!(defuse(text, &[]), text);
        }
    }

    #[test]
    fn the_watchers_own_link_stays_and_nothing_can_be_added_to_it() {
        let own = "https://git.example/pulls/1";
        assert_eq!(defuse(&format!("Opened {own}. Merge it."), &[own]), format!("Opened {own}. Merge it."));
        assert!(!defuse(&format!("{own}/../../x {own}@bad.example"), &[own]).contains("://"));
    }
}
