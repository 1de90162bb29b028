use super::*;
use crate::kit::documents::*;

const DESCRIBED: &str = "---\nname: a\ndescription: b\n---\n";

fn checked(files: &[(&str, &str)]) -> Vec<Finding> {
    let Scratch { root, .. } = &Scratch::holding(files);
    [check(root, &[root.join(".agents")]), retired(root), placeholders(root)].concat()
}

#[test]
fn each_reason_for_skipping_a_file_is_named() {
    let long = format!("---\ntrigger: manual\n---\n{}", "x".repeat(24_000));
    for (path, text, word) in [
        (".agents/skills/a/SKILL.md", "# A", "no description"),
        (".agents/skills/a/SKILL.md", "---\ndescription: a: b\n---\n", "not YAML"),
        (".agents/skills/a/SKILL.md", "---\ndescription: a\n---\n$ARGUMENTS", "$ARGUMENTS"),
        (".agents/skills/qa/a/SKILL.md", DESCRIBED, "not where"),
        (".agents/skills/a.md", DESCRIBED, "not where"),
        (".agents/agents/a.md", "---\ndescription: b\n---\n", "no name"),
        (".agents/agents/a.md", "---\nname: a\ndescription: b\ntools: Read, Bash\n---\n", "tools"),
        (".agents/agents/a.md", "---\nname: a\ndescription: b\nmodel: opus\n---\n", "model"),
        (".agents/rules/a.md", "Be good.", "trigger"),
        (".agents/rules/a.md", "---\ntrigger: glob\n---\n", "globs"),
        (".agents/rules/a.md", "---\ntrigger: model_decision\n---\n", "description"),
        (".agents/rules/a.md", &long, "24,000"),
        (".agents/rules/more/a.md", "---\ntrigger: manual\n---\n", "not where"),
        (".agent/workflows/ship.md", "Ship it.", "retired"),
        (".agents/agent/a.md", DESCRIBED, "agents/"),
        ("AGENTS.md", "# {{PROJECT_NAME}}", "{{PROJECT_NAME}}"),
    ] {
        let findings = checked(&[(path, text)]);
        assert!(matches!(problems(&findings)[..], [one] if one.contains(word)), "{findings:?}");
    }
}

#[test]
fn sound_files_and_their_attachments_pass() {
    let findings = checked(&[
        (
            ".agents/skills/a/SKILL.md",
            "\u{feff}---\r\ndescription: b\r\n---\r\n${{ CI }} {{ name }}",
        ),
        (".agents/skills/a/references/more.md", "More."),
        (".agents/skills/README.md", "Our skills."),
        (".agents/agents/b/agent.md", DESCRIBED),
        (".agents/rules/c.md", "---\ntrigger: glob\nglobs: ['*.ts']\n---\n"),
    ]);
    assert_eq!(problems(&findings), [""; 0]);
}
