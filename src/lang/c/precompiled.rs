//! Precompiles the standard headers that several programs start with.
//!
//! A unit gets one only if it begins with those very includes, in that order, so it is given
//! nothing that it did not ask for. One that then fails is compiled again without it.

use std::sync::Mutex;

use super::compiler::{CCompiler, path_word, words};
use super::directives::leading_includes;
use super::headers;
use crate::exec::Scratch;
use crate::lang::disk;
use crate::prelude::*;
use crate::threads::lock;

/// Making one costs as much as three compilations save.
const USES_BEFORE: usize = 3;
/// Each may take 100 MB of disk.
const MOST: usize = 12;
const EVERYTHING: &str = "bits/stdc++.h";
const HEADER: &str = "leading.h";

/// Its flags, and the headers in it.
type HeaderKey = (Vec<String>, Vec<String>);

#[derive(Default)]
pub struct PrecompiledHeaders(Mutex<HeaderStock>);

#[derive(Default)]
struct HeaderStock {
    uses: HashMap<HeaderKey, usize>,
    ready: HashMap<HeaderKey, Scratch>,
    attempts: usize,
    served: usize,
}

impl PrecompiledHeaders {
    /// The folder of one for `source`. No thread waits for another to make it.
    pub fn serve(
        &self,
        compiler: &CCompiler,
        flags: &[String],
        readable: &[PathBuf],
        source: &[u8],
    ) -> Option<PathBuf> {
        let source = String::from_utf8_lossy(source);
        let names = leading_includes(&source).into_iter().take_while(|it| headers::is_standard(it));
        let names = names.take_while_inclusive(|it| *it != EVERYTHING).map(String::from);
        let key = (flags.to_vec(), names.collect_vec());
        // C's headers are quick to read.
        if key.1.iter().all(|name| name.ends_with(".h") && name != EVERYTHING) {
            return None;
        }
        let is_due = {
            let mut stock = lock(&self.0);
            let uses = *stock.uses.entry(key.clone()).and_modify(|it| *it += 1).or_insert(1);
            let is_due = uses == USES_BEFORE && stock.attempts < MOST;
            stock.attempts += usize::from(is_due);
            is_due
        };
        if is_due && let Some(folder) = make(compiler, &key, readable) {
            lock(&self.0).ready.insert(key.clone(), folder);
        }
        let mut stock = lock(&self.0);
        let fitting =
            stock.ready.iter().filter(|(it, _)| it.0 == key.0 && key.1.starts_with(&it.1));
        let folder = fitting.max_by_key(|(it, _)| it.1.len())?.1.path().to_owned();
        stock.served += 1;
        Some(folder)
    }

    pub fn counters(&self) -> serde_json::Value {
        let stock = lock(&self.0);
        serde_json::json!({ "precompiled_headers": stock.ready.len(), "precompiled_uses": stock.served })
    }
}

/// Both compilers look for the compiled form beside the header.
pub fn flags_for(folder: &Path) -> Vec<String> {
    vec!["-include".into(), path_word(&folder.join(HEADER))]
}

fn make(compiler: &CCompiler, (flags, names): &HeaderKey, readable: &[PathBuf]) -> Option<Scratch> {
    let scratch = compiler.sandbox.scratch().ok()?;
    let header = scratch.path().join(HEADER);
    let text = names.iter().map(|name| format!("#include <{name}>\n")).join("");
    disk::write_file(&header, text.as_bytes()).ok()?;
    let product = format!("{HEADER}.{}", if compiler.is_clang { "pch" } else { "gch" });
    let args =
        [flags.clone(), words("-c -x c++-header"), vec![path_word(&header), "-o".into(), product]];
    let run = compiler.run(&compiler.path, &args.concat(), scratch.path(), readable).ok()?;
    (run.succeeded() && run.stderr.is_empty()).then_some(scratch)
}
