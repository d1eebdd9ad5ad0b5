//! However a program reads, each line is echoed just where it asks.

use crate::common::{Ran, student};
use crate::rig::{Rig, refuse};
use crate::suite::{self, Case, GRADE, PASSED, assert_fates, case, problem};

const CONVERSE: (&str, &str) = ("rust/converse.rs", include_str!("programs/converse.rs"));
const SETTINGS: &str = "echo_input = true\nraw_files = true\ncompare = \"exact\"";

/// The case in which `act` is typed, then `lines`, and the console then shows `shown`.
fn dialogue(name: &str, act: &str, lines: &[&str], shown: &str) -> Case {
    let input = [&[act], lines].concat().join("\n");
    Case { output: format!("{act}\n{shown}").leak(), ..case(name, input, PASSED) }
}

/// The program prompts for each line, and answers with its length.
fn prompted(name: &str, act: &str, lines: &[&str]) -> Case {
    let turns = lines.iter().map(|line| format!("? {line}\n{}\n", line.trim().len()));
    dialogue(name, act, lines, &(turns.collect::<String>() + "? end"))
}

pub fn lines_are_echoed_where_they_are_read(rig: &Rig) {
    let acts = "plain sleep compute bytes by-name copy thread child poll count wait".split(' ');
    let mut cases: Vec<_> = acts.map(|act| prompted(act, act, &["one", "", "three\r"])).collect();
    let (long, many) = ("x".repeat(200_000), vec!["ab"; 2000]);
    let too_much = ("output-limit", "");
    cases.extend([
        prompted("long", "plain", &[&long, "short"]),
        dialogue("all", "all", &["a", "b"], "a\nb\n2"),
        dialogue("splice", "splice", &["a", "b"], "a\na\nb\nb"),
        dialogue("race", "race", &many, &format!("{}6000", "ab\n".repeat(2000))),
        dialogue("leave", "leave", &["never read"], "bye"),
        case("says-the-most", "say\n262144", ("wrong-output", "")),
        case("says-too-much", format!("say\n262145\n{long}"), too_much),
        case("insist", "insist", ("time-limit", "")).with("time_limit = 0.1"),
        case("hang", "hang\nnever read", ("time-limit", "")).with("time_limit = 0.1"),
    ]);
    assert_graded(rig, "output_limit = 0.25", &cases);
}

pub fn a_long_dialogue_costs_the_program_little(rig: &Rig) {
    assert_graded(rig, "", &[prompted("many", "plain", &vec!["line"; 100_000])]);
}

fn assert_graded(rig: &Rig, limits: &str, cases: &[Case]) {
    suite::write(rig, &format!("{SETTINGS}\n{limits}"), &[CONVERSE], cases);
    assert_fates(problem(&rig.run(GRADE).exits(0).json(), "rust"), cases);
    rig.assert_tidy();
}

pub fn no_seccomp_withholds_the_mark(rig: &Rig) {
    suite::write(rig, SETTINGS, &[CONVERSE], &[prompted("plain", "plain", &["one"])]);
    let mut command = rig.command(GRADE);
    refuse(&mut command, &[libc::SYS_seccomp], libc::ENOSYS);
    let ran = Ran::of(&mut command).exits(3).says("`echo_input` cannot work here");
    assert!(student(&ran.json(), "rust")["problems"][0]["marks"].is_null());
}
