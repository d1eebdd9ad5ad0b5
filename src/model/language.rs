//! What a course says about languages. Only the language itself knows what its keys mean.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::digest::DigestBuilder;

pub static ANY_LANGUAGE: ProblemLanguages =
    ProblemLanguages { accepted: None, settings: BTreeMap::new() };

pub static USUAL_SETTINGS: LanguageSettings =
    LanguageSettings { values: BTreeMap::new(), course: PathBuf::new() };

#[derive(Debug, Clone, Default)]
pub struct ProblemLanguages {
    /// The ids of those that students may use, if not all.
    pub accepted: Option<Vec<&'static str>>,
    /// The course's, with the problem's own over them.
    pub settings: SettingsById,
}

pub type SettingsById = BTreeMap<&'static str, LanguageSettings>;

impl ProblemLanguages {
    pub fn accepts(&self, id: &str) -> bool {
        self.accepted.as_ref().is_none_or(|ids| ids.contains(&id))
    }

    pub fn settings_of(&self, id: &str) -> &LanguageSettings {
        self.settings.get(id).unwrap_or(&USUAL_SETTINGS)
    }

    /// Adds nothing for a course that says nothing, whose saved digests must stay as they are.
    pub fn add_to(&self, hash: DigestBuilder) -> DigestBuilder {
        let hash = self.accepted.iter().fold(hash, DigestBuilder::value);
        let used = self.settings.iter().filter(|(id, _)| self.accepts(id));
        used.fold(hash, |hash, (id, settings)| hash.field(id).value(&settings.values))
    }
}

/// One `[languages.ID]` table, checked against the keys of that language.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct LanguageSettings {
    /// As they were written.
    pub values: BTreeMap<&'static str, SettingValue>,
    /// The folder that paths in them start from.
    pub course: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum SettingValue {
    Switch(bool),
    Number(u32),
    Text(String),
    Words(Vec<String>),
}

impl LanguageSettings {
    pub fn switch(&self, key: &str) -> Option<bool> {
        match self.values.get(key)? {
            SettingValue::Switch(is_on) => Some(*is_on),
            _ => None,
        }
    }

    pub fn number(&self, key: &str) -> Option<u32> {
        match self.values.get(key)? {
            SettingValue::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        match self.values.get(key)? {
            SettingValue::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn words(&self, key: &str) -> &[String] {
        match self.values.get(key) {
            Some(SettingValue::Words(words)) => words,
            _ => &[],
        }
    }
}
