use serde_json::json;

use super::*;

fn strict(text: &str) -> Document {
    Document::parse("a.json", text, Syntax::Strict).unwrap()
}

fn at(text: &str) -> Vec<Step> {
    parse_path(text).unwrap()
}

fn failure(text: &str) -> String {
    Document::parse("a.json", text, Syntax::Strict).unwrap_err().message
}

#[test]
fn errors_name_the_line_the_column_and_the_cause() {
    assert_eq!(failure("{\n  \"é\": [1,]\n}"), "a.json line 2, column 11: trailing comma.");
    assert_eq!(failure(" \n"), "a.json line 1, column 1: the file is empty.");
    assert_eq!(failure("{\"a\": [1\n"), "a.json line 1, column 9: the file ends too early.");
    assert_eq!(failure("{\n// no\n}"), "a.json line 2, column 1: JSON has no comments.");
    assert!(failure("{\n<<<<<<< HEAD\n}").contains("merge conflict"));
    assert!(failure("[1 2]").contains("column 4: expected"));
}

#[test]
fn nesting_is_refused_past_the_limit() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(strict(&nested(MAX_DEPTH)).value().is_array());
    for depth in [MAX_DEPTH + 1, 1_000_000] {
        let error = Document::parse("a.json", nested(depth), Syntax::Strict).unwrap_err();
        assert_eq!(error.code, Code::TooLarge);
    }
}

#[test]
fn an_edit_leaves_every_other_byte() {
    let mut document =
        strict("{\r\n\t\"n\" : 1.50 ,\r\n\r\n\t\"s\" : \"\\/\",\r\n\t\"l\" : [1, 2]\r\n}");
    document.set(&at("l"), &json!([1, 3, 2])).unwrap();
    document.set(&at("o.k"), &json!(true)).unwrap();
    document.set(&at("n"), &json!(1.5)).unwrap();
    assert_eq!(
        document.text(),
        "{\r\n\t\"n\" : 1.50 ,\r\n\r\n\t\"s\" : \"\\/\",\r\n\t\"l\" : [1, 3, 2],\r\n\t\"o\" : {\r\n\t\t\"k\" : true\r\n\t}\r\n}"
    );
}

#[test]
fn adding_a_key_and_removing_it_gives_the_same_bytes() {
    let texts = [
        "{}\n",
        "{\"a\":1}",
        "{ \"a\": 1, \"b\": 2 }",
        "{\n    \"a\": [\n        1\n    ]\n}\n",
        "{\n  \"a\": 1, // why\n}",
        "// top\n{\n  /* b */ \"a\": \"//\" // why\n}",
        "{\n  // nothing yet\n}",
    ];
    for text in texts {
        let mut document = Document::parse("a.json", text, Syntax::Commented).unwrap();
        document.set(&at("new"), &json!({"x": [{"y": 1}]})).unwrap();
        assert_eq!(document.get(&at("new.x[0].y")).unwrap().raw(), "1");
        document.remove(&at("new")).unwrap();
        assert_eq!(document.text(), text);
    }
}

#[test]
fn items_move_and_leave_with_their_separators() {
    let move_item = |document: &mut Document, from, to| {
        document.change(|draft, root| draft.move_at(root, &[], from, to))
    };
    let mut document = strict("[1.0, 2, 3]");
    move_item(&mut document, 0, 2).unwrap();
    assert_eq!(document.text(), "[2, 3, 1.0]");
    move_item(&mut document, 2, 0).unwrap();
    document.remove(&at("[1]")).unwrap();
    assert_eq!(document.text(), "[1.0, 3]");
    assert!(move_item(&mut document, 0, 2).is_err());
}

#[test]
fn the_last_of_two_equal_keys_counts() {
    let mut document = strict(r#"{"a": 1, "b": 0, "\u0061": 2}"#);
    assert_eq!(document.value(), json!({"a": 2, "b": 0}));
    document.set(&at("a"), &json!(3)).unwrap();
    assert_eq!(document.text(), r#"{"a": 1, "b": 0, "\u0061": 3}"#);
    document.remove(&at("a")).unwrap();
    assert_eq!(document.text(), r#"{"b": 0}"#);
}

#[test]
fn a_file_is_written_back_in_its_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let mut document = Document::parse("a", encode("\u{feff}[\"é\"]"), Syntax::Strict).unwrap();
        document.insert(&[], None, &json!("𝄞")).unwrap();
        assert_eq!(*document.bytes(), encode("\u{feff}[\"é\", \"𝄞\"]"));
    }
}

#[test]
fn bytes_that_do_not_decode_are_read_but_never_replaced() {
    let bytes = b"[\"caf\xe9\"]";
    let mut document = Document::parse("a.json", bytes, Syntax::Strict).unwrap();
    let error = document.insert(&[], None, &json!(1)).unwrap_err();
    assert!(error.message.starts_with("a.json line 1, column 6: this is not UTF-8"));
    assert_eq!(*document.bytes(), *bytes);
}

#[test]
fn odd_but_valid_values_read() {
    let document = strict(r#"["a\ud800", 1e999, "\\"]"#);
    assert!(document.root().item(0).unwrap().as_str().unwrap().starts_with("a\u{fffd}"));
    assert_eq!(document.value()[1], "1e999");
    assert_eq!(document.value()[2], "\\");
}

#[test]
fn paths_are_shown_as_they_are_read() {
    let document = strict(r#"{"a": [0, {"b.c": {"d": 1}}]}"#);
    let text = r#"a[1]["b.c"].d"#;
    assert_eq!(show_path(&document.get(&at(text)).unwrap().path()), text);
    assert_eq!(parse_path("a..b"), None);
}
