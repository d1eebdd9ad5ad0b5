//! Against a real Slurm, which `.ci/steps/90-slurm.sh` starts.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Project, Ran, java_printing, rust_printing, student, verdicts};
use crate::{Background, files_in, wait_until};

/// Nothing in it may be taken for shell code, or for a pattern of Slurm's.
const OUT: &str = "it's 100%a $(touch pwned) \"out\"";

fn slurm(program: &str, args: &[&str]) -> String {
    assert!(std::env::var_os("GRADER_TEST_SLURM").is_some(), "run .ci/steps/90-slurm.sh");
    Ran::of(Command::new(program).args(args)).exits(0).stdout
}

/// Each test's jobs have a name of their own.
fn queue(name: &str, states: &str) -> Vec<String> {
    let listed = slurm("squeue", &["-h", "-r", "-n", name, "-t", states, "-o", "%i"]);
    listed.lines().map(String::from).collect()
}

fn class() -> Project {
    assert!(slurm("sinfo", &["-h", "-o", "%R"]).contains("fixture"));
    let project = Project::sum("");
    project.write("the class/right/Sum.java", java_printing("Sum", "a + b"));
    project.write("the class/subtracts/sum.rs", rust_printing("a - b"));
    project.write("the class/broken/Sum.java", "class Sum {");
    for number in 0..4 {
        project.write(&format!("the class/idle-{number}/notes.txt"), "to do");
    }
    project
}

fn grade(project: &Project, name: &str, options: &[&str], sbatch: &[&str]) -> Command {
    let start = ["grade", "the class", "--out", OUT, "--slurm", "--shards", "3"];
    project.command(&[&start, options, &["--", "--job-name", name], sbatch].concat())
}

fn start(project: &Project, mut command: Command) -> Background {
    let log = File::create(project.path("log")).unwrap();
    let grader = Background(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
    wait_until("the jobs are submitted", || project.read("log").contains("submitted"));
    grader
}

#[test]
#[ignore = "needs Slurm"]
fn a_killed_shard_is_redone_alone_and_the_marks_are_one_machines() {
    let project = class();
    let mut grader = start(&project, grade(&project, "killed", &[], &["--hold"]));
    let tasks = queue("killed", "pending");
    let victim = tasks.iter().find(|task| task.ends_with("_2")).unwrap();
    // A shard starts by taking this lock, so it cannot finish before it is killed.
    let lock = File::create(project.path(OUT).join(".lock")).unwrap();
    lock.lock().unwrap();
    slurm("scontrol", &["release", victim]);
    let log =
        || fs::read_to_string(project.path(OUT).join("slurm/shard-2.log")).unwrap_or_default();
    wait_until("the shard runs", || log().contains("waiting for another grader"));
    slurm("scancel", &["--signal=KILL", victim]);
    wait_until("it is dead", || queue("killed", "running,completing").is_empty());
    drop(lock);
    for task in tasks.iter().filter(|task| *task != victim) {
        slurm("scontrol", &["release", task]);
    }
    assert_eq!(grader.0.wait().unwrap().code(), Some(3), "{}", project.read("log"));
    assert!(project.read("log").contains("shard 2/3 did not finish"), "{}", project.read("log"));
    assert!(!project.path(OUT).join("marks.csv").exists());

    let age =
        |name| project.path(OUT).join("shards").join(name).metadata().unwrap().modified().unwrap();
    let survivors = ["1-of-3.json", "3-of-3.json"].map(age);
    let again = Ran::of(&mut grade(&project, "killed", &["--json"], &["--export=NONE"])).exits(0);
    let again = again.says("submitted 1 of 3 shards").json();
    assert_eq!(["1-of-3.json", "3-of-3.json"].map(age), survivors);
    let alone = project.grade("the class");
    for id in ["right", "subtracts", "broken"] {
        let [cluster, alone] =
            [&again, &alone].map(|all| verdicts(&student(all, id)["problems"][0]));
        assert_eq!(cluster, alone);
    }
    assert_eq!(project.read(&format!("{OUT}/marks.csv")), project.read("results/marks.csv"));
    assert!(project.read(&format!("{OUT}/slurm/shard-1.log")).contains("Shard 1/3"));
    assert!(
        !files_in(project.root()).keys().any(|name| name.ends_with("/pwned") || name == "pwned")
    );

    Ran::of(&mut grade(&project, "killed", &[], &[])).exits(0).says("already graded");
    project.write("suite/zero.out", "6\n");
    Ran::of(&mut grade(&project, "killed", &[], &[]))
        .exits(0)
        .says("submitted 3 of 3")
        .says("Marks that moved");
}

#[test]
#[ignore = "needs Slurm"]
fn a_shard_with_a_fault_is_redone() {
    let project = class();
    let mut without_rust = grade(&project, "faulted", &["--student", "subtracts"], &[]);
    project.write("bin/rustc", "#!/bin/sh\nexit 1\n");
    fs::set_permissions(project.path("bin/rustc"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    Ran::of(without_rust.env("PATH", path)).exits(3).says("subtracts");
    let mut again = grade(&project, "faulted", &["--student", "subtracts", "--json"], &[]);
    let results = Ran::of(&mut again).exits(0).says("submitted 1 of 3").json();
    assert_eq!(results["students"].as_array().unwrap().len(), 1);
    assert_eq!(results["students"][0]["automatic"], 2.5);
}

#[test]
#[ignore = "needs Slurm"]
fn an_interrupt_cancels_every_job() {
    let project = class();
    let mut grader = start(&project, grade(&project, "interrupted", &[], &["--hold"]));
    assert_eq!(queue("interrupted", "pending").len(), 4);
    wait_until("progress shows", || project.read("log").contains("0 running, 3 waiting (JobHeld"));
    Ran::of(&mut grade(&project, "interrupted", &[], &[])).exits(2).says("still in the queue");
    kill_process(Pid::from_child(&grader.0), Signal::INT).unwrap();
    assert_eq!(grader.0.wait().unwrap().code(), Some(130));
    assert_eq!(queue("interrupted", "pending,running"), Vec::<String>::new());
}

#[test]
#[ignore = "needs Slurm"]
fn detached_jobs_finish_by_themselves_and_refused_ones_say_why() {
    let project = class();
    (Ran::of(&mut grade(&project, "detached", &[], &["--partition=absent"])).exits(2))
        .says("invalid partition");
    Ran::of(&mut grade(&project, "detached", &["--detach", "--student", "idle-0"], &[])).exits(0);
    wait_until("the merge has run", || project.path(OUT).join("marks.csv").exists());
    wait_until("the queue is empty", || queue("detached", "pending,running,completing").is_empty());
}
