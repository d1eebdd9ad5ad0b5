//! Markers' work as pages show it, with each comment where it is in the latest version.

use super::{MarksStore, anchors};
use crate::prelude::*;
use crate::score::{ManualMarks, StudentWork};
use crate::store::Placer;
use crate::threads::map_each;

impl MarksStore {
    /// As [`Self::load`], for the versions in `record`.
    pub fn load_placed(&self, record: &RunRecord) -> Result<ManualMarks> {
        let mut manual = self.load()?;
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
