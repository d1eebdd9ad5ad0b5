//! Precompiles the standard headers that several programs start with.
//!
//! A unit gets one only if it begins with those very includes, in that order, so it is given
//! nothing that it did not ask for. One that then fails is compiled again without it.

use std::sync::{Mutex, OnceLock};

use super::compiler::{CCompiler, path_word, words};
use super::directives::leading_includes;
use super::headers;
use super::profile::{CPP_PROFILE, Dialect};
use crate::exec::Scratch;
use crate::lang::disk;
use crate::lang::lexer::Token;
use crate::prelude::*;
use crate::threads::lock;

/// Making one costs as much as three compilations save.
const USES_BEFORE: usize = 3;
/// Where the first two of a class begin alike, many more will.
const USES_BEFORE_THE_FIRST: usize = 2;
/// Each may take 100 MB of disk.
const MOST: usize = 12;
const EVERYTHING: &str = "bits/stdc++.h";
const HEADER: &str = "leading.h";

/// All that `<filesystem>` and `<future>` declare. Few programs use either, yet every one that
/// includes them pays for their templates: a third of the time of an empty program.
const RARE_NAMES: [&str; 12] = [
    "__cpp_lib_filesystem",
    "async",
    "filesystem",
    "future",
    "future_category",
    "future_errc",
    "future_error",
    "future_status",
    "launch",
    "packaged_task",
    "promise",
    "shared_future",
];

#[derive(Clone, PartialEq, Eq, Hash)]
struct HeaderKey {
    /// They end with its language.
    flags: Vec<String>,
    names: Vec<String>,
    /// Whether it leaves out the [`RARE_NAMES`].
    is_trimmed: bool,
}

impl HeaderKey {
    fn serves(&self, wanted: &Self) -> bool {
        self.flags == wanted.flags
            && wanted.names.starts_with(&self.names)
            && (wanted.is_trimmed || !self.is_trimmed)
    }

    fn text(&self) -> String {
        let includes = self.names.iter().map(|name| format!("#include <{name}>\n")).join("");
        if !self.is_trimmed {
            return includes;
        }
        // Any use of a poisoned name is an error, so one that was overlooked only costs time.
        let poisoned = RARE_NAMES.join(" ");
        format!(
            "#if __cplusplus >= 201703L\n#define _GLIBCXX_FILESYSTEM 1\n#define _GLIBCXX_FUTURE 1\n\
             #endif\n{includes}#undef __cpp_lib_filesystem\n#pragma GCC poison {poisoned}\n"
        )
    }
}

#[derive(Default)]
pub struct PrecompiledHeaders {
    stock: Mutex<HeaderStock>,
    /// One for all, so that builds with different headers can share a sandbox's root.
    scratch: OnceLock<Option<Scratch>>,
}

#[derive(Default)]
struct HeaderStock {
    uses: HashMap<HeaderKey, usize>,
    ready: HashMap<HeaderKey, PathBuf>,
    is_for_a_class: bool,
    attempted: HashSet<HeaderKey>,
    served: usize,
}

impl PrecompiledHeaders {
    /// The folder of one for `source`, which is one of `files`. No thread waits for another to
    /// make it.
    pub fn serve(
        &self,
        compiler: &CCompiler,
        unit: Dialect,
        flags: &[String],
        readable: &[PathBuf],
        source: &[u8],
        files: &FileSet,
    ) -> Option<PathBuf> {
        let source = String::from_utf8_lossy(source);
        let names = leading_includes(&source).into_iter().take_while(|it| headers::is_standard(it));
        let names = names.take_while_inclusive(|it| *it != EVERYTHING).map(String::from);
        let language = words(&format!("-x {}-header", unit.flag()));
        let names = names.collect_vec();
        // In C++, those of C are too small a part to be worth one of the few that are made.
        let is_slight =
            |name: &String| unit == Dialect::Cpp && name.ends_with(".h") && name != EVERYTHING;
        if names.iter().all(is_slight) {
            return None;
        }
        let mut texts = files.values().map(|it| &**it).chain(flags.iter().map(String::as_bytes));
        let is_trimmed = names == [EVERYTHING] && !texts.any(has_a_rare_name);
        let key = HeaderKey { flags: [flags, &language].concat(), names, is_trimmed };
        let attempt = {
            let mut stock = lock(&self.stock);
            let uses = *stock.uses.entry(key.clone()).and_modify(|it| *it += 1).or_insert(1);
            let is_first = stock.is_for_a_class && stock.attempted.is_empty();
            let enough = if is_first { USES_BEFORE_THE_FIRST } else { USES_BEFORE };
            let is_due = uses >= enough && stock.attempted.len() < MOST;
            (is_due && stock.attempted.insert(key.clone())).then_some(stock.attempted.len())
        };
        if let Some(number) = attempt {
            let scratch = self.scratch.get_or_init(|| compiler.sandbox.scratch().ok()).as_ref()?;
            let made = make(compiler, &key, scratch.path().join(number.to_string()), readable);
            lock(&self.stock).ready.extend(made.map(|folder| (key.clone(), folder)));
        }
        let mut stock = lock(&self.stock);
        let fitting = stock.ready.iter().filter(|(it, _)| it.serves(&key));
        let folder = fitting.max_by_key(|(it, _)| (it.names.len(), it.is_trimmed))?.1.clone();
        stock.served += 1;
        Some(folder)
    }

    pub fn expect_students(&self, students: usize) {
        lock(&self.stock).is_for_a_class = students > 1;
    }

    /// What a compiler must read to use any of them.
    pub fn readable(&self) -> Option<PathBuf> {
        Some(self.scratch.get()?.as_ref()?.path().to_owned())
    }

    pub fn counters(&self) -> serde_json::Value {
        let stock = lock(&self.stock);
        serde_json::json!({ "precompiled_headers": stock.ready.len(), "precompiled_uses": stock.served })
    }
}

/// Both compilers look for the compiled form beside the header.
pub fn flags_for(folder: &Path) -> Vec<String> {
    vec!["-include".into(), path_word(&folder.join(HEADER))]
}

fn has_a_rare_name(text: &[u8]) -> bool {
    let is_rare = |token| matches!(token, Token::Word(word) if RARE_NAMES.contains(&word));
    CPP_PROFILE.syntax.tokens(&String::from_utf8_lossy(text)).into_iter().any(is_rare)
}

fn make(
    compiler: &CCompiler,
    key: &HeaderKey,
    folder: PathBuf,
    readable: &[PathBuf],
) -> Option<PathBuf> {
    let (header, text) = (folder.join(HEADER), key.text());
    disk::make_folder(&folder).and_then(|()| disk::write_file(&header, text.as_bytes())).ok()?;
    let product = format!("{HEADER}.{}", if compiler.is_clang { "pch" } else { "gch" });
    let args = [key.flags.clone(), vec!["-c".into(), path_word(&header), "-o".into(), product]];
    let run = compiler.run(&compiler.path, &args.concat(), &folder, readable).ok()?;
    (run.succeeded() && run.stderr.is_empty()).then_some(folder)
}
