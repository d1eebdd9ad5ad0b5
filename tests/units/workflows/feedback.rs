use super::{assert_keeps_secrets, example};
use crate::common::student;
use crate::common::workflow::files_in;

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_check_shows_the_assertion_the_values_and_the_students_own_line() {
    let project = example("junit4");
    let work = (project.read("class/forgets-negatives/Tally.java"))
        .replace("return seen;", "System.out.println(\"<b>\" + seen); return seen.subList(0, 9);");
    project.write("work/Tally.java", work);
    let check = project.run(&["check", "work", "--junit", "junit.xml"]).exits(1);
    assert_keeps_secrets("check", &check.stdout);
    assert_keeps_secrets("junit.xml", &project.read("junit.xml"));
    (check.says("tally TallyTest.describesItself: failed"))
        .says("In the test, at TallyTest.java:36: assertEquals(\"4 + -1 + 9 = 12\"")
        .says("expected \"4 + -1 + 9 = 12\" actual \"4 + -1 + 9 = 13\" ^")
        .says("In the code under test, at Tally.java:15: System.out.println(")
        .says("Printed during the test: <b>[4, -1, 9]")
        .says("TallyTest.meanIsNotRounded: failed (hidden test)")
        .says("Likely cause: An index was below 0 or past the end.")
        .never_says("was thrown at")
        .never_says("wrong-output")
        .never_says("Standard error")
        .never_says("Input")
        .never_says("org.junit.runners");
    assert!(project.read("junit.xml").contains(r#"message="An assertion failed"#));

    let json = project.run(&["check", "work", "--json"]).json();
    let cases = json["students"][0]["problems"][0]["cases"].as_array().unwrap();
    let case = |name| cases.iter().find(|case| case["name"] == name).unwrap();
    let (sums, hidden) = (case("TallyTest.sums"), case("TallyTest.meanIsNotRounded"));
    assert!(sums["verdict"] == "wrong-output" && sums["unit"]["cause"] == "assertion", "{sums}");
    assert!(sums["difference"]["expected"] == "12" && sums["difference"]["actual"] == "13");
    assert_eq!(Vec::from_iter(hidden.as_object().unwrap().keys()), ["name", "verdict", "hidden"]);
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn shards_merge_into_pages_that_group_by_cause_and_keep_hidden_tests_hidden() {
    let project = example("junit4");
    let forgets = project.read("class/forgets-negatives/Tally.java");
    project.write("class/forgets-too/Tally.java", forgets.replace("total", "sum"));
    // It fails the same tests, with other values.
    project.write("class/flips/Tally.java", forgets.replace("max(number, 0)", "abs(number)"));
    project.run(&["grade", "class", "--shard", "1/2"]).exits(0);
    project.run(&["grade", "class", "--shard", "2/2"]).exits(0);
    let merged = project.run(&["merge", "results/shards", "--json"]).exits(0).json();
    assert_eq!(student(&merged, "forgets-too")["automatic"], 9.0);

    let report = project.read("results/report.html");
    assert_eq!(report.matches("failed on PairTest.adds[1]").count(), 2, "{report}");
    assert!(report.contains("got <code>5</code> for <code>0</code>"));
    assert!(report.contains("missing code on TallyTest.meanIsNotRounded"));
    assert!(report.contains("1982.75") && !report.contains("wrong output"));

    let feedback = files_in(&project.path("results/feedback"));
    feedback.iter().for_each(|(name, text)| assert_keeps_secrets(name, text));
    for name in ["flips.html", "flips.txt"] {
        let text = &feedback[name];
        assert!(text.contains("In the test, at TallyTest.java:24"), "{text}");
        assert!(text.contains("actual") && !text.contains("printed"), "{text}");
    }
    let explained = project.run(&["explain", "no-mean"]).exits(0);
    explained.says("TallyTest.nothingHasNoMean: missing code (weight 2)");

    project.run(&["similarity", "--output", "similar", "--problem", "tally"]).exits(0);
    let compared = files_in(&project.path("similar/jplag/java/flips"));
    assert_eq!(Vec::from_iter(compared.keys()), ["Tally.java"]);
}
