//! `contains`, `numbers`, `regex` and partial credit.

use proptest::collection::vec;
use proptest::prelude::*;

use super::tests::{LINES, judge};
use super::*;

const CONTAINS: Comparison = Comparison { mode: CompareMode::Contains, ..LINES };
const NUMBERS: Comparison = Comparison { mode: CompareMode::Numbers, ..LINES };
const REGEX: Comparison = Comparison { mode: CompareMode::Regex, ..LINES };

fn said(rules: Comparison, expected: &str, output: &str) -> String {
    failure(expected.as_bytes(), output.as_bytes(), rules).unwrap().message
}

fn earned(rules: Comparison, expected: &str, output: &str) -> Option<(u64, u64)> {
    assert!(!matches(expected.as_bytes(), output.as_bytes(), rules));
    credit(expected.as_bytes(), output.as_bytes(), rules).map(|it| (it.earned, it.out_of))
}

#[test]
fn a_contained_line_is_never_part_of_a_longer_word_or_number() {
    let right =
        ["Total: 5.", "(5)", "15 5", "+5", "3-5", "$5", "wait...5", "答案是5", "4,5,6", "---5---"];
    let wrong = [
        "15", "51", "-5", "−5", "5.5", "0.5", ".5", "5.0", "5e3", "1e-5", "5,000", "x5", "5th",
        "1.2.5", "v1.5", "-$5", "",
    ];
    judge(CONTAINS, "5\n", &right, &wrong);
    judge(CONTAINS, "-5", &["x = -5.", "3--5"], &["-50", "-5.1", "5"]);
    let wrong = ["invalid", "validé", "is_valid", "non-valid", "Valid", "valid\u{301}"];
    judge(CONTAINS, "valid", &["It is valid!", "invalid, then 'valid'", "- valid -"], &wrong);
    judge(CONTAINS, "can", &["can."], &["can't"]);
    judge(CONTAINS, "1 1", &["11 1 1"], &["11 1 11"]);
    judge(Comparison { ignore_case: true, ..CONTAINS }, "École", &["L: éCOLE"], &["ecole"]);
}

#[test]
fn contained_lines_come_in_order_and_each_needs_its_own_place() {
    let right = ["a b a", "x\r\na, then b\r\n\r\nand a\r\n", "b a b a"];
    judge(CONTAINS, "\u{FEFF}  a \r\n\r\nb\r\na", &right, &["a b", "b a a", "a a b"]);
    judge(CONTAINS, "a b", &[], &["a\nb", "a  b"]);
    assert_eq!(
        said(CONTAINS, "Sum\n5", "Sum\n15\n"),
        "The output does not contain \"5\" after \"Sum\" (line 1). At line 2 it is part of a \
         longer word or number."
    );
    assert!(said(CONTAINS, "a\nb", "b\na\n").ends_with("only before that, at line 1."));
    let at = difference(b"Total: 5", b"Hello\nThe Total: 6\n", CONTAINS).unwrap();
    assert_eq!((at.line, at.column, at.actual.unwrap()), (2, 12, "The Total: 6".into()));
}

/// Each would take minutes if it were quadratic.
#[test]
fn repetitive_outputs_are_judged() {
    let (long, longer) = ("a".repeat(50_000), "a".repeat(150_000));
    assert_eq!(earned(CONTAINS, &long, &longer), None);
    assert_eq!(earned(CONTAINS, &("1 ".repeat(25_000) + "2"), &"1 ".repeat(75_000)), None);
    assert_eq!(earned(NUMBERS, "1", &"111,".repeat(40_000)), None);
    assert_eq!(earned(REGEX, "(a*)*(a|aa)+b", &longer), None);
}

