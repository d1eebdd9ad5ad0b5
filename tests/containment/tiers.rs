//! Which tier a machine gets, and what the user is told about it.

use libc::{ENOSYS, EPERM, SYS_landlock_create_ruleset, SYS_mount, SYS_seccomp, SYS_unshare};

use crate::common::Ran;
use crate::faults::{assert_withheld, write_sum};
use crate::rig::{Rig, User, refuse};
use crate::suite::{GRADE, problem};

fn run_without(rig: &Rig, calls: &[libc::c_long], errno: i32, args: &[&str]) -> Ran {
    let mut command = rig.command(args);
    refuse(&mut command, calls, errno);
    Ran::of(&mut command)
}

#[test]
fn where_namespaces_are_refused_the_restricted_tier_is_used_and_named() {
    // Docker refuses the namespaces; Ubuntu grants them, and then refuses to set them up.
    for call in [SYS_unshare, SYS_mount] {
        let rig = Rig::plain();
        write_sum(&rig);
        let ran = run_without(&rig, &[call], EPERM, GRADE).exits(0).says("using the restricted");
        let results = ran.json();
        assert_eq!(problem(&results, "right")["passed"], 1);
        assert!(problem(&results, "right").to_string().contains(r#""sandbox":"restricted""#));
    }
}

#[test]
fn a_forced_tier_that_fails_to_start_withholds_the_mark() {
    let rig = Rig::plain();
    write_sum(&rig);
    for (tier, call) in [("full", SYS_unshare), ("restricted", SYS_seccomp)] {
        let args = [GRADE, &["--sandbox", tier]].concat();
        let ran = run_without(&rig, &[call], EPERM, &args).exits(3).says("does not start");
        assert_withheld(&ran.json());
    }
}

#[test]
fn the_trial_catches_a_sandbox_that_only_claims_to_work() {
    let rig = Rig::plain();
    write_sum(&rig);
    let args = [GRADE, &["--sandbox", "restricted"]].concat();
    let ran = run_without(&rig, &[libc::SYS_landlock_restrict_self], 0, &args);
    assert_withheld(&ran.exits(3).says("a trial program reached a file").json());
}

#[test]
fn with_no_sandbox_check_works_and_grade_asks_for_the_flag() {
    let rig = Rig::plain();
    write_sum(&rig);
    let calls = [SYS_unshare, SYS_landlock_create_ruleset, SYS_seccomp];
    let run = |args: &[&str]| run_without(&rig, &calls, ENOSYS, args);
    run(&["check", "class/right"]).exits(0);
    assert_withheld(&run(GRADE).exits(3).says("--sandbox limits-only").json());
    let results = run(&[GRADE, &["--sandbox", "limits-only"]].concat()).exits(0).json();
    assert_eq!(problem(&results, "right")["passed"], 1);
}

#[test]
fn doctor_needs_no_course_and_gives_a_remedy_for_what_is_missing() {
    let rig = Rig::plain();
    rig.run(&["doctor"]).exits(0).says("javac").says("rustc").says("Sandbox");

    let findings = run_without(&rig, &[SYS_unshare], EPERM, &["doctor", "--json"]).exits(0).json();
    assert_eq!(findings["sandbox"]["tier"], "restricted");
    let missing = &findings["sandbox"]["missing"][0];
    assert_eq!(missing["tier"], "full");
    assert!(missing["reason"].as_str().unwrap().contains("cannot create namespaces"));
    assert!(missing["remedy"].as_str().unwrap().contains("user namespaces"));

    let mut bare = rig.command(&["doctor"]);
    bare.env("PATH", rig.outside.root()).env_remove("JAVA_HOME");
    Ran::of(&mut bare).exits(3).says("install Rust").says("JDK");
    rig.assert_tidy();
}

#[test]
#[ignore = "needs root; part of the containment step in CI"]
fn a_root_that_cannot_change_user_is_told_that_programs_ran_as_root() {
    let rig = Rig::new("limits-only", User::Root);
    write_sum(&rig);
    let calls = [
        libc::SYS_fchownat,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chown,
    ];
    run_without(&rig, &calls, EPERM, GRADE).exits(0).says("programs ran as root");
}
