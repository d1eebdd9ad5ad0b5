use std::fs;

use proptest::prelude::*;

use crate::common::*;

#[test]
fn a_mistake_is_shown_at_its_line_with_a_way_out() {
    for (settings, line, advice) in [
        ("time_limt = 2", 5, "did you mean `time_limit`?"),
        ("time_limit = \"2\"", 5, "a number without quotes"),
        ("time_limit = 0", 5, "use a number above 0"),
        ("memory_limit = 1.5", 5, "a whole number"),
        ("manual = { quality = -5 }", 5, "-5 is negative"),
        ("compare = \"token\"", 5, "did you mean `tokens`?"),
        ("compare = \"exact\"\nignore_case = true", 5, "forgives nothing"),
        ("checker = { paht = \"x\" }", 5, "did you mean `path`?"),
        ("libraries = [\"nowhere\"]", 5, "`nowhere` does not exist"),
        ("output_file = \"../x\"", 5, "without a folder"),
        ("title = “Sum”", 5, "straight quotes"),
        ("reference = \"my\\solution\"", 5, "write paths with /"),
        ("[problems.other]\nsuite = \"suit\"", 6, "did you mean `suite`?"),
        ("[problems.\"../x\"]", 5, "cannot be a name"),
        ("[problems.sum.cases.\"*\"]\nweight = 0", 5, "every case has weight 0"),
        ("[assignments.a]\nproblems = [\"summ\"]", 6, "did you mean `sum`?"),
        ("[assignments.a]\ndue = 2027-01-29 16:00:00", 6, "time_zone = "),
        ("[assignments.a]\ntime_zone = \"America/Torronto\"", 6, "did you mean `America/Toronto`?"),
        ("[assignments.a]\ntime_zone = \"UTC\"\ndue = \"01/02/2027\"", 7, "write it as"),
        ("[assignments]\na.marks_folder = \"m\"\nb.marks_folder = \"m\"", 7, "a folder of its own"),
        ("[assignments.a]\nlate_penalty = 10", 6, "needs a deadline"),
    ] {
        Project::sum(settings)
            .run(&["check"])
            .exits(2)
            .says(&format!("grader.toml:{line}:"))
            .says(advice);
    }
    let project = Project::sum("");
    project.write("grader.toml", format!("format = 2\nnew_key = 1\n{SUM_CONFIG}"));
    project.run(&["check"]).exits(2).says("upgrade grader");
    Project::empty().run(&["check"]).exits(2).says("grader init");
}

#[test]
fn a_faulty_suite_stops_the_run_before_grading() {
    let project = Project::sum("[problems.sum.cases.\"smal\"]\ntime_limit = 9\n");
    project.write("class/a/Sum.java", java_printing("Sum", "a + b"));
    fs::remove_file(project.path("suite/zero.out")).unwrap();
    project
        .run(&["grade", "class"])
        .exits(2)
        .says("zero.in: it has no expected output")
        .says("no case of sum matches `smal`; did you mean `small`?");

    fs::remove_dir_all(project.path("suite")).unwrap();
    fs::create_dir(project.path("suite")).unwrap();
    project.run(&["grade", "class"]).exits(2).says("the suite is empty");
    assert!(!project.path("results/marks.csv").exists());
}

#[test]
fn a_course_saved_on_windows_gives_the_same_marks() {
    let utf16 = |text: &str| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };
    let project = Project::empty();
    project
        .write(
            "grader.toml",
            utf16("[problems.p]\r\nsuite = 'tests\\p'\r\nmarks = 3\r\ncompare = \"exact\"\r\n"),
        )
        .write("tests/p/bom.in", "\u{FEFF}1 é\r\n")
        .write("tests/p/bom.out", "\u{FEFF}4\r\n")
        .write("tests/p/legacy.IN", b"1 \xE9\r\n")
        .write("tests/p/legacy.OUT", "4\r\n")
        .write("tests/p/wide.in", utf16("1 é\r\n"))
        .write("tests/p/wide.out", utf16("4\r\n"))
        .write("tests/p/._wide.in", "left by a Mac");
    let count = "System.out.println(new String(System.in.readAllBytes()).length());";
    project.write("work/Length.java", java("Length", count));
    project.run(&["check", "work"]).exits(0).says("passed 3 of 3 tests");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn damaged_settings_are_refused_without_a_panic(at in 0..200_usize, cut in 0..4_usize, noise in "[\\[\\]=\"'\\\\.,{}é\n#a0-]{0,3}") {
        let project = Project::sum("manual = { é = 1 }\n[assignments.a]\ndue = \"2027-01-29 16:00Z\"\nlevels = { A = [\"sum\"] }\n");
        let mut config = project.read("grader.toml").into_bytes();
        let at = at % (config.len() - cut);
        config.splice(at..at + cut, noise.bytes());
        // With no results to report on, even settings that survive end in a clear error.
        project.write("grader.toml", config).run(&["report"]).exits(2).says("error:");
    }
}
