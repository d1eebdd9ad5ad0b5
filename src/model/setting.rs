//! Where a setting is written, for mistakes that show only after the settings are read.

/// What goes around a message to show it at a line of the settings.
#[derive(Debug, Clone, Default)]
pub struct SettingPlace {
    pub before: String,
    pub after: String,
}

impl SettingPlace {
    pub fn describe(&self, message: &str) -> String {
        format!("{}{message}{}", self.before, self.after)
    }
}
