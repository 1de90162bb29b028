//! The tree that every dialect is read into.

#[derive(Clone, Debug)]
pub enum Node {
    Simple(Simple),
    Sequence(Vec<Node>),
    /// `a && b || c`. The first link's joint means nothing.
    Chain(Vec<(Joint, Node)>),
    Pipeline(Vec<Node>),
    Background(Box<Node>),
    Not(Box<Node>),
    Subshell(Box<Node>),
    Redirected(Box<Node>, Vec<Redirect>),
    If {
        condition: Box<Node>,
        then: Box<Node>,
        otherwise: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    For {
        name: String,
        values: Vec<Word>,
        body: Box<Node>,
    },
    Case(Vec<Node>),
    Function {
        name: String,
        body: Box<Node>,
    },
}

impl Node {
    pub const NOTHING: Self = Self::Sequence(Vec::new());

    /// `nodes` under `group`, unless there is only one.
    pub fn group(nodes: Vec<Self>, group: fn(Vec<Self>) -> Self) -> Self {
        <[Self; 1]>::try_from(nodes).map_or_else(group, |[only]| only)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    And,
    Or,
}

#[derive(Clone, Debug, Default)]
pub struct Simple {
    /// An array has several words.
    pub assignments: Vec<(String, Vec<Word>)>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    pub source: String,
}

#[derive(Clone, Debug)]
pub enum Redirect {
    Write {
        target: Word,
        append: bool,
    },
    Read(Word),
    /// A here-document or a here-string.
    Text(Word),
}

pub type Word = Vec<Part>;

#[derive(Clone, Debug)]
pub enum Part {
    /// Unquoted text, in which `~` and braces mean something.
    Bare(String),
    Text(String),
    Variable {
        name: String,
        fallback: Option<Word>,
        quoted: bool,
    },
    Output {
        of: Node,
        quoted: bool,
    },
    Unknown,
}
