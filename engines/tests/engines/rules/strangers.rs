//! Code as other people write it.

use abap::ObjectKind;

use super::scene::*;

#[test]
fn a_guard_keeps_the_layout_and_letter_case_around_it() {
    let source = "class zcl_shop definition public.
  public section.
    \"! 0 for an empty party
    class-methods run importing total type i heads type i returning value(result) type i.
endclass.
class zcl_shop implementation.
  method run.
    >> result = total
* whole coins
      div heads. \" per head
  endmethod.
endclass.";
    let fix = Scene::new(ZERO_DIVIDE, source).with("TOTAL", number("12")).with("HEADS", number("0")).fix();
    let expected = "  method run.
    if heads <> 0.
      result = total
* whole coins
        div heads. \" per head
    endif.
  endmethod.";
    assert!(fix.source.contains(expected), "{}", fix.source);
    assert_eq!(fix.cause, "RUN divides by HEADS without a check, and it is 0. In this call TOTAL was 12, HEADS was 0.");
    let change =
        "When HEADS is 0, RUN skips \"result = total div heads\" instead of dumping. All other input runs as before.";
    assert!(fix.behaviour_change.starts_with(change), "{}", fix.behaviour_change);
}

#[test]
fn a_signature_and_its_documentation_can_come_from_an_interface() {
    let interface = "INTERFACE zif_bill PUBLIC.
        METHODS:
          \"! Never 0 for a head count.
          other,
          \"! Returns 0 if there are no heads.
          share IMPORTING total TYPE i heads TYPE i RETURNING VALUE(result) TYPE i.
        ENDINTERFACE.";
    let source =
        "CLASS zcl_shop DEFINITION PUBLIC. PUBLIC SECTION. INTERFACES zif_bill. ALIASES share FOR zif_bill~share.
        ENDCLASS.
        CLASS zcl_shop IMPLEMENTATION.
        METHOD zif_bill~share.
        >> COMPUTE result = total / heads.
        ENDMETHOD.
        ENDCLASS.";
    let scene = Scene::new(ZERO_DIVIDE, source).beside(ObjectKind::Interface, "ZIF_BILL", interface);
    scene.with("TOTAL", number("12")).with("HEADS", number("0")).fix().assert_code("IF heads <> 0. COMPUTE result");
}

#[test]
fn a_fix_can_lie_in_the_local_classes() {
    let locals = "CLASS lcl_bill DEFINITION. PUBLIC SECTION.
        \"! No heads, no share.
        CLASS-METHODS share IMPORTING heads TYPE i RETURNING VALUE(result) TYPE i.
        ENDCLASS.
        CLASS lcl_bill IMPLEMENTATION.
        METHOD share.
        >> result = 12 / heads.
        ENDMETHOD.
        ENDCLASS.";
    let global = shop("METHODS run RETURNING VALUE(result) TYPE i.", "result = lcl_bill=>share( 0 ).");
    Scene::new(ZERO_DIVIDE, locals).with("HEADS", number("0")).inside(&global).fix().assert_code("IF heads <> 0.");
}

#[test]
fn a_statement_in_a_chain_is_not_taken_apart() {
    sharing("\" No heads, no share\nCOMPUTE: result = 1,\n>> result = total / heads.").assert_unsure("part of a chain");
}
