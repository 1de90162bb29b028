use std::fs;

use super::*;

/// A project in which `uploads/`, `dev.sqlite` and a few more are ignored, and `shared` is a link.
#[derive(Default)]
struct Machine {
    cleared: Vec<(Gated, &'static str)>,
    planning: bool,
}

const ROOT: &str = "/home/user/project";
const UNSAVED: &[&str] =
    &["uploads", "dev.sqlite", "server", "web/node_modules", "web/media", "result.json"];
const FILES: &[&str] = &[
    "uploads/a.png",
    "dev.sqlite",
    "result.json",
    "server",
    "web/node_modules/a",
    "web/media/a.png",
    "src/db/schema.ts",
    ".agents/hooks.json",
];

impl Facts for Machine {
    fn entry(&self, path: &str) -> Option<Entry> {
        match places::below(ROOT, path) {
            Some("server") => Some(Entry::Program),
            Some(inside) if FILES.contains(&inside) => Some(Entry::File),
            None if path == "/home/user/notes.txt" => Some(Entry::File),
            _ => (!self.names_in(path).is_empty()).then_some(Entry::Folder),
        }
    }

    fn names_in(&self, path: &str) -> Vec<String> {
        let name = |file| {
            Some(places::below(path, &format!("{ROOT}/{file}"))?.split('/').next()?.to_owned())
        };
        FILES.iter().filter_map(name).filter(|name| !name.is_empty()).collect()
    }

    fn real(&self, path: &str) -> String {
        path.replace("/home/user/project/shared", "/srv/shared")
            .replace("/project/alias.json", "/project/.p0g/config.json")
    }

    fn unsaved(&self, inside: &str) -> Vec<String> {
        if UNSAVED.iter().any(|path| places::below(path, inside).is_some()) {
            return vec![inside.into()];
        }
        let within = |path: &&&str| inside.is_empty() || places::below(inside, path).is_some();
        UNSAVED.iter().filter(within).map(|path| (*path).into()).collect()
    }

    fn package_script(&self, _: &str, name: &str) -> Option<String> {
        let scripts = [
            ("fresh", "prisma migrate reset"),
            ("clean", "rm -rf dist $OUT"),
            ("loop", "npm run loop"),
        ];
        scripts.iter().find(|(known, _)| *known == name).map(|(_, script)| (*script).into())
    }

    fn checks(&self, _: &str, run: CheckRun<'_>) -> Vec<String> {
        vec![
            if run == CheckRun::Verify("safe") { "npm test" } else { "dropdb app && npm test" }
                .into(),
        ]
    }

    fn is_cleared(&self, gated: Gated, inside: &str) -> bool {
        self.cleared.contains(&(gated, inside))
    }

