use crate::{alter_record, graded};

#[test]
fn each_language_gets_a_tree_for_each_tool() {
    let project = graded();
    let ran = project.run(&["similarity", "--output", "trees"]).exits(0);
    ran.says("java sources of 4 students").says("-l rust trees/jplag/rust");
    let source = project.read("class/subtracts/Sum.java");
    assert_eq!(project.read("trees/jplag/java/subtracts/Sum.java"), source);
    assert_eq!(project.read("trees/dolos/java/subtracts.java"), source);
    let index = "filename,full_name\nright.rs,right\nright-copy.rs,right-copy\n";
    assert_eq!(project.read("trees/dolos/rust/info.csv"), index);
}

#[test]
fn writing_again_drops_those_who_left_and_keeps_the_tools_reports() {
    let project = graded();
    project.run(&["similarity", "--output", "trees"]).exits(0);
    project.write("trees/results.jplag", "kept");
    alter_record(&project, |students| students.retain(|each| each["identity"]["id"] != "broken"));
    project.run(&["similarity", "--output", "trees", "--problem", "sum"]).exits(0);
    assert!(!project.path("trees/jplag/java/broken").exists());
    assert!(project.path("trees/jplag/java/subtracts/Sum.java").exists());
    assert_eq!(project.read("trees/results.jplag"), "kept");
}

#[test]
fn what_it_did_not_make_is_left_alone() {
    let project = graded();
    project.write("mine/jplag/java/notes.txt", "mine");
    for output in ["mine", "class", "grader.toml"] {
        project.run(&["similarity", "--output", output]).exits(2).says("did not make it");
    }
    assert_eq!(project.read("mine/jplag/java/notes.txt"), "mine");
    project.run(&["similarity", "--output", "new", "--problem", "som"]).exits(2).says("no problem");
    assert!(!project.path("new").exists());
}
