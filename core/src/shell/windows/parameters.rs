//! A cmdlet's parameters, whose names ignore case and may be cut short, and cmd.exe's switches.

use crate::shell::{Command, among};

const VALUED: &str = "path literalpath filepath filter include exclude destination newname value \
    erroraction ea itemtype encoding depth name";

pub struct Parameters<'a> {
    named: Vec<(String, Vec<&'a str>)>,
    pub positional: Vec<&'a str>,
}

impl<'a> Parameters<'a> {
    pub fn of(command: &'a Command) -> Self {
        let mut parameters = Self { named: Vec::new(), positional: Vec::new() };
        let mut args = command.args.iter();
        while let Some(arg) = args.next() {
            let lower = arg.to_lowercase();
            if is_switch(&lower) {
                let each = lower.split('/').skip(1);
                parameters.named.extend(each.map(|name| (format!("/{name}"), Vec::new())));
            } else if let Some(name) = lower.strip_prefix('-') {
                let (name, setting) = name.split_once(':').unwrap_or((name, ""));
                let valued = among(VALUED, name) || among("lit dest", name);
                let values = args.by_ref().take(usize::from(valued)).flat_map(|v| v.split(','));
                if setting != "false" {
                    parameters.named.push((name.into(), values.collect()));
                }
            } else {
                parameters.positional.extend(arg.split(',').filter(|item| !item.is_empty()));
            }
        }
        parameters
    }

    /// Whether one of `names` is given, in full or cut short.
    pub fn has(&self, names: &str) -> bool {
        self.named.iter().any(|(given, _)| starts_one_of(names, given))
    }

    pub fn values(&self, names: &str) -> Vec<&'a str> {
        let given = self.named.iter().filter(|(given, _)| starts_one_of(names, given));
        given.flat_map(|(_, values)| values.iter().copied()).collect()
    }

    pub fn paths(&self) -> Vec<&'a str> {
        [self.values("path literalpath filepath"), self.positional.clone()].concat()
    }
}

fn starts_one_of(names: &str, given: &str) -> bool {
    !given.is_empty() && names.split(' ').any(|name| name.starts_with(given))
}

/// `/s`, `/s/q`, `/a:h`, `/mir`.
fn is_switch(word: &str) -> bool {
    let is_name = |name: &str| {
        let name = name.split(':').next().unwrap_or_default();
        (name.len() == 1 && name != "*") || among("mir purge fs ad", name)
    };
    word.strip_prefix('/').is_some_and(|names| names.split('/').all(is_name))
}
