//! How long work reports where it is, and learns that it should stop.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use serde::Serialize;
use ts_rs::TS;

use super::{Code, Error, Result};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "ProgressStep")]
pub enum Step {
    /// `total` is zero while it is unknown.
    Count { label: String, done: usize, total: usize },
    /// Output of a running command, with secrets masked.
    Output { text: String },
}

type Listener = dyn Fn(Step) + Send + Sync;

/// Clones share the listener and the cancellation. The default has no listener.
#[derive(Clone, Default)]
pub struct Progress {
    listener: Option<Arc<Listener>>,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    pub fn new(listener: impl Fn(Step) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), cancelled: Arc::default() }
    }

    pub fn count(&self, label: &str, done: usize, total: usize) {
        if let Some(listener) = &self.listener {
            listener(Step::Count { label: label.to_owned(), done, total });
        }
    }

    pub fn output(&self, text: &str) {
        if let Some(listener) = &self.listener {
            listener(Step::Output { text: text.to_owned() });
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// An error once the work is cancelled.
    pub fn proceed(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::new(Code::Cancelled, "Cancelled."));
        }
        Ok(())
    }
}
