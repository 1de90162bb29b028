//! The programs whose success says something about the code.

use super::{checks::CheckKind, words::listed};
use CheckKind::{Build, Lint, Test, Types, Verify};

/// `programs` is a check when it has one of the words in `needs`, or always when there are none.
struct Rule {
    kind: CheckKind,
    programs: &'static str,
    needs: &'static str,
}

const fn rule(kind: CheckKind, programs: &'static str, needs: &'static str) -> Rule {
    Rule { kind, programs, needs }
}

/// The first that fits decides.
const RULES: &[Rule] = &[
    rule(Verify, "ballast", "verify"),
    rule(
        Test,
        "pytest|py.test|unittest|doctest|nose2|tox|nox|behave|jest|vitest|mocha|ava|tap|jasmine|\
         rspec|cucumber|phpunit|pest|ctest|bats|prove|busted|invoke-pester",
        "",
    ),
    rule(Test, "cargo|cross", "test|t|nextest|bench|miri|llvm-cov|tarpaulin"),
    rule(
        Test,
        "go|dotnet|swift|zig|dart|flutter|mix|deno|bun|stack|cabal|lein|sbt|bazel|bazelisk|meson|\
         playwright|ng|rails|rake|artisan|manage.py|django-admin|hatch|forge|hardhat|xcodebuild|\
         react-scripts|dune|gleam|crystal|helm",
        "test|spec|runtest",
    ),
    rule(Test, "node|tsx", "--test"),
    rule(Test, "cypress|coverage", "run"),
    rule(Test, "karma", "start"),
    rule(
        Types,
        "tsc|tsgo|vue-tsc|svelte-check|mypy|pyright|basedpyright|pyre|pytype|phpstan|psalm",
        "",
    ),
    rule(Types, "cargo|deno|ty|pyrefly|flow|astro", "check|c"),
    rule(Types, "dart|flutter", "analyze"),
    rule(
        Lint,
        "eslint|oxlint|stylelint|htmlhint|html-validate|flake8|pyflakes|pylint|bandit|shellcheck|\
         hadolint|yamllint|actionlint|golangci-lint|staticcheck|rubocop|swiftlint|ktlint|luacheck|\
         clang-tidy|cppcheck|phpcs|tflint|xmllint|py_compile|compileall|invoke-scriptanalyzer",
        "",
    ),
    rule(Lint, "cargo|go|mix", "clippy|vet|credo|dialyzer"),
    rule(Lint, "ruff|biome|deno|ng|next|helm|sqlfluff|buf|manage.py", "check|lint|ci"),
    rule(
        Lint,
        "prettier|black|isort|rustfmt|cargo|node|mix",
        "--check|--check-only|--check-formatted",
    ),
    rule(Lint, "pre-commit", "run"),
    rule(Lint, "terraform|tofu|prisma", "validate"),
    rule(Lint, "php", "-l"),
    rule(Lint, "ruby|perl", "-c"),
    rule(Lint, "sh|bash|zsh", "-n"),
    rule(
        Build,
        "gcc|g++|cc|c++|clang|clang++|rustc|javac|kotlinc|swiftc|ghc|msbuild|ninja|webpack|rollup|\
         esbuild|tsup|sphinx-build|build",
        "",
    ),
    rule(Build, "cargo|go|dotnet|swift|zig", "build|b|run|r"),
    rule(
        Build,
        "vite|next|nuxt|astro|ng|parcel|react-scripts|tauri|bun|docker|podman|flutter|dart|mix|stack|\
         cabal|sbt|bazel|bazelisk|meson|dune|gleam|forge|hardhat|xcodebuild|mkdocs|uv|poetry|hatch",
        "build|compile",
    ),
    rule(Build, "cmake", "--build"),
];

/// Programs that run the project's own scripts and targets, which are judged by their names.
const RUNNERS: &str = "npm|pnpm|yarn|bun|deno|make|gmake|just|task|mise|turbo|nx|lerna|composer|\
    rake|invoke|poe|pdm|hatch|mvn|mvnw|gradle|gradlew";

/// What a runner does itself. Its operands are packages or files, whatever they are called.
const CHORES: &str = "i|install|add|remove|rm|uninstall|update|upgrade|up|init|create|info|view|why|\
    ls|list|link|require|help|fmt|config|search|audit|outdated|publish|version";

