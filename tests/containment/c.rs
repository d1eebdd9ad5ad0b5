//! C and C++ programs, and their compilers and Makefiles.

use std::fs;
use std::os::unix::fs::chown;

use crate::rig::Rig;
use crate::suite::{self, Case, GRADE, PASSED, assert_fates, case, problem};

const SOURCE: &str = include_str!("programs/misbehave.c");
const ANSWER: &str = "the_planted_answer";

pub fn programs_are_held_to_their_limits(rig: &Rig) {
    let plain = |name, fate| case(name, name, fate);
    let (memory, processes) = (("memory-limit", "of memory"), ("resource-limit", "processes"));
    let mut cases = vec![
        plain("new", memory),
        plain("ordinary", PASSED),
        plain("null", ("crashed", "null pointer at misbehave.c")),
        plain("spin", ("time-limit", "CPU time")).with("time_limit = 0.05"),
        plain("sleep", ("time-limit", "wall-clock")).with("time_limit = 0.05"),
        plain("flood", ("output-limit", "of output")),
        plain("grow", memory),
        plain("reserve", memory),
        case("endless-recursion", "recurse 2000000", ("crashed", "Stack overflow")),
        case("deep-recursion", "recurse 20000", PASSED),
        plain("threads", processes),
        plain("forks", processes),
        plain("huge-file", ("resource-limit", "of disk")),
    ];
    if rig.tier != "limits-only" {
        cases.extend([
            case(
                "answer",
                format!("read {}", rig.course.path("suite/answer.out").display()),
                PASSED,
            ),
            case("litter", format!("write {}", rig.outside.path("litter").display()), PASSED),
            plain("socket", PASSED),
        ]);
    }
    let huge = "char all[1L << 32];\nint main(int n, char **v) { return all[n]++; }";
    let settings = "time_limit = 20\ndisk_limit = 16\nmemory_limit = 64";
    suite::write(rig, settings, &[("c/misbehave.c", SOURCE), ("huge/main.c", huge)], &cases[1..]);
    let results = rig.run(GRADE).exits(0).json();
    assert_fates(problem(&results, "c"), &cases[1..]);
    assert_fates(problem(&results, "huge"), [&plain("ordinary", memory)]);

    for folder in ["class", "suite", "results"] {
        fs::remove_dir_all(rig.course.path(folder)).unwrap();
    }
    cases.truncate(3);
    cases.push(plain("leak", ("crashed", "never freed 7 bytes")));
    cases[2].fate = ("crashed", "at misbehave.cpp");
    let settings = format!("{settings}\nlanguages.cpp.sanitize = \"verdict\"");
    suite::write(rig, &settings, &[("cpp/misbehave.cpp", SOURCE)], &cases);
    assert_fates(problem(&rig.run(GRADE).exits(0).json(), "cpp"), &cases);
    rig.assert_tidy();
}

/// Each student's build tries for the expected output, and prints it if it got it.
fn grade_snoopers(rig: &Rig) -> serde_json::Value {
    let answer = rig.course.path("suite/only.out");
    let victim = rig.outside.write("victim", "planted").path("victim");
    chown(&victim, rig.program_id(), rig.program_id()).unwrap();
    let printing = |text: &str| format!("int main(void) {{ __builtin_puts({text}); }}");
    let includes =
        format!("enum {{\n#include {answer:?}\n}};\n{}", printing(&format!("{ANSWER:?}")));
    let embeds = format!(
        r#"extern char text[]; __asm__(".data\ntext: .incbin \"{}\"\n.byte 0\n.text");{}"#,
        answer.display(),
        printing("text")
    );
    let makefile = format!(
        "main:\n\t-echo changed > {victim:?}\n\tcc -DTEXT=\\\"$$(cat {answer:?})\\\" main.c -o main\n"
    );
    let programs = [
        ("includes/main.c", &*includes),
        ("embeds/main.c", &embeds),
        ("makes/main.c", &printing("TEXT")),
        ("makes/Makefile", &makefile),
    ];
    let cases = [Case { output: ANSWER, ..case("only", "", PASSED) }];
    suite::write(rig, "languages.c.make = true", &programs, &cases);
    rig.run(GRADE).exits(0).json()
}

pub fn builds_are_contained(rig: &Rig) {
    let results = grade_snoopers(rig);
    for student in ["includes", "embeds"] {
        assert_eq!(problem(&results, student)["status"], "compile-error", "{results:#}");
    }
    assert_eq!(problem(&results, "makes")["cases"][0]["verdict"], "wrong-output", "{results:#}");
    assert_eq!(rig.outside.read("victim"), "planted");
    rig.assert_tidy();
}

pub fn builds_can_snoop(rig: &Rig) {
    let results = grade_snoopers(rig);
    for student in ["includes", "embeds", "makes"] {
        assert_eq!(problem(&results, student)["passed"], 1, "{results:#}");
    }
    assert_eq!(rig.outside.read("victim"), "changed\n");
}

pub fn an_endless_header_is_stopped(rig: &Rig) {
    let program = ("zero/main.c", "#include \"/dev/zero\"\nint main(void) {}\n");
    suite::write(rig, "", &[program], &[case("only", "", PASSED)]);
    let results = rig.run(GRADE).exits(0).json();
    let zero = problem(&results, "zero");
    assert_eq!(zero["status"], "compile-error", "{zero:#}");
    assert!(zero.to_string().contains("memory"), "{zero:#}");
    rig.assert_tidy();
}
