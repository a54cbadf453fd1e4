//! Plays one run: starts the watcher, kills and restarts it as the faults say, and makes the person's moves.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;
use rustix::process::Signal;
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::fault::{Blow, Disturbance};
use super::plan::{PlannedRun, Sweep};
use super::proxy::text_of_push;
use super::record::{Happening, Leg, Party, Record};
use super::route::Move;
use super::stage::Stage;
use crate::rig::{PATIENCE, Process};

/// How long a fault waits for its request after the push. A test run's session logs off in the background.
const LAST_LOGOFF: Duration = Duration::from_secs(2);

/// Returns what the watcher printed as well, which an error needs most.
pub async fn play(stage: &mut Stage, run: &PlannedRun) -> (Result<Record>, String) {
    let mut player = Player { stage, run, running: None, legs: Vec::new(), taps: Vec::new(), output: String::new() };
    let record = player.play().await;
    let unfinished = player.running.as_ref().and_then(|running| running.process.log().ok());
    (record, player.output + &unfinished.unwrap_or_default())
}

struct Player<'a> {
    stage: &'a mut Stage,
    run: &'a PlannedRun,
    running: Option<RunningWatcher>,
    legs: Vec<Leg>,
    /// The buttons that were tapped.
    taps: Vec<Value>,
    output: String,
}

struct RunningWatcher {
    process: Process,
    is_service: bool,
    crash_point: Option<&'static str>,
}

