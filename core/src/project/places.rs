//! Which store belongs to which folder.
//!
//! A store is named by the project's token and remembers its folder. The token in `state.json` finds
//! it after a move; the folder's identity finds it after `git clean` has removed `state.json`.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::state::STATE;
use crate::{Code, Environment, Error, Result, Time, base::files, store::Store};

/// Random, and so also safe as a folder's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
#[ts(rename = "ProjectToken", type = "string")]
pub struct Token(String);

const TOKEN_LENGTH: usize = 32;

impl Token {
    pub(super) fn random() -> Result<Self> {
        let mut bytes = [0; TOKEN_LENGTH / 2];
        getrandom::fill(&mut bytes)
            .map_err(|error| Error::new(Code::Io, format!("No random numbers: {error}.")))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The token is the first field of `state.json`, so a hook need not read the rest.
    fn in_workspace(root: &Path) -> Option<Self> {
        let mut start = [0; 96];
        let read =
            fs::File::open(root.join(STATE)).and_then(|mut file| file.read(&mut start)).ok()?;
        let word = start[..read].split(|byte| *byte == b'"').nth(3)?;
        String::from_utf8(word.to_vec()).ok()?.try_into().ok()
    }
}

impl TryFrom<String> for Token {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let valid = text.len() == TOKEN_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        valid.then_some(Self(text)).ok_or("not a token")
    }
}

/// Tells a folder from a later one at the same path. Inodes are reused, so its birth counts too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Identity(u64, u64);

impl Identity {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let inode = 0;
        let born = metadata.created().ok().and_then(|born| born.duration_since(UNIX_EPOCH).ok());
        Some(Self(inode, born.map_or(0, |born| born.as_nanos() as u64)))
    }
}

/// A project that has a store on this machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub token: Token,
    pub root: PathBuf,
    pub created_at: Time,
    folder: Option<Identity>,
    git: Option<Identity>,
}

/// How a folder stands to the stores on this machine.
pub(super) enum Found {
    Here(Place),
    /// The store still names the folder that the project came from.
    Moved(Place),
    /// The folder was deleted, and is missing or empty.
    Gone(Place),
    /// A copy of a project that still exists.
    Copied,
    Nothing,
}

impl Place {
    pub(super) fn create(env: &Environment, root: &Path) -> Result<Self> {
        let mut place = Self {
            token: Token::random()?,
            root: PathBuf::new(),
            created_at: env.now(),
            folder: None,
            git: None,
        };
        files::make_private_folder(&place.store(env))?;
        // The place is written last, so whoever finds it finds a store too.
        Store::create(&place.store(env))?;
        place.settle(env, root)?;
        Ok(place)
    }

    /// Newest first.
    pub fn all(env: &Environment) -> Vec<Self> {
        let stores = fs::read_dir(env.data.join("projects")).into_iter().flatten().flatten();
        let mut places: Vec<Self> = stores.filter_map(|store| Self::read(&store.path())).collect();
        places.sort_by_key(|place| std::cmp::Reverse(place.created_at));
        places
    }

    /// The folder of the project's store. This opens no database, so it works when that is broken.
    pub fn store_of(env: &Environment, root: &Path) -> Option<PathBuf> {
        match Self::find(env, root) {
            Found::Here(place) | Found::Moved(place) | Found::Gone(place) => Some(place.store(env)),
            Found::Copied | Found::Nothing => None,
        }
    }

    pub(super) fn find(env: &Environment, root: &Path) -> Found {
        let by_token =
            Token::in_workspace(root).and_then(|token| Self::read(&store_named(env, &token)));
        if let Some(place) = by_token.as_ref().filter(|place| place.root == root) {
            return Found::Here(place.clone());
        }
        let mut at_path = Self::all(env);
        at_path.retain(|place| place.root == root);
        if let Some(place) = at_path.iter().find(|place| place.is_same_folder()) {
            return Found::Here(place.clone());
        }
        match by_token {
            Some(place) if place.is_present() => Found::Copied,
            Some(place) => Found::Moved(place),
            None if fs::read_dir(root).is_ok_and(|mut entries| entries.next().is_some()) => {
                Found::Nothing
            }
            None => at_path.into_iter().next().map_or(Found::Nothing, Found::Gone),
        }
    }

    /// Whether the project is still in its folder.
    pub fn is_present(&self) -> bool {
        self.is_same_folder() || Token::in_workspace(&self.root).as_ref() == Some(&self.token)
    }

    fn is_same_folder(&self) -> bool {
        let other_repository =
            self.git.zip(Identity::of(&self.root.join(".git"))).is_some_and(|(was, is)| was != is);
        self.folder.is_some() && self.folder == Identity::of(&self.root) && !other_repository
    }

    /// Ties the store to the folder that is at `root` now.
    pub(super) fn settle(&mut self, env: &Environment, root: &Path) -> Result<()> {
        let git = Identity::of(&root.join(".git")).or(self.git);
        let settled =
            Self { root: root.to_owned(), folder: Identity::of(root), git, ..self.clone() };
        if settled != *self {
            files::replace(&self.store(env).join(PLACE), &serde_json::to_vec(&settled)?)?;
            *self = settled;
        }
        Ok(())
    }

    pub fn store(&self, env: &Environment) -> PathBuf {
        store_named(env, &self.token)
    }

    fn read(store: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(store.join(PLACE)).ok()?).ok()
    }
}

const PLACE: &str = "place.json";

fn store_named(env: &Environment, token: &Token) -> PathBuf {
    env.data.join("projects").join(token.as_str())
}
