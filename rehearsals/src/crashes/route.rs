//! The routes that a case takes in a rehearsal, and who drafts its fix.
//!
//! A route is made of legs. Each begins with a person's move and ends with a push, when the person is next again.

use std::fmt;

use abap::Object;
use anyhow::Result;
use serde_json::{Value, json};

use crate::rig::{class, view};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    Reject,
    Apply,
    Undo,
    /// The fix fails an old test in place.
    Restore,
    Works,
    Broken,
    /// A change of three objects is applied and undone.
    Three,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drafter {
    Rules,
    Model,
    Agent,
}

/// What dumps. A lab holds one dump, since each fresh watcher catches up on all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Specimen {
    Pricing,
    /// The classes in `pinned/`.
    Pinned,
    ValueHelp,
    /// The classes in `chain/`. Each of three divides by the same zero, so only a change of all ends the dump.
    Chain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Start,
    /// The button of the last push that has this label.
    Tap(&'static str),
    /// `watcher undo`, with no service running.
    Undo,
}

/// The scripted drafters put the name that the watcher asks for in its place.
pub const TEST_CLASS: &str = "TEST_CLASS";

impl Route {
    pub const ALL: [Self; 7] =
        [Self::Reject, Self::Apply, Self::Undo, Self::Restore, Self::Works, Self::Broken, Self::Three];

    /// Each leg's move, and the state that it ends in.
    pub fn legs(self) -> Vec<(Move, &'static str)> {
        let approve = Move::Tap("Approve");
        let decided = match self {
            Self::Reject => vec![(Move::Tap("Reject"), "rejected")],
            Self::Apply => vec![(approve, "fixed")],
            Self::Undo | Self::Three => vec![(approve, "fixed"), (Move::Undo, "restored")],
            Self::Restore => vec![(approve, "restored")],
            Self::Works => vec![(approve, "awaiting_reclick"), (Move::Tap("Works"), "fixed")],
            Self::Broken => vec![(approve, "awaiting_reclick"), (Move::Tap("Still broken"), "restored")],
        };
        [vec![(Move::Start, "awaiting_approval")], decided].concat()
    }

    pub fn subject(self) -> Specimen {
        match self {
            Self::Reject | Self::Apply | Self::Undo => Specimen::Pricing,
            Self::Restore => Specimen::Pinned,
            Self::Works | Self::Broken => Specimen::ValueHelp,
            Self::Three => Specimen::Chain,
        }
    }

    /// Who can draft its fix. The sweeps take the first.
    pub fn drafters(self) -> &'static [Drafter] {
        if self == Self::Three { &Drafter::ALL[1..] } else { &Drafter::ALL }
    }

    /// The crash points that a leg passes.
    pub fn crash_points(self, leg: usize, drafter: Drafter) -> Vec<&'static str> {
        let mut points = Vec::new();
        let (person, end) = self.legs()[leg];
        if person == Move::Start {
            points.extend(["enter:triage", "enter:analyze", "enter:draft"]);
            points.extend((drafter == Drafter::Model).then_some("enter:answer"));
            points.push("enter:trial");
            points.extend((self.subject() != Specimen::ValueHelp).then_some("testInclude"));
            points.extend(["enter:conclude", "enter:propose"]);
        } else {
            points.push("decision");
        }
        let (applies, restores) = (person == Move::Tap("Approve"), end == "restored");
        if applies {
            points.extend(["enter:apply", "writeFix", "enter:verify"]);
        }
        if restores {
            points.extend(["enter:restore", "restoreOriginal"]);
        }
        points.extend((applies || restores).then_some("threadEnd"));
        points.extend(["beforePush", "push"]);
        points
    }
}

impl Drafter {
    pub const ALL: [Self; 3] = [Self::Rules, Self::Model, Self::Agent];
}

