//! One class with every packaging accident in it.

use crate::common::{java, java_printing, rust_printing};
use crate::packing::{files, snapshot, write_all, zip};
use crate::{assert_each, course, right, wrong};

const BROKEN: &str = "public class Draft { void f( { int x = \"open;\n";
const JUNIT: &str =
    "import org.junit.Test;\npublic class SumTest { @Test public void t() { Sum.main(null); } }";

fn adder(package: &str, operator: char) -> String {
    format!(
        "{package}public class Adder {{ public static int add(int a, int b) {{ return a {operator} b; }} }}"
    )
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn packaging_is_mended_and_noted_and_the_submissions_are_untouched() {
    let project = course("");
    let accented = format!("// café “quoted”\n{}", right());
    let utf16: Vec<u8> =
        format!("\u{FEFF}{accented}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_adder = java_printing("Sum", "Adder.add(a, b)");
    let decoys = "/* package no; public class Not { */\nclass Text { char c = '\"'; String s = \"\"\"\n} public class Nor {\"\"\"; }\n";
    let class = files![
        "backups/Sum.java" => right(),
        "backups/Sum.java~" => wrong(),
        "backups/._Sum.java" => b"\0\x05\x16\x07",
        "backups/__MACOSX/Sum.java" => b"\0\x05",
        "backups/Sum.class" => b"\xCA\xFE\xBA\xBE",
        "backups/target/debug/Sum.java" => wrong(),
        "backups/.idea/Sum.java" => wrong(),
        "backups/module-info.java" => "module sum {}",
        "bom/Sum.java" => format!("\u{FEFF}{accented}"),
        "broken-beside/Sum.java" => right(),
        "broken-beside/Draft.java" => BROKEN,
        "broken-beside/SumTest.java" => JUNIT,
        "canvas-name/Sum-1.java" => right(),
        "clean/Sum.java" => right(),
        "clean/report.pdf" => "%PDF",
        "clean/.git/HEAD" => "ref: refs/heads/main",
        "clean-package/target/Sum.java" => format!("package target;\n{}", right()),
        "copies/Sum.java" => right(),
        "copies/backup/Sum.java" => right().replace('\n', "\r\n"),
        "decoys/sum.java" => right().replace("public class", &format!("{decoys}public class")),
        "helper-renamed/Sum (2).java" => with_adder,
        "helper-renamed/more/Adder-1.java" => adder("", '+'),
        "only-main/Main.java" => java_printing("Main", "a + b"),
        "own-settings/Sum.java" => wrong(),
        "own-settings/grader.toml" => crate::common::SUM_CONFIG,
        "own-settings/suite/small.in" => "1 2\n",
        "own-settings/suite/small.out" => "-1\n",
        "package/Sum.java" => format!("package lab.one;\nimport util.*;\n{with_adder}"),
        "package/Adder.java" => adder("package util;\n", '+'),
        "rust-copy/sum (1).rs" => format!("mod add;\n{}", rust_printing("add::add(a, b)")),
        "rust-copy/Add-1.rs" => "pub fn add(a: i64, b: i64) -> i64 { a + b + include_str!(\"zero.txt\").parse::<i64>().unwrap() }",
        "rust-copy/zero.txt" => "0",
        "utf16/Sum.java" => utf16,
        "windows/Sum.java" => encoding_rs::WINDOWS_1252.encode(&accented).0,
        "wrapped/Lab 1/Lab 1/src/Sum.java" => right(),
    ];
    write_all(&project, "class", &class);
    let before = snapshot(&project.path("class"));
    assert_each(
        &project.grade("class"),
        &[
            (
                "backups",
                "right",
                "Sum.java~|._Sum.java|__MACOSX|Sum.class|target|.idea|module-info.java",
            ),
            ("bom", "right", "byte-order mark"),
            ("broken-beside", "right", "Draft.java and SumTest.java"),
            ("canvas-name", "right", "Sum-1.java was compiled as Sum.java"),
            ("clean", "right", ""),
            ("clean-package", "right", ""),
            ("copies", "right", "identical copies of Sum.java: backup/Sum.java"),
            ("decoys", "right", "sum.java was compiled as Sum.java"),
            ("helper-renamed", "right", "Sum (2).java was|more/Adder-1.java was"),
            ("only-main", "right", "the only main, in Main.java"),
            ("own-settings", "wrong", ""),
            ("package", "right", "its package lab.one|its package util"),
            ("rust-copy", "right", "as sum.rs|as add.rs"),
            ("utf16", "right", "Sum.java was saved as UTF-16"),
            ("windows", "right", "Sum.java was saved as windows-1252"),
            ("wrapped", "right", "wrapper folder Lab 1/Lab 1 was"),
        ],
    );
    assert_eq!(snapshot(&project.path("class")), before);
}

#[test]
fn doubt_withholds_the_mark_and_broken_code_does_not() {
    let project = course("");
    let class = files![
        "broken/Sum.java" => "public clas Sum { /* never closed",
        "broken-helper/Sum.java" => java_printing("Sum", "Draft.add(a, b)"),
        "broken-helper/Draft.java" => BROKEN,
        "classes-only/bin/Sum.class" => b"\xCA\xFE\xBA\xBE",
        "empty-file/Sum.java" => "",
        "helper-compiled/Sum.java" => java_printing("Sum", "Adder.add(a, b)"),
        "helper-compiled/Adder.class" => b"\xCA\xFE\xBA\xBE",
        "helper-misnamed/sum.rs" => format!("mod add;\n{}", rust_printing("add::add(a, b)")),
        "helper-misnamed/add.rs.txt" => "pub fn add(a: i64, b: i64) -> i64 { a + b }",
        "jar-only/lab.jar" => zip(&files!["Sum.java" => right()]),
        "nothing/notes.txt" => "I did not get to this.",
        "pdf-only/lab.pdf" => "%PDF",
        "two helpers/Sum.java" => java_printing("Sum", "Adder.add(a, b)"),
        "two helpers/a/Adder.java" => adder("", '+'),
        "two helpers/b/Adder.java" => adder("", '-'),
        "two-languages/Sum.java" => right(),
        "two-languages/sum.rs" => rust_printing("a - b"),
        "two-mains/First.java" => java("First", ""),
        "two-mains/Second.java" => java("Second", ""),
        "two-versions/Sum.java" => wrong(),
        "two-versions/final one/Sum.java" => right(),
        "word-only/lab.docx" => zip(&files!["Sum.java" => right()]),
        "wrong-ending/Sum.java.txt" => right(),
        "wrong-ending/Demo.java" => java("Demo", ""),
    ];
    write_all(&project, "class", &class);
    assert_each(
        &project.grade("class"),
        &[
            ("broken", "compile-error", "Sum.java:1"),
            ("broken-helper", "compile-error", "Draft.java:1"),
            ("classes-only", "needs-attention", "there is bin/Sum.class"),
            ("empty-file", "needs-attention", "with code in it"),
            ("helper-compiled", "needs-attention", "seems to need Adder.class"),
            ("helper-misnamed", "needs-attention", "seems to need add.rs.txt"),
            ("jar-only", "needs-attention", "lab.jar"),
            ("nothing", "missing", "no source file for Sum"),
            ("pdf-only", "needs-attention", "lab.pdf|grader settle pdf-only --missing sum"),
            (
                "two helpers",
                "needs-attention",
                "a/Adder.java and b/Adder.java|settle 'two helpers' --patched",
            ),
            ("two-languages", "needs-attention", "sum.rs and Sum.java"),
            ("two-mains", "needs-attention", "First.java and Second.java"),
            (
                "two-versions",
                "needs-attention",
                "Sum.java and final one/Sum.java|--main sum=Sum.java",
            ),
            ("word-only", "needs-attention", "lab.docx"),
            ("wrong-ending", "needs-attention", "Sum.java.txt"),
        ],
    );
}

#[test]
fn check_shows_a_student_the_same_notes_from_an_archive() {
    let project = course("");
    project.write("lab.zip", zip(&files!["lab/Sum-1.java" => right()]));
    project.run(&["check", "lab.zip"]).exits(0).says("Sum-1.java was compiled as Sum.java");
}
