//! Each form of statement: its kind, and what it reads, writes, declares and calls.

use abap::syntax::{Expr, Kind, Slot, Statement, Tree};

/// A statement, then its kind, what it reads, and what it writes. A `!` at the end says that it sets `sy-subrc`.
pub const FORMS: &str = "
a = b + c * 2                                                   | Assign | b c | a
a = b = c                                                       | Assign | c | a b
total += row-price                                              | Assign | total row-price | total
DATA(x) = rows[ id = key ]-price                                | Assign | rows[id=key]-price key | data(x)
rows[ 1 ]-owner->name = text+off(len)                           | Assign | rows[1]-owner text+off(len) off len | rows[1]-owner->name
ref->* = me->count                                              | Assign | ref me->count | ref->*
text = |{ a WIDTH = w DATE = ISO }{ b->get( c ) }|              | Assign | a w b c | text !
x = COND #( WHEN a IS INITIAL THEN b ELSE THROW zcx_a( id = c ) ) | Assign | a b c | x !
x = VALUE #( BASE x FOR r IN t WHERE ( id > n ) ( a = r-a ) )   | Assign | x t n r-a | x
x = REDUCE i( INIT s = 0 FOR i = 1 UNTIL i > n NEXT s += i )    | Assign | i n i | x
x = CORRESPONDING #( BASE ( x ) y MAPPING a = b EXCEPT c )      | Assign | x y | x
x = xsdbool( a = b AND line_exists( t[ k = c ] ) )              | Assign | a b t[k=c] c | x
commit = 1                                                      | Assign | | commit
MOVE a TO b                                                     | Assign | a | b
MULTIPLY sy-subrc BY 0                                          | Calculate | sy-subrc | sy-subrc !
SUBTRACT 4 FROM sy-subrc                                        | Calculate | sy-subrc | sy-subrc !
CLEAR sy                                                        | Clear | | sy !
update( EXPORTING a = x IMPORTING b = y CHANGING c = z )        | Call | x z | y z !
NEW zcl_a( x )->run( )                                          | Call | x | !
CALL METHOD ref->(name) PARAMETER-TABLE list                    | Call | ref name list | list !
CALL FUNCTION 'F' DESTINATION d TABLES t = rows EXCEPTIONS OTHERS = 1 MESSAGE m | CallFunction | d rows | rows m !
PERFORM add IN PROGRAM za IF FOUND USING a CHANGING b           | Perform | a b | b !
CREATE OBJECT o TYPE zcl_a EXPORTING id = a                     | CreateObject | a | o !
CREATE DATA r TYPE STANDARD TABLE OF zrow                       | CreateData | | r
RAISE EXCEPTION TYPE zcx_a MESSAGE e001(zm) WITH a EXPORTING id = b | RaiseException | a b | !
IF a IS NOT INITIAL AND ( b BETWEEN c AND d OR NOT e IN r )     | If | a b c d e r |
WHEN a OR 'B'                                                   | When | a |
LOOP AT t ASSIGNING <r> FROM n WHERE id = key AND s-x IS INITIAL | Loop | t n key | <r>
LOOP AT t INTO r GROUP BY ( k = r-k n = GROUP SIZE ) INTO g     | Loop | t r-k | r g
CATCH cx_a cx_b INTO error                                      | Catch | | error
ASSERT ID zg FIELDS a CONDITION b > 0                           | Assert | a b |
MESSAGE ID c TYPE t NUMBER n WITH a b INTO text                 | Message | c t n a b | text
AUTHORITY-CHECK OBJECT 'Z' ID 'A' FIELD a ID 'B' DUMMY          | AuthorityCheck | a | !
READ TABLE t INTO r WITH KEY index = key table_line->id = b BINARY SEARCH | ReadTable | t key b | r !
READ TABLE t INDEX index TRANSPORTING NO FIELDS                 | ReadTable | t index | !
APPEND LINES OF a FROM 1 TO n TO b                              | Append | a n b | b
APPEND INITIAL LINE TO t REFERENCE INTO r                       | Append | t | t r
INSERT r INTO TABLE t                                           | Insert | r t | t !
MODIFY t FROM r TRANSPORTING a b WHERE c = d                    | Modify | t r d | t !
DELETE ADJACENT DUPLICATES FROM t COMPARING a                   | Delete | t | t !
SORT t BY a DESCENDING b                                        | Sort | t | t
ASSIGN a TO <f>                                                 | AssignField | a | <f>
ASSIGN COMPONENT n OF STRUCTURE s TO <f>                        | AssignField | n s | <f> !
CONCATENATE a lines INTO c SEPARATED BY space                   | Concatenate | a lines space | c !
SPLIT a AT ';' INTO b c                                         | Split | a | b c !
FIND REGEX p IN a MATCH OFFSET sy-subrc SUBMATCHES b c          | Find | p a | sy-subrc b c !
REPLACE ALL OCCURRENCES OF a IN b WITH c                        | Replace | a b c | b !
REPLACE a WITH b INTO c                                         | Replace | a b c | c !
WRITE /5(10) a TO b                                             | Write | a | b
SELECT SINGLE a b FROM z INTO (x, y) WHERE k = key AND l IN r   | Select | key r | x y !
SELECT FROM z AS t FIELDS t~a WHERE k = @( o->id( ) ) AND l = m INTO TABLE @DATA(t) | Select | o | data(t) !
SELECT * FROM z APPENDING TABLE t FOR ALL ENTRIES IN e WHERE k = e-k | Select | t e e-k | t !
SELECT a FROM z INTO @x WHERE k IN ( SELECT k FROM y WHERE l = @m ) | Select | m | x !
UPDATE z SET a = @b WHERE k = @c                                | DatabaseWrite | b c | !
INSERT z FROM TABLE rows                                        | DatabaseWrite | rows | !
MODIFY z FROM @row                                              | DatabaseWrite | row | !
DELETE FROM z WHERE k = c                                       | DatabaseWrite | c | !
READ ENTITIES OF z IN LOCAL MODE ENTITY e ALL FIELDS WITH keys RESULT DATA(r) FAILED f | Eml | keys | data(r) f !
IMPORT a = b FROM MEMORY ID c                                   | Import | c | b !
GET TIME STAMP FIELD now                                        | Other | | now !
frobnicate a                                                    | Macro | a | a !
READ SOMETHING a                                                | Unknown | something a | something a !
";

