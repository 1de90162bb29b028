use serde_json::{Value, json};

use super::*;

const GLOBAL: &str = "../.gemini/config/mcp_config.json";
const APPLY: McpOptions = McpOptions { apply: true, force: false };

fn with_servers(servers: &Value) -> Scratch {
    Scratch::holding(&[(".agents/mcp_config.json", &json!({"mcpServers": servers}).to_string())])
}

fn sync(scratch: &Scratch, options: McpOptions) -> McpSync {
    sync_mcp(&scratch.env, &scratch.root, options).unwrap()
}

#[test]
fn a_merge_keeps_comments_and_namesakes_and_backs_up_each_time() {
    let scratch = with_servers(&json!({"old": {"command": "ours"}, "new": {"command": "new"}}));
    let before = "{\n  // mine\n  \"mcpServers\": {\n    \"old\": {\"command\": \"theirs\"} // too\n  }\n}\n";
    scratch.write(GLOBAL, before);
    assert!(!sync(&scratch, McpOptions::default()).written);
    assert_eq!(scratch.read(GLOBAL), before);

    let first = sync(&scratch, APPLY).backup.unwrap();
    let merged = scratch.read(GLOBAL);
    assert!(["// mine", "// too", "theirs", "\"new\""].iter().all(|part| merged.contains(part)));
    assert_eq!(sync(&scratch, APPLY).backup, None);

    let second = sync(&scratch, McpOptions { force: true, ..APPLY }).backup.unwrap();
    assert!(!scratch.read(GLOBAL).contains("theirs"));
    assert_eq!([scratch.read(&first), scratch.read(&second)], [before, &merged]);
}

#[test]
fn a_fault_or_a_placeholder_blocks_the_merge() {
    let env = |value: &str| json!({"command": "x", "env": {"KEY": value}});
    for server in [
        env("YOUR_API_KEY"),
        env("your-github-token-here"),
        env("<token>"),
        env("{{TOKEN}}"),
        env("changeme"),
        env("ghp_xxxxxxxx"),
        json!({"command": "x", "args": ["--key", "REPLACE_ME"]}),
        json!({"serverUrl": "https://a.example", "headers": {"Authorization": "Bearer YOUR_TOKEN"}}),
        json!({"httpUrl": "https://a.example"}),
        json!({"serverUrl": "https://a.example", "type": "sse"}),
        json!({"command": "x", "args": "-y"}),
        json!("x"),
    ] {
        let scratch = with_servers(&json!({"a": server}));
        assert_eq!(sync(&scratch, APPLY).problems.len(), 1, "{server}");
        assert!(!scratch.has(GLOBAL));
    }
}

#[test]
fn no_secret_is_printed_whatever_it_is_called() {
    let scratch = with_servers(&json!({
        "a": {"command": "npx", "env": {"X": "hunter2"},
              "args": ["-y", "pkg", "--key", "hunter2", "--auth=hunter2", "X_Y=hunter2", "pg://u:hunter2@db"]},
        "b": {"serverUrl": "https://a.example/mcp?k=hunter2", "headers": {"X-Id": "hunter2"},
              "oauth": {"clientSecret": "hunter2"}},
    }));
    let report = sync(&scratch, McpOptions::default());
    assert_eq!(report.problems, []);
    assert!(!serde_json::to_string(&report).unwrap().contains("hunter2"), "{}", report.merged);
    assert_eq!(report.merged["mcpServers"]["a"]["args"][1], "pkg");
}

#[cfg(unix)]
#[test]
fn a_new_file_is_private_and_an_old_one_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = with_servers(&json!({"a": {"command": "x"}}));
    let mode = || fs::metadata(scratch.root.join(GLOBAL)).unwrap().permissions().mode() & 0o777;
    sync(&scratch, APPLY);
    assert_eq!(mode(), 0o600);
    scratch.write(GLOBAL, "{}");
    fs::set_permissions(scratch.root.join(GLOBAL), fs::Permissions::from_mode(0o640)).unwrap();
    assert!(sync(&scratch, APPLY).written);
    assert_eq!(mode(), 0o640);
}
