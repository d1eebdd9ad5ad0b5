use proptest::prelude::*;

use super::*;
use crate::lang;

struct Run<'a> {
    file: &'a str,
    source: &'a str,
    expected: &'a [u8],
    output: &'a [u8],
    input: &'a str,
    is_echoed: bool,
    stderr: &'a str,
    verdict: Verdict,
    comparison: Option<Comparison>,
}

fn wrong<'a>(expected: &'a str, output: &'a str) -> Run<'a> {
    Run {
        file: "Main.java",
        source: "",
        expected: expected.as_bytes(),
        output: output.as_bytes(),
        input: "",
        is_echoed: false,
        stderr: "",
        verdict: Verdict::WrongOutput,
        comparison: Some(Comparison::default()),
    }
}

fn crash<'a>(source: &'a str, stderr: &'a str) -> Run<'a> {
    Run { source, stderr, verdict: Verdict::Crashed, ..wrong("1\n", "") }
}

impl Run<'_> {
    fn hints(&self) -> Vec<Hint> {
        let path = RelPath::new(self.file).unwrap();
        let (language, entry) =
            (lang::of_source(self.file).unwrap().profile().id, EntryPoint::new(&()));
        let files = [(path.clone(), self.source.as_bytes().into())].into();
        let program = Program { files, sources: vec![path], ..Program::new(language, entry) };
        let execution = Execution {
            ending: Ending::Exited(i32::from(self.verdict == Verdict::Crashed)),
            stdout: self.output.to_vec(),
            stderr: self.stderr.into(),
            files: [].into(),
            usage: Usage::default(),
        };
        let Self { verdict, output, expected, comparison, is_echoed, .. } = *self;
        let input = self.input.as_bytes();
        let (program, execution) = (&program, &execution);
        explain(&Evidence {
            verdict,
            program,
            execution,
            output,
            expected,
            input,
            is_echoed,
            comparison,
        })
    }

    /// The kinds, with `?` after each that is only likely.
    fn kinds(&self) -> String {
        let kind = |hint: Hint| hint.kind + if hint.certain { "" } else { "?" };
        self.hints().into_iter().map(kind).join(" ")
    }
}

#[test]
fn looser_comparisons_never_blame_what_they_forgive() {
    use CompareMode::{Contains, Numbers, Regex};
    for (mode, expected, output, kinds) in [
        (Contains, "Total: 5\n", "Enter a number: total: 5\n", "letter-case"),
        (Contains, "Total: 5\n", "Total:\t 5\n", "spacing"),
        (Contains, "Total: 5\n", "Enter a number: Total: 6\n", ""),
        (Contains, "5\n", "\u{1B}[32m5\n", "invisible-characters"),
        (Contains, "a\nb\n", "b\na\n", ""),
        (Numbers, "1\n2\n", "got 2\ngot 1\n", "line-order"),
        (Numbers, "1\n2\n", "Enter a number: 1\n3\n", ""),
        (Numbers, "5\n", "Enter 2 numbers: 5\n", "extra-numbers?"),
        (Numbers, "1\n2\n", "1\n", "output-cut-short"),
        (Regex, "Done \\d\n", "done 1\n", "letter-case"),
        (Regex, "a+b\nc\n", "a+b\n", ""),
    ] {
        let comparison = Some(Comparison { mode, ..Comparison::default() });
        assert_eq!(Run { comparison, ..wrong(expected, output) }.kinds(), kinds, "{output:?}");
    }
}

