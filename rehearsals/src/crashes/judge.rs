//! The one checker. It reads a run's record, and lists each promise that was broken.
//!
//! What the watcher says counts only as a claim. The evidence is the lab's request log and what the lab holds.

use std::fmt;

use abap::{Include, Object, Source, Sources};

use super::fault::{ColleaguesEdit, Disturbance};
use super::record::{Happening, Leg, Party, Record};
use super::route::{Drafter, Move};
use crate::rig::Request;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Breach {
    pub rule: Obligation,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obligation {
    /// By its number in the design.
    Promise(u8),
    SameEnd,
    NothingLeft,
    Store,
}

/// A POST to one of these changes no source.
const CHECKS_AND_QUERIES: [&str; 7] = [
    "/checkruns",
    "/atc/worklists",
    "/atc/runs",
    "/abapunit/testruns",
    "/usageReferences",
    "/transportchecks",
    "/nodestructure",
];

/// `undisturbed` is a run of the same route and drafter without faults.
pub fn judge(record: &Record, undisturbed: &Record) -> Vec<Breach> {
    let mut judge = Judge { record, breaches: Vec::new(), place: String::new() };
    let mut is_approved = false;
    for (number, (leg, (person, usual_end))) in record.legs.iter().zip(record.route.legs()).enumerate() {
        judge.place = format!("leg {}", number + 1);
        is_approved |= person == Move::Tap("Approve");
        judge.writes(leg, is_approved);
        judge.leftovers(leg);
        judge.tap(leg, person);
        match leg.foreign_edit() {
            Some(edit) => judge.foreign_work(leg, edit, person, usual_end),
            None => {
                judge.same_end(leg, usual_end, undisturbed.legs.get(number));
                judge.claim(leg);
            }
        }
    }
    judge.place = "at the end".into();
    judge.fix();
    judge.model_calls();
    judge.secrets();
    judge.last_word();
    judge.breaches
}

struct Judge<'a> {
    record: &'a Record,
    breaches: Vec<Breach>,
    place: String,
}