impl Specimen {
    /// The objects that its fix changes. The first gets the new test.
    pub fn targets(self) -> Result<Vec<Object>> {
        match self {
            Self::Pricing => Ok(vec![class("ZCL_DL_PRICING")?]),
            Self::Pinned => Ok(vec![class("ZCL_BILL")?]),
            Self::ValueHelp => Ok(vec![view("ZDL_CUSTOMER_VH")?]),
            Self::Chain => ["ZCL_FOOD", "ZCL_WINE", "ZCL_TIP"].map(class).into_iter().collect(),
        }
    }

    /// The class whose run dumps.
    pub fn trigger(self) -> &'static str {
        match self {
            Self::Pricing => "ZCL_DL_RUN_SMALL_ORDER",
            Self::Pinned => "ZCL_TILL",
            Self::Chain => "ZCL_DINNER",
            Self::ValueHelp => "CL_LAB_CUSTOMER_VALUE_HELP",
        }
    }

    /// The files that take the place of the lab's app, if any do.
    pub fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Pinned => &[
                ("zcl_bill.clas.abap", include_str!("pinned/zcl_bill.clas.abap")),
                ("zcl_bill.clas.testclasses.abap", include_str!("pinned/zcl_bill.clas.testclasses.abap")),
                ("zcl_till.clas.abap", include_str!("pinned/zcl_till.clas.abap")),
            ],
            Self::Chain => &[
                ("zcl_food.clas.abap", include_str!("chain/zcl_food.clas.abap")),
                ("zcl_wine.clas.abap", include_str!("chain/zcl_wine.clas.abap")),
                ("zcl_tip.clas.abap", include_str!("chain/zcl_tip.clas.abap")),
                ("zcl_dinner.clas.abap", include_str!("chain/zcl_dinner.clas.abap")),
            ],
            Self::Pricing | Self::ValueHelp => &[],
        }
    }

    /// What the scripted model and the scripted agent hand in.
    pub fn answer(self) -> Result<Value> {
        let guarded = |condition: &str, statement: &str| {
            (statement.to_owned(), format!("IF {condition}.\n      {statement}\n    ENDIF."))
        };
        let (edits, call) = match self {
            Self::Pricing => (
                vec![guarded("<ls_tier> IS ASSIGNED", "rv_percent = <ls_tier>-percent.")],
                Some("NEW zcl_dl_pricing( )->discount_percent( 5 )"),
            ),
            Self::Pinned => (
                vec![guarded("iv_guests <> 0", "rv_share = iv_total / iv_guests.")],
                Some("NEW zcl_bill( )->per_guest( iv_total = 90 iv_guests = 0 )"),
            ),
            Self::ValueHelp => {
                let entity = "{ entity: { name: 'ZDL_CUSTOMER_VH', element: 'CustomerId' } }";
                (vec![(format!("      @Consumption.valueHelpDefinition: [{entity}]\n"), String::new())], None)
            }
            Self::Chain => {
                let guard = |cost| {
                    (format!("{cost} / iv_guests"), format!("COND i( WHEN iv_guests <> 0 THEN {cost} / iv_guests )"))
                };
                ([90, 30, 12].map(guard).into(), Some("zcl_food=>per_guest( 0 )"))
            }
        };
        let test = call.map(|call| {
            format!(
                "CLASS {TEST_CLASS} DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.\n  \
                 PRIVATE SECTION.\n    METHODS gives_zero FOR TESTING.\nENDCLASS.\n\n\
                 CLASS {TEST_CLASS} IMPLEMENTATION.\n  METHOD gives_zero.\n    \
                 cl_abap_unit_assert=>assert_equals( act = {call} exp = 0 ).\n  ENDMETHOD.\nENDCLASS."
            )
        });
        let targets = self.targets()?;
        let edits = targets
            .iter()
            .zip(edits)
            .map(|(target, (old, new))| json!({ "object": target.name, "old": old, "new": new }));
        Ok(json!({
            "verdict": "code_fix",
            "cause": "The code does not expect this input.",
            "behaviour_change": "The call that dumped now runs through.",
            "target": targets[0].name,
            "edits": Value::from_iter(edits),
            "test": test.unwrap_or_default(),
        }))
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Drafter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
