//! Colours one line of ABAP or CDS. It only cuts the line into pieces, so a wrong guess can hide nothing.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Abap,
    Cds,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Piece<'a> {
    pub kind: Option<Kind>,
    pub text: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Keyword,
    Literal,
    Comment,
}

const KEYWORDS: &str = "ABSTRACT AND APPEND AS ASSERT ASSIGN ASSIGNED ASSIGNING ASSOCIATION AT AUTHORITY-CHECK BEGIN \
    BETWEEN BOUND BY CALL CASE CAST CATCH CHANGING CHECK CLASS CLASS-DATA CLASS-METHODS CLEAR COMMIT COND CONSTANTS \
    CONTINUE CONV CORRESPONDING CREATE DATA DEFAULT DEFINE DEFINITION DELETE DO DURATION ELSE ELSEIF EMPTY END ENDCASE \
    ENDCLASS ENDDO ENDFORM ENDFUNCTION ENDIF ENDINTERFACE ENDLOOP ENDMETHOD ENDSELECT ENDTRY ENDWHILE ENTITY EXCEPTION \
    EXCEPTIONS EXIT EXPORTING FIELD-SYMBOL FIELD-SYMBOLS FINAL FOR FORM FRIENDS FROM FUNCTION HARMLESS IF \
    IMPLEMENTATION IMPORTING IN INDEX INHERITING INITIAL INSERT INTERFACE INTERFACES INTO IS JOIN KEY LEVEL LIKE LOCAL \
    LOOP MESSAGE METHOD METHODS MODIFY NEW NOT OF ON OPTIONAL OR ORDER PARAMETERS PERFORM PRIVATE PROTECTED PUBLIC \
    RAISE RAISING READ REDUCE REF REPORT RETURN RETURNING RISK SECTION SELECT SHORT SHORTDUMP SINGLE SORT SORTED \
    STANDARD SWITCH TABLE TESTING THEN TO TRY TYPE TYPES UPDATE USING VALUE VIEW WHEN WHERE WHILE WITH WRITE";

impl Language {
    pub fn of_file(name: &str) -> Self {
        if name.ends_with(".asddls") { Self::Cds } else { Self::Abap }
    }

    pub fn pieces(self, line: &str) -> Vec<Piece<'_>> {
        let mut pieces: Vec<Piece> = Vec::new();
        let mut at = 0;
        while at < line.len() {
            let (kind, length) = self.next_piece(&line[at..], at == 0);
            match pieces.last_mut() {
                Some(last) if last.kind == kind => last.text = &line[at - last.text.len()..at + length],
                _ => pieces.push(Piece { kind, text: &line[at..at + length] }),
            }
            at += length;
        }
        pieces
    }

    fn next_piece(self, rest: &str, starts_line: bool) -> (Option<Kind>, usize) {
        let is_comment = match self {
            Self::Abap => rest.starts_with('"') || (starts_line && rest.starts_with('*')),
            Self::Cds => rest.starts_with("//") || rest.starts_with("--"),
        };
        // With these, `row-key` and `<line>` are one word each, and no keyword.
        let is_in_word = |c: char| c.is_alphanumeric() || "_-<>~".contains(c);
        let word = &rest[..rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())];
        match rest.chars().next().unwrap_or_default() {
            _ if is_comment => (Some(Kind::Comment), rest.len()),
            quote @ ('\'' | '`' | '|') => {
                (Some(Kind::Literal), rest[1..].find(quote).map_or(rest.len(), |end| end + 2))
            }
            first if word.is_empty() => (None, first.len_utf8()),
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => (Some(Kind::Literal), word.len()),
            _ => {
                (KEYWORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word)).then_some(Kind::Keyword), word.len())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::*;

    #[test]
    fn only_what_stands_alone_is_coloured_and_no_character_is_lost() {
        for (language, line, coloured) in [
            (
                Language::Abap,
                "if row-key = 'a\"ü'. \" IF",
                &[(Keyword, "if"), (Literal, "'a\"ü'"), (Comment, "\" IF")][..],
            ),
            (Language::Abap, "* IF", &[(Comment, "* IF")]),
            (Language::Abap, "a = <data> * 2 && `open", &[(Literal, "2"), (Literal, "`open")]),
            (Language::Cds, "key \"x\" € // note", &[(Keyword, "key"), (Comment, "// note")]),
        ] {
            let pieces = language.pieces(line);
            assert_eq!(pieces.iter().map(|piece| piece.text).collect::<String>(), line);
            let found: Vec<_> = pieces.iter().filter_map(|piece| Some((piece.kind?, piece.text))).collect();
            assert_eq!(found, coloured);
        }
    }
}
