//! The runner: the loop with a fresh headless agent for each task.
//!
//! It runs no check and believes no agent: after each one it asks the records what happened. All
//! that it must remember is in the store, so any process can watch it, pause it or stop it, and a
//! new runner goes on where a dead one was.

mod agent;
mod course;
mod judging;
mod options;
mod prompt;
mod status;

pub use options::{AgentSettings, RunOptions, seconds};
pub use status::{AgentRun, Order, RunEnd, RunOutcome, RunStage, RunnerStatus};
