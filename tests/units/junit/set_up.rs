//! A mistake in the tests is never charged to a student.

use super::*;
use crate::common::assert_class;

const RIGHT: Files<'_> = &[("Tally.java", "class Tally { static int one() { return 1; } }")];

fn with_test(settings: &str, imports: &str, test: &str) -> Project {
    let good = "@Test void good() { assertEquals(1, Tally.one()); }";
    let tests = format!("{JUPITER} {imports} class TallyTest {{ {good} {test} }}");
    course(settings, &[("test/TallyTest.java", &tests), ("solution/Tally.java", RIGHT[0].1)])
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_test_that_nobody_could_pass_withholds_the_mark() {
    let asked = "reference = \"solution\"";
    for (settings, imports, test, expected, said) in [
        (
            "",
            "",
            "@Test void t() { assertEqual(1, Tally.one()); }",
            "needs-attention",
            "assertEqual(int,int)",
        ),
        ("", "", "@Test void t() { Tally.one() }", "needs-attention", "';' expected"),
        (
            "",
            "import org.json.*;",
            "@Test void t() { new JSONObject(); }",
            "needs-attention",
            "package org.json",
        ),
        (
            "",
            "",
            "@Test void t() { org.assertj.core.api.Assertions.assertThat(Tally.one()).asErasure(); }",
            "needs-attention",
            "newer release",
        ),
        (
            "",
            "",
            "@Test void t() { int x = \"s\"; Tally.one(); }",
            "needs-attention",
            "incompatible types",
        ),
        (
            "",
            "",
            "@Test void t() { Thread.sleep(Tally.one()); }",
            "needs-attention",
            "InterruptedException",
        ),
        ("", "", "@BeforeAll void notStatic() {}", "needs-attention", "must be static"),
        (
            "",
            "",
            "@Test @org.junit.jupiter.api.condition.EnabledIfSystemProperty(named = \"a\", matches = \"b\") void t() {}",
            "needs-attention",
            "TallyTest.t",
        ),
        (asked, "", "@Test void t() { Tally.two(); }", "needs-attention", "own solution either"),
        (
            asked,
            "",
            "@Test void t() { Assumptions.assumeTrue(false); }",
            "needs-attention",
            "own solution either",
        ),
        ("cases.\"*.t\".weight = 0", "", "@Test void t() { assertEqual(1, 1); }", "1", ""),
    ] {
        assert_class(&with_test(settings, imports, test), &[("s", RIGHT, expected, said)]);
    }
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_method_that_the_whole_class_lacks_is_doubted_unless_the_reference_has_it() {
    let test = "@Test void t() { Tally.two(); }";
    let class = |expected| {
        ["a", "b", "c"].map(|id| (id, RIGHT, expected, "your Tally has no method two()"))
    };
    assert_class(&with_test("", "", test), &class("needs-attention"));
    let project = with_test("reference = \"solution\"", "", test);
    project
        .write("solution/Tally.java", RIGHT[0].1.replace("static", "static void two() {} static"));
    assert_class(&project, &class("1"));
}

#[test]
fn a_solution_among_the_tests_is_never_marked_in_place_of_a_students_work() {
    let project = with_test("", "", "");
    project.write("test/Tally.java", RIGHT[0].1);
    let wrong: Files<'_> = &[("Tally.java", "class Tally { static int one() { return 2; } }")];
    assert_class(&project, &[("s", wrong, "needs-attention", "out of `unit_tests`")]);
    project.write("grader.toml", "[problems.p]\nunit_tests = \"test\"\nreference = \"solution\"");
    project.run(&["grade", "class"]).exits(2).says("test/Tally.java is among the tests");
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_helper_of_the_tests_is_no_students_to_know_of() {
    let project = with_test("", "", "Pair pair; } class Pair { static final int ONE = 1;");
    let own = [
        ("Tally.java", "class Tally { static int one() { return Pair.x; } }"),
        ("Pair.java", "class Pair { static int x = 1; }"),
    ];
    let borrows = [("Tally.java", "class Tally { static int one() { return Pair.ONE; } }")];
    assert_class(
        &project,
        &[
            ("own", &own, "needs-attention", "the tests have a Pair of their own"),
            ("borrows", &borrows, "1", "uses Pair, which belongs to the tests"),
        ],
    );
}

#[test]
fn tests_that_are_inherited_from_provided_code_are_not_lost() {
    let project = with_test("provided = [\"given\"]", "", "} class Heir extends Contract {");
    project.write(
        "given/Contract.java",
        format!("{JUPITER} abstract class Contract {{ @Test void t() {{}} }}"),
    );
    project.write("class/s/Tally.java", RIGHT[0].1);
    project
        .run(&["grade", "class"])
        .exits(2)
        .says("inherit others from the provided Contract.java");
}
