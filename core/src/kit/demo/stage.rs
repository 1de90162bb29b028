//! What the week is played with: a clock that starts in the past, a scripted agent and the lead.

use std::{cell::Cell, fs, path::PathBuf, time::Duration};

use crate::{
    Actor, Environment, Error, Result, Time,
    base::{At, Clock, Progress},
    host::Host,
    kit::{InitOptions, init},
    project::{Project, Workspace},
    proof::{Purpose, Run, run_check},
    store::{RequestId, RequestKind},
    turn::{Action, Event, Exit, Moment, Outcome, Reply, Stop, StopCause, ToolCall, fingerprint},
};

const FILES: &str = include_str!("../../../assets/demo/files.txt");
const STEP: Duration = Duration::from_secs(17);
const CHECK_LIMIT: Duration = Duration::from_secs(60);

/// The content of `PATH` or `PATH VERSION`.
pub fn file(name: &str) -> Result<String> {
    let mut files = FILES.split("\n=== ").skip(1).filter_map(|part| part.split_once('\n'));
    let (_, text) = files
        .find(|(found, _)| *found == name)
        .ok_or_else(|| Error::unknown("sample file", name, []))?;
    Ok(format!("{}\n", text.trim_end()))
}

pub struct Stage<'a> {
    workspace: &'a Workspace,
    progress: &'a Progress,
    /// For what the use cases report, which is not the demo's own progress.
    pub quiet: Progress,
    today: Time,
    now: Cell<Time>,
    conversation: String,
    calls: Cell<u32>,
}

impl<'a> Stage<'a> {
    pub fn new(workspace: &'a Workspace, progress: &'a Progress) -> Self {
        let today = workspace.env.now();
        let (quiet, conversation) = (Progress::default(), String::new());
        Self { workspace, progress, quiet, today, now: today.into(), conversation, calls: 0.into() }
    }

    /// Goes to scene `number` of `all`, which began `ago`.
    pub fn scene(&self, number: usize, all: usize, ago: Duration) -> Result<()> {
        self.now.set(self.today.before(ago));
        self.progress.count("Making the sample's history", number, all);
        self.progress.proceed()
    }

    /// The project as `actor` sees it, a moment later.
    pub fn as_seen_by(&self, actor: Actor) -> Workspace {
        self.now.set(Time(self.now.get().0 + STEP.as_millis() as i64));
        // Background upkeep would run on the real clock, in the middle of the week.
        let (clock, cli) = (Clock::Fixed(self.now.get()), PathBuf::new());
        let env = Environment { actor, clock, cli, ..self.workspace.env.clone() };
        Workspace { env, root: self.workspace.root.clone() }
    }

    pub fn set_up(&self) -> Result<()> {
        let mut workspace = self.as_seen_by(Actor::Lead);
        workspace.env.cli.clone_from(&self.workspace.env.cli);
        init(&workspace, &InitOptions::default(), &self.quiet).map(drop)
    }

    pub fn lead(&self) -> Result<Project> {
        Project::open(self.as_seen_by(Actor::Lead))
    }

    pub fn approve(&self, kind: RequestKind, note: &str) -> Result<()> {
        self.lead()?.approve(self.request(kind)?, Some(note)).map(drop)
    }

    pub fn request(&self, kind: RequestKind) -> Result<RequestId> {
        let open = self.lead()?.inbox()?.into_iter().rfind(|item| item.request.kind == kind);
        open.map(|item| item.request.id)
            .ok_or_else(|| off_script(&format!("no {kind} request is open")))
    }

    /// Puts one of the sample's files in place, as an editor would.
    pub fn put(&self, name: &str) -> Result<()> {
        let path = self.workspace.root.join(path_of(name));
        path.parent().map_or(Ok(()), fs::create_dir_all).at("create", &path)?;
        fs::write(&path, file(name)?).at("write", &path)
    }

    /// Begins a conversation.
    pub fn ask(&mut self, prompt: &str) -> Result<()> {
        self.conversation = format!("{:08x}-sample", fingerprint([prompt, &self.conversation]));
        self.hear(Moment::Prompt(prompt.to_owned())).map(drop)
    }

    /// The next prompt of the same conversation.
    pub fn add(&self, prompt: &str) -> Result<()> {
        self.hear(Moment::Prompt(prompt.to_owned())).map(drop)
    }

    /// The agent's reply. Where a gate sends it back, the script goes on or says it again.
    pub fn say(&self, reply: &str) -> Result<Reply> {
        let stop = Stop { cause: StopCause::Finished, round: None, reply: Some(reply.to_owned()) };
        let answer = self.hear(Moment::Stop(stop))?;
        if answer != Reply::Silence {
            self.hear(Moment::ModelCall { first: false })?;
        }
        Ok(answer)
    }

