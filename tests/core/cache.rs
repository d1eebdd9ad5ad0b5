use std::fs;

use serde_json::Value;
use walkdir::WalkDir;

use crate::common::*;

/// How many programs were compiled and how many tests were run, with each student's mark.
fn work(results: &Value) -> (u64, u64, Vec<f64>) {
    let stat = |name: &str| results["stats"][name].as_u64().unwrap();
    let marks = results["students"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["automatic"].as_f64().unwrap());
    (stat("compiled"), stat("tests_run"), marks.collect())
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_regrade_reruns_only_what_changed() {
    let project = Project::sum("");
    project
        .write("class/absolute/Sum.java", java_printing("Sum", "Math.abs(a + b)"))
        .write("class/right/sum.rs", rust_printing("a + b"));
    assert_eq!(work(&project.grade("class")), (2, 8, vec![7.5, 10.0]));
    // A run that executes nothing needs no scratch folder, and so no sandbox.
    let mut unchanged = project.command(&["grade", "class", "--json"]);
    let unchanged = Ran::of(unchanged.env("TMPDIR", project.path("grader.toml"))).exits(0).json();
    assert_eq!(work(&unchanged), (0, 0, vec![7.5, 10.0]));

    project.write("suite/small.in", "2 1\n");
    assert_eq!(work(&project.grade("class")), (0, 2, vec![7.5, 10.0]));
    project.write("grader.toml", format!("{SUM_CONFIG}cases.negative.weight = 2\n"));
    assert_eq!(work(&project.grade("class")), (0, 0, vec![6.0, 10.0]));
    project.write("suite/negative.out", "3\n");
    assert_eq!(work(&project.grade("class")), (0, 0, vec![10.0, 6.0]));
    project.write("grader.toml", format!("{SUM_CONFIG}cases.big.memory_limit = 128\n"));
    assert_eq!(work(&project.grade("class")), (0, 2, vec![10.0, 7.5]));
    project.write("class/absolute/Sum.java", java_printing("Sum", "a"));
    assert_eq!(work(&project.grade("class")), (1, 4, vec![2.5, 7.5]));
    let uncached = project.run(&["grade", "class", "--json", "--no-cache"]).exits(0).json();
    assert_eq!(work(&uncached), (2, 8, vec![2.5, 7.5]));
}

#[test]
fn a_damaged_or_unfinished_cache_is_computed_again() {
    let project = Project::sum("");
    project.write("class/right/sum.rs", rust_printing("a + b"));
    project.grade("class");
    let alter = |kind: &str, change: &dyn Fn(Vec<u8>) -> Vec<u8>| {
        let entries = WalkDir::new(project.path("results/cache").join(kind)).min_depth(1);
        for path in entries.into_iter().map(|entry| entry.unwrap().into_path()) {
            fs::write(&path, change(fs::read(&path).unwrap())).unwrap();
        }
    };
    let cut_short = |bytes: Vec<u8>| bytes[..bytes.len() - 5].to_vec();

    // As a kill would leave it: the run resumes with the one test that was in flight.
    alter("programs", &cut_short);
    assert_eq!(work(&project.grade("class")), (0, 1, vec![10.0]));
    alter("programs", &|log| String::from_utf8(log).unwrap().replace("3000\\n", "3001\\n").into());
    alter("contents", &cut_short);
    assert_eq!(work(&project.grade("class")), (1, 1, vec![10.0]));
    fs::remove_dir_all(project.path("results/cache")).unwrap();
    assert_eq!(work(&project.grade("class")), (1, 4, vec![10.0]));
}

#[test]
fn a_program_that_always_loops_is_rerun_alone_only_once() {
    let project = Project::sum("time_limit = 0.1\n");
    let endless = "(0..1_i64 << 36).fold(a + b, |sum, n| std::hint::black_box(sum ^ n))";
    project.write("class/endless/sum.rs", rust_printing(endless));
    let results = project.grade("class");
    assert_eq!(verdicts(&student(&results, "endless")["problems"][0]), ["time-limit"; 4]);
    assert_eq!(results["stats"]["rerun_alone"], 1);
    assert_eq!(work(&project.grade("class")), (0, 0, vec![0.0]));
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn what_no_cache_finds_is_what_the_next_plain_run_gives() {
    let project = Project::sum("checker = \"checker\"\n");
    // Each answers by a file that no key covers, as if the machine had misbehaved.
    let is_mended = format!("new File({:?}).exists()", project.path("mended"));
    let check = format!(
        "long wanted = new Scanner(new File(args[1])).nextLong();
        System.exit(new Scanner(System.in).nextLong() == wanted && {is_mended} ? 42 : 43);"
    );
    for case in ["big", "negative", "zero"] {
        fs::remove_file(project.path(&format!("suite/{case}.in"))).unwrap();
        fs::remove_file(project.path(&format!("suite/{case}.out"))).unwrap();
    }
    project
        .write("checker/Check.java", java("Check", &check))
        .write("class/right/Sum.java", java_printing("Sum", "a + b"))
        .write("class/unlucky/Sum.java", java_printing("Sum", &format!("{is_mended} ? a + b : 0")));
    #[cfg(unix)]
    fs::set_permissions(project.root(), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    let grade = |options: &[&str]| {
        let args = [&["grade", "class", "--json", "--sandbox", "limits-only"], options].concat();
        work(&project.run(&args).exits(0).json())
    };
    assert_eq!(grade(&["--shard", "1/1"]).2, [0.0, 0.0]);

    project.write("mended", "");
    assert_eq!(grade(&[]), (0, 0, vec![0.0, 0.0]));
    assert_eq!(grade(&["--no-cache"]), (3, 2, vec![10.0, 10.0]));
    assert_eq!(grade(&[]), (0, 0, vec![10.0, 10.0]));
    project.run(&["merge"]).exits(2).says("there is no shard here");
}
