//! Cases, weights and visibility come from the tests' sources, with no JUnit and no student's code.

use super::*;

fn listed(settings: &str, source: &str) -> crate::common::Ran {
    let project = course(settings, &[("test/T.java", source), ("class/s/notes.txt", "")]);
    project.run(&["grade", "class"])
}

#[test]
fn mistakes_in_the_settings_and_the_tests_are_named_with_their_fix() {
    let test = |members: &str| format!("{JUPITER}\nclass T {{\n{members}\n}}");
    let one = test("@Test void a() {}");
    for (settings, source, status, said) in [
        ("", "class T {}".to_owned(), 2, "`test` holds no unit test"),
        ("", test("@Test void a() { f(; }"), 2, "test/T.java:3: this bracket has no partner"),
        ("", "import org.testng.annotations.Test; class T {}".to_owned(), 2, "written for TestNG"),
        ("", test("@Disabled @Test void a() {}"), 2, "set `run_disabled = true`"),
        (
            "",
            test("@Test void a() {} @Disabled @Test void b() {}"),
            0,
            "leaves out its disabled or ignored tests (T.b)",
        ),
        (
            "",
            test("@Test void a() {} @Test private void b() {}"),
            0,
            "test/T.java:3: JUnit does not run b",
        ),
        ("", test("@Test void a() {} class In { @Test void b() {} }"), 0, "add @Nested"),
        (
            "",
            one.clone() + " abstract class B { @Test void b() {} }",
            0,
            "the tests in B; add a class",
        ),
        (
            "",
            "class T { @org.junit.Test public void a() {} @Test void b() {} }".to_owned(),
            0,
            "import @Test from JUnit",
        ),
        (
            "",
            test("@Test @GradedTest(points = Rules.ALL) void a() {}"),
            2,
            "the weight of T.a is `Rules.ALL`",
        ),
        (
            "cases.\"T.a\".weight = 2",
            test("@Test @GradedTest(points = Rules.ALL) void a() {}"),
            0,
            "",
        ),
        ("cases.\"T.aa\".weight = 2", one, 0, "no case of p matches `T.aa`"),
        (
            "cases.\"T.a[2]\".hidden = true",
            test("@ParameterizedTest @ValueSource(ints = {1, 2}) void a(int n) {}"),
            0,
            "test T.a[1] of p is left out of what students see",
        ),
    ] {
        listed(settings, &source).exits(status).says(said);
    }
}
