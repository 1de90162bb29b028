use super::*;

const SOURCE: &str = ".claude/commands/fix.md";
const TWIN: &str = ".agents/skills/fix/SKILL.md";

fn run(scratch: &Scratch, check: bool, force: bool) -> bool {
    convert(&scratch.env, &scratch.root, ConvertOptions { check, force }).unwrap().in_step
}

#[test]
fn every_kind_of_source_becomes_something_that_loads() {
    let scratch = Scratch::holding(&[
        (
            SOURCE,
            "---\ndescription: Fix: a \"bug\"\nargument-hint: [id] [why]\n---\nFix $ARGUMENTS as .claude/agents/qa.md says, not ~/.claude/agents/qa.md.",
        ),
        (".claude/commands/git/fix.md", "\u{feff}# Mend history\r\nSee !`git log`."),
        (".claude/commands/goal.md", "Mine."),
        (
            ".claude/agents/qa.md",
            "---\nname: qa\ndescription: Tests\ntools: Bash\nmodel: opus\n---\nTest.",
        ),
        (".agents/playbooks/Release Day.md", ""),
        (".agent/workflows/ship.md", "Ship."),
        (".agent/workflows/p0g-loop.md", "The old loop."),
        (".agent/workflows/README.md", "Our workflows."),
    ]);
    scratch.change(|changes| crate::kit::assets::install(changes, crate::host::Host::Claude));
    assert!(run(&scratch, false, false) && run(&scratch, true, false));

    let made: Vec<_> = crate::kit::assets::documents(&scratch.root, ".agents").collect();
    let skills = ["claude-commands-goal", "fix", "git-fix", "release-day", "ship"];
    let wanted = skills.map(|name| format!(".agents/skills/{name}/SKILL.md"));
    assert_eq!(made, [&wanted[..], &[".agents/agents/qa.md".to_owned()]].concat());
    let findings = crate::kit::documents::check(&scratch.root, &[scratch.root.join(".agents")]);
    assert_eq!(problems(&findings), [""; 0]);
    let twin = scratch.read(TWIN);
    assert!(twin.contains(r#"description: "Fix: a \"bug\"""#), "{twin}");
    assert!(twin.contains("as .agents/agents/qa.md says, not ~/.claude/agents/qa.md"), "{twin}");
}

#[test]
fn drift_is_seen_in_both_directions_and_an_edit_is_kept() {
    let scratch = Scratch::holding(&[(SOURCE, "One.")]);
    assert!(!run(&scratch, true, false) && !scratch.has(TWIN));
    run(&scratch, false, false);

    scratch.write(SOURCE, "Two.");
    assert!(!run(&scratch, true, false) && run(&scratch, false, false));

    scratch.write(TWIN, scratch.read(TWIN) + "Mine.");
    assert!(!run(&scratch, true, false) && !run(&scratch, false, false));
    assert!(scratch.read(TWIN).ends_with("Mine."));
    assert!(run(&scratch, false, true));

    fs::remove_file(scratch.root.join(SOURCE)).unwrap();
    assert!(!run(&scratch, true, false) && run(&scratch, false, false));
    assert!(!scratch.has(TWIN));
}

#[test]
fn deleting_a_converted_workflow_does_not_lose_its_skill() {
    let scratch = Scratch::holding(&[(".agent/workflows/fix.md", "Fix.")]);
    run(&scratch, false, false);
    fs::remove_file(scratch.root.join(".agent/workflows/fix.md")).unwrap();
    assert!(run(&scratch, false, false) && run(&scratch, true, false));
    assert!(scratch.read(TWIN).ends_with("Fix.\n"));
}
