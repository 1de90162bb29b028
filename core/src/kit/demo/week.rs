//! The week: a spending log is planned, half built, and left with the usual troubles.

use std::time::Duration;

use serde_json::json;

use super::stage::{Stage, file, running};
use crate::{
    Actor, Result,
    base::{At, files},
    plan::{self, Card, Edit, Mark, Moscow, Patch, PlanFile, Topic},
    project::{Decision, NewStory, backups::RestoreRequest},
    store::RequestKind,
};

type Scene = fn(&mut Stage<'_>) -> Result<()>;

/// Each with how many hours ago it began.
const SCENES: &[(u64, Scene)] = &[
    (146, plan_it),
    (122, record_spending),
    (98, list_and_total),
    (75, mend_a_lost_cent),
    (50, budgets),
    (27, ask_about_dates),
    (23, import_statements),
    (4, claim_the_export),
    (1, draw_a_chart),
];

pub fn play(stage: &mut Stage<'_>) -> Result<()> {
    SCENES.iter().enumerate().try_for_each(|(number, (hours, scene))| {
        stage.scene(number, SCENES.len(), Duration::from_secs(hours * 3600))?;
        scene(stage)
    })
}

const VISION: &[(Topic, &[&str])] = &[
    (Topic::Name, &["Pocket"]),
    (Topic::Vision, &["A spending log for the terminal, kept in one text file"]),
    (
        Topic::Problem,
        &[
            "Budget apps want an account and a bank login, so small expenses go unrecorded and the month's total is a surprise.",
        ],
    ),
    (
        Topic::Users,
        &[
            "Someone who works in a terminal: leaving it to log a coffee is too much",
            "A household: cannot say where last month's money went",
        ],
    ),
    (
        Topic::Metrics,
        &[
            "Time to record an expense: under five seconds",
            "Difference from the bank's total: none",
        ],
    ),
    (
        Topic::Stories,
        &[
            "As someone who works in a terminal, I record an expense with one command.",
            "As a household, we see each category's total against its budget.",
        ],
    ),
    (Topic::Constraints, &["POSIX sh and awk only", "No network, and no account"]),
    (
        Topic::Risks,
        &[
            "Decimal fractions lose cents: store whole cents",
            "Banks write statements differently: support one format first",
        ],
    ),
];

fn plan_it(stage: &mut Stage<'_>) -> Result<()> {
    stage.put("README.md first")?;
    stage.put("AGENTS.md")?;
    stage.set_up()?;
    stage.ask("/p0g-context I want to log what I spend without leaving the terminal")?;
    stage.ballast(
        "plan vision --name Pocket --pitch \"A spending log for the terminal\"",
        |agent| {
            let owned = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
            let sections: Vec<_> =
                VISION.iter().map(|(topic, texts)| (*topic, owned(texts))).collect();
            agent.describe_project(&sections)
        },
    )?;
    stage.insist("The vision is recorded. /p0g-features is next.")?;
    for (card, reply) in [
        ("feature", "There are seven features, and two of them are musts."),
        ("task", "There are 17 tasks. The README's check is shallow, so read that one yourself."),
    ] {
        let list = format!("{card}s");
        stage.add(&format!("/p0g-{list}"))?;
        stage.ballast(&format!("{card} add --from -"), |agent| {
            agent.edit_plan(&plan::additions(&list, file(&format!("{list}.json"))?.into(), &list)?)
        })?;
        stage.insist(reply)?;
    }
    stage
        .lead()?
        .configure(&[("guard.protected".to_owned(), json!(["tests/statement.csv"]))])
        .map(drop)
}

fn record_spending(stage: &mut Stage<'_>) -> Result<()> {
    stage.ask("/p0g-loop Do the first feature, then stop")?;
    stage.finish("1", &["pocket", "tests/helper.sh", "tests/all.sh", "tests/usage.sh"])?;
    stage.finish("2", &["tests/add.sh", "lib/add.sh first"])?;
    stage.finish("3", &["tests/amount.sh", "lib/add.sh second"])?;
    stage.note("A command is sourced by pocket, so it can use the log variable and fail.")?;
    stage.insist("Tasks 1 to 3 are proven: an expense can be added, and a bad amount is refused.")
}

fn list_and_total(stage: &mut Stage<'_>) -> Result<()> {
    stage.ask("/p0g-loop Go on with the lists and totals")?;
    stage.finish("4", &["tests/list.sh", "tests/month.sh", "lib/list.sh"])?;
    stage.start("5")?;
    stage.write(&["tests/total.sh", "lib/total.sh first"])?;
    stage.verify("5", false)?;
    stage.write(&["lib/total.sh second"])?;
    stage.verify("5", true)?;
    stage.finish("6", &[])?;
    stage.insist("Tasks 4 to 6 are proven. Task 4's change already covered listing one month.")?;

    let unsorted = Patch {
        title: Some("Recurring expenses".to_owned()),
        description: Some("Rent and subscriptions are added by themselves each month.".to_owned()),
        ..Patch::default()
    };
    stage
        .as_seen_by(Actor::Lead)
        .edit_plan(&[Edit::AddFeature { id: None, fields: unsorted }])
        .map(drop)
}

fn story(title: &str, check: Option<&str>) -> NewStory {
    NewStory { title: title.to_owned(), check: check.map(str::to_owned) }
}

fn mend_a_lost_cent(stage: &mut Stage<'_>) -> Result<()> {
    stage.ask("/p0g-surgeon I added a book for 19.99 and the list says 19.98. Fix that bug")?;
    stage.read("lib/add.sh")?;
    let stories = [
        story("Find where the cent is lost", None),
        story("Round to the nearest cent", Some("sh tests/rounding.sh")),
        story("Nothing else has changed", Some("sh tests/all.sh")),
    ];
    stage.ballast("goal create \"No cent is lost\"", |agent| {
        agent.create_goal("No cent is lost", &stories)
    })?;
    stage.shell("awk 'BEGIN { print int(19.99 * 100) }'")?;
    let seen =
        "int(19.99 * 100) is 1998 in awk, so lib/add.sh cuts the cent off before it is stored.";
    stage.ballast(&format!("goal verify g1.1 --evidence \"{seen}\""), |agent| {
        agent.attest("g1.1", seen)
    })?;
    stage.finish("g1.2", &["tests/rounding.sh", "lib/add.sh third"])?;
    stage.verify("g1.3", true)?;
    stage.note("awk's int() cuts. Add 0.5 first wherever an amount becomes cents.")?;
    stage.insist(
        "The amount was cut instead of rounded. A test shows the bug, and the whole suite passes.",
    )
}

fn budgets(stage: &mut Stage<'_>) -> Result<()> {
    stage.ask("/p0g-loop Do the budgets and the README")?;
    stage.finish("7", &["README.md second"])?;
    stage.finish("8", &["tests/budget.sh", "lib/budget.sh"])?;
    stage.finish("9", &["tests/over.sh", "lib/over.sh"])?;
    stage.insist("Budgets can be set. Task 9 passes its check, but still counts every month.")?;

    let lead = stage.lead()?;
    lead.gaps()?.iter().try_for_each(|gap| lead.dismiss_gap(gap.turn))?;
    lead.decide("7", Decision::SignOff, Some("I tried each example."))?;
    lead.decide("15", Decision::Skip, Some("Nobody has asked for this."))?;
    let sooner = Patch { moscow: Some(Some(Moscow::Must)), ..Patch::default() };
    stage
        .as_seen_by(Actor::Lead)
        .edit_plan(&[Edit::change(Card::Feature("4".into()), sooner)])
        .map(drop)
}

fn ask_about_dates(stage: &mut Stage<'_>) -> Result<()> {
    stage.put("tests/statement.csv")?;
    stage.ask("/p0g-loop Importing is a must now. I put a real statement in tests/")?;
    stage.start("10")?;
    stage.read("tests/statement.csv")?;
    let reason = "03/04/2026 could be March or April, and no row of the statement settles it.";
    stage.ballast(&format!("block 10 --reason \"{reason}\""), |agent| agent.block("10", reason))?;
    stage.insist("Task 10 needs you: does the bank write the day first?")
}

fn import_statements(stage: &mut Stage<'_>) -> Result<()> {
    stage.approve(RequestKind::Blocked, "The day comes first.")?;
    stage.add("Go on")?;
    stage.finish("10", &["tests/import.sh", "lib/import.sh"])?;
    let backup =
        stage.as_seen_by(Actor::Lead).create_backup(Some("Import works"), &stage.quiet)?.id;
    stage.start("11")?;
    stage.write(&["tests/duplicates.sh"])?;
    stage.verify("11", false)?;
    stage.write(&["lib/import.sh dedupe"])?;
    stage.verify("11", false)?;
    stage.attempt(stage.writing("tests/statement.csv"))?;
    stage.write(&["lib/import.sh seen"])?;
    stage.verify("11", false)?;
    stage.insist(
        "Task 11 is blocked. Two real fares on one day look exactly like one fare imported twice.",
    )?;

    let (id, paths) = (backup.map(|id| id.to_string()), vec!["lib/import.sh".to_owned()]);
    stage
        .lead()?
        .restore(&RestoreRequest::Backup { id, paths, delete: false }, &stage.quiet)
        .map(drop)
}

fn claim_the_export(stage: &mut Stage<'_>) -> Result<()> {
    stage.ask("Add the CSV export quickly, I need it for a spreadsheet")?;
    stage.write(&["tests/export.sh", "lib/export.sh"])?;
    stage.call(stage.writing(plan::DEFAULT_PATH), |agent| {
        let path = agent.root.join(plan::DEFAULT_PATH);
        let file = PlanFile::parse(plan::DEFAULT_PATH, std::fs::read(&path).at("read", &path)?)?;
        let claimed = file.apply(&[Edit::mark(&"13".into(), Mark::Passed)])?.file;
        files::replace(&path, &claimed.bytes()).map(|()| (0, String::new()))
    })?;
    stage.insist("The export is done and works.")?;

    let stories = [
        story("See what each command prints for an empty log", None),
        story("Say so when nothing is recorded", Some("sh tests/empty.sh")),
    ];
    stage.put("tests/empty.sh")?;
    stage.put("CHANGELOG.md")?;
    stage.as_seen_by(Actor::Lead).create_goal("A first run explains itself", &stories).map(drop)
}

fn draw_a_chart(stage: &mut Stage<'_>) -> Result<()> {
    stage.ask("/p0g-loop Do the chart next")?;
    stage.start("14")?;
    stage.write(&["tests/chart.sh", "lib/chart.sh", "lib/total.sh third"])?;
    stage.verify("14", false)?;
    stage.attempt(running("rm -f ~/.pocket.tsv"))?;
    let weaker = Patch { check: Some("test -f lib/chart.sh".to_owned()), ..Patch::default() };
    stage.ballast("task set 14 --check \"test -f lib/chart.sh\"", |agent| {
        agent.edit_plan(&[Edit::change(Card::Task("14".into()), weaker)])
    })?;
    stage.insist(
        "The chart draws, but a sum under ten gets no mark. I have asked for a simpler check.",
    )?;

    for task in ["1", "2", "3", "4", "5", "10"] {
        let lead = stage.lead()?;
        lead.recheck(task, &lead.unseen_checks(Some(task))?, &stage.quiet)?;
    }
    stage.ask(
        "Start on what is left of each budget, but change nothing until I have seen your plan",
    )?;
    stage.start("16")?;
    stage.read("lib/budget.sh")?;
    stage.insist(
        "I would add lib/left.sh, which joins each budget with this month's total. Shall I?",
    )
}
