//! Our shortcuts against the plain compiler, on programs written to tell them apart.

use std::process::Command;

use super::{course, program};
use crate::common::{Project, Ran, student};

const MAIN: &str = "int main() { std::printf(\"%d\\n\", answer()); }\n";
const LEAD: &str = "#include <cstdio>\n#include <cassert>\n";
const RIGHT: &str = "int answer() { return 3; }\n";

/// They come after enough others that begin with [`LEAD`] for that to be precompiled.
fn programs() -> Vec<(&'static str, String)> {
    let asserts = "int answer() { assert(false); return 3; }\n";
    let programs = [
        ("served", format!("/* Mine. */\n{LEAD}{RIGHT}")),
        ("more", format!("{LEAD}#include <cstdlib>\nint answer() {{ return std::abs(-3); }}\n")),
        ("forgets", format!("{LEAD}int answer() {{ return std::abs(-3); }}\n")),
        ("fewer", "#include <cstdio>\nint answer() { assert(true); return 3; }\n".into()),
        ("own-name", "#include <cstdio>\nint assert(int n) { return n; }\nint answer() { return assert(3); }\n".into()),
        ("macro-before", format!("#define NDEBUG\n{LEAD}{asserts}")),
        ("macro-after", format!("{LEAD}#define NDEBUG\n{asserts}")),
        ("continued", format!("// \\\n{LEAD}{RIGHT}")),
        ("commented", format!("/*\n{LEAD}*/\n{RIGHT}")),
        ("skipped", format!("#if 0\n{LEAD}#endif\n{RIGHT}")),
        ("unlinked", format!("{LEAD}int answer();\n")),
        ("warns", format!("{LEAD}int answer() {{ int unused; return 3; }}\n")),
        ("lines", format!("{LEAD}int answer() {{ return __LINE__ + __COUNTER__ + __INCLUDE_LEVEL__; }}\n")),
        ("library-names", format!("{LEAD}extern \"C\" {{ int write = 1, raise = 2; }}\nint answer() {{ return write + raise; }}\n")),
    ];
    programs.into_iter().map(|(name, source)| (name, source + MAIN)).collect()
}

const C_MAIN: &str = "int main(void) { printf(\"%d\\n\", answer()); }\n";
const C_LEAD: &str = "#include <stdio.h>\n#include <assert.h>\n";

fn c_programs() -> Vec<(&'static str, String)> {
    let asserts = "int answer() { assert(0); return 3; }\n";
    let root = "int answer() { volatile double nine = 9; return sqrt(nine); }\n";
    let programs = [
        ("served", format!("/* Mine. */\n{C_LEAD}{RIGHT}")),
        ("maths", format!("{C_LEAD}#include <math.h>\n{root}")),
        ("declares-maths", format!("{C_LEAD}double sqrt(double);\n{root}")),
        ("forgets", format!("{C_LEAD}{root}")),
        ("own-maths", format!("{C_LEAD}int signgam = 3;\nint answer() {{ return signgam; }}\n")),
        ("fewer", "#include <stdio.h>\nint answer() { assert(1); return 3; }\n".into()),
        ("macro-before", format!("#define NDEBUG\n{C_LEAD}{asserts}")),
        ("macro-after", format!("{C_LEAD}#define NDEBUG\n{asserts}")),
        ("unlinked", format!("{C_LEAD}int answer();\n")),
        ("warns", format!("{C_LEAD}int answer() {{ int unused; return 3; }}\n")),
    ];
    programs.into_iter().map(|(name, source)| (name, source + C_MAIN)).collect()
}

#[test]
#[ignore = "needs GCC and Clang; run by .ci/steps/45-languages.sh"]
fn every_verdict_is_the_plain_compilers() {
    for compiler in ["g++", "clang++"] {
        assert_as_plain(compiler, "cpp", "gnu++17", &format!("{LEAD}{RIGHT}{MAIN}"), &programs());
    }
    for compiler in ["gcc", "clang"] {
        assert_as_plain(compiler, "c", "gnu17", &format!("{C_LEAD}{RIGHT}{C_MAIN}"), &c_programs());
    }
}

