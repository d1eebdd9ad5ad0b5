use proptest::prelude::*;

use super::*;

pub const LINES: Comparison = Comparison {
    mode: CompareMode::Lines,
    ignore_case: false,
    ignore_punctuation: false,
    float_tolerance: None,
    tolerance_kind: ToleranceKind::Either,
    any_order: false,
};
const EXACT: Comparison = Comparison { mode: CompareMode::Exact, ..LINES };
const TOKENS: Comparison = Comparison { mode: CompareMode::Tokens, ..LINES };
const ANY_CASE: Comparison = Comparison { ignore_case: true, ..LINES };
const NO_PUNCTUATION: Comparison = Comparison { ignore_punctuation: true, ..LINES };
const ROUGHLY: Comparison = Comparison { float_tolerance: Some(0.01), ..LINES };
const ANY_ORDER: Comparison = Comparison { any_order: true, ..LINES };

#[track_caller]
pub fn judge(rules: Comparison, expected: &str, right: &[&str], wrong: &[&str]) {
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
fn the_marks_of_writing_are_punctuation() {
    for (expected, output) in [
        ("Hello, world!", "Hello world"),
        ("He said: \"don't\"; it's “late”…", "He said dont its late"),
        ("Loading...", "Loading...."),
        ("Really?!", "Really"),
        ("DONE...", "DONE"),
        ("U.S.A.", "USA"),
        ("Continue (y/n)? Bye.", "Continue [y/n]: Bye"),
        ("Continue (y/n)? Bye.", "Continue y/n Bye"),
        ("Total: 5,, `x`", "Total- 5 x"),
        ("Name: Al", "Name:- Al"),
        ("Speed: 5 km/h (approx).", "Speed 5 km/h approx"),
        ("YES!!!\nNO.", "YES\nNO"),
        ("1, 2, 3.", "1 2 3"),
        ("The sum is 5 .", "The sum is 5."),
        ("A well-known fact - or two", "A wellknown fact, or two"),
        ("- eggs\n1) Add\n2) Quit", "eggs\n1. Add\n2. Quit"),
        ("CAT found (left) at (0,14)", "CAT found left at 0,14"),
        ("[1, 2, 3]", "1 2 3"),
        ("Case #1: x = $5, or 50%", "Case 1 x: 5 or 50"),
        ("3 + 4 = 7.", "3 + 4 = 7"),
        ("#.#\n#..\nSolved in 3 steps.", "#.#\n#..\nSolved in 3 steps"),
    ] {
        judge(NO_PUNCTUATION, expected, &[output], &[]);
        judge(NO_PUNCTUATION, output, &[expected], &[]);
    }
}

#[test]
fn symbols_that_are_the_answer_are_not_punctuation() {
    for (expected, output) in [
        ("*\n**\n***", ""),
        ("*\n**\n***", "***\n**\n*"),
        ("Size 2\n##\n##", "Size 2"),
        ("...", "?"),
        ("a: ***", "a: *"),
        ("apples: ###", "apples:"),
        ("apples: ---", "apples: -"),
        ("#S.#\n#.E#", "#.S#\n#E.#"),
        (".Q..\nQ...", "..Q.\n...Q"),
        (". Q . .", ". . Q ."),
        ("X.O\nXO.", "XO.\nX.O"),
        ("X|O| ", "X| |O"),
        ("Word: h_ll_", "Word: _hll_"),
        ("Word: h-ll-", "Word: hll"),
        ("AC-GT", "ACG-T"),
        ("Morse: .- -...", "Morse: -. ...-"),
        ("3 + 4", "3 - 4"),
        ("What is 7 - 4", "What is 7 4"),
        ("a - b", "a b"),
        ("Answer: x - y", "Answer: x y"),
        ("Postfix: 3 4 -", "Postfix: 3 4"),
        ("So a < b.", "So a > b."),
        ("So a != b", "So a = b"),
        ("So a == b", "So a = b"),
        ("5 = 5", "5 5"),
        ("Result: !p", "Result: p"),
        ("Result: -x", "Result: x"),
        ("Balance: -$5", "Balance: $5"),
        ("–5", "5"),
        (".5", "5"),
        ("Grade: B-", "Grade: B"),
        ("Grade: B+", "Grade: B"),
        ("(()())", "()()()"),
        ("Result: (a + b) * c", "Result: a + b * c"),
        ("Result: a / (b / c)", "Result: a / b / c"),
        ("[[1, 2], [3]]", "[[1], [2, 3]]"),
        ("Groups: [1, 2] [3]", "Groups: [1] [2, 3]"),
        ("1 [5] 3", "[1] 5 3"),
        ("Range: [0, 5]", "Range: (0, 5)"),
        ("Range: [0, 5)", "Range: [0, 5]"),
        ("List: []", "List:"),
        ("a,,b", "a,b"),
    ] {
        for mode in [CompareMode::Lines, CompareMode::Tokens] {
            for any_order in [false, true] {
                let rules = Comparison { mode, any_order, ..NO_PUNCTUATION };
                // A few are right under the other settings alone.
                if !matches(
                    expected.as_bytes(),
                    output.as_bytes(),
                    Comparison { ignore_punctuation: false, ..rules },
                ) {
                    judge(rules, expected, &[], &[output]);
                    judge(rules, output, &[], &[expected]);
                }
            }
        }
    }
}

#[test]
fn a_tolerance_may_be_only_absolute_or_only_relative() {
    let only = |tolerance_kind| Comparison { tolerance_kind, ..ROUGHLY };
    let (large_off, small_off) = ("1005 0.1", "1000 0.105");
    judge(ROUGHLY, "1000 0.1", &[large_off, small_off], &[]);
    judge(only(ToleranceKind::Absolute), "1000 0.1", &[small_off, "1000.01 0.1"], &[large_off]);
    judge(only(ToleranceKind::Relative), "1000 0.1", &[large_off, "1000 0.101"], &[small_off]);
    judge(only(ToleranceKind::Relative), "0", &["0.0", "-0"], &["1e-30"]);
}

#[test]
fn the_tolerance_reaches_numbers_beside_other_characters() {
    for (expected, right, wrong) in [
        ("Area is 3.14159.", "Area is 3.14.", "Area is 3.14"),
        ("3.14, 2", "3.141, 2", "3.2, 2"),
        ("(1.0,-2.0)", "(1,-2.001)", "(1.0,2.0)"),
        ("x=0.0;", "x=-1e-9;", "y=0.0;"),
        ("$3.50", "$3.5", "$3.60"),
        ("50%", "50.1%", "51.0%"),
        ("3.5cm", "3.501cm", "3.5mm"),
        ("2.5x3.5", "2.5x3.50", "2.5x3.6"),
        ("[.5]", "[0.5]", "[5]"),
        ("1.5-2.5", "1.50-2.50", "1.5+2.5"),
        ("1.5..2.5", "1.50..2.50", "1.5..25"),
        ("1.0+2.0i", "1+2.001i", "1.0-2.0i"),
        ("面积3.14", "面积3.141", "面积3.2"),
    ] {
        for mode in [CompareMode::Lines, CompareMode::Tokens] {
            judge(Comparison { mode, ..ROUGHLY }, expected, &[right], &[wrong]);
            judge(
                Comparison { mode, ignore_punctuation: true, ..ROUGHLY },
                expected,
                &[right],
                &[],
            );
        }
    }
}

#[test]
fn names_dates_and_versions_get_no_tolerance() {
    for (expected, output) in [
        ("2020-01-31", "2021-01-31"),
        ("31.01.2020", "31.01.2021"),
        ("1/2/2020", "01/2/2020"),
        ("12:05", "12:5"),
        ("#1000:", "#1001:"),
        ("item1000", "item1001"),
        ("v1.2", "v1.20"),
        ("1.2.3", "1.20.3"),
        ("10.0.0.200", "10.0.0.201"),
    ] {
        judge(ROUGHLY, expected, &[], &[output]);
    }
}

#[test]
fn an_integer_is_blurred_when_its_neighbour_would_pass() {
    let blurred = |text: &str, rules| blurred_integer(text.as_bytes(), rules);
    assert_eq!(blurred("99 250.5 id=300\nIt is -100.\n", ROUGHLY).as_deref(), Some("-100"));
    assert_eq!(blurred("200, 5", ROUGHLY), None);
    judge(ROUGHLY, "200, 5", &["200.0, 5"], &["201, 5", "201.0, 5"]);
    let unpunctuated = Comparison { ignore_punctuation: true, ..ROUGHLY };
    assert_eq!(blurred("200, 5", unpunctuated).as_deref(), Some("200"));
    assert_eq!(blurred("200", LINES), None);
    let by_value = Comparison { float_tolerance: Some(0.0), ..LINES };
    assert!(blurred("200", by_value).is_none() && blurred("9007199254740992", by_value).is_some());
}

#[test]
fn unmatched_lines_keep_their_numbers_below_a_long_agreement() {
    let head = "same\r\n".repeat(1000);
    let (expected, output) = (format!("{head}a\nb\nc\n"), format!("{head}c\nx\na\n"));
    let found = difference(expected.as_bytes(), output.as_bytes(), ANY_ORDER).unwrap();
    assert_eq!((found.line, &*found.diff), (1002, "-b\n+x"));
    judge(ANY_ORDER, "a\nb\nc\n", &[], &["a\nb\n\u{FEFF}c\n"]);
}

#[test]
fn the_first_difference_is_placed_and_made_visible() {
    let found = difference(b"one\ntwo three\n", "one\ntwo\u{A0}three\n".as_bytes(), LINES).unwrap();
    assert_eq!((found.line, found.column, found.caret), (2, 4, 3));
    assert_eq!(&*found.actual.unwrap(), r"two\u{a0}three");
    assert_eq!(&*found.diff, " one\n-two three\n+two\\u{a0}three");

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
            tolerance_kind: ToleranceKind::Either,
            any_order,
        },
    );
    prop_oneof![1 => Just(EXACT), 7 => loose]
}

