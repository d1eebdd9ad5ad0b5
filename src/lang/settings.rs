//! The keys that a language takes in `[languages.ID]`. Checking, the schema and packs read them.

pub struct SettingKey {
    pub name: &'static str,
    pub kind: SettingKind,
    /// For the schema.
    pub help: &'static str,
    /// It holds for checkers, generators and validators too. Rules for students' code do not.
    pub binds_tools: bool,
}

#[derive(Clone, Copy)]
pub enum SettingKind {
    Switch,
    /// The least that it may be.
    Number(u32),
    Text,
    Choice(&'static [&'static str]),
    Words,
    /// A program's name or its path, for [`super::locate::named_program`]. Packs drop a path.
    Program,
}

/// Every language takes it, and none reads it.
pub const GRADESCOPE_PACKAGES: SettingKey = SettingKey {
    name: "gradescope_packages",
    kind: SettingKind::Words,
    help: "More of Ubuntu's packages for Gradescope to install.",
    binds_tools: false,
};

/// The key that is wrong, and why.
pub type SettingMistake = (&'static str, String);
