//! The markers' files: edited by hand, shared, and cut short.

use std::process::{Command, Stdio};

use crate::support::*;

const FILE: &str = "results/marks/students/right.toml";

#[test]
fn a_file_that_cannot_be_read_is_named_and_left_alone() {
    let project = graded(BY_HAND);
    let start = "format = 1\nstudent = \"right\"\n[marks.clarity]\n";
    for (text, cause) in [
        (
            format!("{start}<<<<<<< HEAD\nmark = 1\n=======\nmark = 2\n>>>>>>> b\n"),
            "a git merge is unfinished",
        ),
        (format!("{start}mrak = 1\n"), ".toml:4:1: unknown key `mrak`"),
        (format!("{start}mark = \"good\"\n"), ".toml:4:8: wrong type"),
        ("format = 3\nnovelty = true\n".to_owned(), "upgrade grader"),
        (start.replace("right", "partial"), "belong in students/partial.toml"),
        (String::new(), "`format = 1`"),
    ] {
        project.write(FILE, &text);
        project.refused("marks set right clarity 1").says("right.toml").says(cause);
        assert_eq!(project.read(FILE), text);
    }
}

#[test]
fn hand_edits_from_windows_survive_a_change() {
    let project = graded(BY_HAND);
    let text = "# Checked twice\r\nformat = 1\r\nstudent = \"right\"\r\n[marks.style]\r\nmark = 9\r\n\
        [marks.clarity]\r\nmark = 2.5 # café\r\n[marks.\"sum.quality\"]\r\nitems = [\"gone\"]\r\ndone = true\r\n";
    project.write(FILE, utf16(text));
    assert_eq!(project.total("right"), None);
    project
        .ok("marks")
        .says("`gone`, which is not in the rubric")
        .says("`style` is not in the assignment");

    project.ok("marks deduct right sum.quality gone --undo");
    project.refused("marks deduct right sum.quality gone --undo").says("no item `gone` to undo");
    assert_eq!(project.total("right"), Some(18.5));
    let saved = project.read(FILE);
    for kept in ["# Checked twice", "mark = 2.5 # café", "[marks.style]\nmark = 9"] {
        assert!(saved.contains(kept), "{saved}");
    }
}

#[test]
fn the_starting_rubric_is_used_and_never_changed() {
    let project = graded(&format!("{BY_HAND}rubric = \"start.toml\"\n"));
    let start = "format = 1\nlabel = \"Ours\"\n[[item]]\nid = \"a\"\ncomponent = \"clarity\"\ntext = \"A\"\ndeduct = 3\n";
    project.write("start.toml", start);
    project.ok("marks deduct broken clarity a");
    assert_eq!(project.total("broken"), Some(1.0));
    project.refused("marks deduct broken sum.quality a");
    project.refused("marks rubric remove a").says("applies to broken");
    project.refused("marks rubric edit a --deduct 9").says("outside 0 to 4");
    project.ok("marks rubric edit a --deduct 4").says("total 1 → 0");
    assert_eq!(project.read("start.toml"), start);
}

#[test]
#[ignore = "needs git"]
fn two_markers_work_on_one_student_merges_in_git() {
    let project = graded(BY_HAND);
    let git = |line: &str| {
        let identity = ["-c", "user.name=marker", "-c", "user.email=marker@example.org"];
        let mut command = Command::new("git");
        command.args(identity).args(line.split(' ')).current_dir(project.path("results/marks"));
        crate::common::Ran::of(&mut command).exits(0);
    };
    project.ok("marks share");
    ["init -b first", "add .", "commit -m start", "branch second"].into_iter().for_each(git);
    project.ok("marks set right clarity 3");
    ["commit -am clarity", "checkout second"].into_iter().for_each(git);
    project.ok("marks comment right Slow --part sum.quality --deduct 1");
    ["commit -am quality", "merge first -m both"].into_iter().for_each(git);
    assert_eq!(project.total("right"), Some(18.0));
}

#[test]
fn commands_run_together_lose_nothing() {
    let project = graded(BY_HAND);
    let start = |number: usize| {
        let args = ["marks", "comment", "right", &format!("remark {number}")];
        project.command(&args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut child in (0..6).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(project.of("right")["comments"].as_array().unwrap().len(), 6);
}

#[test]
#[ignore = "slow; run by .ci/steps/40-marks.sh"]
fn a_killed_import_leaves_all_of_its_marks_or_none() {
    const SIZE: usize = 60;
    let project = graded(BY_HAND);
    enlarge(&project, SIZE);
    let write_sheet = |part: &str, mark: &str| {
        let rows: String = (0..SIZE).map(|number| format!("s{number:03},{mark}\n")).collect();
        project.write("sheet.csv", format!("student,{part}\n{rows}"));
    };
    write_sheet("sum.quality", "5");
    project.ok("marks import sheet.csv");

    let mut saved = String::new();
    // Killed at once, then as each of these students' files is written.
    for (round, victim) in [None, Some(0), Some(1), Some(20), Some(40), Some(59)].iter().enumerate()
    {
        let mark = format!("1.{}", round + 1);
        write_sheet("clarity", &mark);
        let mut import = project.command(&["marks", "import", "sheet.csv"]);
        let mut child = import.stdout(Stdio::null()).spawn().unwrap();
        let is_written = |number: &usize| {
            let file = format!("results/marks/students/s{number:03}.toml");
            project.read(&file).contains(&format!("mark = {mark}"))
        };
        while victim.as_ref().is_some_and(|it| !is_written(it))
            && child.try_wait().unwrap().is_none()
        {}
        child.kill().unwrap();
        child.wait().unwrap();

        let sheet = project.ok("marks sheet --filled").stdout;
        let all_have = |mark: &str| {
            sheet.lines().filter(|row| row.contains(&format!(",5,{mark},v"))).count() == SIZE
        };
        assert!(all_have(&mark) || (victim.is_none() && all_have(&saved)), "{sheet}");
        if all_have(&mark) {
            saved = mark;
        }
    }
}

#[test]
fn an_unfinished_import_never_overwrites_a_later_edit() {
    let project = graded(BY_HAND);
    project.ok("marks set right clarity 3");
    let saved = project.read(FILE);
    let replaces = blake3::hash(b"an earlier text").to_string();
    let write =
        serde_json::json!({"file": "students/right.toml", "replaces": replaces, "text": "x"});
    let journal = serde_json::json!({"format": 1, "writes": [write]});
    project.write("results/marks/.pending.json", journal.to_string());
    project.refused("report").says("students/right.toml has been edited since");
    assert_eq!(project.read(FILE), saved);
}
