//! The course of one run: which task comes next, when to pause or wait, and how it ends.

use std::{
    collections::HashMap,
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use super::{
    AgentRun, Order, RunEnd, RunOptions, RunOutcome, RunStage, RunnerStatus,
    options::in_words,
    status::{ORDER, STATUS},
};
use crate::{
    Code, Error, Result,
    base::{Progress, text},
    plan::TaskId,
    project::{Project, Situation, TaskName, next},
    proof::{Phase, Standing, Standings},
    store::EventKind,
};

pub(super) const POLL: Duration = Duration::from_millis(200);
const MOST_RUNS: usize = 200;

pub(super) struct Course<'a> {
    pub project: &'a Project,
    pub progress: &'a Progress,
    pub program: PathBuf,
    pub status: RunnerStatus,
    began: Instant,
    /// The tasks that this run has taken up, and how often each has passed in it.
    pub taken: HashMap<TaskId, u32>,
    /// Every check has been run again since an agent last worked on a task.
    pub swept: bool,
}

impl Project {
    /// Returns when the run has ended. An error ends it too, and shows in [`Project::runner`].
    pub fn run_tasks(&self, options: RunOptions, progress: &Progress) -> Result<RunnerStatus> {
        self.env().require_lead("start the runner")?;
        options.validate()?;
        // Before the lock is taken, so that this sync sees that the last runner is dead.
        let situation = self.amend(|_| Ok(())).and_then(|()| self.situation())?;
        require_tasks(&situation.work(&options)?)?;
        let program = options.agent.locate(self.env(), Some(self.root()))?;
        let last = self.runner()?;
        let _lock = self.runner_lock()?;
        self.store.unset(&ORDER)?;
        let status = RunnerStatus { options, began: Some(self.now()), ..RunnerStatus::default() };
        let mut course = Course {
            project: self,
            progress,
            program,
            status,
            began: Instant::now(),
            taken: HashMap::new(),
            swept: false,
        };
        course.announce(RunStage::Working, "The runner started.")?;
        let end = course.recover(&last).and_then(|()| course.proceed());
        course.conclude(end)
    }
}

fn require_tasks(standings: &Standings<'_>) -> Result<()> {
    match standings.tasks.is_empty() {
        true => Err(Error::refused("There are no tasks to run.").hint(standings.phase().advice())),
        false => Ok(()),
    }
}

impl Situation {
    /// The tasks that a run works on.
    pub(super) fn work(&self, options: &RunOptions) -> Result<Standings<'_>> {
        self.damage.clone().map_or(Ok(()), Err)?;
        options.goal.as_deref().map_or_else(|| Ok(self.standings()), |goal| self.stories_of(goal))
    }
}

/// The task in hand, else the next. One that the lead has been asked to sign off waits for that.
fn pick<'a>(situation: &Situation, standings: &'a Standings<'a>) -> Option<&'a Standing<'a>> {
    let fit = |standing: &Standing<'_>| standings.is_ready(standing) && !standing.awaits_signoff();
    let in_hand = situation.state.current.as_ref().and_then(|id| standings.get(id));
    in_hand.filter(|standing| fit(standing)).or_else(|| standings.first_of(fit))
}

