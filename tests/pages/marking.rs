use serde_json::{Value, json};

use crate::client::{Server, eventually};
use crate::common::{Project, java_printing};
use crate::{MARKUP_ID, feedback_of, graded};

fn item(applied: bool) -> Value {
    json!({ "kind": "item", "id": "names", "applied": applied })
}

fn quality(server: &Server, name: &str) -> Value {
    server.work(name)["parts"][0]["marks"].clone()
}

/// One cell of `marks.csv`.
fn published(project: &Project, id: &str, column: &str) -> String {
    let text = project.read("results/marks.csv");
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let column = table.headers().unwrap().iter().position(|name| name == column).unwrap();
    table.records().map(Result::unwrap).find(|row| &row[0] == id).unwrap()[column].to_owned()
}

#[test]
fn a_deduction_marks_the_component_and_undoing_it_does_not_give_full_marks() {
    let project = graded();
    let server = Server::start(&project);
    server.change("right", item(true)).is(200);
    assert_eq!(server.row("right")["standing"][0]["by"], "tester");
    eventually(|| published(&project, "right", "total") == "18");
    server.change("right", item(false)).is(200);
    assert_eq!(quality(&server, "right"), Value::Null);
    server.change("right", json!({ "kind": "done", "done": true })).is(200);
    assert_eq!(quality(&server, "right"), 10);
}

#[test]
fn numbers_are_read_as_people_type_them_and_kept_in_range() {
    let project = graded();
    let server = Server::start(&project);
    let direct = |mark| server.change("right", json!({ "kind": "direct", "mark": mark }));
    direct(" 7,5 ").is(200);
    for bad in ["10.5", "-1", "seven", "1e1"] {
        direct(bad).is(400);
    }
    assert_eq!(quality(&server, "right"), 7.5);
    direct("").is(200);
    let comment = json!({ "kind": "add-comment", "text": "a fault", "deduct": "-0.5" });
    server.change("right", comment).is(200);
    assert_eq!(quality(&server, "right"), 9.5);
    server.change("right", json!({ "kind": "delete-comment", "index": 1 })).is(400);
}

#[test]
fn an_edit_made_elsewhere_is_never_overwritten() {
    let project = graded();
    let server = Server::start(&project);
    let stale = server.edit("right", item(true));
    let stamp = server.get("class", "")["stamp"].as_str().unwrap().to_owned();
    assert_eq!(server.get("class", &format!("unless={stamp}")), Value::Null);

    let pulled = "format = 1\nstudent = \"right\"\n[marks.\"sum.quality\"]\nmark = 3\n";
    project.write("results/marks/students/right.toml", pulled);
    server.post("work", &stale).is(409);
    assert_eq!(project.read("results/marks/students/right.toml"), pulled);
    assert_ne!(server.get("class", &format!("unless={stamp}")), Value::Null);
    eventually(|| published(&project, "right", "total") == "13");

    let stale = server.edit("right", item(true));
    let unmerged = "<<<<<<< HEAD\nmark = 1\n=======\nmark = 2\n>>>>>>> theirs\n";
    project.write("results/marks/students/right.toml", unmerged);
    assert!(server.post("work", &stale).is(400).body.contains("right.toml"));
    assert_eq!(project.read("results/marks/students/right.toml"), unmerged);
}

#[test]
fn changing_an_item_changes_it_for_everyone_and_one_in_use_cannot_be_deleted() {
    let project = graded();
    let server = Server::start(&project);
    let rubric = |change: Value| json!({ "revision": server.work("right")["rubric_revision"], "change": change });
    for name in ["right", "subtracts"] {
        server.change(name, item(true)).is(200);
    }
    let add =
        rubric(json!({ "kind": "add", "component": "sum.quality", "text": "New", "deduct": "1" }));
    let dearer = json!({ "kind": "edit", "id": "names", "text": "Unclear names", "deduct": "4" });
    server.post("rubric", &rubric(dearer)).is(200);
    server.post("rubric", &add).is(409);
    assert_eq!([quality(&server, "right"), quality(&server, "subtracts")], [6, 6]);
    let refusal =
        server.post("rubric", &rubric(json!({ "kind": "delete", "id": "names" }))).is(400);
    assert!(refusal.body.contains("2 students"));
}

#[test]
fn one_comment_reaches_a_whole_group_once_and_marks_nobody() {
    let project = graded();
    let server = Server::start(&project);
    let code = server.get("code", &format!("student={}", server.key("subtracts")));
    let mut comment = json!({
        "students": code["problems"][0]["group"]["members"], "component": "sum.quality",
        "text": "You subtract", "deduct": "1", "remove": false,
    });
    server.post("group", &comment).is(200);
    server.post("group", &comment).is(200);
    let times_told = |id| feedback_of(&project, id)[1].matches("You subtract").count();
    eventually(|| ["quillon", "subtracts", "right"].map(times_told) == [1, 1, 0]);
    assert_eq!(quality(&server, "quillon"), Value::Null);
    comment["remove"] = json!(true);
    server.post("group", &comment).is(200);
    eventually(|| ["quillon", "subtracts"].map(times_told) == [0, 0]);
}

