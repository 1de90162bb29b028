//! The notation of rules: `volume rm|prune --force !--dry`.
//!
//! A term is words parted by `|`, each of which may hold `*`; case is ignored. Plain terms are the
//! command's first operands, in order, and `**` passes over any number of them. A term that starts
//! with `-` is an option, anywhere. A term after `!` must match no argument.

use crate::shell::{self, Arguments, Command, Start};

pub fn matches(terms: &str, command: &Command) -> bool {
    let args = &command.args;
    let mut plain = Vec::new();
    for term in terms.split_ascii_whitespace() {
        match term.strip_prefix('!') {
            Some(term) if given(term, args) => return false,
            None if term.starts_with('-') && !given(term, args) => return false,
            None if !term.starts_with('-') => plain.push(term),
            _ => {}
        }
    }
    // `reached[n]`: the arguments so far can be the first `n` terms.
    let mut reached = vec![false; plain.len() + 1];
    reached[0] = true;
    for (at, arg) in args.iter().enumerate().filter(|(_, arg)| !arg.starts_with('-')) {
        // Which options take a value is not known, so a word after an option may be either.
        let optional = at > 0 && args[at - 1].starts_with('-') && !args[at - 1].contains('=');
        let mut next = vec![false; reached.len()];
        for n in 0..plain.len() {
            if reached[n] && plain[n] == "**" {
                (reached[n + 1], next[n]) = (true, true);
            } else if reached[n] {
                next[n] |= optional;
                next[n + 1] |= any_of(plain[n], arg);
            }
        }
        next[plain.len()] |= reached[plain.len()];
        reached = next;
    }
    reached[plain.len()] || (plain.last() == Some(&"**") && reached[plain.len() - 1])
}

fn given(term: &str, args: &[String]) -> bool {
    let named = |arg: &String| {
        any_of(term, arg) || arg.split_once('=').is_some_and(|(name, _)| any_of(term, name))
    };
    let letter =
        |one: &str| one.len() == 2 && one.starts_with('-') && Arguments::new(args, "").has(one);
    args.iter().any(named) || term.split('|').any(letter)
}

fn any_of(term: &str, arg: &str) -> bool {
    term.split('|').any(|one| word(one, arg))
}

/// Whether `text` is `pattern`, in which `*` is any text.
pub fn word(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern.eq_ignore_ascii_case(text);
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let text = text.to_ascii_lowercase();
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.is_some_and(|between| {
        middle.split('*').try_fold(between, |text, piece| Some(text.split_once(piece)?.1)).is_some()
    })
}

/// Whether the command is `allowed`, word for word and with no word more.
pub fn is_exactly(allowed: &str, command: &Command, start: Start) -> bool {
    let same = |pattern: &String, arg: &String| {
        pattern == arg
            || (pattern.contains('*')
                && !arg.split('/').any(|name| name == "..")
                && word(&pattern.to_ascii_lowercase(), arg))
    };
    let Some(wanted) = shell::read(allowed, start).commands.pop() else { return false };
    let open = wanted.args.last().is_some_and(|last| last == "**");
    let patterns = &wanted.args[..wanted.args.len() - usize::from(open)];
    wanted.program == command.program
        && (command.args.len() == patterns.len() || (open && command.args.len() > patterns.len()))
        && patterns.iter().zip(&command.args).all(|(pattern, arg)| same(pattern, arg))
}
