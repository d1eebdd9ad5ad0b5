//! The flags that a course's settings come to, and the mistakes that show without a compiler.

use super::keys::{FLAGS, LINK, MAKE, SANITIZE, STANDARD};
use super::profile::Dialect;
use crate::lang::settings::SettingMistake;
use crate::paths;
use crate::prelude::*;

/// Endless recursion and null pointers crash as they do unoptimised, and every call can be traced.
const USUAL_FLAGS: [&str; 3] =
    ["-O2", "-fno-optimize-sibling-calls", "-fno-delete-null-pointer-checks"];

/// They would have the compiler make something other than a program.
const NOT_A_PROGRAM: [&str; 8] = ["-c", "-S", "-E", "-M", "-MM", "-o", "-shared", "-fsyntax-only"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Sanitizing {
    Verdict,
    Note,
}

#[derive(Debug, Clone, Serialize)]
pub struct BuildOptions {
    pub dialect: Dialect,
    standard: Option<String>,
    flags: Option<Vec<String>>,
    link: Vec<String>,
    pub make: bool,
    pub sanitize: Option<Sanitizing>,
}

impl BuildOptions {
    pub fn of(dialect: Dialect, settings: &LanguageSettings) -> Self {
        // A library counts only after the sources, wherever the course wrote it.
        let (libraries, flags): (Vec<_>, Vec<_>) =
            settings.words(FLAGS).iter().cloned().partition(|it| it.starts_with("-l"));
        let as_flag = |word: &String| match word.starts_with('-') || word.contains('/') {
            true => word.clone(),
            false => format!("-l{word}"),
        };
        Self {
            dialect,
            standard: settings
                .text(STANDARD)
                .map(|it| it.trim_start_matches("-std=").to_lowercase()),
            flags: settings.values.contains_key(FLAGS).then_some(flags),
            link: libraries.into_iter().chain(settings.words(LINK).iter().map(as_flag)).collect(),
            make: settings.switch(MAKE) == Some(true),
            sanitize: match settings.text(SANITIZE) {
                Some("verdict") => Some(Sanitizing::Verdict),
                Some("note") => Some(Sanitizing::Note),
                _ => None,
            },
        }
    }

    /// What a Makefile may override.
    pub fn defaults(&self, unit: Dialect) -> Vec<String> {
        let standard = self.standard.as_deref().filter(|_| unit == self.dialect);
        let standard = format!("-std={}", standard.unwrap_or(unit.pick("gnu17", "gnu++17")));
        let usual = USUAL_FLAGS.iter().filter(|_| self.flags.is_none()).map(|it| it.to_string());
        usual.chain([standard]).collect()
    }

    /// The course's own. A C file in a C++ program gets only those that suit both.
    pub fn flags(&self, unit: Dialect) -> Vec<String> {
        let suits = |flag: &&String| {
            unit == self.dialect
                || ["-O", "-D", "-U", "-I", "-m"].iter().any(|it| flag.starts_with(it))
        };
        self.flags.iter().flatten().filter(suits).cloned().collect()
    }

    pub fn link(&self) -> Vec<String> {
        self.link.iter().cloned().chain(["-lm".into(), "-lpthread".into()]).collect()
    }

    pub fn has_flag(&self, start: &str) -> bool {
        self.words().any(|flag| flag.starts_with(start))
    }

    /// Before C99, a main that runs off its end has no exit status.
    pub fn is_before_c99(&self) -> bool {
        let flags = [self.defaults(self.dialect), self.flags(self.dialect)].concat();
        let last = flags.iter().rfind(|it| it.starts_with("-std=") || *it == "-ansi");
        let is_old = |flag: &String| ["ansi", "89", "90"].iter().any(|it| flag.ends_with(it));
        self.dialect == Dialect::C && last.is_some_and(is_old)
    }

    /// The same, with warnings left as warnings, if they are not already.
    pub fn forgiving(&self) -> Option<Self> {
        let forgiven = |flag: &String| match flag.trim_start_matches('-') {
            "pedantic-errors" => Some("-pedantic".to_owned()),
            name if name.starts_with("Werror") => None,
            _ => Some(flag.clone()),
        };
        let flags = Some(self.flags.as_ref()?.iter().filter_map(forgiven).collect());
        (flags != self.flags).then(|| Self { flags, ..self.clone() })
    }

    /// The files and folders of this machine that flags which start with `start` name.
    pub fn places(&self, start: &str) -> Vec<PathBuf> {
        let words = self.words().filter(|word| word.starts_with(start));
        words.filter_map(|word| place_in(word)).collect()
    }

    fn words(&self) -> impl Iterator<Item = &String> {
        self.flags.iter().flatten().chain(&self.link)
    }
}

fn place_in(word: &str) -> Option<PathBuf> {
    let path = ["-I", "-L", "-isystem"].iter().find_map(|it| word.strip_prefix(it));
    Some(PathBuf::from(path.unwrap_or(word))).filter(|path| path.is_absolute())
}

pub fn check(dialect: Dialect, settings: &LanguageSettings) -> Result<(), SettingMistake> {
    if let Some(standard) = BuildOptions::of(dialect, settings).standard {
        let is_known = ["c", "gnu", "iso"].iter().any(|it| standard.starts_with(it));
        if !is_known || standard.contains("++") != (dialect == Dialect::Cpp) {
            let (name, example) = (dialect.profile().name, dialect.pick("c99", "c++20"));
            let cause =
                format!("`{standard}` is no standard of {name}; write one like \"{example}\"");
            return Err((STANDARD, cause));
        }
    }
    for key in [FLAGS, LINK] {
        if let Some(cause) = settings.words(key).iter().find_map(|it| mistake_in(it, settings)) {
            return Err((key, cause));
        }
    }
    Ok(())
}

fn mistake_in(word: &str, settings: &LanguageSettings) -> Option<String> {
    if word.contains(" -") {
        let words = word.split_whitespace().map(|word| format!("\"{word}\"")).join(", ");
        Some(format!("there is no shell, so quote each flag apart: [{words}]"))
    } else if word.starts_with("-fsanitize") {
        Some(format!("take out `{word}`, and set `{SANITIZE}` to \"verdict\" or \"note\""))
    } else if word == "-m32" {
        Some("take out `-m32`; the sandbox runs only 64-bit programs".to_owned())
    } else if NOT_A_PROGRAM.contains(&word) {
        Some(format!("take out `{word}`; the grader chooses what the compiler makes"))
    } else if place_in(word).is_some_and(|it| settings.course.starts_with(paths::real(it))) {
        Some(format!("`{word}` would show students the course; put the files in `libraries`"))
    } else {
        None
    }
}
