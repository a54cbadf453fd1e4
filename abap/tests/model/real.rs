//! Code that strangers wrote is read whole.

use abap::semantics::Program;
use abap::syntax::{Kind, Statement, Tree};

use crate::checkout::{LIBRARY, borrowed, files, repository};

/// Puts the text together from the tree's tokens and comments, and from what may stand between them.
pub fn printed(tree: &Tree) -> String {
    let tokens = tree.statements().iter().flat_map(Statement::tokens).map(|token| token.span.clone());
    let mut pieces: Vec<_> = tokens.chain(tree.comments().iter().cloned()).collect();
    pieces.sort_by_key(|piece| (piece.start, piece.end));
    pieces.dedup();
    let is_layout = |c: &char| c.is_whitespace() || ".,:!\u{feff}".contains(*c);
    let (mut text, mut end) = (String::new(), 0);
    for piece in pieces {
        text.extend(tree.text(end..piece.start).chars().filter(is_layout));
        end = piece.end;
        text += tree.text(piece);
    }
    text.extend(tree.source()[end..].chars().filter(is_layout));
    text
}

#[test]
fn every_real_source_comes_back_byte_for_byte_and_nearly_every_statement_is_known() {
    for name in ["abap2xlsx", "abap_mustache", "ajson", LIBRARY] {
        let Some(folder) = repository(name) else { continue };
        let files = files(&folder);
        let mut program = Program::default();
        program.add_files(borrowed(&files), false);
        let (mut statements, mut unknown) = (0, Vec::new());
        for object in program.objects() {
            for place in object.includes().iter().flat_map(|&include| program.places_in(object, include)) {
                statements += 1;
                unknown.extend(
                    place.parts().iter().filter(|part| matches!(part.kind, Kind::Unknown | Kind::Macro)).map(|_| place),
                );
            }
        }
        for (file, text) in files.iter().filter(|(file, _)| file.ends_with(".abap")) {
            assert!(printed(&Tree::parse(text)) == *text, "{file} does not come back");
        }
        println!("{name}: {} of {statements} statements are unknown", unknown.len());
        assert!(statements > 1000 && unknown.len() * 200 < statements, "{name}: {unknown:#?}");
    }
}
