//! How things stand with the real objects, just before a trial.

use abap::{Include, ObjectKind, Source, Sources};
use adt::CheckMessage;
use cases::{ChangedObject, Transport};
use engines::Objection;
use futures_util::future::join_all;

use super::subject::{Subject, with_test};
use super::{Setback, Trials, not_allowed};
use crate::prove::ensure_readable;

pub(super) struct Readiness {
    pub transport: Option<Transport>,
    /// Why the watcher cannot write the change, if that is so.
    pub obstacle: Option<String>,
    pub warnings: Vec<String>,
}

impl Trials {
    /// Each object is allowed and still as it was read, and its new text passes SAP's syntax check.
    pub(super) async fn readiness(&self, subject: &Subject) -> Result<Readiness, Setback> {
        let tests = [subject.tests.main.as_deref()].into_iter().chain(std::iter::repeat(None));
        let looks = join_all(subject.parts.iter().zip(tests).map(|(part, test)| self.look_at(part, test))).await;
        let (packages, warnings): (Vec<String>, Vec<Option<String>>) = looks.into_iter().collect::<Result<_, _>>()?;
        let mut warnings = Vec::from_iter(warnings.into_iter().flatten());
        if let Some(obstacle) = self.sap.obstacle_to_writing() {
            return Ok(Readiness { transport: None, obstacle: Some(obstacle), warnings });
        }
        // Whoever pulls the merged fix chooses the request.
        if self.sap.system.repository().is_some() {
            return Ok(Readiness { transport: None, obstacle: None, warnings });
        }
        let placed = Vec::from_iter(subject.objects.iter().zip(packages.iter().map(String::as_str)));
        let (choice, system) = (self.sap.transport_in(&placed, None).await?, &self.sap.system);
        let is_foreign = |request: &&Transport| {
            !request.owner.eq_ignore_ascii_case(&system.user) && system.transport.as_ref() != Some(&request.number)
        };
        if let Some(request) = choice.request().filter(is_foreign) {
            warnings.push(format!("The object is in request {}, so the fix travels with that work.", request.number));
        }
        Ok(Readiness { transport: choice.request().cloned(), obstacle: choice.obstacle().map(str::to_owned), warnings })
    }

    /// The object's package, and a warning if there is one.
    async fn look_at(&self, part: &ChangedObject, test: Option<&str>) -> Result<(String, Option<String>), Setback> {
        let (sap, ChangedObject { object, original, intended, .. }) = (&self.sap, part);
        if !sap.system.has_adt() {
            let metadata = sap.allowed(object).await?.ok_or_else(|| not_allowed(object))?;
            return Ok(ensure_readable(part).map(|()| (metadata.package, None))?);
        }
        // The object's language version may forbid what the trial class allows. SAP checks only an include that exists.
        let has_tests = !original.get(Include::TestClasses).is_empty();
        let mut text = test.filter(|_| has_tests).map_or_else(|| intended.clone(), |test| with_test(intended, test));
        let look = async {
            let metadata = sap.allowed(object).await?.ok_or_else(|| not_allowed(object))?;
            Ok::<_, Setback>((sap.versions_by(object, &metadata).await?, metadata))
        };
        let (found, findings) = tokio::join!(look, sap.check_syntax(object, original, &text));
        let (versions, metadata) = found?;
        if versions.active != *original {
            self.library.keep(object, &versions.active).await;
            return Err(Objection::SourceChanged.into());
        }
        let mut findings = findings?;
        // Without a test include, the test is checked among the local classes, where test classes may stand too.
        if let Some(test) = test.filter(|_| metadata.is_cloud && !has_tests && object.kind == ObjectKind::Class) {
            let locals = format!("{}\n{test}", intended.get(Include::Implementations));
            text.set(Include::Implementations, Source::new(&locals));
            findings = sap.check_syntax(object, original, &text).await?;
        }
        if findings.iter().any(|finding| finding.is_error) {
            return Err(Objection::Syntax(syntax_errors(&findings, &text)).into());
        }
        let warning =
            format!("Somebody has an inactive draft of {object}. The fix cannot be applied while it is there.");
        Ok((metadata.package, (versions.saved != versions.active).then_some(warning)))
    }
}

/// Quotes each line, since whoever drafted has never seen the text that the numbers count in.
pub(super) fn syntax_errors(findings: &[CheckMessage], text: &Sources) -> Vec<String> {
    let describe = |finding: &CheckMessage| {
        let place = finding.include.zip(finding.line);
        let line =
            place.and_then(|(include, line)| text.get(include).as_str().lines().nth(line.checked_sub(1)? as usize));
        line.map_or_else(|| finding.text.clone(), |line| format!("{} (at: {})", finding.text, line.trim()))
    };
    findings.iter().filter(|finding| finding.is_error).take(10).map(describe).collect()
}
