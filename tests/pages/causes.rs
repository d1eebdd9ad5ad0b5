//! A failure group holds only students with one cause, and names it.

use crate::client::Server;
use crate::common::{Project, java, rust_printing};
use crate::{alter_record, graded, result_of};

/// Each group that has several students, as the marking page has it: their ids, and its summary.
fn groups(project: &Project) -> Vec<(String, String)> {
    let server = Server::start(project);
    let class = server.get("class", "");
    let rows = class["students"].as_array().unwrap();
    let mut groups: Vec<(String, String)> = Vec::new();
    for row in rows {
        let code = server.get("code", &format!("student={}", row["key"].as_str().unwrap()));
        let group = &code["problems"][0]["group"];
        let Some(members) = group["members"].as_array() else { continue };
        let members = rows.iter().filter(|row| members.contains(&row["key"]));
        let ids: Vec<&str> = members.map(|row| row["name"].as_str().unwrap()).collect();
        groups.push((ids.join(" "), group["summary"].as_str().unwrap().to_owned()));
    }
    groups.sort();
    groups.dedup();
    groups
}

#[track_caller]
fn assert_groups(project: &Project, expected: &[(&str, &str)]) {
    let groups = groups(project);
    assert_eq!(groups.len(), expected.len(), "{groups:#?}");
    for ((members, summary), (ids, ending)) in groups.iter().zip(expected) {
        assert!(members == ids && summary.ends_with(ending), "{groups:#?}");
    }
}

