//! What every module shares: errors, time, the machine's folders, text, files and SQLite.

#[cfg(test)]
pub(crate) mod chance;
mod environment;
mod error;
pub mod files;
pub(crate) mod known_secrets;
mod progress;
pub mod secrets;
pub(crate) mod sqlite;
pub mod text;
mod time;
#[cfg(windows)]
pub(crate) mod windows;

pub use environment::{Actor, Environment};
pub use error::{At, Code, Error, Result};
pub use progress::{Progress, Step};
pub use time::{Clock, Time};
