//! Subroutines, local classes of reports and function modules.

use engines::reproduction::Expected;

use super::scene::*;

const REPORT: &str = "REPORT zshare.
    TYPES: BEGIN OF ty_guest, name TYPE string, age TYPE i, END OF ty_guest.
    DATA: total TYPE i, result TYPE i, unused TYPE i, guests TYPE STANDARD TABLE OF ty_guest.
    PARAMETERS p_heads TYPE i.
    SELECT-OPTIONS s_age FOR total.
    CLASS lcl_bill DEFINITION. PUBLIC SECTION. METHODS split. ENDCLASS.
    CLASS lcl_bill IMPLEMENTATION.
      METHOD split.
        >> result = total / p_heads.
      ENDMETHOD.
    ENDCLASS.
    START-OF-SELECTION.
      >> PERFORM share TABLES guests USING 3 CHANGING result.
    FORM share TABLES rows LIKE guests USING tip TYPE i CHANGING each TYPE i.
      DELETE rows WHERE age NOT IN s_age.
      >> each = ( total + tip ) / p_heads.
    ENDFORM.";

#[test]
fn a_subroutine_gets_global_data_and_selection_fields_but_none_of_saps_own_variables() {
    let scene = Scene::of(&[("zshare.prog.abap", REPORT)]).frame("SHARE").with("ROWS", structure(&["", "0"]));
    let scene = ["SYST", "SY-REPID", "SYST-REPID", "SPACE", "SCREEN", "ABAP_TRUE", "<%_L006>", "%_DUMMY$$"]
        .into_iter()
        .fold(scene, |scene, name| scene.with(name, text("X")))
        .with("ROWS[]", table(&[&["Ann", "30"]]))
        .with("TIP", number("3"))
        .with("EACH", number("0"))
        .with("TOTAL", number("12"))
        .with("S_AGE[]", table(&[&["I", "GE", "18", "0"]]))
        .frame("START-OF-SELECTION")
        .with("P_HEADS", number("0"))
        .with("UNUSED", number("9"));
    scene.assert_first(
        "total = 12. p_heads = 0. s_age[] = VALUE #( ( sign = 'I' option = 'GE' low = 18 high = 0 ) ).
         rows = VALUE #( ( name = `Ann` age = 30 ) ). tip = 3. each = 0.
         PERFORM share TABLES rows USING tip CHANGING each.",
    );
    assert!(scene.calls().unwrap().iter().all(|call| call.procedure == "SHARE" && call.outputs()[0] == "EACH"));
}

#[test]
fn a_local_class_of_a_report_shows_what_it_did_in_global_data() {
    Scene::of(&[("zshare.prog.abap", REPORT)])
        .frame("SPLIT")
        .with("TOTAL", number("12"))
        .with("P_HEADS", number("0"))
        .assert_first("total = 12. p_heads = 0. cut = NEW lcl_bill( ). cut->split( ). DATA expected LIKE result.");
}

#[test]
fn an_event_block_cannot_be_called() {
    Scene::of(&[("zshare.prog.abap", REPORT)])
        .frame("START-OF-SELECTION")
        .assert_no_call("never starts the program itself");
}

#[test]
fn a_function_module_gets_its_tables_and_the_global_data_of_its_group() {
    let module = "FUNCTION z_share IMPORTING VALUE(heads) TYPE i EXPORTING VALUE(each) TYPE i
          TABLES tips TYPE ty_tips EXCEPTIONS nobody.
          >> each = ( total + lines( tips ) ) / heads.
        ENDFUNCTION.";
    let top = "FUNCTION-POOL zbill. TYPES ty_tips TYPE STANDARD TABLE OF i WITH DEFAULT KEY. DATA total TYPE i.";
    let scene = Scene::of(&[("zbill.fugr.z_share.abap", module), ("zbill.fugr.lzbilltop.abap", top)])
        .frame("Z_SHARE")
        .with("HEADS", number("0"))
        .with("TIPS[]", table(&[&["4"]]))
        .with("TOTAL", number("12"));
    let call = "CALL FUNCTION 'Z_SHARE' EXPORTING heads = heads IMPORTING each = each TABLES tips = tips";
    scene.assert_first(&format!("total = 12. heads = 0. tips = VALUE #( ( CONV #( 4 ) ) ). {call}."));
    assert_has(&scene.test(&Expected::Raises("NOBODY".into())).source, &format!("{call} EXCEPTIONS nobody = 1."));
}
