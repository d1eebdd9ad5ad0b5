//! The marking page's routes. What they answer is checked where the results are opened.

use serde_json::{Value, json};

use crate::client::Server;
use crate::common::student;
use crate::{course, run};

#[test]
fn the_page_is_served_and_can_ask_for_changes_only() {
    let project = course();
    let server = Server::start(&project);
    let page = server.raw(&server.request("GET", "/", "", "")).is(200);
    assert!(page.head.contains("text/html"), "{}", page.head);
    server.raw(&server.request("GET", "/api/nothing", "", "")).is(404);
    server.raw(&server.request("GET", "/", "", "").replace(&server.token, "wrong")).is(403);

    let class = server.get("class", "");
    let unless = format!("unless={}", class["stamp"].as_str().unwrap());
    assert_eq!(server.get("class", &unless), Value::Null);
    assert!(class["students"].to_string().contains("late"));
    assert!(!server.get("class", "hide=true")["students"].to_string().contains("late"));
}

#[test]
fn each_change_to_a_student_is_taken() {
    let project = course();
    let server = Server::start(&project);
    let stale = server.edit("late", json!({"kind": "done", "done": false}));
    // The release left one comment here, which deducts 1 from 5.
    for (change, marks) in [
        (json!({"kind": "item", "id": "names", "applied": true}), json!(2.5)),
        (json!({"kind": "edit-comment", "index": 0, "text": "Cast", "deduct": "2"}), json!(1.5)),
        (json!({"kind": "delete-comment", "index": 0}), json!(3.5)),
        (
            json!({"kind": "add-comment", "text": "Long", "deduct": "0.5", "file": 0, "line": 6}),
            json!(3),
        ),
        (json!({"kind": "private", "text": "Look again"}), json!(3)),
        (json!({"kind": "direct", "mark": "1"}), json!(1)),
        (json!({"kind": "done", "done": false}), Value::Null),
    ] {
        server.change("late", change.clone()).is(200);
        assert_eq!(server.work("late")["parts"][0]["marks"], marks, "after {change}");
    }
    assert_eq!(server.work("late")["parts"][0]["private"], "Look again");
    server.post("work", &stale).is(409);
}

#[test]
fn changes_to_a_group_and_to_the_rubric_are_taken() {
    let project = course();
    let server = Server::start(&project);
    let comment = json!({
        "students": [server.key("late"), server.key("right")], "component": "sum.quality",
        "text": "No comments", "deduct": "2", "remove": false,
    });
    server.post("group", &comment).is(200);
    for change in [
        json!({"kind": "add", "component": "sum.quality", "text": "Slow", "deduct": "1"}),
        json!({"kind": "edit", "id": "names", "text": "Short names", "deduct": "0.5"}),
        json!({"kind": "delete", "id": "slow"}),
    ] {
        let revision = &server.work("late")["rubric_revision"];
        server.post("rubric", &json!({ "revision": revision, "change": change })).is(200);
    }

    let report = run(&project, "report --json").exits(0).json();
    for (id, marks) in [("late", 2.0), ("right", 3.0), ("pair", 4.5)] {
        assert_eq!(student(&report, id)["manual"][0]["marks"], marks, "{id}");
    }
}
