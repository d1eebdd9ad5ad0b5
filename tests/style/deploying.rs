use super::*;

#[test]
fn a_pack_runs_the_same_checker_and_keeps_the_rubric_back() {
    let project = course("rubric = { Leftover = \"secret-item\" }\ndeduct = 0.5\ndeduct_max = 2\n");
    project.run(&["pack", "--output", "pack"]).exits(0).never_says("warning");
    let settings = project.read("pack/grader.toml");
    assert!(
        settings.contains("deduct = 0.5\ndeduct_max = 2\n") && !settings.contains("secret"),
        "{settings}"
    );
    project.run(&["grade", "class"]).exits(0);
    let own = saved(&project, "ann")["style"].clone();
    for folder in ["results", "tools", "rules"] {
        std::fs::remove_dir_all(project.path(folder)).unwrap();
    }
    project.run(&["grade", "class", "--config", "pack/grader.toml"]).exits(0);
    assert_eq!(findings_of(&project, "ann"), ["Sum.sh:3 Leftover"]);
    assert_eq!(saved(&project, "ann")["style"], own);
}

#[test]
#[cfg(target_os = "linux")]
fn an_autograder_holds_the_checkers_files_and_installs_it() {
    let project = course("");
    edit(&project, "tools/lint", "lint");
    // Any small program will do for the binary.
    let build = ["gradescope", "--output", "out.zip", "--binary", "/bin/true"];
    project.run(&build).exits(0).says("set `gradescope_packages` in [style.lint]");
    edit(&project, "format = \"lines\"", "format = \"lines\"\ngradescope_packages = [\"liblint\"]");
    project.run(&build).exits(0).never_says("[style.lint]");
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(project.path("out.zip")).unwrap()).unwrap();
    let mut text = |name| std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
    assert!(text("settings.sh").contains("packages=(liblint)"));
    assert!(text("course/grader.toml").contains("[style.lint]"));
    assert_eq!(text("course/style/lint/words.txt"), "TODO\n");
}

#[test]
fn shards_carry_findings_and_must_agree_on_the_checkers() {
    let project = course("");
    let shard = |share| project.run(&["grade", "class", "--shard", share]).exits(0);
    shard("1/2");
    project.write("rules/words.txt", "FIXME\n");
    shard("2/2");
    project.run(&["merge"]).exits(2).says("for the style checkers");
    project.write("rules/words.txt", "TODO\n");
    shard("2/2");
    project.run(&["merge"]).exits(0);
    assert_eq!(findings_of(&project, "ann"), ["Sum.sh:3 Leftover"]);
}
