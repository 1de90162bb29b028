use super::*;

#[test]
fn each_revision_names_its_author() {
    let scratch = chain();
    set(&scratch.agent(), "1", json!({"title": "By receipt"}));
    in_call(&scratch, || scratch.rewrite_plan(|plan| plan["note"] = json!("In a call")));
    scratch.rewrite_plan(|plan| plan["note"] = json!("Between calls"));
    in_call(&scratch, || {
        let project = scratch.project();
        project.store.begin_writing("other", "call", project.now()).unwrap();
        scratch.rewrite_plan(|plan| plan["note"] = json!("While two write"));
    });
    use Author::{Agent, Lead, Unknown};
    assert_eq!(authors(&scratch), [Unknown, Lead, Agent, Agent, Lead]);
}

#[test]
fn every_revision_reads_back_byte_for_byte() {
    let scratch = chain();
    let mut texts = vec![scratch.read("prd.json")];
    for round in 0..70 {
        let id = (round % 3 + 1).to_string();
        set(&scratch.lead(), &id, json!({"title": "é".repeat(round * 7 % 90 + 1)}));
        texts.push(scratch.read("prd.json"));
    }
    let project = scratch.project();
    let revisions = project.plan_history(None, 100).unwrap();
    let kept = revisions.iter().rev().map(|it| project.plan_revision(it.id).unwrap().text);
    assert_eq!(kept.collect::<Vec<_>>(), texts);
}

#[test]
fn a_stale_writer_is_noticed_and_repair_keeps_what_it_meant_to_write() {
    for in_a_call in [true, false] {
        let scratch = chain();
        let mut stale = scratch.plan();
        set(&scratch.lead(), "2", json!({"title": "The lead's"}));
        stale["tasks"][0]["note"] = json!("The writer's");
        let write = || scratch.write_plan(&stale);
        if in_a_call {
            in_call(&scratch, write)
        } else {
            write()
        }

        assert!(scratch.project().plan_damage().unwrap().unwrap().reverted);
        assert!(scratch.agent().status().unwrap().warnings.concat().contains("stale copy"));
        scratch.project().restore_plan(None).unwrap();
        let tasks = &scratch.plan()["tasks"];
        assert_eq!([&tasks[0]["note"], &tasks[1]["title"]], ["The writer's", "The lead's"]);
        assert!(scratch.project().plan_damage().unwrap().is_none());
    }
}

#[test]
fn a_stale_writer_that_drops_the_leads_new_task_is_noticed() {
    let scratch = chain();
    let stale = scratch.plan();
    let fields = Patch { title: Some("Four".into()), ..Patch::default() };
    scratch.lead().edit_plan(&[Edit::AddTask { id: None, fields }]).unwrap();
    scratch.write_plan(&stale);
    scratch.project().restore_plan(None).unwrap();
    assert_eq!(scratch.plan()["tasks"][3]["title"], "Four");
}

#[test]
fn the_lead_may_take_back_by_hand_what_they_wrote_by_hand() {
    let scratch = chain();
    for title in ["Changed", "One"] {
        scratch.rewrite_plan(|plan| plan["tasks"][0]["title"] = json!(title));
        assert!(scratch.project().plan_damage().unwrap().is_none());
    }
}

#[test]
fn what_git_takes_back_is_no_damage() {
    for undo in ["checkout -q -- prd.json", "stash -q", "reset -q --hard"] {
        let scratch = chain();
        ["init -q", "add prd.json", "commit -qm plan"].iter().for_each(|step| git(&scratch, step));
        set(&scratch.lead(), "2", json!({"title": "The lead's"}));
        git(&scratch, undo);
        assert!(scratch.project().plan_damage().unwrap().is_none(), "{undo}");
        assert_eq!(authors(&scratch)[0], Author::Git, "{undo}");
    }
}

#[test]
fn a_branch_with_no_plan_is_no_damage() {
    let scratch = chain();
    let steps = [
        "init -q",
        "commit -qm empty --allow-empty",
        "branch bare",
        "add prd.json",
        "commit -qm plan",
        "checkout -q bare",
    ];
    steps.iter().for_each(|step| git(&scratch, step));
    assert!(scratch.project().plan_damage().unwrap().is_none());
    assert_eq!(scratch.agent().status().unwrap().plan, None);
}

#[test]
fn damage_stops_the_sandbox_until_it_is_restored_or_accepted() {
    let scratch = chain();
    in_call(&scratch, || scratch.write("prd.json", "{}"));
    assert_eq!(scratch.agent().next().unwrap_err().code, Code::PlanDamaged);
    let edit = [change("1", json!({"title": "Lost"}))];
    assert_eq!(scratch.lead().edit_plan(&edit).unwrap_err().code, Code::PlanDamaged);
    assert!(scratch.project().accept_plan().unwrap());
    assert!(scratch.agent().status().unwrap().tasks.is_empty());
}