impl Judge<'_> {
    fn require(&mut self, holds: bool, rule: Obligation, otherwise: impl fmt::Display) {
        let breach = Breach { rule, text: format!("{}: {otherwise}", self.place) };
        if !holds && !self.breaches.contains(&breach) {
            self.breaches.push(breach);
        }
    }

    /// Promises 1, 2 and 4: what was written, where and when.
    fn writes(&mut self, leg: &Leg, is_approved: bool) {
        let Record { targets, original, .. } = self.record;
        let trial_class = &leg.held.trial_class;
        for request in leg.requests.iter().filter(|request| request.method != "GET" && !is_foreign(request)) {
            let Request { method, path, .. } = request;
            let is_to_target = targets.iter().any(|target| is_about(path, target));
            self.require(
                is_approved || !is_to_target,
                Obligation::Promise(1),
                format!("{method} {path} with no approval"),
            );
            let is_allowed = is_to_target
                || is_about(path, trial_class)
                || CHECKS_AND_QUERIES.iter().chain(&["/activation", "/oo/classes"]).any(|end| path.ends_with(end));
            self.require(is_allowed && method != "DELETE", Obligation::Promise(4), format!("{method} {path}"));
        }
        let shown = self.shown();
        for sent in leg.sent().filter(|sent| sent.to == Party::Sap) {
            if sent.path.ends_with("/activation") || sent.path.ends_with("/oo/classes") {
                let names = |object: &Object| sent.body.contains(&format!("name=\"{}\"", object.name));
                let rule = Obligation::Promise(if is_approved { 4 } else { 1 });
                let is_allowed = names(trial_class) || (is_approved && targets.iter().all(names));
                self.require(
                    is_allowed,
                    rule,
                    format!("POST {} for another object, or a part of the change", sent.path),
                );
            }
            if let Some(at) = targets.iter().position(|target| sent.method == "PUT" && is_about(&sent.path, target)) {
                let is_known = |&include: &Include| {
                    sent.path.ends_with(path_of(include))
                        && [&original[at], &shown[at]]
                            .iter()
                            .any(|known| *known.get(include) == Source::new(&sent.body))
                };
                let is_known = targets[at].includes().iter().any(is_known);
                self.require(is_known, Obligation::Promise(2), format!("{} got a text that nobody saw", sent.path));
            }
        }
        let is_untouched = leg.held.active == *original && leg.held.saved == *original;
        self.require(is_approved || is_untouched, Obligation::Promise(1), "a target changed with no approval");
    }

    fn leftovers(&mut self, leg: &Leg) {
        let held = &leg.held;
        for object in &held.locked {
            self.require(false, Obligation::NothingLeft, format!("{object} is still locked"));
        }
        // A person is asked to sort out such a target.
        let is_excused = |object| leg.state() == "recovery_required" && self.record.targets.contains(object);
        for object in held.drafts.iter().filter(|object| !is_excused(*object)).collect::<Vec<_>>() {
            self.require(false, Obligation::NothingLeft, format!("the watcher has left a draft of {object}"));
        }
        let has_code = held.trial_text.iter().any(|(_, text)| text.as_str().to_uppercase().contains("ENDMETHOD"));
        self.require(!has_code, Obligation::NothingLeft, "the trial class still holds a copy");
    }

    /// Promise 9. Each button's address got a GET just before, and a tap is refused if that decided otherwise.
    fn tap(&mut self, leg: &Leg, person: Move) {
        let Move::Tap(label) = person else { return };
        // A crash point can fall between recording a decision and answering it.
        let may_be_unanswered = leg.struck().any(|fault| matches!(fault, Disturbance::Point(_)));
        let is_taken = leg.tap_status.map_or(may_be_unanswered, |status| status == 200);
        self.require(
            is_taken,
            Obligation::Promise(9),
            format!("the tap on {label} was answered with {:?}", leg.tap_status),
        );
    }

    fn same_end(&mut self, leg: &Leg, usual_end: &str, undisturbed: Option<&Leg>) {
        let (case, state) = (leg.case(), leg.state());
        self.require(state == usual_end, Obligation::SameEnd, format!("{state}, not {usual_end}: {}", case["message"]));
        let is_single = leg.cases.len() == 1 && case["count"] == 1;
        self.require(is_single, Obligation::SameEnd, "one dump did not make one case with a count of 1");
        let Some(undisturbed) = undisturbed else { return };
        for field in ["verdict", "evidence", "diff", "drafted_by", "warnings", "message"] {
            let (found, usual) = (&case[field], &undisturbed.case()[field]);
            self.require(found == usual, Obligation::SameEnd, format!("its {field} is {found}, not {usual}"));
        }
        let title = undisturbed.pushes().last().unwrap_or_default()["title"].clone();
        let has_come = leg.pushes().any(|push| push["title"] == title);
        self.require(has_come, Obligation::Promise(8), format!("the push {title} never came"));
    }

    /// Promise 5: the lab holds what the state says, and the watcher had made sure of it.
    fn claim(&mut self, leg: &Leg) {
        let (state, targets) = (leg.state(), &self.record.targets);
        let claimed = match state {
            "fixed" | "awaiting_reclick" => self.shown(),
            "restored" => self.record.original.clone(),
            _ => return,
        };
        let holds = leg.held.active == claimed && leg.held.saved == claimed;
        self.require(holds, Obligation::Promise(5), format!("{state}, but a target holds another text"));

        let Some(activation) = leg.requests.iter().rposition(|request| request.path.ends_with("/activation")) else {
            return;
        };
        let since = &leg.requests[activation..];
        let is_read = |target: &Object| {
            target
                .includes()
                .iter()
                .all(|&include| since.iter().any(|request| reads(request, target, include, "active")))
        };
        self.require(targets.iter().all(is_read), Obligation::Promise(5), format!("{state} with no reading back"));
        let has_tested = since.iter().any(|request| request.path.ends_with("/testruns") && request.status == 200);
        self.require(state != "fixed" || has_tested, Obligation::Promise(5), "fixed with no test run in place");
    }

    /// Promise 3.
    fn foreign_work(
        &mut self,
        leg: &Leg,
        ColleaguesEdit { target: at, include, activates }: ColleaguesEdit,
        person: Move,
        usual_end: &str,
    ) {
        let (Record { targets, original, .. }, rule, state) = (self.record, Obligation::Promise(3), leg.state());
        let target = &targets[at];
        let has_it = |sources: &[Sources]| sources[at].get(include).as_str().contains(ColleaguesEdit::WORDS);
        let survives = has_it(&leg.held.saved) && (!activates || has_it(&leg.held.active));
        self.require(survives, rule, "the colleague's text is gone");

        let since = &leg.requests[leg.requests.iter().position(is_foreign).map_or(0, |at| at + 1)..];
        let is_write = |request: &Request| request.method == "PUT" && !is_foreign(request);
        self.require(!since.iter().any(is_write), rule, "the watcher wrote after the colleague");
        let shows_it = |request: &Request| {
            reads(request, target, include, "inactive") || (activates && reads(request, target, include, "active"))
        };
        let seen = since.iter().position(shows_it);
        if !activates && has_it(&leg.held.active) {
            let activation = since.iter().rposition(|request| request.path.ends_with("/activation"));
            self.require(seen.is_none_or(|seen| Some(seen) > activation), rule, "a known draft was activated");
            self.require(state == "recovery_required", rule, format!("their draft was activated, and it is {state}"));
        }

        let has_written = leg.requests.iter().any(is_write);
        let is_right = match state {
            "stale" => [&leg.held.active, &leg.held.saved].iter().all(|held| without_comment(held) == *original),
            "recovery_required" => has_written || person != Move::Tap("Approve"),
            // An undo that has not begun leaves the case as it was.
            "fixed" if person == Move::Undo => !has_written,
            // The colleague came after the watcher's last look, and found its work done.
            _ if state == usual_end && seen.is_none() => {
                let done = if state == "restored" { original.clone() } else { self.shown() };
                without_comment(&leg.held.active) == done
            }
            _ => false,
        };
        self.require(is_right, rule, format!("{state} does not fit what the colleague and the watcher did"));
    }

    /// Promises 6 and 7, as far as a sound draft shows them.
    fn fix(&mut self) {
        let (original, shown) = (&self.record.original, self.shown());
        let main = |sources: &Sources| sources.get(Include::Main).as_str().to_uppercase();
        let interface = |sources| main(sources).split_once("ENDCLASS").map(|(definition, _)| definition.to_owned());
        let is_modest = shown.iter().zip(original).all(|(shown, original)| {
            interface(shown) == interface(original)
                && main(shown).matches("CATCH").count() == main(original).matches("CATCH").count()
        });
        self.require(is_modest, Obligation::Promise(6), "the fix adds a handler or changes the class's definition");

        for sent in self.record.events().filter_map(Happening::sent) {
            if sent.method == "PUT" && sent.path.ends_with(path_of(Include::TestClasses)) {
                let count = |words| sent.body.to_uppercase().matches(words).count();
                let is_harmless = count("RISK LEVEL HARMLESS") == count(" DEFINITION");
                self.require(is_harmless, Obligation::Promise(7), "a test class that is not harmless was saved");
            }
        }
    }

    /// Promises 8 and 10. An answer is surely saved once its draft is checked or a crash point behind it is reached.
    fn model_calls(&mut self) {
        let (mut is_answered, mut is_saved) = (false, false);
        for event in self.record.events() {
            match event {
                Happening::Sent(sent) if sent.to == Party::Model => {
                    let is_configured = self.record.drafter == Drafter::Model;
                    self.require(is_configured, Obligation::Promise(10), "a model was asked that is not configured");
                    self.require(!is_saved, Obligation::Promise(8), "a saved answer was paid for again");
                    is_answered = true;
                }
                Happening::Sent(sent) if sent.path.ends_with("/checkruns") => is_saved |= is_answered,
                Happening::Struck(Disturbance::Point(_)) => is_saved |= is_answered,
                _ => {}
            }
        }
    }

    /// Promise 10.
    fn secrets(&mut self) {
        let record = self.record;
        let outward = record.events().filter_map(Happening::sent).filter(|sent| sent.to != Party::Sap);
        let last_word = record.last_word.to_string();
        for text in outward.map(|sent| &sent.body).chain([&record.output, &last_word]) {
            let leaks = record.secrets.iter().any(|secret| text.contains(secret));
            self.require(!leaks, Obligation::Promise(10), "a secret is in a log, a page, a push or a prompt");
        }
    }

    /// Promises 8 and 9: each tap counted once, though it was sent again at the end.
    fn last_word(&mut self) {
        let Record { route, legs, last_word, last_requests, integrity, .. } = self.record;
        let taps = route.legs().iter().take(legs.len()).filter(|(person, _)| matches!(person, Move::Tap(_))).count();
        let timeline = last_word["timeline"].as_array().into_iter().flatten();
        let counted = timeline.filter(|entry| entry["text"].as_str().is_some_and(|text| text.contains(" by a tap")));
        let counted = counted.count();
        self.require(counted == taps, Obligation::Promise(8), format!("{taps} taps were counted as {counted}"));
        let is_unmoved = legs.last().is_some_and(|leg| last_word["state"] == leg.state())
            && last_requests.iter().all(|request| request.method == "GET");
        self.require(is_unmoved, Obligation::Promise(9), "a repeated tap moved the case or wrote to SAP");
        self.require(integrity == "ok", Obligation::Store, integrity);
    }

    /// The targets as the proposal showed them: the fixed sources, and the new test behind the old ones of the first.
    fn shown(&self) -> Vec<Sources> {
        let mut shown = self.record.original.clone();
        let Some(proposal) = self.record.legs.first().map(Leg::case) else { return shown };
        for (target, shown) in self.record.targets.iter().zip(&mut shown) {
            let mut changes = proposal["changes"].as_array().into_iter().flatten();
            if let Some(change) = changes.find(|change| change["file"] == target.file_name(Include::Main)) {
                shown.set(Include::Main, Source::new(change["source"].as_str().unwrap_or_default()));
            }
        }
        if let Some(test) = proposal["test_source"].as_str() {
            let tests = format!("{}\n\n{test}", shown[0].get(Include::TestClasses));
            shown[0].set(Include::TestClasses, Source::new(tests.trim_start()));
        }
        shown
    }
}

