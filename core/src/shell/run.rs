//! One command's effect on the walk: builtins change the shell, and shells, `xargs`, `find` and
//! their kin start further commands.

use super::{
    Arguments, Command, Dialect, Machine, Masked, UNKNOWN, among,
    exit::Fate,
    expand::LIST,
    output::{self, Find},
    path,
    walk::{Printed, Shell, Walk},
    wrappers,
};

const SSH_OPTIONS: &str = "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w";
const XARGS_OPTIONS: &str = "-I -n -P -L -d -s -E -a -j --max-args --max-procs --delimiter --jobs";

impl Walk<'_> {
    /// Follows `words` as a command, in the setting that `command` describes.
    pub(super) fn run(&mut self, mut command: Command, words: &[String], fate: Fate) -> Printed {
        let input = command.input.as_ref().map_or(0, String::len);
        if !self.spend(words.iter().map(|word| word.len() + 24).sum::<usize>() + input) {
            return None;
        }
        let written = words.first().map_or("", String::as_str);
        command.program = wrappers::program_name(written);
        command.args = words.get(1..).unwrap_or_default().to_vec();
        if let Some(inner) = wrappers::unwrap(&mut command) {
            command.via.push(command.program.clone());
            return self.deeper(|walk| walk.run(command, &inner, fate));
        }
        if let Some(body) = self.shell.functions.get_mut(written).and_then(Option::take) {
            self.set_parameters(&command.args);
            let printed = self.node(&body, fate, command.input.as_deref());
            self.shell.functions.insert(written.into(), Some(body));
            return printed;
        }
        command.multiplies = self.shell.functions.contains_key(written)
            && words.len() == 1
            && command.masked == Some(Masked::Background)
            && command.input.is_some();
        if written.contains('/')
            && let Some(script) = self.own_script(written)
        {
            return self.nested(&command, &script, Dialect::Posix, &command.args, fate);
        }
        if let Some(printed) = self.starter(&command, fate) {
            return printed;
        }
        self.builtin(&command);
        self.interpreted(&command, fate);
        let printed = output::of(&command, self);
        self.keep_written(&command, printed.as_deref());
        self.reading.commands.push(command);
        printed
    }

    /// Follows a program that is handed commands as text or as arguments.
    fn starter(&mut self, command: &Command, fate: Fate) -> Option<Printed> {
        let args = command.args.as_slice();
        let posix =
            |walk: &mut Self, text: &str| walk.nested(command, text, Dialect::Posix, &[], fate);
        Some(match command.program.as_str() {
            "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "fish" => self.shell(command, fate)?,
            "su" | "runuser" | "nix-shell" | "script" => {
                const TEXT: &str = "-c --command --run";
                posix(self, Arguments::new(args, TEXT).value(TEXT)?)
            }
            "tmux" => posix(self, args.last().filter(|last| last.contains(' '))?),
            "watch" => posix(self, &Arguments::leading(args, "-n --interval").1.join(" ")),
            "eval" | "invoke-expression" | "iex" if !args.is_empty() => {
                self.script(&args.join(" "), fate, None)
            }
            "source" | "." => self.script(&self.own_script(args.first()?)?, fate, None),
            "trap" if args.len() > 1 => {
                let fate = Fate { tested: true, ..fate.masked(Masked::Followed) };
                self.apart(|walk| walk.script(&args[0], fate, None))
            }
            "ssh" => {
                let rest = Arguments::leading(args, SSH_OPTIONS).1.get(1..)?;
                let text = Arguments::leading(rest, SSH_OPTIONS).1.join(" ");
                let text = Some(text).filter(|text| !text.is_empty()).or(command.input.clone())?;
                let cwd = self.start.home.into();
                let remote = Command { machine: Machine::Remote, cwd, ..command.clone() };
                self.nested(&remote, &text, Dialect::Posix, &[], fate)
            }
            "cmd" => {
                let at = args.iter().position(|arg| among("/c /k //c", &arg.to_lowercase()))?;
                self.nested(command, &windows_line(&args[at + 1..]), Dialect::Cmd, &[], fate)
            }
            "start" | "start-process" | "saps" if command.dialect != Dialect::Posix => {
                let own =
                    "/wait /b /min -wait -nonewwindow -filepath -argumentlist -args -verb runas";
                let words = args.iter().filter(|arg| !among(own, &arg.to_lowercase()));
                let line = words.map(|word| word.replace(',', " ")).collect::<Vec<_>>().join(" ");
                self.nested(command, &line, Dialect::Cmd, &[], fate)
            }
            "powershell" | "pwsh" => {
                let valued = "-ExecutionPolicy -executionpolicy -ep -WindowStyle -File -file";
                let text = windows_line(Arguments::leading(args, valued).1);
                let text = Some(text).filter(|text| !text.is_empty()).or(command.input.clone())?;
                self.nested(command, &text, Dialect::PowerShell, &[], fate)
            }
            "xargs" | "parallel" => self.xargs(command, fate)?,
            "find" | "fd" | "fdfind" => {
                let find = Find::of(command);
                self.reading.commands.push(command.clone());
                for words in &find.actions {
                    self.for_each(command, words, "{}", &find.found, fate);
                }
                Some(find.found.join("\n"))
            }
            "git" => {
                let at = args.windows(2).position(|pair| pair == ["submodule", "foreach"])?;
                posix(self, &Arguments::leading(&args[at + 2..], "").1.join(" "))
            }
            _ => return None,
        })
    }

    fn shell(&mut self, command: &Command, fate: Fate) -> Option<Printed> {
        let (own, rest) = Arguments::leading(&command.args, "-o -O --rcfile");
        let (text, parameters) = match rest.split_first() {
            _ if own.has("-n") => return None,
            Some((text, rest)) if own.has("-c") => {
                (text.clone(), rest.get(1..).unwrap_or_default())
            }
            Some((file, rest)) if !own.has("-s") && file != "-" => (self.own_script(file)?, rest),
            _ => (command.input.clone()?, rest),
        };
        if text.trim().chars().all(|c| c == UNKNOWN) && !text.trim().is_empty() {
            return None;
        }
        Some(self.nested(command, &text, Dialect::Posix, parameters, fate))
    }

    /// Follows `text` in a new shell that `command` starts.
    pub(super) fn nested(
        &mut self,
        command: &Command,
        text: &str,
        dialect: Dialect,
        parameters: &[String],
        fate: Fate,
    ) -> Printed {
        let fate = Fate { tested: false, ..fate.in_subshell(self.shell.exits_on_error) };
        let own = Arguments::leading(&command.args, "-o").0;
        self.apart(|walk| {
            let mut variables = std::mem::take(&mut walk.shell.variables);
            let settings = command.environment.iter().filter_map(|word| word.split_once('='));
            variables.extend(settings.map(|(name, value)| (name.into(), value.into())));
            walk.shell = Shell {
                cwd: command.cwd.clone(),
                variables,
                exits_on_error: own.has("-e"),
                pipefail: command.args.iter().any(|arg| arg == "pipefail"),
                dialect,
                machine: command.machine,
                via: command.via.iter().chain([&command.program]).cloned().collect(),
                outputs: command.outputs.clone(),
                ..Shell::default()
            };
            walk.set_parameters(parameters);
            walk.script(text, fate, command.input.as_deref().filter(|input| *input != text))
        })
    }

    fn xargs(&mut self, command: &Command, fate: Fate) -> Option<Printed> {
        let (own, rest) = Arguments::leading(&command.args, XARGS_OPTIONS);
        let (words, items) = match rest.iter().position(|word| word == ":::") {
            Some(at) => (&rest[..at], rest[at + 1..].to_vec()),
            None => {
                let input = command.input.clone().unwrap_or_else(|| UNKNOWN.into());
                let whole = own.has("-0 --null -d -I") || command.program == "parallel";
                let items = input.split(|c| c == '\n' || (c == ' ' && !whole));
                (rest, items.filter(|item| !item.is_empty()).map(String::from).collect())
            }
        };
        words.first()?;
        let attached = own.options.iter().find_map(|(option, _)| option.strip_prefix("-I"));
        let mark = own.value("-I").or(attached).filter(|mark| !mark.is_empty()).unwrap_or("{}");
        self.for_each(command, words, mark, &items, fate);
        Some(None)
    }

    /// Runs `words` on `items`: each in place of `mark`, or else all at the end.
    pub(super) fn for_each(
        &mut self,
        outer: &Command,
        words: &[String],
        mark: &str,
        items: &[String],
        fate: Fate,
    ) {
        let mut command = Command { input: None, args: Vec::new(), ..outer.clone() };
        command.via.push(outer.program.clone());
        if items.is_empty() || !words.iter().any(|word| word.contains(mark)) {
            self.deeper(|walk| walk.run(command, &[words, items].concat(), fate));
            return;
        }
        for item in items {
            let size =
                words.iter().map(|word| word.len() + word.matches(mark).count() * item.len());
            if !self.spend(size.sum()) {
                return;
            }
            let words: Vec<_> = words.iter().map(|word| word.replace(mark, item)).collect();
            self.deeper(|walk| walk.run(command.clone(), &words, fate));
        }
    }

    fn set_parameters(&mut self, values: &[String]) {
        let variables = &mut self.shell.variables;
        for number in 1..=9 {
            match values.get(number - 1) {
                Some(value) => variables.insert(number.to_string(), value.clone()),
                None => variables.remove(&number.to_string()),
            };
        }
        variables.insert("@".into(), values.join(&LIST.to_string()));
    }

    fn builtin(&mut self, command: &Command) {
        let shell = &mut self.shell;
        let args = || Arguments::new(&command.args, "-o -d -p -ErrorAction");
        match command.program.as_str() {
            "cd" | "pushd" | "chdir" | "set-location" | "sl" | "push-location" => {
                let windows = command.dialect != Dialect::Posix;
                let named =
                    args().operands.into_iter().find(|word| !windows || !among("/d /D", word));
                let folder = match named {
                    Some("-") => shell.earlier.last().cloned().unwrap_or_else(|| UNKNOWN.into()),
                    Some(folder) => command.resolve(folder),
                    None if windows => return,
                    None => self.start.home.into(),
                };
                let folder = if folder.len() > 4096 { UNKNOWN.into() } else { folder };
                shell.earlier.push(std::mem::replace(&mut shell.cwd, folder));
            }
            "popd" | "pop-location" => {
                shell.cwd = shell.earlier.pop().unwrap_or_else(|| shell.cwd.clone());
            }
            "set" => {
                for (at, arg) in command.args.iter().enumerate() {
                    let on = command.args[at.saturating_sub(1)].starts_with('-');
                    match arg.split_at_checked(1) {
                        _ if arg == "pipefail" => shell.pipefail = on,
                        _ if arg == "errexit" => shell.exits_on_error = on,
                        Some((sign @ ("-" | "+"), letters)) if letters.contains('e') => {
                            shell.exits_on_error = sign == "-";
                        }
                        _ => {}
                    }
                }
            }
            "read" => {
                let names = args().operands;
                let line = command.input.as_ref().filter(|_| names.len() == 1);
                for name in names {
                    shell.variables.insert(name.into(), line.cloned().unwrap_or(UNKNOWN.into()));
                }
            }
            "unset" => shell
                .variables
                .extend(command.args.iter().map(|name| (name.clone(), String::new()))),
            _ => {}
        }
    }

    /// What `file` holds, as far as the text tells.
    pub(super) fn content(&self, file: &str) -> String {
        let known = self.written.get(&path::resolve(&self.shell.cwd, file));
        known.cloned().unwrap_or_else(|| UNKNOWN.into())
    }

    /// A shell script that the text wrote earlier.
    fn own_script(&self, file: &str) -> Option<String> {
        let text = self.written.get(&path::resolve(&self.shell.cwd, file))?;
        let first = text.lines().next()?;
        (!first.starts_with("#!") || first.contains("sh")).then(|| text.clone())
    }

    fn keep_written(&mut self, command: &Command, printed: Option<&str>) {
        let Some(printed) = printed else { return };
        let redirected = command.outputs.iter().map(|output| (&output.path, output.append));
        let teed =
            command.args.iter().filter(|_| command.program == "tee").map(|file| (file, true));
        for (file, append) in redirected.chain(teed) {
            if self.spend(printed.len()) {
                let content = self.written.entry(command.resolve(file)).or_default();
                content.truncate(if append { content.len() } else { 0 });
                content.push_str(printed);
            }
        }
    }
}

impl Command {
    /// The path that `word` names for this command.
    pub fn resolve(&self, word: &str) -> String {
        match self.dialect {
            Dialect::Posix => path::resolve(&self.cwd, word),
            _ => path::resolve(&self.cwd, &word.replace('\\', "/")),
        }
    }
}

/// The line that cmd.exe or PowerShell receives when `words` follow its `/c` or `-Command`.
fn windows_line(words: &[String]) -> String {
    let spaced = |word: &String| words.len() > 1 && word.contains(' ');
    let written =
        words.iter().map(|word| if spaced(word) { format!("\"{word}\"") } else { word.clone() });
    written.collect::<Vec<_>>().join(" ")
}
