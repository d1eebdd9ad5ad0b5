//! A student's own text never passes for a compiler's or a runtime's.

use crate::common::{java, verdicts};
use crate::support::{grade, problem, showing};

#[test]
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
