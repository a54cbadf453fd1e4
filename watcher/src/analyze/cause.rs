//! Where the bad value came from, who changed that line, and where else the same can happen.
//!
//! This is the watcher's own reading of the code, whichever engine drafts the fix. It only informs, so what SAP will
//! not tell is left out and fails no analysis.

use std::collections::HashSet;

use abap::dump::Dump;
use abap::semantics::{self, Program, trace};
use abap::values::Masked;
use abap::{Include, Object, Sources};
use cases::text::shorten;
use cases::{Diagnosis, Place};
use futures_util::future::join_all;
use jiff::Timestamp;

use crate::error::{Result, StepError};
use crate::sap::Sap;

/// Each costs a few requests.
const MOST_NEIGHBOURS: usize = 12;
const MOST_VERSIONS: usize = 6;
const LONGEST_STATEMENT: usize = 400;

pub struct Cause {
    /// How the value came about, in a few sentences.
    pub text: String,
    /// False for a lack of time or memory that nothing in the code accounts for.
    pub is_explained: bool,
    origin: Located,
    similar: Vec<Located>,
    /// The objects that have a part in the fault, if other code can have the same.
    involved: Vec<Object>,
}

struct Located {
    place: Place,
    object: Object,
    include: Include,
    /// The statement in its normal spelling.
    normal: String,
}

impl Cause {
    /// From the code at hand. `None` if that holds no statement of the dump's call stack.
    pub fn of(program: &Program, dump: &Masked<Dump>) -> Option<Self> {
        let slice = trace(program, dump)?;
        let places = [slice.stop, slice.origin].into_iter().chain(slice.steps.iter().take(2).map(|step| step.place));
        let mut involved: Vec<Object> = places.filter(|_| slice.can_recur()).map(|own| own.object().clone()).collect();
        let mut seen = HashSet::new();
        involved.retain(|object| seen.insert(object.clone()));
        let similar = slice.similar().into_iter().map(Located::at).collect();
        Some(Self {
            origin: Located::at(slice.origin),
            is_explained: slice.is_explained,
            text: slice.cause,
            similar,
            involved,
        })
    }

    /// The same, with the line's history, and with the code nearby searched for the same fault.
    pub async fn in_system(sap: &Sap, program: &Program, dump: &Masked<Dump>) -> Result<Option<Self>> {
        let Some(first) = Self::off_thread(program.clone(), Vec::new(), dump).await? else { return Ok(None) };
        let (neighbours, last_change) =
            tokio::join!(neighbours(sap, program, &first.involved), last_change(sap, &first.origin));
        let mut similar = match neighbours.is_empty() {
            true => first.similar,
            false => {
                Self::off_thread(program.clone(), neighbours, dump).await?.map_or(first.similar, |wider| wider.similar)
            }
        };
        let objects: HashSet<Object> = similar.iter().map(|found| found.object.clone()).collect();
        let allowed =
            join_all(objects.into_iter().map(async |object| sap.allowed(&object).await.ok()?.map(|_| object))).await;
        similar.retain(|found| allowed.iter().flatten().any(|object| *object == found.object));
        let origin = Located { place: Place { last_change, ..first.origin.place }, ..first.origin };
        Ok(Some(Self { origin, similar, ..first }))
    }

    async fn off_thread(
        mut program: Program,
        more: Vec<(Object, Sources)>,
        dump: &Masked<Dump>,
    ) -> Result<Option<Self>> {
        let dump = dump.clone();
        let find = move || {
            more.iter().for_each(|(object, sources)| program.add(object, sources));
            Self::of(&program, &dump)
        };
        tokio::task::spawn_blocking(find).await.map_err(StepError::fault)
    }

    /// A model has been shown this way of the value, and words the cause itself.
    pub fn add_to(self, diagnosis: &mut Diagnosis) {
        let is_own_wording = diagnosis.drafted_by == "triage" || diagnosis.drafted_by.starts_with("builtin (rules)");
        if is_own_wording && !diagnosis.cause.contains(&self.text) {
            diagnosis.cause = format!("{}\n\n{}", diagnosis.cause, self.text);
        }
        diagnosis.origin = Some(self.origin.place).filter(|_| self.is_explained);
        diagnosis.similar = self.similar.into_iter().map(|found| found.place).collect();
    }
}

impl Located {
    fn at(at: semantics::Place) -> Self {
        let place = Place {
            object: at.object().to_string(),
            procedure: at.procedure().map(|procedure| procedure.name().to_owned()),
            line: at.line(),
            statement: shorten(&at.text(), LONGEST_STATEMENT).into(),
            last_change: None,
        };
        Self { place, object: at.object().clone(), include: at.include(), normal: at.normal() }
    }

    fn stands_in(&self, sources: &Sources) -> bool {
        let is_it = |place: semantics::Place| {
            place.procedure().map(|own| own.name()) == self.place.procedure.as_deref() && place.normal() == self.normal
        };
        Program::of(&self.object, sources).places_in(&self.object, self.include).into_iter().any(is_it)
    }
}

/// Allowed objects that the program lacks: first those that use the involved ones, then the rest of the package.
async fn neighbours(sap: &Sap, program: &Program, involved: &[Object]) -> Vec<(Object, Sources)> {
    let Some(stopped) = involved.first() else { return Vec::new() };
    let (users, beside) =
        tokio::join!(join_all(involved.iter().map(|object| sap.allowed_users(object))), sap.allowed_beside(stopped));
    let mut seen = HashSet::new();
    let new = users.into_iter().chain([beside]).flatten().flatten();
    let new: Vec<Object> =
        new.filter(|own| program.sources(own).is_none() && seen.insert(own.clone())).take(MOST_NEIGHBOURS).collect();
    let read = async |object: Object| sap.current(&object).await.ok()?.map(|sources| (object, sources));
    join_all(new.into_iter().map(read)).await.into_iter().flatten().collect()
}

/// The version that brought the statement in. Without such a history, the last change to its whole object.
async fn last_change(sap: &Sap, origin: &Located) -> Option<String> {
    let (versions, metadata) = tokio::join!(sap.history(&origin.object, MOST_VERSIONS), sap.metadata(&origin.object));
    // SAP's history is that of the main source.
    let versions = versions.ok().filter(|_| origin.include == Include::Main).unwrap_or_default();
    let holds = |(_, source): &&(adt::Revision, abap::Source)| {
        origin.stands_in(&Sources::from_iter([(Include::Main, source.clone())]))
    };
    let holding = versions.iter().take_while(holds).count();
    if let Some((version, _)) = holding.checked_sub(1).filter(|_| holding < versions.len()).map(|at| &versions[at]) {
        let request = version.transport.as_ref().map(|number| format!(", in request {number}")).unwrap_or_default();
        return Some(format!(
            "This line was last changed{}{request}.",
            by_and_on(version.author.as_deref(), version.updated)?
        ));
    }
    let metadata = metadata.ok()??;
    Some(format!(
        "{} was last changed{}.",
        origin.object,
        by_and_on(metadata.changed_by.as_deref(), metadata.changed_at)?
    ))
}

fn by_and_on(author: Option<&str>, time: Option<Timestamp>) -> Option<String> {
    let parts = [author.map(|name| format!(" by {name}")), time.map(|time| format!(" on {}", time.strftime("%F")))];
    Some(parts.into_iter().flatten().collect::<String>()).filter(|text| !text.is_empty())
}
