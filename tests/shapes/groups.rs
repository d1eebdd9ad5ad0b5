use serde_json::json;

use crate::common::{Project, java_printing, student};

const GROUPS: &str = "cases.big.hidden = true
groups.basic = { cases = ['small', 'zero'], all_or_nothing = true }
groups.secret = { cases = ['bi*'], needs = ['basic'] }
groups.signs = { cases = ['neg*'], needs = ['secret'] }
";

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn groups_are_scored_without_a_rerun_and_name_the_failure_that_cost_them() {
    let project = Project::sum("");
    project.write("class/ada/Sum.java", java_printing("Sum", "b == 0 ? 0 : a + b"));
    project.write("class/bo/Sum.java", java_printing("Sum", "a == 1000 ? 777 : a + b"));
    assert_eq!(student(&project.grade("class"), "ada")["automatic"], 7.5);

    project.write("grader.toml", project.read("grader.toml") + GROUPS);
    let results = project.run(&["report", "--json"]).exits(0).json();
    let [ada, bo] = ["ada", "bo"].map(|id| &student(&results, id)["problems"][0]);
    assert_eq!([&ada["marks"], &bo["marks"], &bo["passed"], &bo["tests"]], [0, 5, 3, 4]);
    assert_eq!(student(&results, "bo")["flags"], json!([]));
    let why =
        "Group signs earns nothing: it needs every test of group secret to pass, and big failed.";
    assert_eq!(
        bo["groups"][2],
        json!({ "name": "signs", "marks": 0, "maximum": 2.5, "lost_to": ["big"], "reason": why })
    );
    assert_eq!(ada["groups"][2]["lost_to"], json!(["zero"]));
    project.run(&["explain", "bo"]).exits(0).says(why);
    project.run(&["check", "class/bo"]).says(why).says("5 of 10 marks").never_says("777");
    for page in ["feedback/bo.txt", "feedback/bo.html", "report.html"] {
        assert!(project.read(&format!("results/{page}")).contains("Group signs earns nothing"));
    }

    // Without the hidden test, `signs` still needs `basic`.
    project.run(&["pack", "--output", "pack"]).exits(0);
    let settings = project.read("pack/grader.toml");
    assert!(["secret", "bi", "*"].iter().all(|word| !settings.contains(word)), "{settings}");
    let check = project.run(&["check", "class/ada", "--config", "pack/grader.toml"]);
    check.says("Group signs earns nothing").says("; 0 of 10 marks");
}

#[test]
fn a_mistake_in_a_group_is_an_error_at_its_line() {
    for (settings, message) in [
        (
            "groups.a.cases = ['smal']",
            "grader.toml:5:10: group `a` is empty: no case of sum matches",
        ),
        ("groups.a.cases = []", "grader.toml:5:10: group `a` is empty"),
        ("groups.a.cases = ['*']\ngroups.a.needs = ['b']", ":6:10: there is no group `b`"),
        (
            "groups.a = { cases = ['*'], needs = ['b'] }\ngroups.b = { cases = ['*'], needs = ['c'] }\n\
             groups.c = { cases = ['*'], needs = ['b'] }",
            ":6:29: these groups need each other in a cycle: b → c → b",
        ),
    ] {
        Project::sum(settings).run(&["report"]).exits(2).says(message);
    }
}
