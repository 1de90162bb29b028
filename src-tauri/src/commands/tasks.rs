//! The task pane, and running checks.

use ballast_core::{
    plan::TaskId,
    project::{Decision, TaskDetail, Verified, VerifiedAll},
};

commands! {
    fn task(call, id: String) -> TaskDetail { call.workspace()?.task(&id) }
    fn held_up_by(call, task: String) -> Vec<TaskId> { call.workspace()?.held_up_by(&task) }
    fn decide_task(call, task: String, decision: Decision, note: String) -> () {
        call.project()?.decide(&task, decision, Some(&note))
    }

    fn unseen_checks(call, task: Option<String>) -> Vec<String> {
        call.project()?.unseen_checks(task.as_deref())
    }
    fn recheck(call, task: String, shown: Vec<String>) -> Verified {
        call.project()?.recheck(&task, &shown, &call.progress)
    }
    fn recheck_all(call, shown: Vec<String>) -> VerifiedAll {
        call.project()?.recheck_all(&shown, &call.progress)
    }
}
