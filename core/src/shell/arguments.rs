//! A command's arguments, parted into options and operands as most programs part them.

use super::among;

#[derive(Debug, Default)]
pub struct Arguments<'a> {
    /// Each option as written, with its value if it takes one.
    pub options: Vec<(&'a str, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    /// `valued` names, with spaces between, the options whose value is the next argument.
    pub fn new(args: &'a [String], valued: &str) -> Self {
        let (mut parted, mut rest) = Self::leading(args, valued);
        while let Some((operand, after)) = rest.split_first() {
            if args.len() > rest.len() && args[args.len() - rest.len() - 1] == "--" {
                parted.operands.extend(rest.iter().map(String::as_str));
                break;
            }
            parted.operands.push(operand);
            let more;
            (more, rest) = Self::leading(after, valued);
            parted.options.extend(more.options);
        }
        parted
    }

    /// The options before the first operand, and all that follows them.
    pub fn leading(mut args: &'a [String], valued: &str) -> (Self, &'a [String]) {
        let mut parted = Self::default();
        while let Some(option) = args.first().filter(|arg| arg.len() > 1 && arg.starts_with('-')) {
            args = &args[1..];
            let last_letter = option.get(option.len() - 1..).filter(|_| is_cluster(option));
            match option.split_once('=') {
                _ if option == "--" => break,
                Some((name, value)) => parted.options.push((name, Some(value))),
                None if among(valued, option)
                    || last_letter.is_some_and(|last| among(valued, &format!("-{last}"))) =>
                {
                    parted.options.push((option, args.first().map(String::as_str)));
                    args = args.get(1..).unwrap_or_default();
                }
                None => parted.options.push((option, None)),
            }
        }
        (parted, args)
    }

    /// Whether one of `names` is given. `-r` is also found in `-rf`.
    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(option, _)| {
            let in_cluster = |name: &str| name.len() == 2 && option.contains(&name[1..]);
            among(names, option) || (is_cluster(option) && names.split(' ').any(in_cluster))
        })
    }

    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).next()
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        let named = self.options.iter().filter(move |(option, _)| among(names, option));
        named.filter_map(|(_, value)| *value)
    }
}

/// Several one-letter options in one word. Longer words, such as `-destroy`, are names.
fn is_cluster(option: &str) -> bool {
    (3..=7).contains(&option.len()) && option.bytes().skip(1).all(|b| b.is_ascii_alphanumeric())
}
