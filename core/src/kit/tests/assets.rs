use super::*;
use crate::{
    host::Host,
    kit::{
        assets::{ASSETS, ORIGIN, install, install_guide, uninstall_guide},
        documents,
        stamp::stamp,
    },
};

const LOOP: &str = ".agents/skills/p0g-loop/SKILL.md";
const GOAL: &str = ".agents/skills/goal/SKILL.md";
const RULE: &str = ".agents/rules/ballast.md";
const GONE: &str = ".agents/skills/gone/SKILL.md";

#[test]
fn every_asset_loads_under_its_own_name() {
    let scratch = Scratch::new();
    scratch.change(|changes| install(changes, Host::Antigravity));
    let findings = documents::check(&scratch.root, &[scratch.root.join(".agents")]);
    assert_eq!(problems(&findings), [""; 0]);
    for asset in ASSETS.iter().filter(|asset| asset.kind != layout::Kind::Rule) {
        assert!(asset.text().starts_with(&format!("---\nname: {}\n", asset.name)));
    }
}

#[test]
fn an_upgrade_replaces_only_what_nobody_edited() {
    let scratch = Scratch::new();
    scratch.change(|changes| install(changes, Host::Antigravity));
    let current = scratch.read(LOOP);
    scratch.write(LOOP, stamp("An earlier text.", ORIGIN));
    scratch.write(GONE, stamp("A skill of an earlier version.", ORIGIN));
    scratch.write(GOAL, scratch.read(GOAL) + "Mine.\n");
    scratch.write(RULE, format!("\u{feff}{}", scratch.read(RULE).replace('\n', "\r\n")));

    let changed = scratch.change(|changes| install(changes, Host::Antigravity));
    let wanted = [(LOOP, Action::Update), (GONE, Action::Remove), (GOAL, Action::Keep)];
    assert_eq!(changed, wanted.map(|(path, action)| (path.to_owned(), action)).into());
    assert_eq!(scratch.read(LOOP), current);
    assert!(scratch.read(GOAL).ends_with("Mine.\n"));
}

#[test]
fn the_users_own_files_outlast_install_and_uninstall() {
    let scratch = Scratch::holding(&[(GOAL, "Mine."), ("AGENTS.md", "Mine.")]);
    scratch.change(|changes| install(changes, Host::Antigravity).and(install_guide(changes)));
    scratch.change(|changes| {
        crate::kit::assets::uninstall(changes, Host::Antigravity);
        uninstall_guide(changes);
        Ok(())
    });
    assert_eq!(layout::files_under(&scratch.root.join(".agents")), ["skills/goal/SKILL.md"]);
    assert_eq!([scratch.read(GOAL), scratch.read("AGENTS.md")], ["Mine.", "Mine."]);
}