#[test]
fn a_console_log_gets_the_hint_that_its_echo_proves() {
    let log = "Hi\nA? 1\nB? 2\nSum 3\n";
    for (is_echoed, input, expected, output, kinds) in [
        (false, "1\n2\n", log, "Hi\nA? B? Sum 3\n", "echo"),
        (false, "1\r\n2", log, "Hi \nA? B? Sum 3", "echo"),
        (false, "1\n2\nunread\n", log, "Hi\nA? B? Sum 3\n", "echo"),
        (false, "1\n2\n", log, "Hi\nA? B? Sum 4\n", ""),
        (false, "1\n", "A?\n1\n1\n", "A?\n1\nx\n", ""),
        (false, "1\n", "A?\n1\nIt is 1\n", "A?\nIt is 1\n", "echo"),
        (false, "1\n\n", "A? 1\nGo?\nBye\n", "A? Go? Bye\n", "echo"),
        (false, "2\nb\na\n", "2\na\nb\n", "a\nb\n", ""),
        (false, "1\n9\n2\n", "1\n9\n2\n9\n", "9\n", "echo"),
        (false, "5\n", "5\n", "", ""),
        (true, "1\n2\n", log, "Hi\nA? 1\n1\nB? 2\n2\nSum 3\n", "repeated-input"),
        (true, "1\n2\n", log, "Hi\n1\n2\nA? B? Sum 3\n", "late-prompt"),
        (true, "1\n2\n", log, "1\n2\nHi\nA? B? Sum 3\n", "late-prompt"),
        (true, "1\n2\n", log, "Hi\nA? 1\n2\nB? Sum 3\n", "late-prompt"),
        (true, "1\n2\n", log, "Hi\nA? B? 1\n2\nSum 3\n", "early-prompt"),
        (true, "1\n2\n", log, "Hi\n1\n2\nA? B? Sum 4\n", ""),
        (true, "1\n2\n", "Hi\nA? B? Sum 3\n", log, "echo"),
    ] {
        let run = Run { input, is_echoed, ..wrong(expected, output) };
        assert_eq!(run.kinds(), kinds, "{input:?} {expected:?} {output:?}");
    }
}

#[test]
fn outputs_get_the_hint_that_they_prove_and_no_other() {
    for (expected, output, kinds) in [
        ("Done.\n", "done.\n", "letter-case"),
        ("Done.\n", "gone.\n", ""),
        ("Done.\n", "Done\n", "punctuation"),
        ("Done.\n", "done\n", "letter-case-and-punctuation"),
        ("-5\n", "5\n", ""),
        ("1.5\n", "15\n", ""),
        ("1 2\n3\n", "1\t2 3\n", "spacing"),
        ("1\n2\n", "1\n\n2\n", "spacing"),
        ("12 3\n", "1 23\n", "spacing?"),
        ("1 2\n", "2 1\n", ""),
        ("a\nb\n", "b\na\n", "line-order"),
        ("a\nb\nb\n", "b\na\na\n", ""),
        ("a b\n", "a\u{A0}b\n", "invisible-characters"),
        ("ab\n", "a\0b\n", "invisible-characters"),
        ("ab\n", "\u{1B}[1;31mab\u{1B}[0m\n", "invisible-characters"),
        ("ab\n", "a\0c\n", ""),
        ("1\n2\n3\n", "1\n2\n", "output-cut-short"),
        ("1\n234\n", "1\n23", "output-cut-short?"),
        ("1\n234\n", "1\n23\n", ""),
        ("123\n", "12", ""),
        ("1\n2\n3\n", "1\n3\n", ""),
        ("1\n", "", ""),
        ("3\n", "DEBUG a=1\n3\n[debug] done\n", "debug-lines"),
        ("3\n", "a is 1\n3\n", "debug-lines?"),
        ("3\n", "DEBUG a=1\n4\n", ""),
        ("3\n", "3\n4\n", ""),
        ("pear\n", "apple\npear\n", ""),
        ("3\n", "Enter a number: 4\n", "prompts?"),
        ("Enter a number: 3\n", "Enter a number: 4\n", ""),
        ("3\n", "13\n", ""),
        ("found\n", "not found\n", ""),
        // Symbols that are the answer.
        ("*\n**\n", "", ""),
        ("#.\n.#\n", "##\n..\n", ""),
        ("3 < 4\n", "3 > 4\n", ""),
        ("Pay $5\n", "Pay 5\n", ""),
        ("**\nDone.\n", "**\nDone\n", "punctuation"),
        // A line skipped in the middle.
        ("yes\nno\nno\n", "yes\nno\n", ""),
        ("a\nb\nc\nb\n", "a\nb\n", ""),
        ("1\n23\n2\n", "1\n2", ""),
        // What the expected output has too.
        ("Trace: 5\n", "Trace: 5\nTrace: 7\n", ""),
        ("Name: Al\n", "Name: Name: Al\n", ""),
        ("Menu\nEnter a number: 3\n", "Enter a number: 3\n", ""),
        ("How old? 3\n", "Enter your age: 3\n", ""),
        ("Valid\n", "Input is invalid\n", ""),
        ("a\u{A0}b\n", "A\u{A0}b\n", "letter-case"),
    ] {
        assert_eq!(wrong(expected, output).kinds(), kinds, "{output:?} for {expected:?}");
    }
}

