//! The plan's use cases: editing it, its history, damage and repair, goalposts, lint, and its views.

mod board;
mod editing;
mod goalposts;
mod graph;
mod history;
mod prd;
mod settings;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod typing;
mod versions;

pub use board::{Board, BoardCard, BoardColumn, CardDetail};
pub use editing::PlanEdited;
pub(super) use goalposts::MOVED;
pub use graph::{GraphEdge, GraphNode, GraphQuery, PlanGraph};
pub use history::{PlanDamage, PlanRestore, RevisionDetail};
pub use prd::{Lint, PlanFiles, Prd};
pub(super) use settings::ConfigNews;
pub use typing::{PlaceWritten, PlanPlace};
pub(super) use versions::{Version, Wreck};

use super::{Project, Situation, Workspace};
use crate::Result;

impl Workspace {
    /// For showing: where the store is within reach, a damaged plan is there as its last good version.
    pub fn last_good_situation(&self) -> Result<Situation> {
        self.situation().or_else(|error| {
            Project::open(self.clone()).and_then(|project| project.situation()).or(Err(error))
        })
    }
}