    /// Ends the turn, whatever the gates say.
    pub fn insist(&self, reply: &str) -> Result<()> {
        while self.say(reply)? != Reply::Silence {}
        Ok(())
    }

    fn hear(&self, moment: Moment) -> Result<Reply> {
        let event = Event {
            conversation: self.conversation.clone(),
            parent: None,
            folders: vec![self.workspace.root.clone()],
            transcript: None,
            model: Some("scripted sample".to_owned()),
            latest_input: None,
            moment,
        };
        self.lead()?.hear(Host::Antigravity, &event)
    }

    fn begin(&self, action: Action) -> Result<(ToolCall, Reply)> {
        self.calls.set(self.calls.get() + 1);
        let tool = match action {
            Action::Run { .. } => "shell",
            Action::Write { .. } => "write",
            Action::Look { .. } | Action::Other { .. } => "read",
        };
        let call = ToolCall { key: self.calls.get().to_string(), tool: tool.to_owned(), action };
        let reply = self.hear(Moment::CallStart(call.clone()))?;
        Ok((call, reply))
    }

    /// One tool call. `act` gives its exit code and its output.
    pub fn call(
        &self,
        action: Action,
        act: impl FnOnce(&Workspace) -> Result<(i32, String)>,
    ) -> Result<()> {
        let (call, reply) = self.begin(action)?;
        if let Reply::Deny(reason) = reply {
            return Err(off_script(&reason));
        }
        let (code, output) = act(&self.as_seen_by(Actor::Agent))?;
        let outcome = Some(Outcome { exit: Exit::Code(code.into()), output });
        self.hear(Moment::CallEnd { call, outcome }).map(drop)
    }

    /// A call that the guard is to refuse. It is never carried out.
    pub fn attempt(&self, action: Action) -> Result<()> {
        match self.begin(action)? {
            (_, Reply::Deny(_)) => Ok(()),
            (call, _) => Err(off_script(&format!("the guard let {:?} pass", call.action))),
        }
    }

    pub fn writing(&self, path: &str) -> Action {
        Action::Write { path: self.workspace.root.join(path) }
    }

    pub fn read(&self, path: &str) -> Result<()> {
        let subject = self.workspace.root.join(path).display().to_string();
        self.call(Action::Look { subject }, |_| Ok((0, String::new())))
    }

    pub fn write(&self, names: &[&str]) -> Result<()> {
        names.iter().try_for_each(|name| {
            self.call(self.writing(path_of(name)), |_| self.put(name).map(|()| (0, String::new())))
        })
    }

    /// `ballast ARGUMENTS`, which `act` carries out.
    pub fn ballast<T>(
        &self,
        arguments: &str,
        act: impl FnOnce(&Workspace) -> Result<T>,
    ) -> Result<()> {
        self.call(running(&format!("ballast {arguments}")), |agent| {
            act(agent).map(|_| (0, String::new()))
        })
    }

    pub fn shell(&self, command: &str) -> Result<()> {
        self.call(running(command), |agent| {
            let tree = || agent.fingerprint(&agent.config()?);
            let run = run_check(
                &agent.env,
                &agent.root,
                command,
                Purpose::Recheck,
                CHECK_LIMIT,
                tree,
                &self.quiet,
            )?;
            Ok((run.exit_code.unwrap_or(1), run.output))
        })
    }

    pub fn start(&self, task: &str) -> Result<()> {
        self.ballast(&format!("start {task}"), |agent| agent.start(task, &self.quiet))
    }

    pub fn verify(&self, task: &str, passes: bool) -> Result<()> {
        self.call(running(&format!("ballast verify {task}")), |agent| {
            let verified = agent.verify(task, &self.quiet)?;
            let run = verified.run.as_ref().ok_or_else(|| off_script("a task has no check"))?;
            expect(run, passes)?;
            Ok((i32::from(!verified.passed), run.output.clone()))
        })
    }

    /// Starts a task, writes `names`, and passes its check.
    pub fn finish(&self, task: &str, names: &[&str]) -> Result<()> {
        self.start(task)?;
        self.write(names)?;
        self.verify(task, true)
    }

    pub fn note(&self, text: &str) -> Result<()> {
        self.ballast(&format!("note \"{text}\""), |agent| agent.note(text, false))
    }
}

pub fn running(command: &str) -> Action {
    Action::Run { command: command.to_owned(), folder: None, lasting: false }
}

fn path_of(name: &str) -> &str {
    name.split_once(' ').map_or(name, |(path, _)| path)
}

fn expect(run: &Run, passes: bool) -> Result<()> {
    if run.passed() == passes {
        return Ok(());
    }
    Err(off_script(&format!("`{}` {}: {}", run.check, run.outcome(), run.excerpt()))
        .hint("Its checks need a POSIX shell and awk on the PATH."))
}

fn off_script(cause: &str) -> Error {
    Error::invalid(format!("The sample could not be made: {}.", cause.trim_end_matches('.')))
}