#[test]
fn numbers_are_compared_by_exact_value() {
    let right =
        ["x=+1.5, y=1e3; z=-0", "1.50cm 1,000 0.", "15E-1\n1000.0\n000", "x1 1.5 v2.1 1000 0"];
    let wrong =
        ["1.5 1000", "1.5 1000 0 0", "1000 1.5 0", "-1.5 1000 0", "1.5 1 0 0", "1,5 1000 0"];
    judge(NUMBERS, "Got 1.5, 1000 and 0\n", &right, &wrong);
    let long = "123456789012345678901234567890";
    for rules in [NUMBERS, Comparison { float_tolerance: Some(0.0), ..NUMBERS }] {
        judge(rules, long, &["1.2345678901234567890123456789e29"], &[&long.replace("890", "891")]);
        judge(rules, "9007199254740993", &[], &["9007199254740992"]);
    }
    judge(
        NUMBERS,
        "2020 1 31 12 5",
        &["2020-01-31 12:05", "2020.1.31, 12/5"],
        &["2020 -1 31 12 5"],
    );
    judge(NUMBERS, "-5 .5", &["-$5.00 (0.5)", "−5, .50"], &["5 .5", "-5 5"]);
    judge(NUMBERS, "100 200", &["(100,200)", "100x200", "100-200"], &["100200"]);
    judge(NUMBERS, "1234567.5", &["1,234,567.50"], &["1 234 567.5"]);
    judge(NUMBERS, "1e99999999999999999999", &["is 1e99999999999999999999"], &["1e400"]);
    let roughly = Comparison { float_tolerance: Some(0.01), ..NUMBERS };
    judge(roughly, "3.14 0", &["pi=3.1416, e=-0.001"], &["3.2 0"]);
    let any_order = Comparison { any_order: true, ..NUMBERS };
    judge(any_order, "1 2\n3\n", &["Found\n3.0\n(1, 2)\n"], &["2 1\n3\n", "3\n"]);
    assert_eq!(blurred_integer(b"pi=3.1, n=500", roughly).unwrap(), "500");
    assert_eq!(
        said(NUMBERS, "1 2.50", "a 1\nb 2.6"),
        "Number 2 of the output, at line 2, is 2.6 and should be 2.50."
    );
    assert_eq!(said(NUMBERS, "1 2", "1"), "The output has only 1 number; the next should be 2.");
}

#[test]
fn a_pattern_matches_the_whole_output() {
    let right = ["yes\nTook 12 ms\n", "\u{FEFF}no \r\nTook 0 ms\r\n\r\n"];
    let wrong = ["yes", "no\nTook 1 ms\nmore", "oh no\nTook 1 ms", "yes|no\n^Took \\d+ ms$\n"];
    judge(REGEX, "yes|no\n^Took \\d+ ms$\n", &right, &wrong);
    judge(REGEX, r"(\d+ ?\n)+", &["1\n2\n", "1 \n2"], &["", "1\nb"]);
    judge(REGEX, r"(\d )+", &["1 2 \n"], &["1 2 x"]);
    judge(REGEX, r"(?s).*\b42\b.*", &["a\nis 42\nb"], &["a\n421"]);
    judge(REGEX, "(?x) a | # first\n b # second", &["a", "b"], &["a\nb"]);
    judge(REGEX, "(?i)a|b\nc", &["B\nC"], &["B"]);
    judge(REGEX, "", &["\n"], &["a"]);
    judge(Comparison { ignore_case: true, ..REGEX }, "é.", &["Éß"], &["É"]);
    assert!(matches(b"a.", b"a\xFF", REGEX));
    assert_eq!(
        said(REGEX, "(?i)a\nb\n\\d", "A\nB\nx"),
        r#"Line 3 does not match the pattern "\d"."#
    );
    assert!(said(REGEX, r"(\d\n)+", "1\n2\nx\n3").ends_with("matching the pattern at line 3."));
    assert!(said(REGEX, r"(?s).*42.*", "1\n2").starts_with("The output ends without"));
    assert_eq!(difference(br"Took \d+ ms", b"Took 12 s", REGEX).unwrap().column, 9);
}

#[test]
fn an_expected_output_that_could_judge_nothing_is_refused() {
    for (rules, expected, start) in [
        (CONTAINS, " \n\t\n", "a.out: it is blank"),
        (REGEX, "a|b\n\nsad :(\n", "a.out:3: it is not a valid pattern: unclosed group"),
        (REGEX, "a)(b", "a.out:1: it is not a valid pattern"),
        (REGEX, "a\n(?=b)", "a.out:2: it is not a valid pattern: look-around"),
    ] {
        let error = check_expected(Path::new("a.out"), expected.as_bytes(), rules).unwrap_err();
        assert!(error.to_string().starts_with(start), "{error}");
    }
}

