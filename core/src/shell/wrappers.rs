//! Programs that only run another command, and how to find that command in their arguments.

use super::{Arguments, Command, Machine, among, path};

struct Wrapper {
    programs: &'static str,
    /// The subcommands under which it wraps; empty if it always does.
    subcommands: &'static str,
    /// Its options that take a value.
    valued: &'static str,
    /// How many operands of its own come before the command.
    operands: usize,
    machine: Machine,
}

const fn always(programs: &'static str, valued: &'static str) -> Wrapper {
    under(programs, "", valued)
}

const fn under(programs: &'static str, subcommands: &'static str, valued: &'static str) -> Wrapper {
    Wrapper { programs, subcommands, valued, operands: 0, machine: Machine::Local }
}

impl Wrapper {
    const fn after_operand(self) -> Self {
        Self { operands: 1, ..self }
    }

    const fn on(self, machine: Machine) -> Self {
        Self { machine, ..self }
    }
}

const CONTAINER_OPTIONS: &str = "-e --env --env-file -u --user -w --workdir -v --volume --mount -p \
    --publish --name --network --net --entrypoint --platform -l --label -f --file --project-name \
    --profile --index -m --memory --cpus --add-host -h --hostname --context -H --pull --restart \
    --cap-add --device --gpus --link --volumes-from --tmpfs --shm-size --project-directory";

const WRAPPERS: &[Wrapper] = &[
    always("sudo doas pkexec gsudo run0", "-u --user -g --group -h -p -C -D --chdir -r -t -T -U"),
    always("env cross-env", "-u --unset -C --chdir"),
    always("command builtin exec nohup setsid busybox unbuffer chronic caffeinate call", "-a"),
    always("time nice ionice stdbuf", "-n -c -f -o -e -i"),
    always("timeout gtimeout", "-s --signal -k --kill-after").after_operand(),
    always("flock taskset chrt", "-w --timeout -E").after_operand(),
    always("shx fakeroot winpty corepack proxychains torsocks systemd-inhibit", ""),
    always("strace ltrace sshpass systemd-run", "-o -p -u --unit"),
    always("gosu su-exec", "").after_operand(),
    always("xvfb-run", "-s --server-args -n --server-num -f -e"),
    always("dotenv env-cmd", "-e -f -c -v"),
    always("wsl", "-d --distribution -u --user --cd --unregister"),
    always("npx bunx pnpx uvx", "-p --package --from --with --python -w --workspace"),
    under("npm pnpm yarn bun", "exec dlx x", "-p --package --filter -F -C --dir --prefix -w"),
    under(
        "uv poetry pipenv pdm hatch rye pipx pixi",
        "run",
        "--with --python -p --project --directory --package --extra --group --env-file -e",
    ),
    under("conda mamba micromamba", "run", "-n --name -p --prefix"),
    under("bundle composer asdf mise rbenv pyenv fnm lerna", "exec", "--using --scope"),
    under("volta devbox", "run", "--node"),
    under("doppler op infisical dotenvx railway", "run", "-p -c -f -e --env --env-file --config"),
    under("direnv aws-vault", "exec", "").after_operand(),
    under("rustup", "run", "").after_operand(),
    under("docker podman nerdctl docker-compose podman-compose", "exec run", CONTAINER_OPTIONS)
        .after_operand()
        .on(Machine::Container),
    under("kubectl oc", "exec", "-n --namespace -c --container --context --kubeconfig")
        .after_operand()
        .on(Machine::Remote),
    under("heroku", "run", "-a --app -r --remote").on(Machine::Remote),
];

/// Takes one wrapper off `command`, and gives the words of what it runs.
pub fn unwrap(command: &mut Command) -> Option<Vec<String>> {
    if is_python(&command.program) {
        let (own, rest) = Arguments::leading(&command.args, "-W -X");
        return (own.has("-m") && !rest.is_empty()).then(|| rest.to_vec());
    }
    let wrapper = WRAPPERS.iter().find(|wrapper| among(wrapper.programs, &command.program))?;
    let (mut own, mut rest) = Arguments::leading(&command.args, wrapper.valued);
    let mut step = |accepts: &dyn Fn(&str) -> bool| {
        let (_, after) = rest.split_first().filter(|(first, _)| accepts(first))?;
        let more;
        (more, rest) = Arguments::leading(after, wrapper.valued);
        own.options.extend(more.options);
        Some(())
    };
    if !wrapper.subcommands.is_empty() {
        step(&|word| among("compose container tool", word));
        step(&|word| among(wrapper.subcommands, word))?;
    }
    for _ in 0..wrapper.operands {
        step(&|_| true)?;
    }
    let settings = rest.iter().take_while(|word| word.contains('=') || *word == "-").count();
    let (settings, rest) = rest.split_at(settings);
    if rest.is_empty() || (command.program == "command" && own.has("-v -V")) {
        return None;
    }
    let words = match command.program == "env" && own.has("-S") {
        true => rest.iter().flat_map(|word| word.split_whitespace()).map(String::from).collect(),
        false => rest.to_vec(),
    };
    if let Some(folder) = own.value("--chdir --directory --dir --cd -C") {
        command.cwd = path::resolve(&command.cwd, folder);
    }
    command.environment.extend_from_slice(settings);
    if command.machine == Machine::Local {
        let mounts = own.has("-v --volume --mount --volumes-from --device --privileged");
        let fresh = wrapper.machine == Machine::Container && !mounts && starts_container(command);
        command.machine = if fresh { Machine::Throwaway } else { wrapper.machine };
    }
    Some(words)
}

/// `docker run`, as opposed to `exec` and to a Compose service, which has volumes of its own.
fn starts_container(command: &Command) -> bool {
    !command.program.ends_with("compose") && command.args.first().is_some_and(|verb| verb == "run")
}

pub fn is_python(program: &str) -> bool {
    among("python py pypy", program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// `/usr/bin/Git.exe` is `git`, and `prisma@5` is `prisma`.
pub fn program_name(word: &str) -> String {
    let name = if word == "." { word } else { path::name(word) }.to_lowercase();
    let name = name.split_once('@').filter(|(name, _)| !name.is_empty()).map_or(&*name, |n| n.0);
    match name.rsplit_once('.') {
        Some((stem, "exe" | "cmd" | "com")) => stem.into(),
        _ => name.into(),
    }
}
