//! No find gives a hidden test away, and nobody is shown an input that they did not run on.

use serde_json::json;

use crate::client::{Server, eventually};
use crate::common::Project;
use crate::{alter_record, feedback_of, graded, result_of};

const ANSWER: &str = "31415926";

fn is_find_shown(project: &Project, id: &str, answer: &str) -> bool {
    let [in_page, in_text] = feedback_of(project, id).map(|form| form.contains(answer));
    assert_eq!(in_page, in_text);
    in_page
}

/// The student `right` has a find with this input, and any test `secret-*` is hidden.
fn with_find(input: &str) -> Project {
    let project = graded();
    let hiding = "[problems.sum.cases.\"secret-*\"]\nhidden = true\n";
    project.write("grader.toml", project.read("grader.toml") + hiding);
    alter_record(&project, |students| {
        let found = json!({
            "input": input, "expected": ANSWER, "actual": "0", "message": "",
            "verdict": "wrong-output",
        });
        result_of(students, "right")["hunt"] = json!({ "agreed": 0, "found": found });
    });
    project
}

fn add_hidden_test(project: &Project, input: &str) {
    project.write("suite/secret-1.out", "1\n").write("suite/secret-1.in", input);
}

#[test]
fn a_running_marking_page_does_not_bring_a_hidden_find_back() {
    let project = with_find("5 6");
    let server = Server::start(&project);
    eventually(|| feedback_of(&project, "right").iter().all(|form| form.contains(ANSWER)));
    add_hidden_test(&project, "5 6\n");
    server.change("right", json!({ "kind": "direct", "mark": "8.75" })).is(200);
    eventually(|| feedback_of(&project, "right").iter().all(|form| form.contains("18.75")));
    assert!(!is_find_shown(&project, "right", ANSWER));
}

#[test]
fn a_find_goes_once_a_hidden_test_has_its_words() {
    let lines = |count, end| (0..count).map(|it| format!("{it} 7{end}")).collect::<String>();
    let (long, wide) = (lines(80, "\n") + "… 20 more lines", "12 ".repeat(200));
    for (find, hidden, is_shown) in [
        ("5 6\n7 8", "5 6\n7 9\n", true),
        ("5 6\n7 8", "5  6 \r\n7\t8  \r\n\r\n", false),
        (&lines(50, "\n"), &lines(50, " \n"), false),
        (&long, &lines(100, "\r\n"), false),
        (&format!("{}…", &wide[..239]), &wide, false),
    ] {
        let project = with_find(find);
        add_hidden_test(&project, hidden);
        project.run(&["report"]).exits(0);
        assert_eq!(is_find_shown(&project, "right", ANSWER), is_shown, "{hidden:?}");
        assert!(project.read("results/report.html").contains(ANSWER));
    }
}

/// Ann and Bob both print `expression`. The generator gives one input, which the suite lacks.
fn python_class(settings: &str, expression: &str) -> Project {
    let printing = |what: &str| format!("a, b = map(int, input().split())\nprint({what})\n");
    let project = Project::sum(settings);
    (project.write("solution/sum.py", printing("a + b")))
        .write("generate.py", "print(15707963, 15707963)\n")
        .write("class/ann/sum.py", printing(expression))
        .write("class/bob/sum.py", printing(expression));
    project
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_find_that_is_added_as_a_hidden_test_reaches_nobody() {
    let settings = "reference = \"solution\"\ngenerator = \"generate.py\"\n\
                    cases.\"secret-*\".hidden = true\n";
    let project = python_class(settings, "0 if a == b else a + b");
    let shown_after = |command: &str| {
        project.run(&command.split(' ').collect::<Vec<_>>()).exits(0);
        ["ann", "bob"]
            .map(|id| [ANSWER, "15707963"].iter().any(|it| is_find_shown(&project, id, it)))
    };
    assert_eq!(shown_after("grade class --hunt --budget 2"), [true; 2]);
    let add = "grade class --student ann --hunt --budget 2 --add secret-x";
    assert_eq!(shown_after(add), [false; 2]);
    assert_eq!(project.read("suite/secret-x.out").trim(), ANSWER);
    assert_eq!(shown_after("report"), [false; 2]);
    assert_eq!(shown_after("grade class --student ann"), [false; 2]);
    for ending in ["in", "out"] {
        std::fs::remove_file(project.path(&format!("suite/secret-x.{ending}"))).unwrap();
    }
    assert_eq!(shown_after("grade class"), [false; 2]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn those_who_were_not_regraded_see_the_input_that_they_ran_on() {
    let project = python_class("", "a - b");
    project.grade("class");
    for input in ["7001 2002", "7003 2004"] {
        project.write("suite/big.in", input).run(&["grade", "class", "--student", "ann"]).exits(0);
        for (ann, bob) in feedback_of(&project, "ann").iter().zip(feedback_of(&project, "bob")) {
            assert!(ann.contains(input) && !ann.contains("1000 2000"), "{ann}");
            assert!(bob.contains("1000 2000") && !bob.contains(input), "{bob}");
            assert_eq!(bob.matches("before the test was changed").count(), 1);
        }
    }

    // The released binary kept only the latest inputs.
    let record = project.read("results/run.json").replace("\"earlier\":", "\"unread\":");
    project.write("results/run.json", record).run(&["report"]).exits(0);
    for form in feedback_of(&project, "bob") {
        assert!(form.contains("the tests have changed") && !form.contains("7003"), "{form}");
    }
    project.grade("class");
    assert!(!project.read("results/run.json").contains("1000 2000"));
}