#[test]
fn an_answer_that_the_echo_could_give_is_refused() {
    for (rules, expected, line) in [
        (CONTAINS, "9\n", Some(1)),
        (CONTAINS, "Largest\n\n 9\n", Some(3)),
        (CONTAINS, "3\n9\n4\n", Some(1)),
        (CONTAINS, "Largest: 9\n", None),
        (CONTAINS, "Numbers?\n3\n9\n4\n9\n", None),
        (CONTAINS, "", None),
        (REGEX, r"(?s).*\b9\b.*", Some(1)),
        (REGEX, "3\n9\n4\n", None),
        (REGEX, "(\\d\\n){3}9", None),
        (REGEX, "(?s).*", None),
        (LINES, "3\n9\n4\n", None),
    ] {
        let checked = check_against_echo(Path::new("a"), expected.as_bytes(), b"3\n9\n4\n", rules);
        let place = checked.err().map(|error| error.to_string()[..3].to_owned());
        assert_eq!(place, line.map(|line| format!("a:{line}")), "{expected:?}");
    }
}

#[test]
fn an_oversized_pattern_is_refused_at_its_line() {
    let error = check_expected(Path::new("a.out"), b"a\n((a{999}){999}){999}", REGEX).unwrap_err();
    assert!(error.to_string().starts_with("a.out:2: the pattern is too large"), "{error}");
}

#[test]
fn each_wrong_missing_or_extra_line_costs_one_share() {
    for (output, share) in [
        ("a\nb\nX\nd\n\n", Some((3, 4))),
        ("b\nc\nd\n", Some((3, 4))),
        ("a\nb\nX\nc\nd\n", Some((3, 4))),
        ("Hello\na\nb\nc\n", Some((2, 4))),
        ("a\nX\nb\nX\nc\nX\nd\nX\n", None),
        ("", None),
    ] {
        assert_eq!(earned(LINES, "a\nb\nc\nd\n", output), share, "{output:?}");
        assert_eq!(earned(REGEX, "a+\n[b]\nc|C\nd\n", output), share, "{output:?}");
    }
    let with = |mode| Comparison { mode, ..LINES };
    assert_eq!(earned(with(CompareMode::Exact), "a\nb\n", "a\nb"), Some((1, 2)));
    assert_eq!(earned(with(CompareMode::Tokens), "a b c\n", "a\nc"), Some((2, 3)));
    assert_eq!(earned(NUMBERS, "1 2 3 4", "got 2.0, 3 and 4"), Some((3, 4)));
    let roughly = Comparison { float_tolerance: Some(0.01), ..LINES };
    assert_eq!(earned(roughly, "1.0\n2.0\n3.0\n", "2.001\n3.001\n"), Some((2, 3)));
    let any_order = Comparison { any_order: true, ..LINES };
    assert_eq!(earned(any_order, "a\nb\nc\n", "c\nX\na\n"), Some((2, 3)));
    assert_eq!(earned(any_order, "a\nb\n", "a\nb\nc\nd\n"), None);
    // The first line is there only at the very end.
    assert_eq!(earned(CONTAINS, "5\n6\n7\n5", "4 6 7 5"), Some((3, 4)));
    assert_eq!(earned(REGEX, "a\n(b\\n)+", "a\nc"), None);
}

#[test]
fn echoed_lines_earn_nothing_and_cost_nothing() {
    let beyond = |rules, expected: &str, output: &str| {
        let (whole, output) = (b"a\nb\nc\nunread\n", output.as_bytes());
        let head_start = HeadStart { whole, had: typed_in(output, whole) };
        credit_beyond(head_start, expected.as_bytes(), output, rules)
            .map(|it| it.earned as f64 / it.out_of as f64)
    };
    let tokens = Comparison { mode: CompareMode::Tokens, ..LINES };
    for rules in [LINES, tokens, CONTAINS, REGEX, Comparison { any_order: true, ..LINES }] {
        for (output, share) in [
            ("a\nb\nc\n", None),
            ("a\nb\n", None),
            ("a\nb\nc\nunread\n", None),
            ("a\n0\nb\n0\nc\n0\n0\n", None),
            ("a\n1\nb\n2\nc\n3\n0\n", Some(0.75)),
            ("a\n1\nb\n2\n", Some(0.5)),
        ] {
            let log = "a\n1\nb\n2\nc\n3\n6\n";
            assert_eq!(beyond(rules, log, output), share, "{output:?} under {rules:?}");
        }
    }
    // A line with a prompt is the program's own.
    assert_eq!(beyond(LINES, "? a\n1\n", "? a\n0\n"), Some(0.5));
}

