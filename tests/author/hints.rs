//! Hints from real programs. The unit tests beside the hints hold the finer cases.

use std::fs;

use crate::common::*;

const READ: &str = "Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();";

/// The answer to `2 3` is `Sum: 5.` and then `Product: 6.`.
fn course() -> Project {
    let project = Project::empty();
    project.write("grader.toml", SUM_CONFIG);
    project.write("suite/one.in", "2 3\n").write("suite/one.out", "Sum: 5.\nProduct: 6.\n");
    project
}

#[test]
fn each_mistake_gets_its_own_hint_and_a_wrong_answer_gets_none() {
    let printing = |text: &str| format!("System.out.print(\"{text}\");");
    let right = printing("Sum: 5.\\nProduct: 6.\\n");
    let writer = "PrintWriter out = new PrintWriter(System.out); out.println(\"Sum: 5.\");";
    let students = [
        ("letter-case", printing("SUM: 5.\\nPRODUCT: 6.\\n")),
        ("spacing", printing("Sum:  5. Product: 6.\\n")),
        ("punctuation", printing("Sum: 5\\nProduct: 6\\n")),
        ("line-order", printing("Product: 6.\\nSum: 5.\\n")),
        ("invisible-characters", printing("Sum: 5.\\0\\nProduct:\\0006.\\n")),
        ("output-cut-short", printing("Sum: 5.\\n")),
        ("prompts", printing("Enter two numbers: ") + &right),
        ("debug-lines", printing("DEBUG a=2\\n") + &right),
        ("unflushed-output", writer.to_owned()),
        ("exceptions", format!("{READ} in.nextInt();")),
        ("two-scanners exceptions", format!("{READ} new Scanner(System.in).next();")),
        ("none", format!("{writer} out.println(\"Product: 5.\"); out.flush();")),
    ];
    let project = course();
    for (kinds, body) in &students {
        project.write(&format!("class/{kinds}/Sum.java"), java("Sum", body));
    }
    project.run(&["grade", "class"]).exits(0).says(
        "1 student fails sum only on punctuation; `ignore_punctuation = true` would forgive it",
    );

    let results = project.grade("class");
    for (kinds, _) in students {
        let case = &student(&results, kinds)["problems"][0]["cases"][0];
        let hints = case["hints"].as_array().unwrap_or_else(|| panic!("{case:#}"));
        let given: Vec<&str> = hints.iter().map(|hint| hint["kind"].as_str().unwrap()).collect();
        assert_eq!(given.join(" "), kinds.replace("none", ""));
    }
    let feedback = fs::read_to_string(project.path("results/feedback/punctuation.html")).unwrap();
    assert!(feedback.contains("Only punctuation differs"));
}

#[test]
fn check_quotes_the_students_own_line() {
    let project = course();
    let source = java("Sum", "int n =\n Integer.parseInt(\"x\");");
    project.write("java/Sum.java", format!("package lab;\n{source}"));
    project
        .run(&["check", "java"])
        .exits(1)
        .says("Cause: NumberFormatException")
        .says("Sum.java:8, `Integer.parseInt(\"x\");`");

    project.write("rust/sum.rs", rust_printing("Vec::<i64>::new()[(a + b) as usize]"));
    project
        .run(&["check", "rust"])
        .exits(1)
        .says("Cause: The program panicked (index out of bounds")
        .says("sum.rs:5, `println!");
}
