//! `forbid`, `require` and `rule_deduction`.

use serde_json::{Value, json};

use crate::common::*;

/// A right `Sum`, with `lead` as line 1, `body` as line 5 and `members` as line 8.
fn sum(lead: &str, body: &str, members: &str) -> String {
    format!(
        "{lead}
public class Sum {{
    public static void main(String[] args) {{
        var in = new java.util.Scanner(System.in); int[] v = {{in.nextInt(), in.nextInt()}};
        {body}
        System.out.println(v[0] + v[1]);
    }}
    {members}
}}
"
    )
}

/// As `RULE LINE LINE; RULE`.
fn broken(student: &Value) -> String {
    let rules = student["problems"][0]["broken_rules"].as_array().into_iter().flatten();
    let in_short = |rule: &Value| {
        let lines =
            rule["uses"].as_array().into_iter().flatten().map(|it| format!(" {}", it["line"]));
        rule["text"].as_str().unwrap().to_owned() + &lines.collect::<String>()
    };
    rules.map(in_short).collect::<Vec<_>>().join("; ")
}

#[test]
fn java_is_judged_by_what_it_calls_and_not_by_what_it_says() {
    let project = Project::sum(
        r#"forbid = ["java.util.Arrays.sort", "ArrayList", "java.util.stream.*", "reverse",
                     "StringBuilder", "Iterator", "break", "Integer#valueOf", "hashCode", "Stack",
                     "replaceAll"]
           [languages.java]
           release = 8
        "#,
    );
    let class = [
        ("plain", "import java.util.*;", "Arrays.sort(v);", "", "java.util.Arrays.sort 5"),
        (
            "imported",
            "import static java.util.Arrays.*;",
            "sort(v);",
            "",
            "java.util.Arrays.sort 5",
        ),
        ("escaped", "", r"java.util.Arrays.\u0073ort(v);", "", "java.util.Arrays.sort 5"),
        (
            "value",
            "",
            "java.util.function.Consumer<int[]> s = java.util.Arrays::sort;",
            "",
            "java.util.Arrays.sort 5",
        ),
        ("inner", "", "", "static class L extends java.util.ArrayList<Long> {}", "ArrayList 8"),
        ("stream", "", "java.util.Arrays.stream(v).sum();", "", "java.util.stream.* 5"),
        ("argument", "", "", "java.util.List<java.util.Stack<Long>> stacks;", "Stack 8"),
        (
            "inherited",
            "interface L extends java.util.List<Long> {}",
            "",
            "void f(L l) { l.replaceAll(null); }",
            "replaceAll 8",
        ),
        (
            "defaulted",
            "interface R { default void reverse() {} } class T extends Thread implements R {}",
            "new T().reverse();",
            "",
            "",
        ),
        (
            "boxed",
            "",
            "Integer n = v[0]; switch (String.valueOf(n)) { case \"a\": }",
            "public int hashCode() { return 1; }",
            "",
        ),
        ("keyword", "", "for (;;) break;", "", "break 5"),
        ("said", "import java.util.ArrayList; // Arrays.sort(v)", "String s = \"break\";", "", ""),
        (
            "own",
            "",
            "reverse(v); new ArrayList();",
            "static void reverse(int[] v) {} static class ArrayList {}",
            "",
        ),
        (
            "javac",
            "",
            "for (Object o : java.util.Arrays.asList(1)) { String s = o.toString() + v[0]; }",
            "String next(java.util.Scanner in) { return in.next(); }",
            "",
        ),
    ];
    for (id, lead, body, members, _) in class {
        let source = sum(lead, body, members).replace("var in", "java.util.Scanner in");
        project.write(&format!("class/{id}/Sum.java"), source.replace('\n', "\r\n"));
    }
    let results = project.grade("class");
    for (id, .., expected) in class {
        let student = student(&results, id);
        assert_eq!((id, &*broken(student), &student["automatic"]), (id, expected, &json!(10)));
        let flags = student["flags"].as_array().unwrap();
        assert_eq!(flags.iter().any(|flag| flag["kind"] == "rule"), !expected.is_empty(), "{id}");
    }
}