#[test]
fn an_invisible_character_is_named_whatever_it_does() {
    let plain = Comparison::default();
    let any_order = Comparison { any_order: true, ..plain };
    let tokens = Comparison { mode: CompareMode::Tokens, ..plain };
    for (rules, expected, output, start, end) in [
        (
            plain,
            "a\nb\nc\nd\n",
            "a\nb\nc\nd\0\n",
            "Line 4 has an invisible character (U+0000",
            "set)",
        ),
        (plain, "a b", "a\0b", "Line 1 has an invisible character (U+0000", "in place of a space"),
        (plain, "abcd", "ab\0\0", "Line 1 has an invisible character (U+0000", "in place of \"c\""),
        (plain, "5", "\u{5}", "Line 1 has an invisible character (U+0005)", "in place of \"5\""),
        (plain, "1\u{A0}0", "1 0", "Line 1 has a space in place of", "(U+00A0, a no-break space)"),
        (plain, "1\u{A0}0", "1\u{2009}0", "Line 1 has an invisible character (U+2009)", "space)"),
        (plain, "a\u{7}b", "ab", "Line 1 lacks an invisible character", "(U+0007)"),
        (plain, "\u{1B}[31ma", "a", "Line 1 lacks", "the colour code [31m)"),
        (plain, "a\u{A0}b c", "a\u{A0}b c\u{200B}", "Line 1 has", "a zero-width space)"),
        (any_order, "a b\nc\n", "c\na\0b\n", "Line 2 has an invisible character (U+0000", "set)"),
        (tokens, "a\u{7}\nb\n", "\na b\n", "The output lacks", "(U+0007)"),
        (plain, "a b", "a\tb", "Only spacing differs", "a tab (U+0009) where none is expected."),
        (plain, "a\tb", "a b", "Only spacing differs", "lacks a tab (U+0009) that is expected."),
    ] {
        let hints = Run { comparison: Some(rules), ..wrong(expected, output) }.hints();
        let text = hints.first().map_or("", |hint| &hint.text);
        let what = text.split(". Apart from").next().unwrap();
        assert!(what.starts_with(start) && what.ends_with(end), "{output:?}: {text}");
    }
}

#[test]
fn hints_follow_the_problems_own_rules() {
    let plain = Comparison::default();
    let exact = Comparison { mode: CompareMode::Exact, ..plain };
    let any_order = Comparison { any_order: true, ..plain };
    let tolerant = Comparison { float_tolerance: Some(0.01), ..plain };
    for (rules, expected, output, kinds) in [
        (exact, "3\n", "DEBUG\n3\n", "debug-lines"),
        (exact, "3\n", "DEBUG\n3\r\n", ""),
        (exact, "1\n2\n3\n", "1 \n2\n", ""),
        (any_order, "a\nb\nc\n", "c\nDEBUG\nb\na\n", "debug-lines"),
        (any_order, "a\nb\nc\n", "c\nB\na\n", "letter-case"),
        (any_order, "a\nb\nc\n", "a\nc\n", ""),
        (tolerant, "200, 5\n", "201, 5\n", ""),
        (tolerant, "Area: 3.14.\n", "Area: 3.141\n", "punctuation"),
    ] {
        let run = Run { comparison: Some(rules), ..wrong(expected, output) };
        assert_eq!(run.kinds(), kinds, "{output:?} for {expected:?}");
    }
}

#[test]
fn a_prompt_is_certain_when_it_is_in_the_source() {
    let source = r#"print("Enter a: "); print("Enter b: "); println("How many?");"#;
    for output in ["Enter a: Enter b: 3\n", "How many?\n3\n"] {
        assert_eq!(Run { source, ..wrong("3\n", output) }.kinds(), "prompts");
        assert_eq!(wrong("3\n", output).kinds(), "prompts?");
    }
}

