use std::{os::unix::fs::PermissionsExt, path::Path};

use super::*;
use crate::kit::binary::*;

/// A program that answers `--version` with `answer`. A child writes it: were it ever open in this
/// process, another test's fork could hold it busy.
pub fn program(path: &Path, answer: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let script = r#"rm -f "$0"; printf '#!/bin/sh\necho %s\n' "$1" > "$0"; chmod +x "$0""#;
    let made = std::process::Command::new("sh").args(["-c", script]).arg(path).arg(answer).status();
    assert!(made.unwrap().success());
}

#[test]
fn the_copy_is_made_once_and_outlives_its_source() {
    let Scratch { env, .. } = &Scratch::new();
    program(&env.cli, &format!("ballast {VERSION}"));
    refresh_cli(env).unwrap();
    assert_eq!(inspect(env), Installed::Missing);
    install(env).unwrap();
    assert_eq!(preview(env), Ok(None));
    fs::remove_file(&env.cli).unwrap();
    assert_eq!(fs::metadata(path(env)).unwrap().permissions().mode() & 0o777, 0o755);
}

#[test]
fn only_an_older_ballast_is_replaced() {
    for (answer, replaced, refused) in
        [("ballast 0.0.1", true, false), ("ballast 99.0.0", false, false), ("other 1", false, true)]
    {
        let Scratch { env, .. } = &Scratch::new();
        program(&env.cli, &format!("ballast {VERSION} "));
        program(&path(env), answer);
        assert_eq!(install(env).is_err(), refused);
        assert_eq!(!fs::read_to_string(path(env)).unwrap().contains(answer), replaced);
    }
}

#[test]
fn a_link_is_replaced_and_its_target_left_alone() {
    let Scratch { env, root, .. } = &Scratch::new();
    program(&env.cli, &format!("ballast {VERSION} "));
    program(&root.join("old"), "ballast 0.0.1");
    fs::create_dir_all(env.programs()).unwrap();
    std::os::unix::fs::symlink(root.join("old"), path(env)).unwrap();
    refresh_cli(env).unwrap();
    assert_eq!(inspect(env), Installed::Current);
    assert!(fs::read_to_string(root.join("old")).unwrap().contains("0.0.1"));
}

#[test]
fn the_login_path_is_what_the_shell_reports() {
    let Scratch { root, .. } = &Scratch::new();
    let shell = root.join("shell");
    program(&shell, "Welcome; echo PATH=/opt/tools:/bin; echo SHLVL=1");
    assert_eq!(login_path(shell.as_os_str()), Some("/opt/tools:/bin".into()));
}
