//! The saved class, locked for one command's changes, and the reports that follow from them.

use super::marker::{Marker, marker_name};
use crate::exec;
use crate::prelude::*;
use crate::report::Edition;
use crate::score::{Class, Directory, Flag, FoundStudent, Gradebook, StudentWork};
use crate::store::Lock;
use crate::workspace::Workspace;

pub struct Markbook<'w> {
    pub workspace: &'w Workspace,
    pub marker: Marker<'w>,
    /// As it was before any change; `None` before the first run.
    pub saved: Option<Class<'w>>,
    _lock: Option<Lock>,
}

impl<'w> Markbook<'w> {
    /// Before the first run there is nothing to publish, but a rubric or an extension can be set.
    pub fn open(workspace: &'w Workspace, by: Option<&str>) -> Result<Self> {
        let _lock =
            workspace.folder.record_path().exists().then(|| workspace.lock()).transpose()?;
        Ok(Self { _lock, ..Self::open_to_read(workspace, by)? })
    }

    /// It takes no lock, and so needs no write access.
    pub fn open_to_read(workspace: &'w Workspace, by: Option<&str>) -> Result<Self> {
        let (assignment, folder) = (workspace.assignment(), &workspace.folder);
        let marker = Marker::new(assignment, folder, marker_name(by));
        exec::expect_many_allocations();
        let saved = marker.store.mark_saved(assignment)?;
        Ok(Self { workspace, marker, saved, _lock: None })
    }

    pub fn class(&self) -> Result<&Class<'w>> {
        self.saved.as_ref().ok_or_else(|| self.workspace.folder.not_graded_yet())
    }

    pub fn class_marked_by_hand(&self) -> Result<&Class<'w>> {
        let cause = "nothing is marked by hand; add a line such as `manual = { quality = 10 }`";
        let class = Some(self.class()?).filter(|class| !class.gradebook.parts.is_empty());
        class.ok_or_else(|| Error::in_file(&self.workspace.course.config, cause))
    }

    pub fn find(&self, student: &str) -> Result<FoundStudent<'_>> {
        Directory::new(&self.class()?.gradebook).find(student).map_err(Error::input)
    }

    /// A student's own submission, or their group's.
    pub fn submission(&self, student: &str) -> Result<&StudentRecord> {
        let class = self.class()?;
        let marks = Directory::new(&class.gradebook).submission(student).map_err(Error::input)?;
        Ok(class.record.student(&marks.id).expect("the gradebook is made from the record"))
    }

    /// Gives back whose work it changed.
    pub(super) fn change(
        &self,
        id: &StudentId,
        change: impl FnOnce(&mut StudentWork) -> Result<()>,
    ) -> Result<StudentId> {
        self.marker.store.update_student(id, None, change).map(|_| id.clone())
    }

    /// Gives every student a file, so that git can merge markers' work.
    pub fn share(&self) -> Result<()> {
        let (students, store) = (&self.class()?.gradebook.students, &self.marker.store);
        store.update_students(students.iter().map(|student| &student.id), |_, _| Ok(()))?;
        store.update_rubric(None, |_| Ok(())).map(drop)
    }

    /// Brings the reports up to date. `show` is given the marks as they are now, the flags that each
    /// submission had before, and a line for each mark that moved.
    pub fn publish(self, show: impl FnOnce(&Gradebook, &[Vec<Flag>], &[String])) -> Result<()> {
        let folder = &self.workspace.folder;
        let Some(mut class) = self.saved else {
            if folder.root().exists() {
                folder.label()?;
            }
            return Ok(());
        };
        let before = class.mark_again(self.marker.store.load_changed(&class.record)?);
        let edition = Edition::of(&class, folder)?;
        let changes = edition.changes();
        edition.publish()?;
        // Whoever reads what is shown may take their time.
        drop(self._lock);
        show(&class.gradebook, &before, &changes);
        // The command is about to end, and freeing a large class piece by piece takes a while.
        std::mem::forget((class, self.marker));
        Ok(())
    }
}
