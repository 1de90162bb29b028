//! Everything in a plan but its tasks and features, as a document for an editor.
//!
//! Each part carries its path, which is what `Edit::Set`, `Insert`, `Remove` and `Move` take. The usual
//! sections are offered whether or not the file has them yet.

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::{
    Card, Edit, PlanFile,
    shape::{Shape, group_tasks},
    words::{self, Field, Fields},
};
use crate::{
    base::{Error, Result},
    json::{Kind, Node, Step, show_path},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "PrdTopic")]
pub enum Topic {
    Name,
    Vision,
    Problem,
    Users,
    Metrics,
    Stories,
    Constraints,
    Risks,
    /// A field that Ballast does not know.
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "PrdSection")]
pub struct Section {
    pub topic: Topic,
    /// What to write here, for a section that is empty.
    pub prompt: String,
    /// False while the file does not have it. The first edit adds it.
    pub present: bool,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "PrdPart")]
pub struct Part {
    /// Empty for an item of a list.
    pub label: String,
    pub path: Vec<Step>,
    /// What the file holds here, for an edit's `expected`.
    pub value: Value,
    #[serde(flatten)]
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "form", rename_all = "snake_case")]
#[ts(rename = "PrdForm")]
pub enum Form {
    /// A string, or null.
    Text,
    Number,
    Flag,
    List {
        items: Vec<Part>,
        /// What to insert for a new item.
        blank: Value,
    },
    Group {
        fields: Vec<Part>,
    },
}

struct Known {
    topic: Topic,
    label: &'static str,
    prompt: &'static str,
    /// The first is P0G's.
    keys: &'static [&'static str],
    /// The object that P0G keeps it in, where that is not the root.
    parent: Option<&'static str>,
    /// A new item, for a section that is a list.
    item: Option<fn() -> Value>,
}

const KNOWN: [Known; 8] = [
    Known {
        topic: Topic::Name,
        label: "Name",
        prompt: "What is the project called?",
        keys: &["name", "project_name", "project", "title"],
        parent: Some("project"),
        item: None,
    },
    Known {
        topic: Topic::Vision,
        label: "Vision",
        prompt: "What are you building, in one sentence?",
        keys: &["elevator_pitch", "vision", "description", "overview", "summary", "goal"],
        parent: Some("vision"),
        item: None,
    },
    Known {
        topic: Topic::Problem,
        label: "Problem",
        prompt: "What problem does it solve?",
        keys: &["problem_statement", "problem"],
        parent: Some("vision"),
        item: None,
    },
    Known {
        topic: Topic::Users,
        label: "Users",
        prompt: "Who is it for, and what troubles them today?",
        keys: &["target_users", "users", "personas", "audience"],
        parent: Some("vision"),
        item: Some(|| json!({"persona": "", "pain_points": []})),
    },
    Known {
        topic: Topic::Metrics,
        label: "Success metrics",
        prompt: "How will you know that it works?",
        keys: &["success_metrics", "metrics", "success_criteria"],
        parent: Some("vision"),
        item: Some(|| json!({"metric": "", "target": ""})),
    },
    Known {
        topic: Topic::Stories,
        label: "User stories",
        prompt: "As a …, I want …, so that …",
        keys: &["user_stories", "stories"],
        parent: None,
        item: Some(|| json!("")),
    },
    Known {
        topic: Topic::Constraints,
        label: "Constraints",
        prompt: "What limits the work: time, money, technology, rules?",
        keys: &["constraints"],
        parent: None,
        item: Some(|| json!("")),
    },
    Known {
        topic: Topic::Risks,
        label: "Risks",
        prompt: "What could go wrong, and what would you do then?",
        keys: &["risks"],
        parent: None,
        item: Some(|| json!({"risk": "", "mitigation": ""})),
    },
];

impl PlanFile {
    /// The usual sections, then every other field. None for a plan that is only a list of tasks.
    pub fn sections(&self) -> Vec<Section> {
        let shape = self.shape();
        if shape.body.kind() != Kind::Object {
            return Vec::new();
        }
        let vision =
            words::find(shape.body, &["vision"]).filter(|node| node.kind() == Kind::Object);
        let objects: Vec<_> =
            [vision, shape.project(), Some(shape.body)].into_iter().flatten().collect();
        let lists = [shape.tasks, shape.features, shape.groups].into_iter().flatten();
        let mut shown: Vec<_> = objects.iter().copied().chain(lists).map(Node::id).collect();
        let mut sections = Vec::new();
        for known in &KNOWN {
            let found = known
                .keys
                .iter()
                .flat_map(|key| objects.iter().filter_map(|object| words::find(*object, &[*key])));
            let found: Vec<_> = found.collect();
            let own = found.iter().find(|node| !shown.contains(&node.id()));
            let part = match own {
                Some(node) => part(*node, known.label.into(), node.path(), known.item),
                // The stories are this plan's tasks.
                None if known.topic == Topic::Stories && !found.is_empty() => continue,
                None => absent(known, &shape),
            };
            shown.extend(own.map(|node| node.id()));
            let (topic, prompt) = (known.topic, known.prompt.into());
            sections.push(Section { topic, prompt, present: own.is_some(), part });
        }
        let wrapper = Some(self.document.root()).filter(|root| root.id() != shape.body.id());
        let others = objects.iter().copied().chain(wrapper).flat_map(Node::children);
        sections.extend(others.filter(|node| !shown.contains(&node.id())).map(|node| Section {
            topic: Topic::Other,
            prompt: String::new(),
            present: true,
            part: part(node, label(node), node.path(), None),
        }));
        sections
    }

