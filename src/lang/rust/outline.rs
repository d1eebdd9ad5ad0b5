//! What a Rust file declares and brings in.

use super::profile::PROFILE;
use crate::lang::lexer::Token::{Mark, Text, Word};
use crate::paths;
use crate::prelude::*;

#[derive(Default)]
pub struct RustFile {
    pub has_main: bool,
    pub is_broken: bool,
    /// Each `mod name;`, as a path through the inline modules around it.
    pub modules: Vec<String>,
    /// Those of `modules` that follow an attribute with a path, or one that is for tests.
    pub modules_elsewhere: Vec<String>,
    /// Paths given to `#[path]` and the `include` macros.
    pub named_files: Vec<String>,
}

impl RustFile {
    pub fn of(source: &[u8]) -> Self {
        let source = String::from_utf8_lossy(source);
        let tokens = PROFILE.syntax.tokens(&source);
        let mut outline = Self::default();
        // For each open brace, the inline module that it starts.
        let mut open: Vec<Option<&str>> = Vec::new();
        for at in 0..tokens.len() {
            let within = |name: &str| {
                let folders = open.iter().take(16).flatten().copied();
                folders.chain([name]).join("/")
            };
            match tokens[at..] {
                [Word("fn"), Word("main"), Mark('('), ..] => outline.has_main = true,
                [Word("mod"), Word(name), Mark(';'), ..]
                | [Word("mod"), Word("r"), Mark('#'), Word(name), Mark(';'), ..] => {
                    outline.modules.push(within(name));
                    let before = tokens[..at].strip_suffix(&[Word("pub")]).unwrap_or(&tokens[..at]);
                    if let [.., Text(_), Mark(']')] | [.., Word("test"), Mark(')'), Mark(']')] =
                        before
                    {
                        outline.modules_elsewhere.push(within(name));
                    }
                }
                [Word("path"), Mark('='), Text(name), Mark(']' | ')'), ..] => {
                    outline.named_files.push(within(name));
                }
                [Word("include" | "include_str" | "include_bytes"), Mark('!'), ..] => {
                    let arguments = tokens[at..].iter().take(16).take_while(|t| **t != Mark(';'));
                    outline.named_files.extend(arguments.filter_map(|token| match token {
                        Text(name) => Some((*name).to_owned()),
                        _ => None,
                    }));
                }
                [Mark('{'), ..] => open.push(match tokens[..at] {
                    [.., Word("mod"), Word(name)] => Some(name),
                    _ => None,
                }),
                [Mark('}'), ..] => outline.is_broken |= open.pop().is_none(),
                _ => {}
            }
        }
        outline.is_broken |= !open.is_empty() || !tokens.contains(&Mark('{'));
        outline
    }
}

/// The name of the module that a file would be, in lower case and without any copy mark.
pub fn module_name(path: &RelPath) -> String {
    let stem = paths::without_copy_mark(paths::stem(path.as_str())).to_lowercase();
    if stem == "mod" { paths::file_name(paths::folder(path.as_str())).to_lowercase() } else { stem }
}
