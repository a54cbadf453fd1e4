"! The assertions of ABAP Unit.
CLASS cl_abap_unit_assert DEFINITION PUBLIC FINAL CREATE PRIVATE.
  PUBLIC SECTION.
    CLASS-METHODS assert_equals
      IMPORTING act TYPE any exp TYPE any tol TYPE f OPTIONAL
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_differs
      IMPORTING act TYPE any exp TYPE any
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_true
      IMPORTING act TYPE abap_bool
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_false
      IMPORTING act TYPE abap_bool
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_initial
      IMPORTING act TYPE any
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_not_initial
      IMPORTING act TYPE any
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_bound
      IMPORTING act TYPE any
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_not_bound
      IMPORTING act TYPE any
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_subrc
      IMPORTING act TYPE i OPTIONAL exp TYPE i OPTIONAL
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      PREFERRED PARAMETER act
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_char_cp
      IMPORTING act TYPE csequence exp TYPE csequence
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_char_np
      IMPORTING act TYPE csequence exp TYPE csequence
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_text_matches
      IMPORTING pattern TYPE csequence text TYPE csequence
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_number_between
      IMPORTING lower TYPE numeric upper TYPE numeric number TYPE numeric
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_table_contains
      IMPORTING line TYPE any table TYPE ANY TABLE
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS assert_table_not_contains
      IMPORTING line TYPE any table TYPE ANY TABLE
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      RETURNING VALUE(assertion_failed) TYPE abap_bool.
    CLASS-METHODS fail
      IMPORTING detail TYPE csequence OPTIONAL
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      PREFERRED PARAMETER msg.
    CLASS-METHODS abort
      IMPORTING detail TYPE csequence OPTIONAL
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      PREFERRED PARAMETER msg.
    CLASS-METHODS skip
      IMPORTING detail TYPE csequence OPTIONAL
                msg TYPE csequence OPTIONAL level TYPE i OPTIONAL quit TYPE i OPTIONAL
      PREFERRED PARAMETER msg.
ENDCLASS.

CLASS cl_abap_unit_assert IMPLEMENTATION.
  METHOD assert_equals.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_equals", INPUT));'.
  ENDMETHOD.

  METHOD assert_differs.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_differs", INPUT));'.
  ENDMETHOD.

  METHOD assert_true.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_true", INPUT));'.
  ENDMETHOD.

  METHOD assert_false.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_false", INPUT));'.
  ENDMETHOD.

  METHOD assert_initial.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_initial", INPUT));'.
  ENDMETHOD.

  METHOD assert_not_initial.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_not_initial", INPUT));'.
  ENDMETHOD.

  METHOD assert_bound.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_bound", INPUT));'.
  ENDMETHOD.

  METHOD assert_not_bound.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_not_bound", INPUT));'.
  ENDMETHOD.

  METHOD assert_subrc.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_subrc", INPUT));'.
  ENDMETHOD.

  METHOD assert_char_cp.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_char_cp", INPUT));'.
  ENDMETHOD.

  METHOD assert_char_np.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_char_np", INPUT));'.
  ENDMETHOD.

  METHOD assert_text_matches.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_text_matches", INPUT));'.
  ENDMETHOD.

  METHOD assert_number_between.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_number_between", INPUT));'.
  ENDMETHOD.

  METHOD assert_table_contains.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_table_contains", INPUT));'.
  ENDMETHOD.

  METHOD assert_table_not_contains.
    WRITE '@KERNEL assertion_failed.set(lab.assert("assert_table_not_contains", INPUT));'.
  ENDMETHOD.

  METHOD fail.
    WRITE '@KERNEL lab.assert("fail", INPUT);'.
  ENDMETHOD.

  METHOD abort.
    WRITE '@KERNEL lab.assert("abort", INPUT);'.
  ENDMETHOD.

  METHOD skip.
    WRITE '@KERNEL lab.assert("skip", INPUT);'.
  ENDMETHOD.
ENDCLASS.
