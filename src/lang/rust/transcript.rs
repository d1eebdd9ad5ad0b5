//! What `rustc` or Cargo said. A student's text is in it too, so each sign is sought only where
//! that cannot be: in an error with no place in the source, or at a fixed place in Cargo's report.

use crate::prelude::*;

/// How `rustc` begins an error about a broken installation.
const BROKEN_INSTALLATION: [&str; 5] = [
    "linker `",
    "could not exec the linker",
    "the compiler unexpectedly panicked",
    "couldn't create a temp dir",
    "can't find crate for `std`",
];

/// A full disk and a full quota on Linux, and a full disk on Windows.
const FULL_DISK: [&str; 3] = ["(os error 28)", "(os error 122)", "(os error 112)"];

/// A link that fails for a symbol that the program itself asked for is the program's mistake.
const UNDEFINED_SYMBOL: [&str; 4] =
    ["undefined symbol", "undefined reference", "Undefined symbols", "unresolved external symbol"];

/// How Cargo begins, offline, on a dependency that is not in the submission.
const MISSING_CRATE: [&str; 5] = [
    "no matching package",
    "failed to get `",
    "failed to download",
    "failed to load source for dependency",
    "failed to select a version",
];

/// The error for an `allow` beneath a `forbid`.
const OVERRULES_FORBID: &str = "E0453";

#[derive(Default)]
pub struct Transcript {
    pub messages: Vec<RustcMessage>,
    /// All that was not JSON: Cargo's own report, or a crash.
    pub plain: String,
}

#[derive(Deserialize)]
pub struct RustcMessage {
    level: String,
    pub message: String,
    code: Option<MessageCode>,
    pub spans: Vec<SourceSpan>,
    pub children: Vec<RustcMessage>,
    pub rendered: Option<String>,
    /// That of the crate which it is about.
    #[serde(skip)]
    pub edition: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SourceSpan {
    pub file_name: String,
    pub line_start: usize,
    pub byte_start: usize,
    pub byte_end: usize,
    pub is_primary: bool,
    pub label: Option<String>,
    pub suggested_replacement: Option<String>,
    pub text: Vec<SpanLine>,
    expansion: Option<Box<MacroCall>>,
}

#[derive(Deserialize)]
pub struct SpanLine {
    pub text: String,
    /// In characters, from 1.
    pub highlight_end: usize,
}

#[derive(Deserialize)]
struct MacroCall {
    span: SourceSpan,
}

impl SourceSpan {
    /// Itself, then the call of each macro that it came from.
    pub fn with_calls(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |span| Some(&span.expansion.as_ref()?.span))
    }
}

#[derive(Deserialize)]
struct MessageCode {
    code: String,
}

#[derive(Deserialize)]
struct CargoMessage {
    target: CargoTarget,
    message: RustcMessage,
}

#[derive(Deserialize)]
struct CargoTarget {
    edition: String,
}

impl Transcript {
    pub fn of_rustc(execution: &Execution, edition: &str) -> Self {
        let mut transcript = Self::default();
        for line in String::from_utf8_lossy(&execution.stderr).split_inclusive('\n') {
            match serde_json::from_str(line) {
                Ok(it) => transcript.messages.push(RustcMessage { edition: edition.into(), ..it }),
                Err(_) => transcript.plain.push_str(line),
            }
        }
        transcript
    }

    pub fn of_cargo(execution: &Execution) -> Self {
        let messages = (execution.stdout.split(|byte| *byte == b'\n'))
            .filter_map(|line| serde_json::from_slice(line).ok())
            .map(|CargoMessage { target, message }| RustcMessage {
                edition: target.edition,
                ..message
            });
        let plain = String::from_utf8_lossy(&execution.stderr).into_owned();
        Self { messages: messages.collect(), plain }
    }

    pub fn errors(&self) -> impl Iterator<Item = &RustcMessage> {
        self.messages.iter().filter(|message| message.level.starts_with("error"))
    }

    /// Without warnings.
    pub fn whole(&self) -> String {
        let shown = self.messages.iter().filter(|message| message.level != "warning");
        let text: String = shown.filter_map(|message| message.rendered.as_deref()).collect();
        text + &self.plain
    }

    /// Also without the lines that name temporary files, so that it is the same on every run.
    pub fn for_people(&self) -> String {
        let varies = |line: &&str| {
            let line = line.trim_start();
            line.contains(".rcgu.o") || line.starts_with("process didn't exit successfully")
        };
        self.whole().trim().lines().filter(|line| !varies(line)).join("\n")
    }

    /// For a build that failed: a broken installation, a full disk, a tool that was killed, or no
    /// reason given at all.
    pub fn is_our_failure(&self) -> bool {
        let gives_no_reason = self.errors().next().is_none() && self.heading().is_none();
        gives_no_reason || self.errors().any(RustcMessage::is_our_failure) || self.cargo_broke()
    }

    /// Cargo's words, if it wants a crate that is not here.
    pub fn missing_crate(&self) -> Option<&str> {
        self.heading().filter(|line| MISSING_CRATE.iter().any(|start| line.starts_with(start)))
    }