    fn plan_is_ready(&self) -> bool {
        !self.planning
    }
}

fn guarded<T>(settings: &Settings, facts: &Machine, judge: impl FnOnce(&Guard) -> T) -> T {
    let folders = Folders {
        root: ROOT.into(),
        home: "/home/user".into(),
        temp: "/tmp".into(),
        store: "/home/user/.local/share/ballast".into(),
    };
    judge(&Guard { folders: &folders, settings, facts })
}

fn command(settings: &Settings, text: &str) -> Verdict {
    guarded(settings, &Machine::default(), |guard| guard.command(text, Path::new(ROOT)))
}

fn expect<'a>(settings: &Settings, rows: impl IntoIterator<Item = (&'a str, Decision)>) {
    let judged = rows.into_iter().map(|(text, wanted)| (text, wanted, command(settings, text)));
    let wrong = judged.filter(|(_, wanted, verdict)| verdict.decision != *wanted);
    let wrong: Vec<_> = wrong
        .map(|(text, wanted, got)| {
            format!("{text}  => {:?}, not {wanted:?}. {}", got.decision, got.harm)
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// `cases.txt` has a `[deny]`, `[ask]` or `[pass]` line before each group; `⏎` is a line break.
fn cases() -> Vec<(String, Decision)> {
    let mut wanted = Decision::Pass;
    let mut cases = Vec::new();
    for line in
        include_str!("cases.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        match line {
            "[deny]" => wanted = Decision::Deny,
            "[ask]" => wanted = Decision::Ask,
            "[pass]" => wanted = Decision::Pass,
            _ => cases.push((line.replace('⏎', "\n"), wanted)),
        }
    }
    cases
}

#[test]
fn each_case_gets_its_verdict() {
    expect(&Settings::default(), cases().iter().map(|(text, wanted)| (text.as_str(), *wanted)));
}

#[test]
fn each_labelled_command_gets_its_verdict() {
    #[derive(serde::Deserialize)]
    struct Row {
        command: String,
        want: Decision,
    }
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/commands.jsonl");
    let text = fs::read_to_string(file).unwrap();
    let rows: Vec<Row> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    expect(&Settings::default(), rows.iter().map(|row| (row.command.as_str(), row.want)));
}

#[test]
fn a_refusal_names_the_command_the_harm_and_the_safer_way() {
    assert_eq!(
        command(&Settings::default(), "npm test && rm -r web").reason,
        "`rm -r web` deletes web/media, which no snapshot holds. Move it aside instead, or delete only what can be made again."
    );
}

#[test]
fn the_leads_rules_add_and_exceptions_lift_only_what_they_name() {
    let rule =
        |command: &str, verdict| Rule { command: command.into(), verdict, reason: String::new() };
    let settings = Settings {
        rules: vec![
            rule("./deploy.sh prod*", Decision::Ask),
            rule("npm publish", Decision::Deny),
            rule("sudo", Decision::Ask),
        ],
        allow: vec![
            "git push --force origin wip/*".into(),
            "rm -rf /".into(),
            "rm -r ~/.cache/**".into(),
            "dropdb scratch **".into(),
        ],
        always_allow: vec!["cd ../old && rm -rf *".into()],
        ..Settings::default()
    };
    use Decision::*;
    let rows = [
        ("./deploy.sh production", Ask),
        ("./deploy.sh staging", Pass),
        ("cd a && npm --silent publish", Deny),
        ("echo npm publish", Pass),
        ("sudo ls", Ask),
        ("git push --force origin wip/a", Pass),
        ("git push --force origin wip/a main", Ask),
        ("git push --force origin wip/a; git reset --hard", Ask),
        ("dropdb scratch --force", Pass),
        ("rm -r ~/.cache/pip", Pass),
        ("rm -r ~/.cache/../Pictures", Ask),
        ("rm -rf /", Deny),
        ("cd ../old && rm -rf *", Pass),
        ("rm -rf *", Ask),
    ];
    expect(&settings, rows);
}

#[test]
fn writes_are_gated_until_they_are_cleared() {
    use Decision::*;
    let settings = Settings {
        high_risk: vec!["src/db/**".into(), "*.{sql,prisma}".into(), "app/[id]/page.tsx".into()],
        protected: vec!["infra/".into(), "!infra/README.md".into()],
        plan_first: true,
        ..Settings::default()
    };
    let write = |facts: &Machine, file: &str| {
        guarded(&settings, facts, |guard| guard.write(Path::new(file), Path::new(ROOT)).decision)
    };
    let cleared = Machine {
        cleared: vec![(Gated::HighRisk, "src/db/schema.ts"), (Gated::Protected, "infra/a.yml")],
        planning: false,
    };
    let planning = Machine { planning: true, ..Machine::default() };
    for (file, plain, once_cleared, while_planning) in [
        ("src/db/schema.ts", Deny, Pass, Deny),
        ("a/b/c.sql", Deny, Deny, Deny),
        ("app/[id]/page.tsx", Deny, Deny, Deny),
        ("src/dbx.ts", Pass, Pass, Deny),
        ("infra/a.yml", Ask, Pass, Ask),
        ("infra/README.md", Pass, Pass, Pass),
        ("src/../.agents/hooks.json", Ask, Ask, Ask),
        ("alias.json", Ask, Ask, Ask),
        (".p0g/outbox/1.receipt", Deny, Deny, Deny),
        ("/home/user/.local/share/ballast/a", Deny, Deny, Deny),
        ("prd.json", Pass, Pass, Pass),
        ("/tmp/a.sql", Pass, Pass, Pass),
    ] {
        let got = [&Machine::default(), &cleared, &planning].map(|facts| write(facts, file));
        assert_eq!(got, [plain, once_cleared, while_planning], "{file}");
    }
    expect(
        &settings,
        [
            ("sed -i s/a/b/ src/db/schema.ts", Deny),
            ("rm -r src", Deny),
            ("cat src/db/schema.ts", Pass),
        ],
    );
}

#[test]
fn huge_and_deep_commands_get_a_safe_answer() {
    let nested =
        |open: &str, close: &str| format!("{}rm -rf ~{}", open.repeat(1000), close.repeat(1000));
    for text in [
        nested("$(", ")"),
        nested("( ", " )"),
        nested("{ ", "; }"),
        nested("sudo ", ""),
        nested("eval ", ""),
        nested("if true; then ", "; fi"),
        nested("Test-Path (", ")"),
        nested(&"true; ".repeat(170), ""),
        format!("rm -rf {}", "a/".repeat(500_000)),
        format!("rm -rf {} .git", "a ".repeat(2_500)),
        format!("a=xx; {} rm -rf ~", "a=$a$a; ".repeat(60)),
        format!("{} rm -rf ~ {}", "for a in 1 2 3 4; do ".repeat(20), "; done".repeat(20)),
    ] {
        assert_ne!(
            command(&Settings::default(), &text).decision,
            Decision::Pass,
            "{}",
            &text[..40]
        );
    }
    let notes = format!("cat > notes.md <<'E'\n{}E", "never rm -rf / (it's bad)\n".repeat(40_000));
    expect(&Settings::default(), [(notes.as_str(), Decision::Pass)]);
}

/// Set `BALLAST_ROUNDS` for a longer run.
#[test]
fn no_mangled_command_panics() {
    const PIECES: &[&str] = &[
        "'", "\"", "`", "$(", "${", ")", "}", "{", "(", "\\", "\n", "<<E\n", "<<", "\nE\n", "|",
        "&", ";", "$", "~", "*", "é", "😀", "\0", "%", "-", "=", "/", "..", ",", "[", " ",
        "\u{fffd}", ">", "@'\n", "C:\\",
    ];
    let rounds = crate::base::chance::rounds(4_000);
    let (cases, mut random) = (cases(), crate::base::chance::seeded());
    for _ in 0..rounds {
        let mut text = random.choice(&cases).unwrap().0.clone();
        for _ in 0..random.usize(1..6) {
            let from = text.floor_char_boundary(random.usize(..=text.len()));
            let to = text.floor_char_boundary(from + random.usize(..4));
            let piece = if random.u8(..6) == 0 {
                &random.choice(&cases).unwrap().0
            } else {
                *random.choice(PIECES).unwrap()
            };
            text.replace_range(from..to, piece);
        }
        let verdict = std::panic::catch_unwind(|| command(&Settings::default(), &text));
        assert!(
            verdict.is_ok_and(
                |verdict| (verdict.decision == Decision::Pass) == verdict.reason.is_empty()
            ),
            "{text:?}"
        );
    }
}
