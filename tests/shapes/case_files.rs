//! A case's arguments, files, exit status and standard error: judged, shown, written and packed.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Project, java, rust_printing, student, verdicts};

const CONFIG: &str = "[problems.copy]\nsuite = \"suite\"\nmarks = 10\nfiles = [\"data\"]\n";
const BINARY: &[u8] = b"\x89\xFF\r\n\x00\xE9 \n";

/// `copy FROM TO…` copies a file, and prints its size. Without two arguments it exits 2.
const COPY: &str = r#"use std::{fs, path::Path, process::exit};
fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args.len() < 2 {
        println!("{}", "long ".repeat(4000).trim_end());
        eprintln!("{}usage: copy FROM TO", "no\n".repeat(12000));
        exit(2);
    }
    let bytes = fs::read(&args[0]).unwrap();
    for to in &args[1..] {
        fs::create_dir_all(Path::new(to).parent().unwrap()).unwrap();
        fs::write(to, &bytes).unwrap();
    }
    println!("{}", bytes.len());
}
"#;

/// What is given to the cases `binary`, `own`, `secret`, `shared` and `usage`.
fn without_answers(settings: &str) -> Project {
    let project = Project::empty();
    let hidden = "[problems.copy.cases.secret]\nhidden = true\n";
    project
        .write("grader.toml", format!("{CONFIG}check_stderr = true\n{settings}{hidden}"))
        .write("data/poem.txt", "roses\n")
        .write("suite/binary.args", "a.dat b.dat")
        .write("suite/binary.files/a.dat", BINARY)
        .write("suite/own.args", "poem.txt 'my copy.txt' deep/er/copy.out\n")
        .write("suite/own.files/poem.txt", "violets\n")
        .write("suite/own.files/not-a-case.in", "")
        .write("suite/secret.args", "zebra.txt quagga.txt\n")
        .write("suite/secret.files/zebra.txt", "okapi\n")
        .write("suite/shared.args", "\u{FEFF}poem.txt $HOME\r\n")
        .write("suite/usage.args", "");
    project
}

fn course() -> Project {
    let project = without_answers("");
    project
        .write("suite/binary.outputs/b.dat", BINARY)
        .write("suite/own.out", "8\n")
        .write("suite/own.outputs/my copy.txt", "violets\r\n")
        .write("suite/own.outputs/deep/er/copy.out", "violets")
        .write("suite/own.outputs/.DS_Store", "")
        .write("suite/secret.outputs/quagga.txt", "okapi\n")
        .write("suite/shared.outputs/$HOME", "roses\n")
        .write("suite/usage.out", "long ".repeat(4000))
        .write("suite/usage.rc", "2\r\n")
        .write("suite/usage.err", "no\n".repeat(12000) + "usage: copy FROM TO\n");
    project
}

fn case<'a>(results: &'a Value, id: &str, name: &str) -> &'a Value {
    let mut cases = student(results, id)["problems"][0]["cases"].as_array().unwrap().iter();
    cases.find(|case| case["name"] == name).unwrap()
}

fn message<'a>(results: &'a Value, id: &str, name: &str) -> &'a str {
    case(results, id, name)["message"].as_str().unwrap()
}

/// Loses the last two bytes of what it copies, and exits 0 on bad usage.
fn careless() -> String {
    COPY.replace("&bytes)", "&bytes[..bytes.len() - 2])").replace("exit(2)", "exit(0)")
}

