use proptest::prelude::*;

use super::*;

const LINES: Comparison = Comparison {
    mode: CompareMode::Lines,
    ignore_case: false,
    ignore_punctuation: false,
    float_tolerance: None,
    any_order: false,
};
const EXACT: Comparison = Comparison { mode: CompareMode::Exact, ..LINES };
const TOKENS: Comparison = Comparison { mode: CompareMode::Tokens, ..LINES };
const ANY_CASE: Comparison = Comparison { ignore_case: true, ..LINES };
const NO_PUNCTUATION: Comparison = Comparison { ignore_punctuation: true, ..LINES };
const ROUGHLY: Comparison = Comparison { float_tolerance: Some(0.01), ..LINES };
const ANY_ORDER: Comparison = Comparison { any_order: true, ..LINES };

#[track_caller]
fn judge(rules: Comparison, expected: &str, right: &[&str], wrong: &[&str]) {
    for (outputs, passes) in [(right, true), (wrong, false)] {
        for output in outputs {
            assert_eq!(
                matches(expected.as_bytes(), output.as_bytes(), rules),
                passes,
                "{output:?}"
            );
        }
    }
}

#[test]
fn the_default_forgives_only_what_cannot_be_seen() {
    let right = ["2 X \r\n", "2 X", "\u{FEFF}2 X\n\n \n", "2 X\r"];
    let wrong = [
        "12 X\n",
        "2 X\nmore\n",
        "Size? 2 X\n",
        "\n2 X\n",
        " 2 X\n",
        "2  X\n",
        "2 x\n",
        "",
        "2 X\0\n",
        "2 X\u{A0}\n",
    ];
    judge(LINES, "2 X\n", &right, &wrong);
    judge(LINES, "", &["\n\n"], &["\n\n0"]);
    assert!(!matches("\u{FFFD}".as_bytes(), b"\xFF", ANY_CASE));
}

#[test]
fn each_setting_forgives_its_own_difference() {
    judge(EXACT, "a\n", &["a\n"], &["a", "a\r\n", "a \n", "a\n\n", "\u{FEFF}a\n"]);
    judge(TOKENS, "a b\nc\n", &["  a\n\nb\tc"], &["ab c", "a b", "a b c d"]);
    judge(ANY_CASE, "École\n", &["éCOLE"], &["ecole"]);
    judge(
        NO_PUNCTUATION,
        "Done: -1.5, a - b.\n",
        &["Done -1.5 a b", "Done! -1.5; a b ."],
        &["Done 1.5 a b", "Done -15 a b"],
    );
    judge(
        ROUGHLY,
        "x 0.5 200\n",
        &["x 0.51 198", "x 5e-1 200.0"],
        &["x 0.52 200", "x NaN 200", "x 0.5", "x 0.5 200 1", "y 0.5 200"],
    );
    judge(ANY_ORDER, "a\na\nb\n", &["b\na \na\n\n"], &["a\nb\nb\n", "a\nb\n", "a\n\na\nb\n"]);
}

#[test]
fn the_first_difference_is_placed_and_made_visible() {
    let found = difference(b"one\ntwo three\n", "one\ntwo\u{A0}three\n".as_bytes(), LINES).unwrap();
    assert_eq!((found.line, found.column, found.caret), (2, 4, 3));
    assert_eq!(found.actual.unwrap(), r"two\u{a0}three");
    assert_eq!(found.diff, " one\n-two three\n+two\\u{a0}three");

    let found = difference(b"Alpha beta\n", b"ALPHA gamma\n", ANY_CASE).unwrap();
    assert_eq!(found.column, 7);

    let found = difference(b"a\nb\n", b"a\n", LINES).unwrap();
    assert_eq!((found.line, found.expected.as_deref(), found.actual), (2, Some("b"), None));
}

#[test]
fn the_diff_stays_small_when_everything_differs() {
    let numbered =
        |word: &str| (0..10_000).map(|n| format!("{n} {}\n", word.repeat(50))).collect::<String>();
    for rules in [LINES, TOKENS, ANY_ORDER] {
        let diff =
            difference(numbered("yes").as_bytes(), numbered("no").as_bytes(), rules).unwrap().diff;
        assert!(diff.len() < 1000 && diff.contains("-0 yes") && diff.contains("+0 no"), "{diff}");
    }
}

fn any_rules() -> impl Strategy<Value = Comparison> {
    let loose = (any::<[bool; 4]>(), any::<bool>()).prop_map(
        |([tokens, ignore_case, ignore_punctuation, any_order], floats)| Comparison {
            mode: if tokens { CompareMode::Tokens } else { CompareMode::Lines },
            ignore_case,
            ignore_punctuation,
            float_tolerance: (floats && !any_order).then_some(0.1),
            any_order,
        },
    );
    prop_oneof![1 => Just(EXACT), 7 => loose]
}

fn any_output() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(&b"aA1.- \t\r\n\n\x1b\xC3\xA9\xFF"[..]), 0..60)
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn the_default_agrees_with_a_plain_model(a in "[ab \r\n]{0,6}", b in "[ab \r\n]{0,6}") {
        let plain = |text: &str| {
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            text.split('\n').map(str::trim_end).join("\n").trim_end().to_owned()
        };
        prop_assert_eq!(matches(a.as_bytes(), b.as_bytes(), LINES), plain(&a) == plain(&b));
    }

    #[test]
    fn any_mismatch_is_described_in_safe_text(a in any_output(), b in any_output(), rules in any_rules()) {
        let found = difference(&a, &b, rules);
        prop_assert_eq!(found.is_none(), matches(&a, &b, rules));
        if let Some(found) = found {
            let shown = [found.expected.unwrap_or_default(), found.actual.unwrap_or_default(), found.diff].concat();
            prop_assert!(!shown.contains(|c: char| c.is_control() && c != '\n'));
        }
    }

    #[test]
    fn loosening_never_fails_what_the_default_passes(text in "[aA1. \n-]{0,30}", rules in any_rules()) {
        let untidy = format!("\u{FEFF}{} \n\n", text.replace('\n', " \r\n"));
        prop_assert_eq!(matches(text.as_bytes(), untidy.as_bytes(), rules), rules != EXACT);
    }

    #[test]
    fn any_order_accepts_every_shuffle_and_no_lost_line(lines in prop::collection::vec("[ab]{1,2}", 1..8), turn in 0..8_usize) {
        let mut turned = lines.clone();
        turned.rotate_left(turn % lines.len());
        prop_assert!(matches(lines.join("\n").as_bytes(), turned.join("\n").as_bytes(), ANY_ORDER));
        prop_assert!(!matches(lines.join("\n").as_bytes(), turned[1..].join("\n").as_bytes(), ANY_ORDER));
    }
}