impl Course<'_> {
    fn proceed(&mut self) -> Result<(RunEnd, String)> {
        // The task that has attempts left, and whether the last one is settled.
        let (mut retry, mut settled) = (None::<TaskId>, false);
        loop {
            if let Some(end) = self.interruption()? {
                return Ok(self.cut_short(end));
            }
            let (cursor, situation) =
                (self.project.store.event_cursor()?, self.project.situation()?);
            let standings = situation.work(&self.status.options)?;
            let again =
                retry.as_ref().and_then(|id| standings.get(id)).filter(|it| standings.is_ready(it));
            let task = again.or_else(|| pick(&situation, &standings));
            let most = self.status.options.max_tasks.map_or(usize::MAX, |most| most as usize);
            if task.is_some_and(|task| !self.taken.contains_key(&task.task.id))
                && self.taken.len() >= most
            {
                return Ok((
                    RunEnd::TaskLimit,
                    format!("It reached its limit of {}.", text::count(most, "task")),
                ));
            }
            let sweep = !self.swept
                && self.status.options.goal.is_none()
                && !situation.checks(None)?.is_empty();
            let step = task.is_some() && std::mem::take(&mut settled) && self.status.options.step;
            if (task.is_some() || sweep) && self.pause_if_told(step)? {
                continue;
            }
            match task {
                Some(task) => {
                    let outcome = self.attempt(&situation, &standings, task)?;
                    retry = (outcome == RunOutcome::Failed).then(|| task.task.id.clone());
                    settled = retry.is_none();
                }
                None if sweep => {
                    if !self.sweep(&situation)? && self.interruption()?.is_none() {
                        let summary = "No agent ran `ballast verify --all`, so a task may have regressed unseen.";
                        return Ok((RunEnd::Unverified, summary.to_owned()));
                    }
                }
                None if standings.phase() == Phase::Completed => {
                    return Ok((RunEnd::Completed, "Nothing is left to do.".to_owned()));
                }
                None => {
                    let summary = format!("What is left needs the lead. {}", reasons(&standings)?);
                    if !self.status.options.wait {
                        return Ok((RunEnd::Blocked, summary));
                    }
                    self.wait_for_news(cursor, &summary)?;
                    settled = false;
                }
            }
        }
    }

    /// Why the run must end now, if it must.
    pub fn interruption(&self) -> Result<Option<RunEnd>> {
        let limit =
            self.status.options.max_seconds.map(|seconds| Duration::from_secs(seconds.into()));
        Ok(if self.progress.proceed().is_err() || self.order()? == Some(Order::Stop) {
            Some(RunEnd::Stopped)
        } else {
            limit.filter(|limit| self.began.elapsed() >= *limit).map(|_| RunEnd::TimeLimit)
        })
    }

    fn cut_short(&self, end: RunEnd) -> (RunEnd, String) {
        match (end, self.status.options.max_seconds) {
            (RunEnd::TimeLimit, Some(limit)) => {
                (end, format!("It reached its limit of {}.", in_words(limit)))
            }
            _ => (end, "The lead stopped it.".to_owned()),
        }
    }

    fn order(&self) -> Result<Option<Order>> {
        self.project.store.get(&ORDER)
    }

    /// True when it did pause, so that anything may have changed.
    fn pause_if_told(&mut self, step: bool) -> Result<bool> {
        let store = &self.project.store;
        let paused = store.write(|| {
            match self.order()? {
                None | Some(Order::Resume) if step => store.set(&ORDER, &Order::Pause)?,
                Some(Order::Resume) => store.unset(&ORDER)?,
                _ => {}
            }
            Ok(self.order()? == Some(Order::Pause))
        })?;
        if paused {
            self.announce(RunStage::Paused, "The runner is paused.")?;
            while self.order()? == Some(Order::Pause) && self.interruption()?.is_none() {
                thread::sleep(POLL);
            }
        }
        Ok(paused)
    }

    /// An answer and a change of the plan both add an event.
    fn wait_for_news(&mut self, cursor: i64, summary: &str) -> Result<()> {
        if (self.status.stage, self.status.summary.as_str()) != (RunStage::Waiting, summary) {
            self.announce(RunStage::Waiting, summary)?;
        }
        while self.interruption()?.is_none() {
            thread::sleep(POLL);
            self.project.require_present()?;
            self.project.sync()?;
            if self.project.store.event_cursor()? != cursor {
                break;
            }
        }
        Ok(())
    }

    fn conclude(mut self, end: Result<(RunEnd, String)>) -> Result<RunnerStatus> {
        let (kind, why) = end.clone().unwrap_or_else(|error| (RunEnd::Failed, error.to_string()));
        let passed = self.taken.values().filter(|passes| **passes > 0).count();
        self.status.end = Some(kind);
        self.status.ended = Some(self.project.now());
        self.status.succeeded =
            kind == RunEnd::Completed || kind == RunEnd::TaskLimit && passed == self.taken.len();
        let summary = match self.taken.len() {
            0 => format!("The run ended. {why}"),
            taken => {
                format!("The run ended with {passed} of {} done. {why}", text::count(taken, "task"))
            }
        };
        if self.status.runs.last().is_some_and(|run| run.outcome.is_none()) {
            self.close_run(RunOutcome::Void, "No attempt was used.");
        }
        self.status.stage = RunStage::Idle;
        self.status.summary = summary;
        let saved = self
            .save()
            .and_then(|()| self.project.note(EventKind::Task, None, &self.status.summary));
        end.and(saved).map(|()| self.status)
    }

    fn announce(&mut self, stage: RunStage, summary: &str) -> Result<()> {
        self.project.note(EventKind::Task, None, summary)?;
        self.show(stage, summary)
    }

    fn show(&mut self, stage: RunStage, summary: &str) -> Result<()> {
        self.status.stage = stage;
        summary.clone_into(&mut self.status.summary);
        self.save()?;
        self.progress.output(&format!("{summary}\n"));
        Ok(())
    }

    /// A hook may hold the store for long, and the next save makes up for this one.
    pub fn save(&self) -> Result<()> {
        match self.project.store.set(&STATUS, &self.status) {
            Err(error) if error.code == Code::Busy && self.status.stage == RunStage::Working => {
                Ok(())
            }
            saved => saved,
        }
    }

    pub fn open_run(&mut self, task: Option<TaskName>, attempt: u32, summary: &str) -> Result<()> {
        let (runs, began) = (&mut self.status.runs, self.project.now());
        runs.drain(..runs.len().saturating_sub(MOST_RUNS - 1));
        let account = String::new();
        runs.push(AgentRun {
            task,
            attempt,
            began,
            ended: None,
            conversation: None,
            outcome: None,
            account,
        });
        self.status.steps.clear();
        self.show(RunStage::Working, summary)
    }

    pub fn close_run(&mut self, outcome: RunOutcome, account: &str) {
        if let Some(run) = self.status.runs.last_mut() {
            (run.outcome, run.ended) = (Some(outcome), Some(self.project.now()));
            account.clone_into(&mut run.account);
        }
        self.progress.output(&format!("  {account}\n"));
    }
}

/// Why no task can be taken up, as sentences.
fn reasons(standings: &Standings<'_>) -> Result<String> {
    let unsigned =
        standings.tasks.iter().filter(|it| standings.is_ready(it) && it.awaits_signoff());
    let unsigned = unsigned.map(|it| format!("Task {} waits to be signed off.", it.task.id));
    let reasons: Vec<String> = unsigned.chain(next::waiting(standings)?).take(3).collect();
    Ok(reasons.iter().map(|reason| text::line(reason, 300)).collect::<Vec<_>>().join(" "))
}
