//! What a language's definition may say.

use crate::lang::settings::{SettingKey, SettingKind};

pub const EXTENSIONS: &str = "extensions";
pub const RUN: &str = "run";
pub const BUILD: &str = "build";
pub const MAIN_SIGN: &str = "main_sign";
pub const COMMENT: &str = "comment";
pub const ENV: &str = "env";
pub const READABLE: &str = "readable";

pub const DEFINITION_KEYS: &[SettingKey] = &[
    key(EXTENSIONS, SettingKind::Words, "The endings of its sources, the usual one first."),
    key(
        RUN,
        SettingKind::Words,
        "The command that runs a program, word by word; there is no shell.",
    ),
    key(BUILD, SettingKind::Words, "The command that compiles a program, if any."),
    key(MAIN_SIGN, SettingKind::Text, "Text that a program's entry has, and its other files lack."),
    key(COMMENT, SettingKind::Text, "What starts a comment that ends with its line."),
    key(ENV, SettingKind::Words, "Variables for both commands, each as NAME=VALUE."),
    key(READABLE, SettingKind::Words, "More files and folders that its toolchain must read."),
];

const fn key(name: &'static str, kind: SettingKind, help: &'static str) -> SettingKey {
    SettingKey { name, kind, help, binds_tools: true }
}

/// Rather than settings for a built-in language whose id is misspelt.
pub fn is_a_definition<'a>(mut keys: impl Iterator<Item = &'a str>) -> bool {
    keys.any(|key| [EXTENSIONS, RUN, BUILD].contains(&key))
}

/// These say how files are read, which happens before any problem is looked for.
pub fn is_for_whole_course(key: &str) -> bool {
    [EXTENSIONS, MAIN_SIGN, COMMENT].contains(&key)
}
