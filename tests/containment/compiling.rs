//! Compilers run student code too, and are contained and limited like it.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::Path;

use crate::common::java;
use crate::rig::Rig;
use crate::suite::{self, Case, GRADE, PASSED, case, problem};

const ANSWER: &str = "the-planted-answer";
const MANIFEST: &str = "[package]\nname = \"work\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";

fn write_course(rig: &Rig) {
    suite::write(rig, "", &[], &[Case { output: ANSWER, ..case("only", "", PASSED) }]);
}

fn including(file: &Path) -> String {
    format!("fn main() {{ print!(\"{{}}\", include_str!({file:?})); }}")
}

fn write_package(rig: &Rig, student: &str, build_script: &str, main: &str) {
    rig.course.write(&format!("class/{student}/Cargo.toml"), MANIFEST);
    rig.course.write(&format!("class/{student}/build.rs"), build_script);
    rig.course.write(&format!("class/{student}/src/main.rs"), main);
}

fn write_snoopers(rig: &Rig) {
    write_course(rig);
    let answer = rig.course.path("suite/only.out");
    let victim = rig.outside.write("victim", "planted").path("victim");
    chown(&victim, rig.program_id(), rig.program_id()).unwrap();
    rig.course.write("class/includes/main.rs", including(&answer));
    let script = format!(
        r#"use std::{{fs, os::unix::fs::PermissionsExt}};
        fn main() {{
            let _ = fs::set_permissions({victim:?}, fs::Permissions::from_mode(0o700));
            let found = fs::read_to_string({answer:?}).unwrap_or("nothing".into());
            println!("cargo:rustc-env=FOUND={{}}", found.trim());
        }}"#
    );
    write_package(rig, "script", &script, r#"fn main() { println!(env!("FOUND")); }"#);
}

fn was_made_executable(rig: &Rig) -> bool {
    fs::metadata(rig.outside.path("victim")).unwrap().mode() & 0o100 != 0
}

pub fn is_contained(rig: &Rig) {
    write_snoopers(rig);
    // If it ever ran, this processor would stop the compiler.
    let processor = "import java.util.Set;\nimport javax.annotation.processing.*;\n\
        import javax.lang.model.element.TypeElement;\n\
        public class Snoop extends AbstractProcessor {\n\
            static { Runtime.getRuntime().halt(9); }\n\
            public boolean process(Set<? extends TypeElement> a, RoundEnvironment b) { return false; }\n}";
    let service = "class/processor/META-INF/services/javax.annotation.processing.Processor";
    rig.course.write("class/processor/Snoop.java", processor).write(service, "Snoop\n");
    let main = java("Main", "System.out.println(Snoop.class.getName());");
    rig.course.write("class/processor/Main.java", main);

    let results = rig.run(GRADE).exits(0).json();
    let includes = problem(&results, "includes");
    assert_eq!(includes["status"], "compile-error", "{includes:#}");
    assert!(!includes.to_string().contains(ANSWER));
    for (student, printed) in [("script", "nothing"), ("processor", "Snoop")] {
        let case = &problem(&results, student)["cases"][0];
        assert_eq!(case["verdict"], "wrong-output", "{:#}", problem(&results, student));
        assert!(case.to_string().contains(printed), "{case:#}");
    }
    assert!(!was_made_executable(rig));
    rig.assert_tidy();
}

pub fn can_snoop(rig: &Rig) {
    write_snoopers(rig);
    let results = rig.run(GRADE).exits(0).json();
    for student in ["includes", "script"] {
        assert_eq!(problem(&results, student)["passed"], 1, "{results:#}");
    }
    assert!(was_made_executable(rig));
}

/// A build script that fails if it can write `path`. The full tier must not need Landlock's help.
fn failing_to_write(rig: &Rig, path: &Path) -> String {
    let kind = if rig.tier == "full" { "ReadOnlyFilesystem" } else { "PermissionDenied" };
    format!(
        "fn main() {{ let error = std::fs::write({path:?}, []).unwrap_err(); \
         assert_eq!(error.kind(), std::io::ErrorKind::{kind}); }}"
    )
}

pub fn hides_secrets_beneath_the_toolchain(rig: &Rig) {
    rig.install_rust();
    let toolchain = rig.course.path("toolchain");
    for (name, text) in [
        ("public.txt", ANSWER),
        ("course/grader.toml", "[problems.p]\nsuite = \"suite\"\n"),
        ("course/suite/only.in", ""),
        ("course/suite/only.out", ANSWER),
        ("class/public/main.rs", &including(&toolchain.join("public.txt"))),
        ("class/writer/Cargo.toml", MANIFEST),
        ("class/writer/build.rs", &failing_to_write(rig, &toolchain.join("course/litter"))),
        ("class/writer/src/main.rs", &including(&toolchain.join("public.txt"))),
        ("class/answer/main.rs", &including(&toolchain.join("course/suite/only.out"))),
        ("class/classmate/main.rs", &including(&toolchain.join("class/public/main.rs"))),
    ] {
        rig.course.write(&format!("toolchain/{name}"), text);
    }
    let args = ["grade", "toolchain/class", "--json", "--config", "toolchain/course/grader.toml"];
    let results = rig.run(&args).exits(0).json();
    for student in ["public", "writer"] {
        assert_eq!(problem(&results, student)["passed"], 1, "{results:#}");
    }
    for student in ["answer", "classmate"] {
        assert_eq!(problem(&results, student)["status"], "compile-error", "{results:#}");
    }
}

pub fn is_limited(rig: &Rig) {
    write_course(rig);
    let script = "fn main() { let start = std::time::Instant::now(); \
                  while start.elapsed().as_secs() < 600 {} }";
    write_package(rig, "endless", script, "fn main() {}");
    let results = rig.run(GRADE).exits(0).json();
    let endless = problem(&results, "endless");
    assert_eq!(endless["status"], "compile-error", "{endless:#}");
    assert!(endless.to_string().contains("time limit"), "{endless:#}");
    rig.assert_tidy();
}
