//! The objects that one analysis has read, as one model of the program.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use abap::dump::{Dump, Frame, Value};
use abap::semantics::{Need, Program};
use abap::{Object, ObjectKind, ObjectName, Sources};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::Mutex;

use super::off_thread;
use crate::error::Result;
use crate::sap::{Fetched, Sap, suspects};

/// For one analysis. What lies beyond is unknown, and gets a fence.
const MOST_OBJECTS: usize = 200;
/// Of those, for types of the dictionary and for SAP's own declarations. A trial needs neither.
const MOST_DECLARATIONS: usize = 60;
const MOST_OF_DUMP: usize = 30;
/// `Sap` limits the requests that these make.
const AT_ONCE: usize = 60;
/// Before a trial relies on an older reading of code that it does not copy, it reads that again.
const STILL_CURRENT: Duration = Duration::from_secs(60);

pub struct Library {
    sap: Sap,
    shelves: Mutex<Shelves>,
}

#[derive(Default)]
struct Shelves {
    program: Program,
    sources: HashMap<Object, Shelved>,
    text_symbols: Arc<TextSymbols>,
    asked: usize,
    asked_declarations: usize,
}

struct Shelved {
    sources: Sources,
    at: Instant,
    is_standard: bool,
}

/// By the class, report or function module for which they were read, and by their key.
pub type TextSymbols = HashMap<Object, BTreeMap<String, String>>;

impl Library {
    /// `allowed` are objects of the allowed packages that have been read already.
    pub fn new(sap: &Sap, allowed: impl IntoIterator<Item = (Object, Sources)>) -> Self {
        let reading = |sources| Shelved { sources, at: Instant::now(), is_standard: false };
        let sources = allowed.into_iter().map(|(object, sources)| (object, reading(sources))).collect();
        Self { sap: sap.clone(), shelves: Mutex::new(Shelves { sources, ..Shelves::default() }) }
    }

    /// The active source as it was last read, or `None` if there is no such object.
    pub async fn source(&self, object: &Object) -> Result<Option<Sources>> {
        if let Some(known) = self.shelves.lock().await.sources.get(object) {
            return Ok(Some(known.sources.clone()));
        }
        let Some(sources) = self.sap.current(object).await? else { return Ok(None) };
        self.keep(object, &sources).await;
        Ok(Some(sources))
    }

    /// Takes note of what SAP holds now.
    pub async fn keep(&self, object: &Object, sources: &Sources) {
        self.shelves.lock().await.keep(object, sources.clone(), !is_code(&self.sap, object));
    }

    /// All that has been read. A text is parsed once, and again only if its hash has changed.
    pub async fn program(&self) -> Result<Program> {
        let mut shelves = self.shelves.lock().await;
        let is_new =
            |(object, reading): &(&Object, &Shelved)| shelves.program.sources(object) != Some(&reading.sources);
        let new = shelves.sources.iter().filter(is_new);
        let new: Vec<_> = new.map(|(object, it)| (object.clone(), it.sources.clone(), it.is_standard)).collect();
        let mut program = shelves.program.clone();
        shelves.program = off_thread(move || {
            for (object, sources, is_standard) in &new {
                if *is_standard { program.add_standard(object, sources) } else { program.add(object, sources) }
            }
            program
        })
        .await?;
        Ok(shelves.program.clone())
    }

    /// The program with the suspects, the customer's code on the stack, the classes of the objects that the dump shows,
    /// the code that all these can call, and the types of their variables.
    pub async fn around(&self, suspects: impl Iterator<Item = Object>, dump: &Dump) -> Result<Program> {
        let references =
            dump.stack.iter().flat_map(|frame| &frame.variables).filter_map(|variable| match &variable.value {
                Value::Reference(text) => text.split_once("\\CLASS=")?.1.split(['}', '\\']).next(),
                _ => None,
            });
        let held = references.filter_map(|class| ObjectName::new(class).ok()).map(Object::class);
        let named = dump.stack.iter().filter_map(Frame::object).chain(held).filter(|object| is_code(&self.sap, object));
        let mut seen = HashSet::new();
        let objects = Vec::from_iter(suspects.chain(named).filter(|it| seen.insert(it.clone())).take(MOST_OF_DUMP));
        self.add(&objects).await?;
        self.add_holders_of_includes(dump).await?;
        loop {
            let (program, objects) = (self.program().await?, objects.to_vec());
            let (program, needs) = off_thread(move || {
                let procedures = objects.iter().flat_map(|object| program.procedures_in(object));
                let own = procedures.filter(|one| one.class().is_none_or(|class| !class.is_for_testing()));
                let needs = program.lacks(&Vec::from_iter(own));
                (program, needs)
            })
            .await?;
            if !self.supply(needs).await? {
                return Ok(program);
            }
        }
    }

