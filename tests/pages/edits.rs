//! Comments' identities, the limits on deductions, and undoing.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::client::{Reply, Server};
use crate::common::{Project, seeded};
use crate::graded;

const PART: &str = "sum.quality";
const GROUP: [&str; 2] = ["quillon", "subtracts"];

fn file(project: &Project, id: &str) -> String {
    project.read(&format!("results/marks/students/{id}.toml"))
}

/// As the release wrote it.
fn write_comments(project: &Project, id: &str, deductions: &[u32]) {
    let comment = |deduct| {
        format!("[[marks.\"{PART}\".comment]]\ntext = \"Slow\"\ndeduct = {deduct}\nby = \"sam\"\n")
    };
    let comments: String = deductions.iter().map(comment).collect();
    let text =
        format!("format = 1\nstudent = \"{id}\"\n[marks.\"{PART}\"]\ndone = true\n{comments}");
    project.write(&format!("results/marks/students/{id}.toml"), text);
}

fn of_comments(server: &Server, name: &str, field: &str) -> Vec<Value> {
    let comments = server.work(name)["parts"][0]["comments"].clone();
    comments.as_array().unwrap().iter().map(|comment| comment[field].clone()).collect()
}

fn post_named(server: &Server, route: &str, name: &str, body: &Value) -> Reply {
    let (path, query) = (format!("/api/{route}"), format!("edit={name}"));
    server.raw(&server.request("POST", &path, &query, &body.to_string()))
}

fn undo(server: &Server, name: &str) -> Reply {
    post_named(server, "undo", &format!("undo-{name}"), &json!({ "edit": name }))
}

fn to_group(server: &Server, students: &[&str], text: &str) -> Value {
    let keys: Vec<_> = students.iter().map(|name| server.key(name)).collect();
    json!({ "students": keys, "component": PART, "text": text, "deduct": "1", "remove": false })
}

fn to_rubric(server: &Server, change: Value) -> Value {
    json!({ "revision": server.work("right")["rubric_revision"], "change": change })
}

#[test]
fn released_comments_have_ids_that_outlast_edits_and_reach_the_file_only_then() {
    let project = graded();
    write_comments(&project, "right", &[1, 3]);
    let server = Server::start(&project);
    let ids = of_comments(&server, "right", "id");
    let [first, second] = [0, 1].map(|place| ids[place].as_str().unwrap());
    project.run(&["marks", "comments", "right"]).exits(0).says(first).says(second);
    project.run(&["marks", "deduct", "right", PART, "names"]).exits(0);
    assert!(file(&project, "right").starts_with("format = 1\n"));

    project.run(&["marks", "comments", "right", second, "--text", "Very slow"]).exits(0);
    assert!(file(&project, "right").starts_with("format = 2\n"));
    assert_eq!(of_comments(&server, "right", "id"), ids);
    assert_eq!(of_comments(&server, "right", "deduct"), [1, 3]);
    server.change("right", json!({ "kind": "delete-comment", "id": first })).is(200);
    server.change("right", json!({ "kind": "delete-comment", "id": first })).is(400);
    project.run(&["marks", "comments", "right", first, "--delete"]).exits(2).says(second);
    assert_eq!(of_comments(&server, "right", "text"), ["Very slow"]);
}

#[test]
fn two_markers_edits_of_different_comments_merge_in_git() {
    let project = graded();
    write_comments(&project, "right", &[1, 2, 3]);
    project.run(&["marks", "share"]).exits(0);
    let (base, server) = (file(&project, "right"), Server::start(&project));
    let ids = of_comments(&server, "right", "id");
    for (side, place) in [("ours", 0), ("theirs", 2)] {
        let edit = ["marks", "comments", "right", ids[place].as_str().unwrap(), "--text", side];
        project.run(&edit).exits(0);
        project.write(side, file(&project, "right"));
        project.write("base", &base).write("results/marks/students/right.toml", &base);
    }
    let mut git = std::process::Command::new("git");
    git.args(["merge-file", "ours", "base", "theirs"]).current_dir(project.root());
    assert!(git.status().unwrap().success(), "{}", project.read("ours"));
    project.write("results/marks/students/right.toml", project.read("ours"));
    assert_eq!(of_comments(&server, "right", "text"), ["ours", "Slow", "theirs"]);
    assert_eq!(of_comments(&server, "right", "id"), ids);
}

