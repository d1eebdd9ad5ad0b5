use super::*;

#[test]
fn a_mistake_is_shown_at_its_line_with_its_fix() {
    let command = "command = [\"tools/lint\", \"{sources}\"]";
    let files = "files = [\"rules/words.txt\"]";
    for (old, new, why) in [
        (command, "command = \"lint {sources}\"", "expected a list"),
        (command, "command = []", "`command` is empty"),
        (command, "command = [\"lint {sources}\"]", "must be a word by itself"),
        (command, "command = [\"lint -q\", \"{sources}\"]", "quote each word apart"),
        (command, "command = [\"lint\", \"{sources}\", \">\", \"out\"]", "needs a shell"),
        (command, "command = [\"lint\", \"{source}\"]", "did you mean `sources`"),
        (command, "command = [\"lint\"]", "add \"{sources}\""),
        (command, "command = [\"{entry}\", \"{folder}\"]", "must be the checker's name"),
        ("language = \"shell\"", "language = \"jave\"", "did you mean `java`"),
        ("format = \"lines\"", "format = \"xml\"", "sarif, checkstyle, clippy, lines"),
        (files, "files = [\"rules/word.txt\"]", "did you mean `words.txt`"),
        (files, "files = [\"suite\"]", "an expected output"),
        (files, "files = [\"nested\"]", "where the student's sources go"),
        (files, "problems = [\"sun\"]", "did you mean `sum`"),
        (files, "deduct = 1", "add `deduct_max`"),
        (files, "deduct_max = 1", "caps `deduct`"),
        (files, "env = [\"QUIET\"]", "NAME=VALUE"),
        (files, "readable = [\".\"]", "holds the course"),
    ] {
        let project = course("");
        project.write("nested/src/a.txt", "");
        edit(&project, old, new);
        project
            .run(&["check", "class/ann"])
            .exits(2)
            .says("grader.toml:")
            .says(&format!("| {new}"))
            .says(why);
    }
}

#[test]
fn a_checker_is_for_the_problems_that_it_names_and_that_take_its_language() {
    let project =
        course("problems = [\"other\"]\n[problems.other]\nmain = \"Sum\"\nsuite = \"suite\"\n");
    project.run(&["grade", "class"]).exits(0);
    assert!(saved(&project, "ann")["style"].is_null());
    assert_eq!(project.read("results/run.json").matches("Leftover").count(), 1);
    edit(&project, "main = \"Sum\"", "main = \"Sum\"\nlanguages = [\"java\"]");
    project.run(&["grade", "class"]).exits(2).says("other takes no Shell");
    edit(&project, "problems = [\"other\"]", "");
    project.run(&["pack", "--output", "pack"]).exits(0).says("this checker never runs");
}
