//! Checks, evidence, and the proof that follows from them.
//!
//! [`run_check`] makes a [`Run`]; a task's [`Record`] is what its runs and the lead's answers add up
//! to; [`Standings`] joins the records with the plan to say what is done and what comes next.

mod check;
mod failure;
mod flags;
mod output;
mod process;
mod record;
mod schedule;
mod standing;
#[cfg(test)]
mod tests;

pub use check::{CheckId, Purpose, Run, run_check};
pub use failure::Failure;
pub use flags::{Flag, FlagKind, TextChange};
pub use output::Capture;
pub use process::{Ending, run as run_process};
pub use record::Record;
pub use schedule::{Obstacle, Phase};
pub use standing::{Judge, Proof, Standing, Standings, TaskState};
