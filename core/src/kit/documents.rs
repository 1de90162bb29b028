//! Anybody's skills, personas, rules and workflows, checked for what makes a host skip them.

use std::{collections::BTreeSet, path::Path, sync::LazyLock};

use regex_lite::Regex;

use super::{
    assets,
    finding::{Check, Finding, Mend},
    frontmatter::{self, Field, Frontmatter},
    layout::{self, ANTIGRAVITY_FOLDERS, Kind},
};
use crate::base::text;

const SKILLS: Check = Check("skills");
const AGENTS: Check = Check("agents");
const RULES: Check = Check("rules");
const WORKFLOWS: Check = Check("workflows");
const PLACEHOLDERS: Check = Check("placeholders");

const MOST_BYTES: usize = 24_000;
const MOST_CHARACTERS_ONCE: usize = 12_000;
/// The host's 20,000 tokens for all rules, at four bytes a token.
const MOST_RULE_BYTES: usize = 80_000;

const PLAIN_RULES: [&str; 4] = ["AGENTS.md", "GEMINI.md", ".agents/AGENTS.md", ".agents/GEMINI.md"];

/// A problem and its fix.
type Flaw = (String, String);

fn flaw(problem: impl Into<String>, fix: impl Into<String>) -> Flaw {
    (problem.into(), fix.into())
}

