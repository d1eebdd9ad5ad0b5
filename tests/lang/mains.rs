//! Compact source files, and every form of `main` that the launcher of Java 25 takes.

use crate::common::{Project, verdicts};
use crate::support::{assert_has, assert_same, counter, grade, jdk_release, problem};

/// Stands for `ADD` in a source.
const ADD: &str = "var in = new java.util.Scanner(System.in); \
                   System.out.println(in.nextInt() + in.nextInt());";

/// An id, the file's name, and its source.
const NEWER: [(&str, &str, &str); 14] = [
    (
        "compact",
        "Sum.java",
        "record Pair(int a, int b) {}
         void main() {
             var words = List.of(IO.readln(\"\").split(\" \"));
             var pair = new Pair(Integer.parseInt(words.get(0)), Integer.parseInt(words.get(1)));
             IO.println(pair.a() + pair.b() + new Node().value);
         }
         public class Node { int value = Sign.NONE.ordinal(); } enum Sign { NONE }",
    ),
    ("module", "Sum.java", "import module java.sql; static void main(String... a) { ADD }"),
    ("odd-name", "2sum.java", "int runs; void main() { if (runs++ == 0) { ADD } }"),
    ("copy", "Sum (1).java", "class Sum {} public void main(String[] a) { ADD }"),
    ("instance", "Sum.java", "public class Sum { public void main(String[] a) { ADD } }"),
    ("other-name", "Adder.java", "class Adder { protected void main() { ADD } }"),
    ("not-public", "Sum.java", "class Sum { static void main(String[] a) { ADD } }"),
    ("enum", "Sum.java", "enum Sum { ONE; static void main() { ADD } }"),
    ("interface", "Sum.java", "interface Sum { static void main() { ADD } }"),
    ("record", "Sum.java", "record Sum() { void main() { ADD } }"),
    (
        "inherited",
        "Sum.java",
        "abstract class Base { abstract void add(); void main() { add(); } }
         class Sum extends Base { void add() { ADD } }",
    ),
    (
        "default",
        "Sum.java",
        "interface Adds { default void main() { ADD } } class Sum implements Adds {}",
    ),
    (
        "arguments-first",
        "Sum.java",
        "class Base { void main(String[] a) { ADD } } class Sum extends Base { static void main() {} }",
    ),
    (
        "private-passed-over",
        "Sum.java",
        "class Sum { private static void main(String[] a) {} void main() { ADD } }",
    ),
];

const CLASSIC: [(&str, &str, &str); 2] = [
    ("varargs", "Sum.java", "interface Sum { static void main(String... a) { ADD } }"),
    (
        "driven",
        "Work.java",
        "class Game { void main() { ADD } }
         class Work { public static void main(String[] a) { new Game().main(); } }",
    ),
];

/// No launcher starts these.
const REFUSED: [(&str, &str, &str); 2] = [
    ("abstract", "Sum.java", "abstract class Sum { void main() { ADD } }"),
    ("no-constructor", "Sum.java", "class Sum { Sum(int n) {} void main() { ADD } }"),
];

fn class_of(students: &[(&str, &str, &str)]) -> Project {
    let project = Project::empty();
    project
        .write("grader.toml", "[problems.sum]\nmain = \"Sum\"\nsuite = \"s\"\ntime_limit = 10\n");
    // A reader that outlived its test would give the second test the first one's spare line.
    project.write("s/a.in", "1 2\n0 0\n").write("s/a.out", "3\n");
    project.write("s/b.in", "3 4\n").write("s/b.out", "7\n");
    for (id, file, source) in students {
        project.write(&format!("class/{id}/{file}"), source.replace("ADD", ADD));
    }
    project
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn a_newer_main_runs_on_java_25_and_needs_attention_before_it() {
    let comments = [("comments", "Sum.java", "// void main() {}")];
    let results = grade(&class_of(&[&NEWER[..], &CLASSIC, &comments].concat()), &[]);
    assert_eq!(problem(&results, "comments")["status"], "needs-attention");
    let release = jdk_release();
    for (id, ..) in NEWER {
        let problem = problem(&results, id);
        if release >= 25 {
            assert_eq!(verdicts(problem), ["passed"; 2], "{id}: {problem:#}");
        } else {
            assert_eq!(problem["status"], "needs-attention", "{id}: {problem:#}");
            // Java 11 stops at the record.
            assert_has(&problem["message"], if id == "record" { "needs" } else { "needs Java 25" });
        }
    }
    for (id, ..) in CLASSIC {
        assert_eq!(verdicts(problem(&results, id)), ["passed"; 2], "{id}");
    }
    assert_eq!(counter(&results, "fresh_jvms"), 0);
}

#[test]
#[ignore = "needs JDK 25"]
fn the_warm_jvm_chooses_the_main_that_the_launcher_does() {
    if jdk_release() < 25 {
        return eprintln!("skipped: this JDK has only one form of main");
    }
    let throwing = [
        ("throws", "Sum.java", "void main() { IO.readln(); IO.readln().length(); }"),
        ("field-throws", "Sum.java", "int n = 1 / \"\".length(); void main() {}"),
    ];
    let project = class_of(&[&NEWER[..], &REFUSED, &throwing].concat());
    let fast = grade(&project, &[]);
    // So small a heap sends every test to a fresh JVM, without a `javac` for each program.
    project.write("grader.toml", project.read("grader.toml") + "memory_limit = 24\n");
    let fresh = grade(&project, &[]);
    assert_eq!(counter(&fresh, "warm_jvms"), 0);
    assert_same(&fast, &fresh);
    let plain = project.run(&["check", "class/compact", "--json", "--fresh-jvm"]).json();
    assert_eq!(plain["students"][0]["problems"][0]["passed"], 2);
    for (id, ..) in REFUSED {
        assert_ne!(problem(&fresh, id)["passed"], 2, "{id}");
    }
}
