//! The use cases, a file each. The only owner of locks and transactions.
//!
//! A [`Workspace`] is a project's own files. The agent's commands need nothing more: they read
//! `state.json` and leave a [`Receipt`]. A [`Project`] is a workspace with its store. It takes the
//! receipts in, observes the plan and the config, and carries out what the lead decides.

mod activity;
mod answers;
pub mod backups;
mod config;
mod deeds;
mod drift;
mod goals;
mod guarding;
mod health;
mod hooks;
mod inbox;
mod intake;
mod known;
mod logs;
mod next;
mod observe;
mod open;
mod outbox;
mod overview;
mod places;
mod plans;
mod records;
mod repair;
mod runner;
mod session;
mod situation;
mod stamp;
mod state;
mod status;
mod sync;
mod task;
#[cfg(test)]
pub(crate) mod tests;
mod verify;
mod watch;
mod work;
mod workspace;

pub use activity::{
    ConversationSummary, Gap, LogEntry, LogKind, Page, TurnCall, TurnCheck, TurnDetail, TurnSummary,
};
pub use answers::Decision;
pub use config::{CONFIG, Config};
pub(crate) use drift::UNRECORDED;
pub use goals::{Goal, GoalFiles, GoalState, GoalStatus, Goals, NewStory, Story};
pub use guarding::{ImpactRecorded, Impacts};
pub use health::Health;
pub use hooks::{Fault, Hook};
pub use inbox::{InboxItem, Subject};
pub use known::{KnownProject, ProjectRequest, SharedInbox};
pub use logs::{AGENTS, ERRORS, PROGRESS};
pub use next::{Brief, Next};
pub use open::{Inherit, Project};
pub use outbox::{Deed, OUTBOX, Receipt};
pub use overview::{Presence, Recent};
pub use places::{Place, Token};
pub use plans::{
    Board, BoardCard, BoardColumn, CardDetail, GraphEdge, GraphNode, GraphQuery, Lint,
    PlaceWritten, PlanDamage, PlanEdited, PlanFiles, PlanGraph, PlanPlace, PlanRestore, Prd,
    RevisionDetail,
};
pub use records::{LogFile, LogText};
pub use repair::Repaired;
pub use runner::{
    AgentRun, AgentSettings, Order, RunEnd, RunOptions, RunOutcome, RunStage, RunnerStatus, seconds,
};
pub use session::Session;
pub use situation::Situation;
pub use state::{Hooks, STATE, State};
pub use status::{FeatureStatus, Status, Tally, TaskStatus};
pub(crate) use sync::Books;
pub use sync::{Summary, TaskName};
pub use task::TaskDetail;
pub use verify::{Verified, VerifiedAll};
pub use watch::{News, Topic, Watch};
pub use work::{Recorded, Started};
pub use workspace::Workspace;
use workspace::WorkspaceLock;
pub(crate) use workspace::{FAULTS, IGNORED};
