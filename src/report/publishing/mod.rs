//! Keeps the files that are made from the record and the marks up to date.
//!
//! A ledger says what each student's share of them was made from, and what the files looked like
//! afterwards. What it cannot vouch for is made again, so it is safe to damage or delete.

mod feedback;
mod ledger;
mod sources;

use ledger::{Ledger, LedgerLine, fingerprint};

use super::gradebook::{self, results_path};
use super::pages::{self, report_path};
use super::spliced::Earlier;
use crate::prelude::*;
use crate::score::Class;
use crate::store::ResultsFolder;
use crate::threads::both;

/// Rewrites every one of those files. Hold the folder's lock.
pub fn publish(class: &Class<'_>, folder: &ResultsFolder) -> Result<()> {
    Edition { earlier: None, ..Edition::of(class, folder)? }.publish()
}

/// The files as they should be, set against what was last published.
pub struct Edition<'a> {
    class: &'a Class<'a>,
    folder: &'a ResultsFolder,
    /// What every student's share is made from.
    basis: Digest,
    /// What else each one's is made from.
    keys: Vec<Digest>,
    /// Only if it had the same basis, and so the same students.
    earlier: Option<Ledger>,
}

impl<'a> Edition<'a> {
    /// Hold the folder's lock until it is published.
    pub fn of(class: &'a Class<'a>, folder: &'a ResultsFolder) -> Result<Self> {
        let ((basis, keys), earlier) = both(
            || (sources::shared(class), sources::of_each(class, folder)),
            || Ledger::read(folder),
        );
        let (keys, earlier) = (keys?, earlier.filter(|it| it.basis == basis));
        let earlier = earlier.filter(|it| it.students.len() == keys.len());
        Ok(Self { class, folder, basis, keys, earlier })
    }

    /// As [`gradebook::changes`], where the record is as it was.
    pub fn changes(&self) -> Vec<String> {
        let Self { class, folder, .. } = *self;
        (self.results().and_then(|earlier| gradebook::changes_among(class, &earlier)))
            .unwrap_or_else(|| gradebook::changes(class, &class.record, folder))
    }

    /// Gives the same files as [`publish`], but makes only what differs.
    pub fn publish(self) -> Result<()> {
        let Self { class, folder, basis, .. } = self;
        let earlier = self.earlier.as_ref().map(|it| &it.feedback);
        let large_files = || {
            both(
                || gradebook::write(class, folder, self.results()),
                || pages::write_report(class, folder, self.report()),
            )
        };
        let ((results, report), feedback) =
            both(large_files, || feedback::publish(class, folder, &self.keys, earlier));
        let (results, mut report, feedback) = (results?, report?, feedback?);
        let report_rows = report.split_off(1);
        let pieces = results.into_iter().zip(report_rows).enumerate();
        let students = pieces.map(|(index, (results, report))| LedgerLine {
            key: self.keys[index],
            results,
            report,
        });
        let ledger = Ledger {
            basis,
            results: fingerprint(&[results_path(folder)]),
            report: fingerprint(&[report_path(folder)]),
            report_details: report.remove(0),
            students: students.collect(),
            feedback,
        };
        ledger.save(folder);
        Ok(())
    }

    fn is_same(&self, index: usize) -> bool {
        self.earlier.as_ref().is_some_and(|it| it.students[index].key == self.keys[index])
    }

    /// A piece for each student.
    fn results(&self) -> Option<Earlier> {
        let (ledger, path) = (self.earlier.as_ref()?, results_path(self.folder));
        let lines = ledger.students.iter().enumerate();
        let pieces = lines.map(|(index, line)| (line.results, self.is_same(index)));
        Earlier::open(&path, pieces.collect()).filter(|_| fingerprint(&[path]) == ledger.results)
    }

    /// The details of every failure, then a piece for each student.
    fn report(&self) -> Option<Earlier> {
        let (ledger, path) = (self.earlier.as_ref()?, report_path(self.folder));
        let lines = ledger.students.iter().enumerate();
        let rows = lines.map(|(index, line)| (line.report, self.is_same(index)));
        let pieces = [(ledger.report_details, true)].into_iter().chain(rows);
        Earlier::open(&path, pieces.collect()).filter(|_| fingerprint(&[path]) == ledger.report)
    }
}
