//! The facts about Rust.

use super::test_plan::TestPlan;
use crate::lang::lexer::Syntax;
use crate::lang::profile::{Clutter, Profile};
use crate::prelude::*;

pub static PROFILE: Profile = Profile {
    id: "rust",
    name: "Rust",
    extensions: &["rs"],
    project_files: &["Cargo.toml", "Cargo.lock"],
    library_endings: &[],
    built_endings: &["rlib"],
    clutter: &[
        (Clutter::BuildSettings, ".cargo rust-toolchain rust-toolchain.toml"),
        // A package in another language may be called `target`, so only what Cargo puts there counts.
        (
            Clutter::BuildOutput,
            "target/debug target/release target/doc target/tmp target/package target/flycheck0 \
             target/rust-analyzer target/CACHEDIR.TAG target/.rustc_info.json",
        ),
    ],
    main_sign: Some("fn main"),
    has_precedence: true,
    settings: &[],
    syntax: Syntax {
        keywords: KEYWORDS,
        line_comment: "//",
        block_comment: Some(("/*", "*/")),
        comments_nest: true,
        quotes: &[("\"", true)],
        raw_prefixes: &["r", "br", "cr"],
    },
    variables: &[],
    starter: None,
    gradescope_script: include_str!("gradescope.sh"),
    gradescope_release: None,
};

const KEYWORDS: &str = "as async await break const continue crate dyn else enum extern false \
    fn for if impl in let loop match mod move mut pub ref return self Self static struct super \
    trait true type unsafe use where while";

/// Its JSON is part of saved digests.
#[derive(Serialize, Deserialize)]
pub enum RustEntry {
    Rustc { root: RelPath },
    Cargo { manifest: RelPath, binary: String },
    Tests(Box<TestPlan>),
}

impl RustEntry {
    /// The compiler shows paths from here. It is empty, or ends in a slash.
    pub fn folder(&self) -> String {
        match self {
            Self::Cargo { manifest, .. } => manifest.as_str().trim_end_matches("Cargo.toml").into(),
            Self::Rustc { .. } | Self::Tests(_) => String::new(),
        }
    }
}
