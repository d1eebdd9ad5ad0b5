//! The progress bar. It is drawn on standard error, and only on a terminal.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::runner::{Event, Suite};

/// Cleared when dropped.
pub struct Progress {
    bar: ProgressBar,
    students: usize,
    done: AtomicUsize,
}

impl Progress {
    pub fn new(students: usize, suites: &[Suite<'_>]) -> Self {
        let tests = students * suites.iter().map(|suite| suite.problem.cases.len()).sum::<usize>();
        let bar = ticking(tests, "[{wide_bar}] {pos}/{len} tests{msg}, {elapsed}");
        Self { bar, students, done: AtomicUsize::new(0) }
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Tests(count) => self.bar.inc(count as u64),
            Event::StudentDone => {
                let done = self.done.fetch_add(1, Relaxed) + 1;
                self.bar.set_message(format!(", {done}/{} students", self.students));
            }
        }
    }
}

/// Drawn on a terminal only, and cleared when dropped.
pub fn spinner(doing: String, steps: Option<usize>) -> ProgressBar {
    let count = if steps.is_some() { " {pos}/{len}," } else { "" };
    let template = format!("{{spinner}} {{msg}},{count} {{elapsed}}");
    ticking(steps.unwrap_or(0), &template).with_message(doing)
}

fn ticking(steps: usize, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is fixed");
    let bar = ProgressBar::new(steps as u64).with_style(style.progress_chars("=> "));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar.with_finish(ProgressFinish::AndClear)
}
