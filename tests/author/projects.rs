//! `init` on projects that have unit tests.

use crate::common::workflow::files_in;
use crate::common::*;

const RIGHT: &str = "def double(n):\n    return n + n  # the answer\n";
const STUB: &str = "def double(n):\n    pass\n";

fn folder(files: Files<'_>) -> Project {
    let project = Project::empty();
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    project
}

/// A file of unittest tests, each given as its decorators and a condition.
fn python_tests(class: &str, heading: &str, tests: &[(&str, &str)]) -> String {
    let test = |(number, (decorators, condition)): (usize, &(&str, &str))| {
        let decorators: String =
            decorators.split_whitespace().map(|it| format!("    @{it}\n")).collect();
        format!("{decorators}    def test_{number}(self):\n        self.assertTrue({condition})\n")
    };
    let tests: String = tests.iter().enumerate().map(test).collect();
    format!("import unittest\n{heading}\nclass {class}(unittest.TestCase):\n{tests}")
}

fn doubling_tests() -> String {
    let tests = [("", "double(2) == 4"), ("", "double(3) == 6")];
    python_tests("TestTally", "from tally import double", &tests)
}

/// Runs `init`, which must change none of the files that were there.
#[track_caller]
fn init(project: &Project) -> Ran {
    let before = files_in(project.root());
    let ran = project.run(&["init"]).exits(0);
    let after = files_in(project.root());
    assert!(before.iter().all(|(path, text)| after.get(path) == Some(text)));
    ran
}

/// Lines that the settings have, and after `!` texts that they lack.
#[track_caller]
fn assert_settings(project: &Project, lines: &[&str]) {
    let settings = project.read("grader.toml");
    for line in lines {
        let holds = match line.strip_prefix('!') {
            Some(text) => !settings.contains(text),
            None => settings.lines().any(|it| it == *line),
        };
        assert!(holds, "{line} in\n{settings}");
    }
}

/// The pack must mark `work` as solved, and hold no `secret`.
#[track_caller]
fn assert_pack(project: &Project, work: &str, secret: &str) {
    project.run(&["pack", "--output", "pack"]).exits(0);
    for (path, text) in files_in(&project.path("pack")) {
        assert!(!text.contains(secret), "{path} has {secret}");
    }
    project.run(&["check", work, "--config", "pack/grader.toml"]).exits(0);
}

