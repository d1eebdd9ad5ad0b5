//! Exit statuses. Those of `check`, `audit`, `hunt` and `doctor` are also checked with their JSON.

use crate::common::{java, student};
use crate::{course, run};

#[test]
fn work_done_is_0() {
    let project = course();
    for line in [
        "--version",
        "check downloads/lab/right --config pack/grader.toml",
        "hunt downloads/lab/right --problem sum --budget 1",
        "marks status",
        "marks sheet --filled --output sheet.csv",
        "marks import sheet.csv --dry-run",
        "marks rubric list",
        "similarity --output similarity",
        "generate completions bash",
    ] {
        run(&project, line).exits(0);
    }
}

#[test]
fn a_stale_output_is_1() {
    let project = course();
    run(&project, "regen --check --problem sum").exits(0);
    project.write("suites/sum/small.out", "4\n");
    run(&project, "regen --check --problem sum").exits(1);
}

#[test]
fn bad_usage_input_or_settings_are_2() {
    let project = course();
    for line in [
        "grade",
        "report --no-such-option",
        "grade downloads/nowhere",
        "report --assignment nothing",
        "explain nobody",
        "marks set late clarity 99",
        "merge shards/1-of-2.json",
    ] {
        run(&project, line).exits(2);
    }
    project.write("grader.toml", "[problems.sum]\nmarks = \"ten\"\n");
    run(&project, "report").exits(2);
}

#[test]
fn a_withheld_mark_is_3_when_the_fault_is_ours() {
    let project = course();
    project.write("tools/Check.java", java("Check", "System.exit(1);"));
    let line = "grade downloads/canvas --assignment canvas --json";
    let results = run(&project, line).exits(3).json();
    assert_eq!(student(&results, "101")["problems"][0]["status"], "grader-fault");
    assert!(student(&results, "101")["total"].is_null());
}

#[cfg(unix)]
#[test]
fn an_interrupt_is_130() {
    use rustix::process::{Pid, Signal, kill_process};
    use wait_timeout::ChildExt;

    let project = course();
    let mut server = crate::client::Server::start(&project);
    server.get("class", "");
    kill_process(Pid::from_child(&server.child), Signal::INT).unwrap();
    let status = server.child.wait_timeout(std::time::Duration::from_secs(60)).unwrap();
    assert_eq!(status.and_then(|status| status.code()), Some(130));
}
