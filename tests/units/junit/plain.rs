//! Plain tests are run without JUnit's engine, and must end as they do with it.

use super::*;

/// The student's `at` is called at each stage, and chooses where to fail and how.
const TESTS: &str = r#"
class StageTest {
    static { Stage.at("class"); }
    private StageTest() { Stage.at("new"); }
    @BeforeAll static void first() { Stage.at("all"); }
    @BeforeEach void before() { Stage.at("before"); }
    @Test @DisplayName("a test") void test() { Stage.at("test"); }
    @AfterEach void after() { Stage.at("after"); }
    @AfterAll static void last() { Stage.at("last"); }
}"#;

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_failure_at_any_stage_ends_as_under_the_engine() {
    let project = course("", &[("test/StageTest.java", &format!("{JUPITER}{TESTS}"))]);
    let thrown = "throw new IllegalStateException(stage)";
    let class = [
        ("class", thrown),
        ("all", thrown),
        ("new", thrown),
        ("before", "org.junit.jupiter.api.Assumptions.assumeTrue(false)"),
        ("test", "org.junit.jupiter.api.Assertions.assertEquals(\"a\", stage)"),
        ("test|after", thrown),
        ("after", thrown),
        ("last", thrown),
    ];
    for (number, (stages, failure)) in class.iter().enumerate() {
        let code = format!(
            "class Stage {{ static void at(String stage) {{ System.out.println(stage);
               if (stage.matches(\"{stages}\")) {failure}; }} }}"
        );
        project.write(&format!("class/s{number}/Stage.java"), code);
    }
    let [direct, engine] = [false, true].map(|has_settings| {
        // Only the engine reads this file, so its presence leaves every test to the engine.
        if has_settings {
            project.write("test/junit-platform.properties", "");
        }
        let results = project.grade("class");
        let told = |number| {
            let case = &cases(&results, &format!("s{number}"))[0];
            assert_ne!(case["verdict"], "passed");
            ["verdict", "message", "difference", "stderr", "unit"].map(|key| case[key].to_string())
        };
        (0..class.len()).map(told).collect::<Vec<_>>()
    });
    assert_eq!(direct, engine);
    assert!(direct[3][4].contains(r"class\nall\nnew\nbefore\nafter\nlast"), "{:?}", direct[3]);
}
