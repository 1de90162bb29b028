//! A turn's ledger, the router and the stop gates. Every decision is a plain function of its inputs.

mod settings;

pub use settings::{Settings, Words};
