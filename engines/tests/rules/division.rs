//! Division by zero.

use crate::scene::*;

#[test]
fn a_quotient_is_guarded_by_its_divisor() {
    let cases = [
        (">> result = total / heads.", "IF heads <> 0. result = total / heads. ENDIF."),
        (">> result = total MOD heads.", "IF heads <> 0. result = total MOD heads. ENDIF."),
        (">> result = ( total + 1 ) * 100 DIV heads.", "IF heads <> 0. result = ( total + 1 ) * 100 DIV heads. ENDIF."),
        (">> result = total / ( heads * 2 ).", "IF ( heads * 2 ) <> 0."),
        (">> result = total / CONV int8( heads ).", "IF CONV int8( heads ) <> 0."),
        (">> result = round( val = total / heads dec = 0 ).", "IF heads <> 0."),
        (">> result = 100 / total / heads.", "IF heads <> 0."),
        (">> DATA(share) = total / heads.\nresult = share.", "DATA(share) = total / heads. ENDIF. result = share."),
        ("DATA: a TYPE i, b TYPE i.\nb = heads.\n>> a = total / b. result = a.", "IF b <> 0. a = total / b. ENDIF."),
        (
            ">> IF total > 0. result = total / heads. ENDIF.",
            "IF total > 0. IF heads <> 0. result = total / heads. ENDIF.",
        ),
        ("DATA n TYPE i.\nDO heads TIMES. ADD 1 TO n. ENDDO.\n>> result = total / n.", "IF n <> 0."),
        ("result = -1.\n>> result = total / heads.", "result = -1. IF heads <> 0. result = total / heads. ENDIF."),
    ];
    for (body, expected) in cases {
        sharing(body).fix().assert_code(expected);
    }
}

#[test]
fn the_guard_keeps_the_layout_and_letter_case_around_it() {
    let source = "class zcl_shop definition public.
  public section.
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
    assert_eq!(
        fix.behaviour_change,
        "When HEADS is 0, RUN skips the statement \"result = total div heads\" instead of dumping. All other input \
         runs as before. The new test repeats the call that dumped, and expects an initial RESULT (0 or empty)."
    );
}

#[test]
fn a_target_that_could_keep_an_old_value_is_cleared() {
    let inputs = "METHODS run IMPORTING total TYPE i heads TYPE i";
    let cases = [
        ("EXPORTING share TYPE i.", ">> share = total / heads.", "share"),
        (". PRIVATE SECTION. DATA share TYPE i.", ">> me->share = total / heads.", "me->share"),
        ("RETURNING VALUE(r) TYPE i.", "DO 2 TIMES.\n>> DATA(share) = total / heads.\nr = share. ENDDO.", "share"),
        ("RETURNING VALUE(r) TYPE ty_price.", "r = VALUE #( amount = 9 ).\n>> r-amount = total / heads.", "r-amount"),
    ];
    for (outputs, body, target) in cases {
        let scene = Scene::new(ZERO_DIVIDE, &shop(&format!("{inputs} {outputs}"), body));
        let fix = scene.with("TOTAL", number("12")).with("HEADS", number("0")).fix();
        fix.assert_code(&format!("ELSE. CLEAR {target}. ENDIF."));
    }
}

#[test]
fn a_guard_that_would_lose_more_than_the_quotient_is_not_offered() {
    for body in [
        ">> result = 5 + total / heads.",
        ">> result = ( 5 + total / heads ) * 2.",
        ">> result = nmax( val1 = 1 val2 = total / heads ).",
        ">> result = run( total = total / heads heads = 1 ).",
        ">> result = run( total = 1 heads = 1 ) / heads.",
        ">> result = COND #( WHEN total > 0 THEN total / heads ELSE 1 ).",
        "result = total.\n>> result = result / heads.",
        "result = total.\n>> result /= heads.",
        ">> IF total / heads > 1.\nresult = 1. ENDIF.",
    ] {
        sharing(body).assert_unsure("would lose more than the missing value");
    }
}

