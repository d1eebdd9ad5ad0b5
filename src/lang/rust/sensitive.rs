//! Which programs could tell how they were built or started, by the words that they use.
//!
//! A macro cannot make up a name, so what a program never names, it never calls. A word that is
//! the student's own costs only time.

use super::gaps::MANIFEST;
use super::profile::PROFILE;
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::prelude::*;

/// With what needs no `unsafe` beside it in older editions.
const UNSAFE: &str = "unsafe no_mangle export_name link_section global_asm";

/// Time, threads, addresses, allocations that may be left out, and the program's own file.
const OF_THE_BUILD: &str = "Instant SystemTime UNIX_EPOCH thread Backtrace Pointer as_ptr \
    as_mut_ptr into_raw addr_of NonNull try_reserve try_reserve_exact current_exe extern";

/// Of floats: their last digit, or the sign of a zero or a NaN, is the optimiser's to choose.
const INEXACT: &str = "powi powf exp exp2 exp_m1 ln ln_1p log log2 log10 cbrt hypot sin cos tan \
    asin acos atan atan2 sin_cos sinh cosh tanh asinh acosh atanh min max clamp copysign \
    total_cmp is_sign_positive is_sign_negative to_bits to_ne_bytes to_le_bytes to_be_bytes";

/// Files, other programs and the environment.
const BEYOND_STREAMS: &str = "fs Path PathBuf Command os net vars vars_os current_dir current_exe";

pub fn is_unsafe(program: &Program) -> bool {
    any_file(program, |tokens| names(tokens, UNSAFE))
}

pub fn could_notice_optimising(program: &Program) -> bool {
    // A shared library among its targets could not be linked with our start.
    let builds_code = |(path, bytes): (&RelPath, &Arc<[u8]>)| {
        let says = |word: &str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
        path.file_name() == "build.rs"
            || (path.file_name() == MANIFEST && ["build", "macro", "dylib"].into_iter().any(says))
    };
    program.files.iter().any(builds_code)
        || any_file(program, |it| names(it, UNSAFE) || names(it, OF_THE_BUILD) || has_address(it))
        || (any_file(program, has_float) && any_file(program, |it| names(it, INEXACT)))
}

pub fn keeps_to_its_streams(program: &Program) -> bool {
    !any_file(program, |tokens| names(tokens, BEYOND_STREAMS))
}

/// `include!` and `#[path]` can make code of a file with any name.
fn any_file(program: &Program, test: impl Fn(&[Token<'_>]) -> bool) -> bool {
    let code =
        program.files.iter().filter(|(path, _)| !PROFILE.project_files.contains(&path.file_name()));
    code.map(|(_, bytes)| String::from_utf8_lossy(bytes))
        .any(|it| test(&PROFILE.syntax.tokens(&it)))
}

fn names(tokens: &[Token<'_>], words: &str) -> bool {
    let words: HashSet<&str> = words.split_whitespace().collect();
    tokens.iter().any(|token| matches!(token, Word(word) if words.contains(word)))
}

/// Equal constants and functions may share one, and a frame's size shows in two.
fn has_address(tokens: &[Token<'_>]) -> bool {
    tokens.windows(2).any(|pair| match pair {
        [Mark('*'), Word("const" | "mut")] | [Word("raw"), Word("const" | "mut")] => true,
        [Word("fn"), Mark('(')] | [Word("ptr"), Mark(':')] | [Mark(':'), Word("ptr")] => true,
        [_, Text(text)] => text.split('{').skip(1).any(formats_a_pointer),
        _ => false,
    })
}

/// `text` follows a brace, as in `{name:#p}`.
fn formats_a_pointer(text: &str) -> bool {
    text.split_once('}').is_some_and(|(inside, _)| inside.contains(':') && inside.ends_with('p'))
}

/// A method cannot be called on a float whose type is never named.
fn has_float(tokens: &[Token<'_>]) -> bool {
    tokens
        .iter()
        .any(|it| matches!(it, Word(word) if word.ends_with("f32") || word.ends_with("f64")))
}
