//! The files that a command changes, and how.

use super::{Arguments, Command, Dialect, among, path, windows::Parameters};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A file goes, or all its content.
    Delete,
    /// A folder goes, with everything in it.
    DeleteTree,
    /// It gets new content, if it exists.
    Overwrite,
    /// It is made, added to or edited.
    Edit,
    MoveAway,
    /// Its owner or mode changes, and that of everything in it.
    Permissions,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Touch {
    pub effect: Effect,
    /// As the command has it. [`Command::resolve`] gives the path.
    pub word: String,
    /// If `word` is a folder, the effect is on this name in it.
    pub inside: Option<String>,
}

impl Command {
    pub fn touches(&self) -> Vec<Touch> {
        let mut touches = Touches(Vec::new());
        for output in &self.outputs {
            touches
                .add(if output.append { Effect::Edit } else { Effect::Overwrite }, [&*output.path]);
        }
        if !touches.windows(self) {
            touches.posix(self);
        }
        touches.0
    }

    /// The paths that come down a pipe.
    fn piped(&self) -> Vec<&str> {
        self.input.iter().flat_map(|input| input.lines()).collect()
    }
}

struct Touches(Vec<Touch>);

impl Touches {
    fn add<'a>(&mut self, effect: Effect, words: impl IntoIterator<Item = &'a str>) {
        let words = words.into_iter().filter(|word| !word.is_empty());
        self.0.extend(words.map(|word| Touch { effect, word: word.into(), inside: None }));
    }

    fn delete<'a>(&mut self, recursive: bool, words: impl IntoIterator<Item = &'a str>) {
        self.add(if recursive { Effect::DeleteTree } else { Effect::Delete }, words);
    }

    fn copy(&mut self, sources: &[&str], destination: &str, effect: Effect) {
        for source in sources {
            let inside = Some(path::name(source).into());
            match *source {
                "/dev/null" => self.add(Effect::Delete, [destination]),
                _ => self.0.push(Touch { effect, word: destination.into(), inside }),
            }
        }
    }

    fn posix(&mut self, command: &Command) {
        let parted = |valued| Arguments::new(&command.args, valued);
        let program = command.program.as_str();
        match program {
            "rm" | "grm" | "srm" | "unlink" => {
                let args = parted("");
                self.delete(args.has("-r -R --recursive"), args.operands);
            }
            "rimraf" | "del-cli" | "premove" => self.delete(true, parted("").operands),
            "shred" => self.delete(false, parted("-n -s --iterations --size").operands),
            "truncate" => {
                let args = parted("-s --size -r");
                let empties = args.value("-s --size").is_none_or(|size| size == "0");
                self.add(if empties { Effect::Delete } else { Effect::Overwrite }, args.operands);
            }
            "cp" | "mv" | "install" | "ln" => self.copy_or_move(program, parted("-t -m -o -g -S")),
            "tee" => {
                let args = parted("");
                self.add(
                    if args.has("-a --append") { Effect::Edit } else { Effect::Overwrite },
                    args.operands,
                );
            }
            "touch" => self.add(Effect::Edit, parted("-d -t -r").operands),
            "sed" | "gsed" | "perl" => {
                let args = parted("-e -f -E --expression");
                let in_place =
                    |(option, _): &(&str, _)| option.starts_with("-i") || option.starts_with("-pi");
                if args.has("-i --in-place") || args.options.iter().any(in_place) {
                    let script = usize::from(!args.has("-e -f -E --expression"));
                    self.add(
                        Effect::Edit,
                        args.operands.into_iter().filter(|w| !w.is_empty()).skip(script),
                    );
                }
            }
            "dd" => self.add(
                Effect::Overwrite,
                command.args.iter().filter_map(|arg| arg.strip_prefix("of=")),
            ),
            "ddrescue" => {
                self.add(Effect::Overwrite, parted("").operands.into_iter().skip(1).take(1))
            }
            "curl" | "pv" => {
                self.add(Effect::Overwrite, parted("-o --output").values("-o --output"))
            }
            "wget" => self.add(Effect::Overwrite, parted("-O").values("-O --output-document")),
            "chmod" | "chown" | "chgrp" | "setfacl" => {
                let args = parted("");
                if args.has("-R --recursive") {
                    self.add(Effect::Permissions, args.operands);
                }
            }
            "rsync" => self.rsync(parted("-e --exclude --include --filter -f --exclude-from")),
            "tar" if parted("").has("--remove-files") => {
                self.add(Effect::MoveAway, parted("-f -C").operands);
            }
            _ => {}
        }
    }

    fn copy_or_move(&mut self, program: &str, mut args: Arguments) {
        let named = args.value("-t --target-directory");
        let Some(destination) = named.or_else(|| args.operands.pop()) else { return };
        if program == "mv" {
            let effect =
                if destination == "/dev/null" { Effect::DeleteTree } else { Effect::MoveAway };
            self.add(effect, args.operands.iter().copied());
        }
        let keeps =
            args.has("-n --no-clobber -b --backup") || (program == "ln" && !args.has("-f --force"));
        self.copy(
            &args.operands,
            destination,
            if keeps { Effect::Edit } else { Effect::Overwrite },
        );
    }

    /// `--delete` empties the destination of whatever the source lacks.
    fn rsync(&mut self, args: Arguments) {
        let deletes = args.options.iter().any(|(option, _)| option.starts_with("--del"));
        let Some((destination, sources)) = args.operands.split_last() else { return };
        if !deletes
            || args.has("-n --dry-run")
            || (destination.contains(':') && path::drive(destination).is_none())
        {
            return;
        }
        for source in sources {
            let folder = if source.ends_with(['/', '.']) { "*" } else { path::name(source) };
            self.delete(true, [format!("{destination}/{folder}").as_str()]);
        }
    }

    /// False if the program is not one of PowerShell's or cmd.exe's.
    fn windows(&mut self, command: &Command) -> bool {
        if command.dialect == Dialect::Posix && !command.program.ends_with("-item") {
            // `npx del` is del-cli.
            if command.program == "del" {
                self.delete(true, Arguments::new(&command.args, "").operands);
            }
            return false;
        }
        let args = Parameters::of(command);
        let mut paths = args.paths();
        if paths.is_empty() {
            paths = command.piped();
        }
        match command.program.as_str() {
            _ if args.has("whatif") => {}
            "del" | "erase" if command.dialect == Dialect::Cmd || args.has("/s /q /f") => {
                for word in paths {
                    let (folder, name) =
                        word.split_at(word.rfind(['/', '\\']).map_or(0, |at| at + 1));
                    let below = args.has("/s") && name.contains('*');
                    let word = if below { format!("{folder}**/{name}") } else { word.into() };
                    self.delete(args.has("/s"), [word.as_str()]);
                }
            }
            "remove-item" | "ri" | "rm" | "del" | "erase" | "rd" | "rmdir" => {
                let recursive = args.has("recurse rf fr /s");
                let names = args.values("include filter");
                for word in paths.into_iter().filter(|word| !is_provider(word)) {
                    if names.is_empty() && (recursive || !among("rd rmdir", &command.program)) {
                        self.delete(recursive, [word]);
                    }
                    for name in names.iter().take(64) {
                        let folder = command.resolve(word.trim_end_matches('*'));
                        self.delete(recursive, [format!("{folder}/**/{name}").as_str()]);
                    }
                }
            }
            "clear-content" | "clc" => self.delete(false, paths),
            "set-content" | "out-file" | "add-content" | "new-item" | "ni" => {
                let keeps =
                    args.has("append") || among("add-content new-item ni", &command.program);
                self.add(
                    if keeps { Effect::Edit } else { Effect::Overwrite },
                    args.paths().into_iter().take(1),
                );
            }
            "move-item" | "move" | "copy-item" | "copy" => {
                let Some(destination) = args.values("destination").pop().or_else(|| paths.pop())
                else {
                    return true;
                };
                if command.program.starts_with("move") {
                    self.add(Effect::MoveAway, paths.iter().copied());
                }
                self.copy(&paths, destination, Effect::Overwrite);
            }
            "robocopy" if args.has("/mir /purge") && !args.has("/l") => {
                self.delete(true, paths.into_iter().skip(1).take(1));
            }
            "takeown" | "icacls" if args.has("/r /t") => self.add(Effect::Permissions, paths),
            _ => return false,
        }
        true
    }
}

/// `Env:NAME` and its kin are not files.
fn is_provider(word: &str) -> bool {
    word.split_once(':')
        .is_some_and(|(drive, _)| among("env alias function variable", &drive.to_lowercase()))
}
