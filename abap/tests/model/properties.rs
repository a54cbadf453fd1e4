//! What holds for any source: how statements are read, how edits apply, and what renaming touches.
//!
//! A program is generated as lists of pieces, and then written down in any of the ways that ABAP allows.

use abap::syntax::{Statement, Tree};
use abap::{Edit, EditError, Include, ObjectName, Source, Sources, TokenKind};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const WORDS: &[&str] =
    &["COMMIT", "WORK", "IF", "CLASS-DATA", "<ROW>-ID", "/NS/CL_A", "ZIF_A~RUN", "42", "ZCL_A", "ZCL_AB", "ROW-ZCL_A"];
const SYMBOLS: &[&str] = &["=", "<>", "+", "&&", "(", ")", "[", "]"];
/// Text that would be code outside a literal or a comment.
const LURE: &str = r#"([a .,:"'`|{}\\*#!ä𝄞]|COMMIT WORK\.|zcl_a){0,8}"#;
const SOUP: &str =
    r#"([ab .,:"'`|{}\\*#!<>()\[\]/~=\n\r\tä𝄞\u{2003}-]|zcl_a|METHOD |IF |ENDIF\.|CLASS |DEFINE ){0,60}"#;

#[derive(Debug, Clone)]
struct Piece {
    /// In its normal spelling.
    text: String,
    is_word: bool,
    is_lower_case: bool,
    /// What separates it from the piece before.
    gap: String,
}

/// With no links it is a plain statement.
#[derive(Debug, Clone)]
struct Chain {
    head: Vec<Piece>,
    links: Vec<Vec<Piece>>,
    last_gap: String,
}

fn gap() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => select(&[" ", "\t", "\n", "\r\n", "  \r\n\r\n  ", " ##NEEDED ", " ##SHADOW[A.B] "][..]).prop_map(String::from),
        1 => LURE.prop_map(|text| format!(" \"{text}\n")),
        1 => LURE.prop_map(|text| format!("\r\n*{text}\r\n")),
    ]
}

fn literal() -> impl Strategy<Value = String> {
    let in_template =
        |text: &str| text.replace('\\', r"\\").replace('|', r"\|").replace('{', r"\{").replace('}', r"\}");
    prop_oneof![
        LURE.prop_map(|text| format!("'{}'", text.replace('\'', "''"))),
        LURE.prop_map(|text| format!("`{}`", text.replace('`', "``"))),
        (LURE, LURE).prop_map(move |(a, b)| format!("|{}{{ |{}| }}|", in_template(&a), in_template(&b))),
    ]
}

fn pieces() -> impl Strategy<Value = Vec<Piece>> {
    let text = prop_oneof![
        3 => select(WORDS).prop_map(|word| (word.to_owned(), true)),
        1 => select(SYMBOLS).prop_map(|symbol| (symbol.to_owned(), false)),
        1 => literal().prop_map(|literal| (literal, false)),
    ];
    let piece = |((text, is_word), is_lower_case, gap)| Piece { text, is_word, is_lower_case, gap };
    vec((text, any::<bool>(), gap()).prop_map(piece), 1..4)
}

fn program() -> impl Strategy<Value = Vec<Chain>> {
    vec(
        (pieces(), vec(pieces(), 0..3), gap()).prop_map(|(head, links, last_gap)| Chain { head, links, last_gap }),
        0..4,
    )
}

fn written(program: &[Chain]) -> String {
    let of_piece = |piece: &Piece| match piece.is_word && piece.is_lower_case {
        true => format!("{}{}", piece.gap, piece.text.to_lowercase()),
        false => format!("{}{}", piece.gap, piece.text),
    };
    let of_pieces = |pieces: &Vec<Piece>| pieces.iter().map(of_piece).collect::<String>();
    let of_chain = |Chain { head, links, last_gap }: &Chain| {
        let colon = if links.is_empty() { "" } else { ":" };
        format!("{}{colon}{}{last_gap}.", of_pieces(head), Vec::from_iter(links.iter().map(of_pieces)).join(","))
    };
    program.iter().map(of_chain).collect()
}

fn meant(program: &[Chain]) -> Vec<String> {
    let mut statements = Vec::new();
    for Chain { head, links, .. } in program {
        for link in links.iter().map(Vec::as_slice).chain(links.is_empty().then_some(&[][..])) {
            statements.push(Vec::from_iter(head.iter().chain(link).map(|piece| piece.text.as_str())).join(" "));
        }
    }
    statements
}

fn read(source: &str) -> Vec<String> {
    Tree::parse(source).statements().iter().map(Statement::normal).collect()
}

fn main(text: &str) -> Sources {
    Sources::from_iter([(Include::Main, Source::new(text))])
}

fn name(name: &str) -> ObjectName {
    ObjectName::new(name).unwrap()
}

