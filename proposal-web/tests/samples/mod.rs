//! Sample cases, one for each look of the page. A case's id is its look.

mod fake;

use cases::{Fence, Place};
use jiff::{Timestamp, ToSpan};
use proposal_web::Instruction::{Keep, Mute, Offer, Retry, Undo, Unmute};
use proposal_web::*;

pub use self::fake::FakeBackend;

pub const KEY: &str = "page-key";
pub const TOKEN: &str = "question-token";
pub const INBOX_KEY: &str = "inbox-key";
pub const REPOSITORY: &str = "https://git.example/sales/orders";
pub const HOSTILE: &str = "\"><script>alert(1)</script>{{title}}\u{202E}\u{1B}";

pub fn all() -> Vec<CaseView> {
    let closed = |id, status, message, instructions: &[Instruction]| CaseView {
        instructions: instructions.to_vec(),
        ..in_state(id, Tone::Neutral, status, message)
    };
    let mut muted = closed("rejected", "Rejected", "Rejected by a tap. The class was not changed.", &[Retry, Unmute]);
    muted.headline.muted = true;
    let failed =
        in_state("failed", Tone::Bad, "Failed", "Gave up: the agent ended with no answer. Nothing was changed.");
    vec![
        approval(),
        warned(),
        several_objects(),
        suggestion(),
        reclick(),
        recovery(),
        analyzing(),
        applying(),
        data(),
        fixed(),
        not_undone(),
        for_repository(),
        in_review(),
        closed("restored", "Restored", "The fix was undone. The original is active again in DEV.", &[Retry, Mute]),
        closed("expired", "Expired", "Nobody decided in time. The class was not changed.", &[Offer, Retry, Mute]),
        CaseView { instructions: vec![Retry, Mute], ..without_findings(failed) },
        muted,
        hostile(),
    ]
}

pub fn inbox() -> InboxView {
    let those = |fits: fn(&Headline) -> bool| {
        let cases = Vec::from_iter(all().into_iter().map(|case| case.headline).filter(fits));
        CaseGroup { total: cases.len() as u32, cases }
    };
    let texts = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
    let noisy = |program: &str, dumps| NoisyProgramView { system: "DEV".into(), program: program.into(), dumps };
    let dumps = [2, 0, 5, 3, 0, 0, 614, 1999, 940, 2, 0, 1, 6, 12];
    InboxView {
        days: (0..).zip(dumps).map(|(day, dumps)| (Timestamp::now() - ((13 - day) * 24).hours(), dumps)).collect(),
        waiting: those(|case| matches!(case.tone, Tone::Asking | Tone::Bad) && !case.busy),
        working: those(|case| case.busy),
        past: those(|case| matches!(case.tone, Tone::Neutral | Tone::Good) && !case.busy),
        has_more: true,
        pass: "inbox-pass".into(),
        choices: Choices {
            systems: texts(&["DEV", "QAS"]),
            packages: texts(&["ZORDERS", "/ACME/SALES_AND_DISTRIBUTION", HOSTILE]),
            states: texts(&["Data missing", "Fix ready", "Fixed"]),
        },
        week: WeekView {
            new_faults: 14,
            fixed: 9,
            came_back: 1,
            waiting: 11,
            noisiest: vec![
                noisy("ZCL_ORDER_PRICING", 2931),
                noisy("/ACME/CL_SD_DELIVERY_SCHEDULES", 17),
                noisy(HOSTILE, 1),
            ],
            time_to_fix: Some(jiff::SignedDuration::from_mins(12)),
            model_calls: 41,
            dollars: 1.84,
        },
        troubles: vec!["The dumps of QAS cannot be read, so none are noticed.".into()],
        muted_errors: vec!["TIME_OUT".into()],
        ..InboxView::default()
    }
}

pub fn version() -> VersionView {
    VersionView { file: FILE.into(), has_fix: false, text: OLD.into() }
}

