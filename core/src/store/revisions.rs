//! Every version of the plan that Ballast has seen. Most are kept as a change to the one before.

use rusqlite::Row;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;

use super::{
    Store,
    column::{Json, row_id, word_column},
};
use crate::{
    Code, Error, Result, Time,
    base::{At, secrets},
    snapshot::Digest,
};

/// Reading a revision applies at most this many changes to a whole copy.
const LONGEST_CHAIN: i64 = 32;
/// How many of the newest revisions are searched for the lead's edits.
const RECENT: u32 = 200;

row_id!(RevisionId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    Lead,
    Agent,
    /// A checkout, pull or stash.
    Git,
    /// Several writers overlapped, or the writer was careless and not seen.
    Unknown,
}

word_column!(Author);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "PlanRevision")]
pub struct Revision {
    pub id: RevisionId,
    pub at: Time,
    pub path: String,
    pub author: Author,
    pub conversation: Option<String>,
    pub summary: String,
    /// It can be restored: the file was there, and was not damaged.
    pub good: bool,
    /// Why the file could not be used.
    #[serde(skip)]
    pub damage: Option<String>,
    /// `None` for a file that was missing.
    #[serde(skip)]
    pub digest: Option<Digest>,
}

pub struct NewRevision<'a, T> {
    pub at: Time,
    pub path: &'a str,
    pub author: Author,
    pub conversation: Option<&'a str>,
    pub summary: &'a str,
    pub damage: Option<&'a str>,
    /// `None` for a file that is missing.
    pub content: Option<&'a [u8]>,
    /// The content of the last sound revision, where it is at hand.
    pub previous: Option<&'a [u8]>,
    pub through_ballast: bool,
    /// What the lead's edit replaced.
    pub traces: &'a [T],
}

const SELECT: &str =
    "SELECT id, at, path, author, conversation, summary, damage, digest FROM revisions";

fn read(row: &Row<'_>) -> rusqlite::Result<Revision> {
    let (damage, digest): (Option<String>, Option<Digest>) = (row.get(6)?, row.get(7)?);
    Ok(Revision {
        id: row.get(0)?,
        at: row.get(1)?,
        path: row.get(2)?,
        author: row.get(3)?,
        conversation: row.get(4)?,
        summary: row.get(5)?,
        good: damage.is_none() && digest.is_some(),
        damage,
        digest,
    })
}

impl Store {
    pub fn add_revision<T: Serialize>(&self, new: &NewRevision<'_, T>) -> Result<()> {
        let content = new.content.unwrap_or_default();
        let whole = "SELECT id FROM revisions WHERE base IS NULL AND digest IS NOT NULL AND damage IS NULL ORDER BY id DESC";
        let whole: Option<i64> = self.first(whole, (), |row| row.get(0))?;
        let base = self.last_sound_revision(new.path)?.filter(|base| {
            whole.is_some_and(|whole| base.id.0 - whole < LONGEST_CHAIN)
                && new.previous.is_some_and(|previous| base.digest == Some(Digest::of(previous)))
        });
        let (head, tail) =
            base.as_ref().and(new.previous).map_or((0, 0), |old| shared_ends(old, content));
        let packed = zstd::bulk::compress(&content[head..content.len() - tail], 1)
            .at("compress", new.path)?;
        self.run(
            "INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                new.at,
                new.path,
                new.author,
                new.conversation,
                secrets::mask(new.summary),
                new.damage,
                new.content.map(Digest::of),
                new.through_ballast,
                Json(new.traces),
                base.map(|base| base.id),
                head as i64,
                tail as i64,
                packed,
            ),
        )
        .map(drop)
    }

    pub fn revision(&self, id: RevisionId) -> Result<Option<Revision>> {
        self.first(&format!("{SELECT} WHERE id = ?"), [id], read)
    }

    /// Newest first, from the one that comes `before`.
    pub fn revisions(&self, before: Option<RevisionId>, most: u32) -> Result<Vec<Revision>> {
        let before = before.map_or(i64::MAX, |id| id.0);
        self.all(&format!("{SELECT} WHERE id < ? ORDER BY id DESC LIMIT ?"), (before, most), read)
    }

    pub fn newest_revision(&self, path: &str) -> Result<Option<Revision>> {
        self.first(&format!("{SELECT} WHERE path = ? ORDER BY id DESC"), [path], read)
    }

    /// The newest without damage. That may be one in which the file was rightly missing.
    pub fn last_sound_revision(&self, path: &str) -> Result<Option<Revision>> {
        self.first(
            &format!("{SELECT} WHERE path = ? AND damage IS NULL ORDER BY id DESC"),
            [path],
            read,
        )
    }

    /// The newest good one, among those before `id` where that is given.
    pub fn good_revision(
        &self,
        path: &str,
        before: Option<RevisionId>,
    ) -> Result<Option<Revision>> {
        let sql = format!(
            "{SELECT} WHERE path = ? AND id < ? AND damage IS NULL AND digest IS NOT NULL ORDER BY id DESC"
        );
        self.first(&sql, (path, before.map_or(i64::MAX, |id| id.0)), read)
    }

    pub fn revision_content(&self, revision: &Revision) -> Result<Vec<u8>> {
        let sql = "WITH RECURSIVE chain(id) AS (VALUES (?) UNION SELECT base FROM revisions JOIN chain USING (id))
                   SELECT head, tail, content FROM revisions JOIN chain USING (id) ORDER BY id";
        let chain: Vec<(u32, u32, Vec<u8>)> = self.all(sql, [revision.id], |row| row.try_into())?;
        let mut content = Vec::new();
        for (head, tail, packed) in chain {
            let middle = zstd::decode_all(&*packed).at("unpack a revision of", &revision.path)?;
            let end = content.len().saturating_sub(tail as usize);
            content.splice(end.min(head as usize)..end, middle);
        }
        if revision.digest.is_some_and(|digest| digest != Digest::of(&content)) {
            let message =
                format!("Revision {} of the plan is damaged in Ballast's store.", revision.id);
            return Err(Error::new(Code::Store, message));
        }
        Ok(content)
    }

    /// The traces of the lead's edits since a moment; of only those made through Ballast unless `all`.
    pub fn traces<T: DeserializeOwned>(
        &self,
        path: &str,
        since: Time,
        all: bool,
    ) -> Result<Vec<T>> {
        let sql = "SELECT traces FROM (SELECT path, at, through_ballast, traces FROM revisions ORDER BY id DESC LIMIT ?)
                   WHERE path = ? AND at >= ? AND (through_ballast OR ?)";
        let lists =
            self.all(sql, (RECENT, path, since, all), |row| row.get::<_, Json<Vec<T>>>(0))?;
        Ok(lists.into_iter().flat_map(|Json(list)| list).collect())
    }
}

/// How many bytes the two have in common at the start, and then at the end.
fn shared_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    const BLOCK: usize = 64;
    let same = |(a, b): &(&[u8], &[u8])| a.len() == BLOCK && a == b;
    let head = old.chunks(BLOCK).zip(new.chunks(BLOCK)).take_while(same).count() * BLOCK;
    let tail =
        old[head..].rchunks(BLOCK).zip(new[head..].rchunks(BLOCK)).take_while(same).count() * BLOCK;
    (head, tail)
}