#[test]
fn every_file_of_a_case_is_judged_and_a_corrected_one_reruns_nothing() {
    let project = course();
    project.write("class/ada/main.rs", COPY).write("class/bob/main.rs", careless());
    let lazy = COPY.replace("&args[1..]", "&args[1..2]").replace("usage:", "use:");
    project.write("class/cy/main.rs", lazy);
    let results = project.grade("class");
    let of = |results: &Value, id| verdicts(&student(results, id)["problems"][0]).join(" ");
    assert_eq!(of(&results, "ada"), ["passed"; 5].join(" "));
    assert_eq!(of(&results, "bob"), ["wrong-output"; 5].join(" "));
    assert_eq!(of(&results, "cy"), "passed wrong-output passed passed wrong-output");
    for (id, name, text) in [
        ("bob", "binary", "The file b.dat is wrong. It has 6 bytes, not 8."),
        ("bob", "own", "Also wrong: my copy.txt."),
        ("bob", "usage", "exited with status 0, but should exit with status 2."),
        ("cy", "own", "did not write the file deep/er/copy.out."),
        ("cy", "usage", "Standard error is wrong."),
    ] {
        assert!(message(&results, id, name).contains(text), "{}", message(&results, id, name));
    }
    let own = case(&results, "bob", "own");
    assert_eq!(own["args"], json!(["poem.txt", "my copy.txt", "deep/er/copy.out"]));
    assert_eq!(own["files"], json!(["not-a-case.in", "poem.txt"]));
    assert_eq!(own["outputs"], json!(["deep/er/copy.out", "my copy.txt"]));

    fs::remove_file(project.path("suite/usage.err")).unwrap();
    project.write("suite/usage.rc", "0");
    let again = project.grade("class");
    assert_eq!(case(&again, "bob", "usage")["verdict"], "passed");
    assert_eq!(case(&again, "ada", "usage")["verdict"], "crashed");
    assert_eq!(again["stats"]["tests_run"], 0);
    let suite = |results: &Value| student(results, "ada")["problems"][0]["suite"].clone();
    assert_ne!(suite(&results), suite(&again));
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn students_see_the_command_and_files_of_a_failure_unless_it_is_hidden() {
    let project = course();
    project.write("class/bob/main.rs", careless());
    project.grade("class");
    let check = project.run(&["check", "class/bob", "--junit", "junit.xml"]).exits(1);
    let json = project.run(&["check", "class/bob", "--json"]).stdout;
    project.run(&["pack", "--output", "pack"]).exits(0);
    let files_in = |folder| {
        let files = walkdir::WalkDir::new(project.path(folder)).into_iter().flatten();
        let text = |path: &std::path::Path| {
            let bytes = fs::read(path).unwrap_or_default();
            format!("{}\n{}", path.display(), String::from_utf8_lossy(&bytes))
        };
        files.map(|entry| text(entry.path())).collect::<String>()
    };
    let shown = [check.stdout, project.read("junit.xml"), files_in("results/feedback")];
    for text in &shown {
        assert!(
            ["PROGRAM poem.txt", "not-a-case.in, poem.txt", "violets"]
                .iter()
                .all(|it| text.contains(it)),
            "{text}"
        );
    }
    for text in shown.iter().chain([&json, &files_in("pack")]) {
        assert!(["zebra", "quagga", "okapi"].iter().all(|it| !text.contains(it)), "{text}");
    }
    project.write("ada/main.rs", COPY);
    let packed = project.run(&["check", "ada", "--config", "pack/grader.toml"]);
    packed.exits(0).says("passed 4 of 4 tests");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn regen_writes_all_that_a_case_expects_or_nothing() {
    let project = without_answers("reference = \"reference\"\n");
    project.write("reference/main.rs", COPY).write("suite/crash.args", "absent.txt b.txt");
    project.run(&["regen"]).exits(2).says("the reference failed on suite/crash.args");
    fs::remove_file(project.path("suite/crash.args")).unwrap();
    // An empty file names the one output that matters.
    project.write("suite/own.outputs/my copy.txt", "");
    project.run(&["regen", "--check"]).exits(1).says("missing suite/usage.rc");
    assert!(!project.path("suite/usage.out").exists());

    project.run(&["regen"]).exits(0).says("10 written");
    assert_eq!(fs::read(project.path("suite/binary.outputs/b.dat")).unwrap(), BINARY);
    assert_eq!(project.read("suite/own.outputs/my copy.txt"), "violets\n");
    assert_eq!(project.read("suite/shared.out"), "6\n");
    assert_eq!(project.read("suite/usage.rc"), "2\n");
    assert!(project.read("suite/usage.err").ends_with("usage: copy FROM TO\n"));
    for unwanted in ["own.out", "own.outputs/deep", "binary.outputs/a.dat", "own.rc", "own.err"] {
        assert!(!project.path("suite").join(unwanted).exists(), "{unwanted}");
    }
    project.run(&["audit"]).exits(0).never_says("same input");

    project.write("suite/own.rc", "3").write("suite/secret.outputs/quagga.txt", "old\n");
    let mended = project.run(&["regen"]).exits(0).says("removed suite/own.rc");
    mended.says("updated suite/secret.outputs/quagga.txt, from line 1");
    project.write("suite/sample.args", "poem.txt b.txt").write("suite/sample.outputs/b.txt", "x");
    project.run(&["regen"]).exits(2).says("disagrees with the sample suite/sample.outputs/b.txt");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn regen_speaks_of_a_caught_error_and_of_an_output_over_the_limit() {
    let project = Project::empty();
    let settings = "reference = \"reference\"\noutput_limit = 0.01\n";
    project.write("grader.toml", format!("[problems.p]\nsuite = \"suite\"\n{settings}"));
    let body = r#"String what = new Scanner(System.in).next();
        if (what.equals("long")) System.out.println("x".repeat(20000));
        else if (what.equals("moans")) System.err.println("bad line");
        else try { java.nio.file.Files.readString(java.nio.file.Path.of("words.txt")); }
        catch (IOException e) { e.printStackTrace(); if (what.equals("total")) System.out.println(0); }"#;
    project.write("reference/Main.java", java("Main", body));
    for name in ["long", "moans", "silent", "total"] {
        project.write(&format!("suite/{name}.in"), name);
    }
    let refused = project.run(&["regen"]).exits(2);
    refused.says("failed on suite/silent.in It could not open words.txt, and gave no output");
    assert!(!project.path("suite/silent.out").exists());

    project.write("suite/silent.out", "");
    (project.run(&["regen"]).exits(0).never_says("suite/silent"))
        .says("the expected output is empty in moans.out and silent.out")
        .says("suite/long.out: it is larger than the output limit")
        .says("suite/moans.out: the reference gave no output, and said on standard error: bad line")
        .says("suite/total.out: the reference says that it could not open words.txt");
}

#[test]
fn either_output_may_be_right_and_an_uncaught_exception_is_no_chosen_status() {
    let project = Project::empty();
    let settings = "output_file = \"answer.txt\"\nallow_stdout = true\n";
    project.write("grader.toml", format!("[problems.p]\nsuite = \"suite\"\n{settings}"));
    for (name, output) in [
        ("both", "42"),
        ("exits", ""),
        ("file", "42"),
        ("neither", "42"),
        ("prints", "42"),
        ("throws", ""),
    ] {
        project.write(&format!("suite/{name}.args"), name);
        project.write(&format!("suite/{name}.out"), output);
    }
    project.write("suite/exits.rc", "1").write("suite/throws.rc", "1");
    let body = r#"java.nio.file.Path file = java.nio.file.Path.of("answer.txt");
        if (args[0].equals("both")) java.nio.file.Files.writeString(file, "log");
        if (args[0].equals("file")) java.nio.file.Files.writeString(file, "42");
        if (args[0].equals("both") || args[0].equals("prints")) System.out.println(42);
        if (args[0].equals("exits")) System.exit(1);
        if (args[0].equals("throws")) throw new IllegalStateException();"#;
    project.write("class/ada/Main.java", java("Main", body));
    let results = project.grade("class");
    assert_eq!(
        verdicts(&student(&results, "ada")["problems"][0]),
        ["passed", "passed", "passed", "wrong-output", "passed", "crashed"]
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn init_keeps_a_cases_files_with_its_input() {
    let project = Project::empty();
    project.write("solution/main.rs", COPY).write("tests/a.in", "");
    project.write("tests/a.args", "data.in b.txt").write("tests/a.files/data.in", "abc");
    project.run(&["init"]).exits(0).says("1 test in tests/");
    assert_eq!(project.read("tests/a.out"), "3\n");
    assert_eq!(project.read("tests/a.outputs/b.txt"), "abc");
}

#[test]
fn outputs_share_the_credit_and_hand_written_ones_are_only_checked() {
    let project = Project::empty();
    let config =
        "[problems.p]\nsuite = \"suite\"\nreference = \"main.rs\"\ngenerator = \"main.rs\"\n";
    project
        .write("grader.toml", format!("{config}compare = \"contains\"\npartial_credit = true\n"));
    project
        .write("main.rs", COPY)
        .write("suite/a.args", "in x y")
        .write("suite/a.files/in", "1\n2\n");
    project.run(&["regen"]).exits(2).says("you must write suite/a.out");
    project.write("suite/a.outputs/x", "2\n").write("suite/a.outputs/y", "1\n3\n");
    project.run(&["regen"]).exits(2).says("disagrees with suite/a.outputs/y").never_says("/x");
    project.run(&["hunt", "main.rs"]).exits(2).says("p cannot be hunted");

    project.write("suite/a.outputs/z", "1\n").write("class/ada/main.rs", COPY);
    // All of x, half of y and none of z.
    assert_eq!(
        case(&project.grade("class"), "ada", "a")["credit"],
        json!({"earned": 1, "out_of": 2})
    );
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_hunt_has_the_data_files_and_its_find_goes_when_they_change() {
    let tools = "files = [\"base.txt\"]\nreference = \"right.rs\"\ngenerator = \"random.rs\"\n";
    let project = Project::empty();
    let base = "std::fs::read_to_string(\"base.txt\").unwrap().parse::<i64>().unwrap()";
    project
        .write("grader.toml", format!("[problems.p]\nsuite = \"suite\"\n{tools}"))
        .write("base.txt", "10")
        .write("suite/a.in", "1 1\n")
        .write("suite/a.out", "12\n")
        // The find has this input, which without the arguments is still a new test.
        .write("suite/b.in", "2 3\n")
        .write("suite/b.args", "-v")
        .write("suite/b.outputs/log", "")
        .write("right.rs", rust_printing(&format!("a + b + {base}")))
        .write("random.rs", "fn main() { println!(\"2 3\"); }")
        .write("class/ada/main.rs", rust_printing(&format!("a + a + {base}")));
    let hunt = project.run(&["grade", "class", "--json", "--hunt", "--budget", "2"]).exits(0);
    let found = |results: Value| student(&results, "ada")["problems"][0]["hunt"]["found"].clone();
    assert_eq!(
        found(hunt.says("nothing like the tests' .args and .outputs").json())["expected"],
        "15"
    );
    project.write("base.txt", "20");
    assert_eq!(found(project.run(&["report", "--json"]).exits(0).json()), Value::Null);
    project.run(&["hunt", "class/ada", "--budget", "2", "--add", "found"]).exits(1);
    assert_eq!(project.read("suite/found.out"), "25\n");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_driver_with_echo_is_regenerated_hunted_and_shown_as_a_dialogue() {
    let project = Project::empty();
    let settings =
        "main = \"Driver\"\nprovided = [\"driver\"]\necho_input = true\nfiles = [\"data\"]\n";
    let tools = "reference = \"reference\"\ngenerator = \"random.rs\"\n";
    let driver = r#"System.out.print("Number? ");
        int number = new Scanner(System.in).nextInt();
        new PrintWriter("logs/run.txt").close();
        System.out.println(Twice.of(number));"#;
    let twice = |body| format!("class Twice {{ static int of(int n) {{ return {body}; }} }}");
    project
        .write("grader.toml", format!("[problems.p]\nsuite = \"suite\"\n{settings}{tools}"))
        .write("data/logs/.gitkeep", "")
        .write("driver/Driver.java", java("Driver", driver))
        .write("reference/Twice.java", twice("n + n"))
        .write("random.rs", "fn main() { println!(\"3\"); }")
        .write("suite/two.in", "2\n")
        .write("squares/Twice.java", twice("n * n"));
    project.run(&["regen"]).exits(0);
    assert_eq!(project.read("suite/two.out"), "Number? 2\n4\n");
    project.run(&["hunt", "squares", "--budget", "2", "--add", "three"]).exits(1);
    assert_eq!(project.read("suite/three.out"), "Number? 3\n6\n");
    let check = project.run(&["check", "squares"]).exits(1);
    check.says("as it was typed: Number? 3 9").says("working folder: logs/ Input");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_checker_judges_each_output_beside_the_tests_data_files() {
    let checker = r#"fn main() {
        let output = std::io::read_to_string(std::io::stdin()).unwrap();
        std::process::exit(if output == std::fs::read_to_string("wanted").unwrap() { 42 } else { 43 });
    }"#;
    let project = Project::empty();
    project.write("grader.toml", "[problems.p]\nsuite = \"suite\"\nchecker = \"check.rs\"\n");
    project.write("check.rs", checker).write("class/ada/main.rs", COPY);
    for (name, wanted) in [("a", "yes"), ("b", "no")] {
        for (file, text) in [
            ("args", "from x y"),
            ("files/from", "yes"),
            ("files/wanted", wanted),
            ("outputs/x", "unread"),
            ("outputs/y", "unread"),
        ] {
            project.write(&format!("suite/{name}.{file}"), text);
        }
    }
    let results = project.grade("class");
    assert_eq!(case(&results, "ada", "a")["verdict"], "passed");
    assert_eq!(case(&results, "ada", "b")["outputs"], json!(["x", "y"]));
}
