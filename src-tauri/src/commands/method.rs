//! The runner, goals and the sample project.

use std::path::PathBuf;

use ballast_core::{
    kit,
    project::{AgentSettings, GoalStatus, Goals, NewStory, Order, RunOptions, RunnerStatus},
};

commands! {
    fn runner(call) -> RunnerStatus { call.project()?.runner() }
    fn agent_settings(call) -> AgentSettings { AgentSettings::read(call.env()) }
    fn save_agent_settings(call, settings: AgentSettings) -> () { settings.save(call.env()) }
    fn run_tasks(call, options: RunOptions) -> RunnerStatus {
        call.project()?.run_tasks(options, &call.progress)
    }
    fn order_runner(call, order: Order) -> RunnerStatus { call.project()?.order_runner(order) }

    fn goals(call) -> Goals { call.project()?.goals() }
    fn create_goal(call, title: String, stories: Vec<NewStory>) -> GoalStatus {
        call.workspace()?.create_goal(&title, &stories)
    }
    fn add_story(call, goal: String, story: NewStory) -> GoalStatus {
        call.workspace()?.add_story(Some(&goal), &story)
    }
    fn set_story(call, id: String, story: NewStory) -> GoalStatus {
        call.workspace()?.set_story(&id, Some(&story.title), story.check.as_deref())
    }
    fn remove_story(call, id: String) -> GoalStatus { call.workspace()?.remove_story(&id) }
    fn drop_goal(call, goal: String, reason: String) -> GoalStatus {
        call.workspace()?.drop_goal(&goal, &reason)
    }

    fn make_sample(call) -> PathBuf { kit::sample(call.env(), &call.progress) }
}