/// Ordered places between characters.
fn cuts(text: &str, picks: &[Index]) -> Vec<usize> {
    let places = Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()]));
    let mut cuts = Vec::from_iter(picks.iter().map(|pick| *pick.get(&places)));
    cuts.sort_unstable();
    cuts
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn layout_case_comments_and_chains_do_not_change_what_is_read(program in program()) {
        let text = written(&program);
        prop_assert_eq!(read(&text), meant(&program), "{}", text);
        prop_assert_eq!(read(Source::new(&text).as_str()), meant(&program));
        prop_assert_eq!(read(&meant(&program).join(". ")), meant(&program));
    }

    #[test]
    fn no_open_literal_or_comment_hides_the_next_line(text in SOUP) {
        prop_assert_eq!(read(&format!("{text}\n. COMMIT WORK.")).pop(), Some("COMMIT WORK".to_owned()));
    }

    #[test]
    fn each_token_of_any_text_is_where_it_says(text in SOUP) {
        let tree = Tree::parse(&text);
        let found = tree.statements();
        for token in found.iter().flat_map(Statement::tokens) {
            prop_assert!(text[token.span.clone()].eq_ignore_ascii_case(&token.text));
            prop_assert_eq!(token.line as usize, 1 + text[..token.span.start].matches('\n').count());
            prop_assert!(token.kind == TokenKind::Close || !token.text.is_empty());
        }
        prop_assert!(found.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
        prop_assert!(tree.blocks().iter().all(|block| block.heads.is_sorted() && block.start() < block.end));
    }

    #[test]
    fn saving_a_source_again_changes_nothing(text in SOUP) {
        let source = Source::new(&text);
        prop_assert_eq!(&Source::new(&(source.as_str().replace('\n', " \r\n") + "\r\n")), &source);
    }

    #[test]
    fn an_edit_applies_only_if_its_text_stands_in_one_place(text in "[aä\n]{0,12}", old in "[aä\n]{0,3}", new in SOUP) {
        let sources = main(&text);
        let text = sources.get(Include::Main).as_str();
        let places = (0..=text.len()).filter(|&at| text.get(at..).is_some_and(|rest| rest.starts_with(&old))).count();
        let expected = match places {
            0 => Err(EditError::NotFound(Include::Main, old.clone())),
            1 => Ok(main(&text.replacen(&old, &new, 1))),
            _ => Err(EditError::Ambiguous(Include::Main, old.clone())),
        };
        prop_assert_eq!(sources.edited(&[Edit { include: Include::Main, old, new }]), expected);
    }

    #[test]
    fn two_edits_change_their_own_bytes_in_either_order_or_are_refused(
        text in "([abä. ]{0,6}\n){0,12}",
        picks in any::<[Index; 4]>(),
        (first, second) in (SOUP, SOUP),
    ) {
        let sources = main(&text);
        let text = sources.get(Include::Main).as_str();
        let [a, b, c, d] = cuts(text, &picks)[..] else { unreachable!() };
        let one = Edit::replacing(&sources, Include::Main, a..b, &first);
        prop_assert_eq!(sources.edited(std::slice::from_ref(&one)), Ok(main(&[&text[..a], &first, &text[b..]].concat())));

        let other = Edit::replacing(&sources, Include::Main, c..d, &second);
        let both = sources.edited(&[one.clone(), other.clone()]);
        let end_of_one = text.find(&one.old).unwrap() + one.old.len();
        let expected = match !text.is_empty() && end_of_one <= text.find(&other.old).unwrap() {
            true => Ok(main(&[&text[..a], &first, &text[b..c], &second, &text[d..]].concat())),
            false => Err(EditError::Overlapping(Include::Main)),
        };
        prop_assert_eq!(&both, &expected);
        prop_assert_eq!(sources.edited(&[other, one]), expected);
    }

    #[test]
    fn renaming_changes_the_name_in_code_and_nothing_else(program in program(), to in "(ZCL_T|/NS/)[A-Z_0-9]{1,20}") {
        let mut expected = program.clone();
        let pieces = expected.iter_mut().flat_map(|chain| chain.head.iter_mut().chain(chain.links.iter_mut().flatten()));
        for piece in pieces.filter(|piece| piece.text == "ZCL_A") {
            (piece.text, piece.is_lower_case) = (to.clone(), true);
        }
        prop_assert_eq!(main(&written(&program)).renamed(&name("zcl_a"), &name(&to)), main(&written(&expected)));
    }

    #[test]
    fn renaming_any_text_there_and_back_gives_it_again(text in SOUP) {
        let (own, trial) = (name("zcl_a"), name("zcl_trial"));
        prop_assert_eq!(main(&text).renamed(&own, &trial).renamed(&trial, &own), main(&text));
    }
}
