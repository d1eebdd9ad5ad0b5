//! The frame of the marking page, which its script fills in.

use maud::{Markup, html};

use super::http::{HttpStatus, Response};
use crate::prelude::*;
use crate::report::pages::document::{CONTROLS_STYLE, Document, Script, dialog, key_table};

const STYLE: &str = include_str!("assets/mark.css");
const READING_STYLE: &str = include_str!("assets/reading.css");
const MODULES: &[&str] = &[
    include_str!("assets/server.js"),
    include_str!("assets/notices.js"),
    include_str!("assets/typing.js"),
    include_str!("assets/queue.js"),
    include_str!("assets/session.js"),
    include_str!("assets/form.js"),
    include_str!("assets/saving.js"),
    include_str!("assets/actions.js"),
    include_str!("assets/findings.js"),
    include_str!("assets/people.js"),
    include_str!("assets/roster.js"),
    include_str!("assets/attachments.js"),
    include_str!("assets/changes.js"),
    include_str!("assets/progress.js"),
    include_str!("assets/source.js"),
    include_str!("assets/panel.js"),
    include_str!("assets/mark.js"),
];

const KEYS: &[(&str, &str)] = &[
    ("1 … 9 0", "Apply a rubric item, or take it off"),
    ("e", "Apply the rubric item that the style findings suggest"),
    ("b", "Make a comment of the edit that mends the bug"),
    ("f", "Finish: the mark stands as it is, which is full if nothing was deducted"),
    ("u", "Make it unmarked again"),
    ("z y", "Undo your last change, whoever it was to; redo it"),
    ("n", "Next student who is unmarked, or whose code has changed"),
    ("j k", "Next or previous student"),
    ("] [", "Next or previous part"),
    ("↑ ↓", "Choose a line of code; with Shift, ten at a time"),
    ("c", "Comment on that line"),
    ("m", "Comment on the part"),
    ("g", "Comment to everyone who fails in the same way"),
    ("p", "Private note, which the student never sees"),
    ("d", "Give a mark directly"),
    ("a", "Add a rubric item"),
    ("o", "Open the next file that is not source code, such as a README or a PDF"),
    ("v", "See what has changed since it was marked"),
    ("t", "Go to the test results; Esc returns to the code"),
    ("s", "Progress, and splitting the class"),
    ("h", "Hide or show names"),
    ("/", "Find a student"),
];

pub fn render(assignment: &Assignment, nonce: &str) -> Response {
    let document = Document {
        title: &format!("Marking · {}", assignment.title),
        styles: &[CONTROLS_STYLE, STYLE, READING_STYLE],
        script: Some(Script { modules: MODULES, nonce }),
    };
    let (body, policy) = (document.around(frame(assignment)), Some(document.policy()));
    Response { status: HttpStatus::Ok, content_type: "text/html", policy, body: body.into() }
}

fn frame(assignment: &Assignment) -> Markup {
    html! {
        header.row {
            h1 { (assignment.title) }
            nav #parts.row aria-label="Parts" {}
            .tools.push {
                span #status role="status" {}
                button #undo.quiet type="button" disabled { kbd { "z" } " Undo" }
                button #hide-names.quiet type="button" {}
                button #show-progress.quiet type="button" { kbd { "s" } " Progress" }
                button #show-help.quiet type="button" { kbd { "?" } " Keys" }
            }
        }
        p #alert.prose role="alert" hidden {}
        p #trouble.prose role="alert" hidden {}
        noscript { p { "This page needs JavaScript. `grader marks` does without." } }
        p #notice role="status" {}
        main #marking {
            aside.class aria-label="Students" {
                input #search type="search" placeholder="Find a student" aria-label="Find a student";
                select #share aria-label="Whose students" hidden {}
                ul #roster role="listbox" aria-label="Students" tabindex="-1" {}
                details #absent hidden {}
            }
            .reading {
                #student {}
                ul #people aria-label="Whose work this is" hidden {}
                #source tabindex="0" role="group" aria-label="Source code" {}
            }
            aside #judging.judging aria-label="Marks and tests" { #panel.stack {} #tests.stack {} }
        }
        (dialog("editor", "", html! { form #form.stack {} }))
        (dialog("progress", "Progress", html! { #progress-body.stack {} }))
        (dialog("changes", "", html! { #changes-body.stack tabindex="0" {} }))
        (dialog("help", "Keys", key_table(KEYS)))
    }
}
