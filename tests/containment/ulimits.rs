//! The limits that the grader is started under are never charged to a student.

use serde_json::Value;

use crate::common::Ran;
use crate::rig::Rig;
use crate::suite::{self, GRADE, PASSED, case, problem};

/// Right, given the stack and the files that a program is promised.
const NEEDY: &str = r#"
fn depth(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box(depth(n - 1)) + 1 } }
fn main() {
    depth(std::hint::black_box(2_000_000));
    let files: Vec<_> = (0..400).flat_map(|_| std::fs::File::open("/dev/null")).collect();
    println!("{}", files.len());
}"#;

fn under(rig: &Rig, ulimit: &str, args: &[&str]) -> Ran {
    let script = format!(r#"ulimit {ulimit} && exec "$0" "$@""#);
    Ran::of(rig.as_user("sh").args(["-c", &script]).arg(rig.grader()).args(args))
}

/// Of the needy program, the wrong one and the one that does not compile.
fn outcomes(ran: &Ran) -> [Value; 3] {
    let results = ran.json();
    ["needy", "wrong", "broken"].map(|id| match problem(&results, id) {
        graded if graded["status"] == "graded" => graded["cases"][0]["verdict"].clone(),
        other => other["status"].clone(),
    })
}

#[test]
fn a_failure_that_our_ulimit_could_cause_is_withheld_and_not_remembered() {
    let rig = Rig::plain();
    let programs = [
        ("needy/main.rs", NEEDY),
        ("wrong/main.rs", "fn main() {}"),
        ("broken/main.rs", "fn main() { x }"),
    ];
    suite::write(&rig, "", &programs, &[suite::Case { output: "400", ..case("only", "", PASSED) }]);
    let fair = ["passed", "wrong-output", "compile-error"];

    let ran = under(&rig, "-s 8192", GRADE).exits(3).says("`ulimit -s` allows 8 MiB of stack");
    assert_eq!(outcomes(&ran), ["grader-fault", "wrong-output", "compile-error"]);
    let ran = under(&rig, "-n 300", GRADE).exits(3).says("`ulimit -n` allows 300 open files");
    assert_eq!(outcomes(&ran), ["grader-fault", "grader-fault", "compile-error"]);
    let ran = under(&rig, "-f 500", GRADE).exits(3).says("`ulimit -f`");
    assert_eq!(outcomes(&ran), ["grader-fault"; 3]);
    // A soft limit is lifted.
    assert_eq!(outcomes(&under(&rig, "-S -v 200000", GRADE).exits(0).never_says("ulimit")), fair);
    assert_eq!(rig.run(GRADE).exits(0).json()["stats"]["tests_run"], 0);
}

#[test]
fn doctor_names_a_limit_that_is_too_low() {
    let rig = Rig::plain();
    under(&rig, "-s 8192", &["doctor"]).exits(0).says("Too low `ulimit -s` allows 8 MiB");
    let findings = under(&rig, "-t 20", &["doctor", "--json"]).exits(0).json();
    assert_eq!(findings["low_limits"][0]["limit"], "cpu");
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/30-containment.sh"]
fn what_a_job_keeps_open_does_not_grow_with_the_course() {
    let (rig, mut settings) = (Rig::plain(), String::new());
    for number in 0..12 {
        settings += &format!(
            "[problems.p{number}]\nmain = \"p{number}\"\nsuite = \"suite\"\nmarks = 1\n\
             languages.c.flags = [\"-DONLY_{number}\"]\n"
        );
        rig.course.write(&format!("class/right/p{number}.c"), "int main(void) { return 0; }");
    }
    rig.course.write("grader.toml", settings);
    rig.course.write("suite/1.in", "");
    rig.course.write("suite/1.out", "");
    let ran = under(&rig, "-n 64", &["grade", "class", "--json", "--jobs=1"]).exits(0);
    assert_eq!(ran.json()["students"][0]["automatic"], 12);
}
