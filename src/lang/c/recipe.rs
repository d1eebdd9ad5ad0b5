//! How a program's files become a program.

use std::ops::Range;

use super::profile::Dialect;
use crate::lang::provided::edited;
use crate::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct CRecipe {
    /// The one with the main first.
    pub units: Vec<(RelPath, Dialect)>,
    /// Tried too if those do not link, since macros can hide what a file defines.
    pub reserve: Vec<(RelPath, Dialect)>,
    /// To the copies that are compiled. Markers see the files as they came.
    pub repairs: BTreeMap<RelPath, Vec<(Range<usize>, String)>>,
    pub is_main_void: bool,
    pub main_returns_a_value: bool,
    /// What provided code declares and leaves to students, without any class or namespace.
    pub wanted: BTreeSet<String>,
    /// If that is to build it.
    pub makefile: Option<RelPath>,
    /// What its target may be called.
    pub names: Vec<String>,
}

impl CRecipe {
    pub fn repaired(&self, files: &FileSet) -> FileSet {
        let mut files = files.clone();
        for (path, repairs) in &self.repairs {
            let text = edited(&String::from_utf8_lossy(&files[path]), repairs.iter().cloned());
            files.insert(path.clone(), text.into_bytes().into());
        }
        files
    }
}