#[test]
fn a_group_comment_never_replaces_a_deduction_that_was_set_for_one_student() {
    let project = graded();
    let server = Server::start(&project);
    let own = json!({ "kind": "add-comment", "text": "You subtract", "deduct": "3" });
    server.change("subtracts", own).is(200);
    let comment = json!({
        "students": [server.key("quillon"), server.key("subtracts")], "component": "sum.quality",
        "text": "You subtract", "deduct": "1", "remove": false,
    });
    server.post("group", &comment).is(400);
    assert_eq!(quality(&server, "subtracts"), 7);
    assert!(!server.work("quillon").to_string().contains("You subtract"));
}

#[test]
fn taking_off_the_last_item_unmarks_a_student_who_keeps_a_group_comment() {
    let project = graded();
    let server = Server::start(&project);
    let mut comment = json!({
        "students": [server.key("subtracts")], "component": "sum.quality",
        "text": "You subtract", "deduct": "1", "remove": false,
    });
    server.post("group", &comment).is(200);
    server.change("subtracts", item(true)).is(200);
    assert_eq!(quality(&server, "subtracts"), 7);
    server.change("subtracts", item(false)).is(200);
    assert_eq!(quality(&server, "subtracts"), Value::Null);

    server.change("subtracts", json!({ "kind": "done", "done": true })).is(200);
    comment["remove"] = true.into();
    server.post("group", &comment).is(200);
    assert_eq!(quality(&server, "subtracts"), Value::Null, "the only deduction was undone");
}

#[test]
fn a_regrade_is_picked_up_and_flags_the_code_that_changed() {
    let project = graded();
    let server = Server::start(&project);
    server.change("subtracts", item(true)).is(200);
    let stale = server.edit("subtracts", item(false));
    project.write("class/subtracts/Sum.java", java_printing("Sum", "a + b")).grade("class");
    server.post("work", &stale).is(409);
    server.change("subtracts", json!({ "kind": "private", "text": "look again" })).is(200);
    assert_eq!(server.row("subtracts")["standing"][0]["changed"], true);
    server.change("subtracts", json!({ "kind": "direct", "mark": "9" })).is(200);
    assert_eq!(server.row("subtracts")["standing"][0]["changed"], false);
    eventually(|| published(&project, "subtracts", "total") == "19");
}

#[test]
fn a_test_hidden_while_the_server_runs_leaves_the_feedback() {
    let project = graded();
    let _server = Server::start(&project);
    let settings = project.read("grader.toml") + "[problems.sum.cases.negative]\nhidden = true\n";
    project.write("grader.toml", settings);
    eventually(|| !feedback_of(&project, "subtracts")[0].contains("read -4"));
}

/// Saves a mark while the reports cannot be written.
fn mark_behind_the_lock(project: &Project) -> (Server, std::fs::File) {
    let lock = std::fs::File::create(project.path("results/.lock")).unwrap();
    lock.lock().unwrap();
    let server = Server::start(project);
    server.change("right", item(true)).is(200);
    assert_eq!(published(project, "right", "total"), "");
    (server, lock)
}

#[test]
fn a_killed_server_publishes_when_it_is_started_again() {
    let project = graded();
    drop(mark_behind_the_lock(&project));
    let _server = Server::start(&project);
    eventually(|| published(&project, "right", "total") == "18");
}

#[cfg(unix)]
#[test]
fn ctrl_c_publishes_before_it_exits() {
    use rustix::process::{Pid, Signal, kill_process};
    let project = graded();
    let (mut server, lock) = mark_behind_the_lock(&project);
    kill_process(Pid::from_child(&server.child), Signal::INT).unwrap();
    drop(lock);
    assert_eq!(server.child.wait().unwrap().code(), Some(130));
    assert_eq!(published(&project, "right", "total"), "18");
}

#[test]
fn hiding_names_covers_ids_folders_and_comments_and_source_is_escaped() {
    let project = graded();
    let server = Server::start(&project);
    let views = |name: &str, hide: bool| {
        let query = format!("hide={hide}&student={}", server.key(name));
        ["class", "code", "work"].map(|route| server.get(route, &query).to_string()).concat()
    };
    let comment =
        json!({ "kind": "add-comment", "text": "hm", "deduct": "", "file": 0, "line": 2 });
    server.change("quillon", comment).is(200);
    for clue in ["quillon", "Quillon", "B00123456", "subtracts"] {
        assert!(views("quillon", false).contains(clue), "{clue}");
        assert!(!views("quillon", true).contains(clue), "{clue}");
    }
    let markup = views(MARKUP_ID, false);
    assert!(markup.contains("&lt;script&gt;") && !markup.contains("<script"));
}

#[test]
fn the_class_is_split_evenly_and_a_new_marker_moves_few() {
    let project = graded();
    let server = Server::start(&project);
    let deal = |markers: &[&str]| -> Vec<Value> {
        let revision = &server.get("class", "")["split_revision"];
        let request = json!({ "revision": revision, "markers": markers });
        server.post("split", &request).is(200);
        server.post("split", &request).is(409);
        let class = server.get("class", "");
        class["students"].as_array().unwrap().iter().map(|row| row["marker"].clone()).collect()
    };
    let two = deal(&["a", " b", ""]);
    let three = deal(&["a", "b", "c"]);
    let share = |split: &[Value], name: &str| split.iter().filter(|marker| *marker == name).count();
    assert_eq!(["a", "b"].map(|name| share(&two, name)), [3, 3]);
    assert_eq!(["a", "b", "c"].map(|name| share(&three, name)), [2, 2, 2]);
    assert_eq!(two.iter().zip(&three).filter(|(before, after)| before != after).count(), 2);
    assert!(deal(&[]).iter().all(Value::is_null));
}
