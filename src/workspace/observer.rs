//! How work in progress reaches whoever asked for it.

use crate::runner::{Event, Suite};

/// Text may hold untrusted names.
pub trait Observer: Sync {
    /// Something that was done.
    fn tell(&self, text: &str);
    /// How the work is going.
    fn note(&self, text: &str);
    fn warn(&self, text: &str);
    /// Shows that work goes on until the result is dropped. Call that after each of `steps`.
    fn progress(&self, doing: String, steps: Option<usize>) -> Box<dyn Fn() + Sync>;
    /// The same, for the grading of so many students.
    fn grading(&self, students: usize, suites: &[Suite<'_>]) -> Box<dyn Fn(Event) + Sync>;
}

/// For opening a course again, whose warnings have been given.
pub struct Silent;

impl Observer for Silent {
    fn tell(&self, _: &str) {}

    fn note(&self, _: &str) {}

    fn warn(&self, _: &str) {}

    fn progress(&self, _: String, _: Option<usize>) -> Box<dyn Fn() + Sync> {
        Box::new(|| ())
    }

    fn grading(&self, _: usize, _: &[Suite<'_>]) -> Box<dyn Fn(Event) + Sync> {
        Box::new(|_| ())
    }
}