impl Player<'_> {
    async fn play(&mut self) -> Result<Record> {
        let PlannedRun { route, drafter, .. } = *self.run;
        let hangs =
            self.run.faults.iter().flatten().any(|fault| matches!(fault, Disturbance::AtRequest(_, Blow::Hang(_))));
        self.stage.clear(drafter, hangs).await?;
        for (number, (person, usual_end)) in route.legs().into_iter().enumerate() {
            let faults = self.run.faults.get(number).map_or(&[][..], Vec::as_slice);
            let leg = match person == Move::Start && faults.is_empty() && drafter == route.drafters()[0] {
                true => self.undisturbed_first_leg().await?,
                false => self.leg(person, faults).await.with_context(|| format!("in leg {}", number + 1))?,
            };
            let goes_on = leg.state() == usual_end && leg.foreign_edit().is_none();
            self.legs.push(leg);
            if !goes_on {
                break;
            }
        }

        let page = self.serving_page().await?;
        for button in self.taps.clone() {
            self.press(&page, &button).await?.context("a repeated tap got no answer")?;
        }
        let shown = self.stage.proxy.shared.http.get(page).send().await?.error_for_status()?.text().await?;
        self.stop().await?;
        Ok(Record {
            route,
            drafter,
            targets: self.stage.targets.clone(),
            original: self.stage.original.clone(),
            last_word: self.stage.rig.json(&["show", self.case_id()?]).await?,
            last_requests: self.stage.new_requests()?,
            integrity: self.stage.check_store()?,
            output: format!("{}{shown}", self.output),
            secrets: self.stage.secrets.clone(),
            legs: std::mem::take(&mut self.legs),
        })
    }

    async fn undisturbed_first_leg(&mut self) -> Result<Leg> {
        if let Some(leg) = self.stage.resume_from_proposal()? {
            let pushes = leg.sent().filter(|sent| sent.to == Party::Ntfy).map(|sent| text_of_push(&sent.body));
            self.stage.proxy.shared.scene().known_pushes.extend(pushes);
            return Ok(leg);
        }
        let leg = self.leg(Move::Start, &[]).await?;
        self.stop().await?;
        self.stage.keep_proposal(&leg)?;
        Ok(leg)
    }

    async fn leg(&mut self, person: Move, faults: &[Disturbance]) -> Result<Leg> {
        let shared = self.stage.proxy.shared.clone();
        let crash_point = if let [Disturbance::Point(point)] = faults { Some(*point) } else { None };
        if crash_point.is_some() || person == Move::Undo {
            self.flush().await?;
        }
        let mut tap_status = None;
        if let Move::Tap(label) = person {
            if self.running.is_none() {
                self.start_service(crash_point)?;
            }
            let page = self.serving_page().await?;
            let button = self.look_before_tapping(&page, label).await?;
            shared.scene().begin_leg(faults);
            // The person taps once, whether or not an answer comes.
            tap_status = self.press(&page, &button).await?;
            self.taps.push(button);
        } else {
            shared.scene().begin_leg(faults);
            match person {
                Move::Undo => self.start(&["undo".into(), self.case_id()?.into()], false, crash_point)?,
                _ => self.start_service(crash_point)?,
            }
        }

        let ended = timeout(PATIENCE, self.keep_alive_through_leg()).await;
        ended.context("the push that ends the leg never came, or the trial class was not emptied")??;
        // The last crash point lies just behind that push, and a command ends by itself.
        if self.running.as_ref().is_some_and(|running| running.crash_point.is_some() || !running.is_service) {
            self.stop().await?;
        }
        shared.drain().await;
        if let Some(trouble) = shared.scene().trouble.take() {
            return Err(trouble);
        }
        let events = std::mem::take(&mut shared.scene().events);
        let (requests, cases) = (self.stage.new_requests()?, self.stage.rig.cases().await?);
        Ok(Leg { requests, events, tap_status, cases, held: self.stage.inspect().await? })
    }

    /// Does what a service manager does, and deals the kills. The trial class is emptied beside the push or after it.
    async fn keep_alive_through_leg(&mut self) -> Result<()> {
        let (shared, mut pushed_at) = (self.stage.proxy.shared.clone(), None);
        loop {
            let (kill_due, is_pushed) = {
                let mut scene = shared.scene();
                let since_push = scene.is_pushed.then(|| pushed_at.get_or_insert_with(Instant::now).elapsed());
                let needs_no_more = scene.faults.is_empty() || self.run.part == Sweep::Random;
                let is_over = since_push.is_some_and(|time| needs_no_more || time > LAST_LOGOFF);
                if is_over && scene.kill_due.is_none() && !self.stage.is_emptying_trial_class()? {
                    scene.faults.clear();
                    return Ok(());
                }
                (scene.kill_due, scene.is_pushed)
            };
            let process = &mut self.running.as_mut().context("the watcher is not running")?.process;
            let (status, fault) = tokio::select! {
                status = process.ended() => (status?, None),
                () = sleep_until(kill_due.map_or_else(Instant::now, |(at, _)| at)), if kill_due.is_some() => {
                    (process.kill().await?, kill_due.map(|(_, fault)| fault))
                }
                () = shared.bell.notified() => continue,
                () = sleep(Duration::from_millis(20)), if is_pushed && kill_due.is_none() => continue,
            };
            let was_service = self.running.as_ref().is_some_and(|running| running.is_service);
            let was_killed = self.bury(status, fault)?;
            ensure!(was_killed || !was_service, "the service ended by itself, with {status}");
            self.start_service(None)?;
        }
    }

    /// Opens each button's address as a link preview would, and returns the button with this label.
    async fn look_before_tapping(&mut self, page: &Url, label: &str) -> Result<Value> {
        let push = self.legs.last().and_then(|leg| leg.pushes().last()).unwrap_or_default();
        let buttons = push["actions"].as_array().cloned().unwrap_or_default();
        for button in &buttons {
            let mut address = address_of(page, button)?;
            address.set_query(button["body"].as_str());
            self.output += &self.stage.proxy.shared.http.get(address).send().await?.text().await?;
            self.output.push('\n');
        }
        buttons.into_iter().find(|button| button["label"] == label).with_context(|| format!("the push has no {label}"))
    }

    /// The status of the answer, if one came.
    async fn press(&self, page: &Url, button: &Value) -> Result<Option<u16>> {
        let body = button["body"].as_str().unwrap_or_default().to_owned();
        let request = self.stage.proxy.shared.http.post(address_of(page, button)?).timeout(PATIENCE).body(body);
        Ok(request.send().await.ok().map(|answer| answer.status().as_u16()))
    }

    /// The address of the case's page, once a service has read the feed and is idle.
    async fn serving_page(&mut self) -> Result<Url> {
        let log = self.await_service().await?;
        let page = self.legs.last().and_then(|leg| leg.case()["url"].as_str()).context("the case has no page")?;
        let page = Url::parse(page)?;
        if log.contains(&page.origin().ascii_serialization()) {
            return Ok(page);
        }
        // Another program has taken the port while the watcher was down, and must not get the tap.
        let cases = self.stage.rig.cases().await?;
        Ok(Url::parse(cases.first().and_then(|case| case["url"].as_str()).context("the case has no page")?)?)
    }

    /// Starts the service unless it runs, and returns its log once it has read the feed.
    async fn await_service(&mut self) -> Result<String> {
        if self.running.is_none() {
            self.start_service(None)?;
        }
        let process = &mut self.running.as_mut().context("the watcher is not running")?.process;
        let deadline = Instant::now() + PATIENCE;
        loop {
            let log = process.log()?;
            if log.contains("watching ") {
                return Ok(log);
            }
            ensure!(!process.has_ended()? && Instant::now() < deadline, "the service does not start");
            sleep(Duration::from_millis(10)).await;
        }
    }

    /// Lets a service send the push that a crash has left over, so that the next leg's faults do not spend themselves
    /// on it. No process runs afterwards.
    async fn flush(&mut self) -> Result<()> {
        if self.running.is_some() || self.legs.last().is_some_and(|leg| leg.struck().next().is_some()) {
            self.await_service().await?;
        }
        self.stop().await
    }

    fn start_service(&mut self, crash_point: Option<&'static str>) -> Result<()> {
        self.start(&[vec!["run".into()], self.stage.engine_arguments(self.run.drafter)].concat(), true, crash_point)
    }

    fn start(&mut self, arguments: &[String], is_service: bool, crash_point: Option<&'static str>) -> Result<()> {
        let mut command = self.stage.rig.command(&[]);
        command.args(arguments).envs(crash_point.map(|point| ("CRASH_AFTER", point)));
        self.stage.proxy.shared.scene().begin_process();
        self.running = Some(RunningWatcher { process: Process::spawn(command)?, is_service, crash_point });
        Ok(())
    }

    async fn stop(&mut self) -> Result<()> {
        let Some(RunningWatcher { process, is_service, .. }) = &mut self.running else { return Ok(()) };
        let status = if *is_service { process.stop().await? } else { process.ended().await? };
        // An undo that meets a colleague's work says that it could not be done.
        let is_orderly = status.success() || (!*is_service && status.code() == Some(1));
        ensure!(self.bury(status, None)? || is_orderly, "the watcher ended with {status}");
        Ok(())
    }

    /// Takes note of a process that has ended, and says whether SIGKILL ended it.
    fn bury(&mut self, status: ExitStatus, dealt: Option<Disturbance>) -> Result<bool> {
        let RunningWatcher { process, crash_point, .. } = self.running.take().context("the watcher is not running")?;
        self.output += &process.log()?;
        if status.signal() != Some(Signal::KILL.as_raw()) {
            return Ok(false);
        }
        let Some(fault) = dealt.or(crash_point.map(Disturbance::Point)) else {
            bail!("something else has killed the watcher. Check the host's memory");
        };
        self.output += &format!("({fault})\n");
        self.stage.proxy.shared.scene().events.push(Happening::Struck(fault));
        Ok(true)
    }

    fn case_id(&self) -> Result<&str> {
        self.legs.first().and_then(|leg| leg.case()["id"].as_str()).context("there is no case")
    }
}

fn address_of(page: &Url, button: &Value) -> Result<Url> {
    let address = Url::parse(button["url"].as_str().context("a button has no address")?)?;
    Ok(page.join(address.path())?)
}
