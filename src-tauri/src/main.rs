//! `ballast-app [DIR]`: the window on `core`'s use cases, with its watcher, tray and notifications.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bindings;
mod call;
mod commands;
mod events;
mod jobs;
mod opening;
mod tray;
mod watcher;
mod window;

use std::{
    env,
    error::Error,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{Mutex, MutexGuard, PoisonError},
};

use ballast_core::{Environment, kit};
use tauri::{AppHandle, Manager, RunEvent, utils::config::FrontendDist};

use crate::{events::Event, jobs::Jobs, opening::Opening, watcher::Watcher};

const USAGE: &str = "Usage: ballast-app [DIR]

Opens the project in DIR, else the last one, else the welcome screen.";

/// What every command shares.
pub struct Shared {
    env: Environment,
    opening: Opening,
    jobs: Jobs,
    watcher: Watcher,
}

fn main() -> ExitCode {
    paint_on_the_processor();
    let argument = env::args_os().nth(1);
    match argument.as_ref().and_then(|argument| argument.to_str()) {
        Some("--help" | "-h") => println!("{USAGE}"),
        Some("--version" | "-V") => println!("ballast-app {}", env!("CARGO_PKG_VERSION")),
        Some("--bindings") if cfg!(debug_assertions) => println!("{}", bindings::typescript()),
        Some(flag) if flag.starts_with('-') => {
            return fail(&format!("There is no option {flag}.\n\n{USAGE}"));
        }
        _ => {
            return run(argument.map(PathBuf::from))
                .map_or_else(|error| fail(&error), |()| ExitCode::SUCCESS);
        }
    }
    ExitCode::SUCCESS
}

/// WebKitGTK compiles a shader for each kind of shape before it first paints one on the GPU. For
/// text and boxes that costs more time and memory than it saves. Compositing stays on the GPU.
#[allow(unsafe_code)]
fn paint_on_the_processor() {
    const SWITCH: &str = "WEBKIT_SKIA_ENABLE_CPU_RENDERING";
    if cfg!(target_os = "linux") && env::var_os(SWITCH).is_none() {
        // SAFETY: `main` calls this first, while the process has one thread.
        unsafe { env::set_var(SWITCH, "1") };
    }
}

fn fail(cause: &dyn std::fmt::Display) -> ExitCode {
    eprintln!("{cause}");
    ExitCode::from(2)
}

fn run(folder: Option<PathBuf>) -> Result<(), Box<dyn Error>> {
    let mut env = Environment::of_process()?;
    if cfg!(target_os = "macos")
        && env::var_os("TERM").is_none()
        && let Some(path) = env::var_os("SHELL").and_then(|shell| kit::login_path(&shell))
    {
        env.search_path = path;
    }
    let mut context = tauri::generate_context!();
    if cfg!(debug_assertions)
        && let Ok(address) = env::var("BALLAST_UI")
    {
        context.config_mut().build.frontend_dist = Some(FrontendDist::Url(address.parse()?));
    }
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(second_start))
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .manage(Shared {
            env,
            opening: Opening::new(folder),
            jobs: Jobs::default(),
            watcher: Watcher::new(),
        })
        .invoke_handler(tauri::generate_handler![commands::call])
        .setup(|app| {
            opening::begin(app.handle());
            Ok(window::create(app.handle())?)
        })
        .build(context)?;
    app.run(|app, event| {
        if let RunEvent::Exit = event {
            app.state::<Shared>().jobs.stop_all();
        }
    });
    Ok(())
}

fn second_start(app: &AppHandle, arguments: Vec<String>, working_folder: String) {
    window::raise(app);
    if let Some(folder) = arguments.get(1) {
        Event::Open { folder: Path::new(&working_folder).join(folder) }.send(app);
    }
}

/// No lock here guards anything that a panic could leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
