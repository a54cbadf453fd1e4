//! Sample cases, one for each look of the page. A case's id is its look.

use jiff::{Timestamp, ToSpan};
use proposal_web::{CaseView, ProposalView, Question, QuestionKind, TimelineEntry, Tone};

pub const KEY: &str = "page-key";
pub const TOKEN: &str = "question-token";

pub fn all() -> Vec<CaseView> {
    vec![approval(), warned(), reclick(), data(), analyzing(), fixed(), restored(), hostile()]
}

fn approval() -> CaseView {
    let now = Timestamp::now();
    let step = |seconds: i64, text: &str| TimelineEntry { at: now - seconds.seconds(), text: text.into() };
    CaseView {
        id: "approval".into(),
        state: "awaiting_approval".into(),
        tone: Tone::Asking,
        status: "Waiting for you".into(),
        message: "A fix is ready. Nothing in SAP has changed yet.".into(),
        busy: false,
        system: "A4H/001".into(),
        runtime_error: "GETWA_NOT_ASSIGNED".into(),
        place: "ZCL_ORDER_PRICING=>DISCOUNT, line 42".into(),
        count: 3,
        last_seen: now - 2.minutes(),
        cause: Some(
            "No discount tier matches a quantity of 5, so <tier> is still unassigned when line 42 reads it.".into(),
        ),
        drafted_by: Some("rules".into()),
        data_action: None,
        proposal: Some(proposal()),
        question: Some(Question { kind: QuestionKind::Approval, token: TOKEN.into(), expires: now + 59.minutes() }),
        timeline: vec![
            step(200, "The dump was noticed."),
            step(197, "Analysis began."),
            step(190, "A fix was proposed."),
        ],
    }
}

fn proposal() -> ProposalView {
    ProposalView {
        target: "ZCL_ORDER_PRICING".into(),
        system: "DEV".into(),
        transport: Some("DEVK900042 (Pricing fixes)".into()),
        behaviour_change:
            "When no tier matches, DISCOUNT returns 0 instead of dumping. Other orders are priced as before.".into(),
        evidence: "proven".into(),
        evidence_details: vec![
            "On a copy of the old code, the new test fails with GETWA_NOT_ASSIGNED at line 42.".into(),
            "With the fix it passes, and so do the 4 tests that passed before.".into(),
        ],
        warnings: Vec::new(),
        diff: DIFF.into(),
        test_source: Some(TEST.into()),
        binding: "5d1c0b7e9a3f48a2".repeat(4),
    }
}

fn warned() -> CaseView {
    let warnings = vec![
        "The fix adds an exit above an AUTHORITY-CHECK.".into(),
        "The test LTC_PRICING=>ROUNDS_UP was already red.".into(),
    ];
    let proposal = ProposalView { warnings, evidence: "reproduced".into(), ..proposal() };
    CaseView { id: "warned".into(), count: 1, proposal: Some(proposal), ..approval() }
}

fn reclick() -> CaseView {
    let proposal =
        ProposalView { evidence: "checked".into(), evidence_details: Vec::new(), test_source: None, ..proposal() };
    CaseView {
        proposal: Some(proposal),
        question: approval().question.map(|question| Question { kind: QuestionKind::Reclick, ..question }),
        ..settled("reclick", "awaiting_reclick", Tone::Asking, "Click again", "The fix is active in A4H.")
    }
}

fn data() -> CaseView {
    CaseView {
        runtime_error: "RAISE_SHORTDUMP".into(),
        cause: Some("The method stops on purpose when a currency has no settings, and XYZ has none.".into()),
        data_action: Some("Add a row with CURRENCY = 'XYZ' to table ZORDER_CURRENCY.".into()),
        proposal: None,
        ..settled("data", "diagnosed", Tone::Neutral, "Data is missing", "Nothing in SAP was changed.")
    }
}

fn analyzing() -> CaseView {
    let case = settled("analyzing", "analyzing", Tone::Neutral, "Analyzing", "The watcher is reading the dump.");
    CaseView { busy: true, cause: None, drafted_by: None, proposal: None, ..case }
}

fn fixed() -> CaseView {
    settled("fixed", "fixed", Tone::Good, "Fixed", "The fix is active in A4H, and all 5 tests pass there.")
}

fn restored() -> CaseView {
    settled("restored", "restored", Tone::Bad, "Old code is back", "A test failed in place, so the fix was taken out.")
}

/// Markup, a bidi override and a terminal escape in every text.
fn hostile() -> CaseView {
    let text = || "\"><script>alert(1)</script>{{title}}\u{202E}\u{1B}".to_owned();
    let proposal = ProposalView {
        target: text(),
        system: text(),
        transport: Some(text()),
        behaviour_change: text(),
        evidence: text(),
        evidence_details: vec![text()],
        warnings: vec![text()],
        diff: format!("--- {0}\n+++ {0}\n@@ -1,2 +1,2 @@\n {0}\n-{0}\n+{0}\n{0}\n", text()),
        test_source: Some(text()),
        binding: text(),
    };
    CaseView {
        system: text(),
        runtime_error: text(),
        place: text(),
        cause: Some(text()),
        drafted_by: Some(text()),
        data_action: Some(text()),
        proposal: Some(proposal),
        question: approval().question.map(|question| Question { token: text(), ..question }),
        timeline: vec![TimelineEntry { at: Timestamp::now(), text: text() }],
        ..settled("hostile", &text(), Tone::Asking, &text(), &text())
    }
}

fn settled(id: &str, state: &str, tone: Tone, status: &str, message: &str) -> CaseView {
    let (id, state, status, message) = (id.into(), state.into(), status.into(), message.into());
    CaseView { id, state, tone, status, message, question: None, ..approval() }
}

const DIFF: &str = "\
--- a/zcl_order_pricing.clas.abap
+++ b/zcl_order_pricing.clas.abap
@@ -39,5 +39,7 @@
   METHOD discount.
     LOOP AT tiers ASSIGNING FIELD-SYMBOL(<tier>) WHERE minimum <= quantity.
     ENDLOOP.
-    result = <tier>-percent.
+    IF <tier> IS ASSIGNED.
+      result = <tier>-percent.
+    ENDIF.
   ENDMETHOD.
";

const TEST: &str = "\
CLASS ltc_no_tier DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS gives_no_discount FOR TESTING.
ENDCLASS.

CLASS ltc_no_tier IMPLEMENTATION.
  METHOD gives_no_discount.
    cl_abap_unit_assert=>assert_equals( act = NEW zcl_order_pricing( )->discount( 5 ) exp = 0 ).
  ENDMETHOD.
ENDCLASS.
";
