//! Projects, the overview and the inbox.

use std::path::PathBuf;

use ballast_core::{
    kit,
    project::{
        Decision, InboxItem, KnownProject, PlanDamage, Presence, Recent, SharedInbox, Status,
        Workspace,
    },
    store::RequestId,
};

use crate::opening::{self, FirstScreen};

commands! {
    fn first_screen(call) -> FirstScreen { opening::first_screen(&call.app) }
    fn finish_opening(call) -> () {
        opening::finish(&call.app);
        Ok(())
    }
    fn open_project(call, folder: PathBuf) -> PathBuf { call.open(&folder) }
    fn new_plan(call, folder: String) -> PathBuf { Ok(Workspace::start_plan(call.env(), &folder)?.root) }
    fn choose_folder(call, title: String) -> Option<PathBuf> {
        Ok(call.file_dialog(&title).blocking_pick_folder().and_then(|folder| folder.into_path().ok()))
    }
    fn projects(call) -> Vec<KnownProject> {
        Ok(Workspace::known(call.env()).iter().map(Workspace::describe).collect())
    }
    fn cancel(call, job: String) -> () {
        call.shared().jobs.cancel(&job);
        Ok(())
    }

    fn status(call) -> Status { kit::best_status(&call.workspace()?) }
    fn presence(call) -> Presence { call.project()?.presence() }
    fn recent(call) -> Recent { call.project()?.recent() }
    fn mark_seen(call) -> () { call.project()?.mark_seen() }

    fn plan_damage(call) -> Option<PlanDamage> { call.project()?.plan_damage() }
    fn repair_plan(call) -> () { call.project()?.restore_plan(None).map(drop) }
    fn accept_plan(call) -> bool { call.project()?.accept_plan() }

    fn inbox(call) -> SharedInbox { Ok(SharedInbox::read(call.env())) }
    fn approve(call, id: RequestId, note: String) -> InboxItem {
        call.project()?.approve(id, Some(&note))
    }
    fn reject(call, id: RequestId, note: String) -> InboxItem {
        call.project()?.reject(id, Some(&note))
    }
    fn always_allow(call, id: RequestId, note: String) -> InboxItem {
        call.project()?.always_allow(id, Some(&note))
    }
    fn skip_task(call, task: String) -> () { call.project()?.decide(&task, Decision::Skip, None) }
}
