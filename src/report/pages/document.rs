//! The shell around every page. Styles and scripts go inside it, so that it needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::prelude::*;

const BASE_STYLE: &str = include_str!("assets/base.css");
const DOM_SCRIPT: &str = include_str!("assets/dom.js");

/// Tells our pages from files that somebody else put beside them.
pub const SIGNATURE: &str = r#"<meta name="generator" content="grader">"#;

/// Styles for the tools that staff use, which feedback does without.
pub const CONTROLS_STYLE: &str = include_str!("assets/controls.css");

pub struct Document<'a> {
    pub title: &'a str,
    pub styles: &'a [&'a str],
    pub script: Option<Script<'a>>,
}

pub struct Script<'a> {
    /// JavaScript modules, each after those that it imports. They are joined into one scope.
    pub modules: &'a [&'a str],
    /// Lets this script, and no other, run.
    pub nonce: &'a str,
}

impl Document<'_> {
    /// Nothing is fetched from elsewhere, and no script runs but ours.
    pub fn policy(&self) -> String {
        // Only a script can make a blob, which is how the marking page shows an image or a PDF.
        let scripts = self.script.as_ref().map(|Script { nonce, .. }| {
            format!(" blob:; frame-src blob:; script-src 'nonce-{nonce}'; connect-src 'self'")
        });
        format!(
            "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; \
             img-src data:{}",
            scripts.unwrap_or_default()
        )
    }

    pub fn around(&self, body: Markup) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(self.policy());
                    (PreEscaped(SIGNATURE))
                    link rel="icon" href="data:,";
                    title { (self.title) }
                    style {
                        (PreEscaped(BASE_STYLE))
                        @for style in self.styles { (PreEscaped(style)) }
                    }
                }
                body {
                    (body)
                    @if let Some(script) = &self.script {
                        script type="module" nonce=(script.nonce) {
                            (PreEscaped(bundle(script.modules)))
                        }
                    }
                }
            }
        };
        page.into_string()
    }
}

/// Joins modules by dropping their imports, each of which must fit on one line.
fn bundle(modules: &[&str]) -> String {
    ([DOM_SCRIPT].iter().chain(modules))
        .flat_map(|module| module.split_inclusive('\n'))
        .filter(|line| !line.starts_with("import "))
        .collect()
}

/// JSON that may stand inside a `script` element: nothing in it can end the element.
pub fn script_json(data: &impl Serialize) -> String {
    let json = serde_json::to_string(data).expect("page data is plain data");
    json.replace("</", "<\\/").replace("<!", "\\u003c!")
}

/// A table of keys and what each does. Keys are separated by spaces.
pub fn key_table(keys: &[(&str, &str)]) -> Markup {
    html! {
        dl.keys {
            @for (keys, action) in keys {
                dt { @for key in keys.split(' ') { kbd { (key) } " " } }
                dd { (action) }
            }
        }
    }
}

/// A modal window with a title and a button that closes it.
pub fn dialog(id: &str, title: &str, content: Markup) -> Markup {
    let title_id = format!("{id}-title");
    html! {
        dialog id=(id) aria-labelledby=(title_id) {
            h2 id=(title_id) { (title) }
            (content)
            button.quiet.close type="button" data-close aria-label="Close" { "✕" }
        }
    }
}
