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
