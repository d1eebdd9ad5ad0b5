use serde_json::{Value, json};

use crate::common::*;

/// A program that behaves as its input's first word says, with `2 FED` expected every time.
const ACTOR: &str = r#"
        String role = new Scanner(System.in).next();
        switch (role) {
            case "trailing": System.out.print("2 FED \r\n"); break;
            case "unended": System.out.print("2 FED"); break;
            case "stderr": System.err.println("thinking"); System.out.println("2 FED"); break;
            case "suffix": System.out.println("12 FED"); break;
            case "extra": System.out.println("2 FED\ndone"); break;
            case "prompt": System.out.println("Enter a size:\n2 FED"); break;
            case "invalid": System.out.print("2 FED"); System.out.write(0xFF); System.out.println(); break;
            case "status": System.out.println("2 FED"); System.exit(3); break;
            case "flood": System.out.println("2 FED"); for (int i = 0; i < 9999999; i++) System.out.println(); break;
            default: System.out.println("2 FED");
        }"#;

#[test]
fn each_kind_of_output_gets_its_verdict() {
    let roles = [
        ("extra", "wrong-output"),
        ("flood", "output-limit"),
        ("invalid", "wrong-output"),
        ("prompt", "wrong-output"),
        ("status", "crashed"),
        ("stderr", "passed"),
        ("suffix", "wrong-output"),
        ("trailing", "passed"),
        ("unended", "passed"),
        ("unread", "passed"),
    ];
    let project = Project::empty();
    project
        .write("grader.toml", "[problems.p]\nsuite = \"suite\"\nmarks = 25\noutput_limit = 0.01\n");
    for (role, _) in roles {
        let rest = if role == "unread" { "x ".repeat(2 << 20) } else { String::new() };
        project.write(&format!("suite/{role}.in"), format!("{role}\n{rest}"));
        project.write(&format!("suite/{role}.out"), "2 FED\n");
    }
    project.write("class/actor/Actor.java", java("Actor", ACTOR));
    let results = project.grade("class");
    let problem = &student(&results, "actor")["problems"][0];
    assert_eq!(verdicts(problem), roles.map(|(_, verdict)| verdict));
    assert_eq!(problem["marks"], 10);
}

fn two_problems() -> Project {
    let project = Project::sum(
        "[problems.product]\nmain = \"Product\"\nsuite = \"products\"\nmarks = 10\n\n\
         [assignments.lab]\nlevels = { B = [\"sum\"], A = [\"sum\", \"product\"] }\n",
    );
    for (name, a, b) in [("a", 2, 2), ("b", 3, 4), ("c", 5, 6)] {
        project.write(&format!("products/{name}.in"), format!("{a} {b}\n"));
        project.write(&format!("products/{name}.ans"), format!("{}\n", a * b));
    }
    project
}

fn summary(results: &Value, id: &str) -> Value {
    let student = student(results, id);
    let statuses: Vec<&Value> =
        student["problems"].as_array().unwrap().iter().map(|problem| &problem["status"]).collect();
    json!([student["automatic"], statuses])
}

