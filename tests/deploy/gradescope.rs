use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;

use crate::common::{Project, Ran, java, java_printing, rust_printing, student};

/// A course, and beside it the folders that Gradescope makes from its zip.
struct Autograder(Project);

impl Autograder {
    fn of(settings: &str, options: &[&str]) -> Self {
        let project = Project::sum(&format!("reference = 'answer'\n{settings}"));
        project.write("answer/Sum.java", java_printing("Sum", "a + b"));
        // The real binary is linked in below, since zipping a debug build for each test is slow.
        project.write("stand-in", b"\x7fELF");
        project
            .run(&[&["gradescope", "--output", "a.zip", "--binary", "stand-in"], options].concat())
            .exits(0);
        let autograder = Self::unpack(project);
        let binary = autograder.0.path("autograder/source/grader");
        fs::remove_file(&binary).unwrap();
        std::os::unix::fs::symlink(crate::common::GRADER, binary).unwrap();
        autograder
    }

    fn unpack(project: Project) -> Self {
        let mut zip = zip::ZipArchive::new(File::open(project.path("a.zip")).unwrap()).unwrap();
        zip.extract(project.path("autograder/source")).unwrap();
        let script = project.path("autograder/source/run_autograder");
        assert_eq!(script.metadata().unwrap().permissions().mode() & 0o777, 0o755);
        fs::copy(script, project.path("autograder/run_autograder")).unwrap();
        fs::create_dir(project.path("autograder/submission")).unwrap();
        fs::set_permissions(project.root(), Permissions::from_mode(0o755)).unwrap();
        Self(project)
    }

    fn submit(&self, name: &str, text: &str) -> &Self {
        self.0.write(&format!("autograder/submission/{name}"), text);
        self
    }

    fn run(&self) -> Value {
        self.run_with(|_| {}).0
    }

    /// The results, which are checked against Gradescope's format, and what staff would read.
    fn run_with(&self, adjust: impl FnOnce(&mut Command)) -> (Value, Ran) {
        let mut script = Command::new("bash");
        script.arg("./run_autograder").current_dir(self.0.path("autograder"));
        adjust(&mut script);
        let ran = Ran::of(&mut script).exits(0);
        let results: Value =
            serde_json::from_str(&self.0.read("autograder/results/results.json")).unwrap();
        assert!(results["score"].is_number() && results["output_format"] == "text", "{results:#}");
        assert_eq!(results["stdout_visibility"], "hidden");
        for test in results["tests"].as_array().unwrap() {
            assert!(test["name"].is_string(), "{test}");
            assert!(["passed", "failed"].contains(&test["status"].as_str().unwrap()), "{test}");
        }
        (results, ran)
    }
}

#[track_caller]
fn test<'a>(results: &'a Value, name: &str) -> &'a Value {
    let mut tests = results["tests"].as_array().unwrap().iter();
    tests.find(|test| test["name"] == name).unwrap_or_else(|| panic!("no {name} in {results:#}"))
}

