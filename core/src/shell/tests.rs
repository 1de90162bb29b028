use super::*;

fn lines(text: &str) -> Vec<String> {
    let start = Start { cwd: "/p", root: "/p", home: "/h", temp: "/tmp" };
    let words = |command: Command| [vec![command.program], command.args].concat().join("|");
    read(text, start)
        .commands
        .into_iter()
        .map(words)
        .map(|line| line.replace(UNKNOWN, "?"))
        .collect()
}

/// Fails with every row that is wrong, not only the first.
fn all<T: Copy + std::fmt::Debug, V: PartialEq + std::fmt::Debug>(
    rows: &[(&str, T)],
    pair: impl Fn(&str, T) -> (V, V),
) {
    let rows = rows.iter().map(|&(text, wanted)| (text, pair(text, wanted)));
    let wrong: Vec<_> = rows.filter(|(_, (got, wanted))| got != wanted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn words_are_expanded_and_wrappers_taken_off() {
    let rows = [
        ("sudo -u root env A=1 timeout 5 /bin/ls -l", "ls|-l"),
        ("npx --yes vitest@2 run", "vitest|run"),
        ("uv run --with x python -m pytest -q", "pytest|-q"),
        ("bash -lc 'cd a && ls \"$PWD\"'", "ls|/p/a"),
        ("D='a b'; ls $D \"$D\" ~/x '~' $NOPE/y", "ls|a|b|a b|/h/x|~|?/y"),
        ("ls \"a $HOME b\" ${X:-d} a\\ b", "ls|a /h b|d|a b"),
        ("ls x/{a,b}", "ls|x/a|x/b"),
        ("A=(x 'y z'); ls \"${A[@]}\"", "ls|x|y z"),
        ("ls > out -l", "ls|-l"),
        ("f() { ls \"$1\"; }; f a", "ls|a"),
        ("find a -name '*.o' | xargs -n 1 ls", "ls|a/**/*.o"),
        ("find a -exec ls {} \\;", "ls|a/**/*"),
        ("echo a | while read -r f; do ls \"$f\"; done", "ls|a"),
        ("cat <<A <<'B' | sh; # c\nx\nA\nls 한\nB", "ls|한"),
        ("cat > s.sh <<'E'\nls a\nE\nsh s.sh", "ls|a"),
        ("docker compose exec -T db psql -c x", "psql|-c|x"),
        ("[ -f a ]", "test|-f|a"),
        ("echo {😀", "echo|{😀"),
        ("$d = 'a b'; Get-Item $d ~\\x", "get-item|a b|/h\\x"),
        ("cmd /c \"set D=a&& dir /s %D%\"", "dir|/s|a"),
        ("gci a -Recurse | % { Test-Path $_.FullName }", "test-path|a/**/*"),
    ];
    all(&rows, |text, last| (lines(text).pop(), Some(last.to_owned())));
}

#[test]
fn a_failure_is_traced_to_the_exit_code() {
    use Masked::*;
    let rows = [
        ("t", None),
        ("cd a && t && echo ok", None),
        ("t 2>&1 && echo ok | cat", None),
        ("t || true", Some(Rescued)),
        ("t && echo ok || echo no", Some(Rescued)),
        ("t || exit 1; echo ok", None),
        ("t || { echo no; exit 1; }", None),
        ("t 2>&1 | tail", Some(Piped)),
        ("set -euo pipefail; t | tail; echo ok", None),
        ("set -e; t | tail", Some(Piped)),
        ("t; echo $?", Some(Followed)),
        ("t\necho ok", Some(Followed)),
        ("t; code=$?; echo; exit $code", None),
        ("set -e; t && echo a; echo b", Some(Followed)),
        ("sh -ec 't; echo ok'", None),
        ("sh -c t || true", Some(Rescued)),
        ("t &", Some(Background)),
        ("! t", Some(Negated)),
        ("if t; then echo ok; fi", Some(Condition)),
        ("if ! t; then exit 1; fi; echo ok", None),
        ("echo $(t)", Some(Substituted)),
        ("out=$(t)", None),
        ("exit 0; t", Some(Unreached)),
    ];
    let masked = |text: &str| commands(text).iter().find(|c| c.program == "t").map(|c| c.masked);
    all(&rows, |text, wanted| (masked(text), Some(wanted)));
}

#[test]
fn checks_that_cannot_fail_are_known() {
    let rows = [
        ("true", true),
        ("echo ok", true),
        ("exit 0", true),
        ("npm test || true", true),
        ("npm test | tee log", true),
        ("npm test; echo done", true),
        ("test -f a && echo yes || echo no", true),
        ("npm test", false),
        ("! grep -r TODO src", false),
        ("npm test | grep passed", false),
        ("grep -q x a && exit 1 || true", false),
        ("echo 'open", false),
    ];
    all(&rows, |text, wanted| (never_fails(text), wanted));
}

#[test]
fn syntax_errors_are_told_from_valid_text() {
    let rows = [
        ("echo \"a", false),
        ("echo 'a", false),
        ("a &&", false),
        ("if a; then b", false),
        ("(a", false),
        ("a | | b", false),
        ("cat <<E > f; echo $((1 << 2))\nit's\nE", true),
        ("git commit -m \"$(cat <<'E'\nit's \"x\nE\n)\"", true),
        ("grep -q a$ f", true),
        ("a\r\nb\r\n", true),
    ];
    all(&rows, |text, wanted| (is_valid(text), wanted));
}

#[test]
fn a_quoted_word_reads_back_the_same() {
    for word in ["a", "", "a b", "it's", "$(x)", "~", "{a,b}", "\"\\", "a\nb"] {
        assert_eq!(commands(&format!("x {}", quote(word)))[0].args, [word]);
    }
}

#[test]
fn limits_are_reported_and_a_long_heredoc_is_not_one() {
    let deep = format!("{}a{}", "$(".repeat(1000), ")".repeat(1000));
    assert_eq!(check(&deep), Err(Unreadable::TooDeep));
    assert_eq!(check(&"a b; ".repeat(200_000)), Err(Unreadable::TooLong));
    assert_eq!(check(&format!("cat > f <<'E'\n{}E", "it's $(a\n".repeat(120_000))), Ok(()));
    assert_eq!(check(&format!("echo '{}' > f", "a ".repeat(500_000))), Ok(()));
}

#[test]
fn plain_commands_read_the_same_with_and_without_the_grammar() {
    const WORDS: &[&str] =
        &["npm", "cd", "a/b.c", "--x=1", "&&", "'a b'", "\"a && b\"", "''", "*.o", "-2", "exit"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let words: Vec<_> =
            (0..random.usize(..6)).map(|_| *random.choice(WORDS).unwrap()).collect();
        let text = format!("run {} end", words.join(" "));
        // A line break is enough to need the grammar.
        assert_eq!(commands(&text), commands(&format!("{text}\n")), "{text}");
    }
}
