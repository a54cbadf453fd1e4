//! Names, types and assignments, across objects.

use abap::semantics::{Need, Place, Program, Variable};
use abap::syntax::Slot;

use crate::{class, place, procedures, program};

const SHAPES: &str = "INTERFACE zif_shapes PUBLIC.
  TYPES: BEGIN OF ty_row, id TYPE n LENGTH 4, price TYPE p LENGTH 7 DECIMALS 2, owner TYPE REF TO zcl_base, END OF ty_row,
         ty_rows TYPE SORTED TABLE OF ty_row WITH UNIQUE KEY id WITH NON-UNIQUE SORTED KEY other COMPONENTS price.
  METHODS rows RETURNING VALUE(result) TYPE ty_rows.
ENDINTERFACE.";
const TABLE: &str = "@EndUserText.label : 'Stock'\ndefine table zstock {\n key client : abap.clnt not null;\n \
    key item : zitem not null;\n @Semantics.quantity.unitOfMeasure : 'zstock.unit'\n amount : abap.quan(13,3);\n include zmore;\n}";
const MORE: &str = "<abapGit><DD02V/><DD03P><FIELDNAME>DAY</FIELDNAME><DATATYPE>DATS</DATATYPE></DD03P></abapGit>";
const ELEMENT: &str = "\u{feff}<abapGit><DD04V><DOMNAME>ZITEM</DOMNAME></DD04V></abapGit>";
const DOMAIN: &str = "<abapGit><DD01V><DATATYPE>CHAR</DATATYPE><LENG>000018</LENG></DD01V></abapGit>";
const TABLE_TYPE: &str = "<abapGit><DD40V><ROWTYPE>ZSTOCK</ROWTYPE><ACCESSMODE>H</ACCESSMODE></DD40V></abapGit>";

fn with_body(body: &str) -> Program {
    let base =
        class("zcl_base", "", "INTERFACES zif_shapes. ALIASES all FOR zif_shapes~rows. DATA total TYPE int8.", "");
    let own = class(
        "zcl_a",
        "INHERITING FROM zcl_base",
        "METHODS run IMPORTING stock TYPE zstocks.",
        &format!("METHOD run. {body} ENDMETHOD."),
    );
    let mut program = program(&[
        ("zif_shapes.intf.abap", SHAPES),
        ("zcl_base.clas.abap", &base),
        ("src/ZCL_A.clas.abap", &own),
        ("zcl_a.clas.macros.abap", "DEFINE declare. DATA &1 TYPE &2. END-OF-DEFINITION."),
        ("zmore.tabl.xml", MORE),
        ("zitem.dtel.xml", ELEMENT),
        ("zitem.doma.xml", DOMAIN),
        ("zstocks.ttyp.xml", TABLE_TYPE),
    ]);
    program.add_dictionary("zstock", TABLE);
    program
}

fn names(variables: Vec<Variable>) -> String {
    Vec::from_iter(variables.into_iter().map(Variable::name)).join(" ")
}

fn texts(places: Vec<Place>) -> Vec<String> {
    places.into_iter().map(Place::text).collect()
}

#[test]
fn types_are_followed_through_inheritance_aliases_macros_and_the_dictionary() {
    for (body, expected) in [
        ("DATA(x) = all( ).", "ZIF_SHAPES=>TY_ROWS"),
        ("DATA(t) = all( ). DATA(x) = t[ 1 ]-price.", "P LENGTH 7 DECIMALS 2"),
        ("LOOP AT me->zif_shapes~rows( ) REFERENCE INTO DATA(r). DATA(x) = r->owner->total. ENDLOOP.", "INT8"),
        ("READ TABLE stock ASSIGNING FIELD-SYMBOL(<s>) INDEX 1. DATA(x) = <s>-amount.", "P LENGTH 7 DECIMALS 3"),
        ("DATA x LIKE LINE OF stock.", "ZSTOCK"),
        ("DATA x TYPE zstock-day.", "D"),
        ("SELECT * FROM zstock INTO TABLE @DATA(x).", "STANDARD TABLE OF ZSTOCK"),
        ("declare x zif_shapes=>ty_row-id.", "ZIF_SHAPES=>TY_ROW-ID"),
        ("DATA(x) = CAST zif_shapes( me ).", "REF TO ZIF_SHAPES"),
        ("DATA(x) = total * 2.", "INT8"),
        ("DATA x(3).", "C LENGTH 3"),
        ("DATA(x) = x.", "an unknown type"),
    ] {
        let program = with_body(body);
        let run = program.class("ZCL_A").unwrap().implementation("RUN").unwrap();
        assert_eq!(run.variable("X").unwrap().ty().to_string(), expected, "{body}");
    }
    let program = with_body("x = stock[ 1 ]-item.");
    let assignment = place(&program, "x =");
    let item = assignment.type_of(assignment.get(Slot::Source).unwrap());
    assert_eq!(format!("{item} {:?}", item.shape), "ZITEM Elementary { kind: C, length: Some(18), decimals: 0 }");
}

