//! Code that is there, and that the grader cannot use as it stands.

use crate::common::{java, java_printing};
use crate::packing::{files, write_all};
use crate::several_problems::two_problems;
use crate::{assert_each, course, right, told, wrong};

const SCRIPT: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn code_in_any_language_and_under_any_ending_needs_attention() {
    let project = two_problems("");
    let class = files![
        "backup/answer.py~" => SCRIPT,
        "by-folder/Sum.java" => right(),
        "by-folder/q2/answer.rkt" => "(display (* 2 (+ (read) (read))))",
        "by-name/Sum.java" => right(),
        "by-name/SumTwice_jsmith.kts" => SCRIPT,
        "lone/sum.rb" => SCRIPT,
        "no-ending/answer" => SCRIPT,
        "notebook/lab.ipynb" => "{}",
        "notes/README.md" => "Run main() to start.",
        "notes/sorry.txt" => "I was ill (see my email).",
        "partial/Sum.java" => right(),
        "partial/build.gradle.kts" => "plugins { id 'java' }",
        "partial/p2/input" => "1 2",
        "partial/report/main.tex" => "\\section{Sum}",
        "partial/solution.md" => "Sum runs in O(1)",
        "partial/run.sh" => "java Sum",
        "text/answer.txt" => "puts gets.split.map(&:to_i).sum",
    ];
    write_all(&project, "class", &class);
    let both = "needs-attention needs-attention";
    assert_each(
        &project.grade("class"),
        &[
            ("backup", both, "answer.py~"),
            ("by-folder", "right needs-attention", "q2/answer.rkt"),
            ("by-name", "right needs-attention", "SumTwice_jsmith.kts"),
            ("lone", both, "sum.rb"),
            ("no-ending", both, "there is answer"),
            ("notebook", both, "lab.ipynb"),
            ("notes", "missing missing", "There is no"),
            ("partial", "right missing", "There is no"),
            ("text", both, "answer.txt"),
        ],
    );
}

#[test]
fn settling_offers_a_working_program_and_refuses_one_with_no_main() {
    let project = course("");
    let class = files![
        "draft/Sum.java" => java_printing("Sum", "a + c"),
        "draft/final/Sum.java" => right(),
        "helper-only/Adder.java" => "class Adder {}",
        "leftover/Answer.java" => java_printing("Answer", "a + b"),
        "leftover/Sum.java" => "class Sum {}",
        "stand-in/Demo.java" => java("Demo", ""),
        "stand-in/sum.py" => SCRIPT,
        "starter/Sum.java" => java("Sum", ""),
        "starter/sum.py" => SCRIPT,
        "with-backup/Sum.java" => java("Sum", ""),
        "with-backup/Sum.java.txt" => right(),
    ];
    write_all(&project, "class", &class);
    let results = project.grade("class");
    assert_each(
        &results,
        &[
            ("draft", "needs-attention", "--main sum=final/Sum.java"),
            ("helper-only", "needs-attention", "--patched FOLDER"),
            ("leftover", "needs-attention", "Sum.java has no main|--main sum=Answer.java"),
            ("stand-in", "needs-attention", "sum.py may be the real program"),
            ("starter", "needs-attention", "sum.py may be the real program"),
            ("with-backup", "wrong", ""),
        ],
    );
    assert!(!told(&results, "helper-only").contains("--main"));
    for (id, choice) in [("helper-only", "sum=Adder.java"), ("leftover", "sum=Sum.java")] {
        project.run(&["settle", id, "--main", choice]).exits(2).says("has no main");
    }
    assert!(!project.path("results/marks/overrides/leftover.toml").exists());
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_skeleton_among_the_libraries_is_never_charged_to_a_student() {
    let project = course("libraries = [\"starter\"]\n");
    let adder = |sum: &str| {
        format!("public class Adder {{ static int add(int a, int b) {{ return {sum}; }} }}")
    };
    project.write("starter/Adder.java", adder("0"));
    let using = java_printing("Sum", "Adder.add(a, b)");
    let class = files![
        "finished/Adder.java" => adder("a + b"),
        "finished/Sum.java" => using.clone(),
        "untouched/Adder.java" => adder("0"),
        "untouched/Sum.java" => using,
        "unused/Adder.java" => adder("a + b"),
        "unused/Sum.java" => wrong(),
        "unused/Demo.java" => java("Demo", ""),
    ];
    write_all(&project, "class", &class);
    assert_each(
        &project.grade("class"),
        &[
            (
                "finished",
                "needs-attention",
                "Adder.java, which looks unfinished|out of `libraries`",
            ),
            ("untouched", "wrong", "in place of Adder.java"),
            ("unused", "wrong", "in place of Adder.java"),
        ],
    );
    project.write("starter/Sum.java", java("Sum", ""));
    let rows =
        ["finished", "untouched", "unused"].map(|id| (id, "needs-attention", "own Sum.java"));
    assert_each(&project.grade("class"), &rows);
}
