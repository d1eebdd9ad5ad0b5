//! A course's vendored crates in a pack.

use super::{Pack, Secrets};
use crate::intake;
use crate::prelude::*;

impl Pack {
    /// Gives the `crates` setting. Problems that share a folder share its copy.
    pub(super) fn add_crates(&mut self, folder: &Path, secrets: &Secrets) -> Result<String> {
        if let Some(place) = self.libraries.get(folder) {
            return Ok(place.clone());
        }
        secrets.check_library(folder)?;
        let is_free = |place: &String| !self.libraries.values().contains(place);
        let place = free_name("crates/vendor", is_free);
        for (path, bytes) in intake::load_crates(folder)? {
            self.add(&format!("{place}/{path}"), &bytes)?;
        }
        self.libraries.insert(folder.to_owned(), place.clone());
        Ok(place)
    }
}
