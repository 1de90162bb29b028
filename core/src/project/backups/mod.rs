//! Backups: taking snapshots, listing and comparing them, and getting work back.
//!
//! Locks are taken in one order: the workspace's, then the snapshot writer's, then a transaction.

mod archives;
mod comparing;
mod listing;
mod receipts;
mod reopening;
mod restoring;
mod retention;
mod taking;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod verifying;
mod work;

pub use comparing::{Comparison, Secrets};
pub use listing::Backup;
pub use receipts::{BackupMade, RollbackAsked};
pub use restoring::{LastRestore, RestoreOutcome, RestoreRequest};
pub use retention::{Pruned, Usage};
pub(super) use taking::GAP;
pub use verifying::{Damage, Verification};
pub use work::TaskChange;

pub use crate::store::{Cause, Occasion, Snapshot, SnapshotId};
