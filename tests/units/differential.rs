//! The example courses, against the frameworks' own runners and marks worked out by hand.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::common::workflow::files_in;
use crate::common::{Project, Ran, student};
use crate::workflows::example;

const JARS: &str = "/usr/share/java";
const GRADED_TEST: &str = "package com.gradescope.jh61b.grader;
public @interface GradedTest {
    String name() default \"\"; double max_score(); String visibility() default \"\";
}";

fn verdicts(results: &Value, id: &str) -> BTreeMap<String, String> {
    let cases = student(results, id)["problems"][0]["cases"].as_array().unwrap().iter();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    cases.map(|case| (text(&case["name"]), text(&case["verdict"]))).collect()
}

fn failed(results: &Value, id: &str) -> Vec<String> {
    let failed = verdicts(results, id).into_iter().filter(|(_, verdict)| verdict != "passed");
    failed.map(|(name, _)| name).collect()
}

#[track_caller]
fn assert_marks(results: &Value, marks: [(&str, f64); 3]) {
    for (id, expected) in marks {
        let student = student(results, id);
        assert_eq!(student["automatic"].as_f64(), Some(expected), "{student:#}");
    }
}

/// Gives the class path, unless the sources in these folders do not compile.
fn javac(project: &Project, folders: &[&str], jars: &[&str]) -> Option<String> {
    let built = project.path(&format!("built/{}", folders[0]));
    let jars = jars.iter().map(|jar| format!("{JARS}/{jar}.jar"));
    let path = [built.display().to_string()].into_iter().chain(jars).collect::<Vec<_>>().join(":");
    let sources = folders.iter().flat_map(|folder| {
        files_in(&project.path(folder)).into_keys().map(move |file| Path::new(folder).join(file))
    });
    let mut javac = Command::new("javac");
    javac.current_dir(project.root()).args(["-J-XX:TieredStopAtLevel=1", "-cp", &path, "-d"]);
    (Ran::of(javac.arg(built).args(sources)).code == Some(0)).then_some(path)
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn junit_4_agrees_with_junit_core() {
    let project = example("junit4");
    let results = project.run(&["grade", "class", "--json"]).exits(0).never_says("warning").json();
    project.write("annotation/GradedTest.java", GRADED_TEST);
    let compile = |id: &str| {
        javac(&project, &[&format!("class/{id}"), "test", "annotation"], &["junit4", "hamcrest"])
    };
    for id in ["right", "forgets-negatives"] {
        let args = ["-cp", &compile(id).unwrap(), "org.junit.runner.JUnitCore"];
        let report =
            Ran::of(Command::new("java").args(args).args(["PairTest", "TallyTest"])).stdout;
        // As in `2) adds[1](PairTest)`.
        let failure = |line: &str| {
            let (_, test) = line.split_once(") ").filter(|(at, _)| at.parse::<u8>().is_ok())?;
            let (method, class) = test.strip_suffix(')')?.split_once('(')?;
            Some(format!("{class}.{method}"))
        };
        let mut theirs: Vec<_> = report.lines().filter_map(failure).collect();
        theirs.sort();
        assert_eq!(failed(&results, id), theirs, "{report}");
        let tests = verdicts(&results, id).len();
        let totals = [format!("OK ({tests} tests)"), format!("Tests run: {tests},")];
        assert!(totals.iter().any(|total| report.contains(total)), "{report}");
    }
    assert_eq!(compile("no-mean"), None);
    let needs_mean = ["TallyTest.meanIsNotRounded", "TallyTest.nothingHasNoMean"];
    assert_eq!(failed(&results, "no-mean"), needs_mean);
    // The weights add up to the 20 marks. A forgotten negative costs 4, 2, 4 and a row of 1.
    assert_marks(&results, [("right", 20.0), ("forgets-negatives", 9.0), ("no-mean", 14.0)]);
}

/// A `testcase` of the console launcher's XML, as our name and verdict.
fn console_case(xml: &str) -> Option<(String, String)> {
    let attribute = |name| xml.split_once(&format!(" {name}=\""))?.1.split('"').next();
    let (method, rest) = attribute("name")?.split_once('(')?;
    let row = rest.split_once(')')?.1;
    let class = attribute("classname")?.strip_prefix("bank.")?.replace('$', ".");
    let tags = [("<failure", "wrong-output"), ("<error", "crashed"), ("<skipped", "skipped")];
    let verdict = tags.iter().find(|(tag, _)| xml.contains(tag)).map_or("passed", |it| it.1);
    Some((format!("{class}.{method}{row}"), verdict.to_owned()))
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn junit_5_agrees_with_the_console_launcher() {
    let project = example("junit5");
    let results = project.run(&["grade", "class", "--json"]).exits(0).never_says("warning").json();
    let jars = ["junit-platform-console-standalone", "assertj-core"];
    let compile = |id: &str| javac(&project, &[&format!("class/{id}"), "src/test/java"], &jars);
    for id in ["right", "overdraws"] {
        let path = format!("{}:src/test/resources", compile(id).unwrap());
        let mut java = Command::new("java");
        java.current_dir(project.root()).args(["-XX:TieredStopAtLevel=1", "-cp", &path]);
        java.args(["org.junit.platform.console.ConsoleLauncher", "--select-package", "bank"]);
        Ran::of(java.args(["--reports-dir", id]));
        let report = project.read(&format!("{id}/TEST-junit-jupiter.xml"));
        let theirs = report.split("<testcase").skip(1).map(|it| console_case(it).unwrap());
        assert_eq!(verdicts(&results, id), theirs.collect());
    }
    assert_eq!(compile("no-statement"), None);
    assert_eq!(failed(&results, "no-statement"), ["AccountTest.printsAStatement"]);
    // Each weight of 12 is worth 2 marks. An overdraft fails a test of weight 2 and one of 1.
    assert_marks(&results, [("right", 24.0), ("overdraws", 18.0), ("no-statement", 22.0)]);
}