fn any_output() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(&b"aA1.-(=e) \t\r\n\n\x1b\xC3\xA9\xFF"[..]), 0..60)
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
    fn one_more_setting_never_fails_what_passed(a in "[aA1.,(=)# \n-]{0,9}", b in "[aA1.,(=)# \n-]{0,3}", rules in any_rules()) {
        for output in [a.to_uppercase(), a.replace(' ', "  "), a.replace(['.', ','], ""), a.clone() + &b] {
            let passes = |rules| matches(a.as_bytes(), output.as_bytes(), rules);
            if rules != EXACT && passes(rules) {
                let looser = [
                    Comparison { ignore_case: true, ..rules },
                    Comparison { ignore_punctuation: true, ..rules },
                    Comparison { mode: CompareMode::Tokens, ..rules },
                ];
                // Without its marks, a number may join the next one, so tolerances are left out.
                prop_assert!(rules.float_tolerance.is_some() || looser.into_iter().all(passes), "{:?}", output);
            }
        }
    }

    #[test]
    fn a_drawing_is_compared_symbol_by_symbol(a in "[!-/:-@ \n]{0,5}", b in "[!-/:-@ \n]{0,5}") {
        let [a, b] = [&a, &b].map(String::as_bytes);
        prop_assert_eq!(matches(a, b, NO_PUNCTUATION), matches(a, b, LINES));
    }

    #[test]
    fn a_sentence_passes_with_any_of_its_marks_changed(words in prop::collection::vec(("[a-zA-Z][a-z]{1,4}|[0-9]{1,3}", "[.,;:!?]?", "[.,;:!?]?"), 1..6)) {
        let expected = words.iter().map(|(word, mark, _)| format!("{word}{mark}")).join(" ");
        let output = words.iter().map(|(word, _, mark)| format!("{word}{mark}")).join(" ");
        prop_assert!(matches(expected.as_bytes(), output.as_bytes(), NO_PUNCTUATION));
    }

    #[test]
    fn a_number_has_the_same_tolerance_whatever_is_beside_it(
        value in -300.0..300.0_f64,
        error in -2.0..2.0_f64,
        before in "(x=|[$(\\[,:]|é)?",
        after in "(cm|[.,;%)\\]])?",
    ) {
        let [a, b] = [value, value + error].map(|number| format!("{number:.3}"));
        let [joined_a, joined_b] = [&a, &b].map(|number| format!("{before}{number}{after}"));
        prop_assert_eq!(
            matches(joined_a.as_bytes(), joined_b.as_bytes(), ROUGHLY),
            matches(a.as_bytes(), b.as_bytes(), ROUGHLY)
        );
    }

    #[test]
    fn any_order_agrees_with_sorting(head in "[ab\n]{0,6}", a in "[ab \n]{0,6}", b in "[ab \n]{0,6}") {
        let [a, b] = [a, b].map(|tail| format!("{head}{tail}"));
        let sorted = |text: &str| text.trim_end().lines().map(str::trim_end).sorted().join("\n");
        prop_assert_eq!(matches(a.as_bytes(), b.as_bytes(), ANY_ORDER), sorted(&a) == sorted(&b));
    }

    #[test]
    fn any_order_accepts_every_shuffle_and_no_lost_line(lines in prop::collection::vec("[ab]{1,2}", 1..8), turn in 0..8_usize) {
        let mut turned = lines.clone();
        turned.rotate_left(turn % lines.len());
        prop_assert!(matches(lines.join("\n").as_bytes(), turned.join("\n").as_bytes(), ANY_ORDER));
        prop_assert!(!matches(lines.join("\n").as_bytes(), turned[1..].join("\n").as_bytes(), ANY_ORDER));
    }
}
