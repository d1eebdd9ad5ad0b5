use super::{example, run_without_junit};
use crate::common::Project;

#[test]
fn without_junit_doctor_gives_the_command_and_marks_are_withheld() {
    let project = example("junit5");
    let doctor = run_without_junit(&project, &["doctor", "--json"]).exits(3).json();
    let why = doctor["unit_tests"][0]["problem"].as_str().unwrap();
    assert!(
        why.contains("JUnit Jupiter and AssertJ") && why.contains("install it with:\n"),
        "{why}"
    );
    let check = run_without_junit(&project, &["check", "class/right"]);
    check.exits(3).says("mark withheld").says(why);
    run_without_junit(&project, &["pack", "--output", "out"]).exits(3).says(why);
    run_without_junit(&Project::sum(""), &["doctor"]).exits(0).never_says("JUnit");
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn doctor_says_which_framework_would_be_used_and_from_where() {
    let project = example("junit4");
    project.write("lib/junit.jar", std::fs::read("/usr/share/java/junit4.jar").unwrap());
    let hamcrest = ".machine/.m2/repository/org/hamcrest/hamcrest/2.2/hamcrest-2.2.jar";
    project.write(hamcrest, std::fs::read("/usr/share/java/hamcrest.jar").unwrap());
    super::set(&project, "libraries = ['lib']");
    let doctor = run_without_junit(&project, &["doctor"]).exits(0);
    doctor.says("from libraries; Hamcrest 2.2 from").says("tally: JUnit 4").says(".m2/repository");
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn other_graders_annotations_and_mockito_need_no_jars_of_the_courses() {
    let project = Project::empty();
    project.write("grader.toml", "[problems.p]\nunit_tests = 'test'\ntime_limit = 20\n");
    project.write("work/One.java", "public class One { public int get() { return 1; } }");
    project.write(
        "test/OneTest.java",
        r#"import static com.github.tkutcher.jgrade.gradedtest.GradedTestResult.VISIBLE;
        import static org.junit.jupiter.api.Assertions.assertEquals;
        import com.spertus.jacquard.common.Visibility;
        import com.spertus.jacquard.junittester.GradedTest;
        import de.tum.in.test.api.*;
        import de.tum.in.test.api.jupiter.*;
        @Public @Deadline("2020-01-01 00:00") @StrictTimeout(20) @MirrorOutput @AllowThreads
        @WhitelistPath("target") @WhitelistPath(value = "a**", type = PathType.GLOB)
        @BlacklistPackage("java.net") @TrustedThreads(TrustedThreads.TrustScope.ALL_THREADS)
        class OneTest {
            @PublicTest @GradedTest(points = 2, visibility = Visibility.VISIBLE)
            void gets() { assertEquals(1, new One().get(), VISIBLE); }
            @HiddenTest @GradedTest(points = 1)
            void isMocked() { assertEquals(0, org.mockito.Mockito.mock(One.class).get()); }
        }"#,
    );
    project.run(&["check", "work"]).exits(0).says("passed 2 of 2");
}