fn approval() -> CaseView {
    let now = Timestamp::now();
    let step = |seconds: i64, text: &str| TimelineRow { at: now - seconds.seconds(), text: text.into() };
    let frame = |number, name: &str, line| FrameView { number, name: name.into(), line: Some(line) };
    let line = |(number, text): (usize, &str)| ExtractLine { number, text: text.into(), failing: number == 5 };
    CaseView {
        headline: Headline {
            id: "approval".into(),
            key: KEY.into(),
            state: "awaiting_approval".into(),
            tone: Tone::Asking,
            status: "Fix ready".into(),
            system: "DEV".into(),
            package: Some("ZORDERS".into()),
            runtime_error: "GETWA_NOT_ASSIGNED".into(),
            place: "ZCL_ORDER_PRICING=>DISCOUNT, line 42".into(),
            count: 3,
            last_seen: now - 2.minutes(),
            expires: Some(now + 59.minutes()),
            ..Headline::default()
        },
        message: "A fix is ready. Nothing in SAP has changed yet.".into(),
        cause: Some(
            "No discount tier matches a quantity of 5, so <tier> is still unassigned when line 42 reads it.".into(),
        ),
        drafted_by: Some("rules".into()),
        has_rules_only: true,
        proposal: Some(proposal()),
        test_source: Some(TEST.into()),
        question: Some(QuestionView { kind: QuestionKind::Approval, token: TOKEN.into() }),
        instructions: vec![Mute],
        instruction_token: TOKEN.into(),
        dump: DumpView {
            short_text: Some("Field symbol has not been assigned yet.".into()),
            extract: (1..).zip(OLD.lines()).map(line).collect(),
            stack: vec![frame(2, "ZCL_ORDER_PRICING=>DISCOUNT", 42), frame(1, "ZCL_ORDER=>SAVE", 118)],
            variables: vec![("QUANTITY".into(), "5".into()), ("TIERS".into(), "Table[3 lines]".into())],
        },
        timeline: vec![
            step(200, "The dump was noticed."),
            step(197, "Analysis began."),
            step(190, "A fix was proposed."),
        ],
        ..CaseView::default()
    }
}

fn proposal() -> ProposalView {
    ProposalView {
        target: "ZCL_ORDER_PRICING".into(),
        system: "DEV".into(),
        repository: None,
        transport: Some("DEVK900042 (Pricing fixes)".into()),
        behaviour_change:
            "When no tier matches, DISCOUNT returns 0 instead of dumping. Other orders are priced as before.".into(),
        observed: Some(before_after("cut->discount( 5 ).", "dumped with GETWA_NOT_ASSIGNED", "returns 0")),
        evidence: "proven".into(),
        evidence_details: vec![
            "On a copy of the old code, the new test fails with GETWA_NOT_ASSIGNED at line 42.".into(),
            "With the fix it passes, and so do the 4 tests that passed before.".into(),
        ],
        test_results: vec![
            before_after("LTC_NO_TIER=>GIVES_NO_DISCOUNT", "dumped", "passed"),
            before_after("LTC_PRICING=>LARGE_ORDER", "passed", "passed"),
        ],
        warnings: Vec::new(),
        fences: Vec::new(),
        changes: vec![FileDiff { failing: Some(5..=5), ..change(OLD, NEW) }],
        binding: "5d1c0b7e9a3f48a2".repeat(4),
    }
}

/// As much as the first view can be asked to hold.
fn warned() -> CaseView {
    let warnings = vec![
        "The fix adds an exit above an AUTHORITY-CHECK.".into(),
        "The test LTC_PRICING=>ROUNDS_UP was already red.".into(),
    ];
    let mut case = approval();
    case.headline = Headline { id: "warned".into(), system: "QAS".into(), count: 1, ..case.headline };
    CaseView {
        proposal: Some(ProposalView { warnings, evidence: "reproduced".into(), ..proposal() }),
        cause: case.cause.as_ref().map(|cause| format!("{cause} ").repeat(12)),
        cost: Cost { calls: 3, tokens: 18_204, dollars: 0.07 },
        needs_code: true,
        ..case
    }
}

