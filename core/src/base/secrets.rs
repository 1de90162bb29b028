//! Masking of credentials in text that is about to be stored, logged or shown.

use std::{borrow::Cow, sync::OnceLock};

use regex_lite::{Captures, Regex};

use super::known_secrets;

pub const MASK: &str = "[masked]";

/// The pattern's last matching group is the secret. It is compiled only when the lower-cased text
/// holds one of the clues, which keeps that cost out of most hooks.
struct Rule {
    clues: &'static [&'static str],
    pattern: &'static str,
}

const RULES: &[Rule] = &[
    Rule {
        clues: &["private key"],
        pattern: r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END [A-Z ]*-----|\z)",
    },
    Rule { clues: &["://"], pattern: r"://[^\s:/@]*:([^\s/]+)@" },
    Rule { clues: &["bearer "], pattern: r"(?i)\bbearer +([\w.~+/=-]{12,})" },
    Rule {
        clues: &["authorization", "cookie:"],
        pattern: r#"(?i)\b(?:authorization["']?\s*[:=]\s*["']?(?:basic |bearer |token |digest )?|cookie: *)([^\r\n"']{8,})"#,
    },
    Rule {
        clues: &["secret", "token", "pass", "pwd", "key", "credential"],
        pattern: r#"(?i)(?:secret|token|password|passwd|passphrase|_pass|_pwd|credentials?|(?:api|access|private|secret|signing|encryption|master|auth|license)[_-]?key|_key)(?:_[a-z0-9_]*)?\\?["']?(?:[ \t]*=[ \t]*|:[ \t]*)(?:\\?"([^"\\\r\n]+)|'([^'\r\n]+)|([^\s"'&,;=:<>(){}\[\]$][^\s"'&]{3,}))"#,
    },
    Rule {
        clues: &["--"],
        pattern: r#"(?i)--(?:[a-z]+-)*(?:password|token|secret|api-?key) +(?:"([^"]+)"|'([^']+)'|([^\s$-]\S*))"#,
    },
    Rule {
        clues: &["curl "],
        pattern: r#"\bcurl\b[^\n|;]* (?:-u|--user) *["']?[^\s:]+:([^\s"']+)"#,
    },
    Rule { clues: &["mysql"], pattern: r"\bmysql\w*\b[^\n|;]* -p(\S+)" },
    Rule {
        clues: &[
            "ghp_",
            "gho_",
            "ghu_",
            "ghs_",
            "ghr_",
            "github_pat_",
            "glpat-",
            "npm_",
            "pypi-",
            "hf_",
        ],
        pattern: r"(?:\b|\\[nrt]|%[0-9A-F]{2})((?:gh[pousr]_|npm_|hf_)[A-Za-z0-9]{20,}|(?:github_pat_|glpat-|pypi-)[\w-]{20,})",
    },
    Rule {
        clues: &["sk-", "k_live_", "k_test_", "whsec_", "xox", "sg."],
        pattern: r"(?:\b|\\[nrt]|%[0-9A-F]{2})(sk-[\w-]{16,}|(?:[sr]k_(?:live|test)|whsec)_\w{10,}|xox[a-z]-[\w-]{10,}|SG\.[\w-]{16,}\.[\w-]{16,})",
    },
    Rule {
        clues: &["akia", "asia", "aiza", "ya29."],
        pattern: r"(?:\b|\\[nrt]|%[0-9A-F]{2})(A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,})",
    },
    Rule {
        clues: &["eyj"],
        pattern: r"(?:\b|\\[nrt]|%[0-9A-F]{2})(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    },
    Rule { clues: &["hooks.slack.com"], pattern: r"hooks\.slack\.com/services/([\w/]+)" },
];

static COMPILED: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

/// `text` with every credential that Ballast recognises replaced by [`MASK`]. Mask before
/// shortening: a cut can hide what marks a secret.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = mask_patterns(text);
    for secret in known_secrets::values().iter() {
        if masked.contains(secret) {
            masked = Cow::Owned(masked.replace(secret, MASK));
        }
    }
    masked
}

pub(super) fn mask_patterns(text: &str) -> Cow<'_, str> {
    let lower = text.to_ascii_lowercase();
    let mut masked = Cow::Borrowed(text);
    for (rule, compiled) in RULES.iter().zip(&COMPILED) {
        if !rule.clues.iter().any(|clue| lower.contains(clue)) {
            continue;
        }
        let regex =
            compiled.get_or_init(|| Regex::new(rule.pattern).expect("the rules are tested"));
        if let Cow::Owned(replaced) = regex.replace_all(&masked, hide_secret) {
            masked = Cow::Owned(replaced);
        }
    }
    masked
}

fn hide_secret(found: &Captures<'_>) -> String {
    let mut groups = found.iter().flatten();
    match (groups.next(), groups.last()) {
        (Some(whole), Some(secret)) => {
            let mut text = whole.as_str().to_owned();
            text.replace_range(secret.start() - whole.start()..secret.end() - whole.start(), MASK);
            text
        }
        _ => MASK.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_masked_and_their_names_kept() {
        let token = |prefix: &str| format!("{prefix}{}", "A1B2".repeat(9));
        let cases = [
            ("DB_PASSWORD=hunter2 npm test".to_owned(), "DB_PASSWORD=[masked] npm test"),
            (r#"{"apiKey": "two words"}"#.to_owned(), r#"{"apiKey": "[masked]"}"#),
            ("client_secret: abcd1234".to_owned(), "client_secret: [masked]"),
            ("postgres://app:p@ss@db/app".to_owned(), "postgres://app:[masked]@db/app"),
            ("Authorization: Basic dXNlcjpwYXNz".to_owned(), "Authorization: Basic [masked]"),
            ("deploy --auth-token abc123 now".to_owned(), "deploy --auth-token [masked] now"),
            ("curl -u me:pw localhost".to_owned(), "curl -u me:[masked] localhost"),
            ("mysql -u root -phunter2 app".to_owned(), "mysql -u root -p[masked] app"),
            (
                "-----BEGIN PRIVATE KEY-----\nMIIE\nAB".to_owned(),
                "-----BEGIN PRIVATE KEY-----[masked]",
            ),
            (format!("got {}.", token("ghp_")), "got [masked]."),
            (token("sk-"), "[masked]"),
            (token(r"one\nghp_"), r"one\n[masked]"),
            (token("?q=a%20sk-"), "?q=a%20[masked]"),
            (token("AIza"), "[masked]"),
            (format!("{0}.{0}.sig", token("eyJ")), "[masked]"),
            ("hooks.slack.com/services/T0/B0/x".to_owned(), "hooks.slack.com/services/[masked]"),
            (token("Bearer "), "Bearer [masked]"),
        ];
        for (text, wanted) in cases {
            assert_eq!(mask(&text), wanted);
            assert_eq!(mask(wanted), wanted);
        }
    }

    #[test]
    fn ordinary_output_is_left_alone() {
        for text in [
            "12 passed, 0 failed; passes: true",
            "SyntaxError: Unexpected token '}'",
            "token::parse is private",
            "http://localhost:3000/a@b",
            "API_KEY=$API_KEY task-runner --keep-going",
            "if token == expected",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
