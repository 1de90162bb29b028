//! `run`: the loop, with a fresh headless agent for each task.

use std::{
    io::{self, IsTerminal},
    thread,
};

use ballast_core::{
    Result,
    project::{
        AgentRun, AgentSettings, Order, Project, RunOptions, RunStage, RunnerStatus, Workspace,
        seconds,
    },
};
use clap::{Args, Subcommand};

use crate::{
    context::{Answer, Context},
    terminal::{self, indent, table},
};

#[derive(Subcommand)]
pub enum Command {
    /// Work through the plan, with a fresh headless agent for each task
    #[command(
        args_conflicts_with_subcommands = true,
        after_help = "Example:\n  ballast run\n  ballast run --wait --max-time 8h\n  ballast run --step -- --effort high"
    )]
    Run {
        #[command(subcommand)]
        action: Option<Action>,
        #[command(flatten)]
        limits: Limits,
        #[command(flatten)]
        agent: Agent,
    },
}

#[derive(Subcommand)]
pub enum Action {
    /// Show the run that is under way, or else the last one
    #[command(after_help = "Example:\n  ballast run status")]
    Status,
    /// Pause once the agent at work has ended
    #[command(after_help = "Example:\n  ballast run pause")]
    Pause,
    /// Go on after a pause
    #[command(after_help = "Example:\n  ballast run resume")]
    Resume,
    /// End the agent at once. Its changes stay, and no attempt is used
    #[command(after_help = "Example:\n  ballast run stop")]
    Stop,
    /// Show or change your own defaults for the agent, in every project
    #[command(
        after_help = "Example:\n  ballast run defaults\n  ballast run defaults --task-timeout 45m"
    )]
    Defaults {
        /// Start from the built-in ones
        #[arg(long)]
        reset: bool,
        #[command(flatten)]
        agent: Agent,
    },
}

#[derive(Args)]
pub struct Limits {
    /// When all that is left needs you, wait for your answer instead of exiting 1
    #[arg(long)]
    wait: bool,
    /// Pause after each task, until Enter or `ballast run resume`
    #[arg(long)]
    step: bool,
    /// Take up no more tasks than this
    #[arg(long, value_name = "N")]
    max_tasks: Option<u32>,
    /// End the run after this long, as in 90m or 8h
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    max_time: Option<u32>,
    /// Work on this goal's stories instead of the plan's tasks
    #[arg(long, value_name = "ID")]
    goal: Option<String>,
    /// Let the agent do anything unasked, outside the host's sandbox. Ballast's guard still applies
    #[arg(long)]
    skip_permissions: bool,
}

#[derive(Args)]
pub struct Agent {
    /// The agent's program, which takes agy's arguments [default: agy]
    #[arg(long = "agent", value_name = "PROGRAM")]
    program: Option<String>,
    /// The model [default: the host's]
    #[arg(long)]
    model: Option<String>,
    /// How long one agent may work [default: 30m]
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    task_timeout: Option<u32>,
    /// More arguments for the agent's program
    #[arg(last = true)]
    arguments: Vec<String>,
}

impl Agent {
    fn over(self, saved: AgentSettings) -> AgentSettings {
        AgentSettings {
            program: self.program.unwrap_or(saved.program),
            model: self.model.or(saved.model),
            arguments: if self.arguments.is_empty() { saved.arguments } else { self.arguments },
            timeout_seconds: self.task_timeout.unwrap_or(saved.timeout_seconds),
        }
    }
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        let Self::Run { action, limits, agent } = self;
        let order = |order, said: &str| {
            context.show(&context.project()?.order_runner(order)?, |_| said.to_owned())
        };
        match action {
            None => start(context, limits, agent),
            Some(Action::Status) => context.show(&context.project()?.runner()?, status),
            Some(Action::Pause) => order(Order::Pause, "The runner pauses before its next agent."),
            Some(Action::Resume) => order(Order::Resume, "The runner goes on."),
            Some(Action::Stop) => order(Order::Stop, "The runner is stopping."),
            Some(Action::Defaults { reset, agent }) => {
                let before = if reset {
                    AgentSettings::default()
                } else {
                    AgentSettings::read(&context.env)?
                };
                let wanted = agent.over(before.clone());
                if reset || wanted != before {
                    wanted.save(&context.env)?;
                }
                context.show(&AgentSettings::read(&context.env)?, defaults)
            }
        }
    }
}

fn start(context: &Context, limits: Limits, agent: Agent) -> Result<Answer> {
    context.env.require_lead("start the runner")?;
    let Limits { wait, step, max_tasks, max_time, goal, skip_permissions } = limits;
    let agent = agent.over(AgentSettings::read(&context.env)?);
    let options =
        RunOptions { agent, goal, max_tasks, max_seconds: max_time, step, wait, skip_permissions };
    let project = context.project()?;
    if step && io::stdin().is_terminal() {
        terminal::remark("Enter goes on after each pause.");
        let workspace = project.workspace.clone();
        thread::spawn(move || resume_on_enter(&workspace));
    }
    let ended = project.run_tasks(options, &terminal::progress())?;
    context.show(&ended, |ended| ended.summary.clone()).map(|_| ended.succeeded.into())
}

fn resume_on_enter(workspace: &Workspace) {
    for _ in io::stdin().lines().map_while(io::Result::ok) {
        let resumed =
            Project::open(workspace.clone()).and_then(|it| it.order_runner(Order::Resume));
        resumed.err().inspect(terminal::complain);
    }
}

fn status(status: &RunnerStatus) -> String {
    let Some(began) = status.began else {
        return "The runner has not been used here. `ballast run` starts it.".to_owned();
    };
    let row = |run: &AgentRun| {
        let what =
            run.task.as_ref().map_or("All checks".to_owned(), |task| format!("Task {}", task.id));
        let account = if run.outcome.is_some() { &run.account } else { "At work." };
        [run.began.to_string(), what, format!("attempt {}", run.attempt), account.to_owned()]
    };
    let steps =
        if status.stage == RunStage::Working { status.steps.join("\n") } else { String::new() };
    let runs = indent(&table(status.runs.iter().map(row)));
    format!("{}\nBegun {began}.\n{runs}{}", status.summary, indent(&indent(&steps)))
}

fn defaults(settings: &AgentSettings) -> String {
    table([
        ["Agent".to_owned(), settings.program.clone()],
        ["Model".to_owned(), settings.model.clone().unwrap_or_else(|| "the host's".to_owned())],
        ["Arguments".to_owned(), settings.arguments.join(" ")],
        ["Task timeout".to_owned(), format!("{} s", settings.timeout_seconds)],
    ])
}
