//! `grader diagnose`.

use serde_json::{Value, json};

use crate::common::*;
use crate::hunting;

fn diagnose(project: &Project, options: &[&str]) -> Ran {
    project.run(&[&["diagnose", "work"], options].concat())
}

fn found(project: &Project) -> Value {
    diagnose(project, &["--json"]).exits(0).json()
}

#[test]
fn an_edit_is_reported_with_its_gain_and_the_source_is_left_alone() {
    let project = Project::sum("");
    let source = java_printing("Sum", "a - b");
    project.write("work/Sum.java", &source);
    let report = found(&project);
    let edit = json!({
        "file": "Sum.java",
        "line": 7,
        "before": "        System.out.println(a - b);",
        "after": "        System.out.println(a + b);",
        "kind": "operator",
    });
    assert_eq!(report["edit"], edit);
    assert_eq!([&report["unedited"]["passed"], &report["passed"], &report["tests"]], [1, 4, 4]);
    diagnose(&project, &[]).exits(0).says("Sum.java, line 7").says("+ System.out.println(a + b);");
    assert_eq!(project.read("work/Sum.java"), source);
}

#[test]
fn a_missing_semicolon_comes_with_the_mark_that_it_cost() {
    let project = Project::sum("");
    let source = java_printing("Sum", "Math.abs(a + b)").replace("b));", "b))");
    project.write("work/Sum.java", source.replace('\n', "\r\n"));
    let report = found(&project);
    assert_eq!(report["edit"]["after"], "        System.out.println(Math.abs(a + b));");
    assert_eq!(report["unedited"]["compiles"], false);
    assert_eq!((report["passed"].as_u64(), report["marks"].as_f64()), (Some(3), Some(7.5)));
}

#[test]
fn a_right_program_gets_no_edit_and_a_missing_one_an_error() {
    let project = Project::sum("");
    project.write("work/notes.txt", "to do");
    diagnose(&project, &[]).exits(2).says("no program");
    project.write("work/Sum.java", java_printing("Sum", "a + b"));
    let report = found(&project);
    assert!(report["edit"].is_null() && report["passed"] == 4 && report["tried"] == 0, "{report}");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_fault_on_a_copy_is_an_error_and_is_not_remembered() {
    let project = Project::sum("checker = \"checker\"\n");
    // It breaks on no answer of the program's, only on one of a copy's.
    let checker = "import sys\nanswer = int(input())\n\
        sys.exit(0 if answer == 3 else 42 if answer == int(open(sys.argv[2]).read()) else 43)\n";
    project.write("checker/check.py", checker);
    project.write("work/sum.py", "a, b = map(int, input().split())\nprint(a - b)\n");
    for _ in 0..2 {
        diagnose(&project, &[]).exits(3).says("must exit 42").never_says("no small edit");
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_budget_that_runs_out_says_so() {
    let project = Project::sum("");
    project.write("work/Sum.java", java_printing("Sum", "a * b * 7"));
    diagnose(&project, &["--budget", "3"]).exits(0).says("Tried 3 of").says("--budget");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_hunt_tells_a_true_fix_from_one_that_only_fits_the_tests() {
    let project = hunting::course("");
    project.write("work/Sum.java", java_printing("Sum", "a - b"));
    let hunt = &found(&project)["hunt"];
    assert!(hunt["failing_input"].is_null() && hunt["agreed"].as_u64() > Some(50), "{hunt}");

    project.write("work/Sum.java", java_printing("Sum", "a == b ? 0 : a - b"));
    let report = found(&project);
    assert!(report["passed"] == 4 && report["hunt"]["failing_input"].is_string(), "{report}");
    diagnose(&project, &[]).says("only fits the tests");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_copy_has_time_to_start_however_soon_the_program_failed() {
    let project = Project::sum("");
    let body = "Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();
        if (a != b) return;
        for (long end = System.nanoTime() + 400_000_000L; System.nanoTime() < end;) {}
        System.out.println(a + b);";
    project.write("work/Sum.java", java("Sum", body));
    let report = diagnose(&project, &["--json", "--budget", "20"]).exits(0).json();
    assert_eq!(report["edit"]["after"], "        if (a == b) return;", "{report}");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn other_languages_are_mended_too() {
    let python = "a, b = map(int, input().split())\nprint(a - b)\n";
    let c = "int main(void) {\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  printf(\"%d\\n\", a + b)\n}\n";
    for (file, source, mended) in [
        ("sum.rs", rust_printing("a - b"), "a + b"),
        ("sum.py", python.to_owned(), "a + b"),
        ("sum.c", format!("#include <stdio.h>\n{c}"), "a + b);"),
    ] {
        let project = Project::sum("");
        project.write(&format!("work/{file}"), source);
        let report = found(&project);
        assert!(report["edit"]["after"].as_str().unwrap().contains(mended), "{report}");
        assert_eq!(report["passed"], 4);
    }
}
