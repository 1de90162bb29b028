//! One agent, from its launch to its end: following it, cutting it short, and telling whether it
//! could work at all.

use std::{
    process::Command,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use super::{
    RunEnd,
    course::{Course, POLL},
    options::{in_words, search_path},
};
use crate::{
    Error, Result, Time,
    base::{At, Progress, text},
    host::headless::{Launch, Report, Trouble},
    project::{Project, hooks::Conversation},
    proof::{Capture, Ending, run_process},
    turn::Action,
};

const MOST_STEPS: usize = 60;
/// An event holds a whole file when the agent writes one.
const LONGEST_LINE: usize = 16 << 20;

pub(super) struct Shift {
    pub began: Time,
    pub report: Report,
    pub ending: Ending,
    /// Why the runner cut it short.
    pub cut: Option<RunEnd>,
    /// Whether its hooks fired.
    pub guarded: bool,
}

impl Project {
    /// The conversations of the agent that was launched at `began`, as its hooks reported them. The
    /// lead may be working with another agent meanwhile, whose hooks say nothing about this one.
    fn conversations_of(&self, named: Option<&str>, began: Time) -> Result<Vec<String>> {
        let mut seen = Vec::new();
        for id in self.store.conversations(began.before(Duration::from_millis(1)))? {
            seen.extend(self.store.conversation::<Conversation>(&id)?.map(|known| (id, known)));
        }
        let named = named.filter(|named| seen.iter().any(|(id, _)| id == named));
        seen.retain(|(id, known)| match named {
            Some(named) => id == named || known.parent.as_deref() == Some(named),
            None => known.started_at >= began,
        });
        Ok(seen.into_iter().map(|(id, _)| id).collect())
    }

    /// An agent that is killed fires no hook, so its turn and its running calls are ended for it.
    pub(super) fn dismiss(&self, named: Option<&str>, began: Time) -> Result<()> {
        let conversations = self.conversations_of(named, began)?;
        conversations.iter().try_for_each(|id| self.interrupt(id, "the runner's agent has ended"))
    }
}

impl Course<'_> {
    /// Runs an agent to its end, and takes in all that it did.
    pub(super) fn employ(&mut self, prompt: &str) -> Result<Shift> {
        let (project, program) = (self.project, self.program.clone());
        let (settings, began) = (&self.status.options.agent, project.now());
        let limit = Duration::from_secs(settings.timeout_seconds.into());
        let launch = Launch {
            prompt,
            root: project.root(),
            limit,
            model: settings.model.as_deref().filter(|model| !model.is_empty()),
            skip_permissions: self.status.options.skip_permissions,
            arguments: &settings.arguments,
        };
        let mut command = Command::new(&program);
        command.args(launch.arguments()).current_dir(project.root());
        command.env("PATH", search_path(project.env()));

        let mut shift = Shift {
            began,
            report: Report::default(),
            ending: Ending::Cancelled,
            cut: None,
            guarded: false,
        };
        let (leash, (sender, chunks)) = (Progress::default(), mpsc::sync_channel(16));
        let (followed, ending) = thread::scope(|scope| {
            let leash = &leash;
            let process = scope.spawn(move || {
                run_process(command, limit, |chunk| drop(sender.send(chunk.to_vec())), leash)
            });
            let followed = self.follow(chunks, &mut shift);
            leash.cancel();
            (followed, process.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        shift.ending = ending.at("start the agent", &program)?;
        followed?;
        shift.guarded = self.is_guarded(&shift)?;
        project.dismiss(shift.report.conversation.as_deref(), began)?;
        if let Some(reply) = &shift.report.reply {
            self.step(&format!("It said: {reply}"));
        }
        project.sync()?;
        Ok(shift)
    }

    /// Returns when the agent has ended, or must.
    fn follow(&mut self, chunks: mpsc::Receiver<Vec<u8>>, shift: &mut Shift) -> Result<()> {
        let (mut line, mut looked, mut unsaved) = (Vec::new(), Instant::now(), false);
        loop {
            let (chunk, over) = match chunks.recv_timeout(POLL) {
                Ok(chunk) => (chunk, false),
                Err(RecvTimeoutError::Timeout) => (Vec::new(), false),
                Err(RecvTimeoutError::Disconnected) => (vec![b'\n'], true),
            };
            for part in chunk.split_inclusive(|byte| *byte == b'\n') {
                line.extend(part.iter().take(LONGEST_LINE.saturating_sub(line.len())));
                if !part.ends_with(b"\n") {
                    continue;
                }
                let call = shift.report.read(&String::from_utf8_lossy(&line));
                line.clear();
                unsaved |= self.name_conversation(shift);
                let Some((tool, action)) = call else { continue };
                self.step(&self.describe(&tool, &action));
                unsaved = true;
                // A hook comes before every model call, and so before any tool call.
                shift.guarded = shift.guarded || self.is_guarded(shift)?;
                if !shift.guarded {
                    return Ok(());
                }
            }
            if over {
                return Ok(());
            } else if looked.elapsed() >= POLL {
                looked = Instant::now();
                if std::mem::take(&mut unsaved) {
                    self.save()?;
                }
                shift.cut = self.interruption()?;
                if shift.cut.is_some() {
                    return Ok(());
                }
            }
        }
    }

    /// True when that is news.
    fn name_conversation(&mut self, shift: &Shift) -> bool {
        let unnamed = self.status.runs.last_mut().filter(|run| run.conversation.is_none());
        unnamed.is_some_and(|run| {
            run.conversation.clone_from(&shift.report.conversation);
            run.conversation.is_some()
        })
    }

    fn is_guarded(&self, shift: &Shift) -> Result<bool> {
        let named = shift.report.conversation.as_deref();
        Ok(!self.project.conversations_of(named, shift.began)?.is_empty())
    }

    fn describe(&self, tool: &str, action: &Action) -> String {
        let within = |path: &std::path::Path| {
            path.strip_prefix(self.project.root()).unwrap_or(path).display().to_string()
        };
        match action {
            Action::Run { command, .. } => format!("$ {command}"),
            Action::Write { path } => format!("Writes {}", within(path)),
            Action::Look { subject } if !subject.is_empty() => {
                format!("Reads {}", within(subject.as_ref()))
            }
            Action::Look { subject } | Action::Other { subject } => format!("{tool} {subject}"),
        }
    }

    fn step(&mut self, step: &str) {
        let step = self.masked(step, 200);
        self.progress.output(&format!("  {step}\n"));
        let steps = &mut self.status.steps;
        steps.push(step);
        steps.drain(..steps.len().saturating_sub(MOST_STEPS));
    }

    /// One line of what the agent or its host printed.
    fn masked(&self, text: &str, limit: usize) -> String {
        let silent = Progress::default();
        let mut capture = Capture::new(self.project.root(), &silent);
        capture.push(text.as_bytes());
        text::line(&capture.finish(), limit)
    }

    /// Why no agent can work here as things are. Such a shift uses no attempt.
    pub(super) fn hindrance(&self, shift: &Shift) -> Option<Error> {
        let said = self.complaint(shift);
        // What a working agent's host printed on the way is not why its time ran out.
        let failed = match shift.ending {
            Ending::Exited(code) => code != 0 || shift.report.error.is_some(),
            Ending::TimedOut | Ending::Cancelled => !shift.guarded,
        };
        let program = &self.status.options.agent.program;
        let (message, hint) = match (shift.report.trouble().filter(|_| failed), shift.ending) {
            _ if shift.cut.is_some() => return None,
            (Some(Trouble::SignedOut), _) => (
                format!("The agent is not signed in.{said}"),
                format!("Run `{program}` in a terminal and sign in, then run again."),
            ),
            (Some(Trouble::OutOfQuota), _) => (
                format!("The agent's quota is used up.{said}"),
                "Run again when it is renewed, or choose another model.".to_owned(),
            ),
            _ if shift.guarded => return None,
            (None, Ending::Exited(code @ 1..)) => (
                format!("The agent did not start: {program} exited with code {code}.{said}"),
                format!("Try `{program} -p hello` in the project's folder."),
            ),
            _ => (
                format!(
                    "No hook fired for the agent, so nothing guarded it or backed its work up.{said}"
                ),
                format!(
                    "Run `{program}` once in this folder and trust it. `ballast doctor` looks for other causes."
                ),
            ),
        };
        Some(Error::invalid(message).hint(hint))
    }

    /// Nothing, or a space and a sentence.
    fn complaint(&self, shift: &Shift) -> String {
        match self.masked(&shift.report.complaint(), 400) {
            complaint if complaint.is_empty() => complaint,
            complaint => format!(" The host said: {}.", complaint.trim_end_matches('.')),
        }
    }

    /// What was unusual about how the agent ended: sentences, or nothing.
    pub(super) fn manner(&self, shift: &Shift) -> String {
        let limit = in_words(self.status.options.agent.timeout_seconds);
        let mut manner = match shift.ending {
            Ending::TimedOut => {
                format!("The agent was still at work after {limit}, and was ended.")
            }
            Ending::Exited(0) if shift.report.error.is_none() => String::new(),
            Ending::Exited(code) => {
                format!("The agent failed with exit code {code}.{}", self.complaint(shift))
            }
            Ending::Cancelled => "The agent was ended.".to_owned(),
        };
        if !shift.report.denied.is_empty() {
            let denied = self.masked(&text::list(&shift.report.denied, 3), 200);
            manner += &format!(" The host denied it: {denied}.");
        }
        manner.trim_start().to_owned()
    }
}
