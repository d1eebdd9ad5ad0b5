//! A peer and `grader` take turns, since a machine's speed drifts. Each turn is compared within itself.

use std::path::Path;
use std::time::Duration;

use crate::course::{Course, Passes};
use crate::grading::Grader;
use crate::{agree, assert_half_fail, graders, row, seconds};

/// The time a student: the peer's, then that of each of [`graders`].
type Turn = Vec<Duration>;

/// Of a class in which every second student has a bug. The peer may grade only some of them.
pub fn compare(
    course: &Course,
    (name, peer): (&str, &dyn Fn() -> (Duration, Passes)),
    turns: usize,
    other: Option<&Path>,
) {
    let turn = |_| -> Turn {
        let (time, passes) = peer();
        let ours = graders(other).map(|(_, binary)| {
            let run = Grader::afresh(course, binary);
            assert_half_fail(&run);
            agree(name, &passes, &run.passes);
            run.time / run.passes.len() as u32
        });
        [time / passes.len() as u32].into_iter().chain(ours).collect()
    };
    let mut taken: Vec<Turn> = (0..turns.max(1)).map(turn).collect();
    for (place, (title, _)) in (1..).zip(graders(other)) {
        let ratio = |turn: &Turn| turn[0].div_duration_f64(turn[place]);
        taken.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
        let (median, count) = (&taken[taken.len() / 2], taken.len());
        let [least, middle, most] = [&taken[0], median, &taken[count - 1]].map(ratio);
        row(title, median[place], &format!("a student; {name}: {}", seconds(median[0])));
        println!("    {middle:.2} times as fast; from {least:.2} to {most:.2} in {count} turns");
    }
}
