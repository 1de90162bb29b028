//! The tables of programs that destroy things beyond the reach of a snapshot.

mod cloud;
mod data;
mod machine;

use super::{Decision, Finding, pattern};
use crate::shell::{Arguments, Command, among, program_name};

/// Rules that share a reason.
pub(super) struct Table {
    decision: Decision,
    harm: &'static str,
    safer: &'static str,
    /// Programs, and what their arguments must be in the notation of [`pattern`].
    rules: &'static [(&'static str, &'static str)],
    /// Commands that must match, at least one for each rule, parted by `;`.
    #[cfg(test)]
    stops: &'static str,
    /// Commands that must not.
    #[cfg(test)]
    spares: &'static str,
}

const TABLES: &[Table] = &[
    machine::DISKS,
    machine::SYSTEM,
    machine::VOLUMES,
    data::DATABASES,
    data::STORAGE,
    data::PUBLISHED,
    data::WORKING_COPIES,
    cloud::INFRASTRUCTURE,
    cloud::CLUSTERS,
];

/// Programs whose first operand is the program that matters: `python manage.py flush`.
const LAUNCHERS: &str = "python python3 py php node yarn pnpm bun symfony sail ddev lando";
/// A framework's test database is made to be thrown away.
const TEST_SETTINGS: &str = "RAILS_ENV=test MIX_ENV=test APP_ENV=test --env=test --env=testing";

pub(super) fn judge(command: &Command) -> Option<Finding> {
    if command.multiplies {
        return Some(Finding::deny(
            "it starts itself without end, until the machine stalls",
            "Use a loop with a bound.",
        ));
    }
    if command.environment.iter().chain(&command.args).any(|word| among(TEST_SETTINGS, word))
        && among("rails rake mix php artisan console", &command.program)
    {
        return None;
    }
    let table = forms(command).iter().find_map(|form| {
        TABLES.iter().find(|table| table.rules.iter().any(|rule| applies(rule, form)))
    })?;
    Some(Finding::new(table.decision, table.harm, table.safer))
}

/// The command by its family's name (`mkfs.ext4` is `mkfs`), and the program that it launches.
fn forms(command: &Command) -> Vec<Command> {
    let form = |program: &str, args: &[String]| {
        let family = if program.starts_with("mkfs.") || program.starts_with("newfs_") {
            "mkfs"
        } else {
            program
        };
        let family = ["remove-az", "remove-s3", "remove-ec2", "remove-rds"]
            .into_iter()
            .find(|start| family.starts_with(start))
            .unwrap_or(family);
        Command { program: family.into(), args: args.to_vec(), ..Command::default() }
    };
    let own = if among(LAUNCHERS, &command.program) { &command.args[..] } else { &[] };
    let launched = match Arguments::leading(own, "--filter -F -C --dir --cwd -W -X -d").1 {
        [verb, _, rest @ ..] if verb == "workspace" => rest.split_first(),
        [verb, rest @ ..] if verb == "run" => rest.split_first(),
        rest => rest.split_first(),
    };
    let launched = launched.map(|(program, args)| form(&program_name(program), args));
    [form(&command.program, &command.args)].into_iter().chain(launched).collect()
}

fn applies((programs, terms): &(&str, &str), command: &Command) -> bool {
    among(programs, &command.program) && pattern::matches(terms, command)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::commands;

    #[test]
    fn every_rule_has_an_example_and_every_example_holds() {
        let mut wrong = Vec::new();
        for table in TABLES {
            let read = |text: &str| text.split(';').flat_map(commands).collect::<Vec<_>>();
            let stopped = read(table.stops);
            let missed = stopped.iter().filter(|command| {
                judge(command).is_none_or(|found| found.decision != table.decision)
            });
            wrong.extend(missed.map(|command| format!("missed: {}", command.source)));
            let alarms = read(table.spares).into_iter().filter(|command| judge(command).is_some());
            wrong.extend(alarms.map(|command| format!("stopped: {}", command.source)));
            let forms: Vec<_> = stopped.iter().flat_map(forms).collect();
            let bare =
                table.rules.iter().filter(|rule| !forms.iter().any(|form| applies(rule, form)));
            wrong.extend(bare.map(|rule| format!("no example: {rule:?}")));
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
