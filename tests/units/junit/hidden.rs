//! Nothing that a visible test runs can read a hidden one.

use super::*;

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_program_that_looks_for_hidden_tests_finds_nothing_of_them() {
    let tests = format!(
        r#"{JUPITER} class SpyTest {{
    static final String KEY = "SECRET constant";
    static String make() {{ return "SECRET helper" + KEY + Oracle.ANSWER; }}
    @Test void open() throws Exception {{ assertEquals("", Spy.look("open.txt")); }}
    /** SECRET comment. */
    @Test void closed() throws Exception {{ assertEquals(make(), Spy.look("closed.txt")); }} // SECRET note
    @Test void lacks() {{ Spy.SECRET_method(); }}
}}"#
    );
    let project = course(
        "cases.\"*.closed\".hidden = true\ncases.\"*.lacks\".hidden = true",
        &[
            ("test/SpyTest.java", &tests),
            ("test/Oracle.java", "class Oracle { static String ANSWER = \"SECRET oracle\"; }"),
            ("test/open.txt", "public data"),
            ("test/closed.txt", "SECRET data"),
        ],
    );
    // It reports every word in capitals, and its own data, from all that it can read of the tests.
    let spy = r#"import java.nio.file.*; import java.util.regex.*;
        class Spy { static String look(String name) throws Exception {
            var found = new java.util.TreeSet<String>();
            Path classes = Path.of(Spy.class.getResource("Spy.class").toURI()).getParent();
            for (Path root : new Path[] {classes, Path.of(".")})
                for (Path file : (Iterable<Path>) Files.walk(root).filter(Files::isRegularFile)::iterator) {
                    String text = new String(Files.readAllBytes(file), "ISO-8859-1");
                    Matcher words = Pattern.compile("([A-Z]{6}|public).[a-z]{4,}").matcher(text);
                    while (words.find()) found.add(words.group());
                }
            System.out.println(found);
            return found.toString(); } }"#;
    let results = grade(&project, "Spy.java", &[("spy", spy)]);
    let said = |name: &str| {
        cases(&results, "spy").iter().find(|case| case["name"] == name).unwrap().to_string()
    };
    // Staff see that it does find them where they are.
    for secret in ["SECRET constant", "SECRET helper", "SECRET oracle", "SECRET data"] {
        assert!(said("SpyTest.closed").contains(secret), "{secret}");
    }
    assert!(said("SpyTest.open").contains("public data"));
    for args in [
        &["check", "class/spy"][..],
        &["check", "class/spy", "--json"],
        &["check", "class/spy", "--case", "*.open"],
    ] {
        project.run(args).says("public data").never_says("SECRET");
    }
}
