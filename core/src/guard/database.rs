//! Statements that are handed to a database, and requests that delete something from a service.

use super::{Finding, Guard, places::below};
use crate::shell::{Arguments, Command, UNKNOWN, among, path};

const SQL_CLIENTS: &str = "psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus \
    isql usql cqlsh clickhouse clickhouse-client cockroach snowsql snow bq trino presto beeline \
    spark-sql turso wrangler prisma supabase pscale invoke-sqlcmd influx cypher-shell manage.py";
const DROPPED: &str = "database schema table keyspace tablespace owned measurement";
const MONGO_CALLS: &str =
    ".dropdatabase( .drop( .deletemany({}) .deletemany() .remove({}) .dropallusers(";
/// What empties a table, in the common object mappers.
const MODEL_CALLS: &str =
    ".deletemany({}) .deletemany() .objects.all().delete() ::truncate() .delete_all .destroy_all";
const LOCAL_HOSTS: &str = "localhost 127.0.0.1 0.0.0.0 [::1] host.docker.internal";

impl Guard<'_> {
    pub(super) fn database(&self, command: &Command) -> Option<Finding> {
        let program = command.program.as_str();
        let mut texts = command.args.iter().chain(&command.input).map(|text| without_option(text));
        let destroys = match program {
            "sqlite3" | "sqlite" | "duckdb" => {
                let file = Arguments::new(&command.args, "-cmd -c -init -separator")
                    .operands
                    .first()
                    .copied();
                let file =
                    file.filter(|file| *file != ":memory:").map(|file| command.resolve(file))?;

                if below(&self.folders.store, &file).is_some() {
                    let writes = |words: &[&str]| {
                        among("insert update delete drop alter create replace", words[0])
                    };
                    let refusal = Finding::deny(
                        "it writes to Ballast's store",
                        "Use the `ballast` commands.",
                    );
                    return texts.any(|text| has_statement(text, writes)).then_some(refusal);
                }
                !self.folders.is_scratch(&file)
                    && texts.any(|text| has_statement(text, is_destructive))
            }
            _ if among(SQL_CLIENTS, program) => {
                texts.any(|text| has_statement(text, is_destructive))
            }
            "mongo" | "mongosh" => texts.any(|text| has_call(text, MONGO_CALLS)),
            _ if is_app_console(command) => texts.any(|text| has_call(text, MODEL_CALLS)),
            "redis-cli" | "valkey-cli" | "keydb-cli" => {
                let args = Arguments::new(&command.args, "-h -p -a -n -u --user --pass");
                let lines = command.input.iter().flat_map(|input| input.lines());
                let mut verbs =
                    args.operands.first().copied().into_iter().chain(lines).map(str::to_lowercase);
                let swept = command.via.iter().any(|wrapper| wrapper == "xargs");
                verbs.any(|verb| {
                    verb.starts_with("flushall")
                        || verb.starts_with("flushdb")
                        || (swept && among("del unlink", &verb))
                })
            }
            "curl" | "http" | "https" | "xh" => return request(command),
            _ => {
                let code = command.code().filter(|code| !code.contains(":memory:"))?;
                has_call(code, MODEL_CALLS)
                    || command.calls().iter().any(|call| match call.function() {
                        "execute" | "executescript" | "query" | "exec" => {
                            call.values.iter().any(|sql| has_statement(sql, is_destructive))
                        }
                        function => {
                            among("drop_all drop_database dropDatabase flushall flushdb", function)
                        }
                    })
            }
        };
        destroys.then(|| {
            let harm = "it drops or empties data in a database, which no snapshot holds";
            Finding::ask(
                harm,
                "Narrow it with a condition, write a migration, or use a throwaway database.",
            )
        })
    }
}

/// `rails runner`, `manage.py shell` and `artisan tinker` run code against the app's database.
fn is_app_console(command: &Command) -> bool {
    let names = || {
        std::iter::once(&command.program).chain(&command.args).take(3).map(|word| path::name(word))
    };
    names().any(|name| among("rails manage.py django-admin artisan", name))
        && names().any(|name| among("runner console shell tinker", name))
}

