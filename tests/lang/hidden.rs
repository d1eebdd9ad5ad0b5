//! Nothing carries a hidden test to a visible one, and keeping them apart starts few JVMs.

use crate::common::{Project, java, java_printing};
use crate::support::{counter, grade, printed, showing};

fn two_problems(first: &str, second: &str) -> String {
    let problem = |id, hidden| {
        format!(
            "[problems.{id}]\nmain = \"Main\"\nsuite = \"{id}\"\ntime_limit = 10\n\
             [problems.{id}.cases.\"{hidden}\"]\nhidden = true\n"
        )
    };
    problem("p", first) + &problem("q", second)
}

#[test]
fn one_jvm_runs_the_visible_tests_of_every_problem_before_any_hidden_one() {
    let project = Project::empty();
    project.write("grader.toml", two_problems("a", "a"));
    for (number, case) in ["p/a", "p/b", "q/a", "q/b"].into_iter().enumerate() {
        project.write(&format!("{case}.in"), format!("{number}\n"));
        project.write(&format!("{case}.out"), "?\n");
    }
    project.write("class/clock/Main.java", java("Main", "System.out.print(System.nanoTime());"));
    let results = grade(&project, &[]);
    let time = |problem: usize, case: usize| -> i64 {
        printed(&results["students"][0]["problems"][problem]["cases"][case]).parse().unwrap()
    };
    assert!(time(0, 1).max(time(1, 1)) < time(0, 0).min(time(1, 0)), "{results:#}");
    assert_eq!(counter(&results, "warm_jvms"), 1);

    // What a test printed while it was hidden is not shown once it is visible.
    project.write("grader.toml", two_problems("a", "none"));
    assert_eq!(grade(&project, &[])["stats"]["tests_run"], 1);
}

#[test]
fn a_checker_has_one_jvm_for_visible_tests_and_one_for_hidden() {
    let settings = "time_limit = 10\nchecker = \"checker\"\n[problems.p.cases.00]\nhidden = true\n";
    let project = showing("Main", settings, &["1 2", "3 4"]);
    project.write("checker/Check.java", java("Check", "System.exit(42);"));
    project.write("class/sum/Main.java", java_printing("Main", "a + b"));
    project.write("class/product/Main.java", java_printing("Main", "a * b"));
    assert_eq!(counter(&grade(&project, &[]), "warm_jvms"), 2 + 2);
}
