use serde_json::json;

use super::Scratch;
use crate::{
    Code,
    base::Progress,
    project::{Topic, Watch, Workspace, backups::Cause},
};

#[test]
fn a_new_plan_is_made_below_home_and_one_that_exists_is_kept() {
    let scratch = Scratch::new();
    let started = Workspace::start_plan(&scratch.env, " ~/code/bakery ").unwrap();
    assert_eq!(started.root, scratch.env.home.join("code/bakery"));
    assert_eq!(started.status().unwrap().plan.as_deref(), Some("prd.json"));

    scratch.write("prd.json", r#"{"tasks":[{"id":1,"title":"Mine"}]}"#);
    Workspace::start_plan(&scratch.env, scratch.root.to_str().unwrap()).unwrap();
    assert_eq!(scratch.read("prd.json"), r#"{"tasks":[{"id":1,"title":"Mine"}]}"#);
}

#[test]
fn no_plan_is_started_in_home_or_inside_another_project() {
    let scratch = Scratch::with_tasks(json!([]));
    let inner = scratch.root.join("inner");
    for typed in ["~", inner.to_str().unwrap()] {
        assert_eq!(Workspace::start_plan(&scratch.env, typed).unwrap_err().code, Code::Refused);
    }
    assert!(!inner.exists() && !scratch.env.home.join("prd.json").exists());
}

#[test]
fn a_watch_reports_a_snapshot_that_added_no_event() {
    let scratch = Scratch::with_tasks(json!([]));
    let mut watch = Watch::new(scratch.lead());
    watch.look();
    scratch.write("a.txt", "a");
    scratch.project().snapshot(Cause::AfterStep.into(), None, &Progress::default()).unwrap();
    assert!(watch.look().topics.contains(&Topic::Backups));
    assert!(!watch.look().topics.contains(&Topic::Backups));
}