fn several_objects() -> CaseView {
    let place = |object: &str, line, statement: &str| Place {
        object: object.into(),
        procedure: Some("SAVE".into()),
        line,
        statement: statement.into(),
        last_change: None,
    };
    let caller = FileDiff { file: "zcl_order.clas.abap".into(), ..change("discount( 0 ).", "discount( quantity ).") };
    let (object, procedure) = ("ZCL_ORDER".into(), "SAVE".into());
    let mut case = approval();
    case.headline.id = "several".into();
    CaseView {
        origin: Some(place("ZCL_ORDER", 118, "total = pricing->discount( 0 ).")),
        similar: vec![
            place("ZCL_QUOTE", 61, "result = <tier>-percent."),
            place("ZCL_CONTRACT", 7, "rate = <tier>-rate."),
        ],
        proposal: Some(ProposalView {
            target: "ZCL_ORDER_PRICING and ZCL_ORDER".into(),
            changes: proposal().changes.into_iter().chain([caller]).collect(),
            fences: vec![Fence {
                object,
                procedure,
                statement: "MODIFY zorder FROM @order.".into(),
                effect: "a database write".into(),
            }],
            ..proposal()
        }),
        ..case
    }
}

fn suggestion() -> CaseView {
    let ProposalView { behaviour_change, changes, .. } = proposal();
    let question = "Does an order below the first tier get no discount, or is it an error?".into();
    CaseView {
        suggestion: Some(SuggestionView { question, behaviour_change, changes }),
        instructions: vec![Retry, Mute],
        proposal: None,
        ..in_state("suggestion", Tone::Asking, "Suggestion", "Nothing was changed in DEV.")
    }
}

fn reclick() -> CaseView {
    let ProposalView { target, system, behaviour_change, changes, binding, .. } = proposal();
    let evidence = "checked".into();
    CaseView {
        proposal: Some(ProposalView {
            target,
            system,
            behaviour_change,
            changes,
            binding,
            evidence,
            ..Default::default()
        }),
        test_source: None,
        question: approval().question.map(|question| QuestionView { kind: QuestionKind::Reclick, ..question }),
        instructions: vec![Undo],
        ..in_state("reclick", Tone::Asking, "Try it again", "The fix is active in DEV.")
    }
}

fn recovery() -> CaseView {
    let found = NEW.replace("    ENDIF.", "    ELSE.\n      result = 1. \" minimum discount\n    ENDIF.");
    let message = "Somebody else edited the class while the fix was in it. Sort the texts out in your editor. Then run \
                   `watcher undo recovery` to get the original back.";
    CaseView {
        recovery: Some(Recovery {
            against_original: vec![change(OLD, &found)],
            against_fix: vec![change(NEW, &found)],
        }),
        instructions: vec![Undo, Keep],
        ..in_state("recovery", Tone::Bad, "Needs you", message)
    }
}

fn data() -> CaseView {
    CaseView {
        cause: Some("The method stops on purpose when a currency has no settings, and XYZ has none.".into()),
        data_action: Some("Add a row with CURRENCY = 'XYZ' to table ZORDER_CURRENCY.".into()),
        drafted_by: Some("rules".into()),
        ..without_findings(in_state("data", Tone::Asking, "Data missing", "Nothing in SAP was changed."))
    }
}

fn analyzing() -> CaseView {
    let mut case = without_findings(in_state("analyzing", Tone::Neutral, "Analyzing", "Looking for the cause."));
    (case.headline.busy, case.paused) = (true, true);
    case
}

fn applying() -> CaseView {
    let mut case = in_state("applying", Tone::Asking, "Writing", "Approved by a tap. Writing the fix.");
    (case.headline.busy, case.progress) = (true, Some(Progress::Writing));
    case
}

fn fixed() -> CaseView {
    let (before, after) = ("0".repeat(64), "1".repeat(64));
    CaseView {
        progress: Some(Progress::Done),
        instructions: vec![Undo, Mute],
        writes: vec![Write { at: Timestamp::now(), is_restore: false, file: FILE.into(), before, after }],
        ..in_state("fixed", Tone::Good, "Fixed", "The fix is active in DEV, and all 5 tests pass there.")
    }
}

fn for_repository() -> CaseView {
    let mut case = approval();
    case.headline.id = "repository".into();
    CaseView { proposal: Some(ProposalView { repository: Some(REPOSITORY.into()), ..proposal() }), ..case }
}

fn in_review() -> CaseView {
    let url = format!("{REPOSITORY}/pulls/12");
    let message = "Opened pull request #12. Nothing was changed in DEV. Merge it, and pull with abapGit.";
    CaseView {
        proposal: for_repository().proposal,
        pull_request: Some(PullRequestView { number: 12, url, status: "open" }),
        progress: Some(Progress::InReview),
        instructions: vec![Retry, Mute],
        ..in_state("review", Tone::Asking, "Pull request open", message)
    }
}

