//! Keeps hidden provided code out of what a build or a run can show.

use super::gaps::MANIFEST;
use super::profile::PROFILE;
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::paths::{self, resolve};
use crate::prelude::*;

/// Each can have a file's text read while the program is built.
const READERS: [&str; 5] = ["include_str", "include_bytes", "asm", "global_asm", "naked_asm"];
/// A student's macro of one of these names would be handed the hidden code that calls it.
pub const STANDARD_MACROS: &str = "print println eprint eprintln write writeln format format_args vec \
                               assert assert_eq assert_ne panic matches dbg unreachable";

/// Why the student's code is not built beside hidden code, if it could copy that into its output.
pub fn could_read_hidden_code(program: &Program) -> Option<Explanation> {
    program.hidden.first()?;
    let mut own = program.files.iter().filter(|(path, _)| !program.provided.contains(path));
    let (path, what) = own.find_map(|(path, bytes)| {
        let text = String::from_utf8_lossy(bytes);
        let runs_in_the_build = match path.file_name() {
            MANIFEST => {
                ["build", "proc-macro", "proc_macro", "\\"].iter().any(|key| text.contains(key))
            }
            _ => path.file_name() == "build.rs" && !bytes.is_empty(),
        };
        let script = runs_in_the_build.then(|| "code that runs during the build".to_owned());
        Some((path, script.or_else(|| reader_in(program, path, &PROFILE.syntax.tokens(&text)))?))
    })?;
    let what = format!(
        "{} uses {what}, which could read the course's hidden code, so it was not built. Do without it.",
        shown(program.original(path).as_str())
    );
    let remedy = "read it, and give a copy without that to `grader settle ID --patched FOLDER`";
    Some(Explanation::new(what, Remedy::advising(remedy, PATCHED)))
}

fn reader_in(program: &Program, path: &RelPath, tokens: &[Token<'_>]) -> Option<String> {
    let is_visible = |name: &str| {
        let place = resolve(paths::folder(path.as_str()), name).and_then(|it| RelPath::new(&it));
        !name.contains('\\')
            && !name.starts_with('/')
            && place
                .is_some_and(|it| program.files.contains_key(&it) && !program.hidden.contains(&it))
    };
    // Unit tests get the standard macros, whatever a student defines.
    let has_hidden_callers = !program.hidden.is_subset(&program.tests);
    (0..tokens.len()).find_map(|at| match tokens[at..] {
        [
            Word("include_str" | "include_bytes"),
            Mark('!'),
            Mark('('),
            Text(name),
            Mark(')'),
            ..,
        ] if is_visible(name) => None,
        [Word("asm"), ..] if !tokens.contains(&Word("arch")) => None,
        // It may be renamed or passed to a macro, so the bare word counts too.
        [Word(name), ..] if READERS.contains(&name) => Some(format!("{name}!")),
        [Word("macro_rules"), Mark('!'), Word(name), ..]
            if has_hidden_callers && STANDARD_MACROS.split(' ').contains(&name) =>
        {
            Some(format!("its own {name}!"))
        }
        _ => None,
    })
}

/// Hidden files go by their names alone, since code may reach one by any path.
pub struct HiddenNames(BTreeSet<String>);

impl HiddenNames {
    pub fn of(program: &Program) -> Self {
        Self(program.hidden.iter().map(|path| path.file_name().to_lowercase()).collect())
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains(&path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase())
    }

    /// Standard error without the hidden code that `assert!` and `dbg!` quote.
    pub fn unquoted(&self, stderr: Vec<u8>) -> Vec<u8> {
        if self.0.is_empty() {
            return stderr;
        }
        let is_hidden =
            |place: &str| place.rsplitn(3, ':').nth(2).is_some_and(|file| self.has(file));
        let (mut kept, mut follows_panic, mut is_quoting) = (Vec::new(), false, false);
        for bytes in stderr.split_inclusive(|byte| *byte == b'\n') {
            let line = String::from_utf8_lossy(bytes);
            let debugged =
                line.split_once("] ").filter(|(it, _)| is_hidden(it.trim_start_matches('[')));
            // A long condition takes several lines.
            is_quoting &= !line.starts_with("note: ") && !line.starts_with("thread '");
            if follows_panic && line.starts_with("assertion failed: ") {
                kept.extend(b"assertion failed\n");
                is_quoting = true;
            } else if let Some((place, _)) = debugged {
                kept.extend(format!("{place}]\n").bytes());
            } else if !is_quoting {
                kept.extend(bytes);
            }
            let place = line.trim_end().rsplit_once(" panicked at ").map(|(_, place)| place);
            follows_panic = place.is_some_and(|place| is_hidden(place.trim_end_matches(':')));
        }
        kept
    }
}