    /// What a card holds besides the fields of a `Patch`, its id, the loop's marks and its own tasks.
    pub fn other_fields(&self, card: &Card) -> Vec<(String, Value)> {
        let Some(entry) = self.entry(card).filter(|entry| entry.kind() == Kind::Object) else {
            return Vec::new();
        };
        let (fields, tasks) = (Fields::of(entry), group_tasks(entry));
        let is_other = |node: &Node| match node.key().and_then(|key| Field::of(&key)) {
            Some((Field::Files | Field::Verification | Field::Blocks, _)) => true,
            // A second spelling of a field is not read as that field.
            Some((field, _)) => fields.get(field).map(Node::id) != Some(node.id()),
            None => matches!(card, Card::Task(_)) || tasks.map(Node::id) != Some(node.id()),
        };
        let others = entry.children().filter(is_other);
        others.filter_map(|node| Some((node.key()?.into_owned(), node.value()))).collect()
    }

    /// The edit that makes `texts` the content of a section, wherever the file keeps it. Of a list,
    /// each text is an item.
    pub fn filling(&self, topic: Topic, texts: &[String]) -> Result<Edit> {
        let section = self.sections().into_iter().find(|section| section.topic == topic);
        let Some(Section { part, .. }) = section else {
            let message = format!("{} has no place for that.", self.document.name());
            return Err(Error::invalid(message).hint("`ballast plan get` shows what it holds."));
        };
        let value = match &part.form {
            Form::List { blank, .. } => texts.iter().map(|text| item_like(blank, text)).collect(),
            Form::Group { .. } => {
                let message = format!("{} holds several fields.", show_path(&part.path));
                return Err(Error::invalid(message).hint("`ballast plan set` changes one of them."));
            }
            _ => texts.join("\n").into(),
        };
        Ok(Edit::Set { within: None, path: part.path, value, expected: None })
    }
}

/// Where items have fields, `Bookkeeper: month end takes a week` fills the first two.
fn item_like(blank: &Value, text: &str) -> Value {
    let Some(mut item) = blank.as_object().filter(|item| !item.is_empty()).cloned() else {
        return text.into();
    };
    let parts = text.splitn(item.len().min(2), ": ").map(str::trim);
    for (field, part) in item.values_mut().zip(parts) {
        *field = if field.is_array() { json!([part]) } else { part.into() };
    }
    item.into()
}

fn absent(known: &Known, shape: &Shape) -> Part {
    let parent = known.parent.and_then(|key| words::find(shape.body, &[key]));
    let parent = parent.filter(|parent| parent.kind() == Kind::Object);
    let keys = shape.body.children().filter_map(Node::key);
    let is_camel = keys.into_iter().any(|key| words::is_camel(&key));
    let key = match known.topic {
        Topic::Vision if parent.is_none() => "vision".to_owned(),
        // Under any other spelling the stories would be taken for tasks.
        Topic::Stories => known.keys[0].to_owned(),
        _ if is_camel => words::camel(known.keys[0]),
        _ => known.keys[0].to_owned(),
    };
    let path = [parent.unwrap_or(shape.body).path(), vec![Step::Key(key)]].concat();
    let form =
        known.item.map_or(Form::Text, |item| Form::List { items: Vec::new(), blank: item() });
    Part { label: known.label.into(), path, value: Value::Null, form }
}

fn part(node: Node, label: String, path: Vec<Step>, item: Option<fn() -> Value>) -> Part {
    let children = || {
        node.children().enumerate().map(|(index, child)| {
            let step = child.key().map_or(Step::Index(index), |key| Step::Key(key.into()));
            part(child, self::label(child), [&path[..], &[step]].concat(), None)
        })
    };
    let new_item = || item.map_or_else(|| json!(""), |item| item());
    let form = match node.kind() {
        Kind::Null if item.is_some() => Form::List { items: Vec::new(), blank: new_item() },
        Kind::Null | Kind::String => Form::Text,
        Kind::Number => Form::Number,
        Kind::Bool => Form::Flag,
        Kind::Object => Form::Group { fields: children().collect() },
        Kind::Array => {
            let blank = node.children().next_back().map_or_else(new_item, blank);
            Form::List { items: children().collect(), blank }
        }
    };
    Part { label, path, value: node.value(), form }
}

/// A value of the same shape with nothing filled in.
fn blank(like: Node) -> Value {
    match like.kind() {
        Kind::Null | Kind::String => json!(""),
        Kind::Number => json!(0),
        Kind::Bool => json!(false),
        Kind::Array => json!([]),
        Kind::Object => {
            like.children().filter_map(|field| Some((field.key()?, blank(field)))).collect()
        }
    }
}

/// `pain_points` and `painPoints` as `Pain points`.
fn label(node: Node) -> String {
    let key = node.key().unwrap_or_default();
    let mut label = String::new();
    let mut previous = ' ';
    for c in key.chars() {
        match c {
            '_' | '-' => label.push(' '),
            _ if label.is_empty() => label.extend(c.to_uppercase()),
            _ if c.is_uppercase() && previous.is_lowercase() => {
                label.extend(std::iter::once(' ').chain(c.to_lowercase()));
            }
            _ => label.push(c),
        }
        previous = c;
    }
    label
}
