use super::{assert_keeps_secrets, example, run_without_junit, set};
use crate::common::workflow::files_in;
use crate::common::{Project, Ran};

/// Checks a copy of `work` inside the pack, as a student without JUnit would.
fn check_in_pack(project: &Project, work: &str) -> Ran {
    let files = files_in(&project.path(work));
    files.iter().for_each(|(path, text)| _ = project.write(&format!("out/{path}"), text));
    run_without_junit(project, &["check", "out", "--config", "out/grader.toml"])
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_pack_keeps_weights_limits_and_groups_and_nothing_of_a_hidden_test() {
    let project = example("junit4");
    let test = "test/TallyTest.java";
    let ignored = "    @Test @org.junit.Ignore @GradedTest(max_score = 1) public void later() {}\n";
    project
        .write(test, project.read(test).replace("    @Before\n", &format!("{ignored}@Before\n")));
    set(
        &project,
        "run_disabled = true\nprovided = ['test/TallyTest.java']\n\
         cases.'TallyTest.sums' = { weight = 1, memory_limit = 128 }\n\
         groups.pairs = { cases = ['PairTest.adds', '*NotRounded'], all_or_nothing = true }",
    );
    project.run(&["pack", "--output", "out"]).exits(0).says("9 tests").says("1 hidden test");
    for (name, text) in files_in(&project.path("out")).iter().filter(|it| !it.0.ends_with(".jar")) {
        assert_keeps_secrets(name, text);
        assert!(!text.contains("NotRounded"), "{name}: {text}");
    }
    assert!(project.read("out/grader.toml").contains("memory_limit = 128"));
    let how_to = project.read("out/HOW-TO.md");
    assert!(how_to.contains("`Tally.java`") && !how_to.contains("NAME.in"), "{how_to}");
    // Of 14 weights, it loses 1 and 2, and the 3 of the group.
    let check = check_in_pack(&project, "class/forgets-negatives").exits(1).never_says("warning");
    check.says("passed 6 of 9 tests; 11.43 of 20 marks").never_says("Notes on your files");
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_maven_course_checks_from_its_pack_with_its_resources_and_jars() {
    let project = example("junit5");
    set(&project, "cases.'MonthTest.*'.memory_limit = 128");
    project.run(&["pack", "--output", "out"]).exits(0);
    assert!(project.path("out/unit-tests/for-account/src/test/resources/statement.txt").exists());
    assert!(project.read("out/grader.toml").contains(r#""MonthTest.*" = { memory_limit = 128 }"#));
    check_in_pack(&project, "class/right").exits(0).says("passed 9 of 9").never_says("warning");
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn a_packed_cargo_manifest_is_not_taken_for_the_students() {
    let project = example("cargo-tests");
    project
        .write("grader.toml", project.read("grader.toml").replace("starter\"", "starter/tests\""));
    project.run(&["pack", "--output", "out"]).exits(0);
    assert!(!project.read("out/unit-tests/for-tally/tests/tally.rs").contains("even_count"));
    check_in_pack(&project, "class/right").exits(0).says("passed 4 of 4").never_says("Notes");
}

#[test]
fn a_pack_refuses_a_solution_among_the_tests_and_hidden_tests_in_a_library() {
    let project = example("junit4");
    let settings = project.read("grader.toml");
    set(&project, "libraries = ['test']");
    project.run(&["pack", "--output", "out"]).exits(2).says("is for staff alone");
    project.write("grader.toml", settings.replace("\"reference\"", "\"test/answer\""));
    project.write("test/answer/Tally.java", project.read("reference/Tally.java"));
    project
        .run(&["pack", "--output", "out"])
        .exits(2)
        .says("would hand out test/answer/Tally.java");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn gradescope_scores_each_case_on_a_machine_without_junit() {
    let project = example("junit4");
    project.write("stand-in", b"\x7fELF");
    project.run(&["gradescope", "--output", "a.zip", "--binary", "stand-in"]).exits(0);
    let zip = std::fs::File::open(project.path("a.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(project.path("source")).unwrap();
    let run = "gradescope run class/forgets-negatives --config source/course/grader.toml \
               --results results.json --hidden-tests after-published --fresh-jvm";
    run_without_junit(&project, &Vec::from_iter(run.split_whitespace())).exits(0);
    let text = project.read("results.json");
    assert_keeps_secrets("results.json", &text);
    let results: serde_json::Value = serde_json::from_str(&text).unwrap();
    let tests = results["tests"].as_array().unwrap();
    assert!(results["score"] == 9.0 && tests.len() == 9, "{text}");
    let test = |name| tests.iter().find(|test| test["name"] == name).unwrap();
    let hidden = test("tally TallyTest.meanIsNotRounded");
    assert!(hidden["output"] == "failed" && hidden["visibility"] == "after_published", "{hidden}");
    assert_eq!(hidden["max_score"], 4.0);
    let sums = test("tally TallyTest.sums")["output"].as_str().unwrap();
    assert!(sums.contains("assertEquals(12, tally.sum());"), "{sums}");
}
