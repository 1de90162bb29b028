//! What a few commands print, so that `rm -rf $(mktemp -d)` and `find … | xargs rm` can be followed.
//! A list of files is given as globs: `**` is any depth, and `?*` is some names but not all.

use super::{
    Arguments, Command, Dialect, UNKNOWN, among, path,
    walk::{Printed, Walk},
};

/// Some of a folder's entries, chosen by something other than their names.
pub const SOME: &str = "?*";

pub(super) fn of(command: &Command, walk: &Walk) -> Printed {
    let args = Arguments::new(&command.args, "-p --tmpdir -n");
    let first = args.operands.first().copied();
    let input = || command.input.clone();
    Some(match command.program.as_str() {
        "echo" | "write-output" => {
            let words = command.args.iter().skip_while(|arg| among("-n -e -ne", arg));
            words.map(String::as_str).collect::<Vec<_>>().join(" ").replace("\\n", "\n") + "\n"
        }
        "printf" => printf(&command.args)?,
        "cat" if first.is_some_and(|file| file != "-") => walk.content(first?),
        "cat" | "tee" | "sort" | "uniq" | "tr" | "sort-object" => input()?,
        "grep" | "rg" | "egrep" if args.has("-l --files-with-matches") => {
            format!("{}/**/{SOME}", args.operands.get(1).unwrap_or(&"."))
        }
        "grep" | "egrep" | "head" | "tail" | "select-object" => narrowed(&input()?, SOME),
        "where-object" | "where" | "?" => match command.args.as_slice() {
            [field, test, name] if field.ends_with("Name") && among("-eq -like", test) => {
                narrowed(&input()?, name)
            }
            _ => narrowed(&input()?, SOME),
        },
        "pwd" | "get-location" => command.cwd.clone(),
        "whoami" => path::name(walk.start.home).into(),
        "date" | "get-date" | "uuidgen" | "seq" | "nproc" => "1".into(),
        "mktemp" | "new-temporaryfile" => match (args.value("-p --tmpdir"), first) {
            (None, Some(template)) if !args.has("-t --tmpdir") => template.into(),
            (folder, _) => format!("{}/tmp.XXXXXX", folder.unwrap_or(walk.start.temp)),
        },
        "realpath" | "readlink" | "resolve-path" => command.resolve(first?),
        "dirname" => {
            path::resolve(&command.resolve(first.filter(|path| !path.contains(UNKNOWN))?), "..")
        }
        "which" => first?.into(),
        "basename" => path::name(first?).into(),
        "join-path" => args.operands.join("/"),
        "git" if command.args == ["rev-parse", "--show-toplevel"] => walk.start.root.into(),
        "git" if first == Some("ls-files") && !args.has("-m --modified") => git_files(&args),
        "git" if first == Some("ls-files") || args.has("--name-only") => format!("**/{SOME}"),
        "ls" if command.dialect == Dialect::Posix => listing(&args.operands, "*", args.has("-d")),
        "get-childitem" | "gci" | "ls" | "dir" | "get-item" | "gi" => child_items(command),
        _ => return None,
    })
}

fn git_files(args: &Arguments<'_>) -> String {
    match &args.operands[1..] {
        // What is already deleted cannot be lost.
        _ if args.has("-d --deleted") => String::new(),
        [] => "**/*".into(),
        patterns => patterns.iter().map(|pattern| format!("{pattern}\n")).collect(),
    }
}

fn printf(args: &[String]) -> Option<String> {
    let (format, values) = args.split_first()?;
    let format = format.replace("\\n", "\n").replace("\\0", "\n");
    let pieces: Vec<_> = format.split("%s").collect();
    if pieces.len() == 1 || format.len() * values.len() > 1 << 20 {
        return Some(format);
    }
    let mut printed = String::new();
    for round in values.chunks(pieces.len() - 1) {
        for (at, piece) in pieces.iter().enumerate() {
            printed.extend([*piece, round.get(at).map_or("", String::as_str)]);
        }
    }
    Some(printed)
}

/// A filter leaves some of what a glob stands for.
fn narrowed(lines: &str, name: &str) -> String {
    let narrow = |line: &str| match line.strip_suffix('*') {
        Some(folder) if folder.is_empty() || folder.ends_with('/') => format!("{folder}{name}\n"),
        _ => format!("{line}\n"),
    };
    lines.lines().map(narrow).collect()
}

