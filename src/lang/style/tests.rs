use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;
use quick_xml::escape::escape;
use serde_json::{Value, json};

use super::StyleSources;
use super::report::StyleRun;
use crate::prelude::StyleFormat::{Checkstyle, Clippy, Lines, Sarif};
use crate::prelude::*;

const FOLDER: &str = "/scratch/d1";

/// A rule, a line and a message.
type Found = (String, u32, String);

fn read_about(
    name: &str,
    format: StyleFormat,
    status: i32,
    stdout: &str,
) -> Result<Vec<Found>, String> {
    let path = RelPath::new(name).unwrap();
    let files = FileSet::from([(path.clone(), "x\n".repeat(99).into_bytes().into())]);
    let program =
        Program { sources: vec![path.clone()], ..Program::new("java", EntryPoint::new(&())) };
    let execution = &Execution {
        ending: Ending::Exited(status),
        stdout: stdout.into(),
        stderr: Vec::new(),
        files: BTreeMap::new(),
        usage: Usage::default(),
    };
    let (sources, folder) = (&StyleSources::of(&[&program], &files), Path::new(FOLDER));
    let findings = StyleRun { checker: "lint", format, sources, folder, execution }.findings()?;
    assert!(findings.iter().all(|it| it.file == path));
    Ok(findings.into_iter().map(|it| (it.rule, it.line.unwrap_or(0), it.message)).collect())
}

fn read(format: StyleFormat, status: i32, stdout: &str) -> Result<Vec<Found>, String> {
    read_about("A.java", format, status, stdout)
}

fn one(rule: &str, line: u32, message: &str) -> Result<Vec<Found>, String> {
    Ok(vec![(rule.to_owned(), line, message.to_owned())])
}

