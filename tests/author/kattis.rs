//! `init` on Kattis packages.

use std::fs;

use crate::common::*;

const ADD: &str = "a, b = map(int, input().split())\nprint('Sum', a + b)\n";
const NEW_FORMAT: &str = "problem_format_version: 2025-09\n";

/// Two numbers to add: a sample, two easy tests and three hard ones.
fn package(settings: &str, files: Files<'_>) -> Project {
    let project = Project::empty();
    project.write("problem.yaml", settings);
    for (name, a, b) in [
        ("sample/1", 1, 2),
        ("secret/easy/1", 2, 3),
        ("secret/easy/2", 4, 4),
        ("secret/hard/1", 100, 200),
        ("secret/hard/2", -7, 3),
        ("secret/hard/3", 500, 1),
    ] {
        project.write(&format!("data/{name}.in"), format!("{a} {b}\n"));
        project.write(&format!("data/{name}.ans"), format!("Sum {}\n", a + b));
    }
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    project
}

/// A program that is wrong where `condition` holds.
fn wrong_if(condition: &str) -> String {
    format!("a, b = map(int, input().split())\nprint('Sum', 0 if {condition} else a + b)\n")
}

/// What `init` writes, on one line and without the problem's id.
fn settings(project: &Project) -> String {
    let text = project.read("grader.toml");
    let word = |it: &str| {
        it.strip_prefix("[problems.").map_or(it.to_owned(), |rest| {
            rest.split_once('.').map_or(String::new(), |(_, inner)| format!("[{inner}"))
        })
    };
    text.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_writes(project: &Project, wanted: &[&str]) -> Ran {
    let ran = project.run(&["init"]).exits(0);
    let written = settings(project);
    for text in wanted {
        assert!(written.contains(text), "no {text} in {written}");
    }
    ran
}

#[track_caller]
fn assert_marks(project: &Project, class: &[(&str, &str, f64)]) {
    class.iter().for_each(|(id, code, _)| _ = project.write(&format!("class/{id}/a.py"), code));
    let results = project.grade("class");
    for (id, _, mark) in class {
        assert_eq!(student(&results, id)["automatic"].as_f64(), Some(*mark), "{id}: {results:#}");
    }
}

#[test]
fn what_cannot_be_marked_is_refused_and_nothing_is_written() {
    let secret = |text| [("data/secret/testdata.yaml", text)];
    let flags = [("data/secret/hard/testdata.yaml", "output_validator_flags: case_sensitive")];
    let scoring = "type: scoring\n";
    let refusals: [(&str, Files<'_>, &str); 16] = [
        ("name: A\ntype: [scoring, interactive]", &[], "yaml:2: this problem is interactive"),
        ("validation: custom interactive", &[], "this problem is interactive"),
        ("type: pass-fail multi-pass", &[], "is multi-pass"),
        ("type: submit-answer", &[], "is submit-answer"),
        ("", &[("domjudge-problem.ini", "special_run='x'")], "a script that only its judge has"),
        (scoring, &secret("grading: custom"), "has a grader program of its own"),
        (scoring, &secret("reject_score: 1"), "gives a score for a failed test"),
        (scoring, &secret("grader_flags: max always_accept"), "by the mean or the best"),
        (scoring, &secret("require_pass: secret/zed"), "`secret/zed` is no earlier group"),
        ("type: scoring\ngrading:\n  objective: min", &[], "the lowest score as the best"),
        ("validation: custom", &[], "there is no program in output_validators/"),
        ("", &flags, "secret/hard/1 by other flags"),
        ("validator_flags: float_tolerance", &[], "need a number"),
        ("limits:\n  memory: lots", &[], "problem.yaml:2: `lots` is not a number"),
        ("name: [", &[], "this is not valid YAML"),
        ("", &[("data/secret/new.in", "1 1\n")], "new.in: it has no .ans file"),
    ];
    for (settings, files, why) in refusals {
        let project = package(settings, files);
        project.run(&["init"]).exits(2).says(why);
        assert!(!project.path("grader.toml").exists(), "{why}");
    }
}

#[test]
fn limits_and_flags_become_settings() {
    let saved_on_windows = "\u{FEFF}name: {sv: Summa, en: Sum}\r\nlimits:\r\n  memory: 64\r\n  \
        output: 2\r\nvalidator_flags: float_absolute_tolerance 0.5\r\n";
    let project = package(saved_on_windows, &[(".timelimit", "1.5\r\n")]);
    let wanted = [
        "title = \"Sum\"",
        "compare = \"tokens\" ignore_case = true",
        "float_tolerance = 0.5 tolerance_kind = \"absolute\"",
        "memory_limit = 64 output_limit = 2 time_limit = 1.5",
        "[cases.\"secret/*\"] hidden = true",
    ];
    assert_writes(&project, &wanted).says("a Kattis package with 6 tests (1 sample)");

    let exact = "validator_flags: case_sensitive space_change_sensitive";
    let project = package(exact, &[("domjudge-problem.ini", "timelimit='3'\n")]);
    assert_writes(&project, &["compare = \"exact\" memory_limit = 1024 time_limit = 3"]);

    let inexact = "validator_flags: space_change_sensitive float_absolute_tolerance 0.1 \
        float_relative_tolerance 0.01";
    let project = package(inexact, &[("data/sample/1.ans", "Sum=3.0\n")]);
    assert_writes(&project, &["compare = \"lines\"", "float_tolerance = 0.1 memory"])
        .says("`space_change_sensitive` is not kept in full")
        .says("the larger is used for both, which is more lenient")
        .says("data/sample/1.ans has a number that touches other characters")
        .says("no time limit, so it is 2 s: grader's default");
}

#[test]
fn every_version_of_the_scoring_rules_becomes_groups() {
    let groups = |version: &str, name: &str, [secret, easy, hard]: [&str; 3], wanted: &[&str]| {
        let project = package(&format!("{version}type: scoring"), &[]);
        for (folder, text) in [("secret", secret), ("secret/easy", easy), ("secret/hard", hard)] {
            project.write(&format!("data/{folder}/{name}.yaml"), text);
        }
        assert_writes(&project, wanted);
    };
    let easy = "[groups.easy] cases = [\"secret/easy/*\"] weight = 30 all_or_nothing = true";
    let hard = "[groups.hard] cases = [\"secret/hard/*\"] weight = 60";
    let in_turn = [
        "grader_flags: accept_if_any_accepted",
        "accept_score: 30\ngrader_flags: min",
        "accept_score: 20\ngrader_flags: always_accept\non_reject: continue",
    ];
    let after_easy = &format!("{hard} needs = [\"easy\"]");
    let after_sample = "[groups.secret] cases = [\"secret/*\"] needs = [\"sample\"]";
    groups("", "testdata", in_turn, &["marks = 90", easy, after_easy, after_sample]);
    let draft = ["", "scoring: {score: 30, aggregation: min}", "scoring: {score: 60}"];
    let whole = &format!("{hard} all_or_nothing = true");
    groups("problem_format_version: 2023-07-draft\n", "testdata", draft, &[easy, whole]);
    let new =
        ["max_score: 90", "max_score: 30", "score_aggregation: sum\nrequire_pass: secret/easy"];
    groups(NEW_FORMAT, "test_group", new, &["marks = 90", easy, after_easy]);
}

#[test]
fn a_weight_for_a_group_must_be_clear() {
    let group = |name, cases, weight| {
        format!("[problems.sum.groups.{name}]\ncases = [\"{cases}\"]\nweight = {weight}\n")
    };
    let overlapping = Project::sum(&(group("all", "*", 1) + &group("one", "big", 2)));
    overlapping.run(&["regen"]).exits(2).says("group `all` has a weight and some of the same");
    Project::sum(&group("all", "*", 0)).run(&["regen"]).exits(2).says("every case has weight 0");
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn a_package_is_graded_and_audited_where_it_lies() {
    let validator = "import sys\nassert len(input().split()) == 2\nsys.exit(42)\n";
    let python_2 = "#!/usr/bin/env python2\nprint 'Sum', sum(map(int, raw_input().split()))\n";
    let project = package(
        "limits: {time_multiplier: 1, time_resolution: 0.5}",
        &[
            ("data/sample/1.out", "an example for the statement\n"),
            ("data/invalid_input/short.in", "1\n"),
            ("data/secret/hard/again.in", "2 3\n"),
            ("data/secret/hard/again.ans", "Sum 5\n"),
            ("input_validators/check.py", validator),
            ("input_validators/format.ctd", "INT(0,9) NEWLINE\n"),
            ("submissions/accepted/add.go", "package main\n"),
            ("submissions/accepted/loud.py", &ADD.replace("'Sum'", "'SUM\\n'")),
            ("submissions/accepted/old.py", python_2),
            ("submissions/wrong_answer/a.py", &wrong_if("a < 0")),
            ("submissions/run_time_error/a.py", "raise ValueError\n"),
            ("submissions/time_limit_exceeded/misfiled.py", &wrong_if("a > 9")),
            ("submissions/other/a.py", ADD),
        ],
    );
    assert_writes(&project, &["reference = \"submissions/accepted/loud.py\""])
        .says("Left out input_validators/format.ctd")
        .says("2 accepted solutions cannot be run here (add.go and old.py)")
        .says("that the slowest accepted solution, loud.py, takes")
        .never_says("warning");
    let results = project.run(&["grade", "submissions/accepted", "--json"]).json();
    let marks =
        ["add.go", "loud.py", "old.py"].map(|id| student(&results, id)["automatic"].as_f64());
    assert_eq!(marks, [None, Some(100.0), None]);
    let results = project.run(&["grade", "submissions", "--out", "all", "--json"]).json();
    assert_eq!(student(&results, "wrong_answer-a.py")["automatic"], 85.71);
    (project.run(&["audit"]).exits(0))
        .says("7 of 7 are valid")
        .says("A wrong_answer/a.py 85.71 1 of 7")
        .says("the right solution add.go is left out")
        .says("misfiled.py is in time_limit_exceeded/, but its verdict is wrong-output")
        .says("other/ is left out")
        .never_says("a.py is in");

    // The reference's own spelling, or a mistake in it, never replaces an answer.
    project.write("data/secret/new.in", "5 5\n");
    project.run(&["regen"]).exits(0).says("created data/secret/new.ans 1 written");
    project.write("submissions/accepted/loud.py", wrong_if("a < 0"));
    project.run(&["regen"]).exits(2).says("disagrees with data/secret/hard/2.ans");
    assert_eq!(project.read("data/secret/hard/2.ans"), "Sum -4\n");
    project.write("data/secret/new.in", "5 5 5\n");
    project.run(&["audit"]).exits(1).says("secret/new is not valid").says("AssertionError");
}

#[test]
#[cfg(unix)]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn groups_give_the_marks_of_the_package_and_a_pack_has_only_samples() {
    let hard = "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/easy";
    let project = package(
        &format!("{NEW_FORMAT}type: scoring"),
        &[
            ("data/secret/easy/test_group.yaml", "max_score: 30"),
            ("data/secret/hard/test_group.yaml", hard),
            ("submissions/accepted/add.py", ADD),
        ],
    );
    for ending in ["in", "ans"] {
        let link = project.path(&format!("data/secret/hard/4.{ending}"));
        std::os::unix::fs::symlink(format!("../../sample/1.{ending}"), link).unwrap();
    }
    project.run(&["init"]).exits(0).never_says("warning");
    let class = [
        ("right", ADD, 100.0),
        ("one-hard", &wrong_if("a < 0"), 82.5),
        ("one-easy", &wrong_if("a == b"), 0.0),
    ];
    assert_marks(&project, &class);
    project.run(&["pack", "--output", "pack"]).exits(0);
    let secret = fs::read_dir(project.path("pack/suites")).unwrap().next().unwrap().unwrap();
    let secret = secret.path().join("secret");
    assert!(secret.join("hard/4.in").exists() && !secret.join("hard/1.in").exists());
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn a_validator_gets_its_flags_and_its_scores_count() {
    // A wrong sum earns a quarter of the score that the flags name.
    let validator = "import sys\n\
        is_right = input().split() == open(sys.argv[2]).read().split()\n\
        assert sys.argv[4] == 'shared'\n\
        score = float(sys.argv[5]) / (1 if is_right else 4)\n\
        open(sys.argv[3] + 'score.txt', 'w').write(f'{score:f}')\n\
        sys.exit(42)\n";
    let top = "on_reject: continue\ngrader_flags: always_accept\n";
    let project = package(
        "type: scoring\nvalidation: custom score\nvalidator_flags: shared",
        &[
            ("output_validators/judge.py", validator),
            ("data/testdata.yaml", top),
            ("data/sample/testdata.yaml", "output_validator_flags: 7"),
            ("data/secret/easy/testdata.yaml", "range: 0 40\noutput_validator_flags: 20"),
            ("data/secret/hard/testdata.yaml", "range: 0 10\noutput_validator_flags: 3.333333"),
            ("submissions/accepted/add.py", ADD),
        ],
    );
    assert_writes(&project, &["marks = 50 partial_credit = true"]).never_says("warning");
    assert_marks(&project, &[("right", ADD, 50.0), ("some", &wrong_if("a < 3"), 32.5)]);
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn includes_constants_arguments_and_files_reach_programs_and_packs() {
    let validator = "import sys\n\
        right = [sys.argv[4], open(sys.argv[2]).read().split()[1]]\n\
        open(sys.argv[3] + 'score_multiplier.txt', 'w').write('1' if input().split() == right else '0.5')\n\
        sys.exit(42)\n";
    let solution = "import os, sys, words\n\
        label = open('label.txt').read() if os.path.exists('label.txt') else words.LABEL\n\
        print(*sys.argv[1:] or [label], sum(map(int, input().split())))\n";
    let project = package(
        &format!("{NEW_FORMAT}type: scoring\nconstants: {{label: Sum}}\nlanguages: [python3, go]"),
        &[
            ("output_validator/judge.py", validator),
            ("include/python3/words.py", "LABEL = '{{label}}'\n"),
            ("data/sample/1.yaml", "args: [Total]\noutput_validator_args: [Total]"),
            ("data/secret/test_group.yaml", "output_validator_args: ['{{label}}']"),
            ("data/secret/hard/1.yaml", "args: [Big]\noutput_validator_args: [Big]"),
            ("data/secret/hard/2.yaml", "output_validator_args: [Low]"),
            ("data/secret/hard/2.files/label.txt", "Low"),
            ("submissions/accepted/add.py", solution),
        ],
    );
    assert_writes(&project, &["languages = [\"python\"]", "reference ="]).says("allows go");
    assert_eq!(project.read("include/python3/words.py"), "LABEL = '{{label}}'\n");
    assert_marks(&project, &[("right", solution, 100.0), ("plain", ADD, 80.0)]);
    project.run(&["pack", "--output", "pack"]).exits(0);
    let check = ["check", "class/right", "--config", "pack/grader.toml"];
    project.run(&check).exits(0).says("passed 1 of 1");
}