#[test]
fn scattered_mistakes_in_a_long_output_cost_only_themselves() {
    let wanted = (0..20_000).collect_vec();
    let given = (wanted.iter().filter(|it| *it % 10 != 3)).map(|it| it * i32::from(it % 10 != 7));
    assert_eq!(credit::edits(&wanted, &given.collect_vec(), 16, i32::eq), 4000);
    let without_a_block = [&[-1], &wanted[1..5000], &wanted[9000..19_999], &[-1]].concat();
    assert_eq!(credit::edits(&wanted, &without_a_block, 16, i32::eq), 4002);
}

fn as_lines(words: &[u8]) -> String {
    words.iter().map(|word| format!("{word}\n")).collect()
}

/// Whether all of `wanted` is in `given`, in order.
fn is_among(wanted: &[u8], given: &[u8]) -> bool {
    let mut given = given.iter();
    wanted.iter().all(|word| given.contains(word))
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn edits_agree_with_the_textbook(a in vec(0..3_u8, 0..12), b in vec(0..3_u8, 0..12), reach in 1..4_usize) {
        let fewest = strsim::generic_levenshtein(&a, &b);
        prop_assert_eq!(credit::edits(&a, &b, 12, u8::eq), fewest);
        prop_assert!(credit::edits(&a, &b, reach, u8::eq) >= fewest);
    }

    #[test]
    fn contains_agrees_with_a_plain_model(a in vec(0..13_u8, 1..6), b in vec(0..13_u8, 0..25)) {
        let (expected, output) = (as_lines(&a), b.iter().join(" "));
        let choices = a.iter().copied().powerset();
        let most = choices.filter(|it| is_among(it, &b)).map(|it| it.len()).max().unwrap();
        prop_assert_eq!(matches(expected.as_bytes(), output.as_bytes(), CONTAINS), most == a.len());
        if most < a.len() {
            let share = (most > 0).then_some((most as u64, a.len() as u64));
            prop_assert_eq!(earned(CONTAINS, &expected, &output), share);
        }
    }

    #[test]
    fn a_number_is_the_same_however_it_is_written(n in -99_999..99_999_i64, other in -9..9_i64, words in "[a-z]{0,3}[ :=(]") {
        let expected = format!("{:.2}", n as f64 / 100.0);
        let output = format!("{words}{:+}0E-3.", n + other);
        prop_assert_eq!(matches(expected.as_bytes(), output.as_bytes(), NUMBERS), other == 0);
    }

    #[test]
    fn any_failure_is_told_safely_and_earns_less_than_all(
        a in "[-aİß01.,e$ \n\r\u{1B}|(]{0,10}",
        b in "[-aİß01.,e$ \n\r\u{1B}]{0,12}",
        stray in vec(any::<u8>(), 0..2),
        mode in proptest::sample::select(&[CompareMode::Contains, CompareMode::Numbers, CompareMode::Regex][..]),
        ignore_case: bool,
    ) {
        let (a, b) = (a.as_bytes(), &[&stray, b.as_bytes()].concat());
        let rules = Comparison { mode, ignore_case, ..LINES };
        let failure = failure(a, b, rules);
        prop_assert_eq!(failure.is_none(), matches(a, b, rules));
        if let Some(Failure { message, difference: Some(at), .. }) = failure {
            let shown = [message.into(), at.diff].into_iter().chain(at.actual).chain(at.expected).join("");
            prop_assert_eq!(printable(&shown), shown);
            prop_assert!(credit(a, b, rules).is_none_or(|it| it.earned < it.out_of));
        }
    }
}