fn written(format: StyleFormat, name: &str, all: &[Found]) -> String {
    let path = format!("{FOLDER}/src/{name}");
    let uri = format!("file://{FOLDER}/src/{}", utf8_percent_encode(name, NON_ALPHANUMERIC));
    let each = all.iter().map(|(rule, line, message)| match format {
        Lines => format!("{path}:{line}:7: {message} [{rule}]\n"),
        Checkstyle => {
            format!(r#"<error line="{line}" message="{}" source="a.{rule}Check"/>"#, escape(message))
        }
        Sarif => {
            let place = json!({ "artifactLocation": { "uri": uri }, "region": { "startLine": line } });
            let locations = [json!({ "physicalLocation": place })];
            json!({ "ruleId": rule, "message": { "text": message }, "locations": locations }).to_string()
        }
        Clippy => {
            let spans = [json!({ "file_name": path, "line_start": line, "is_primary": true })];
            let message = json!({
                "level": "warning", "message": message, "code": { "code": rule }, "spans": spans, "children": []
            });
            json!({ "reason": "compiler-message", "target": { "edition": "2021" }, "message": message }).to_string() + "\n"
        }
    });
    let each = each.collect_vec();
    match format {
        Lines | Clippy => each.concat(),
        Checkstyle => format!(
            r#"<checkstyle><file name="{}">{}</file></checkstyle>"#,
            escape(&path),
            each.concat()
        ),
        Sarif => format!(r#"{{"runs":[{{"results":[{}]}}]}}"#, each.join(",")),
    }
}

fn found() -> impl Strategy<Value = Vec<Found>> {
    let message = "[a-z]{1,5}( [a-zé0-9<>&\"':%{}\\[\\]]{1,6}){0,4}\\.";
    prop::collection::vec(("[A-D][a-z]{1,8}", 1..99_u32, message), 0..6)
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn every_format_gives_back_what_was_written_in_the_order_of_the_code(
        name in "(src/)?[-@a-zé :%&<\\[#]{1,8}\\.java",
        mut all in found(),
    ) {
        let reports = [Sarif, Checkstyle, Clippy, Lines].map(|it| (it, written(it, &name, &all)));
        all.sort_by_key(|(_, line, _)| *line);
        for (format, report) in reports {
            let status = if format == Clippy { 0 } else { all.len() as i32 };
            prop_assert_eq!(read_about(&name, format, status, &report), Ok(all.clone()));
        }
    }

    #[test]
    fn a_structured_report_that_is_cut_short_is_no_result(all in found(), cut: prop::sample::Index) {
        for format in [Sarif, Checkstyle] {
            let report = written(format, "A.java", &all);
            let start = &report[..report.floor_char_boundary(cut.index(report.len()))];
            prop_assert!(read(format, 0, start).is_err(), "{start}");
        }
    }

    #[test]
    fn findings_in_another_format_never_pass_for_none(all in found()) {
        for pair in [Sarif, Checkstyle, Clippy, Lines].into_iter().permutations(2) {
            let result = read(pair[0], 0, &written(pair[1], "A.java", &all));
            prop_assert!(all.is_empty() || result.is_err(), "{pair:?}");
        }
    }

    #[test]
    fn whatever_is_printed_stays_one_short_harmless_line(text in "(src/A.java:[0-9]{1,12}:)?(\\PC|[\\x00-\\x1f]){0,400}") {
        for format in [Sarif, Checkstyle, Clippy, Lines] {
            let said = match read(format, 1, &text) {
                Ok(all) => all.into_iter().flat_map(|(rule, _, message)| [rule, message]).collect(),
                Err(why) => vec![why],
            };
            prop_assert!(!said.is_empty());
            prop_assert!(said.iter().all(|it| !it.contains(is_invisible) && it.chars().count() < 400));
        }
    }
}

#[test]
fn lines_are_read_as_the_usual_tools_print_them() {
    for (line, expected) in [
        ("src/A.java:3: too long", one("lint", 3, "too long")),
        ("./src/A.java:3:9: F401 [*] `os` is unused", one("F401", 3, "`os` is unused")),
        ("src\\A.java:3:0: C0114: No docstring", one("C0114", 3, "No docstring")),
        ("[WARN] src/A.java:3:5: '7' is magic. [Magic]", one("Magic", 3, "'7' is magic.")),
        (
            "src/A.java:3:1: warning: unused [-Wunused]\nsrc/A.java:1:1: note: here",
            one("-Wunused", 3, "unused"),
        ),
        ("src/A.java:3:1: note: Quote it. [SC2086]", one("SC2086", 3, "Quote it.")),
        (
            "src/A.java:3: [Naming] use a[i] or [0]\nFound 1 error.",
            one("Naming", 3, "use a[i] or [0]"),
        ),
        ("src/A.java:0: no header", one("lint", 0, "no header")),
        ("src/A.java:100: blank line at the end", one("lint", 99, "blank line at the end")),
    ] {
        assert_eq!(read(Lines, 1, line), expected);
    }
    assert_eq!(read(Lines, 0, "All checks passed!"), Ok(Vec::new()));
    for (status, text) in [
        (1, "no such option"),
        (0, "F401 unused\n --> src/A.java:1:8"),
        (1, "src/A.java:1: bad\ncannot parse A.java"),
        (139, "src/A.java:1: bad\nSegmentation fault"),
    ] {
        assert!(read(Lines, status, text).is_err(), "{text}");
    }
}

#[test]
fn a_build_that_broke_off_after_some_warnings_is_no_result() {
    let report = written(Clippy, "A.java", &[("dead_code".into(), 1, "unused".into())]);
    assert!(read(Clippy, 101, &report).is_err());
    assert_eq!(
        read(Clippy, 101, &report.replace("warning", "error")),
        one("dead_code", 1, "unused")
    );
}

#[test]
fn xml_names_rules_as_the_settings_do_and_owns_up_to_failures() {
    let report = |inside: &str| {
        let file = format!(r#"<file name="C:\d\src\A.java">{inside}</file>"#);
        read(
            Checkstyle,
            0,
            &format!("<?xml version='1.0'?>\n<checkstyle>{file}</checkstyle>\nIt ends."),
        )
    };
    let error = |more: &str| report(&format!("<error line='2' message='a&#45;b' {more}/>"));
    for (source, rule) in [("a.b.MagicCheck#mine", "mine"), ("my.id", "my.id"), ("", "lint")] {
        assert_eq!(error(&format!("source='{source}'")), one(rule, 2, "a-b"));
    }
    assert_eq!(error("severity='ignore'"), Ok(Vec::new()));
    assert_eq!(
        error("source='com.puppycrawl.tools.checkstyle.Checker'"),
        Err("could not finish: a-b".into())
    );
    assert_eq!(
        report("<exception><![CDATA[bad]]></exception>"),
        Err("could not finish: bad".into())
    );
    assert!(read(Checkstyle, 0, "<pmd></pmd>").is_err());
}

#[test]
fn sarif_may_refer_to_its_tables_and_owns_up_to_failures() {
    let locations = json!([{ "physicalLocation": { "artifactLocation": { "index": 0 } } }]);
    let run = json!({
        "tool": { "driver": { "rules": [{ "id": "R1", "messageStrings": { "m": { "text": "Rename {0}." } } }] } },
        "artifacts": [{ "location": { "uri": "src/A.java" } }],
        "results": [{ "ruleIndex": 0, "message": { "id": "m", "arguments": ["x"] }, "locations": locations }],
    });
    let changed = |change: &dyn Fn(&mut Value)| {
        let mut run = run.clone();
        change(&mut run);
        read(Sarif, 0, &json!({ "runs": [run] }).to_string())
    };
    assert_eq!(changed(&|_| ()), one("R1", 0, "Rename x."));
    assert_eq!(changed(&|it| it["results"][0]["kind"] = json!("pass")), Ok(Vec::new()));
    assert_eq!(changed(&|it| it["results"][0]["suppressions"] = json!([{}])), Ok(Vec::new()));
    assert!(changed(&|it| it["results"] = Value::Null).is_err());
    assert!(changed(&|it| it["invocations"] = json!([{ "executionSuccessful": false }])).is_err());
    assert!(changed(&|it| it["artifacts"][0]["location"]["uri"] = json!("B.java")).is_err());
}
