//! Paths that a student's machine allows and the grader's does not.

use crate::packing::{files, write_all, zip};
use crate::{assert_each, course, right};

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn no_path_is_a_grader_fault() {
    let project = course("");
    let long = "é".repeat(140);
    let beside = |others: &[&str]| {
        let others = others.iter().map(|path| (path.to_string(), b"class Draft {}".to_vec()));
        zip(&others.chain(files!["Sum.java" => right()]).collect())
    };
    let class = files![
        "case.zip" => beside(&["Draft.java", "draft.java", "aux.java", "what?/Draft.java"]),
        "clash.zip" => beside(&["old.java", "old.java/Draft.java"]),
        "long-file.zip" => beside(&[&format!("{long}.java")]),
        "long-folder.zip" => beside(&[&format!("{long}/Draft.java")]),
        "used-class.zip" => zip(&files!["Sum.java" => format!("{} class {long} {{}}", right())]),
        "used-folder.zip" => zip(&files![format!("{long}/Sum.java") => right(), "notes.txt" => ""]),
        "used-package.zip" => zip(&files![format!("{long}/Sum.java") => format!("package {long}; {}", right())]),
    ];
    write_all(&project, "class", &class);
    let results = project.grade("class");
    let too_long = "cannot use the name|too long|--patched";
    assert_each(
        &results,
        &[
            ("case", "right", "Draft.java"),
            ("clash", "right", "old.java"),
            ("long-file", "right", "éé"),
            ("long-folder", "right", "Draft.java"),
            ("used-class", "needs-attention", too_long),
            ("used-folder", "right", ""),
            ("used-package", "needs-attention", too_long),
        ],
    );
    let plain = ["check", "class/used-class.zip", "--fresh-jvm"];
    project.run(&plain).says("cannot use the name").never_says("settle");
    // Markers and the similarity tools still get every source.
    project.run(&["similarity", "--output", "trees"]).exits(0);
    let count = |id: &str| {
        let files = walkdir::WalkDir::new(project.path("trees/jplag/java").join(id)).into_iter();
        files.filter(|entry| entry.as_ref().unwrap().file_type().is_file()).count()
    };
    assert_eq!(["case", "clash", "long-file", "used-folder"].map(count), [5, 3, 2, 1]);
}