#[test]
fn a_group_comment_changes_for_its_own_group_and_a_released_one_when_asked() {
    let project = graded();
    let server = Server::start(&project);
    for students in [&GROUP[..1], &GROUP, &["right"]] {
        server.post("group", &to_group(&server, students, "Typo")).is(200);
    }
    let change = |arguments: &[&str]| {
        let id = of_comments(&server, "subtracts", "id").remove(0);
        let command = ["marks", "comments", "subtracts", id.as_str().unwrap()];
        project.run(&[&command, arguments].concat()).exits(0);
        ["quillon", "subtracts", "right"].map(|name| json!(of_comments(&server, name, "text")))
    };
    assert_eq!(json!(change(&["--text", "Mended"])), json!([["Mended"], ["Mended"], ["Typo"]]));
    assert_eq!(json!(change(&["--delete", "--alone"])), json!([["Mended"], [], ["Typo"]]));

    GROUP.iter().for_each(|id| write_comments(&project, id, &[1]));
    assert_eq!(
        json!(change(&["--text", "New", "--everyone"])),
        json!([["New"], ["New"], ["Typo"]])
    );
    assert_eq!(server.work("quillon")["parts"][0]["marks"], 9, "rewording unmarks nobody");
}

#[test]
fn no_deduction_is_over_the_maximum_or_has_a_plus_sign() {
    let project = graded();
    let server = Server::start(&project);
    for (deduct, why) in [("250", "outside 0 to 10"), ("+2", "plus sign")] {
        let add = json!({ "kind": "add", "component": "quality", "text": "New", "deduct": deduct });
        let edit = json!({ "kind": "edit", "id": "names", "deduct": deduct });
        let comment = json!({ "kind": "add-comment", "text": "New", "deduct": deduct });
        let replies = [add, edit].map(|change| server.post("rubric", &to_rubric(&server, change)));
        for reply in replies.into_iter().chain([server.change("right", comment)]) {
            assert!(reply.body.contains(why), "{reply:?}");
        }
        project
            .run(&["marks", "rubric", "add", PART, "New", "--deduct", deduct])
            .exits(2)
            .says(why);
    }
}

#[test]
fn an_undo_neither_takes_an_item_in_use_nor_leaves_full_marks_unearned() {
    let project = graded();
    let server = Server::start(&project);
    let add = json!({ "kind": "add", "component": PART, "text": "New", "deduct": "1" });
    post_named(&server, "rubric", "add", &to_rubric(&server, add)).is(200);
    post_named(&server, "group", "tell", &to_group(&server, &GROUP, "Wrong sign")).is(200);
    project.run(&["marks", "deduct", "subtracts", PART, "new"]).exits(0);
    project.run(&["marks", "confirm", "quillon", PART]).exits(0);

    assert!(undo(&server, "add").is(400).body.contains("applied to 1 student"));
    undo(&server, "tell").is(200);
    assert_eq!(
        GROUP.map(|name| server.work(name)["parts"][0]["marks"].clone()),
        [json!(null), json!(9)]
    );
    assert!(undo(&server, "unknown").is(400).body.contains("never saved"));
}

fn some_edit(server: &Server, kind: u8, student: &str, number: u8) -> (&'static str, Value) {
    let (text, deduct, index) = (format!("text {}", number % 2), number.to_string(), number % 2);
    let work = |change| ("work", server.edit(student, change));
    let rubric = |change| ("rubric", to_rubric(server, change));
    let edit = json!({ "kind": "edit-comment", "index": index, "text": text, "deduct": deduct });
    match kind {
        0 => work(json!({ "kind": "item", "id": "names", "applied": number > 0 })),
        1 => work(json!({ "kind": "done", "done": number > 1 })),
        2 => work(json!({ "kind": "direct", "mark": if number > 1 { &deduct } else { "" } })),
        3 => work(json!({ "kind": "add-comment", "text": text, "deduct": deduct })),
        4 => work(json!({ "kind": "delete-comment", "index": index })),
        5 => work(json!({ "kind": "private", "text": text })),
        6 => {
            let (route, mut body) = work(edit);
            body["everyone"] = json!(number > 1);
            (route, body)
        }
        7 => ("group", to_group(server, &GROUP, &text)),
        8 => rubric(json!({ "kind": "add", "component": PART, "text": text, "deduct": deduct })),
        _ => rubric(json!({ "kind": "edit", "id": "names", "deduct": deduct })),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(3) })]

    #[test]
    #[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
    fn undoing_walks_back_through_every_state_and_an_edit_sent_twice_is_made_once(
        edits in prop::collection::vec((0..10_u8, 0..2_usize, 0..4_u8), 30),
    ) {
        let project = graded();
        project.run(&["marks", "share"]).exits(0);
        let server = Server::start(&project);
        let files = || (GROUP.map(|id| file(&project, id)), project.read("results/marks/rubric.toml"));
        let mut states = Vec::new();
        for (turn, (kind, student, number)) in edits.into_iter().enumerate() {
            let (name, before) = (turn.to_string(), files());
            let (route, body) = some_edit(&server, kind, GROUP[student], number);
            if post_named(&server, route, &name, &body).status == 200 {
                let after = files();
                post_named(&server, route, &name, &body).is(200);
                prop_assert_eq!(files(), after);
                states.push((name, before));
            }
        }
        prop_assert!(states.len() > 10);
        for (name, before) in states.into_iter().rev() {
            undo(&server, &name).is(200);
            prop_assert_eq!(files(), before, "undoing edit {}", name);
        }
    }
}
