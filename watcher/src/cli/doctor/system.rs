//! The probes of one SAP system.

use abap::semantics::Need;
use abap::{Include, Object, ObjectName, Source};
use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::Checklist;
use crate::config::{KindOfLogon, Packages, System};
use crate::notice::traces;
use crate::prove::released::ReleaseInfo;
use crate::sap::{Sap, TrialObject, TrialRun, WITHOUT_FEED};

const TEST: &str = "CLASS ltc_doctor DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS runs FOR TESTING.
ENDCLASS.

CLASS ltc_doctor IMPLEMENTATION.
  METHOD runs.
    cl_abap_unit_assert=>assert_equals( act = 1 + 1 exp = 2 ).
  ENDMETHOD.
ENDCLASS.";

pub(super) async fn probe(sap: &Sap, checklist: &mut Checklist) {
    let part = |name: &str| format!("{} {name}", sap.name());
    match (checklist.add(&part("logon"), logon(sap).await, remedy_for_logon(&sap.system)), sap.system.has_adt()) {
        (true, true) => {
            probe_dumps(sap, checklist).await;
            probe_repository(sap, checklist).await;
        }
        (true, false) => {
            let remedy = "Give the user S_RFC for RPY_PROGRAM_READ and FUNCTION_EXISTS, and S_DEVELOP to display.";
            checklist.add(&part("sources"), sources_over_rfc(sap).await, remedy);
            checklist.skip(&part("feed, packages and trial class"), "they need ADT, so dumps come as files");
        }
        (false, true) => checklist.skip(&part("feed, clock, rights, packages and trial class"), "they need the logon"),
        (false, false) => checklist.skip(&part("sources"), "they need the logon"),
    }
    if let Some(folder) = sap.dump_folder() {
        let waiting = folder.waiting().map(|files| format!("{} files wait in {}", files.len(), folder.0.display()));
        checklist.add(&part("dump_folder"), waiting.map_err(Into::into), "Let the watcher read and write that folder.");
    }
    for source in &sap.system.traces {
        let files =
            traces::probe(source).await.map(|count| format!("{count} work process traces can be read in {source}"));
        checklist.add(
            &part("traces"),
            files,
            "See docs/traces.md. Without traces, dumps are noticed by the sweep only.",
        );
    }
    if sap.system.traces.is_empty() {
        checklist.skip(&part("traces"), "none are configured, so dumps are noticed by the sweep only");
    }
}

fn remedy_for_logon(system: &System) -> &'static str {
    match system.kind_of_logon() {
        _ if !system.has_adt() => {
            "Check url, client and logon, that the ICF service /sap/bc/soap/rfc is active, and S_RFC for RFC_PING."
        }
        KindOfLogon::ServiceKey => {
            "Run `watcher login` as a user with the role SAP_BR_DEVELOPER, and check that url is the service key's."
        }
        KindOfLogon::Browser => "Run `watcher login` as a user with the role SAP_BR_DEVELOPER.",
        KindOfLogon::Certificate => {
            "Check url and client, that SAP asks for certificates, and that CERTRULE maps this one to the user."
        }
        KindOfLogon::Password => {
            "Check url, client, user and password, and that the ICF service /sap/bc/adt is active. If it must stay \
             inactive, set protocol = \"rfc\"."
        }
    }
}

/// Makes each kind of call once, on objects that every system has.
async fn sources_over_rfc(sap: &Sap) -> Result<String> {
    let class = Object::class(ObjectName::new("CX_ROOT")?);
    let sources = sap.active(&class).await?.with_context(|| format!("SAP does not show the class {class}"))?;
    let has_methods = sources.get(Include::Main).as_str().to_uppercase().contains("ENDMETHOD");
    ensure!(has_methods, "SAP lists no methods for the class {class}, so no class can be analyzed");
    sap.fetch(&Need::Function(ObjectName::new("RFC_PING")?)).await?;
    Ok(format!("{class} was read with its methods. All code named Y, Z or in the namespaces is analyzed"))
}

async fn logon(sap: &Sap) -> Result<String> {
    sap.logon_refusal().map_or(Ok(()), |advice| Err(anyhow::anyhow!(advice)))?;
    sap.try_logon().await?;
    Ok(format!("{} is logged on to client {}", sap.system.user, sap.system.client))
}