fn listing(places: &[&str], inside: &str, themselves: bool) -> String {
    let listed = |place: &&str| match themselves || place.contains('*') {
        true => format!("{place}\n"),
        false => format!("{place}/{inside}\n"),
    };
    if places.is_empty() { inside.into() } else { places.iter().map(listed).collect() }
}

fn child_items(command: &Command) -> String {
    let args = super::windows::Parameters::of(command);
    let depth = if args.has("recurse") { "**/" } else { "" };
    let mut names = args.values("filter include");
    if names.is_empty() {
        names.push(if args.has("exclude") { SOME } else { "*" });
    }
    let themselves = among("get-item gi", &command.program);
    let each = |name: &&str| listing(&args.paths(), &format!("{depth}{name}"), themselves) + "\n";
    names.iter().take(64).map(each).collect()
}

/// A `find` or `fd` command: what it finds, and the commands that it runs on that.
pub struct Find {
    pub found: Vec<String>,
    pub actions: Vec<Vec<String>>,
}

impl Find {
    pub fn of(command: &Command) -> Self {
        let (mut tests, mut actions) = (Vec::new(), Vec::new());
        let mut args = command.args.iter();
        while let Some(arg) = args.next() {
            if among("-exec -execdir -ok -x -X --exec --exec-batch", arg)
                && (arg.len() > 2 || command.program != "find")
            {
                let words = args.by_ref().take_while(|word| !among("; +", word));
                actions.push(words.cloned().collect());
            } else if arg == "-delete" {
                actions.push(["rm", "-r", "{}"].map(String::from).into());
            } else {
                tests.push(arg.clone());
            }
        }
        let (mut places, names) = if command.program == "find" { find(&tests) } else { fd(&tests) };
        if places.is_empty() {
            places.push(".");
        }
        let depth =
            if tests.windows(2).any(|pair| pair == ["-maxdepth", "1"]) { "" } else { "**/" };
        let within =
            |place| names.iter().take(64).map(move |name| format!("{place}/{depth}{name}"));
        Self { found: places.iter().flat_map(within).take(4096).collect(), actions }
    }
}

fn find(args: &[String]) -> (Vec<&str>, Vec<String>) {
    const NARROWING: &str = "-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -user \
        -group -perm -regex -iregex -inum -links -lname -samefile -xtype -nouser";
    let args = &args[args.iter().take_while(|arg| among("-L -H -P -E -x", arg)).count()..];
    let places = args.iter().take_while(|arg| !arg.starts_with(['-', '(', '!']));
    let places: Vec<_> = places.map(String::as_str).collect();
    let tests = &args[places.len()..];
    // What stands before `-prune -o` is what is left alone.
    let pruned = tests.windows(2).rposition(|pair| pair == ["-prune", "-o"]);
    let tests = &tests[pruned.map_or(0, |at| at + 2)..];
    let (mut names, mut narrowed) = (Vec::new(), false);
    for (at, test) in tests.iter().enumerate() {
        let negated = at > 0 && among("! -not", &tests[at - 1]);
        match (test.as_str(), tests.get(at + 1)) {
            // Nothing is lost with what is empty.
            ("-empty", _) if !negated => return (places, Vec::new()),
            (_, _) if negated => {}
            ("-name" | "-iname", Some(name)) => names.push(name.clone()),
            ("-path" | "-ipath" | "-wholename", Some(pattern)) => {
                names.push(pattern.trim_start_matches("*/").trim_start_matches("./").into());
            }
            ("-type", Some(kind)) => narrowed |= kind == "l",
            (test, _) => narrowed |= among(NARROWING, test),
        }
    }
    if names.is_empty() {
        names.push(if narrowed { SOME } else { "*" }.into());
    }
    (places, names)
}

fn fd(args: &[String]) -> (Vec<&str>, Vec<String>) {
    let args = Arguments::new(args, "-e --extension -t --type -d --max-depth -E --exclude");
    let name = match (args.value("-e --extension"), args.operands.first()) {
        (Some(extension), _) => format!("*.{extension}"),
        (None, None | Some(&"." | &"")) => "*".into(),
        (None, Some(pattern)) => pattern.replace(['^', '$', '\\'], ""),
    };
    (args.operands.get(1..).unwrap_or_default().to_vec(), vec![name])
}
