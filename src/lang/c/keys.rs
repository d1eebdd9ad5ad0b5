//! What `[languages.c]` and `[languages.cpp]` may say.

use crate::lang::settings::{SettingKey, SettingKind};

pub const COMPILER: &str = "compiler";
pub const STANDARD: &str = "standard";
pub const FLAGS: &str = "flags";
pub const LINK: &str = "link";
pub const MAKE: &str = "make";
pub const SANITIZE: &str = "sanitize";

pub const KEYS: &[SettingKey] = &[
    SettingKey {
        name: COMPILER,
        kind: SettingKind::Program,
        help: "GCC or Clang: a name on the PATH, or a path.",
        binds_tools: true,
    },
    SettingKey {
        name: LINK,
        kind: SettingKind::Words,
        help: "Installed libraries to link with, such as -lgmp.",
        binds_tools: true,
    },
    rule(STANDARD, SettingKind::Text, "As in -std=, such as c99 or c++20."),
    rule(FLAGS, SettingKind::Words, "The compiler's flags, in place of -O2."),
    rule(MAKE, SettingKind::Switch, "Build a submission with its own Makefile, if it has one."),
    rule(
        SANITIZE,
        SettingKind::Choice(&["verdict", "note", "off"]),
        "Also run each test under AddressSanitizer and UBSan; a finding fails it, or is a note.",
    ),
];

const fn rule(name: &'static str, kind: SettingKind, help: &'static str) -> SettingKey {
    SettingKey { name, kind, help, binds_tools: false }
}