fn only(tree: &Tree) -> &Statement {
    assert_eq!(tree.statements().len(), 1, "{}", tree.source());
    &tree.statements()[0]
}

#[test]
fn each_form_says_what_it_reads_and_writes() {
    for line in FORMS.lines().skip(1) {
        let mut cells = line.rsplitn(4, '|').map(str::trim).collect::<Vec<_>>();
        let tree = Tree::parse(cells.pop().unwrap());
        let statement = only(&tree);
        let listed = |all: Vec<&Expr>| {
            Vec::from_iter(all.iter().map(|e| tree.text(e.span.clone()).replace(' ', "").to_lowercase())).join(" ")
        };
        let written = listed(statement.writes().into_iter().map(|(path, _)| path).collect());
        let writes = format!("{written} {}", if statement.sets_subrc() { "!" } else { "" });
        assert_eq!([writes.trim(), &listed(statement.reads()), &format!("{:?}", statement.kind)][..], cells, "{line}");
    }
}

#[test]
fn chains_comments_literals_and_case_are_read_as_abap_reads_them() {
    let cases: &[(&str, &[&str])] = &[
        ("\u{feff}* no.\nclear: a,\n  b. commit\n* no.\n work \" no.\n.", &["CLEAR A", "CLEAR B", "COMMIT WORK"]),
        ("a = 'It''s. \" : ,'. b = `x.`.", &["A = 'It''s. \" : ,'", "B = `x.`"]),
        ("catch cx_root ##NO_HANDLER ##A[x.y].", &["CATCH CX_ROOT"]),
        ("log->add( : a ), b ).", &["LOG->ADD( A )", "LOG->ADD( B )"]),
        ("commit:work", &["COMMIT WORK"]),
        ("EXEC SQL. x = :a, y. ENDEXEC. a.", &["EXEC SQL", "X = :A, Y.", "ENDEXEC", "A"]),
        (". . a.", &["A"]),
    ];
    for (source, expected) in cases {
        assert_eq!(
            Vec::from_iter(Tree::parse(source).statements().iter().map(Statement::normal)),
            *expected,
            "{source}"
        );
    }
}

