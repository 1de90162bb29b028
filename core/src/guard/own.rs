//! `ballast` itself, as the agent runs it.

use super::{CheckRun, Finding, Guard};
use crate::shell::{Arguments, Command, UNKNOWN, among};

/// Every option of the CLI that takes a value and may stand before an operand that matters here.
const VALUED: &str = "-C --check --title --note --reason --evidence --command";

/// The lead's commands that change something. The CLI refuses them too, but only while the host's
/// variable is set.
fn is_the_leads(args: &Arguments<'_>) -> bool {
    match args.operands.as_slice() {
        ["config", _, _, ..] => true,
        ["plan", "restore" | "accept", ..] | ["plan", "use", _] => true,
        ["backup", action, ..] => among("restore undo prune delete import export upkeep", action),
        ["run", "status"] => false,
        ["run", "defaults"] => args.options.iter().any(|(option, _)| !among("-C --json", option)),
        ["mcp", ..] => args.has("--apply"),

        [name, ..] => among(
            "init uninstall repair approve reject signoff unblock skip reopen run convert demo plugin hook",
            name,
        ),
        [] => false,
    }
}

pub(super) fn refusal(command: &Command) -> Option<Finding> {
    (command.program == "ballast" && is_the_leads(&Arguments::new(&command.args, VALUED))).then(
        || {
            Finding::deny(
                "it is one of the lead's commands",
                "Tell the lead what you need, or use `ballast block`.",
            )
        },
    )
}

impl Guard<'_> {
    /// `start` and `verify` are what their checks are, those that `all` sets on the way included.
    pub(super) fn checks(&self, command: &Command, all: &[Command], depth: usize) -> Vec<Finding> {
        if command.program != "ballast" {
            return Vec::new();
        }
        let args = Arguments::new(&command.args, VALUED);
        let run = match args.operands.strip_prefix(&["goal"]).unwrap_or(&args.operands) {
            _ if args.has("--evidence") => return Vec::new(),
            ["start" | "verify", id, ..] if id.contains(UNKNOWN) => CheckRun::Any,
            ["start", id, ..] => CheckRun::Start(id),
            ["verify", id, ..] => CheckRun::Verify(id),
            ["verify"] => CheckRun::Again,
            _ => return Vec::new(),
        };
        let mut checks = self.facts.checks(&command.resolve(args.value("-C").unwrap_or(".")), run);
        for other in all.iter().filter(|other| other.program == "ballast").take(64) {
            checks.extend(Arguments::new(&other.args, VALUED).values("--check").map(String::from));
        }
        checks.sort();
        checks.dedup();
        checks.iter().flat_map(|check| self.text(check, &self.folders.root, depth + 1)).collect()
    }
}
