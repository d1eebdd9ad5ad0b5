use crate::common::{Project, java, student};

#[test]
fn a_folders_contents_are_in_every_tests_working_folder() {
    let project = Project::sum("files = [\"data\"]\n");
    project.write("data/tables/zero.txt", "0\n");
    let body =
        "Scanner in = new Scanner(System.in), table = new Scanner(new File(\"tables/zero.txt\"));
        System.out.println(in.nextInt() + in.nextInt() + table.nextInt());";
    project.write("class/ada/Sum.java", java("Sum", body));
    assert_eq!(student(&project.grade("class"), "ada")["problems"][0]["passed"], 4);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_folder_that_is_kept_for_git_arrives_empty_in_a_warm_and_a_fresh_jvm() {
    let project = Project::sum("files = [\"data\"]\n");
    project.write("data/out/.gitkeep", "");
    // Only an empty folder can be deleted, and each test must find it again.
    let body = "Scanner in = new Scanner(System.in); File out = new File(\"out\");
        if (out.isDirectory() && out.delete()) System.out.println(in.nextInt() + in.nextInt());";
    project.write("class/ada/Sum.java", java("Sum", body));
    let body = "Scanner in = new Scanner(System.in); File file = new File(\"out/sum.txt\");
        if (file.createNewFile() && !new File(\"out/.keep\").exists())
            System.out.println(in.nextInt() + in.nextInt());";
    project.write("class/bo/Sum.java", java("Sum", body));
    for flags in [&[][..], &["--fresh-jvm"]] {
        let results = project.run(&[&["grade", "class", "--json"], flags].concat()).json();
        let passed = ["ada", "bo"].map(|id| student(&results, id)["problems"][0]["passed"].clone());
        assert_eq!(passed, [4, 4]);
    }
}

#[test]
fn a_file_that_was_not_written_gets_a_hint_only_about_its_name() {
    let project = Project::empty();
    project.write("grader.toml", "[problems.p]\nsuite = \"suite\"\n");
    project.write("suite/a.in", "").write("suite/a.outputs/empty.txt", "");
    project.write("suite/b.in", "").write("suite/b.outputs/out.txt", "1\n");
    project.write("class/ada/main.rs", r#"fn main() { std::fs::write("Out.txt", "1").unwrap() }"#);
    let results = project.grade("class");
    let cases = &student(&results, "ada")["problems"][0]["cases"];
    assert!(cases[0]["hints"][0].is_null(), "{cases}");
    assert_eq!(cases[1]["hints"][0]["kind"], "file-name");
}

#[test]
fn only_what_a_program_does_to_a_data_file_earns_credit() {
    let project = Project::empty();
    let settings = "files = [\"data\"]\npartial_credit = true\necho_input = true\n";
    project.write("grader.toml", format!("[problems.p]\nsuite = \"suite\"\n{settings}"));
    project.write("data/log", "1\n2\n3\n").write("data/kept", "x\n");
    for (name, added) in [("half", "4\n0\n"), ("none", "")] {
        project
            .write(&format!("suite/{name}.in"), added)
            .write(&format!("suite/{name}.out"), added)
            .write(&format!("suite/{name}.outputs/log"), "1\n2\n3\n4\n5\n")
            .write(&format!("suite/{name}.outputs/kept"), "x\n");
    }
    let appends = r#"fn main() {
        let added = std::io::read_to_string(std::io::stdin()).unwrap();
        std::fs::write("log", std::fs::read_to_string("log").unwrap() + &added).unwrap();
    }"#;
    project.write("class/ada/main.rs", appends);
    // Half of one test: the echo, the file that is kept and the log's old lines count for nothing.
    assert_eq!(student(&project.grade("class"), "ada")["problems"][0]["marks"], 25);
}
