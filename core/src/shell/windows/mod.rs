//! Reads PowerShell and cmd.exe into the `syntax` tree: commands, pipes, chains, variables and
//! blocks. Expressions are only searched for the commands in them.

mod parameters;
mod parser;

pub use parameters::Parameters;
pub use parser::parse;

use super::{Dialect, among, heredoc, path};

const VERBS: &str = "get set new remove clear copy move rename test write select where foreach \
    invoke start stop format out push pop join resolve initialize add restart expand compress \
    import export sort measure unregister disable reset";
const NOUNS: &str = "item childitem location content path host output object string disk volume \
    partition process service expression webrequest restmethod file null table list archive \
    itemproperty computer recyclebin command module date psdrive azresourcegroup";
const CMD_ONLY: &str = "rd del erase xcopy robocopy diskpart findstr";

/// The language that `text` is written in. Only words outside quotes are asked.
pub fn dialect(text: &str) -> Dialect {
    let code = heredoc::lift(text).0;
    let mut found = Dialect::Posix;
    for statement in unquoted(&code).split([';', '\n', '|', '&', '(', '{']) {
        let lower = statement.to_ascii_lowercase();
        let mut words = lower.split_ascii_whitespace();
        let Some(first) = words.next() else { continue };
        let cmdlet = first.trim_end_matches([')', '}']).split_once('-');
        let assigns = first.starts_with('$') && words.clone().next() == Some("=");
        if cmdlet.is_some_and(|(verb, noun)| among(VERBS, verb) && among(NOUNS, noun))
            || assigns
            || lower.contains("$env:")
            || first.starts_with("[system.io.")
            || first.starts_with("[io.")
            || words.clone().any(|word| is_parameter_of_alias(first, word))
        {
            return Dialect::PowerShell;
        }
        if among("cmd cmd.exe powershell powershell.exe", first) {
            // Agents on Windows start these from PowerShell.
            found = Dialect::PowerShell;
        } else if among(CMD_ONLY, first)
            || (among("rmdir dir if for", first)
                && words.clone().any(|w| among("/s /q /b /d /r /f exist", w)))
            || words.any(is_windows_path)
        {
            let switches = lower.contains(" /") || lower.contains('%');
            found = if switches || !code.contains(['$', ';']) {
                Dialect::Cmd
            } else {
                Dialect::PowerShell
            };
        }
    }
    found
}

/// `-Recurse` or `-Force` after one of PowerShell's aliases. They may be cut short, but a POSIX
/// program's own `-r` and `-f` say nothing.
fn is_parameter_of_alias(program: &str, word: &str) -> bool {
    let shortest = match program {
        "ri" | "gci" | "del" | "erase" | "rd" | "rmdir" => 2,
        "rm" | "ls" | "dir" => 3,
        _ => return false,
    };
    word.len() >= shortest && ["-recurse", "-force"].iter().any(|name| name.starts_with(word))
}

fn is_windows_path(word: &str) -> bool {
    let named = |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || c == '.');
    (path::drive(word).is_some() && word[2..].starts_with('\\'))
        || word.strip_prefix(".\\").is_some_and(|rest| rest.len() > 2 && named(rest))
        || word.starts_with("..\\")
        || word.starts_with("%userprofile%")
}

/// `text` without its comments and without what stands between quotes.
fn unquoted(text: &str) -> String {
    let mut plain = String::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '\'' => drop(chars.find(|c| *c == '\'')),
            '"' => {
                let mut escaped = false;
                chars.find(|&c| {
                    let closes = c == '"' && !escaped;
                    escaped = c == '\\' && !escaped;
                    closes
                });
            }
            '#' if plain.is_empty() || plain.ends_with(char::is_whitespace) => {
                plain.extend(chars.find(|c| *c == '\n'));
            }
            _ => plain.push(c),
        }
    }
    plain
}