#[test]
fn the_setting_named_is_one_that_the_problem_could_have() {
    let forgiven_by = |comparison, output| {
        Run { comparison, ..wrong("A.\nB\n", output) }.hints().remove(0).forgiven_by
    };
    let lines = Comparison::default();
    let exact = Some(Comparison { mode: CompareMode::Exact, ..lines });
    let tolerant = Some(Comparison { float_tolerance: Some(0.1), ..lines });
    assert_eq!(forgiven_by(Some(lines), "A\nB\n").unwrap(), "ignore_punctuation = true");
    assert_eq!(forgiven_by(exact, "A.\r\nB").unwrap(), "compare = \"lines\"");
    assert_eq!(forgiven_by(exact, "a.\nb\n").unwrap(), "compare = \"lines\", ignore_case = true");
    let both = Run { comparison: exact, ..wrong("A\n", "a\r\n") }.hints().remove(0).text;
    assert!(both.contains("letter case") && both.contains("ends of lines"), "{both}");
    assert_eq!(forgiven_by(tolerant, "B\nA.\n"), None);
    assert_eq!(forgiven_by(None, "A\nB\n"), None);
}

#[test]
fn unflushed_output_needs_the_source_and_the_symptom() {
    let made = "PrintWriter out = new PrintWriter(System.out);";
    for (source, output, kinds) in [
        (made.to_owned(), "", "unflushed-output?"),
        (made.to_owned(), "1\n", "unflushed-output?"),
        (format!("{made} in.close(); // out.flush();"), "", "unflushed-output?"),
        (made.to_owned(), "7\n", ""),
        (format!("{made} out.flush();"), "", ""),
        (format!("{made} out .close();"), "", ""),
        (format!("/* {made} */"), "", ""),
        ("try (PrintWriter out = new PrintWriter(System.out)) {}".to_owned(), "", ""),
        ("out = new PrintWriter(System.out, true); out.println(1);".to_owned(), "", ""),
    ] {
        assert_eq!(Run { source: &source, ..wrong("1\n2\n", output) }.kinds(), kinds, "{source}");
    }
    let rust = |source| Run { file: "main.rs", source, ..wrong("1\n", "") }.kinds();
    assert_eq!(rust("let out = BufWriter::new(stdout()); exit(0);"), "unflushed-output?");
    assert_eq!(rust("let out = BufWriter::new(stdout());"), "");
}

#[test]
fn two_scanners_need_the_source_and_the_symptom() {
    let starved = "Exception in thread \"main\" java.util.NoSuchElementException\n";
    let new = "new Scanner( System.in )";
    for (source, kinds) in [
        (format!("a = {new};\nb = {new};"), "two-scanners?"),
        (format!("void main() {{ for (int i = 0; i < 2; i++) {{ {new}; }} }}"), "two-scanners?"),
        (format!("int read() {{ {new}; }} void main() {{ read(); read(); }}"), "two-scanners?"),
        (format!("int read() {{ {new}; }} void main() {{ read(); }}"), ""),
        (format!("void main() {{ a = {new}; while (true) {{ a.next(); }} }}"), ""),
        (format!("a = {new}; // b = {new};\nprint(\"{new}\");"), ""),
        (format!("a = {new}; b = new Scanner(line);"), ""),
    ] {
        assert_eq!(crash(&source, starved).kinds(), kinds, "{source}");
    }
    let twice = format!("a = {new};\n\nb = {new};");
    assert!(crash(&twice, starved).hints()[0].text.contains("Main.java:1 and Main.java:3"));
    assert_eq!(Run { source: &twice, ..wrong("1\n", "") }.kinds(), "two-scanners?");
    assert_eq!(Run { source: &twice, ..wrong("1\n", "2\n") }.kinds(), "");
}

#[test]
fn an_exception_is_placed_at_the_students_own_frame() {
    let trace = "noise\nException in thread \"main\" java.lang.RuntimeException: wrapped\n\
        \tat Main.main(Main.java:1)\n\
        Caused by: java.lang.NumberFormatException: For input string: \"x\"\n\
        \tat java.base/java.lang.Main.parse(Main.java:3)\n\
        \tat library.Main.read(Main.java:3)\n\
        \tat Main$Inner.read(Main.java:2)\n";
    let hints = crash("one();\n  two();\nthree();\n", trace).hints();
    let start =
        "NumberFormatException (For input string: \"x\") was thrown at Main.java:2, `two();`";
    assert!(hints[0].certain && hints[0].text.starts_with(start), "{hints:?}");

    let caught = "java.io.IOException\n\tat Main.main(Main.java:1)\n";
    assert_eq!(Run { source: "f();", stderr: caught, ..wrong("1\n", "") }.kinds(), "exceptions?");
    assert_eq!(crash("exit(1);", "no such option\n").kinds(), "");
}

