//! Expected outputs that are console logs.

use serde_json::Value;

use crate::common::{Project, java, student, verdicts};

const ASKING: &str = "Scanner in = new Scanner(System.in);
    System.out.print(\"First: \"); int a = in.nextInt(); PAUSE;
    System.out.print(\"Second: \"); int b = in.nextInt();
    System.out.println(\"Sum \" + (a + b));";

/// Prompts for two numbers, and runs `before` and `after` around each read.
fn rust(before: &str, after: &str) -> String {
    format!(
        "use std::io::*;
        fn main() {{
            let sum: i32 = [\"First\", \"Second\"].map(|name| {{
                print!(\"{{name}}: \");
                {before}
                let line = stdin().lines().next().unwrap().unwrap();
                {after}
                line.parse::<i32>().unwrap()
            }}).iter().sum();
            println!(\"Sum {{sum}}\");
        }}"
    )
}

fn course(settings: &str) -> Project {
    let project = Project::empty();
    project.write("grader.toml", format!("[problems.sum]\nsuite = \"suite\"\n{settings}"));
    project.write("suite/a.in", "12\n30\n").write("suite/a.out", "First: 12\nSecond: 30\nSum 42\n");
    project
        .write("suite/b.in", "1\n2\nunread")
        .write("suite/b.out", "First: 1\nSecond: 2\nSum 3\n");
    project.write("class/right/sum.rs", rust("stdout().flush().unwrap();", ""));
    project
}

fn hint<'a>(results: &'a Value, id: &str) -> &'a Value {
    &student(results, id)["problems"][0]["cases"][0]["hints"][0]
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn input_is_echoed_where_it_is_read_and_a_wrong_dialogue_is_explained() {
    let project = course("echo_input = true\n");
    project.write("class/slow/Sum.java", java("Sum", &ASKING.replace("PAUSE", "Thread.sleep(50)")));
    project.write("class/unflushed/sum.rs", rust("", ""));
    project
        .write("class/parrot/sum.rs", rust("stdout().flush().unwrap();", "println!(\"{line}\");"));
    let results = project.run(&["grade", "class", "--json", "--fresh-jvm"]).exits(0).json();
    for id in ["right", "slow"] {
        assert_eq!(verdicts(&student(&results, id)["problems"][0]), ["passed"; 2], "{id}");
    }
    assert_eq!(hint(&results, "unflushed")["kind"], "late-prompt");
    assert_eq!(hint(&results, "parrot")["kind"], "repeated-input");
}

#[test]
fn without_the_setting_a_console_log_gets_a_hint_that_names_it() {
    let project = course("");
    project.run(&["grade", "class"]).says("`echo_input = true` would forgive it");
    let results = project.grade("class");
    let hint = hint(&results, "right");
    assert_eq!((&hint["kind"], &hint["certain"]), (&"echo".into(), &true.into()));
}
