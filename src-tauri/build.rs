//! Builds the UI, so that `cargo build` and `cargo install` need no step before them.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const PACKAGE_FILES: [&str; 3] = ["package.json", "package-lock.json", ".npmrc"];
const UI_SOURCES: [&str; 3] = ["ui/index.html", "ui/vite.config.ts", "ui/src"];

fn main() -> Result {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().ok_or("no checkout")?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let inputs = || PACKAGE_FILES.into_iter().chain(UI_SOURCES);
    for input in inputs() {
        println!("cargo::rerun-if-changed=../{input}");
    }

    // A checkout without packages may be Cargo's own, which a build must leave as it is.
    let mut workshop = checkout.to_owned();
    if !checkout.join("node_modules").exists() {
        workshop = out.join("workshop");
        inputs().try_for_each(|input| copy(&checkout.join(input), &workshop.join(input)))?;
        npm(&workshop, &["ci", "--include=dev", "--no-audit", "--no-fund"])?;
    }
    let dist = out.join("ui");
    let dist = dist.to_str().ok_or("the target folder's path is not UTF-8")?;
    npm(&workshop, &["run", "build", "--", "--emptyOutDir", "--outDir", dist])?;

    // Tauri would read a path that starts with a drive letter as a URL.
    let mut config: serde_json::Value =
        serde_json::from_str(&env::var("TAURI_CONFIG").unwrap_or("{}".into()))?;
    config["build"]["frontendDist"] =
        if cfg!(windows) { format!(r"\\?\{dist}") } else { dist.into() }.into();
    println!("cargo::rustc-env=TAURI_CONFIG={config}");
    tauri_build::build();
    Ok(())
}

fn npm(folder: &Path, arguments: &[&str]) -> Result {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments)
        .current_dir(folder)
        .status()
        .map_err(|error| {
            format!("The UI is built with Node.js 20.19 or later, and npm: {error}")
        })?;
    status
        .success()
        .then_some(())
        .ok_or_else(|| format!("npm {} failed", arguments.join(" ")).into())
}

fn copy(from: &Path, to: &Path) -> Result {
    if from.is_dir() {
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))?;
        }
    } else {
        fs::create_dir_all(to.parent().ok_or("no parent folder")?)?;
        fs::copy(from, to)?;
    }
    Ok(())
}