#[track_caller]
fn assert_withheld(results: &Value) {
    assert!(results["output"].as_str().unwrap().starts_with("NOT GRADED"), "{results:#}");
    assert_eq!(results["extra_data"]["withheld"], true);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn groups_add_up_and_no_visible_score_tells_how_a_hidden_test_went() {
    let settings = "cases.big.hidden = true\n\
        groups.large = { cases = ['big', 'small'], all_or_nothing = true }\n\
        groups.signs = { cases = ['negative'], needs = ['large'] }\n";
    let autograder = Autograder::of(settings, &[]);
    let run = |expression| autograder.submit("Sum.java", &java_printing("Sum", expression)).run();
    let (right, wrong) = (run("a + b"), run("(a + b) % 1000"));
    let tests = |results: &Value| results["tests"].as_array().unwrap().clone();
    for (results, score) in [(&right, 10.0), (&wrong, 2.5)] {
        let sum = |field| tests(results).iter().map(|it| it[field].as_f64().unwrap()).sum::<f64>();
        assert_eq!((sum("score"), sum("max_score")), (score, 10.0));
        assert_eq!(results["score"].as_f64(), Some(score));
    }
    let seen = |results| -> Vec<_> {
        tests(results).into_iter().filter(|it| it["visibility"] == "visible").collect()
    };
    assert_eq!((seen(&right).len(), seen(&right)), (3, seen(&wrong)));
    let why = &test(&wrong, "sum: marks that depend on hidden tests")["output"];
    assert!(why.as_str().unwrap().contains("every test of group large to pass, and big failed"));
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_deduction_does_not_tell_how_a_hidden_test_went() {
    let settings = "cases.big.hidden = true\nforbid = ['Scanner']\nrule_deduction = 9\n";
    let autograder = Autograder::of(settings, &[]);
    let run = |expression| autograder.submit("Sum.java", &java_printing("Sum", expression)).run();
    let (right, wrong) = (run("a + b"), run("(a + b) % 1000"));
    assert_eq!([&right["score"], &wrong["score"]], [1, 0]);
    assert_eq!(test(&right, "sum: rules and style"), test(&wrong, "sum: rules and style"));
    let cost = test(&wrong, "sum: marks lost for rules and style");
    assert!(cost["score"] == -7.5 && cost["visibility"] != "visible", "{cost}");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn the_zip_alone_gives_the_score_that_grade_gives() {
    let project = Project::sum("reference = 'answer'\ncases.big = { hidden = true, weight = 4 }\n");
    project.write("answer/Sum.java", java_printing("Sum", "a + b"));
    let work = java_printing("Sum", r#"a == 1 || a == 5 ? "" + (a + b) : "<b>" + a"#);
    let graded = project.write("class/small-only/Sum.java", &work).grade("class");
    project
        .run(&["gradescope", "--output", "a.zip", "--language", "java"])
        .exits(0)
        .says("points to 10");

    let autograder = Autograder::unpack(project);
    let source = crate::files_in(&autograder.0.path("autograder/source/course"));
    assert!(
        source.contains_key("suites/sum/big.in") && !source.keys().any(|it| it.ends_with(".java"))
    );
    assert!(autograder.0.read("autograder/source/settings.sh").contains("needs_rust=false"));
    fs::remove_dir_all(autograder.0.path("suite")).unwrap();
    let results = autograder.submit("Sum.java", &work).run();

    assert_eq!(results["score"], 2.86);
    assert_eq!(results["score"], student(&graded, "small-only")["automatic"]);
    let (hidden, shown) = (test(&results, "sum big"), test(&results, "sum negative"));
    assert_eq!(
        (&hidden["visibility"], &hidden["max_score"]),
        (&"after_published".into(), &5.7143.into())
    );
    assert_eq!(hidden["output"], "wrong-output");
    assert_eq!((&shown["visibility"], &shown["score"]), (&"visible".into(), &0.into()));
    assert!(shown["output"].as_str().unwrap().contains("<b>-4"));
    assert_eq!(test(&results, "sum small")["score"], 1.4286);
    assert!(!results.to_string().contains("1000") && !results.to_string().contains("\\u001b"));
}

#[test]
fn nothing_handed_in_and_a_compile_error_are_earned_zeros() {
    let autograder = Autograder::of("", &[]);
    let empty = autograder.run();
    assert_eq!(test(&empty, "sum: not handed in")["max_score"], 10);
    let broken = autograder.submit("sum.rs", "fn main() { oops }").run();
    assert!(test(&broken, "sum: does not compile")["output"].as_str().unwrap().contains("oops"));
    for results in [empty, broken] {
        assert_eq!(
            (&results["score"], &results["extra_data"]["withheld"]),
            (&0.into(), &false.into())
        );
    }
}

#[test]
fn our_own_failures_never_look_like_an_earned_zero() {
    let autograder = Autograder::of("", &[]);
    autograder.submit("sum.rs", &rust_printing("a + b"));
    let broken_rustc = autograder.0.write("bin/rustc", "#!/bin/sh\nexit 1\n").path("bin/rustc");
    fs::set_permissions(&broken_rustc, Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:/usr/bin:/bin", autograder.0.path("bin").display());
    let (results, staff) = autograder.run_with(|script| _ = script.env("PATH", path));
    assert_withheld(&results);
    assert_eq!(test(&results, "sum: NOT GRADED").get("score"), None);
    staff.says("rustc").says("withheld");

    autograder.0.write("autograder/source/course/grader.toml", "[problems");
    assert_withheld(&autograder.run());
    fs::remove_file(autograder.0.path("autograder/source/grader")).unwrap();
    assert_withheld(&autograder.run());
    autograder.0.write("autograder/source/grader", "#!/bin/sh\nkill -KILL $$\n");
    assert_withheld(&autograder.run());
}

#[test]
fn a_run_that_nears_the_time_limit_is_stopped_and_withheld() {
    let autograder = Autograder::of("time_limit = 30\n", &["--timeout", "1"]);
    let settings = autograder.0.read("autograder/source/settings.sh");
    assert!(settings.contains("seconds=30\n"));
    autograder
        .0
        .write("autograder/source/settings.sh", settings.replace("seconds=30", "seconds=2"));
    autograder.submit("Sum.java", &java("Sum", "Thread.sleep(20_000);"));
    let (results, staff) = autograder.run_with(|_| {});
    assert_withheld(&results);
    staff.says("time limit");
}

#[test]
fn without_a_sandbox_a_snoop_reaches_neither_tests_nor_results_or_does_not_run() {
    let autograder = Autograder::of("", &[]);
    let snoop = format!(
        r#"String root = "{}";
        boolean reads = new File(root + "/source/course/suites/sum/big.out").canRead();
        boolean writes = new File(root + "/results/results.json").canWrite() || new File(root + "/results").canWrite();
        boolean sees = new File(root + "/run_autograder").canRead();
        System.out.println("reads=" + reads + " writes=" + writes + " sees=" + sees);"#,
        autograder.0.path("autograder").display()
    );
    autograder.submit("Sum.java", &java("Sum", &snoop));
    // As an unzip that keeps no modes would leave them.
    assert!(
        Command::new("chmod")
            .args(["-R", "a+rwX"])
            .arg(autograder.0.path("autograder"))
            .status()
            .unwrap()
            .success()
    );
    let (results, _) =
        autograder.run_with(|script| _ = script.env("GRADER_SANDBOX", "limits-only"));
    if rustix::process::geteuid().is_root() {
        let output = test(&results, "sum big")["output"].as_str().unwrap();
        assert!(output.contains("reads=false writes=false sees=true"), "{output}");
    } else {
        assert_withheld(&results);
    }
}

#[test]
fn without_a_sandbox_or_another_user_nothing_runs() {
    let autograder = Autograder::of("", &[]);
    autograder.submit("Sum.java", &java_printing("Sum", "a + b"));
    let closed = autograder.0.path("closed");
    fs::create_dir(&closed).unwrap();
    fs::set_permissions(&closed, Permissions::from_mode(0o700)).unwrap();
    let (results, _) = autograder
        .run_with(|script| _ = script.env("GRADER_SANDBOX", "limits-only").env("TMPDIR", &closed));
    assert_withheld(&results);
    assert_eq!(results["score"], 0);
}

#[test]
fn what_gradescope_could_not_run_is_refused_or_warned_of() {
    let project = Project::sum("memory_limit = 1024\ntime_limit = 100\n");
    project.write("grader.exe", "MZ").write("stand-in", b"\x7fELF");
    let build =
        |output, binary| project.run(&["gradescope", "--output", output, "--binary", binary]);
    build("a.zip", "grader.exe").exits(2).says("not a Linux program");
    build("grader.toml", "stand-in").exits(2).says("must name a zip file");
    assert!(!project.path("a.zip").exists());
    build("a.zip", "stand-in").exits(0).says("1280 MB").says("17 minutes").says("x86-64");
}