#[test]
fn check_shows_a_broken_rule_with_its_line_and_a_deduction_costs_marks() {
    let rules = "forbid = [\"java.util.Arrays.sort\"]\nrequire = [\"add\"]\n";
    let project = Project::sum(rules);
    project.write("work/Sum.java", sum("", "java.util.Arrays.sort(v);", ""));
    let ran = project.run(&["check", "work"]).exits(0).says("breaks 2 rules; 10 of 10 marks");
    let ran = ran.says("uses `java.util.Arrays.sort`, which is forbidden, at Sum.java:5.");
    ran.says("does not use `add`, which is required").never_says("tokens");

    for (deduction, marks) in [(3.0, 4), (7.5, 0)] {
        project.write("grader.toml", format!("{SUM_CONFIG}{rules}rule_deduction = {deduction}"));
        let results = project.run(&["check", "work", "--json"]).exits(1).json();
        let student = &results["students"][0];
        assert_eq!(
            [&student["automatic"], &student["problems"][0]["deducted"]],
            [marks, 10 - marks]
        );
        assert_eq!(student["flags"][0]["kind"], "rule");
    }
    project.run(&["check", "work", "--junit", "report.xml"]).exits(1);
    assert!(project.read("report.xml").contains("name=\"(rules and style)\""));
    project.run(&["check", "work", "--case", "big"]).exits(0).says("2.5 of 2.5 marks");

    let rules = rules.replace("\"add\"", "\"add\", \"Override\"");
    project.write("grader.toml", format!("{SUM_CONFIG}{rules}"));
    let members = "static void add() {} @Override public int hashCode() { return 1; }";
    project.write("work/Sum.java", sum("", "", members));
    project.run(&["check", "work"]).exits(0).says("10 of 10 marks").never_says("rule");
}

#[test]
fn other_languages_go_by_tokens_and_say_so() {
    let project = Project::sum("forbid = [\"unsafe\", \".sort(\"]\n");
    let tests = "#[cfg(test)]\nmod tests {\n    fn f(v: &mut [u8]) { v.sort() }\n}";
    let source = format!("// unsafe, and v.sort()\n{tests}\n{}", rust_printing("unsafe { a + b }"));
    let line = source.lines().position(|line| line.contains("unsafe {")).unwrap() + 1;
    project.write("work/sum.rs", source);
    let ran = project.run(&["check", "work"]).exits(0).says("breaks 1 rule");
    ran.says(&format!("at sum.rs:{line} (going by the source's tokens)"));
}

#[test]
fn provided_code_breaks_no_rule_for_a_student() {
    let project = Project::sum("provided = [\"driver\"]\nforbid = [\"Arrays.sort\"]\n");
    project.write("driver/Sum.java", sum("", "java.util.Arrays.sort(v); Work.on(v);", ""));
    let work = |body: &str| format!("class Work {{\n static void on(int[] v) {{ {body} }} }}");
    project.write("class/kept/Work.java", work(""));
    project.write("class/broke/src/work (2).java", work("java.util.Arrays.sort(v);"));
    let results = project.grade("class");
    assert_eq!(broken(student(&results, "kept")), "");
    let uses = &student(&results, "broke")["problems"][0]["broken_rules"][0]["uses"];
    assert_eq!(*uses, json!([{ "file": "src/work (2).java", "line": 2 }]));
}

#[test]
fn a_deduction_is_explained_and_waits_for_a_rule_that_was_never_checked() {
    let settings = |rules: &str| format!("{SUM_CONFIG}rule_deduction = 3\nforbid = [{rules}]");
    let project = Project::sum("");
    project.write("grader.toml", settings("\"sort\""));
    project.write("class/ann/Sum.java", sum("", "java.util.Arrays.sort(v);", ""));
    assert_eq!(student(&project.grade("class"), "ann")["total"], 7);
    let feedback = project.read("results/feedback/ann.html");
    assert!(feedback.contains("less 3 for 1 broken rule") && feedback.contains("at Sum.java:5"));
    assert!(project.read("results/report.html").contains("broken rule"));

    let total_with = |rules: &str| {
        project.write("grader.toml", settings(rules));
        student(&project.run(&["report", "--json"]).json(), "ann")["total"].clone()
    };
    assert_eq!(total_with("\"sort\", \"Scanner\""), Value::Null);
    assert!(project.read("results/feedback/ann.txt").contains("checks have changed"));
    project.run(&["report"]).says("today's rules").never_says("grader-fault");
    assert_eq!(total_with(""), 10);
    project.write("grader.toml", settings("\"sort\", \"Scanner\""));
    assert_eq!(student(&project.grade("class"), "ann")["total"], 4);
}

#[test]
fn a_mistaken_rule_is_refused_at_its_line() {
    for (settings, cause) in [
        ("forbid = [\" \"]", "a rule is empty"),
        ("require = [\"/**\"]", "`/**` is a comment in Java"),
        ("forbid = [\"sort\"]\nrequire = [\"sort\"]", "`sort` is forbidden too"),
    ] {
        let project = Project::sum(settings);
        project.write("work/Sum.java", "");
        project.run(&["check", "work"]).exits(2).says("grader.toml").says(cause);
    }
}