#[test]
fn signs_of_a_logic_error_make_the_rules_unsure() {
    let cases = [
        ("DATA n TYPE i.\n>> result = total / n.", "nothing ever gives N a value"),
        ("DATA n TYPE i.\nDATA(m) = n.\n>> result = total / m.", "nothing ever gives N a value"),
        ("DATA n TYPE i.\nn = n + 1.\nn = n + 2.\n>> result = total / heads.", "N gets a value that is never used"),
        (">> result = total / ( heads - 1 ).", "may be off by one"),
        ("DATA(n) = heads - 1.\nDATA(m) = n.\n>> result = total / m.", "N is a difference"),
        ("DATA(n) = heads / 100.\n>> result = total / n.", "N is a quotient"),
        (">> result = total / count_heads( ).", "the result of a call"),
        ("DATA(n) = count_heads( ).\n>> result = total / n.", "the result of a call"),
        ("count_heads( IMPORTING count = DATA(n) ).\n>> result = total / n.", "the result of a call"),
        ("SELECT SINGLE size FROM zpack INTO @DATA(n).\n>> result = total / n.", "N is read from ZPACK"),
        ("READ TABLE packs INTO DATA(p) INDEX 1.\n>> result = total / p-size.", "P comes from a lookup"),
        ("DATA(n) = VALUE i( sizes[ 1 ] OPTIONAL ).\n>> result = total / n.", "N comes from a lookup"),
        (">> result = total / a / b.", "which divisor was 0"),
        (">> DATA(share) = total / heads.\nresult = share + 1.", "go on calculating"),
        (">> DATA(share) = total / heads.\nINSERT zlog FROM @share.", "go on calculating"),
        (">> result = result + total / heads.", "go on calculating"),
        ("DO 2 TIMES.\n>> FINAL(share) = total / heads.\nresult = share. ENDDO.", "declared with FINAL"),
        (">> result = total / : heads, 2.", "part of a chain"),
    ];
    for (body, reason) in cases {
        sharing(body).assert_unsure(reason);
    }
}

#[test]
fn a_count_of_rows_may_be_zero_and_a_key_is_not_a_result() {
    for body in [
        "SELECT COUNT(*) FROM zguest INTO @DATA(n).\n>> result = total / n.",
        "SELECT * FROM zguest INTO TABLE @DATA(guests).\n>> result = total / lines( guests ).",
        "SELECT SINGLE cost FROM zguest INTO @DATA(cost) WHERE size = @heads.\n>> result = cost / heads.",
    ] {
        assert!(sharing(body).fix().source.contains(" <> 0."), "{body}");
    }
}

#[test]
fn comments_decide_whether_an_empty_value_may_be_used() {
    let scene = |comment: &str| sharing(&format!(">> DATA(share) = total / heads. \" {comment}\nresult = share + 1."));
    for comment in ["0 for an empty party", "Defaults to zero.", "No guests, no share", "Ohne Gäste kein Anteil"] {
        scene(comment).fix().assert_code("IF heads <> 0.");
    }
    for (comment, reason) in [
        ("Heads must never be 0.", "say \"must\""),
        ("With no guests the default applies", "say \"default\""),
        ("0 is fine. There is always a host.", "say \"always\""),
        ("Accurate to 0.5", "nothing in it says"),
    ] {
        scene(comment).assert_unsure(reason);
    }
    sharing("DATA(a) = '\" zero'.\n>> DATA(share) = total / heads.\nresult = share + strlen( a ).")
        .assert_unsure("nothing in it says");
}

#[test]
fn a_method_that_reports_failure_is_not_silenced() {
    let members = "METHODS run IMPORTING heads TYPE i RETURNING VALUE(result) TYPE i RAISING cx_static_check.";
    let scene =
        |members: &str| Scene::new(ZERO_DIVIDE, &shop(members, ">> result = 9 / heads.")).with("HEADS", number("0"));
    scene(members).assert_unsure("reports failure with CX_STATIC_CHECK");
    scene(&format!("\"! 0 without guests\n{}", members.replace("METHODS ", "METHODS\n")))
        .fix()
        .assert_code("IF heads <> 0.");
}
