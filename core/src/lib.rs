//! All of Ballast's behaviour. The CLI and the app call the use cases in [`project`] and [`kit`].
//!
//! A module uses only those that follow it in this list: `kit`, `project`, `host`, `turn`, `proof`,
//! `guard`, `plan`, `store`, `snapshot`, `shell`, `json`, `base`. Nothing here prints.

pub mod base;
pub mod guard;
pub mod host;
pub mod json;
pub mod kit;
pub mod plan;
pub mod project;
pub mod proof;
pub mod shell;
pub mod snapshot;
pub mod store;
pub mod turn;

pub use base::{Actor, Code, Environment, Error, Result, Time};
