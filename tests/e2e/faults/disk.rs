//! A full disk. A limit of 0 on the size of the service's files stands in for it: each write fails, the log's too.

use std::path::Path;

use anyhow::{Context, Result};
use lab::app::{SMALL_ORDER, UNKNOWN_CURRENCY};
use rehearsals::rig::{Process, Rig, cleared, wait_for};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

use super::outages::{Barrier, writes_target};
use crate::scene::*;

/// A process that ignores SIGXFSZ gets an error from a write past the limit.
async fn service_with_disk(rig: &Rig) -> Result<Process> {
    let mut command = cleared(Path::new("sh"));
    command.args(["-c", "trap '' XFSZ; exec \"$0\" run", PROGRAM]);
    command.current_dir(rig.folder()).envs(rig.environment.clone());
    let mut service = Process::spawn(command)?;
    service.wait_for_line("watching ").await?;
    Ok(service)
}

fn set_full(service: &Process, is_full: bool) -> Result<()> {
    let pid = Pid::from_raw(service.id().context("the service has ended")?.try_into()?);
    let usual = getrlimit(Resource::Fsize);
    Ok(prlimit(pid, Resource::Fsize, if is_full { Rlimit { current: Some(0), ..usual } } else { usual }).map(drop)?)
}

#[tokio::test]
async fn a_full_disk_is_pushed_once_takes_no_approval_and_loses_no_dump() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let service = service_with_disk(&rig).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    let push = phone.push("Fix ready").await?;

    set_full(&service, true)?;
    assert_eq!(tap(&push, "Approve").await?, 503);
    rig.dumps(UNKNOWN_CURRENCY.trigger).await?;
    phone.push("Watcher cannot save").await?;
    let feed_reads = || anyhow::Ok(rig.requests()?.iter().filter(|request| request.path.ends_with("/dumps")).count());
    let before = feed_reads()?;
    wait_for("further tries", async || Ok((feed_reads()? > before + 2).then_some(()))).await?;
    assert_eq!(writes_outside_trial(&rig)?, [""; 0]);

    set_full(&service, false)?;
    assert_eq!(tap(&push, "Approve").await?, 200);
    phone.push("Fixed").await?;
    assert_eq!(rig.settled(1).await?["count"], 1);
    let pushes = phone.pushes().await;
    assert_eq!(pushes.iter().filter(|push| text(push, "title").contains("cannot save")).count(), 1);
    Ok(())
}

#[tokio::test]
async fn a_disk_that_fills_up_during_a_write_leaves_no_lock_and_the_fix_is_finished_later() -> Result<()> {
    let mut rig = orders_lab().await?;
    let (phone, barrier) = (Phone::for_rig(&mut rig), Barrier::before(&rig, writes_target).await?);
    let original = rig.colleague.active(&pricing()).await?;
    let service = service_with_disk(&rig).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    tap(&phone.push("Fix ready").await?, "Approve").await?;
    barrier.reached().await?;
    set_full(&service, true)?;
    barrier.open();

    wait_for("the lock to be free", async || Ok(rig.colleague.lock(&pricing()).await.ok())).await?.close().await?;
    // What could not be recorded must not run.
    assert_eq!(rig.colleague.active(&pricing()).await?, original);
    set_full(&service, false)?;
    phone.push("Fixed").await.map(drop)
}