async fn probe_dumps(sap: &Sap, checklist: &mut Checklist) {
    let part = |name: &str| format!("{} {name}", sap.name());
    if sap.lacks_feed().await {
        let instead = match (sap.system.takes_dumps_from_traces(), sap.system.dump_folder.is_some()) {
            (true, true) => Ok("there is none, so dumps come from the traces and from dump_folder".into()),
            (true, false) => Ok("there is none, so dumps come from the traces, without variables".into()),
            (false, true) => Ok("there is none, so dumps come from dump_folder".into()),
            (false, false) => Err(anyhow::anyhow!("there is none, as on release 7.40")),
        };
        checklist.add(&part("feed"), instead, WITHOUT_FEED);
        return checklist.skip(&part("clock and dump text"), "they need the feed");
    }
    let remedy = "Give the user the rights for ST22 and for /sap/bc/adt/runtime. docs/setup.md lists them.";
    let Ok(feed) = sap.newest_dumps(1).await.map_err(|error| checklist.add(&part("feed"), Err(error), remedy)) else {
        return checklist.skip(&part("clock and dump text"), "they need the feed");
    };
    let newest = feed.entries.first();
    let listed = newest.map_or("it lists no dump of the dump_users yet".into(), |dump| {
        format!("the newest dump is from {}", dump.published)
    });
    checklist.add(&part("feed"), Ok(listed), remedy);
    match feed.updated {
        Some(clock) => {
            let seconds = Timestamp::now().duration_until(clock).as_secs();
            checklist.add(
                &part("clock"),
                Ok(format!("it is {seconds:+} s from this host's. Dumps are timed by SAP's clock alone")),
                "",
            );
        }
        None => checklist.skip(&part("clock"), "the feed states no time"),
    }
    let Some(newest) = newest else { return checklist.skip(&part("dump text"), "there is no dump to read") };
    match sap.dump(&newest.id.to_string()).await.map_err(Into::into).transpose() {
        Some(dump) => {
            checklist.add(
                &part("dump text"),
                dump.map(|dump| format!("{} was read", dump.without_values().place())),
                remedy,
            );
        }
        None => checklist.skip(
            &part("dump text"),
            "SAP serves none, as on release 7.50. Dumps are diagnosed from their summary, without variables",
        ),
    }
}

async fn probe_repository(sap: &Sap, checklist: &mut Checklist) {
    let part = |name: &str| format!("{} {name}", sap.name());
    checklist.add(
        &part("packages"),
        packages(sap).await,
        "List the packages whose code may be repaired, as NAME, NAME/** or a pattern such as Z*.",
    );
    if let Some(file) = &sap.system.released_apis {
        let listed =
            ReleaseInfo::load(file).map(|info| format!("the file lists {} released objects", info.released_count()));
        checklist.add(
            &part("released APIs"),
            listed,
            "Download the file for your release, as docs/setup.md describes.",
        );
    }
    if let Some(number) = &sap.system.transport {
        checklist.add(
            &part("transport"),
            request(sap, number).await,
            "Name a modifiable workbench request in `transport`.",
        );
    }
    let elsewhere = sap.system.repair_in.as_ref().map(|home| format!("its dumps are tried and repaired in {home}"));
    match elsewhere.or_else(|| sap.obstacle_to_writing()).or_else(|| super::pause(&sap.store)) {
        Some(obstacle) => checklist.skip(&part("rights and trial class"), &obstacle),
        None => {
            let remedy = "Give the user S_DEVELOP for trial_package, or name another trial_class. docs/setup.md lists the rights.";
            checklist.add(&part("rights and trial class"), trial(sap).await, remedy);
            checklist.skip(&part("rights in the packages"), "only a write would show them, and that needs an approval");
        }
    }
}

async fn packages(sap: &Sap) -> Result<String> {
    let mut found = Vec::new();
    for entry in sap.system.packages() {
        let kind = async |name| match sap.is_local(name).await? {
            Some(is_local) => Ok(if is_local { "local" } else { "transportable" }),
            None if sap.system.repair_in.is_some() => Ok("not transported here yet"),
            None => Err(anyhow::anyhow!("SAP has no package {name}")),
        };
        found.push(match entry {
            Packages::One(name) => format!("{name} is {}", kind(name).await?),
            Packages::Tree(top) => {
                let (kind, below) = (kind(top).await?, sap.count_packages_below(top).await?);
                format!("{top} is {kind} and has {below} below it")
            }
            Packages::Like(pattern) => format!("{pattern} takes each package that is named like it"),
        });
    }
    ensure!(!found.is_empty(), "none is allowed, so every dump is out of scope");
    Ok(found.join(", "))
}

async fn request(sap: &Sap, number: &str) -> Result<String> {
    let request = sap.request(number).await?.with_context(|| format!("SAP has no request {number}"))?;
    ensure!(request.is_modifiable, "{number} is released");
    Ok(format!("{} ({}) is modifiable", request.number, request.description))
}

async fn trial(sap: &Sap) -> Result<String> {
    let (mut class, names) = (TrialObject::take(sap).await?, sap.trial_names());
    let mut text = names.empty_class();
    text.set(Include::TestClasses, Source::new(TEST));
    let run = class.run_beside(&names.class(), &text, async { Ok(()) }).await;
    let emptied = class.empty().await;
    let run = match run? {
        TrialRun::Ran(run, ()) => run,
        TrialRun::NotActivated(errors) => {
            anyhow::bail!("it does not activate: {:?}", errors.first().map(|error| &error.text))
        }
    };
    ensure!(run.passed(), "a test in it did not run. ABAP Unit may be switched off in this client");
    emptied?;
    Ok(format!("{} was written, activated, tested and emptied", names.class))
}
