//! A mistake in the course's set-up withholds the class's marks; students' own mistakes do not.

use serde_json::Value;

use crate::common::{Project, SUM_CONFIG, java, java_printing, rust_printing, student};

const READ: &str = "Scanner in = new Scanner(System.in); int sum = in.nextInt() + in.nextInt();";
const CRASHES: &str = "sum += new Scanner(new File(\"zero.txt\")).nextInt();";
const COMPLAINS: &str = "try { sum += new Scanner(new File(\"zero.txt\")).nextInt(); }
    catch (IOException e) { System.out.println(\"Oh dear.\"); return; }";

fn summing(class: &str, step: &str) -> String {
    java(class, &format!("{READ} {step} System.out.println(sum);"))
}

/// Three students whose program needs `zero.txt`, each failing in their own words.
fn needing_a_file(settings: &str) -> Project {
    let project = Project::sum(settings);
    project.write("data/zero.txt", "0\n");
    project.write("class/ada/Sum.java", summing("Sum", CRASHES));
    project.write("class/ben/Sum.java", summing("Sum", COMPLAINS));
    let zero = "std::fs::read_to_string(\"zero.txt\").unwrap().trim().parse::<i64>().unwrap()";
    project.write("class/cyd/sum.rs", rust_printing(&format!("a + b + {zero}")));
    project
}

fn marks(results: &Value) -> Vec<Option<f64>> {
    results["students"].as_array().unwrap().iter().map(|it| it["automatic"].as_f64()).collect()
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_file_that_nobody_was_given_withholds_the_marks_until_it_is() {
    let project = needing_a_file("[problems.sum.cases.big]\nhidden = true\n");
    project.write("class/dee/Sum.java", "class Sum {");
    project.run(&["grade", "class"]).exits(0).says("zero.txt").says("`files`").says("3 withheld");
    let report = || marks(&project.run(&["report", "--json"]).exits(0).json());
    assert_eq!(report(), [None, None, None, Some(0.0)]);
    let feedback = project.read("results/feedback/ben.txt");
    assert!(feedback.contains("set-up") && !feedback.contains("trust_setup"), "{feedback}");

    project.write("grader.toml", format!("{SUM_CONFIG}trust_setup = true\n"));
    assert_eq!(report(), [Some(0.0); 4]);
    project.write("grader.toml", SUM_CONFIG);
    assert_eq!(report(), [None, None, None, Some(0.0)]);

    // The two who are left on the old suite are too few to prove anything, and must not get 0.
    project.write("grader.toml", format!("{SUM_CONFIG}files = [\"data\"]\n"));
    project.run(&["grade", "class", "--student", "ada"]).exits(0);
    assert_eq!(report(), [Some(10.0), None, None, Some(0.0)]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn shards_are_judged_as_one_class_and_one_pass_lifts_the_doubt() {
    let project = needing_a_file("");
    for share in ["1/3", "2/3", "3/3"] {
        project.run(&["grade", "class", "--shard", share]).exits(0);
    }
    assert_eq!(marks(&project.run(&["merge", "--json"]).exits(0).json()), [None; 3]);

    project.write("class/dee/Sum.java", java_printing("Sum", "a + b"));
    assert_eq!(marks(&project.grade("class")), [Some(0.0), Some(0.0), Some(0.0), Some(10.0)]);
}

/// One problem for each row: its class, its settings, and the body of every student's `main`.
fn class_of_three(rows: &[(&str, &str, String)]) -> Project {
    let project = Project::empty();
    let mut config = String::new();
    for (name, settings, body) in rows {
        config += &format!("[problems.{name}]\nmain = \"{name}\"\n{settings}\n");
        project.write(&format!("suites/{name}/one.in"), "1 2\n");
        project.write(&format!("suites/{name}/one.out"), "3\n");
        for id in ["ada", "ben", "cyd"] {
            project.write(&format!("class/{id}/{name}.java"), java(name, &body.replace("ID", id)));
        }
    }
    project.write("grader.toml", config);
    project
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn each_kind_of_mistake_names_its_setting() {
    let print = "System.out.println(3);";
    let project = class_of_three(&[
        ("Args", "", "System.out.println(args[0]);".into()),
        ("Usage", "", "System.err.println(\"Usage: ID FILE\"); System.exit(1);".into()),
        ("Status", "", format!("{print} System.exit(4);")),
        ("Prompts", "", format!("System.out.print(\"Numbers: \"); {READ} {print}")),
        (
            "Writes",
            "",
            "try (PrintStream to = new PrintStream(\"sum.txt\")) { to.println(3); }".into(),
        ),
        ("Prints", "output_file = \"sum.txt\"", print.into()),
        ("Named", "args = [\"grid.txt\"]", "new FileReader(args[0]).read();".into()),
        ("Lacks", "", "System.out.println(new Abacus().sum());".into()),
        ("Window", "", "new java.awt.Frame();".into()),
        ("Asks", "", "if (args.length < 1) System.out.println(\"ID needs more\");".into()),
        ("Catches", "", format!("{READ} {}", COMPLAINS.replace("\"zero.txt\"", "\"n\" + sum"))),
        ("Echoed", "echo_input = true", format!("{READ} {print}")),
        ("Console", "", "System.console().readLine();".into()),
        ("Folder", "", "new FileReader(\"data/words.txt\").read();".into()),
        (
            "OneTest",
            "",
            format!(
                "{} {print}",
                COMPLAINS.replace("\"zero.txt\"", "args[0]").replace("sum += ", "")
            ),
        ),
    ]);
    for (name, text) in
        [("one.args", "a.txt"), ("two.args", "b.txt"), ("two.files/b.txt", "0"), ("two.out", "3\n")]
    {
        project.write(&format!("suites/OneTest/{name}"), text);
    }
    project.write("suites/Prompts/one.out", "Numbers: 1 2\n3\n");
    let results = project.grade("class");
    let problems = student(&results, "ben")["problems"].as_array().unwrap();
    let settings = [
        "`args`",
        "`args`",
        "NAME.rc",
        "`echo_input = true`",
        "`output_file`",
        "`allow_stdout = true`",
        "grid.txt",
        "`provided`",
        "window",
        "`args`",
        "`files`",
        "Remove `echo_input`",
        "terminal",
        "a folder that holds data",
        "a.txt",
    ];
    assert_eq!(problems.len(), settings.len());
    for (problem, setting) in problems.iter().zip(settings) {
        assert!(problem["marks"].is_null(), "{problem:#}");
        assert!(problem["message"].as_str().unwrap().contains(setting), "{problem:#}");
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn mistakes_that_a_class_shares_are_still_theirs_and_the_test_is_named() {
    let project = class_of_three(&[
        ("Wrong", "", "System.out.println(4);".into()),
        ("Divides", "", "System.out.println(3 / args.length);".into()),
        ("OwnPaths", "", "new FileReader(\"C:/ID/numbers.txt\").read();".into()),
        ("Unguarded", "args = [\"absent.txt\"]", "new FileReader(args[0]).read();".into()),
        ("Empty", "", "System.out.println(new int[] {}[0]);".into()),
        ("Slips", "", "int sum = 3".into()),
        ("NoImport", "", "BigInteger sum = null;".into()),
    ]);
    project.write("suites/Unguarded/one.out", "Error: cannot open absent.txt\n");
    (project.run(&["grade", "class"]).exits(0).never_says("withheld"))
        .says("Tests that nearly everybody fails")
        .says("Wrong: all 3 students fail one");
}