#[test]
fn a_class_is_marked_problem_by_problem() {
    let project = two_problems();
    project
        .write("class/right/Sum.java", java_printing("Sum", "a + b"))
        .write("class/right/product.rs", rust_printing("a * b"))
        .write("class/one-third/Sum.java", java_printing("Sum", "a + b"))
        .write("class/one-third/Product.java", java_printing("Product", "a + b"))
        .write("class/one-broken/Sum.java", java_printing("Sum", "a +"))
        .write("class/one-broken/Product.java", java_printing("Product", "a * b"))
        .write("class/own-tests/Sum.java", java_printing("Sum", "0"))
        .write("class/own-tests/grader.toml", SUM_CONFIG)
        .write("class/own-tests/suite/easy.in", "0 0\n")
        .write("class/own-tests/suite/easy.out", "0\n");

    // Run from inside the submission that brings settings and tests of its own.
    let out = project.path("results");
    let mut grade = project.command(&["grade", "..", "--json", "--out", out.to_str().unwrap()]);
    let results = Ran::of(grade.current_dir(project.path("class/own-tests"))).exits(0).json();
    assert_eq!(summary(&results, "right"), json!([20, ["graded", "graded"]]));
    assert_eq!(summary(&results, "one-third"), json!([13.33, ["graded", "graded"]]));
    assert_eq!(summary(&results, "one-broken"), json!([10, ["compile-error", "graded"]]));
    assert_eq!(summary(&results, "own-tests"), json!([0, ["graded", "missing"]]));
    assert_eq!(student(&results, "one-broken")["problems"][0]["cases"], json!([]));

    let shown = project
        .run(&["report"])
        .exits(0)
        .says("4 students: mean 10.83, median 11.67")
        .says("Levels: A 1, B 1, none 2");
    assert!(shown.stdout.lines().all(|line| line.chars().count() <= 80), "{}", shown.stdout);
    assert!(!shown.stdout.contains('\x1b'));
    let coloured =
        Ran::of(project.command(&["report"]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"));
    assert!(coloured.stdout.contains('\x1b'));
    let uncoloured =
        Ran::of(project.command(&["report"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"));
    assert_eq!(uncoloured.stdout, shown.stdout);
}

#[test]
fn a_results_folder_holds_one_assignment_in_a_known_format() {
    let project = Project::sum("[assignments.first]\n[assignments.second]\n");
    project.write("class/absent/notes.md", "I ran out of time.");
    project.run(&["report"]).exits(2).says("run `grader grade` first");
    project.run(&["grade", "class"]).exits(0).says("results/first");
    let other = ["grade", "class", "--assignment", "second", "--out", "results/first"];
    project.run(&other).exits(2).says("holds the results of assignment `first`");
    project
        .run(&["grade", "class", "--assignment", "secnod"])
        .exits(2)
        .says("did you mean `second`?");

    let record = project.read("results/first/run.json");
    project.write("results/first/run.json", record.replacen("\"format\":1", "\"format\":2", 1));
    project.run(&["grade", "class"]).exits(2).says("upgrade grader");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn another_class_never_slips_into_the_results() {
    let project = Project::sum("");
    for student in ["real/a", "real/b", "real/c", "other/a", "other/x", "other/y", "again/b"] {
        project.write(&format!("{student}/Sum.java"), java_printing("Sum", "a + b"));
    }
    let ids = |args: &[&str]| {
        let results = project.run(&[&["grade", "--json"], args].concat()).exits(0).json();
        results["students"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| each["id"].as_str().unwrap())
            .collect::<String>()
    };
    assert_eq!(ids(&["real"]), "abc");
    assert_eq!(ids(&["again"]), "abc");
    assert_eq!(ids(&["real", "--student", "c"]), "abc");
    project
        .run(&["grade", "other"])
        .exits(2)
        .says("would add 2 students")
        .says("--merge")
        .says("--afresh");
    assert_eq!(ids(&["other", "--merge"]), "abcxy");
    assert_eq!(ids(&["real", "--afresh"]), "abc");
}

#[test]
fn a_regrade_accounts_for_newcomers_and_for_those_who_left() {
    let project = Project::sum("");
    project.write("class/first/notes.md", "none").write("class/second/notes.md", "none");
    project.grade("class");
    std::fs::rename(project.path("class/second"), project.path("class/renamed")).unwrap();
    let one = ["grade", "class", "--student", "renamed"];
    project.run(&one).exits(0).says("3 students").says("second is no longer in class");
    project.run(&[&one[..], &["--afresh"]].concat()).exits(2);
}

#[test]
fn naming_or_adding_an_assignment_strands_no_marks() {
    let project = Project::sum("");
    project.write("class/first/notes.md", "none").grade("class");
    project.write("grader.toml", format!("{SUM_CONFIG}[assignments.one]\n"));
    assert_eq!(project.grade("class")["assignment"], "one");
    project.write("grader.toml", format!("{SUM_CONFIG}[assignments.one]\n[assignments.two]\n"));
    project.run(&["grade", "class"]).exits(0).says("In results: marks.csv");
    project.run(&["grade", "class", "--out", "results/one"]).exits(2).says("are in results;");
    project.run(&["grade", "class", "--assignment", "two"]).exits(0).says("In results/two:");
}