#[test]
fn a_link_of_a_chain_knows_its_own_bytes_and_those_of_the_chain() {
    let tree = Tree::parse("x = 1. DATA: a TYPE i,\n  b TYPE i.");
    let link = &tree.statements()[2];
    assert_eq!((tree.text(link.span.clone()), link.lines.clone()), ("b TYPE i.", 2..=2));
    assert_eq!(tree.text(link.whole.clone()), "DATA: a TYPE i,\n  b TYPE i.");
}

#[test]
fn a_name_or_a_literal_is_never_an_addition() {
    let tree = Tree::parse("READ TABLE binary INTO search WITH KEY a = 'BINARY SEARCH'");
    assert!(!only(&tree).has_addition("BINARY") && only(&tree).has_addition("WITH KEY"));
    assert_eq!(only(&tree).get(Slot::Into).and_then(Expr::name), Some("SEARCH"));
}

#[test]
fn declarations_are_found_inline_and_inside_expressions() {
    let tree = Tree::parse(
        "DATA: a TYPE i, BEGIN OF b, END OF b. FINAL(c) = VALUE t( LET d = 1 IN FOR <e> IN t ( d ) ).
         run( IMPORTING x = DATA(f) ). k = 'DATA(l)'.",
    );
    assert_eq!(
        Vec::from_iter(tree.statements().iter().flat_map(Statement::declares)),
        ["A", "B", "C", "D", "<E>", "F"]
    );
}

#[test]
fn a_parameter_may_be_named_like_a_keyword() {
    let tree = Tree::parse(
        "METHODS a IMPORTING !exporting TYPE i DEFAULT 1 !length LIKE b OPTIONAL PREFERRED PARAMETER length
           CHANGING rows TYPE STANDARD TABLE RETURNING VALUE(value) TYPE REF TO zcl_a RAISING RESUMABLE(zcx_b)",
    );
    let signature = only(&tree).signature().unwrap();
    let read = signature.parameters.iter().map(|own| format!("{} {:?} {}", own.name, own.direction, own.optional));
    let expected =
        ["EXPORTING Importing true", "LENGTH Importing true", "ROWS Changing false", "VALUE Returning false"];
    assert_eq!(Vec::from_iter(read), expected);
    assert_eq!(
        (signature.preferred.as_deref(), &signature.exceptions[..]),
        (Some("LENGTH"), &["ZCX_B".to_owned()][..])
    );
}

#[test]
fn an_endselect_closes_the_select_that_can_loop() {
    for source in [
        "SELECT * FROM a INTO r. SELECT COUNT(*) FROM b INTO n. ENDSELECT.",
        "SELECT * FROM a INTO TABLE t PACKAGE SIZE 9. SELECT SINGLE * FROM b INTO r. ENDSELECT.",
        "SELECT k SUM( n ) FROM a INTO r GROUP BY k. SELECT * FROM b INTO TABLE t. ENDSELECT.",
    ] {
        let tree = Tree::parse(source);
        assert_eq!(Vec::from_iter(tree.around(1).map(|block| (block.start(), block.end))), [(0, 2)], "{source}");
    }
}

#[test]
fn a_statement_nested_beyond_reason_is_unknown() {
    for (open, close) in [("( ", " )"), ("f( ", " )"), ("NEW #( ( ", " ) )"), ("- ", ""), ("1 + ", ""), ("t[ ", " ]")] {
        let tree = Tree::parse(&format!("a = {}1{}.", open.repeat(2000), close.repeat(2000)));
        assert_eq!(only(&tree).kind, Kind::Unknown, "{open}");
    }
}
