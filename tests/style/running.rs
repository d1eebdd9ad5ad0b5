use super::*;

#[test]
fn a_checker_reads_only_the_students_own_sources_under_any_name() {
    let project = course("");
    edit(&project, "marks = 10", "marks = 10\nprovided = [\"given\"]");
    project.write("given/helper.sh", "# TODO\n");
    for name in ["-e.sh", "@args.sh", "a: b.sh"] {
        project.write(&format!("class/bo/{name}"), "\u{FEFF}true\r\n# TODO\r\n");
    }
    project.write("class/bo/Sum.sh", SUM).write("class/bo/words.txt", "echo\n");
    project.write("class/cy/Sum.sh", format!("{SUM}{}", "# TODO\n".repeat(250)));
    project.write("class/di/Sum.sh", SUM);
    project.run(&["grade", "class"]).exits(0).never_says("not installed");

    assert_eq!(findings_of(&project, "ann"), ["Sum.sh:3 Leftover"]);
    assert_eq!(saved(&project, "ann")["style"][0]["findings"][0]["message"], "TODO is left in");
    assert_eq!(
        findings_of(&project, "bo"),
        ["-e.sh:2 Leftover", "@args.sh:2 Leftover", "a: b.sh:2 Leftover"]
    );
    assert_eq!(findings_of(&project, "cy").len(), 200);
    assert_eq!(saved(&project, "cy")["style"][0]["total"], 250);
    assert!(findings_of(&project, "di").is_empty());
}

#[test]
fn only_programs_that_compile_in_its_language_are_checked_under_the_students_names() {
    let project = course("");
    edit(&project, "language = \"shell\"", "language = \"java\"");
    project.write("class/bo/Sum (1).java", java_printing("Sum", "a + b /* TODO */"));
    project.write("class/cy/Sum.java", java_printing("Sum", "TODO"));
    project.run(&["grade", "class"]).exits(0);
    assert_eq!(findings_of(&project, "bo"), ["Sum (1).java:7 Leftover"]);
    for id in ["ann", "cy"] {
        assert!(saved(&project, id)["style"].is_null());
    }
}

#[test]
fn findings_are_kept_until_the_checker_its_files_or_the_sources_change() {
    let project = course("");
    let script = "#!/bin/sh\necho \"$1:1: $(od -An -N8 -tx8 /dev/urandom)\"\n";
    project.write("tools/lint", script);
    let grade = || {
        project.run(&["grade", "class"]).exits(0);
        let report = saved(&project, "ann")["style"][0].clone();
        assert_eq!(findings(&report), ["Sum.sh:1 lint"]);
        report
    };
    let mut last = grade();
    edit(&project, "format = \"lines\"", "format = \"lines\"\nrubric = { lint = \"a\" }");
    project.write("rules/words.txt", "TODO\r\n");
    assert_eq!(grade(), last);
    for (path, text, is_a_setting) in [
        ("tools/lint", &*format!("{script}\n"), true),
        ("rules/words.txt", "FIXME\n", true),
        ("class/ann/Sum.sh", SUM, false),
    ] {
        project.write(path, text);
        let now = grade();
        assert_ne!(now["findings"], last["findings"], "{path}");
        assert_eq!(now["settings"] != last["settings"], is_a_setting, "{path}");
        last = now;
    }
}

#[test]
fn a_checker_that_fails_changes_no_verdict_and_is_tried_again() {
    let project = course("time_limit = 0.2\n");
    let noise = "od -An -N8 -tx8 /dev/urandom";
    let trouble = |body: &str| {
        project.write("tools/lint", format!("#!/bin/sh\n{body}\n"));
        let results = project.grade("class");
        assert_eq!(student(&results, "ann")["automatic"], 10.0);
        let result = saved(&project, "ann");
        assert!(result["status"] == "graded" && result["style"][0]["findings"].is_null());
        result["style"][0]["trouble"].as_str().unwrap().to_owned()
    };
    for (body, why) in [
        ("echo no such option >&2; exit 2", "stopped with status 2: no such option"),
        ("echo \"$1:1: half\"; kill -SEGV $$", "was killed by signal 11."),
        ("while :; do :; done", "was stopped at its time limit."),
        (
            "echo \"Line 1 of $1\"",
            "printed what cannot be read in its `format`: Line 1 of src/Sum.sh",
        ),
    ] {
        assert_eq!(trouble(body), format!("The style checker `lint` {why}"));
    }
    assert_ne!(trouble(&format!("{noise}; exit 1")), trouble(&format!("{noise}; exit 1")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_checker_cannot_read_the_course() {
    let project = course("");
    let answer = project.path("suite/big.out");
    project.write("tools/lint", format!("#!/bin/sh\ncat '{}'\n", answer.display()));
    project.run(&["grade", "class"]).exits(0);
    let trouble = saved(&project, "ann")["style"][0]["trouble"].to_string();
    assert!(trouble.contains("stopped with status 1: cat:"), "{trouble}");
}

#[test]
fn a_missing_checker_is_said_once_by_the_commands_that_would_run_it() {
    let project = course("");
    edit(&project, "tools/lint", "absent-lint");
    edit(&project, "marks = 10", "marks = 10\nreference = \"class/ann\"");
    project.write("class/bo/Sum.sh", SUM);
    let note = "is not installed: there is no `absent-lint` on the PATH";
    for command in [["grade", "class"], ["check", "class/bo"]] {
        let said = project.run(&command).exits(0).stderr;
        assert_eq!(said.matches(note).count(), 1, "{said}");
    }
    assert_eq!(
        saved(&project, "bo")["style"][0]["trouble"],
        format!("The style checker `lint` {note}.")
    );
    for command in ["regen", "audit"] {
        project.run(&[command]).exits(0).never_says("absent-lint");
    }
    project.run(&["doctor"]).exits(0).says("lint: missing").says(note).says("marks stand");
    edit(&project, "format = \"lines\"", "format = \"lines\"\ndeduct = 1\ndeduct_max = 2");
    let found = project.run(&["doctor", "--json"]).exits(3).json();
    assert!(found["style"][0]["problem"].as_str().unwrap().contains("marks are withheld"));
}
