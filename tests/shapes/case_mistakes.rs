//! Mistakes among a course's data files and its cases' files are reported at their place.

use crate::common::{Project, Ran};

/// Packing reads every file of the course, and needs no compiler.
fn packed(settings: &str, files: &[(&str, &str)]) -> Ran {
    let project = Project::sum(settings);
    for (path, text) in files {
        project.write(path, text);
    }
    project.run(&["pack", "--output", "pack"])
}

#[test]
fn clashes_and_unused_files_are_errors() {
    let two = "files = [\"a\", \"b\"]\n";
    let one = "files = [\"a\"]\n";
    for (settings, files, place, cause) in [
        (two, "a/x b/x", "grader.toml:5", "would both be `x`"),
        (two, "a/x b/x/y", "grader.toml:5", "`x` would be both a file and a folder"),
        (two, "a/d/x b/D/y", "grader.toml:5", "differ only by case"),
        (one, "a/x suite/big.files/X", "big.files:", "differ only by case"),
        (one, "a/x suite/big.outputs/x/y", "big.outputs:", "both a file and a folder"),
        ("files = [\"a\"]\ninput_file = \"x\"\n", "a/x", "grader.toml:5", "`input_file`"),
        ("args = [\"{input}\"]\n", "suite/big.files/input.txt", "big.files:", "`input_file`"),
        ("output_file = \"x\"\n", "suite/big.outputs/x", "big.outputs:", "`output_file`"),
        ("allow_stdout = true\n", "", "grader.toml:5", "`output_file`"),
        ("", "suite/bug.rc", "bug.rc:", "belongs to no test"),
        ("", "suite/bug.outputs/x", "bug.outputs:", "belongs to no test"),
        ("check_stderr = true\n", "suite/bug.err", "bug.err:", "belongs to no test"),
        ("", "suite/bug.args", "bug.args:", "no expected output"),
        ("", "suite/bug.files/x suite/bug.outputs/.gitkeep", "bug.files:", "no expected output"),
        ("", "suite/big.rc", "big.rc:", "`it's` is not an exit status"),
        ("files = [\".\"]\n", "", "grader.toml:5", "holds the whole course"),
        ("files = [\"suite\"]\n", "", "grader.toml:5", "big.out, an expected output"),
        (
            "files = [\"a\"]\nreference = \"a\"\n",
            "a/Sum.java",
            "grader.toml:5",
            "part of a solution",
        ),
        (
            "files = [\"suite/big.in\"]\ncases.big.hidden = true\n",
            "",
            "grader.toml:5",
            "part of a hidden test",
        ),
    ] {
        let text = |path: &str| if path.ends_with("big.rc") { "it's" } else { "1" };
        let files: Vec<_> = files.split_whitespace().map(|path| (path, text(path))).collect();
        packed(settings, &files).exits(2).says(place).says(cause);
    }
    packed("", &[("suite/big.args", "a\nit's")]).exits(2).says("big.args: from line 2");
}

#[test]
fn what_a_suite_could_always_hold_is_at_most_a_warning() {
    let strays = [("suite/big.err", "x"), ("suite/gone.err", "x"), ("suite/gone.out", "x")];
    packed("", &strays).exits(0).says("4 tests").says("check_stderr").says("is not a test");
    let group = [("suite/large.files/a.in", "1 1"), ("suite/large.files/a.out", "2")];
    packed("", &group).exits(0).says("5 tests").says("is read as a folder of tests");
    let own = [("suite/big.files/a.in", "1 1"), ("suite/big.files/a.out", "2")];
    packed("", &own).exits(0).says("4 tests").says("holds one test's own files");
    let marked = [("a/x.txt", "\u{FEFF}1"), ("suite/big.files/y.txt", "1\x002\x00")];
    let ran = packed("files = [\"a\"]\n", &marked).exits(0).says("x.txt and").says("y.txt");
    assert_eq!(ran.stderr.matches("warning").count(), 1);
    let windows = [("suite/big.files/y.txt", "1\r\n")];
    packed("", &windows).exits(0).says("CRLF line endings of").says("y.txt; save with LF");
    packed("crlf_input = true\n", &windows).exits(0).never_says("warning");
}

#[test]
fn too_much_data_is_refused_without_reading_it() {
    let project = Project::sum("files = [\"huge.bin\"]\n");
    std::fs::File::create(project.path("huge.bin")).unwrap().set_len(513 << 20).unwrap();
    project
        .run(&["pack", "--output", "pack"])
        .exits(2)
        .says("grader.toml:5")
        .says("at most 512 MiB");
}

#[cfg(unix)]
#[test]
fn a_link_may_not_leave_the_course() {
    use std::os::unix::fs::symlink;

    let outside = Project::empty();
    outside.write("folder/x", "1");
    for (link, target) in [
        ("data/x", "folder/x"),
        ("more", "folder"),
        ("suite/big.files", "folder"),
        ("suite/small.outputs/x", "folder/x"),
        ("suite/big.args", "folder/x"),
    ] {
        let project = Project::sum("files = [\"data\", \"more\"]\n");
        project.write("data/y", "1").write("suite/small.outputs/y", "1");
        if link != "more" {
            project.write("more/z", "1");
        }
        symlink(outside.path(target), project.path(link)).unwrap();
        project
            .run(&["pack", "--output", "pack"])
            .exits(2)
            .says(&format!("{link} is a link out of the course"));
    }
    let project = Project::sum("files = [\"alias.txt\"]\n");
    project.write("real.txt", "7").write("suite/linked.out", "1");
    symlink("real.txt", project.path("alias.txt")).unwrap();
    symlink(outside.path("folder/x"), project.path("suite/linked.in")).unwrap();
    project.run(&["pack", "--output", "pack"]).exits(0).says("5 tests");
    assert_eq!(project.read("pack/data/sum/alias.txt"), "7");
}
