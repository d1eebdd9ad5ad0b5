//! Markers' work as pages show it, with each comment where it is in the latest version.

use super::{MarksStore, anchors};
use crate::prelude::*;
use crate::score::{ManualMarks, StudentWork};
use crate::store::Placer;
use crate::threads::{lock, map_each};

impl MarksStore {
    /// The rubric, the roster, and the work of those students that this store has changed.
    pub fn load_changed(&self, record: &RunRecord) -> Result<ManualMarks> {
        let written = lock(&self.written).iter().cloned().collect_vec();
        self.placed(self.load_only(&written)?, record)
    }

    /// For the versions in `record`.
    pub(super) fn placed(
        &self,
        mut manual: ManualMarks,
        record: &RunRecord,
    ) -> Result<ManualMarks> {
        let works = record
            .students
            .iter()
            .filter_map(|student| Some((student, manual.students.get(&student.identity.id)?)));
        let works = works.filter(|(_, work)| work.points_into_files()).collect_vec();
        let place = |&(student, work): &(&StudentRecord, &StudentWork)| {
            let (id, mut work) = (student.identity.id.clone(), work.clone());
            anchors::attach(&self.folder, &id, &mut work)?;
            Placer::new(&self.results, student).place(&mut work).map(|()| (id, work))
        };
        let placed: Vec<_> = map_each(&works, place).into_iter().try_collect()?;
        manual.students.extend(placed);
        Ok(manual)
    }
}
