//! Programs that sleep or loop, and what they cost the rest of the class.

use std::process::Stdio;

use serde_json::Value;

use crate::common::workflow::{Background, wait_until};
use crate::common::{Project, rust_printing, student, verdicts};

const LOOP: &str = "(0..1_i64 << 36).fold(a + b, |sum, n| std::hint::black_box(sum ^ n))";
const SLEEP: &str = "{ std::thread::sleep(std::time::Duration::from_secs(60)); a + b }";

/// Cases `1` to `8`, in which `a` is the case's number.
fn eight_cases(settings: &str) -> Project {
    let project = Project::empty();
    let problem = "[problems.sum]\nmain = \"Sum\"\nsuite = \"suite\"\nmarks = 8\ntime_limit = 0.2";
    project.write("grader.toml", format!("{problem}\n{settings}"));
    for a in 1..=8 {
        project.write(&format!("suite/{a}.in"), format!("{a} 0\n"));
        project.write(&format!("suite/{a}.out"), format!("{a}\n"));
    }
    project
}

fn looping_where(condition: &str) -> String {
    rust_printing(&format!("if {condition} {{ {LOOP} }} else {{ a + b }}"))
}

/// A letter for each verdict.
fn letters(results: &Value, id: &str) -> String {
    verdicts(&student(results, id)["problems"][0]).iter().map(|it| &it[..1]).collect()
}