    /// Reads these objects, and the main program of each include among them.
    pub async fn add(&self, objects: &[Object]) -> Result<()> {
        let add = async |object: Object| {
            let is_there = self.source(&object).await?.is_some();
            if is_there
                && object.kind == ObjectKind::ProgramInclude
                && let Some(main) = self.sap.main_program(&object).await?
            {
                self.source(&main).await?;
            }
            Ok(())
        };
        stream::iter(objects.to_vec()).map(add).buffer_unordered(AT_ONCE).try_collect().await
    }

    /// The include of a customer exit means nothing without the function module that it is the body of.
    pub async fn add_holders_of_includes(&self, dump: &Dump) -> Result<()> {
        self.supply(dump.holders_of_includes().into_iter().map(Need::Source).collect()).await.map(drop)
    }

    /// Fetches what it may of these, and says whether there was anything to settle. None of them is named again.
    pub async fn supply(&self, needs: Vec<Need>) -> Result<bool> {
        let mut shelves = self.shelves.lock().await;
        let needs = Vec::from_iter(needs.into_iter().filter(|need| !shelves.program.is_absent(need)));
        let wanted = Vec::from_iter(needs.iter().filter(|need| shelves.admits(need, &self.sap)).cloned());
        // An include past the limit may hold a LOAD-OF-PROGRAM, so a call into its program needs a fence.
        for include in needs.iter().filter(|need| matches!(need, Need::Source(_)) && !wanted.contains(need)) {
            shelves.program.mark_unread(include.clone());
        }
        let fetch = async |need: Need| self.sap.fetch(&need).await;
        for fetched in
            stream::iter(wanted).map(fetch).buffered(AT_ONCE).try_collect::<Vec<_>>().await?.into_iter().flatten()
        {
            shelves.take_in(fetched, &self.sap);
        }
        needs.iter().for_each(|need| shelves.program.mark_absent(need.clone()));
        Ok(!needs.is_empty())
    }

    /// Reads the customer's code again where the last reading is old.
    pub async fn refresh(&self) -> Result<()> {
        let mut shelves = self.shelves.lock().await;
        let old = shelves.sources.iter().filter(|(_, it)| !it.is_standard && it.at.elapsed() > STILL_CURRENT);
        let read = async |object: Object| self.sap.fetch(&Need::Source(object)).await;
        let all =
            stream::iter(Vec::from_iter(old.map(|(object, _)| object.clone()))).map(read).buffer_unordered(AT_ONCE);
        for fetched in all.try_collect::<Vec<_>>().await?.into_iter().flatten() {
            shelves.take_in(fetched, &self.sap);
        }
        Ok(())
    }

    /// All that have been read, with those of these objects.
    pub async fn text_symbols(&self, objects: &[Object]) -> Result<Arc<TextSymbols>> {
        let mut shelves = self.shelves.lock().await;
        for object in objects {
            if !shelves.text_symbols.contains_key(object) {
                let symbols = self.sap.text_symbols(object).await?;
                Arc::make_mut(&mut shelves.text_symbols).insert(object.clone(), symbols);
            }
        }
        Ok(shelves.text_symbols.clone())
    }
}

impl Shelves {
    fn keep(&mut self, object: &Object, sources: Sources, is_standard: bool) {
        let is_standard = self.sources.get(object).map_or(is_standard, |known| known.is_standard);
        self.sources.insert(object.clone(), Shelved { sources, at: Instant::now(), is_standard });
    }

    fn take_in(&mut self, fetched: Fetched, sap: &Sap) {
        match fetched {
            Fetched::Code(object, sources) => self.keep(&object, sources, !is_code(sap, &object)),
            Fetched::Type(name, definition) => self.program.add_dictionary(name.as_str(), &definition),
        }
    }

    /// Counts the need, if there is room for it.
    fn admits(&mut self, need: &Need, sap: &Sap) -> bool {
        let may_run = match need {
            Need::Class(name) | Need::Function(name) if abap::semantics::is_harmless(name.as_str(), "") => {
                return false;
            }
            Need::Class(name) => sap.system.is_customer_name(name.as_str()),
            // Only its group tells whose a function module is.
            Need::Function(_) => true,
            Need::Source(object) => is_code(sap, object),
            Need::Type(_) => false,
        };
        let has_room = self.asked < MOST_OBJECTS && (may_run || self.asked_declarations < MOST_DECLARATIONS);
        self.asked += usize::from(has_room);
        self.asked_declarations += usize::from(has_room && !may_run);
        has_room
    }
}

/// Whether its bodies count, and not only its declarations. SAP keeps the function groups named X… for customer exits.
fn is_code(sap: &Sap, object: &Object) -> bool {
    match &object.kind {
        ObjectKind::FunctionModule { group } | ObjectKind::GroupInclude { group }
            if group.as_str().starts_with('X') =>
        {
            true
        }
        _ => suspects::is_customers(&sap.system, object),
    }
}