/// Parts of a script's name.
const NAMES: &[(CheckKind, &str)] = &[
    (
        Test,
        "test|tests|unittest|unittests|runtests|spec|specs|e2e|smoke|coverage|pytest|jest|vitest",
    ),
    (Types, "typecheck|types|tsc|mypy"),
    (Lint, "lint|eslint|clippy|vet|validate"),
    (Test, "check|checks|verify|ci|qa"),
    (Build, "build|compile|assemble*|package|all"),
];
const OTHER_SCRIPTS: &str =
    "clean|setup|install|watch|seed|generate|gen|create|make|add|remove|fix";

/// With one of these a tool checks nothing, or passes whatever it finds.
const IDLE_FLAGS: &str = "--version|-V|--help|-h|--dry-run|--collect-only|--co|--list|--listTests|\
    --list-tests|--init|--showConfig|--print-config|--exit-zero|--just-print|--fixtures";

/// Flags whose value is no subcommand.
const VALUED_FLAGS: &str =
    "-C|-p|-w|-f|-m|--prefix|--filter|--workspace|--cwd|--dir|--manifest-path";

/// Programs and scripts that run until they are stopped.
const SERVERS: &str =
    "vite|nodemon|uvicorn|gunicorn|http.server|http-server|live-server|serve|watchexec";
const SERVING: &str =
    "dev|dev:*|start|serve|server|runserver|preview|watch|--watch|--watchAll|storybook";

pub(super) fn serves(program: &str, args: &[String]) -> bool {
    let named = program != "ballast" && args.iter().any(|arg| listed(SERVING, arg));
    named || (listed(SERVERS, program) && kind(program, args).is_none())
}

pub(super) fn kind(program: &str, args: &[String]) -> Option<CheckKind> {
    let program = program.trim_end_matches(".bat");
    let operands = operands(args);
    let has = |needs: &str| {
        let leading = if program == "ballast" { 2 } else { 1 };
        let flags = args.iter().filter(|arg| arg.starts_with('-')).map(String::as_str);
        operands.iter().copied().take(leading).chain(flags).any(|word| listed(needs, word))
    };
    if program == "ballast" && operands.first().is_some_and(|word| !listed("verify|goal", word)) {
        return None;
    }
    let fits =
        |rule: &&Rule| listed(rule.programs, program) && (rule.needs.is_empty() || has(rule.needs));
    RULES.iter().find(fits).map(|rule| rule.kind).or_else(|| target(program, &operands))
}

fn target(program: &str, operands: &[&str]) -> Option<CheckKind> {
    match (program, operands) {
        _ if !listed(RUNNERS, program) => None,
        ("make" | "gmake", []) | ("mvn" | "mvnw", [.., "install"]) => Some(Build),
        ("npm", ["t", ..]) => Some(Test),
        ("npm", ["ci", ..]) => None,
        (_, [first, ..]) if listed(CHORES, first) => None,
        _ => operands.iter().find_map(|name| named(name)),
    }
}

/// The kind of check that a script called `name` is: `test:unit`, `run_tests.sh`.
pub(super) fn named(name: &str) -> Option<CheckKind> {
    let name = name.to_ascii_lowercase();
    let parts = || name.split(|c: char| !c.is_ascii_alphanumeric());
    let kind = NAMES.iter().find(|(_, names)| parts().any(|part| listed(names, part)))?.0;
    let fixes_lint = kind == Lint && name.ends_with("fix");
    (fixes_lint || !parts().any(|part| listed(OTHER_SCRIPTS, part))).then_some(kind)
}

/// The flag that keeps a check from checking.
pub(super) fn idle_flag<'a>(program: &str, args: &'a [String]) -> Option<&'a str> {
    args.iter().map(String::as_str).find(|arg| {
        listed(IDLE_FLAGS, arg)
            || (program == "make" && listed("-n|-i|-q", arg))
            || (args.len() == 1 && *arg == "-v" && !listed("pytest|unittest|py.test", program))
    })
}

/// The arguments that are neither flags nor their values.
pub(super) fn operands(args: &[String]) -> Vec<&str> {
    let mut operands = Vec::new();
    let mut args = args.iter().map(String::as_str);
    while let Some(arg) = args.next() {
        if listed(VALUED_FLAGS, arg) && args.len() > 1 {
            args.next();
        } else if !arg.starts_with(['-', '+']) && !arg.contains('=') {
            operands.push(arg);
        }
    }
    operands
}
