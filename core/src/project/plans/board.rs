//! The MoSCoW board, and what its cards open to.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{
    Result,
    plan::{Card, Moscow, Patch, PlanFile, Problem},
    project::{Tally, TaskStatus, Workspace},
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Board {
    /// Must, Should, Could, Won't and Unsorted.
    pub columns: Vec<BoardColumn>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BoardColumn {
    pub moscow: Option<Moscow>,
    pub label: &'static str,
    /// Of the tasks on its cards.
    pub tally: Tally,
    /// Its part of all tasks, from 0 to 1; of all cards while there are no tasks.
    pub share: f64,
    /// In the file's order.
    pub cards: Vec<BoardCard>,
}

/// A feature, or a task that belongs to none. `Edit::Change` with `moscow` moves it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct BoardCard {
    pub card: Card,
    pub title: String,
    pub description: String,
    pub moscow: Option<Moscow>,
    /// Its place among all cards, which a move does not change.
    pub place: usize,
    pub tally: Tally,
    /// None for a feature.
    pub task: Option<TaskStatus>,
    /// Its own, and those of its tasks.
    pub problems: Vec<Problem>,
}

/// All that can be edited of a task or a feature.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CardDetail {
    pub fields: Patch,
    /// What else the file keeps on it, by key.
    pub others: Vec<(String, Value)>,
}

impl Workspace {
    pub fn card(&self, card: &Card) -> Result<CardDetail> {
        let situation = self.last_good_situation()?;
        let (plan, file) = (situation.plan(), situation.require_file()?);
        let card = plan.require(card)?;
        Ok(CardDetail { fields: plan.fields(&card), others: file.other_fields(&card) })
    }

    pub fn board(&self) -> Result<Board> {
        let situation = self.last_good_situation()?;
        let (plan, standings) =
            (situation.plan(), situation.standings_on(self.tree_for(&situation)?));
        let mut problems: HashMap<Card, Vec<Problem>> = HashMap::new();
        for problem in situation.file.iter().flat_map(PlanFile::lint) {
            let Some(card) = problem.card.clone() else { continue };
            let task = plan.task(card.id()).filter(|_| matches!(card, Card::Task(_)));
            let feature = task.and_then(|task| plan.feature_of(task));
            problems
                .entry(feature.map_or(card, |f| Card::Feature(f.id.clone())))
                .or_default()
                .push(problem);
        }
        let features = plan.features.iter().map(|feature| Card::Feature(feature.id.clone()));
        let loose =
            plan.tasks.iter().enumerate().filter(|(_, task)| plan.feature_of(task).is_none());
        let loose = loose.map(|(position, task)| (Card::Task(task.id.clone()), vec![position]));
        let mut members: [Vec<usize>; 5] = Default::default();
        let mut cards: [Vec<BoardCard>; 5] = Default::default();
        for (place, (card, tasks)) in features.zip(plan.tasks_by_feature()).chain(loose).enumerate()
        {
            let fields = plan.fields(&card);
            let moscow = fields.moscow.flatten();
            let column = moscow.map_or(Moscow::ALL.len(), |moscow| moscow as usize);
            let own = || tasks.iter().map(|task| &standings.tasks[*task]);
            members[column].extend(&tasks);
            cards[column].push(BoardCard {
                title: fields.title.unwrap_or_default(),
                description: fields.description.unwrap_or_default(),
                moscow,
                place,
                tally: Tally::of(own()),
                task: own()
                    .find(|_| matches!(card, Card::Task(_)))
                    .map(|own| TaskStatus::of(&standings, own)),
                problems: problems.remove(&card).unwrap_or_default(),
                card,
            });
        }
        let columns = Moscow::ALL.map(Some).into_iter().chain([None]).zip(cards).zip(members);
        let columns = columns.map(|((moscow, cards), members)| BoardColumn {
            moscow,
            label: Moscow::label(moscow),
            tally: Tally::of(members.iter().map(|task| &standings.tasks[*task])),
            share: match plan.tasks.len() {
                0 => cards.len() as f64 / plan.features.len().max(1) as f64,
                all => members.len() as f64 / all as f64,
            },
            cards,
        });
        Ok(Board { columns: columns.collect() })
    }
}
