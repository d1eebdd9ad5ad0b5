//! Both frameworks' features, and the feedback on a failure.

use super::*;

const RIGHT: &str = "public class Tally {
    static int made;
    static int twice(int n) {
        return 2 * n;
    }
    static String word(int[] at) {
        return \"one two\".substring(at[0]);
    }
}";

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn junit_5_runs_as_it_is_written() {
    let tests = format!(
        r#"{JUPITER} import static org.assertj.core.api.Assertions.assertThat;
abstract class Base {{
    @Test void inherited() {{ assertEquals(2, Tally.twice(1)); }}
    @Nested class Shared {{ @Test void inBase() {{ assertEquals(0, Tally.twice(0)); }} }}
}}
class TallyTest extends Base {{
    static List<String> log = new ArrayList<>();
    @BeforeAll static void first() {{ log.add("all"); }}
    @BeforeEach void each() {{ log.add("each"); }}
    @Nested class Inner {{
        @BeforeEach void inner() {{ log.add("inner"); }}
        @Test void setUp() {{ assertEquals(List.of("all", "each", "inner"), log); }}
    }}
    @ParameterizedTest @CsvSource({{"1, 2", "5, 10", "6, 12"}})
    void csv(int n, int twice) {{ assertEquals(twice, Tally.twice(n)); }}
    static IntStream computed() {{ return IntStream.range(0, 7); }}
    @ParameterizedTest @MethodSource void computed(int n) {{ assertEquals(n + n, Tally.twice(n)); }}
    @TestFactory Stream<DynamicTest> dynamic() {{
        return Stream.of(5, 1).map(n -> DynamicTest.dynamicTest("n", () -> assertEquals(n + n, Tally.twice(n))));
    }}
    @RepeatedTest(2) void repeated() {{ assertEquals(2, Tally.twice(1)); }}
    @Test void resource(@org.junit.jupiter.api.io.TempDir java.nio.file.Path folder) throws Exception {{
        var file = java.nio.file.Path.of(getClass().getResource("/in/words.txt").toURI());
        assertEquals("words", java.nio.file.Files.readString(java.nio.file.Files.copy(file, folder.resolve("a"))));
        assertTrue(new java.io.File("src/test/resources/in/words.txt").isFile());
        assertNotNull(Tally.class.getResource("/own.txt"));
    }}
    @Test void fluent() {{
        System.out.println("looking");
        assertThat(Tally.word(new int[] {{0}}))
            .isEqualTo("one two");
    }}
    @Disabled("later") @Test void disabled() {{ assertEquals("two", Tally.word(new int[] {{4}})); }}
}}"#
    );
    let project = course(
        "",
        &[("src/test/java/TallyTest.java", &tests), ("src/test/resources/in/words.txt", "words")],
    );
    project
        .write("grader.toml", "[problems.p]\nunit_tests = \"src/test/java\"\nrun_disabled = true");
    for id in ["right", "five", "words"] {
        project.write(&format!("class/{id}/src/main/resources/own.txt"), "own");
    }
    let results = grade(
        &project,
        "src/main/java/Tally.java",
        &[
            ("right", RIGHT),
            ("five", &RIGHT.replace("2 * n", "n == 5 ? 9 : 2 * n")),
            ("words", &RIGHT.replace("one two\".substring(at[0]", "one Two\".substring(at[0] * 2")),
        ],
    );
    assert_eq!(cases(&results, "right").len(), 12);
    assert_failures(
        &results,
        &[
            ("right", "", ""),
            (
                "five",
                "computed=wrong-output csv[2]=wrong-output dynamic=wrong-output",
                "expected: <10> but was: <9>",
            ),
            ("words", "disabled=crashed fluent=wrong-output", ""),
        ],
    );
    project
        .run(&["check", "class/words"])
        .says("assertThat(Tally.word(new int[] {0})) .isEqualTo(\"one two\");")
        .says("\"one two\"")
        .says("\"one Two\" ^")
        .says("looking")
        .says("StringIndexOutOfBoundsException")
        .says("Tally.java:7")
        .says("return \"one Two\".substring(at[0] * 2);")
        .never_says("org.junit")
        .never_says("org.assertj")
        .never_says("grader.unit");
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn junit_4_runs_as_it_is_written() {
    let plain = format!(
        "{JUNIT_4} import static org.hamcrest.CoreMatchers.is; public class PlainTest {{
           @Rule public org.junit.rules.TemporaryFolder folder = new org.junit.rules.TemporaryFolder();
           @BeforeClass public static void first() {{ Tally.made++; }}
           @Test public void rule() throws Exception {{ assertTrue(folder.newFile().exists()); }}
           @Test public void matcher() {{ assertThat(Tally.made, is(1)); }}
           @Test(expected = NullPointerException.class) public void expects() {{ Tally.word(null); }}
           @Test(timeout = 400) public void quick() {{ assertEquals(14, Tally.twice(7)); }}
           @Ignore @Test public void ignored() {{ fail(); }} }}"
    );
    let rows = format!(
        "{JUNIT_4} @RunWith(Parameterized.class) public class RowTest {{
           @Parameterized.Parameter public int n;
           @Parameterized.Parameters(name = \"same\") public static List<Object[]> rows() {{
             return Arrays.asList(new Object[][] {{ {{1}}, {{5}}, {{6}} }}); }}
           @Test public void doubles() {{ assertEquals(n + n, Tally.twice(n)); }} }}"
    );
    let ordered = format!(
        "{JUNIT_4} @FixMethodOrder(MethodSorters.NAME_ASCENDING) public class OrderTest {{
           @Test public void second() {{ assertEquals(2, ++Tally.made); }}
           @Test public void first() {{ assertEquals(1, ++Tally.made); }} }}"
    );
    let old = "public class OldTest extends junit.framework.TestCase { int n;
        protected void setUp() { n = 5; } public void testOld() { assertEquals(10, Tally.twice(n)); } }";
    let files = [
        ("test/PlainTest.java", &*plain),
        ("test/RowTest.java", &rows),
        ("test/OrderTest.java", &ordered),
        ("test/OldTest.java", old),
    ];
    let results = grade(
        &course("run_disabled = false", &files),
        "Tally.java",
        &[
            ("right", RIGHT),
            ("five", &RIGHT.replace("2 * n", "n == 5 ? 9 : 2 * n")),
            ("stuck", &RIGHT.replace("return 2 * n", "while (n == 7) {} return 2 * n")),
            ("lenient", &RIGHT.replace("at[0]", "0")),
        ],
    );
    assert_eq!(cases(&results, "right").len(), 10);
    assert_failures(
        &results,
        &[
            ("right", "", ""),
            ("five", "testOld=wrong-output doubles[1]=wrong-output", "expected:<10> but was:<9>"),
            ("stuck", "quick=time-limit", "timed out after 400 milliseconds"),
            (
                "lenient",
                "expects=wrong-output",
                "Expected exception: java.lang.NullPointerException",
            ),
        ],
    );
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn state_is_shared_only_where_the_course_asks() {
    let test = |name| format!("@Test void {name}() {{ assertEquals(1, ++Tally.made); }}");
    let tests = format!("{JUPITER} class TallyTest {{ {} {} }}", test("a"), test("b"));
    for (settings, failed) in [("", ""), ("shared_state = true", "b=wrong-output")] {
        let project = course(settings, &[("test/TallyTest.java", &tests)]);
        assert_eq!(failures(&grade(&project, "Tally.java", &[("s", RIGHT)]), "s"), failed);
    }
}