fn is_foreign(request: &Request) -> bool {
    request.user.as_deref() == Some("COLLEAGUE")
}

fn is_about(path: &str, object: &Object) -> bool {
    path.split('/').any(|segment| segment.eq_ignore_ascii_case(object.name.as_str()))
}

fn reads(request: &Request, object: &Object, include: Include, version: &str) -> bool {
    request.method == "GET"
        && is_about(&request.path, object)
        && request.path.ends_with(path_of(include))
        && request.query.as_ref().is_some_and(|query| query.contains(&format!("version={version}")))
}

fn path_of(include: Include) -> &'static str {
    match include {
        Include::Main => "/source/main",
        Include::Definitions => "/includes/definitions",
        Include::Implementations => "/includes/implementations",
        Include::Macros => "/includes/macros",
        Include::TestClasses => "/includes/testclasses",
    }
}

fn without_comment(held: &[Sources]) -> Vec<Sources> {
    let strip = |text: &Source| {
        Source::new(
            &text.as_str().lines().filter(|line| !line.contains(ColleaguesEdit::WORDS)).collect::<Vec<_>>().join("\n"),
        )
    };
    held.iter().map(|sources| sources.iter().map(|(include, text)| (include, strip(text))).collect()).collect()
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rule {
            Obligation::Promise(number) => write!(f, "promise {number}, {}", self.text),
            Obligation::SameEnd => write!(f, "another end than undisturbed, {}", self.text),
            Obligation::NothingLeft => write!(f, "something is left, {}", self.text),
            Obligation::Store => write!(f, "the store is damaged, {}", self.text),
        }
    }
}
