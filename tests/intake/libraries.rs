//! Libraries that a course supplies, and input and output through files.

use std::fs;
use std::process::Command;

use crate::common::{Project, java, java_printing, repository, student};
use crate::packing::{files, write_all, zip};
use crate::{assert_class, assert_each, course};

/// A jar of one class, `tools.NAME`, whose `of(a, b)` gives `expression`.
fn jar(project: &Project, name: &str, expression: &str) -> Vec<u8> {
    let source = format!("building/{name}.java");
    project.write(&source, library(name, expression));
    let mut javac = Command::new("javac");
    assert!(
        javac
            .args(["-d", "building", &source])
            .current_dir(project.root())
            .status()
            .unwrap()
            .success()
    );
    let class = format!("tools/{name}.class");
    zip(&files![class => fs::read(project.path("building").join(&class)).unwrap()])
}

fn library(name: &str, expression: &str) -> String {
    format!(
        "package tools;\npublic class {name} {{ public static int of(int a, int b) {{ return {expression}; }} }}"
    )
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_supplied_jar_is_never_displaced_and_a_students_other_jar_is_used() {
    let project = course("libraries = [\"tools.jar\"]\n");
    project.write("tools.jar", jar(&project, "Adder", "a + b"));
    let using = |name: &str| {
        format!("import tools.*;\n{}", java_printing("Sum", &format!("{name}.of(a, b)")))
    };
    let class = files![
        "other-jar/Sum.java" => using("Own"),
        "other-jar/lib/own.jar" => jar(&project, "Own", "a + b"),
        "own-jar/Sum.java" => using("Adder"),
        "own-jar/lib/tools.jar" => zip(&files!["tools/Adder.class" => "not a class"]),
        "own-source/Sum.java" => using("Adder"),
        "own-source/tools/Adder.java" => library("Adder", "a - b"),
        "plain/Sum.java" => using("Adder"),
    ];
    write_all(&project, "class", &class);
    assert_each(
        &project.grade("class"),
        &[
            ("other-jar", "right", ""),
            ("own-jar", "right", "in place of lib/tools.jar"),
            ("own-source", "right", "in place of tools/Adder.java"),
            ("plain", "right", ""),
        ],
    );
}

#[test]
fn input_and_output_may_be_named_files() {
    let project =
        course("input_file = \"numbers.txt\"\nargs = [\"{input}\"]\noutput_file = \"total.txt\"\n");
    let program = |input: &str, output: &str| {
        java(
            "Sum",
            &format!(
                "Scanner in = new Scanner(new File({input}));\n\
             try (PrintWriter out = new PrintWriter({output})) {{ out.println(in.nextInt() + in.nextInt()); }}"
            ),
        )
    };
    let class = files![
        "argument/Sum.java" => program("args[0]", "\"total.txt\""),
        "named/Sum.java" => program("\"numbers.txt\"", "\"total.txt\""),
        "named/numbers.txt" => "40 2",
        "prints/Sum.java" => program("args[0]", "System.out"),
        "prints/total.txt" => "3\n",
    ];
    write_all(&project, "class", &class);
    assert_class(
        &project.grade("class"),
        &[("argument", "right"), ("named", "right"), ("prints", "wrong")],
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_zipped_drjava_project_gets_full_marks_from_a_sakai_download() {
    let solution = repository().join("reference/solutions/brock/right/NestedLoops.java");
    let solution = fs::read_to_string(solution).unwrap();
    let main = "public static void main(String[] args) {";
    assert!(solution.contains(main));
    let in_constructor = format!("{main} new NestedLoops(); }}\n\n    public NestedLoops() {{");
    let source = format!("package Assign_1;\n\n{}", solution.replace(main, &in_constructor));
    let handed_in = zip(&files![
        "Assign_1/NestedLoops.java" => source.replace('\n', "\r\n"),
        "Assign_1/NestedLoops.java~" => "package Assign_1; unfinished",
        "Assign_1/NestedLoops.class" => b"\xCA\xFE\xBA\xBE",
        "Assign_1/Assign_1.drjava" => "<?xml version=\"1.0\"?>",
        "Assign_1/BasicIO.jar" => zip(&files!["BasicIO/ASCIIDataFile.class" => "opens a dialog"]),
        "Assign_1/output.pdf" => "%PDF",
        "__MACOSX/Assign_1/._NestedLoops.java" => b"\0\x05\x16\x07",
    ]);
    let project = Project::empty();
    let download = files![
        "Assignment 1/Example, Student(ex19ab)/timestamp.txt" => "2020-01-31T20:58:07Z",
        "Assignment 1/Example, Student(ex19ab)/Submission attachment(s)/Assign_1.zip" => handed_in,
    ];
    project.write("download.zip", zip(&download));
    let config = repository().join("grader.toml");
    let args = ["grade", "download.zip", "--assignment", "brock", "--json", "--config"];
    let results = project.run(&[&args[..], &[config.to_str().unwrap()]].concat()).exits(0).json();
    assert_each(&results, &[("ex19ab", "right", "in place of Assign_1/BasicIO.jar")]);
    assert_eq!(student(&results, "ex19ab")["automatic"], 100.0);
}
