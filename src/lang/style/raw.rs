//! A finding as a checker gave it.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RawFinding {
    pub rule: Option<String>,
    /// Any path or URI that ends in the file's place.
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
}

/// Why a report is worth nothing.
#[derive(Debug, PartialEq, Eq)]
pub enum NoReport {
    Unreadable,
    /// It says that the checker failed, in these words.
    Failed(String),
}
