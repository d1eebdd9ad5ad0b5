use serde_json::Value;

use crate::common::*;

const TOOLS: &str = "reference = \"tools\"\ngenerator = { path = \"tools\", main = \"Generate\", args = [\"10\"] }\n";
const VALIDATOR: &str = "validator = { path = \"tools\", main = \"Validate\" }\n";
/// Passes the suite, in which no two numbers are equal.
const WRONG_WHEN_EQUAL: &str = "a == b ? 0 : a + b";

/// The generator gives two numbers from 5 to 4 + 10 x size; the validator wants them above 2.
pub fn course(settings: &str) -> Project {
    let project = Project::sum(&format!("{TOOLS}{settings}"));
    let generate = "Random random = new Random(Integer.parseInt(args[1]));
        int most = Integer.parseInt(args[0]) * Integer.parseInt(args[2]);
        System.out.println((5 + random.nextInt(most)) + \" \" + (5 + random.nextInt(most)));";
    project
        .write("tools/Sum.java", java_printing("Sum", "a + b"))
        .write("tools/Generate.java", java("Generate", generate))
        .write("tools/Validate.java", validator("([3-9]|[1-9]\\\\d+) ([3-9]|[1-9]\\\\d+)"));
    project
}

pub fn validator(pattern: &str) -> String {
    let body = format!(
        "boolean fair = new String(System.in.readAllBytes()).matches(\"{pattern}\\n\");
        System.err.println(\"out of range\");
        System.exit(fair ? 42 : 43);"
    );
    java("Validate", &body)
}

fn hunt(project: &Project, expression: &str, options: &[&str]) -> Ran {
    project.write("work/Sum.java", java_printing("Sum", expression));
    project.run(&[&["hunt", "work", "--problem", "sum", "--budget", "60"], options].concat())
}

fn numbers(report: &Value) -> Vec<i64> {
    report["input"].as_str().unwrap().split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_find_shrinks_as_far_as_the_validator_allows() {
    let report = hunt(&course(VALIDATOR), "a > 6 ? 0 : a + b", &["--json"]).exits(1).json();
    assert_eq!(
        [&report["input"], &report["expected"], &report["actual"]],
        ["7 3\n", "10\n", "0\n"]
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_hunt_is_seeded_and_shows_only_generated_inputs_without_a_validator() {
    let project = course("");
    let find = |options: &[&str]| hunt(&project, "a > 20 ? 0 : a + b", options).exits(1).json();
    let report = find(&["--json", "--jobs", "1"]);
    assert!(numbers(&report)[0] > 20 && numbers(&report)[1] >= 5, "{report}");
    assert_eq!(report, find(&["--json", "--jobs", "3"]));
    assert_ne!(report["input"], find(&["--json", "--seed", "2"])["input"]);
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_right_program_agrees_on_every_input() {
    let project = course("");
    let report = hunt(&project, "b + a", &["--json"]).exits(0).json();
    assert!(report["input"].is_null());
    let [agreed, repeated] = ["agreed", "repeated"].map(|key| report[key].as_u64().unwrap());
    assert!(agreed > 50 && agreed + repeated == 60, "{report}");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_hidden_test_is_not_given_away_and_a_find_is_added_once() {
    let project = course(&format!("{VALIDATOR}[problems.sum.cases.secret]\nhidden = true\n"));
    project.write("suite/secret.in", "3  3\r\n").write("suite/secret.out", "6\n");
    let added = hunt(&project, "a * b", &["--add", "small"]).exits(1).says("small-2.in");
    assert_eq!(project.read("suite/small.in"), "1 2\n");
    let (input, output) = (project.read("suite/small-2.in"), project.read("suite/small-2.out"));
    assert!(["3 4\n", "4 3\n"].contains(&input.as_str()) && output == "7\n", "{added:?}");

    hunt(&project, "a * b", &["--add", "again"]).exits(1).says("already has this input");
    assert!(!project.path("suite/again.in").exists());
    hunt(&project, "a * b", &["--add", "../out"]).exits(2);
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_missing_or_broken_tool_is_never_the_students_fault() {
    hunt(&Project::sum(""), "0", &[]).exits(2).says("sum has no reference");
    hunt(&Project::sum("reference = \"work\"\n"), "0", &[]).exits(2).says("sum has no generator");

    for (file, source, complaint) in [
        ("Generate", java("Generate", "System.exit(1);"), "the generator of sum failed with seed"),
        ("Validate", java("Validate", ""), "the validator of sum failed to exit with 42"),
        ("Validate", validator("never"), "the validator refuses every input"),
        ("Sum", java_printing("Sum", "a / 0"), "the reference of sum failed"),
    ] {
        let project = course(VALIDATOR);
        project.write(&format!("tools/{file}.java"), source);
        hunt(&project, "0", &[]).exits(2).says(complaint);
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_reference_that_varies_blames_nobody() {
    let project = course("");
    project.write("tools/Sum.java", java_printing("Sum", "System.nanoTime()"));
    hunt(&project, "a + b", &[]).exits(2).says("its output changes from run to run");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn the_checker_judges_a_hunt() {
    let project = course("checker = { path = \"tools\", main = \"Check\" }\n");
    let check = "long wanted = new Scanner(new File(args[1])).nextLong();
        System.exit(Math.abs(new Scanner(System.in).nextLong()) == wanted ? 42 : 43);";
    project.write("tools/Check.java", java("Check", check));
    hunt(&project, "a > 12 ? 0 : -a - b", &[]).exits(1).says("Printed: 0");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn an_endless_loop_is_a_find() {
    let project = course("time_limit = 0.5\n");
    let spin = "long end = System.nanoTime() + 60_000_000_000L; while (System.nanoTime() < end) {}";
    project.write("work/Sum.java", java("Sum", spin));
    let report = project.run(&["hunt", "work", "--json", "--budget", "1"]).exits(1).json();
    assert_eq!(report["verdict"], "time-limit");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn grading_with_a_hunt_names_who_is_still_wrong_and_changes_no_mark() {
    let project = course("");
    for (name, expression) in [("right", "a + b"), ("lucky", WRONG_WHEN_EQUAL), ("fails", "a - b")]
    {
        project.write(&format!("class/{name}/Sum.java"), java_printing("Sum", expression));
    }
    project.write("class/broken/Sum.java", "public class Sum { oops");
    project.grade("class");
    let marks = project.read("results/marks.csv");

    project
        .run(&["grade", "class", "--hunt", "--budget", "100", "--add", "found"])
        .exits(0)
        .says("a failing input for 2 of 3 students")
        .says("lucky: passed every test of sum, but the hunt found a failing input");
    assert_eq!(project.read("results/marks.csv"), marks);
    let input = project.read("suite/found.in");
    assert!(project.read("results/feedback/lucky.html").contains(input.trim()));
    assert!(!project.path("suite/found-2.in").exists());

    project.write("tools/Generate.java", java("Generate", "System.exit(1);"));
    let again = project.run(&["grade", "class", "--hunt", "--json"]).exits(0);
    let results = again.says("the generator of sum failed").json();
    assert_eq!(student(&results, "lucky")["automatic"], 8);
    assert_eq!(student(&results, "right")["automatic"], 10);
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_find_goes_when_what_caused_it_is_corrected() {
    let project = course("");
    let (config, wrong) = (project.read("grader.toml"), java_printing("Sum", "7070707"));
    project.write("tools/Sum.java", &wrong);
    for name in ["ann", "bob"] {
        project.write(&format!("class/{name}/Sum.java"), java_printing("Sum", "a + b"));
    }
    let finds = |args: &[&str]| {
        let results = project.run(&[args, &["--json"]].concat()).exits(0).json();
        ["ann", "bob"].map(|id| {
            let is_found = student(&results, id)["problems"][0]["hunt"]["found"].is_object();
            assert_eq!(
                project.read(&format!("results/feedback/{id}.txt")).contains("7070707"),
                is_found
            );
            is_found
        })
    };
    assert_eq!(finds(&["grade", "class", "--hunt", "--budget", "1", "--max-size", "1"]), [true; 2]);
    assert_eq!(finds(&["grade", "class"]), [true; 2]);

    for setting in [
        VALIDATOR,
        "time_limit = 3\n",
        "compare = \"tokens\"\n",
        "checker = \"tools/Validate.java\"\n",
    ] {
        project.write("grader.toml", format!("{config}{setting}"));
        assert_eq!(finds(&["report"]), [false; 2], "{setting}");
    }
    project.write("grader.toml", config);
    assert_eq!(finds(&["report"]), [true; 2]);

    project.write("tools/Sum.java", java_printing("Sum", "a + b"));
    assert_eq!(finds(&["grade", "class", "--student", "ann"]), [false; 2]);
    assert!(!project.read("results/run.json").contains("\"found\""));
}