    fn heading(&self) -> Option<&str> {
        self.plain.lines().find_map(|line| line.strip_prefix("error: "))
    }

    fn cargo_broke(&self) -> bool {
        let begins = |start| self.heading().is_some_and(|heading| heading.starts_with(start));
        // What follows these is a build script's own output.
        let report = (self.plain.lines().map(str::trim))
            .take_while(|line| !matches!(*line, "--- stdout" | "--- stderr"));
        let causes = report.skip_while(|line| *line != "Caused by:").filter(|it| !it.is_empty());
        let causes = causes.collect_vec();
        let tool_was_stopped = causes.get(1).is_some_and(|cause| {
            cause.ends_with("(signal: 9, SIGKILL: kill)") || cause.ends_with("(never executed)")
        });
        let ran_a_tool = begins("could not compile") || begins("failed to run custom build");
        // Only an account of a manifest can end in that manifest's words.
        let quotes = begins("failed to parse manifest") || begins("failed to load manifest");
        let deepest = causes.last().copied().or(self.heading().filter(|it| it.starts_with("No ")));
        begins("could not execute process")
            || (ran_a_tool && tool_was_stopped)
            || (!quotes && deepest.is_some_and(is_full_disk))
    }
}

impl RustcMessage {
    pub fn code(&self) -> Option<&str> {
        self.code.as_ref().map(|it| it.code.as_str())
    }

    /// What its sentence has between backticks.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.message.split('`').skip(1).step_by(2)
    }

    /// Every place that it or its notes point to.
    pub fn places(&self) -> impl Iterator<Item = &SourceSpan> {
        let notes = self.children.iter().flat_map(|child| &child.spans);
        self.spans.iter().chain(notes).flat_map(SourceSpan::with_calls)
    }

    /// The lint that it comes from. Other messages have no code, or one like `E0308`.
    pub fn lint(&self) -> Option<&str> {
        self.code().filter(|code| !code.starts_with('E'))
    }

    pub fn overrules_forbid(&self) -> bool {
        self.code() == Some(OVERRULES_FORBID)
    }

    /// Undoes [`super::flags::Lints::OnlyWarn`].
    pub fn make_error(&mut self) {
        "error".clone_into(&mut self.level);
        self.rendered = self.rendered.as_ref().map(|text| text.replacen("warning", "error", 1));
    }

    fn is_our_failure(&self) -> bool {
        let is_undefined =
            |note: &Self| UNDEFINED_SYMBOL.iter().any(|sign| note.message.contains(sign));
        let link_failed =
            self.message.starts_with("linking with `") && !self.children.iter().any(is_undefined);
        let is_broken = BROKEN_INSTALLATION.iter().any(|start| self.message.starts_with(start));
        self.level == "error: internal compiler error"
            || (self.spans.is_empty() && (link_failed || is_broken || is_full_disk(&self.message)))
    }
}

fn is_full_disk(reason: &str) -> bool {
    FULL_DISK.iter().any(|end| reason.ends_with(end))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_error_is_ours_only_if_it_has_no_place_in_the_source() {
        for message in [
            "failed to write a.o: No space left on device (os error 28)",
            "linker `cc` not found",
            "linking with `cc` failed: exit status: 1",
            "can't find crate for `std`",
        ] {
            for (spans, is_ours) in [(json!([]), true), (json!([{}]), false)] {
                let error =
                    json!({"level": "error", "message": message, "spans": spans, "children": []});
                let messages = vec![serde_json::from_value(error).unwrap()];
                let transcript = Transcript { messages, plain: String::new() };
                assert_eq!(transcript.is_our_failure(), is_ours, "{message}");
            }
        }
    }

    #[test]
    fn cargos_report_is_told_from_what_it_quotes() {
        let full = "No space left on device (os error 28)";
        let script = "error: failed to run custom build command for `a`\n\nCaused by:\n ";
        let killed = "process didn't exit successfully: `b` (signal: 9, SIGKILL: kill)";
        for (plain, is_ours) in [
            (format!("error: failed to write `a`\n\nCaused by:\n  {full}\n"), true),
            (format!("error: {full}\n"), true),
            (format!("{script} {killed}\n  --- stderr\n  hello\n"), true),
            (format!("{script} could not execute process `b` (never executed)\n"), true),
            ("Segmentation fault\n".to_owned(), true),
            (format!("{script} process (exit status: 1)\n  --- stderr\n  {killed}\n{full}"), false),
            (format!("error: a@0.1.0: {full}\n{script} process (exit status: 1)\n"), false),
            (format!("error: failed to parse manifest at `a`\n\nCaused by:\n  {full}\n"), false),
            (format!("error: expected `=`\n --> Cargo.toml:1:3\n1 | {full}\n"), false),
        ] {
            let transcript = Transcript { messages: Vec::new(), plain };
            assert_eq!(transcript.is_our_failure(), is_ours, "{}", transcript.plain);
        }
    }
}
