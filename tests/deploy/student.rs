use std::fs::File;

use crate::common::{Project, java, rust_printing};
use crate::{Background, wait_until};

#[test]
fn junit_keeps_student_text_as_text_and_hidden_tests_hidden() {
    let project = Project::sum(
        "cases.big.hidden = true\n[problems.other]\nmain = 'Other'\nsuite = 'suite'\n",
    );
    let body = r#"String line = new Scanner(System.in).nextLine();
        System.out.write((line.equals("1 2") ? "3" : "]]></failure><x/>&\u001b[31m\0\uFFFF" + line).getBytes("UTF-8"));
        System.out.flush();"#;
    project.write("work/Sum.java", java("Sum", body));
    project.run(&["check", "work", "--junit", "reports/junit.xml"]).exits(1).says("passed 1 of 4");
    let xml = project.read("reports/junit.xml");
    assert!(xml.contains(r#"tests="5""#) && xml.contains(r#"failures="4""#), "{xml}");
    assert!(xml.contains("&lt;/failure&gt;&lt;x/&gt;&amp;") && xml.contains("-4 1"), "{xml}");
    assert!(!xml.contains("<x/>") && !xml.contains(['\u{1b}', '\0', '\u{FFFF}']), "{xml}");
    assert!(xml.contains("This test is hidden.") && xml.contains("(missing)"), "{xml}");
    assert!(!xml.contains("1000 2000") && !xml.contains("3000"), "{xml}");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn watching_reruns_when_the_work_a_test_or_the_settings_change_and_survives_errors() {
    let project = Project::sum("");
    let settings = project.read("grader.toml");
    // The log lies in the watched folder, where writing to it must start no rerun.
    let log = File::create(project.path("log.txt")).unwrap();
    let mut command = project.command(&["check", "--watch", "--junit", "junit.xml"]);
    let _watcher =
        Background(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());

    let mut runs = 0;
    let mut next_run_says = |text: &str| {
        runs += 1;
        let reports =
            || Vec::from_iter(project.read("log.txt").split("Watching for").map(String::from));
        wait_until(text, || reports().len() > runs);
        assert!(reports()[runs - 1].contains(text), "no {text:?} in run {runs}: {:#?}", reports());
    };
    next_run_says("not attempted");
    project.write("sum.rs", rust_printing("a + b"));
    next_run_says("passed 4 of 4");
    project.write("suite/zero.out", "not five\n");
    next_run_says("passed 3 of 4");
    project.write("grader.toml", "[problems.sum");
    next_run_says("error:");
    project.write("grader.toml", settings.replace("marks = 10", "marks = 40"));
    next_run_says("30 of 40 marks");
}
