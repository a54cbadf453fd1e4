//! Source that changed after the dump, and dumps that say too little.

use engines::{Objection, Verdict};

use super::scene::*;

const MEMBERS: &str =
    "\"! No heads, no share.\nMETHODS run IMPORTING total TYPE i heads TYPE i RETURNING VALUE(result) TYPE i.";

fn changed_to(body: &str) -> Scene {
    sharing(">> result = total / heads.").changed_to(&shop(MEMBERS, body))
}

#[test]
fn a_statement_that_is_gone_means_already_changed() {
    let renamed = shop(MEMBERS, "result = total / heads.").replace(" run", " share");
    for scene in [changed_to("result = total."), changed_to("result = total / 2."), changed_to("").changed_to(&renamed)]
    {
        assert_eq!(scene.conclusion().verdict, Verdict::AlreadyChanged);
    }
}

#[test]
fn a_statement_that_only_moved_is_still_fixed() {
    let moved = "\n\nresult = total / heads.";
    changed_to(moved).fix().assert_code("IF heads <> 0.");

    // SAP builds the extract from the new source, so the marked line is now an empty one.
    let mut reread = changed_to(moved);
    reread.dump.source = sharing(&format!(">> {moved}")).dump.source;
    reread.fix().assert_code("IF heads <> 0.");
}

#[test]
fn somebody_elses_guard_is_recognised_by_the_trial() {
    let read = "READ TABLE prices ASSIGNING FIELD-SYMBOL(<p>) WITH KEY item = item.";
    let members = "METHODS run IMPORTING prices TYPE ty_prices item TYPE ty_price-item RETURNING VALUE(result) TYPE i.";
    let guarded = |body: String| {
        pricing(UNASSIGNED, "", &format!("{read}\n>> result = <p>-amount.")).changed_to(&shop(members, &body))
    };
    for scene in [
        changed_to("IF heads <> 0.\nresult = total / heads.\nENDIF."),
        guarded(format!("{read}\nIF <p> IS ASSIGNED.\nresult = <p>-amount.\nENDIF.")),
        guarded(format!("{read}\nIF sy-subrc <> 0. RETURN. ENDIF.\nresult = <p>-amount.")),
        guarded(format!(
            "DO 2 TIMES. {read}\nIF sy-subrc = 0.\nresult = <p>-amount.\nELSE. CLEAR result. ENDIF. ENDDO."
        )),
    ] {
        assert_eq!(scene.refused(Objection::PassesWithoutFix).conclusion().verdict, Verdict::AlreadyChanged);
    }
}

#[test]
fn a_dump_without_a_position_proves_no_change() {
    let mut scene = changed_to("result = total / heads.");
    scene.dump.line = None;
    scene.assert_unsure("does not show in which method and line");
}

#[test]
fn without_a_rule_the_dump_is_explained() {
    let scene = pricing("CONVT_OVERFLOW", "", ">> result = item.");
    for part in ["CONVT_OVERFLOW in ZCL_SHOP=>RUN, line 2.", "ITEM was 'MILK'", "no rule covers this kind of error"] {
        scene.assert_unsure(part);
    }
}

#[test]
fn a_stop_in_other_code_is_not_fixed_in_the_caller() {
    let mut scene = sharing(">> result = total / heads.");
    scene.dump.include = Some(format!("{:=<30}CM001", "CL_FOREIGN"));
    scene.assert_unsure("no rule sees a fault in a caller");
}

/// Such source does not compile, but a dump can be older than it.
#[test]
fn source_that_breaks_off_anywhere_still_ends_in_a_verdict() {
    let bodies = [
        (
            ZERO_DIVIDE,
            "DATA(n) = lines( prices ). zcl_shop=>last = round( val = 1 / CONV i( n ) dec = 0 ) / ( n * 2 ).",
        ),
        (
            UNASSIGNED,
            "ASSIGN prices[ item = item ] TO FIELD-SYMBOL(<p>). DATA(r) = 2 * ( 1 - <p>-amount ). result = r.",
        ),
        (NO_LINE, "me->last = |{ prices[ item = item ]-item }|."),
        (SHORTDUMP, "SELECT SINGLE a FROM z INTO @DATA(a) WHERE b = @item AND c = 'x'. ASSERT NOT a IS INITIAL."),
    ];
    for (error, body) in bodies {
        for end in 0..=body.len() {
            for broken in [format!("{}.", &body[..end]), body[end..].to_owned()] {
                let conclusion = pricing(error, "0 if unlisted", &format!(">> {broken}\n.")).conclusion();
                assert!(!conclusion.cause.is_empty(), "{broken}");
            }
        }
    }
}