#[test]
fn a_write_is_seen_through_field_symbols_references_macros_and_subroutines() {
    let program = program(&[(
        "za.prog.abap",
        "REPORT za. DATA: t TYPE string_table, n TYPE i, m TYPE i.
         DEFINE bump. ADD 1 TO &1. END-OF-DEFINITION.
         LOOP AT t ASSIGNING FIELD-SYMBOL(<line>). CLEAR <line>. ENDLOOP.
         DATA(r) = REF #( n ). r->* = 1. bump m. PERFORM f USING n m.
         ASSIGN sy-subrc TO FIELD-SYMBOL(<rc>). <rc> = 0.
         FORM f USING a b. b = a. ENDFORM.",
    )]);
    for (start, expected) in
        [("LOOP", "<LINE>"), ("CLEAR", "<LINE> T"), ("r->*", "R N"), ("bump", "M"), ("PERFORM", "M")]
    {
        assert_eq!(names(place(&program, start).written_variables()), expected, "{start}");
    }
    assert!(place(&program, "<rc> =").changes_subrc() && !place(&program, "CLEAR").changes_subrc());
}

#[test]
fn a_definition_reaches_only_along_the_ways_that_the_program_can_take() {
    for (body, expected) in [
        ("n = 1. n = 2.", &["n = 2"][..]),
        ("n = 1. IF a = 1. n = 2. ENDIF.", &["n = 2", "n = 1"]),
        ("n = 1. IF a = 1. n = 2. ELSE. n = 3. ENDIF.", &["n = 3", "n = 2"]),
        ("n = 1. IF a = 1. n = 2. RETURN. ENDIF.", &["n = 1"]),
        ("n = 1. CASE a. WHEN 1. n = 2. WHEN OTHERS. n = 3. ENDCASE.", &["n = 3", "n = 2"]),
        ("n = 1. DO. n = 2. IF a = 1. EXIT. ENDIF. n = 3. ENDDO.", &["n = 2"]),
        ("n = 1. TRY. n = 2. CATCH cx_root. ENDTRY.", &["n = 2", "n = 1"]),
        ("n = 1. SELECT SINGLE a FROM z INTO n.", &["SELECT SINGLE a FROM z INTO n", "n = 1"]),
    ] {
        let program = with_body(&format!("DATA n TYPE i. {body} total = n."));
        let last = place(&program, "total =");
        assert_eq!(texts(last.definitions(last.read_variables()[0])), expected, "{body}");
    }
}

#[test]
fn a_function_group_shares_its_globals_and_has_its_signatures_in_either_form() {
    let commented = "FUNCTION z_a.\n*\"------\n*\"*\"Local Interface:\n*\"  IMPORTING\n*\"     VALUE(N) TYPE  I DEFAULT 1\n\
        *\"  TABLES\n*\"      ROWS STRUCTURE  SYST OPTIONAL\n*\"------\n  count = n.\nENDFUNCTION.";
    let stated =
        "FUNCTION z_a IMPORTING VALUE(N) TYPE  I DEFAULT 1 TABLES rows LIKE syst OPTIONAL. count = n. ENDFUNCTION.";
    for text in [commented, stated] {
        let program =
            program(&[("zg.fugr.z_a.abap", text), ("zg.fugr.lzgtop.abap", "FUNCTION-POOL zg. DATA count TYPE i.")]);
        let parameters = program.function("Z_A").unwrap().parameters();
        assert_eq!(
            (parameters[0].typing(), parameters[1].ty().to_string()),
            (Some("TYPE  I"), "STANDARD TABLE OF SYST".into())
        );
        assert_eq!(place(&program, "count").written_variables()[0].place().object().name.as_str(), "LZGTOP");
    }
}

#[test]
fn a_program_names_what_it_lacks_until_that_is_added_or_absent() {
    let body = "METHOD run. DATA row TYPE zrow. CLEAR row. zcl_b=>go( ). CALL FUNCTION 'Z_F'. cl_abap_math=>round( ). ENDMETHOD.";
    let mut program =
        program(&[("zcl_a.clas.abap", &class("zcl_a", "INHERITING FROM zcl_base", "METHODS run.", body))]);
    let lacks = |program: &Program| program.lacks(&procedures(program)[..1]);
    let named = |needs: Vec<Need>| Vec::from_iter(needs.iter().map(|need| need.name().to_string()));
    assert_eq!(named(lacks(&program)), ["ZCL_BASE", "ZCL_B", "Z_F", "ZROW"]);

    let called = class("zcl_b", "", "CLASS-METHODS go.", "METHOD go. NEW zcl_c( ). ENDMETHOD.");
    program.add_files([("zcl_b.clas.abap", called.as_str())], false);
    program.mark_absent(lacks(&program).remove(0));
    assert_eq!(named(lacks(&program)), ["Z_F", "ZCL_C", "ZROW"]);
}
