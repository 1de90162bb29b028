//! Giving a task to an agent, and judging by the records what came of it.

use super::{RunEnd, RunOutcome, RunnerStatus, agent::Shift, course::Course, prompt};
use crate::{
    Code, Error, Result, Time,
    base::{Progress, text},
    plan::TaskId,
    project::{
        Deed, Situation,
        backups::{RestoreOutcome, RestoreRequest},
    },
    proof::{Proof, Purpose, Run, Standing, Standings},
    snapshot::Hold,
};

/// More than an agent runs of one task's check.
const MOST_EVIDENCE: u32 = 50;

impl Course<'_> {
    pub(super) fn attempt(
        &mut self,
        situation: &Situation,
        standings: &Standings<'_>,
        standing: &Standing<'_>,
    ) -> Result<RunOutcome> {
        let (workspace, config) = (&self.project.workspace, situation.config());
        let (task, attempt) = (&standing.task.id, standing.record.attempts + 1);
        self.swept = false;
        // Two tasks that each undo the other would otherwise take turns for ever.
        if *self.taken.entry(task.clone()).or_default() >= config.max_attempts {
            self.taken.insert(task.clone(), 0);
            workspace.block(task.as_str(), "It keeps passing, and later work keeps undoing it.")?;
            return Ok(RunOutcome::Blocked);
        }
        let brief = workspace.brief(situation, standings, standing);
        let prompt = workspace.prompt(&brief);
        let summary = format!(
            "{}, attempt {attempt} of {}.",
            situation.name_of(task),
            config.max_attempts.max(attempt)
        );
        self.open_run(Some(standing.task.into()), attempt, &summary)?;

        let tree = workspace.fingerprint(config)?.digest();
        workspace.enact(Some(tree), |_| Ok(Deed::Launched { task: task.clone() }))?;
        let judged = self.employ(&prompt).and_then(|shift| self.judge(task, &shift));
        // However the agent ended, the task is no longer the runner's.
        let failed = judged.as_ref().ok().filter(|(outcome, _)| *outcome == RunOutcome::Failed);
        let setback = failed.map(|(_, account)| account.clone());
        let returned =
            workspace.enact(None, |_| Ok(Deed::Returned { task: task.clone(), setback }));
        let ((mut outcome, account), after) = (judged?, returned?.situation);
        let mut account = account.lines().next().unwrap_or_default().to_owned();
        if outcome == RunOutcome::Passed {
            *self.taken.entry(task.clone()).or_default() += 1;
        } else if outcome == RunOutcome::Failed
            && let Some(rolled_back) = self.roll_back_if_spent(&after, task)?
        {
            outcome = RunOutcome::Blocked;
            account = format!("{account} The task is blocked. {rolled_back}");
        }
        self.close_run(outcome, &account);
        self.save().map(|()| outcome)
    }

    /// With an account of it, whose first line is for the lead.
    fn judge(&self, task: &TaskId, shift: &Shift) -> Result<(RunOutcome, String)> {
        use RunOutcome::{AwaitsLead, Blocked, Failed, Passed, Void};
        let situation = self.project.situation()?;
        let standings = situation.work(&self.status.options)?;
        let standing = standings.get(task);
        let done = standing.is_some_and(|standing| standing.done);
        if let Some(error) = self.hindrance(shift).filter(|_| !(done && shift.guarded)) {
            return Err(error);
        }
        let void = |why: &str| (Void, format!("{why} No attempt was used."));
        let Some(standing) = standing else { return Ok(void("The task has left the plan.")) };
        Ok(match standing.blocked_reason() {
            _ if done => (
                Passed,
                if standing.check.is_some() && standing.proof != Proof::SignedOff {
                    "Its check passed."
                } else {
                    "It is done."
                }
                .into(),
            ),
            Some(reason) => (Blocked, format!("The task is blocked. {}", text::line(&reason, 300))),
            None if standing.awaits_signoff() => {
                (AwaitsLead, "It waits for the lead to sign it off.".into())
            }
            None if !standings.is_open(standing) => void("The task is no longer wanted."),
            None if shift.cut == Some(RunEnd::TimeLimit) => void("The run's time was up."),
            None if shift.cut.is_some() => void("The agent was stopped."),
            None => (Failed, self.setback(standing, shift)?),
        })
    }

    /// What the next agent, and in the end the lead, is told of a failed attempt.
    fn setback(&self, standing: &Standing<'_>, shift: &Shift) -> Result<String> {
        let runs = self.runs_since(&standing.task.id, shift.began)?;
        let idle = runs.is_empty() && standing.check.is_some();
        if idle && !shift.report.denied.is_empty() {
            return Err(Error::invalid(format!(
                "The agent could not run its task's check. {}",
                self.manner(shift)
            ))
            .hint(
                "Allow its commands in the host's permissions, or run with --skip-permissions.",
            ));
        }
        let manner = self.manner(shift);
        let setback = match runs.iter().find(|run| run.purpose != Purpose::Baseline) {
            Some(run) if !run.passed() => {
                format!(
                    "{manner} The check {}.\n{}",
                    run.outcome(),
                    text::tail(&run.excerpt(), 600)
                )
            }
            Some(_) => format!("{manner} The check passed, but the work was then taken back."),
            None if standing.proof == Proof::Claimed => {
                format!(
                    "{manner} The agent marked the task as passed, and never ran `ballast verify`."
                )
            }
            None => format!("{manner} The agent never ran `ballast verify`."),
        };
        Ok(setback.trim_start().to_owned())
    }

    /// Newest first.
    fn runs_since(&self, task: &TaskId, moment: Time) -> Result<Vec<Run>> {
        let mut runs: Vec<Run> = self.project.store.evidence(task.as_str(), MOST_EVIDENCE)?;
        runs.retain(|run| run.at >= moment);
        Ok(runs)
    }

    /// What became of the changes of a task whose last attempt is used, as a sentence.
    fn roll_back_if_spent(&self, situation: &Situation, task: &TaskId) -> Result<Option<String>> {
        let standings = situation.standings_for(task, None);
        let spent = |standing: &&Standing<'_>| {
            standing.record.blocked.is_some()
                && standing.record.attempts >= situation.config().max_attempts
        };
        let Some(standing) = standings.get(task).filter(spent) else { return Ok(None) };
        if standing.proof == Proof::Regressed {
            return Ok(Some(
                "Its changes stay, since it passed once and other work builds on it.".to_owned(),
            ));
        }
        let request = RestoreRequest::Task { task: task.to_string() };
        let restored = self.project.restore_files(&request, "The runner", &Progress::default());
        self.project.sync()?;
        let outcome = match restored {
            // Nothing of the task is on record.
            Err(Error { code: Code::Refused, .. }) => RestoreOutcome::default(),
            restored => restored?,
        };
        let shared = outcome.effect.untouched.iter().filter(|it| it.reason == Hold::Overlap);
        let shared: Vec<&str> = shared.map(|it| &*it.path).collect();
        let rolled_back = outcome
            .saved
            .map(|saved| format!("Its changes were rolled back, and backup {saved} holds them."));
        let kept = (!shared.is_empty()).then(|| {
            format!("These stay, since other work changed them too: {}.", text::list(&shared, 5))
        });
        Ok(Some(match [rolled_back, kept].into_iter().flatten().collect::<Vec<_>>() {
            said if said.is_empty() => "It left no changes to roll back.".to_owned(),
            said => said.join(" "),
        }))
    }

    /// Does what a runner that died between a task's last attempt and its rollback left undone.
    pub(super) fn recover(&self, last: &RunnerStatus) -> Result<()> {
        let cut_off = last.runs.last().filter(|run| run.ended.is_none());
        let Some(run) = cut_off else { return Ok(()) };
        run.conversation.iter().try_for_each(|id| self.project.dismiss(Some(id), run.began))?;
        let situation = self.project.situation()?;
        run.task.iter().try_for_each(|task| self.roll_back_if_spent(&situation, &task.id).map(drop))
    }

    /// Has an agent run every check again. False when none did.
    pub(super) fn sweep(&mut self, situation: &Situation) -> Result<bool> {
        for attempt in 1..=situation.config().max_attempts {
            self.open_run(None, attempt, "An agent runs every check again.")?;
            let shift = self.employ(&prompt::to_verify_all())?;
            self.hindrance(&shift).map_or(Ok(()), Err)?;
            let (mut missed, mut failed) = (false, Vec::new());
            for tasks in situation.tasks_by_check() {
                match self
                    .runs_since(&tasks[0], shift.began)?
                    .iter()
                    .find(|run| run.purpose != Purpose::Baseline)
                {
                    Some(run) if run.passed() => {}
                    Some(_) => failed.extend(tasks),
                    None => missed = true,
                }
            }
            let (outcome, account) = match (missed, failed.is_empty()) {
                (true, _) if shift.cut.is_some() => {
                    (RunOutcome::Void, "The agent was stopped.".to_owned())
                }
                (true, _) => (
                    RunOutcome::Failed,
                    format!("The agent did not run them all. {}", self.manner(&shift)),
                ),
                (false, true) => (RunOutcome::Passed, "Every check passed.".to_owned()),
                (false, false) => {
                    (RunOutcome::Failed, format!("To do again: task {}.", text::list(&failed, 10)))
                }
            };
            self.close_run(outcome, account.trim_end());
            self.swept = !missed;
            if self.swept || shift.cut.is_some() {
                break;
            }
        }
        self.save().map(|()| self.swept)
    }
}
