//! The files to upload: where they go, and writing them.

use super::feedback::{Feedback, archive};
use super::plan::ExportPlan;
use crate::lms::{GradebookFormat, gradebooks};
use crate::prelude::*;
use crate::report;
use crate::score::Class;
use crate::store::atomic;
use crate::workspace::Workspace;

pub struct Destination<'a> {
    /// The LMS's own file, which must not be written over.
    pub gradebook: &'a Path,
    pub output: &'a Path,
    pub archive: Option<&'a Path>,
    /// `None` packs none.
    pub feedback: Option<Feedback<'a>>,
    pub bare: bool,
}

impl Destination<'_> {
    /// Whether the output is itself the archive.
    fn is_one_zip(&self) -> bool {
        self.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
    }

    fn archive_path(&self, format: &GradebookFormat) -> Option<PathBuf> {
        if self.is_one_zip() {
            return Some(self.output.to_owned());
        }
        let stem = self.output.file_stem().unwrap_or_default().to_string_lossy();
        let beside = self.output.with_file_name(format!("{stem}-feedback.zip"));
        (self.feedback.is_some() && format.feedback_path.is_some())
            .then(|| self.archive.map_or(beside, Path::to_owned))
    }

    pub fn check(&self, class: &Class<'_>, format: &GradebookFormat) -> Result<()> {
        let only_for = |can: fn(&GradebookFormat) -> bool| {
            listed(gradebooks().filter(|(_, it)| can(it)).map(|(_, it)| it.name))
        };
        let refuse = |cause: String| Err(Error::Input(cause));
        if self.bare && format.bare.is_none() {
            return refuse(format!("--bare is for {} only", only_for(|it| it.bare.is_some())));
        }
        if self.archive.is_some() && format.feedback_path.is_none() {
            let name = &format.name;
            return refuse(format!("{name} takes no feedback archive; leave out --feedback"));
        }
        if self.is_one_zip() && (format.path_in_archive.is_none() || self.archive.is_some()) {
            let names = only_for(|it| it.path_in_archive.is_some());
            return refuse(format!(
                "--output may be a zip only for {names}, and then it holds the feedback too"
            ));
        }
        let archive = self.archive_path(format);
        if !self.is_one_zip() && archive.as_deref() == Some(self.output) {
            return refuse("--feedback and --output name the same file".into());
        }
        let is_input = |path: PathBuf| {
            let mut downloads =
                class.record.origins.iter().flat_map(|it| Path::new(&it.path).canonicalize());
            self.gradebook.canonicalize().is_ok_and(|it| path.starts_with(it))
                || downloads.any(|it| it == path)
        };
        for output in [self.output].into_iter().chain(archive.as_deref()) {
            if output.is_dir() {
                return Err(Error::in_file(output, "it is a folder; name a file to write"));
            }
            if output.canonicalize().is_ok_and(is_input) {
                return Err(Error::in_file(output, "it came from the LMS; write to another file"));
            }
        }
        Ok(())
    }

    /// Brings the reports up to date first, if it may. Hold the results folder's lock.
    pub fn write(
        &self,
        workspace: &Workspace,
        class: &Class<'_>,
        plan: &ExportPlan<'_>,
    ) -> Result<()> {
        let (format, observer) = (plan.sheet.format, workspace.observer);
        if !workspace.folder.is_read_only() {
            report::publish(class, &workspace.folder)?;
        }
        if !self.is_one_zip() {
            let bare = format.bare.filter(|_| self.bare).map(|bare| plan.bare_file(bare));
            let written = write_over(self.output, &bare.unwrap_or_else(|| plan.file()))?;
            observer.tell(&format!("{written}."));
        }
        let Some(path) = self.archive_path(format) else { return Ok(()) };
        let Some(archive) = archive(class, plan, &workspace.folder, self.feedback.as_ref())? else {
            let name = &format.name;
            observer
                .tell(&format!("No feedback archive: no exported mark is from a download that {name} takes feedback for."));
            return Ok(());
        };
        let written = write_over(&path, &archive.bytes)?;
        observer.tell(&format!("{written}, with {}.", count(archive.pages, "feedback file")));
        if !archive.skipped.is_empty() {
            let skipped = archive.skipped.join(", ");
            observer.warn(&format!("the archive has no place for the feedback of {skipped}"));
        }
        Ok(())
    }
}

/// Gives the start of a sentence that says so.
fn write_over(path: &Path, bytes: &[u8]) -> Result<String> {
    let replacing = if path.exists() { " in place of the earlier one" } else { "" };
    atomic::write_named(path, bytes)?;
    Ok(format!("Wrote {}{replacing}", path.display()))
}