/// A folder that programs with no sandbox can write to, whoever they run as.
#[cfg(target_os = "linux")]
fn meeting_place() -> tempfile::TempDir {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    std::fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o777)).unwrap();
    folder
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn sleeping_tests_hold_no_core_and_are_not_run_again() {
    let (project, place) = (Project::sum("time_limit = 20\n"), meeting_place());
    // Each test ends only once all four have begun.
    let meets = format!(
        "{{ let place = std::path::Path::new({:?}); std::fs::write(place.join(a.to_string()), \"\").unwrap();
        while place.read_dir().unwrap().count() < 4 {{ std::thread::sleep(std::time::Duration::from_millis(200)) }} a + b }}",
        place.path()
    );
    project.write("class/meets/sum.rs", rust_printing(&meets));
    let results =
        project.run(&["grade", "class", "--json", "--jobs=1", "--sandbox=limits-only"]).json();
    assert_eq!(letters(&results, "meets"), "pppp");

    let project = eight_cases("");
    project.write("class/sleeps/sum.rs", rust_printing(SLEEP));
    let results = project.grade("class");
    assert_eq!(
        (letters(&results, "sleeps"), &results["stats"]["rerun_alone"]),
        ("tttttttt".into(), &0.into())
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_looping_student_waits_for_the_others_runs_each_test_once_and_starts_first_next_time() {
    let (project, place) = (eight_cases(""), meeting_place());
    let log = place.path().join("log");
    for (id, answer) in [("a", "a + b"), ("b", LOOP), ("c", "a + b")] {
        // The word `unsafe` spares the log a quick build's attempt.
        let signs = format!(
            "unsafe {{ let mut log = std::fs::File::options().create(true).append(true).open({log:?}).unwrap();
            std::io::Write::write_all(&mut log, b\"{id}\").unwrap(); {answer} }}"
        );
        project.write(&format!("class/{id}/sum.rs"), rust_printing(&signs));
    }
    for order in ["aaaaaaaabccccccccbbbbbbb", "baaaaaaaaccccccccbbbbbbb"] {
        project
            .run(&["grade", "class", "--jobs=1", "--no-cache", "--sandbox=limits-only"])
            .exits(0);
        // The two quick students' times may fall either way.
        let alike = |order: &str| order.replace('c', "a");
        assert_eq!(alike(&std::fs::read_to_string(&log).unwrap()), alike(order));
        std::fs::remove_file(&log).unwrap();
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn every_test_gets_its_own_verdict_whichever_run_out_of_time() {
    let project = eight_cases("");
    let class = [
        ("a < 2", "tppppppp"),
        ("a < 8", "tttttttp"),
        ("a != 4", "tttptttt"),
        ("a > 6", "pppppptt"),
    ];
    for (condition, letters) in class {
        project.write(&format!("class/{letters}/sum.rs"), looping_where(condition));
    }
    for jobs in ["--jobs=1", "--jobs=4"] {
        let results =
            project.run(&["grade", "class", "--json", "--no-cache", jobs]).exits(0).json();
        class.iter().for_each(|(_, expected)| assert_eq!(letters(&results, expected), *expected));
        assert_eq!(results["stats"]["rerun_alone"].as_u64().map(|it| it >= 4), Some(true));
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn check_stops_after_three_timeouts_unless_it_is_to_go_on_or_a_script_reads_it() {
    let project = eight_cases("");
    project.write("work/sum.rs", looping_where("(2..6).contains(&a)"));
    (project.run(&["check", "work"]).exits(1))
        .says("After 3 timeouts, it left 4 tests untried: 5, 6, 7, 8")
        .says("--keep-going")
        .says("passed 1 of 8 tests; 1 of 8 marks so far");
    for flag in ["--keep-going", "--junit=out.xml"] {
        project.run(&["check", "work", flag]).exits(1).says("4 of 8 marks").never_says("untried");
    }
    assert!(project.read("out.xml").contains(r#"tests="8""#));
    assert_eq!(letters(&project.run(&["check", "work", "--json"]).json(), "work"), "pttttppp");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_course_may_stop_after_timeouts_and_marks_follow_the_order_of_tests_alone() {
    let project = eight_cases("stop_after_timeouts = 2\ncases.\"1\".hidden = true");
    project.write("class/slow/sum.rs", looping_where("a == 3 || a == 5"));
    project.write("class/once/sum.rs", looping_where("a == 3"));
    for jobs in ["--jobs=1", "--jobs=6"] {
        let results =
            project.run(&["grade", "class", "--json", "--no-cache", jobs]).exits(0).json();
        assert_eq!(
            [letters(&results, "slow"), letters(&results, "once")],
            ["nptptnnn", "pptppppp"]
        );
        assert_eq!(student(&results, "slow")["automatic"], 2.0);
    }
    for feedback in ["results/feedback/slow.txt", "results/feedback/slow.html"] {
        assert!(project.read(feedback).contains("on 2 tests, which is where"));
    }
    project
        .run(&["check", "class/slow", "--keep-going"])
        .says("The course stops there too")
        .never_says("so far");

    project
        .write("grader.toml", project.read("grader.toml").replace("timeouts = 2", "timeouts = 0"));
    project.run(&["grade", "class"]).exits(2).says("use a whole number from 1");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn finished_students_are_shown_while_a_straggler_runs_and_nothing_is_saved_yet() {
    let project = Project::sum("time_limit = 25\n");
    project.write("class/prompt/sum.rs", rust_printing("a + b"));
    project.write("class/tardy/sum.rs", rust_printing(SLEEP));
    let mut command = project.command(&["grade", "class"]);
    let running = Background(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let so_far = "results/report-so-far.html";
    wait_until("the report so far is written", || project.path(so_far).exists());
    drop(running);
    let page = project.read(so_far);
    assert!(page.contains("Still running: tardy.") && page.contains(r#""id":"prompt""#), "{page}");
    assert!(!project.path("results/marks.csv").exists());

    let late = "{ std::thread::sleep(std::time::Duration::from_secs(8 * (a == 1) as u64)); a + b }";
    project.write("class/tardy/sum.rs", rust_printing(late));
    project.write("class/wrong/sum.rs", rust_printing("a + b + 1"));
    let results =
        project.run(&["grade", "class", "--json"]).exits(0).says("2 of 3 students graded").json();
    let marks = ["prompt", "tardy", "wrong"].map(|id| student(&results, id)["automatic"].clone());
    assert_eq!(marks, [10, 10, 0]);
    assert!(!project.path(so_far).exists());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn sleepers_that_wake_together_are_not_judged_in_that_crowd() {
    let (project, place) = (Project::sum("time_limit = 5\n"), meeting_place());
    // It answers rightly only if no other test was at work when it looked.
    let naps = format!(
        "{{ use std::time::*; let place = std::path::Path::new({:?}); let own = place.join(a.to_string());
        std::thread::sleep(Duration::from_millis(500)); std::fs::write(&own, \"\").unwrap();
        let start = Instant::now(); while start.elapsed().as_millis() < 400 {{}}
        let others = place.read_dir().unwrap().count() as i64 - 1; std::fs::remove_file(own).unwrap(); a + b + others }}",
        place.path()
    );
    project.write("class/naps/sum.rs", rust_printing(&naps));
    let results = project.run(&["grade", "class", "--json", "--jobs=1", "--sandbox=limits-only"]);
    assert_eq!(letters(&results.json(), "naps"), "pppp");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn tests_that_were_not_run_neither_hide_a_doubt_nor_count_in_a_diagnosis() {
    let project = eight_cases("stop_after_timeouts = 1");
    let reads = rust_printing(
        r#"if a == 2 { std::fs::read("words.txt").expect("words.txt").len() as i64 } else { a + b }"#,
    );
    for number in 0..3 {
        project.write(&format!("class/reads-{number}/sum.rs"), &reads);
        project.write(&format!("class/loops-{number}/sum.rs"), looping_where("a == 1"));
    }
    let results = project.run(&["grade", "class", "--json"]).json();
    assert_eq!(student(&results, "reads-0")["problems"][0]["status"], "needs-attention");

    let found = project.run(&["diagnose", "class/loops-0", "--json", "--budget=1"]).json();
    assert_eq!(found["passed"], if found["edit"].is_null() { 0 } else { 8 }, "{found}");
}
