//! Everything kept on disk. Files are plain, versioned and replaced atomically.

pub mod atomic;
pub mod cache;
pub mod marks;
mod results;

pub use results::{ResultsFolder, read_versioned, write_json};

use std::path::Path;

use crate::error::{Error, Result};

/// Refuses a file written by a later release.
pub fn check_format(path: &Path, found: u32, supported: u32) -> Result<()> {
    if found > supported {
        let cause = format!(
            "it is in format {found}, and this grader reads up to format {supported}; upgrade grader"
        );
        return Err(Error::in_file(path, cause));
    }
    Ok(())
}
