use crate::common::{Project, repository};

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string(repository().join("docs/grader.schema.json")).unwrap();
    let generated = Project::empty().run(&["generate", "schema"]).exits(0).json();
    assert!(
        generated == serde_json::from_str::<serde_json::Value>(&published).unwrap(),
        "run `cargo run -- generate schema > docs/grader.schema.json`"
    );
}

#[test]
fn completions_and_man_pages_know_the_commands_and_need_no_course() {
    let project = Project::empty();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        project.run(&["generate", "completions", shell]).exits(0).says("gradescope").says("junit");
    }
    project.run(&["generate", "completions", "csh"]).exits(2).says("bash");
    project.run(&["generate", "man"]).exits(0).says(".TH grader 1").says("Exit status");
    project.run(&["generate", "man", "--output", "man/man1"]).exits(0);
    assert!(project.read("man/man1/grader-grade.1").contains("slurm"));
}
