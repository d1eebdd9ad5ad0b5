//! Telling apart the problems of one submission.

use crate::common::{Project, java, java_printing, rust_printing};
use crate::packing::{files, write_all};
use crate::{assert_each, course};

/// `Sum`, and then `SumTwice`, whose name is like it.
pub fn two_problems(settings: &str) -> Project {
    let problem = "[problems.p2]\nmain = \"SumTwice\"\nsuite = \"twice\"\nmarks = 10\n";
    let project = course(&format!("{problem}{settings}"));
    project.write("twice/small.in", "1 2\n").write("twice/small.out", "6\n");
    project
}

pub fn twice() -> String {
    java_printing("SumTwice", "2 * (a + b)")
}

fn helper(factor: u8) -> String {
    format!("class Helper {{ static int of(int a, int b) {{ return {factor} * (a + b); }} }}\n")
}

fn using_helper(class: &str) -> String {
    java_printing(class, "Helper.of(a, b)")
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn each_problem_gets_its_own_helpers() {
    let project = two_problems("");
    let class = files![
        "borrowed/Sum.java" => using_helper("Sum") + &helper(1),
        "borrowed/SumTwice.java" => java_printing("SumTwice", "2 * Helper.of(a, b)"),
        "duplicated/Sum.java" => using_helper("Sum") + &helper(1),
        "duplicated/SumTwice.java" => using_helper("SumTwice") + &helper(2),
        "folders/one/Sum.java" => using_helper("Sum"),
        "folders/one/Helper.java" => helper(1),
        "folders/two/SumTwice.java" => using_helper("SumTwice"),
        "folders/two/Helper.java" => helper(2),
        "one-broken/Sum.java" => crate::right().replace("b);", "b)"),
        "one-broken/SumTwice.java" => twice(),
    ];
    write_all(&project, "class", &class);
    assert_each(
        &project.grade("class"),
        &[
            ("borrowed", "right right", ""),
            ("duplicated", "right right", ""),
            ("folders", "right right", ""),
            ("one-broken", "compile-error right", "Sum.java:7"),
        ],
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_near_name_is_doubt_and_another_problems_file_is_not() {
    let project = two_problems("");
    let class = files![
        "first-only/Sum.java" => crate::right(),
        "first-only/Scratch.java" => java("Scratch", ""),
        "first-only/report.pdf" => "%PDF",
        "lost-source/Sum.java" => crate::right(),
        "lost-source/SumTwice.class" => b"\xCA\xFE\xBA\xBE",
        "near/Sum.java" => crate::right(),
        "near/SumTwiced.java" => java("SumTwiced", ""),
        "numbered/Sum.java" => crate::right(),
        "numbered/Question2.java" => java("Question2", ""),
        "second-only/SumTwice.java" => twice(),
        "unnamed/Main.java" => java_printing("Main", "a + b"),
    ];
    write_all(&project, "class", &class);
    assert_each(
        &project.grade("class"),
        &[
            ("first-only", "right missing", "no SumTwice.java."),
            ("lost-source", "right needs-attention", "there is SumTwice.class"),
            ("near", "right needs-attention", "rename|grader settle near --main p2=SumTwiced.java"),
            ("numbered", "right needs-attention", "there is Question2.java"),
            ("second-only", "missing right", "no Sum.java"),
            ("unnamed", "needs-attention needs-attention", "there is Main.java"),
        ],
    );
}

#[test]
fn cargo_binaries_are_found_by_name_and_built_apart() {
    let project = two_problems("");
    let package = |name: &str| {
        format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
    };
    let class = files![
        "bins/Cargo.toml" => package("lab") + "[[bin]]\nname = \"sum\"\npath = \"first.rs\"\n",
        "bins/first.rs" => "fn main() { does not compile",
        "bins/src/lib.rs" => "pub fn twice(n: i64) -> i64 { 2 * n }",
        "bins/src/bin/sum-twice.rs" => rust_printing("lab::twice(a + b)"),
        "bins/.cargo/config.toml" => "[build]\nrustc = \"false\"\n",
        "bins/rust-toolchain.toml" => "[toolchain]\nchannel = \"1.0\"\n",
        "workspace/Cargo.toml" => "[workspace]\nmembers = [\"one\", \"adding\"]\nresolver = \"2\"\n",
        "workspace/one/Cargo.toml" => package("sum") + "[dependencies]\nadding = { path = \"../adding\" }\n",
        "workspace/one/src/main.rs" => rust_printing("adding::sum::of(a, b)"),
        "workspace/adding/Cargo.toml" => package("adding"),
        "workspace/adding/src/lib.rs" => "pub mod sum;",
        "workspace/adding/src/sum.rs" => "pub fn of(a: i64, b: i64) -> i64 { a + b }",
    ];
    write_all(&project, "class", &class);
    assert_each(
        &project.grade("class"),
        &[
            ("bins", "compile-error right", ".cargo and rust-toolchain.toml"),
            ("workspace", "right missing", "no sum_twice.rs"),
        ],
    );
}