#[test]
fn tests_that_cannot_be_run_are_refused_and_nothing_is_written() {
    let script = ("run_autograder", "cp /autograder/submission/fib.c .\n");
    let tests = python_tests("TestFib", "import subprocess", &[("", "subprocess.run('./fib')")]);
    let cases: [(Files<'_>, &str); 6] = [
        (
            &[script, ("t/1/input", ""), ("t/1/run.sh", ""), ("t/2/input", ""), ("t/2/run.sh", "")],
            "t/1/run.sh: this Gradescope autograder has a script for each test",
        ),
        (
            &[("sum.c", ""), ("test_sum.c", "#include \"vendor/unity.h\"\n")],
            "test_sum.c: these unit tests are for Unity",
        ),
        (&[("test/sum.cpp", " # include <gtest/gtest.h>\r\n")], "for GoogleTest"),
        (
            &[script, ("tests/test_fib.py", &tests)],
            "tests: these Python tests are for a program in C",
        ),
        (&[script], "run_autograder: this Gradescope autograder has no unit tests"),
        (&[(".meta/config.json", "{"), ("test_fib.py", &tests)], "config.json: it cannot be read"),
    ];
    for (files, message) in cases {
        let project = folder(files);
        project.run(&["init"]).exits(2).says(message);
        assert_eq!(files_in(project.root()).len(), files.len());
    }
}

#[test]
fn a_list_of_unit_tests_must_name_some() {
    for (setting, message) in [
        ("[]", "this list is empty"),
        ("3", "a path, or a list of paths"),
        ("[\".\"]", "the whole course"),
    ] {
        let project =
            folder(&[("grader.toml", &format!("[problems.p1]\nunit_tests = {setting}\n"))]);
        project.run(&["check", "."]).exits(2).says(message);
    }
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn a_flat_folder_is_used_where_it_lies_and_its_solution_stays_secret() {
    let heading = "import tally\nfrom test_helpers import first";
    let more =
        python_tests("TestData", heading, &[("", "tally.double(first('data/n.txt')) == 14")]);
    let project = folder(&[
        ("tally.py", RIGHT),
        ("test_tally.py", &format!("\u{FEFF}{}", doubling_tests().replace('\n', "\r\n"))),
        ("more tests_test.py", &more),
        ("test_helpers.py", "def first(path):\n    return int(open(path).read())\n"),
        ("data/n.txt", "7\n"),
        ("requirements.txt", "gradescope-utils>=0.4\nno-such-thing==1 # why\n"),
        ("last year/ann/test_tally.py", &doubling_tests()),
    ]);
    init(&project)
        .says("a Python project with 3 unit tests")
        .says("requirements.txt asks for no-such-thing, which")
        .says("The solution passes 3 of 3");
    assert_settings(
        &project,
        &["reference = \"tally.py\"", "languages = [\"python\"]", "!last year"],
    );
    let easy = python_tests("TestTally", "", &[("", "True"), ("", "True")]);
    assert_class(
        &project,
        &[
            ("right", &[("tally.py", RIGHT)], "3", ""),
            ("own_tests", &[("tally.py", STUB), ("test_tally.py", &easy)], "0", ""),
            ("nothing", &[("test_tally.py", &doubling_tests())], "missing", ""),
        ],
    );
    assert_pack(&project, "class/right", "the answer");
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn a_starter_is_no_reference_and_answers_no_input() {
    let project = folder(&[
        (
            "tally.py",
            &format!("{STUB}if __name__ == '__main__':\n    print(double(int(input())))\n"),
        ),
        ("tests/test_tally.py", &doubling_tests()),
        ("inputs/a.in", "4\n"),
    ]);
    init(&project)
        .says("passes 0 of 2 tests, so it is taken for a starter")
        .says("left out the inputs");
    assert_settings(&project, &["unit_tests = \"tests\"", "!reference", "!suite"]);
    assert!(!project.path("inputs/a.out").exists());
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn a_project_keeps_its_inputs_and_outputs_too() {
    let program = format!("{RIGHT}if __name__ == '__main__':\n    print(double(int(input())))\n");
    let project = folder(&[
        ("tally.py", STUB),
        ("tally_solution.py", &program),
        ("tests/test_tally.py", &doubling_tests()),
        ("tests/a.in", "4\n"),
        ("tests/a.out", "8\n"),
    ]);
    init(&project).says("2 unit tests and 1 test of output").says("passes 3 of 3");
    assert_settings(&project, &["unit_tests = \"tests/test_tally.py\"", "suite = \"tests\""]);
    assert_class(
        &project,
        &[
            ("right", &[("tally.py", &program)], "3", ""),
            ("silent", &[("tally.py", RIGHT)], "2", ""),
        ],
    );
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn an_autograder_keeps_its_weights_its_helpers_and_its_own_folder() {
    let heading = "from gradescope_utils.autograder_utils.decorators import *\n\
                   from tally import double\nfrom shapes.unit import ONE\nimport limits";
    let tests = python_tests(
        "TestTally",
        heading,
        &[
            ("weight(2.5)", "double(ONE) == 2"),
            ("weight(4) visibility('hidden')", "double(int(open('tests/n.txt').read())) == 14"),
            ("", "double(limits.most()) == 18"),
            ("weight(9) unittest.skip('later')", "False"),
        ],
    );
    let project = folder(&[
        ("src/run_autograder", "cp /autograder/submission/tally.py /autograder/source/\n"),
        ("src/tests/test_tally.py", &tests),
        ("src/tests/n.txt", "7\n"),
        ("src/limits.py", "def most():\n    return 9\n"),
        ("src/shapes/__init__.py", ""),
        ("src/shapes/unit.py", "ONE = 1\n"),
        ("src/solution/tally.py", RIGHT),
        ("src/wrong_solution/tally.py", STUB),
    ]);
    init(&project).says("Gradescope autograder in Python with 3 unit tests").says("passes 3 of 3");
    assert_settings(
        &project,
        &["marks = 6.5", "run_disabled = false", "reference = \"src/solution\""],
    );
    let results = assert_class(
        &project,
        &[("two", &[("tally.py", "def double(n):\n    return 2\n")], "1", "")],
    );
    assert_eq!(student(&results, "two")["automatic"], 2.5);
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn an_exercism_solution_is_copied_under_the_name_that_students_use() {
    let tests = doubling_tests().replace("from tally", "from sum_helper");
    let files = r#"{"files": {"solution": ["sum_helper.py"], "exemplar": [".meta/exemplar.py"]}}"#;
    let project = folder(&[
        ("sum_helper.py", STUB),
        ("tally_test.py", &tests),
        (".meta/exemplar.py", RIGHT),
        (".meta/config.json", files),
    ]);
    init(&project).says("passes 2 of 2");
    assert_eq!(project.read("reference/sum_helper.py"), RIGHT);
    assert_settings(&project, &["unit_tests = \"tally_test.py\""]);
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn each_project_of_several_is_a_problem() {
    let examples = "def double(n):\n    '''\n    >>> double(2)\n    4\n    '''\n    return n + n  # the answer\n";
    let project = folder(&[
        ("ex1/pyproject.toml", "[project]\nname = \"shop\"\n"),
        ("ex1/shop/__init__.py", ""),
        ("ex1/shop/tally.py", RIGHT),
        ("ex1/tests/test_tally.py", &doubling_tests().replace("from tally", "from shop.tally")),
        ("ex2/twice.py", examples),
    ]);
    init(&project).says("2 exercises").says("2 solutions pass 3 of 3");
    project.write("work/shop/tally.py", RIGHT).write("work/twice.py", RIGHT);
    assert_pack(&project, "work", "the answer");
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn only_what_the_solution_needs_and_leaves_alone_is_provided() {
    let (tests, uses) =
        (doubling_tests(), "from util import two\ndef double(n):\n    return two() * n\n");
    let util = ("util.py", "def two():\n    return 2\n");
    let cases: [(Files<'_>, &str); 3] = [
        (&[("tally.py", STUB), util, ("solution/tally.py", uses)], "provided = [\"util.py\"]"),
        (
            &[
                ("tally.py", RIGHT),
                ("solution/tally.py", RIGHT),
                ("solution/demo.py", "print(1)\n"),
            ],
            "!provided",
        ),
        (&[("tally.py", STUB), ("solution.py", RIGHT)], "!provided"),
    ];
    for (files, setting) in cases {
        let project = folder(files);
        init(project.write("tests/test_all.py", &tests)).says("The solution passes 2 of 2");
        assert_settings(&project, &[setting]);
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_cargo_package_keeps_both_kinds_of_test_and_its_crates() {
    let manifest = "[package]\nname = \"tally\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\
                    [dependencies]\ntwo = \"1\"\nunheard-of = \"1\"\n";
    let code = "pub fn double(n: i32) -> i32 { n * two::TWO } // the answer\n";
    let inner = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn inner() { assert_eq!(super::double(1), 2); }\n}\n";
    let outer = "#[test]\n#[ignore]\nfn outer() { assert_eq!(tally::double(2), 4); }\n";
    let project = folder(&[
        ("Cargo.toml", manifest),
        ("src/lib.rs", &format!("{code}{inner}")),
        ("tests/tally.rs", outer),
        ("vendor/two/Cargo.toml", "[package]\nname = \"two\"\nversion = \"1.0.0\"\n"),
        ("vendor/two/.cargo-checksum.json", "{\"files\": {}}"),
        ("vendor/two/src/lib.rs", "pub const TWO: i32 = 2;\n#[test]\nfn own() {}\n"),
    ]);
    init(&project)
        .says("Cargo.toml asks for unheard-of, which")
        .says("marked all the same")
        .says("passes 2 of 2");
    assert_settings(
        &project,
        &["crates = \"vendor\"", "run_disabled = true", "reference = \"src\""],
    );
    project.write("work/lib.rs", code);
    assert_pack(&project, "work", "the answer");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_program_with_its_own_library_is_copied_with_its_manifest() {
    let project = folder(&[
        ("Cargo.toml", "[package]\nname = \"tally\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"),
        ("src/lib.rs", "pub fn two() -> i32 { 2 }\n"),
        ("src/main.rs", "fn main() { println!(\"{}\", tally::two()); }\n"),
        ("tests/tally.rs", "#[test]\nfn two() { assert_eq!(tally::two(), 2); }\n"),
        ("cases/a.in", "\n"),
        ("cases/a.out", "2\n"),
    ]);
    init(&project).says("passes 2 of 2");
    assert_eq!(project.read("reference/Cargo.toml"), project.read("Cargo.toml"));
}

#[test]
#[ignore = "spends seconds on reaching the limit; run by .ci/steps/70-audit.sh"]
fn a_test_that_the_solution_is_too_slow_for_gets_more_time() {
    let heading = "import time\nfrom tally import double";
    let tests =
        [("", "double(2) == 4"), ("", "any(time.process_time() > 2.7 for _ in iter(int, 1))")];
    let project =
        folder(&[("tally.py", RIGHT), ("test_tally.py", &python_tests("T", heading, &tests))]);
    init(&project).says("more than the usual time for T.test_1").says("passes 2 of 2");
}

fn junit_test(heading: &str, condition: &str) -> String {
    format!(
        "{heading}\npublic class TallyTest {{\n    @org.junit.Test\n    \
         public void doubles() throws Exception {{ org.junit.Assert.assertTrue({condition}); }}\n}}\n"
    )
}

fn tally(body: &str) -> String {
    format!("public class Tally implements Doubler {{ public int twice(int n) {{ {body} }} }}\n")
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/70-audit.sh"]
fn what_a_starter_and_its_solution_share_is_provided() {
    let pom = "<project><dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId>\
               </dependency><dependency><groupId>org.json</groupId><artifactId>json</artifactId>\
               </dependency></dependencies></project>";
    let (interface, right) = (
        "public interface Doubler { int twice(int n); }\n",
        tally("return n + n; /* the answer */"),
    );
    let test =
        junit_test("", "new Tally().twice(2) == 4 && new java.io.File(\"data/n.txt\").exists()");
    let project = Project::empty();
    for (part, code) in [("hw1-starter", &tally("return 0;")), ("hw1-solution", &right)] {
        project
            .write(&format!("{part}/pom.xml"), pom)
            .write(&format!("{part}/data/n.txt"), "7\n")
            .write(&format!("{part}/src/main/java/Doubler.java"), interface)
            .write(&format!("{part}/src/main/java/Tally.java"), code)
            .write(&format!("{part}/src/test/java/TallyTest.java"), &test);
    }
    init(&project)
        .says("a Maven project with 1 unit test")
        .says("asks for org.json:json, which")
        .says("passes 1 of 1");
    assert_settings(
        &project,
        &[
            "unit_tests = [\"hw1-starter/src/test\", \"hw1-starter/data\"]",
            "provided = [\"hw1-starter/src/main/java/Doubler.java\"]",
            "reference = \"hw1-solution\"",
        ],
    );
    let edited = junit_test("", "true");
    assert_class(
        &project,
        &[
            ("alone", &[("Tally.java", &right)], "1", ""),
            (
                "whole",
                &[
                    ("src/main/java/Tally.java", &tally("return 0;")),
                    ("src/test/java/TallyTest.java", &edited),
                ],
                "0",
                "",
            ),
        ],
    );
    assert_pack(&project, "class/alone", "the answer");
}

#[cfg(unix)]
#[test]
#[ignore = "needs JUnit; run by .ci/steps/70-audit.sh"]
fn a_model_that_the_tests_use_is_hidden_and_linked_files_are_copied() {
    let model = tally("return n + n;").replace("Tally", "RefTally");
    let elsewhere = folder(&[
        ("Doubler.java", "public interface Doubler { int twice(int n); }\n"),
        ("Tally.java", &tally("// TODO\n")),
        ("RefTally.java", &model),
        ("TallyTest.java", &junit_test("", "new Tally().twice(2) == new RefTally().twice(2)")),
    ]);
    let project = folder(&[("run_autograder", "cp /autograder/submission/Tally.java src/\n")]);
    std::os::unix::fs::symlink(elsewhere.root(), project.path("src")).unwrap();
    init(&project)
        .says("does not compile, so it is taken for a starter")
        .says("Students never see RefTally.java");
    assert_settings(
        &project,
        &[
            "provided = [\"provided/src/Doubler.java\", { path = \"provided/src/RefTally.java\", hidden = true }]",
            "!reference",
        ],
    );
    project.write("work/Tally.java", tally("return 2 * n;")).run(&["check", "work"]).exits(0);
}
