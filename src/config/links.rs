//! The one rule for links among the files that programs and packs are given: a link must stay
//! inside the course, or it could hand out any file of the machine.

use walkdir::WalkDir;

use super::Table;
use crate::paths::real;
use crate::prelude::*;

impl Table<'_> {
    /// As [`Table::existing`], but no link on the way to it, or below it, may leave the course.
    pub(super) fn existing_without_links_out(&self, key: &str, written: &str) -> Result<PathBuf> {
        let place = self.existing(key, written)?;
        let as_written = self.root.join(written.replace('\\', "/"));
        let on_the_way = as_written.ancestors().take_while(|part| *part != self.root);
        // A place that the settings name outside the course is the instructor's own choice.
        let mut in_course = on_the_way
            .filter(|part| part.parent().is_some_and(|folder| real(folder).starts_with(self.root)));
        let refused = in_course
            .find_map(|part| leads_out(part, &[self.root]))
            .or_else(|| first_link_out(&place, &[self.root, &place]));
        refused.map_or(Ok(place), |why| Err(self.error(key, why)))
    }
}

/// Why `place`, or a link below it, is refused: it leads nowhere, or out of every one of `homes`.
pub fn first_link_out(place: &Path, homes: &[&Path]) -> Option<String> {
    let mut entries = WalkDir::new(place).follow_links(true).sort_by_file_name().into_iter();
    entries.find_map(|entry| match entry {
        Ok(entry) if entry.depth() > 0 && !entry.path_is_symlink() => None,
        Ok(entry) => leads_out(entry.path(), homes),
        Err(cause) if cause.loop_ancestor().is_some() => Some(format!(
            "{} is a link to a folder that holds it; remove it",
            cause.path()?.display()
        )),
        // Whoever reads the files reports those that cannot be read.
        Err(cause) => leads_out(cause.path()?, homes),
    })
}

fn leads_out(link: &Path, homes: &[&Path]) -> Option<String> {
    let target = link.read_link().ok()?;
    let (shown, target) = (link.display(), target.display());
    match link.canonicalize() {
        Ok(end) if homes.iter().any(|home| end.starts_with(home)) => None,
        Ok(_) => Some(format!(
            "{shown} is a link out of the course, to {target}; put a copy in its place"
        )),
        Err(_) => Some(format!("{shown} is a link to {target}, which is not there; remove it")),
    }
}