/// `bases` are the folders that hold `skills/`, `agents/` and `rules/`: the workspace's, the
/// global one, and plugins.
pub fn check(root: &Path, bases: &[impl AsRef<Path>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (kind, check, noun) in [
        (Kind::Skill, SKILLS, "skill"),
        (Kind::Persona, AGENTS, "persona"),
        (Kind::Rule, RULES, "rule"),
    ] {
        let (mut problems, mut count, mut always_on) = (Vec::new(), 0, 0);
        for folder in bases.iter().map(|base| base.as_ref().join(kind.folder())) {
            let paths: BTreeSet<_> = layout::markdown_under(&folder).collect();
            for inside in paths.iter().filter(|inside| !is_attachment(kind, inside, &paths)) {
                let path = folder.join(inside);
                let flaws = match layout::read_text(&path) {
                    Ok(text) => flaws(kind, inside, &text.unwrap_or_default(), &mut always_on),
                    Err(error) => {
                        vec![flaw(format!("cannot be read. {error}"), "Mend or remove it.")]
                    }
                };
                let name = layout::shown(root, &path);
                problems.extend(
                    flaws.into_iter().map(|(p, fix)| check.warn(format!("{name} {p}."), fix)),
                );
                count += 1;
            }
        }
        if kind == Kind::Rule {
            problems.extend(plain_rules(root, always_on));
        }
        findings.extend(check.or_ok(problems, format!("{} in order.", text::count(count, noun))));
    }
    findings
}

/// A file that a skill or persona keeps beside it, which the host is not meant to load.
fn is_attachment(kind: Kind, inside: &str, all: &BTreeSet<String>) -> bool {
    let main = if kind == Kind::Skill { "SKILL.md" } else { "agent.md" };
    let owner = |folder: &str| {
        let owner = format!("{folder}/{main}");
        owner != inside && all.contains(&owner)
    };
    inside.rsplit('/').next() == Some("README.md")
        || (kind != Kind::Rule && super::changes::folders_of(inside).any(owner))
}

fn flaws(kind: Kind, inside: &str, text: &str, always_on: &mut usize) -> Vec<Flaw> {
    let placed = matches!(
        (kind, inside.split('/').collect::<Vec<_>>().as_slice()),
        (Kind::Skill, [_, "SKILL.md"]) | (Kind::Persona, [_] | [_, "agent.md"]) | (Kind::Rule, [_])
    );
    if !placed {
        return vec![flaw(
            "is not where Antigravity looks",
            format!("Move it to {}.", kind.path("<name>")),
        )];
    }
    let (block, body) = frontmatter::split(text);
    let fields = match block.map(Frontmatter::parse).transpose() {
        Ok(fields) => fields.unwrap_or_default(),
        Err(error) => {
            let problem = format!(
                "has frontmatter that is not YAML, near line {}",
                error.marker().line() + 1
            );
            return vec![flaw(
                problem,
                "Put quotes around a value that holds a colon or starts with * or [.",
            )];
        }
    };
    let (required, mut flaws): (&[&str], _) = match kind {
        Kind::Skill => (&["description"], skill_flaws(body)),
        Kind::Persona => (&["name", "description"], persona_flaws(&fields)),
        Kind::Rule => (&[], rule_flaws(&fields)),
    };
    for key in required.iter().filter(|key| fields.text(key).is_none()) {
        let fix = format!("Add `{key}: …` between two `---` lines at its top.");
        flaws.push(flaw(format!("has no {key} in its frontmatter, so it does not load"), fix));
    }
    if fields.text("trigger") == Some("always_on") {
        *always_on += text.len();
    }
    flaws.extend(size_flaw(kind, text));
    flaws
}

fn size_flaw(kind: Kind, text: &str) -> Option<Flaw> {
    let problem = if kind != Kind::Persona && text.len() > MOST_BYTES {
        format!("has {} bytes, and the limit is 24,000", text.len())
    } else if kind == Kind::Rule && text.chars().count() > MOST_CHARACTERS_ONCE {
        "has more than the 12,000 characters that older builds allow".to_owned()
    } else {
        return None;
    };
    Some(flaw(problem, "Shorten or split it."))
}

fn skill_flaws(body: &str) -> Vec<Flaw> {
    let problem = "uses $ARGUMENTS, which Antigravity does not fill in";
    let fix = "Say \"what the user asked for\" instead.";
    Vec::from_iter(body.contains("$ARGUMENTS").then(|| flaw(problem, fix)))
}

fn persona_flaws(fields: &Frontmatter) -> Vec<Flaw> {
    let tools = fields.get("tools").filter(|tools| **tools != Field::List).map(|_| {
        flaw("has `tools` that are not a list", "Remove `tools`: a wrong name can hang the agent.")
    });
    let model = fields.text("model").filter(|model| !["inherit", "flash", "pro"].contains(model));
    let model =
        model.map(|_| flaw("names a model that Antigravity lacks", "Use inherit, flash or pro."));
    tools.into_iter().chain(model).collect()
}

fn rule_flaws(fields: &Frontmatter) -> Vec<Flaw> {
    let needed = match fields.text("trigger") {
        Some("always_on" | "manual") => return Vec::new(),
        Some("model_decision") => "description",
        Some("glob") => "globs",
        _ => {
            let fix = "Add `trigger: always_on` (or model_decision, glob, manual) between two `---` lines at its top.";
            return vec![flaw("has no valid trigger, so it is ignored", fix)];
        }
    };
    let given = fields.text(needed).is_some() || fields.get(needed) == Some(&Field::List);
    let problem = format!("has a trigger that needs `{needed}`, so it is ignored");
    Vec::from_iter((!given).then(|| flaw(problem, format!("Add `{needed}` to its frontmatter."))))
}

fn plain_rules(root: &Path, mut always_on: usize) -> Vec<Finding> {
    let mut problems = Vec::new();
    for name in PLAIN_RULES {
        let Ok(Some(text)) = layout::read_text(&root.join(name)) else { continue };
        always_on += text.len();
        let oversized = size_flaw(Kind::Skill, &text);
        problems
            .extend(oversized.map(|(problem, fix)| RULES.warn(format!("{name} {problem}."), fix)));
    }
    if always_on > MOST_RULE_BYTES {
        let message = format!(
            "The always-on rules come to about {} tokens, and the limit is 20,000.",
            always_on / 4
        );
        problems
            .push(RULES.warn(message, "Shorten them, or give some the trigger model_decision."));
    }
    problems
}

/// Workflows, and personas in the misspelt `agent/`, that nothing loadable has replaced.
pub fn retired(root: &Path) -> Vec<Finding> {
    let mut problems = Vec::new();
    for (folder, paths) in super::convert::unconverted(root) {
        let message = format!(
            "Antigravity does not load {folder}/ (workflows are retired, and personas go in agents/): {}.",
            text::list(&paths, 3)
        );
        let fix = "`ballast convert` turns them into skills and personas.";
        problems.push(WORKFLOWS.warn(message, fix).mended_by(Mend::Convert));
    }
    WORKFLOWS.or_ok(problems, "No retired workflow is waiting to be converted.")
}

/// Template slots such as `{{PROJECT_NAME}}` that nobody filled in.
pub fn placeholders(root: &Path) -> Vec<Finding> {
    static SLOT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|[^$])(\{\{ ?[A-Z][A-Z0-9_]+ ?\}\})").expect("the pattern is tested")
    });
    let folders = ANTIGRAVITY_FOLDERS.into_iter().chain([".claude"]);
    let fixed =
        PLAIN_RULES.into_iter().chain(["CLAUDE.md", "INSTRUCTIONS.md", ".agents/hooks.json"]);
    let paths =
        fixed.map(str::to_owned).chain(folders.flat_map(|folder| assets::documents(root, folder)));
    let problems = paths.filter_map(|path| {
        let text = layout::read_text(&root.join(&path)).ok()??;
        let slot = SLOT.captures(&text)?.get(1)?.as_str().to_owned();
        Some(PLACEHOLDERS.warn(
            format!("{path} still holds the placeholder {slot}."),
            "Fill it in, or remove it.",
        ))
    });
    PLACEHOLDERS.or_ok(problems.collect(), "No template placeholder is left.")
}