/// Ruby's calls that follow another, such as `where(…)`, are taken to have a condition.
fn has_call(code: &str, calls: &str) -> bool {
    let code = unquoted(code).replace(char::is_whitespace, "");
    calls.split(' ').any(|call| {
        let narrowed = |at: usize| call.ends_with("_all") && code[..at].ends_with(')');
        code.match_indices(call).any(|(at, _)| !narrowed(at))
    })
}

/// The value in `--command=…` and `-e…`.
fn without_option(arg: &str) -> &str {
    match arg.split_once('=') {
        Some((option, value))
            if option.starts_with("--") && !option.contains(char::is_whitespace) =>
        {
            value
        }
        _ => arg.strip_prefix("-e").or(arg.strip_prefix("-c")).unwrap_or(arg),
    }
}

/// In lower case, without comments, and with each quoted text as `_`.
fn unquoted(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(c) = rest.chars().next() {
        let (opens, close, stands_for) = match c {
            '\'' | '"' | '`' => (1, &rest[..1], " _ "),
            '-' if rest.starts_with("--") => (2, "\n", " "),
            '/' if rest.starts_with("/*") => (2, "*/", " "),
            _ => {
                code.push(c.to_ascii_lowercase());
                rest = &rest[c.len_utf8()..];
                continue;
            }
        };
        code.push_str(stands_for);
        rest = rest[opens..].split_once(close).map_or("", |(_, after)| after);
    }
    code
}

fn has_statement(text: &str, is_it: impl Fn(&[&str]) -> bool) -> bool {
    let code = unquoted(text);
    // A line that starts with `\` or `.` is the client's own command, and needs no semicolon.
    let lines = code.lines().map(|line| {
        if line.trim_start().starts_with(['\\', '.']) || line.trim() == "go" { ";" } else { line }
    });
    let code = lines.collect::<Vec<_>>().join(" ");
    if code.trim_end_matches([';', ' ']).ends_with("rollback") && !code.contains("commit") {
        return false;
    }
    code.split(';').any(|statement| {
        let words: Vec<_> = statement.split_whitespace().collect();
        !words.is_empty() && is_it(&words)
    })
}

fn is_destructive(words: &[&str]) -> bool {
    let words = &words[words.iter().take_while(|word| among("do $$ begin", word)).count()..];
    let condition =
        words.iter().position(|word| word.starts_with("where")).map(|at| words[at + 1..].concat());
    let unbounded = condition.is_none_or(|condition| among("1=1 true 1", &condition));
    match words {
        ["drop", what, ..] => among(DROPPED, what),
        ["truncate", _, ..] => true,
        ["delete", _, ..] => unbounded,
        ["update", _, rest @ ..] => unbounded && rest.contains(&"set"),
        ["alter", "table", rest @ ..] => {
            rest.windows(2).any(|pair| pair[0] == "drop" && among("column partition", pair[1]))
        }
        ["match", ..] => {
            unbounded && words.contains(&"delete") && !words.iter().any(|word| word.contains('{'))
        }
        _ => false,
    }
}

/// An HTTP DELETE, unless it goes to the app under development. Port 9200 is a search index.
fn request(command: &Command) -> Option<Finding> {
    let args = Arguments::new(&command.args, "-X --request -H --header -d --data -u --user -o -w");
    let method = args.value("-X --request").or(args.operands.first().copied()).unwrap_or_default();
    let deletes = method.eq_ignore_ascii_case("delete") || args.has("-XDELETE");
    let beyond = |url: &&str| {
        let address = url.split_once("://").map_or(*url, |(_, rest)| rest);
        let host = address.split('/').next().unwrap_or_default();
        let local = host.starts_with([':', UNKNOWN])
            || LOCAL_HOSTS.split(' ').any(|local| host.starts_with(local));
        (host.contains('.') && !local) || (host.ends_with(":9200") && !url.contains("/_doc/"))
    };
    (deletes && args.operands.iter().any(beyond)).then(|| {
        Finding::ask(
            "it deletes something from a service, where no snapshot reaches",
            "Try it against a local test server.",
        )
    })
}
