//! The project-wide check that `init` proposes, from the manifests in the project's root.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::layout::read_text;
use crate::{plan::Plan, shell};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "CheckProposal")]
pub struct Proposal {
    pub command: String,
    /// The file that suggests it.
    pub source: String,
    /// A plan's list of checks can hold prose, so only the lead's own choice accepts one of those.
    pub from_plan: bool,
}

/// A file, the start of a line that it must hold, and the command. The first match wins, so a
/// project's own recipe comes before its toolchain's default.
const MANIFESTS: &[(&str, &str, &str)] = &[
    ("justfile", "test:", "just test"),
    ("Makefile", "test:", "make test"),
    ("Makefile", "check:", "make check"),
    ("Cargo.toml", "[workspace]", "cargo test --workspace"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("uv.lock", "name = \"pytest\"", "uv run pytest"),
    ("poetry.lock", "name = \"pytest\"", "poetry run pytest"),
    ("manage.py", "", "python3 manage.py test"),
    ("pyproject.toml", "", "pytest"),
    ("pytest.ini", "", "pytest"),
    ("conftest.py", "", "pytest"),
    ("setup.py", "", "pytest"),
    ("requirements.txt", "pytest", "pytest"),
    ("deno.json", "", "deno test"),
    ("gradlew", "", "./gradlew test"),
    ("build.gradle", "", "gradle test"),
    ("build.gradle.kts", "", "gradle test"),
    ("mvnw", "", "./mvnw test"),
    ("pom.xml", "", "mvn test"),
    ("pubspec.yaml", "flutter:", "flutter test"),
    ("pubspec.yaml", "", "dart test"),
    ("mix.exs", "", "mix test"),
    ("Package.swift", "", "swift test"),
    (".rspec", "", "bundle exec rspec"),
    ("phpunit.xml", "", "vendor/bin/phpunit"),
    ("phpunit.xml.dist", "", "vendor/bin/phpunit"),
    ("build.zig", "", "zig build test"),
    ("global.json", "", "dotnet test"),
];

/// Lock files and their package managers; npm is the default.
const MANAGERS: &[(&str, &str)] =
    &[("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];

const SCRIPTS: [&str; 5] = ["test", "check", "typecheck", "build", "lint"];

/// Best first.
pub fn from_manifests(root: &Path) -> Vec<Proposal> {
    let read = |file: &str| read_text(&root.join(file)).ok().flatten();
    let listed = MANIFESTS.iter().find(|(file, start, _)| {
        read(file).is_some_and(|text| {
            start.is_empty() || text.lines().any(|line| line.starts_with(start))
        })
    });
    let script = read("package.json").and_then(|text| script(root, &text));
    let mut found: Vec<_> = (script.map(|command| ("package.json", command)).into_iter())
        .chain(listed.map(|(file, _, command)| (*file, (*command).to_owned())))
        .map(|(file, command)| Proposal { command, source: file.to_owned(), from_plan: false })
        .collect();
    found.sort_by_key(|proposal| !proposal.command.contains("test"));
    found
}

/// Adds the entries of the plan's own list of checks that can be read as commands.
pub fn add_from_plan(proposals: &mut Vec<Proposal>, plan: &Plan, path: &str) {
    for command in plan.check_candidates.iter().filter(|command| shell::is_valid(command)) {
        if !proposals.iter().any(|proposal| proposal.command == *command) {
            proposals.push(Proposal {
                command: command.clone(),
                source: path.to_owned(),
                from_plan: true,
            });
        }
    }
}

fn script(root: &Path, manifest: &str) -> Option<String> {
    let manifest: Value = serde_json::from_str(manifest).ok()?;
    let name = SCRIPTS.into_iter().find(|name| {
        // `npm init` writes a test script that always fails.
        manifest["scripts"][name].as_str().is_some_and(|text| !text.contains("no test specified"))
    })?;
    let locked = MANAGERS.iter().find(|(lock, _)| root.join(lock).exists());
    let manager = locked.map_or("npm", |(_, manager)| manager);
    // `bun test` is bun's own runner, not the script.
    let run = if name == "test" && manager != "bun" { "" } else { "run " };
    Some(format!("{manager} {run}{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::tests::Scratch;

    #[test]
    fn the_check_follows_the_manifest() {
        let npm_default = r#"{"scripts": {"test": "echo no test specified", "build": "tsc"}}"#;
        let tested = "\u{feff}{\"scripts\": {\"test\": \"vitest\"}}";
        let cases: &[(&[_], _)] = &[
            (&[("package.json", tested)], Some("npm test")),
            (&[("package.json", tested), ("bun.lock", "")], Some("bun run test")),
            (&[("package.json", npm_default), ("yarn.lock", "")], Some("yarn run build")),
            (&[("package.json", npm_default), ("Cargo.toml", "")], Some("cargo test")),
            (&[("Makefile", "all:\n"), ("go.mod", "")], Some("go test ./...")),
            (&[("Makefile", "test: all\n"), ("go.mod", "")], Some("make test")),
            (&[("package.json", "{")], None),
        ];
        for (files, wanted) in cases {
            let found = from_manifests(&Scratch::holding(files).root);
            assert_eq!(found.first().map(|proposal| proposal.command.as_str()), *wanted);
        }
    }
}
