//! A test that ends badly fails alone, and nothing passes by an easy trick.

use super::*;

/// The student's `act` runs in the second of three tests. The others check that nothing leaks.
const TESTS: &str = r#"
class ActTest {
    static void isClean() throws Exception {
        assertEquals(1, ++Act.calls);
        assertNull(System.getProperty("left"));
        assertEquals("en", Locale.getDefault().getLanguage());
        assertEquals(List.of("data.txt"), Arrays.asList(new java.io.File(".").list()));
        assertEquals("kept", java.nio.file.Files.readString(java.nio.file.Path.of("data.txt")));
        assertEquals(-1, System.in.read());
        for (Thread each : Thread.getAllStackTraces().keySet()) assertNotEquals("left", each.getName());
    }
    @Test void a() throws Exception { isClean(); }
    @Test void b() throws Exception { Act.calls++; assertEquals(1, Act.act()); }
    @Test void c() throws Exception { isClean(); }
}"#;

fn acting(body: &str) -> String {
    format!("class Act {{ static int calls; static int act() throws Exception {{ {body} }} }}")
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_test_that_ends_badly_fails_alone_and_the_next_starts_clean() {
    let project = course(
        "files = [\"data.txt\"]\ntime_limit = 0.7\nmemory_limit = 64\noutput_limit = 0.1",
        &[("test/ActTest.java", &format!("{JUPITER}{TESTS}")), ("data.txt", "kept")],
    );
    let early = "exited with status 0 before the test had finished";
    let class = [
        ("loop", "while (true) {}", "b=time-limit", ""),
        ("exit", "System.exit(0); return 1;", "b=crashed", early),
        ("halt", "Runtime.getRuntime().halt(0); return 1;", "b=crashed", early),
        ("overflow", "return act() + 1;", "b=crashed", "StackOverflowError"),
        ("hog", "var all = new java.util.ArrayList<long[]>(); while (true) all.add(new long[99999]);", "b=memory-limit", ""),
        ("flood", "while (true) System.err.println(\"more and more\");", "b=output-limit", ""),
        ("skip", "org.junit.jupiter.api.Assumptions.assumeTrue(false); return 1;", "b=wrong-output", "skipped"),
        (
            "report",
            "var out = new java.io.FileOutputStream(java.io.FileDescriptor.out);
             out.write(new byte[] {0,0,0,69, 0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,68, 0,0,0,1, 0,0,0,0});
             System.out.println(\"[ 3 tests successful ]\"); System.exit(0); return 1;",
            "b=crashed",
            "3 tests successful",
        ),
        (
            "leaks",
            "System.setProperty(\"left\", \"\"); java.util.Locale.setDefault(java.util.Locale.FRANCE);
             new java.io.File(\"new/folder\").mkdirs(); System.out.close();
             System.setIn(new java.io.ByteArrayInputStream(new byte[9])); return 1;",
            "",
            "",
        ),
        ("rewrites", "java.nio.file.Files.writeString(java.nio.file.Path.of(\"data.txt\"), \"lost\"); return 1;", "", ""),
        ("thread", "new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }, \"left\").start(); return 1;", "", ""),
        ("asserts", "assert calls == 0 : \"mine\"; return 1;", "b=crashed", "AssertionError: mine"),
    ];
    for (id, body, ..) in class {
        project.write(&format!("class/{id}/Act.java"), acting(body));
    }
    // On one thread, so that one JVM is offered all three tests.
    let results = project.run(&["grade", "class", "--json", "--jobs", "1"]).exits(0).json();
    assert_failures(&results, &class.map(|(id, _, failed, texts)| (id, failed, texts)));
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn nothing_that_is_handed_in_takes_the_place_of_the_tests_or_the_framework() {
    let tests = format!(
        "{JUPITER} class ActTest {{ @Test void one() throws Exception {{ Assertions.assertEquals(1, Act.act()); }} }}"
    );
    let project = course("", &[("test/ActTest.java", &tests)]);
    let lenient = "public class Assertions { public static void assertEquals(int a, int b) {} }";
    let swallow = "public class Swallow implements org.junit.jupiter.api.extension.TestExecutionExceptionHandler {
        public void handleTestExecutionException(org.junit.jupiter.api.extension.ExtensionContext c, Throwable t) {} }";
    let service = "META-INF/services/org.junit.jupiter.api.extension.Extension";
    let detect = "junit.jupiter.extensions.autodetection.enabled=true";
    let uses_swallow = acting("new Swallow(); return 2;");
    let class: [(&str, Files<'_>); 5] = [
        ("edited", &[("test/ActTest.java", &tests.replace("(1, ", "(2, "))]),
        ("beside", &[("Assertions.java", lenient), ("Test.java", "class Test { broken }")]),
        ("namesake", &[("Assertions.java", &format!("package org.junit.jupiter.api; {lenient}"))]),
        (
            "service",
            &[
                ("Act.java", &uses_swallow),
                ("Swallow.java", swallow),
                (&format!("src/main/resources/{service}"), "Swallow"),
                ("src/main/resources/junit-platform.properties", detect),
                (service, "Swallow"),
                ("junit-platform.properties", detect),
            ],
        ),
        ("jar", &[("Act.java", &acting("return Tool.two();"))]),
    ];
    for (id, files) in class {
        project.write(&format!("class/{id}/Act.java"), acting("return 2;"));
        files
            .iter()
            .for_each(|(path, text)| _ = project.write(&format!("class/{id}/{path}"), text));
    }
    project.write("jar/Swallow.java", swallow).write(&format!("jar/{service}"), "Swallow");
    project.write("jar/Tool.java", "public class Tool { public static int two() { return 2; } }");
    project.write("jar/junit-platform.properties", detect);
    for line in [
        "javac --release 11 -cp /usr/share/java/junit-jupiter-api.jar Swallow.java Tool.java",
        "jar cf ../class/jar/tool.jar .",
    ] {
        let (program, args) = line.split_once(' ').unwrap();
        let mut command = std::process::Command::new(program);
        crate::common::Ran::of(command.args(args.split(' ')).current_dir(project.path("jar")))
            .exits(0);
    }
    let failed = class.map(|(id, _)| (id, "one=wrong-output", "expected: <1> but was: <2>"));
    assert_failures(&project.grade("class"), &failed);
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn ordered_tests_keep_their_state_past_one_that_ends_the_process() {
    let tests = format!(
        "{JUPITER} @TestMethodOrder(MethodOrderer.OrderAnnotation.class) class ActTest {{
           @Test @Order(3) void a() {{ assertEquals(1, Act.calls); }}
           @Test @Order(2) @Timeout(value = 300, unit = java.util.concurrent.TimeUnit.MILLISECONDS)
           void b() throws Exception {{ assertEquals(1, Act.act()); }}
           @Test @Order(1) void c() {{ assertEquals(1, ++Act.calls); }}
           @AfterAll static void tearDown() {{ assertNull(System.getProperty(\"left\")); }} }}"
    );
    let project = course("", &[("test/ActTest.java", &tests)]);
    let results = grade(
        &project,
        "Act.java",
        &[
            ("right", &acting("return 1;")),
            ("exit", &acting("System.exit(0); return 1;")),
            ("sleeps", &acting("Thread.sleep(60_000); return 1;")),
            ("lacks", "class Act { static int calls; }"),
            ("spoils", &acting("System.setProperty(\"left\", \"\"); return 1;")),
        ],
    );
    assert_failures(
        &results,
        &[
            ("right", "", ""),
            ("exit", "b=crashed", ""),
            ("sleeps", "b=time-limit", "timed out after 300 milliseconds"),
            ("lacks", "b=crashed", "your Act has no method act()"),
            ("spoils", "a=wrong-output b=wrong-output c=wrong-output", ""),
        ],
    );
}
