//! The cases and their figures as the inbox sees them.

use anyhow::Context;
use cases::Standing;
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use proposal_web::{CaseGroup, Filter, InboxView, NoisyProgramView, WeekView};

use super::view;
use crate::error::Result;
use crate::store::{Figures, Store};

const CASES_PER_PAGE: u32 = 50;
const CHART_DAYS: i32 = 14;

/// All of the view that the store knows.
pub fn of(store: &Store, filter: &Filter, page: u16) -> Result<InboxView> {
    let skipped = u32::from(page) * CASES_PER_PAGE;
    let (cases, paused) = (store.cases_by_urgency(filter, skipped, CASES_PER_PAGE)?, store.is_paused()?);
    let totals = store.count_by_standing(filter)?;
    let group = |standing| -> Result<CaseGroup> {
        let those = cases.iter().filter(|case| case.standing() == standing);
        let cases = those.map(|case| view::headline(store, case, paused)).collect::<Result<_>>()?;
        Ok(CaseGroup { total: totals[standing as usize], cases })
    };
    let now = ZonedDateTime::now();
    let midnight = |day: i32| Some(now.checked_add(day.days()).ok()?.start_of_day().ok()?.timestamp());
    let midnights: Vec<Timestamp> =
        (1 - CHART_DAYS..=1).map(midnight).collect::<Option<_>>().context("the clock is wrong")?;
    Ok(InboxView {
        paused,
        waiting: group(Standing::WithPerson)?,
        working: group(Standing::WithWatcher)?,
        past: group(Standing::Closed)?,
        has_more: totals.iter().sum::<u32>() > skipped + CASES_PER_PAGE,
        choices: store.filter_choices()?,
        week: week(store.last_week()?),
        days: store.dumps_between(&midnights)?,
        muted_errors: store.muted_errors()?.into_iter().collect(),
        ..InboxView::default()
    })
}

fn week(figures: Figures) -> WeekView {
    let Figures { new_faults, fixed, came_back, waiting, noisiest, time_to_fix, model_calls, dollars } = figures;
    let noisiest =
        noisiest.into_iter().map(|it| NoisyProgramView { system: it.system, program: it.program, dumps: it.dumps });
    WeekView { new_faults, fixed, came_back, waiting, noisiest: noisiest.collect(), time_to_fix, model_calls, dollars }
}