fn class_of(file: &str, programs: &[(&str, String)]) -> Project {
    let project = Project::sum("");
    for (id, program) in programs {
        project.write(&format!("class/{id}/{file}"), program);
    }
    project
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn rust_students_are_grouped_by_their_panic_or_their_compile_error() {
    let main =
        |body: &str| format!("fn main() {{\n    let n = std::env::args().count();\n{body}\n}}");
    let project = class_of(
        "sum.rs",
        &[
            ("index-a", main("let v = vec![1]; println!(\"{}\", v[n]);")),
            ("index-b", main("\nlet cells = vec![1, 2]; println!(\"{}\", cells[n + 7]);")),
            ("none", main("println!(\"{}\", Vec::<u8>::new().get(n).unwrap());")),
            ("parse", main("println!(\"{}\", format!(\"x{n}\").parse::<u8>().unwrap());")),
            ("zero", main("println!(\"{}\", 1 / (n - 1));")),
            ("name-a", main("println!(\"{}\", total);")),
            ("name-b", main("\nlet _ = n + sum;")),
            ("type", main("let _: String = n;")),
        ],
    );
    project.write("class/right/sum.rs", rust_printing("a + b")).grade("class");
    assert_groups(
        &project,
        &[
            ("index-a index-b", "index out of bounds: the len is … but the index is …"),
            ("name-a name-b", "does not compile: cannot find value `…` in this scope"),
        ],
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn java_students_are_grouped_by_their_exception_or_their_compile_error() {
    let programs = [
        ("import-a", "Deque<Integer> d;"),
        ("import-b", "int n; Deque<String> words;"),
        ("index-a", "int[] a = new int[1]; a[3] = 1;"),
        ("index-b", "int[] cells = new int[2];\ncells[-1] = 1;"),
        ("own-a", "throw new IllegalStateException(\"not written yet\");"),
        ("own-b", "throw new IllegalStateException(\"the grid is empty\");"),
        ("semicolon-a", "int x = 1"),
        ("semicolon-b", "\nint total = 2"),
        ("status-a", "System.exit(1);"),
        ("status-b", "System.exit(3);"),
        ("unset-a", "int x; x++;"),
        ("unset-b", "int total; total++;"),
        ("variable", "missing = 1;"),
    ];
    let class = |body| {
        format!("public class Sum {{ public static void main(String[] args) {{ {body} }} }}")
    };
    let project = class_of("Sum.java", &programs.map(|(id, body)| (id, class(body))));
    project.write("class/right/Sum.java", crate::common::java_printing("Sum", "a + b"));
    project.grade("class");
    assert_groups(
        &project,
        &[
            ("import-a import-b", "cannot find symbol: class Deque"),
            ("index-a index-b", "Exception (Index … out of bounds for length …)"),
            ("semicolon-a semicolon-b", "does not compile: ';' expected"),
            ("unset-a unset-b", "variable … might not have been initialized"),
        ],
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn c_students_are_grouped_by_what_ended_them() {
    let main = |body: &str| format!("#include <stdio.h>\nint main(int n, char **v) {{\n{body}\n}}");
    let project = class_of(
        "sum.c",
        &[
            ("null-a", main("return *v[n];")),
            ("null-b", main("\nprintf(\"%d\", v[n][0]); return 0;")),
            ("right", main("int a, b; if (scanf(\"%d %d\", &a, &b)) printf(\"%d\\n\", a + b);")),
            ("zero", main("return 7 / (n - 1);")),
        ],
    );
    project.grade("class");
    assert_groups(&project, &[("null-a null-b", "null pointer")]);
}

#[test]
fn a_loop_and_a_wait_are_two_causes_and_work_not_handed_in_comes_last() {
    let project = graded();
    alter_record(&project, |students| {
        for (id, message) in [("quillon", "It looped."), ("subtracts", "It sat idle.")] {
            for case in result_of(students, id)["cases"].as_array_mut().unwrap() {
                case["verdict"] = "time-limit".into();
                case["failure"] =
                    serde_json::json!({ "message": message, "stderr": "", "hints": [] });
            }
        }
        for id in ["right", "right-copy"] {
            let result = result_of(students, id);
            (result["status"], result["cases"]) = ("missing".into(), serde_json::json!([]));
        }
    });
    assert_groups(&project, &[]);
    project.run(&["report"]).exits(0);
    let page = project.read("results/report.html");
    let groups = page.split_once(r#" id="groups">"#).unwrap().1;
    crate::assert_in_order(groups, &["does not compile: illegal start of", "not handed in"]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_withheld_student_can_have_identical_code() {
    let project = Project::sum("");
    let [one, other, third] =
        ["1", "2", "3"].map(|it| java("Sum", &format!("System.out.println({it});")));
    for (path, source) in [
        ("graded/Sum.java", &one),
        ("copied/a/Sum.java", &one),
        ("copied/b/Sum.java", &other),
        ("twin-1/a/Sum.java", &other),
        ("twin-1/b/Sum.java", &third),
        ("twin-2/x/Sum.java", &third),
        ("twin-2/y/Sum.java", &other),
    ] {
        project.write(&format!("class/{path}"), source);
    }
    let results = project.grade("class");
    assert_eq!(
        crate::common::student(&results, "copied")["problems"][0]["status"],
        "needs-attention"
    );
    let page = project.read("results/report.html");
    let copies =
        page.split_once(r#" id="identical">"#).unwrap().1.split_once("</section>").unwrap().0;
    crate::assert_in_order(copies, &["copied, graded", "twin-1, twin-2"]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn one_panic_is_one_thing_to_fix_whatever_its_values_and_another_line_is_another() {
    let indexes = "[0][a.unsigned_abs() as usize + 1]";
    let on_two_lines = format!("if a < 0 {{ {indexes} }} else {{\n{indexes} + b }}");
    let programs = [("one", indexes), ("two", &on_two_lines)];
    let project = class_of("sum.rs", &programs.map(|(id, it)| (id, rust_printing(it))));
    project.write("class/right/sum.rs", rust_printing("a + b")).grade("class");
    for (id, causes) in [("one", 1), ("two", 2)] {
        let text = project.read(&format!("results/feedback/{id}.txt"));
        assert_eq!(text.matches("(cost ").count(), causes, "{text}");
    }
}
