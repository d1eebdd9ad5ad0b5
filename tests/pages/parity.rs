//! The same seeded edits, made on the page and on the command line, leave the same files.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::client::Server;
use crate::common::{Project, Ran, seeded};
use crate::graded;

const STUDENTS: [&str; 2] = ["subtracts", "right"];
const PART: &str = "sum.quality";
const ITEMS: [&str; 3] = ["names", "too-long", "unknown"];
const TEXTS: [&str; 3] = ["Use a loop", " Café ", " "];
const NUMBERS: [&str; 8] = ["0", "1", "2,5", "-3", "10", "11", "1,250", "x"];

#[derive(Debug, Clone)]
enum Edit {
    Item(&'static str, bool),
    Done(bool),
    Direct(Option<&'static str>),
    Comment {
        on_part: bool,
        text: &'static str,
        deduct: &'static str,
        line: Option<u32>,
    },
    DeleteComment {
        on_part: bool,
        text: &'static str,
    },
    /// The part's comment at this place, by its id. Without new words and a deduction, it is deleted.
    ChangeComment {
        place: usize,
        to: Option<(&'static str, &'static str)>,
        everyone: bool,
    },
    Note(&'static str),
    AddItem(&'static str),
    ChangeItem(&'static str, &'static str),
    RemoveItem(&'static str),
}

fn edits() -> impl Strategy<Value = Vec<(&'static str, Edit)>> {
    let (item, text, number) =
        (|| select(&ITEMS[..]), || select(&TEXTS[..]), || select(&NUMBERS[..]));
    // `--deduct 0` also confirms the part, which on the page is a key of its own.
    let deduct = select(&["", "1", "2,5", "-3", "11", "x"][..]);
    let line = prop::option::of(select(&[1, 999][..]));
    let edit = prop_oneof![
        4 => (item(), any::<bool>()).prop_map(|(id, applied)| Edit::Item(id, applied)),
        2 => any::<bool>().prop_map(Edit::Done),
        2 => prop::option::weighted(0.5, number()).prop_map(Edit::Direct),
        4 => (any::<bool>(), text(), deduct, line)
            .prop_map(|(on_part, text, deduct, line)| Edit::Comment { on_part, text, deduct, line }),
        3 => (any::<bool>(), text()).prop_map(|(on_part, text)| Edit::DeleteComment { on_part, text }),
        3 => (0..2_usize, prop::option::weighted(0.7, (text(), number())), any::<bool>())
            .prop_map(|(place, to, everyone)| Edit::ChangeComment { place, to, everyone }),
        1 => select(&TEXTS[..2]).prop_map(Edit::Note),
        1 => number().prop_map(Edit::AddItem),
        1 => (item(), number()).prop_map(|(id, deduct)| Edit::ChangeItem(id, deduct)),
        1 => item().prop_map(Edit::RemoveItem),
    ];
    prop::collection::vec((select(&STUDENTS[..]), edit), 50)
}

fn on_the_command_line(project: &Project, student: &str, edit: &Edit) {
    let undo = |is_undo: bool| if is_undo { vec!["--undo"] } else { vec![] };
    let part = |on_part: bool| if on_part { vec!["--part", PART] } else { vec![] };
    let mut command = project.command(&["marks", "--by", "tester"]);
    match *edit {
        Edit::Item(id, applied) => command.args(["deduct", student, PART, id]).args(undo(!applied)),
        Edit::Done(done) => command.args(["confirm", student, PART]).args(undo(!done)),
        Edit::Direct(mark) => command.args(["set", student, PART, mark.unwrap_or("--undo")]),
        Edit::Comment { on_part, text, deduct, line } => {
            let file = if student == "right" { "sum.rs" } else { "Sum.java" };
            let place = line.map(|line| [format!("--file={file}"), format!("--line={line}")]);
            command.args(["comment", student, text]).args(part(on_part));
            command.args((!deduct.is_empty()).then(|| format!("--deduct={deduct}")));
            command.args(place.into_iter().flatten())
        }
        Edit::DeleteComment { on_part, text } => {
            command.args(["comment", student, text, "--undo"]).args(part(on_part))
        }
        Edit::ChangeComment { place, to, everyone } => {
            let listed = project.run(&["marks", "comments", student]).exits(0).stdout;
            let of_part = listed.split_once(PART).unwrap_or_default().1;
            let id =
                of_part.lines().skip(1).filter_map(|it| it.split_whitespace().next()).nth(place);
            command.args(["comments", student, id.unwrap_or("none"), "--part", PART]);
            command.arg(if everyone { "--everyone" } else { "--alone" });
            match to {
                Some((text, deduct)) => {
                    command.args(["--text", text, &format!("--deduct={deduct}")])
                }
                None => command.arg("--delete"),
            }
        }
        Edit::Note(text) => command.args(["comment", student, text, "--private", "--part", PART]),
        Edit::AddItem(deduct) => {
            command.args(["rubric", "add", "quality", "Too long", &format!("--deduct={deduct}")])
        }
        Edit::ChangeItem(id, deduct) => {
            command.args(["rubric", "edit", id, &format!("--deduct={deduct}")])
        }
        Edit::RemoveItem(id) => command.args(["rubric", "remove", id]),
    };
    Ran::of(&mut command).never_says("panicked");
}

/// Sends what the page's own script would.
fn on_the_page(server: &Server, student: &str, edit: &Edit) {
    let work = server.work(student);
    let change = |on_part: bool, change: Value| {
        let mut request = server.edit(student, change);
        request["component"] = json!(on_part.then_some(PART));
        assert!([200, 400].contains(&server.post("work", &request).status), "{request}");
    };
    let rubric = |change: Value| {
        let request = json!({ "revision": work["rubric_revision"], "change": change });
        assert!([200, 400].contains(&server.post("rubric", &request).status), "{request}");
    };
    match *edit {
        Edit::Item(id, applied) => {
            change(true, json!({ "kind": "item", "id": id, "applied": applied }))
        }
        Edit::Done(done) => change(true, json!({ "kind": "done", "done": done })),
        Edit::Direct(mark) => change(true, json!({ "kind": "direct", "mark": mark.unwrap_or("") })),
        Edit::Comment { on_part, text, deduct, line } => {
            let file = line.map(|_| 0);
            let comment = json!({ "kind": "add-comment", "text": text, "deduct": deduct, "file": file, "line": line });
            change(on_part, comment);
        }
        Edit::DeleteComment { on_part, text } => {
            let comments = work["parts"][usize::from(!on_part)]["comments"].as_array().unwrap();
            for index in (0..comments.len()).rev().filter(|&at| comments[at]["text"] == text.trim())
            {
                change(on_part, json!({ "kind": "delete-comment", "index": index }));
            }
        }
        Edit::ChangeComment { place, to, everyone } => {
            let id = work["parts"][0]["comments"][place]["id"].as_str().unwrap_or("none");
            let change = match to {
                Some((text, deduct)) => {
                    json!({ "kind": "edit-comment", "id": id, "text": text, "deduct": deduct })
                }
                None => json!({ "kind": "delete-comment", "id": id }),
            };
            let mut request = server.edit(student, change);
            request["everyone"] = json!(everyone);
            assert!([200, 400].contains(&server.post("work", &request).status), "{request}");
        }
        Edit::Note(text) => {
            let notes =
                format!("{}\n{}", work["parts"][0]["private"].as_str().unwrap(), text.trim());
            change(true, json!({ "kind": "private", "text": notes }));
        }
        Edit::AddItem(deduct) => {
            rubric(
                json!({ "kind": "add", "component": "quality", "text": "Too long", "deduct": deduct }),
            );
        }
        Edit::ChangeItem(id, deduct) => {
            rubric(json!({ "kind": "edit", "id": id, "deduct": deduct }))
        }
        Edit::RemoveItem(id) => rubric(json!({ "kind": "delete", "id": id })),
    }
}

/// Without the times of marking, which the clock decides, or groups' ids, which chance does.
fn markers_files(project: &Project) -> String {
    let files =
        STUDENTS.map(|id| format!("students/{id}.toml")).into_iter().chain(["rubric.toml".into()]);
    let text: String = files.map(|file| project.read(&format!("results/marks/{file}"))).collect();
    text.lines()
        .map(|line| match line.split_once(" = ") {
            Some((key @ "at", _)) => key,
            Some((key @ "id", _)) if text.contains(&format!("{line}\ngroup = true")) => key,
            _ => line,
        })
        .collect::<Vec<_>>()
        .join("\n")
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(3) })]

    #[test]
    #[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
    fn the_page_and_the_command_line_make_the_same_edits(edits in edits()) {
        let [by_page, by_command] = [graded(), graded()];
        for project in [&by_page, &by_command] {
            project.run(&["marks", "share"]).exits(0);
        }
        let server = Server::start(&by_page);
        let mut states = std::collections::BTreeSet::new();
        for (student, edit) in &edits {
            on_the_page(&server, student, edit);
            on_the_command_line(&by_command, student, edit);
            let files = markers_files(&by_page);
            prop_assert_eq!(&files, &markers_files(&by_command), "after {:?} for {}", edit, student);
            states.insert(files);
        }
        prop_assert!(states.len() > 8, "only {} of the edits changed anything", states.len());
    }
}

#[test]
fn taking_off_the_only_deduction_never_awards_full_marks() {
    let project = graded();
    let state =
        || project.run(&["report", "--json"]).json()["students"][5]["manual"][0]["state"].clone();
    let deduct = ["marks", "deduct", "subtracts", PART, "names"];
    let comment = ["marks", "comment", "subtracts", "Slow", "--part", PART];
    for (command, extra) in [(&deduct[..], &[][..]), (&comment, &["--deduct", "1"])] {
        project.run(&[command, extra].concat()).exits(0);
        assert_eq!(state(), "marked");
        project.run(&[command, &["--undo"]].concat()).exits(0);
        assert_eq!(state(), "unmarked");
    }
}
