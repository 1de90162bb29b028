//! Everything that the window can ask for: a table per area, each entry one use case of `core`.
//!
//! After changing a table, run `scripts/bindings`.

use std::path::PathBuf;

use ballast_core::{Error, Result};
use serde_json::Value;
use tauri::{AppHandle, ipc::Response};

use crate::{bindings::Bindings, call::Call};

pub struct Command {
    pub name: &'static str,
    /// From the arguments to the result as JSON text.
    pub run: fn(&Call, Value) -> Result<String>,
    /// Gives the TypeScript types of the arguments and the result.
    pub describe: fn(&mut Bindings) -> Signature,
}

pub struct Signature {
    pub arguments: Vec<(&'static str, String)>,
    pub result: String,
}

/// A table of `fn name(call, argument: Type, …) -> Output { an expression of Result<Output> }`.
macro_rules! commands {
    ($(fn $name:ident($call:ident $(, $argument:ident: $kind:ty)*) -> $output:ty $body:block)*) => {
        pub const COMMANDS: &[super::Command] = &[$(super::Command {
            name: stringify!($name),
            run: |call, arguments| {
                #[derive(serde::Deserialize)]
                struct Arguments { $($argument: $kind),* }
                fn run($call: &crate::call::Call, Arguments { $($argument),* }: Arguments)
                    -> ballast_core::Result<$output> $body
                Ok(serde_json::to_string(&run(call, serde_json::from_value(arguments)?)?)?)
            },
            describe: |bindings| super::Signature {
                arguments: vec![$((stringify!($argument), bindings.name::<$kind>())),*],
                result: bindings.name::<$output>(),
            },
        }),*];
    };
}

mod activity;
mod backups;
mod method;
mod plans;
mod setup;
mod shell;
mod tasks;

pub fn all() -> impl Iterator<Item = &'static Command> {
    [
        activity::COMMANDS,
        backups::COMMANDS,
        method::COMMANDS,
        plans::COMMANDS,
        setup::COMMANDS,
        shell::COMMANDS,
        tasks::COMMANDS,
    ]
    .into_iter()
    .flatten()
}

#[tauri::command]
pub async fn call(
    app: AppHandle,
    name: String,
    args: Value,
    root: Option<PathBuf>,
    job: Option<String>,
) -> Result<Response> {
    let command = all()
        .find(|command| command.name == name)
        .ok_or_else(|| Error::unknown("command", &name, []))?;
    tokio::task::spawn_blocking(move || (command.run)(&Call::new(app, root, job), args))
        .await
        .map_err(|fault| Error::invalid(format!("Ballast failed in {name}: {fault}.")))?
        .map(Response::new)
}