fn not_undone() -> CaseView {
    let message = "ZCL_ORDER_PRICING was changed after the fix, so nothing was undone.";
    CaseView { is_move_refused: true, instructions: vec![Undo], ..in_state("not-undone", Tone::Good, "Fixed", message) }
}

/// Markup, a bidi override and a terminal escape in every text.
fn hostile() -> CaseView {
    let text = || HOSTILE.to_owned();
    let changes = || vec![FileDiff { file: text(), old: text(), new: format!("{HOSTILE}."), failing: None }];
    let proposal = ProposalView {
        target: text(),
        system: text(),
        repository: Some(text()),
        transport: Some(text()),
        behaviour_change: text(),
        observed: Some(before_after(HOSTILE, HOSTILE, HOSTILE)),
        evidence: text(),
        evidence_details: vec![text()],
        test_results: vec![before_after(HOSTILE, HOSTILE, HOSTILE)],
        warnings: vec![text()],
        fences: vec![Fence { object: text(), procedure: text(), statement: text(), effect: text() }],
        changes: changes(),
        binding: text(),
    };
    let mut case = in_state("hostile", Tone::Asking, HOSTILE, &format!("{HOSTILE} `watcher {HOSTILE}`"));
    case.headline = Headline { state: text(), system: text(), runtime_error: text(), place: text(), ..case.headline };
    CaseView {
        cause: Some(HOSTILE.repeat(10)),
        drafted_by: Some(text()),
        data_action: Some(text()),
        origin: Some(Place {
            object: text(),
            procedure: Some(text()),
            line: 1,
            statement: text(),
            last_change: Some(text()),
        }),
        suggestion: Some(SuggestionView { question: text(), behaviour_change: text(), changes: changes() }),
        proposal: Some(proposal),
        test_source: Some(text()),
        question: approval().question.map(|question| QuestionView { token: text(), ..question }),
        instruction_token: text(),
        recovery: Some(Recovery { against_original: changes(), against_fix: changes() }),
        dump: DumpView {
            short_text: Some(text()),
            extract: vec![ExtractLine { number: 1, text: text(), failing: true }],
            stack: vec![FrameView { number: 1, name: text(), line: None }],
            variables: vec![(text(), text())],
        },
        writes: vec![Write {
            at: Timestamp::now(),
            is_restore: true,
            file: text(),
            before: "<".into(),
            after: "\"".into(),
        }],
        timeline: vec![TimelineRow { at: Timestamp::now(), text: text() }],
        ..case
    }
}

fn in_state(id: &str, tone: Tone, status: &str, message: &str) -> CaseView {
    let case = approval();
    let expires = case.headline.expires.filter(|_| ["reclick", "hostile"].contains(&id));
    let headline = Headline { id: id.into(), state: id.into(), tone, status: status.into(), expires, ..case.headline };
    CaseView { headline, message: message.into(), question: None, instructions: Vec::new(), ..case }
}

fn without_findings(case: CaseView) -> CaseView {
    CaseView { cause: None, drafted_by: None, proposal: None, test_source: None, ..case }
}

fn before_after(subject: &str, before: &str, after: &str) -> BeforeAfter {
    BeforeAfter { subject: subject.into(), before: before.into(), after: after.into() }
}

fn change(old: &str, new: &str) -> FileDiff {
    FileDiff { file: FILE.into(), old: old.into(), new: new.into(), failing: None }
}

const FILE: &str = "zcl_order_pricing.clas.abap";

const OLD: &str = "\
CLASS zcl_order_pricing IMPLEMENTATION.
  METHOD discount.
    LOOP AT tiers ASSIGNING FIELD-SYMBOL(<tier>) WHERE minimum <= quantity.
    ENDLOOP.
    result = <tier>-percent.
  ENDMETHOD.
ENDCLASS.";

const NEW: &str = "\
CLASS zcl_order_pricing IMPLEMENTATION.
  METHOD discount.
    LOOP AT tiers ASSIGNING FIELD-SYMBOL(<tier>) WHERE minimum <= quantity.
    ENDLOOP.
    IF <tier> IS ASSIGNED.
      result = <tier>-percent.
    ENDIF.
  ENDMETHOD.
ENDCLASS.";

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