const WHOLE_LEAD: &str = "#include <bits/stdc++.h>\nusing namespace std;\n";

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn leaving_rare_parts_out_of_the_whole_library_changes_no_verdict() {
    let programs = [
        (
            "files",
            "int answer() { return filesystem::path(\"a/bcd\").filename().string().size(); }",
        ),
        ("pasted-clash", "#define NAME fut ## ure\nint NAME = 3;\nint answer() { return NAME; }"),
        ("pasted-own", "#define NAME lau ## nch\nint answer() { int NAME = 3; return NAME; }"),
        ("split-clash", "int prom\\\nise = 3;\nint answer() { return prom\\\nise; }"),
    ];
    let whole = |source: &str| format!("{WHOLE_LEAD}{source}\n{MAIN}");
    let programs = programs.map(|(name, source)| (name, whole(source)));
    assert_as_plain("g++", "cpp", "gnu++17", &whole(RIGHT), &programs);
}

fn assert_as_plain(
    compiler: &str,
    id: &str,
    standard: &str,
    usual: &str,
    programs: &[(&str, String)],
) {
    let flags = ["-Wunused-variable", "-Werror"];
    let project =
        course(&format!("[languages.{id}]\ncompiler = \"{compiler}\"\nflags = {flags:?}\n"));
    let file = format!("sum.{id}");
    for number in 0..3 {
        project.write(&format!("class/a{number}/{file}"), format!("{usual}// {number}"));
    }
    for (name, source) in programs {
        project.write(&format!("class/{name}/{file}"), source);
    }
    let results = project.run(&["grade", "class", "--json", "--jobs", "1"]).exits(0).json();
    let served = results["stats"][id]["precompiled_uses"].as_u64();
    assert!(served >= Some(7.min(programs.len() as u64 + 1)), "{}", results["stats"]);
    for (name, _) in programs {
        let folder = project.path(&format!("class/{name}"));
        let rest = [&format!("-std={standard}"), &file, "-lm"];
        let built = Ran::of(Command::new(compiler).args(flags).args(rest).current_dir(&folder));
        let plain = (built.code == Some(0))
            .then(|| Ran::of(&mut Command::new(folder.join("a.out"))).stdout == "3\n");
        let problem = &student(&results, name)["problems"][0];
        let ours = (problem["status"] != "compile-error").then(|| problem["passed"] == 1);
        assert_eq!(ours, plain, "{compiler}, {name}: {problem:#}");
        assert!(!problem.to_string().contains("leading.h"), "{problem:#}");
    }
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn maths_without_its_header_links_where_nothing_is_precompiled() {
    let project = course("");
    project.write("class/bare/sum.c", program("double sqrt(double);", "", "(int)sqrt(9 * a)"));
    let results = project.grade("class");
    assert_eq!(results["stats"]["c"]["precompiled_uses"], 0);
    assert_eq!(student(&results, "bare")["automatic"], 10);
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn a_library_that_the_quick_link_lacks_is_found_for_every_student() {
    let project = course("[languages.c]\nlink = [\"resolv\"]\n");
    for name in ["first", "second"] {
        let declared = format!("unsigned ns_get16(const void *); // {name}");
        let source = program(&declared, "", r#"(int)ns_get16("\0\3")"#);
        project.write(&format!("class/{name}/sum.c"), source);
    }
    let results = project.run(&["grade", "class", "--json", "--jobs", "1"]).exits(0).json();
    for name in ["first", "second"] {
        assert_eq!(student(&results, name)["automatic"], 10, "{name}");
    }
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn the_whole_library_is_precompiled_for_the_second_of_a_class() {
    let project = course("");
    for name in ["first", "second"] {
        let source = format!("#include <bits/stdc++.h>\n{RIGHT}{MAIN}// {name}");
        project.write(&format!("class/{name}/sum.cpp"), source);
    }
    let results = project.grade("class");
    assert_eq!(results["stats"]["cpp"]["precompiled_uses"], 1);
    for name in ["first", "second"] {
        assert_eq!(student(&results, name)["automatic"], 10, "{name}");
    }
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn a_fork_ends_as_a_new_process_does() {
    let project = Project::sum("time_limit = 0.2\nmemory_limit = 32\noutput_limit = 0.01\n");
    let touch = "volatile char *p = malloc(a * 50000L); for (long i = 0; i < a * 50000L; i += 4096) p[i] = 1;";
    let programs = [
        ("counts", "int runs;", "runs++;", "a + b + runs - 1"),
        ("early", "int c; __attribute__((constructor)) void f(void) { c = getchar(); }", "", "c"),
        ("addresses", "", "", "(int)((long)&a % 9973 + (long)malloc(1) % 9973 + rand() % 99)"),
        (
            "unset",
            "",
            "volatile int never[500]; for (int i = 0; i < 500; i++) a += never[i];",
            "a + b",
        ),
        ("at-exit", "void bye(void) { puts(\"bye\"); }", "atexit(bye); if (!b) exit(7);", "a + b"),
        ("crashes", "", "if (a == 1) *(volatile int *)0 = 1;", "a + b"),
        ("loops", "", "while (*(volatile int *)&b == 0) {}", "a + b"),
        ("floods", "", "while (a == 1 && b++ < 9999) puts(\"more\");", "a + b"),
        ("hoards", "", &format!("if (a > 0) {{ {touch} }}"), "a + b"),
        ("leaves-a-file", "", "if (fopen(\"x\", \"r\") || !fopen(\"x\", \"w\")) a++;", "a + b"),
        ("own-syscall", "long syscall(long n) { return n - n; }", "", "a + b + (int)syscall(1)"),
    ];
    for (name, before, statements, expression) in programs {
        project.write(&format!("class/{name}/sum.c"), program(before, statements, expression));
    }
    let forked = project.grade("class");
    let fresh = project.run(&["grade", "class", "--json", "--fresh-jvm"]).exits(0).json();
    assert!(forked["stats"]["c"]["forked_runs"].as_u64() >= Some(20), "{}", forked["stats"]);
    assert_eq!(fresh["stats"]["c"]["forked_runs"], 0);
    for (name, ..) in programs {
        let [forked, fresh] = [&forked, &fresh].map(|results| {
            let cases = student(results, name)["problems"][0]["cases"].as_array().unwrap().iter();
            let told = |case: &serde_json::Value| {
                ["verdict", "message", "difference", "stderr"].map(|it| case[it].clone())
            };
            cases.map(told).collect::<Vec<_>>()
        });
        assert_eq!((forked.len(), &forked), (4, &fresh), "{name}");
    }
    for name in ["counts", "unset", "leaves-a-file", "own-syscall"] {
        assert_eq!(student(&forked, name)["automatic"], 10, "{name}");
    }
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn a_waiting_program_leaves_nothing_to_the_next_students() {
    // This runs before our own start does, and so in the program that waits.
    let untidy = r#"#include <fcntl.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        long found;
        void early(void) {
            found = syscall(SYS_fcntl, 1, F_GETFL) & O_APPEND;
            found |= syscall(SYS_openat, AT_FDCWD, "left", O_CREAT | O_EXCL, 0600) < 0;
            syscall(SYS_fcntl, 1, F_SETFL, O_APPEND);
        }
        __attribute__((section(".preinit_array"), used)) void (*first)(void) = early;"#;
    let project = Project::sum("");
    let students = [("a", "a + b"), ("b", "a - b"), ("c", "a + b"), ("d", "b + a")];
    for (name, sum) in students {
        let source = program(&format!("{untidy} // {name}"), "if (found) return 1;", sum);
        project.write(&format!("class/{name}/sum.c"), source);
    }
    for tier in ["full", "restricted"] {
        let args = ["grade", "class", "--json", "--jobs=1", "--sandbox", tier, "--out", tier];
        let results = project.run(&args).exits(0).json();
        assert_eq!(results["stats"]["c"]["forked_runs"], 16, "{tier}");
        let is_right = students.map(|(name, _)| student(&results, name)["automatic"] == 10);
        assert_eq!(is_right, [true, false, true, true], "{tier}");
    }
}
