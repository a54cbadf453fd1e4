//! Trials of code as teams have it. A scripted model drafts, so that each trial is the one that the test means.

mod copies;
mod fences;
mod proof;

use anyhow::{Result, ensure};
use rehearsals::rig::Rig;
use serde_json::{Value, json};

use crate::engines::{test_class, use_model};
use crate::scene::*;
use crate::support::model::{Answer, Model};

type Files = Vec<(String, String)>;

const DIVISION: &str = "rv_share = 60 / iv_count.";
const GUARDED: &str = "IF iv_count <> 0.\n      rv_share = 60 / iv_count.\n    ENDIF.";
const SHARE: &str =
    "CLASS-METHODS share IMPORTING iv_count TYPE i iv_acts TYPE abap_bool OPTIONAL RETURNING VALUE(rv_share) TYPE i.";

struct Scene {
    rig: Rig,
    model: Model,
}

impl Scene {
    /// With the table ZDL_RATE.
    async fn of(mut files: Files) -> Result<Self> {
        files.extend(lab::files(None)?.into_iter().filter(|(name, _)| name == "zdl_rate.tabl.xml"));
        Ok(Self::on(lab_of(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))).await?))
    }

    fn on(mut rig: Rig) -> Self {
        let model = Model::start();
        use_model(&mut rig, &model);
        Self { rig, model }
    }

    /// Lets the class dump, and has the model hand in this draft until it has no round left.
    async fn analyzed(&self, trigger: &str, draft: Value) -> Result<Value> {
        self.script(trigger, draft).await?;
        self.rig.json(&["analyze", "latest"]).await
    }

    /// The same through the running service, so that the case can be approved.
    async fn proposed(&self, trigger: &str, draft: Value) -> Result<Value> {
        let place = self.rig.cases().await?.len();
        self.script(trigger, draft).await?;
        self.rig.settled(place).await
    }

    async fn script(&self, trigger: &str, mut draft: Value) -> Result<()> {
        (draft["verdict"], draft["cause"], draft["behaviour_change"]) =
            (json!("code_fix"), json!("A cause."), json!("A change."));
        self.model.play_for("", vec![Answer::Conclude(draft); 5]);
        ensure!(self.rig.dumps(&trigger.to_uppercase()).await?, "{trigger} did not dump");
        Ok(())
    }

    fn effects_of_tests(&self) -> Result<Vec<lab::Effect>> {
        Ok(lab::effects(self.rig.folder())?.into_iter().filter(|effect| effect.in_test).collect())
    }
}

fn draft(target: &str, old: &str, new: &str, test: &str) -> Value {
    json!({ "target": target.to_uppercase(), "edits": [{ "old": old, "new": new }], "test": test_class(test) })
}

fn expects(actual: &str, expected: &str) -> String {
    format!("cl_abap_unit_assert=>assert_equals( act = {actual} exp = {expected} ).")
}

fn file(name: &str, text: &str) -> (String, String) {
    (name.to_owned(), text.to_owned())
}

/// `additions` follow `DEFINITION PUBLIC`, and `members` follow `PUBLIC SECTION`.
fn class_file(name: &str, additions: &str, members: &str, methods: &[(&str, &str)]) -> (String, String) {
    let methods =
        String::from_iter(methods.iter().map(|(name, body)| format!("  METHOD {name}.\n    {body}\n  ENDMETHOD.\n")));
    let text = format!(
        "CLASS {name} DEFINITION PUBLIC {additions}.\n  PUBLIC SECTION.\n    {members}\nENDCLASS.\nCLASS {name} IMPLEMENTATION.\n{methods}ENDCLASS."
    );
    (format!("{name}.clas.abap"), text)
}

fn trigger(name: &str, statements: &str) -> (String, String) {
    (format!("{name}.clas.abap"), classrun(name, statements))
}

/// A group with one function module. `signature` is abapGit's XML for its parameters.
fn group(group: &str, function: &str, signature: &str, top: &str, body: &str) -> Files {
    let xml = format!(
        "<abapGit><asx:abap xmlns:asx=\"http://www.sap.com/abapxml\"><asx:values><FUNCTIONS><item><FUNCNAME>{}</FUNCNAME>\
         {signature}</item></FUNCTIONS></asx:values></asx:abap></abapGit>",
        function.to_uppercase()
    );
    vec![
        (format!("{group}.fugr.xml"), xml),
        (format!("{group}.fugr.l{group}top.abap"), format!("FUNCTION-POOL {group}.\n{top}")),
        (format!("{group}.fugr.{function}.abap"), format!("FUNCTION {function}.\n  {body}\nENDFUNCTION.")),
    ]
}
