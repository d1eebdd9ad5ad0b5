//! A student's own text never passes for a compiler's or a runtime's.

use crate::common::{Project, java, verdicts};
use crate::support::{grade, problem, showing};

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn java_that_quotes_our_failures_has_failed_by_itself() {
    let project = showing("Main", "time_limit = 10\n", &["1"]);
    let rejected = [
        ("disk", "int n = \"No space left on device\";"),
        ("version", "/*\nclass file has wrong version */ int n = \"\";"),
        ("package", "int n = \"\"; // Main.java:1: error: package org.x does not exist"),
    ];
    let crashing = [
        (
            "start",
            "System.err.print(\"Error: Could not find or load main class\"); System.exit(1);",
        ),
        ("memory", "throw new Error(\"insufficient memory for the Java Runtime\");"),
        ("heap", "throw new Error(\"no java.lang.OutOfMemoryError\");"),
    ];
    for (id, body) in rejected.iter().chain(&crashing) {
        project.write(&format!("class/{id}/Main.java"), java("Main", body));
    }
    let results = grade(&project, &[]);
    for (id, _) in rejected {
        assert_eq!(problem(&results, id)["status"], "compile-error", "{id}");
    }
    for (id, _) in crashing {
        assert_eq!(verdicts(problem(&results, id)), ["crashed"], "{id}");
    }

    // A plain `javac` has only its exit code and its words.
    let results = project.run(&["check", "class/disk", "--json", "--fresh-jvm"]).json();
    assert_eq!(results["students"][0]["problems"][0]["status"], "compile-error");
}

#[test]
fn rust_that_quotes_our_failures_has_failed_by_itself() {
    let project = Project::sum("");
    let error = |text: &str| format!("fn main() {{ compile_error!({text:?}); }}");
    let package = "[package]\nname = \"sum\"\n";
    let full = "No space left on device (os error 28)";
    for (path, text) in [
        ("comment/sum.rs", "fn main() { absent(); } // (signal: 9 (os error 28)".to_owned()),
        ("linker/sum.rs", error("linker `cc` not found")),
        ("name/(os error 28)/sum.rs", error(full)),
        ("name/notes.txt", String::new()),
        ("crate/Cargo.toml", package.to_owned()),
        ("crate/src/main.rs", error("no matching package; this version of Cargo is older")),
        ("manifest/Cargo.toml", format!("{package}edition = \"\\n{full}\\n\"\n")),
        ("manifest/src/main.rs", "fn main() {}".to_owned()),
    ] {
        project.write(&format!("class/{path}"), text);
    }
    let results = grade(&project, &[]);
    for id in ["comment", "linker", "name", "crate", "manifest"] {
        assert_eq!(problem(&results, id)["status"], "compile-error", "{id}");
    }
}

#[test]
#[cfg(unix)]
fn a_jvm_that_really_cannot_start_is_still_our_fault() {
    use std::os::unix::fs::PermissionsExt;

    use crate::common::Ran;
    use crate::support::assert_has;

    let project = showing("Main", "", &["1"]);
    project.write("class/right/Main.java", java("Main", ""));
    // Its `javac` leaves a class, and its `java` only complains.
    let complain = "echo Error occurred during initialization of VM >&2; exit 1";
    for (name, script) in [("javac", ": > classes/Main.class"), ("java", complain)] {
        let path = format!("jdk/bin/{name}");
        project.write(&path, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(project.path(&path), PermissionsExt::from_mode(0o755)).unwrap();
    }
    project.write("jdk/release", "JAVA_VERSION=\"17.0.1\"\n");
    let mut command = project.command(&["grade", "class", "--json", "--fresh-jvm"]);
    let results = Ran::of(command.env("JAVA_HOME", project.path("jdk"))).exits(3).json();
    assert_has(&problem(&results, "right")["message"], "java could not start");
}
