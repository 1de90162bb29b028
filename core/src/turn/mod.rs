//! A turn's ledger, the router and the stop gates. Every decision is a plain function of its inputs.

mod boot;
mod checks;
mod event;
mod failure;
mod gate;
mod ledger;
mod paths;
mod promise;
mod router;
mod settings;
mod tools;
mod words;

pub use boot::{Boot, BootTask, unreleased};
pub use checks::{CheckKind, Purpose, only_brings_commits, purpose};
pub use event::{Action, Event, Exit, Moment, Outcome, Reply, Step, Stop, StopCause, ToolCall};
pub use failure::fingerprint;
pub use gate::{Ledger, Ruling, Standing, conclude, rule};
pub use ledger::{Call, CallKind, Decision, DecisionKind, FileChange, Turn, TurnState};
pub use paths::Paths;
pub use router::{Depth, Route, route};
pub use settings::{Settings, Words};