#[test]
fn a_panic_is_placed_only_in_the_students_own_file() {
    let text = |stderr| {
        Run { file: "a/src/main.rs", ..crash("one\ntwo\n", stderr) }.hints().remove(0).text
    };
    assert_eq!(
        text("thread 'main' panicked at src/main.rs:2:5:\nboom\n"),
        "The program panicked (boom) at a/src/main.rs:2, `two`."
    );
    assert!(!text("thread 'main' panicked at /rustc/1/src/main.rs:2:5:\nboom\n").contains("two"));
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn no_output_that_skips_middle_lines_is_said_to_stop(
        lines in prop::collection::vec("[12]{1,2}", 2..7),
        skipped in any::<prop::sample::Index>(),
        ending in "\n?",
    ) {
        let mut printed = lines.clone();
        printed.remove(skipped.index(lines.len() - 1));
        let (expected, output) = (lines.join("\n") + "\n", printed.join("\n") + &ending);
        prop_assert_eq!(wrong(&expected, &output).kinds(), "");
    }

    #[test]
    fn any_dialogue_without_its_echo_is_named(
        turns in prop::collection::vec(("([12a]\n)?(a: |> )", "[12a]{1,2}"), 1..5),
    ) {
        let join = |part: fn(&(String, String)) -> String| turns.iter().map(part).join("");
        let input = join(|(_, typed)| format!("{typed}\n"));
        let log = join(|(prompt, typed)| format!("{prompt}{typed}\n")) + "end\n";
        let output = join(|(prompt, _)| prompt.clone()) + "end\n";
        let hint = Run { input: &input, ..wrong(&log, &output) }.hints().remove(0);
        prop_assert_eq!(hint.forgiven_by.as_deref(), Some("echo_input = true"));
    }

    #[test]
    fn the_echo_never_explains_a_wrong_answer(
        [input, expected, output] in ["[1a \r\n]{0,6}"; 3],
        is_echoed in any::<bool>(),
    ) {
        let (expected, output) = (expected + "2", output + "3");
        let kinds = Run { input: &input, is_echoed, ..wrong(&expected, &output) }.kinds();
        prop_assert!(!["echo", "-prompt", "-input"].iter().any(|it| kinds.contains(it)));
    }

    #[test]
    fn one_invisible_character_is_always_named(
        text in "[ab][ab \n]{0,6}[ab]",
        at in any::<prop::sample::Index>(),
        hidden in prop::sample::select(&['\0', '\u{7}', '\u{A0}', '\u{200B}', '\u{3000}'][..]),
        stands_in in any::<bool>(),
    ) {
        let text = text.lines().map(str::trim_end).join("\n");
        let at = at.index(text.len());
        let replaced = usize::from(stands_in && !text[at..].starts_with('\n'));
        let other = format!("{}{hidden}{}", &text[..at], &text[at + replaced..]);
        for (expected, output) in [(&text, &other), (&other, &text)] {
            let hints = wrong(expected, output).hints();
            let code = format!("U+{:04X}", u32::from(hidden));
            prop_assert!(hints.iter().any(|it| it.certain && it.text.contains(&code)), "{hints:?}");
        }
    }

    #[test]
    fn hints_are_printable_and_the_settings_that_they_name_do_forgive(
        expected in "[aB1.* \n\u{A0}]{0,5}",
        output in "[aAbB1.:*> \n\0\u{A0}\u{1B}]{0,6}",
        source in "(new |Scanner\\(System.in\\)|PrintWriter\\(|[{}();=\"'\\\\/*é\n]){0,12}",
    ) {
        let stderr = "java.util.NoSuchElementException: \u{1B}\n\tat Main.main(Main.java:1)";
        for hint in (Run { source: &source, stderr, ..wrong(&expected, &output) }).hints() {
            prop_assert!(!hint.text.contains(crate::text::is_invisible), "{hint:?}");
            let Some(settings) = hint.forgiven_by else { continue };
            let rules = Comparison {
                mode: if settings.contains("tokens") { CompareMode::Tokens } else { CompareMode::Lines },
                ignore_case: settings.contains("ignore_case"),
                ignore_punctuation: settings.contains("ignore_punctuation"),
                any_order: settings.contains("any_order"),
                float_tolerance: None,
tolerance_kind: ToleranceKind::Either,
            };
            prop_assert!(compare::matches(expected.as_bytes(), output.as_bytes(), rules));
        }
    }
}
