//! Tells one line of a file from its twins, such as every other `}`, after the file was edited.
//!
//! A landmark is a line that the file has only once. A line is known by its own text, and by how
//! many twins lie between it and the nearest landmarks.

use crate::prelude::*;

/// On each side, since the nearest may be edited.
const LANDMARKS: usize = 3;
/// A landmark within so many lines has moved together with the line.
const NEAR: usize = 3;

/// Stands for a line, whatever its spacing.
type Fingerprint = u32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    line: Fingerprint,
    above: Side,
    below: Side,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Side {
    /// Nearest first, each with the number of twins on the way to it.
    landmarks: Vec<(Fingerprint, usize)>,
    /// As far as the end of the file.
    twins: usize,
}

pub fn fingerprints(bytes: &[u8]) -> Vec<Fingerprint> {
    decode_lines(bytes).lines().pad_using(1, |_| "").map(fingerprint).collect()
}

fn fingerprint(line: &str) -> Fingerprint {
    let hash = Digest::of(line.split_whitespace().collect::<String>());
    hash.as_ref()[..4].iter().fold(0, |sum, byte| sum << 8 | u32::from(*byte))
}

impl Surroundings {
    pub fn of(lines: &[&str], index: usize) -> Self {
        let prints = lines.iter().copied().map(fingerprint).collect_vec();
        let (line, counts) = (prints[index], prints.iter().counts());
        let side = |outwards: &mut dyn Iterator<Item = usize>| {
            let mut side = Side { landmarks: Vec::new(), twins: 0 };
            for at in outwards {
                side.twins += usize::from(prints[at] == line);
                let is_landmark = counts[&prints[at]] == 1 && words_of(lines[at]).next().is_some();
                if is_landmark && side.landmarks.len() < LANDMARKS {
                    side.landmarks.push((prints[at], side.twins));
                }
            }
            side
        };
        Self {
            line,
            above: side(&mut (0..index).rev()),
            below: side(&mut (index + 1..lines.len())),
        }
    }

    /// The line's index in a later version of its file.
    pub fn find(&self, lines: &[Fingerprint]) -> Option<usize> {
        // With no landmark left, a count of twins that still fits is chance.
        if self.has_twins() && !self.is_like(lines) {
            return None;
        }
        self.between_landmarks(lines).or_else(|| self.moved(lines))
    }

    /// The same, in a file of another name, which must show that it is the same file.
    pub fn find_elsewhere(&self, lines: &[Fingerprint]) -> Option<usize> {
        self.find(lines).filter(|_| self.is_like(lines))
    }

    /// Only while the stretch around the line has as many twins as it had.
    fn between_landmarks(&self, lines: &[Fingerprint]) -> Option<usize> {
        let (above, below) = (self.above.found(lines).next(), self.below.found(lines).next());
        let (start, before) = above.unwrap_or((0, self.above.twins));
        let (end, after) = below.unwrap_or((lines.len(), self.below.twins));
        let twins = (start..end).filter(|at| lines[*at] == self.line).collect_vec();
        (twins.len() == before + 1 + after).then(|| twins[before])
    }

    /// A line without twins may go anywhere, if a neighbour goes with it.
    fn moved(&self, lines: &[Fingerprint]) -> Option<usize> {
        let index = only_place(self.line, lines).filter(|_| !self.has_twins())?;
        let mut landmarks = self.above.found(lines).chain(self.below.found(lines));
        landmarks.any(|(at, _)| at.abs_diff(index) <= NEAR).then_some(index)
    }

    fn has_twins(&self) -> bool {
        self.above.twins + self.below.twins > 0
    }

    /// Whether `lines` has one of the landmarks, or there were none to have.
    fn is_like(&self, lines: &[Fingerprint]) -> bool {
        let sides = [&self.above, &self.below];
        sides.iter().all(|side| side.landmarks.is_empty())
            || sides.iter().any(|side| side.found(lines).next().is_some())
    }
}

impl Side {
    /// The index of each landmark that still is one, with its number of twins.
    fn found(&self, lines: &[Fingerprint]) -> impl Iterator<Item = (usize, usize)> {
        self.landmarks.iter().filter_map(|&(it, twins)| Some((only_place(it, lines)?, twins)))
    }
}

fn only_place(wanted: Fingerprint, lines: &[Fingerprint]) -> Option<usize> {
    lines.iter().positions(|line| *line == wanted).exactly_one().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    const LINES: [&str; 12] = ["}", "}", "}", "", "i++;", "i++;", "a", "b", "c", "d", "e", "f"];

    fn find(old: &[&str], index: usize, new: &[&str]) -> Option<usize> {
        Surroundings::of(old, index).find(&new.iter().copied().map(fingerprint).collect_vec())
    }

    /// Each line, whether a new one is put above it, and a number that may decide its deletion.
    fn edits() -> impl Strategy<Value = Vec<(&'static str, bool, u8)>> {
        prop::collection::vec((select(&LINES[..]), any::<bool>(), 0..5_u8), 1..25)
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_line_is_found_where_it_went_or_not_at_all(
            edits in edits(),
            chosen in any::<Index>(),
            deletes in any::<bool>(),
        ) {
            let (old, index) = (edits.iter().map(|it| it.0).collect_vec(), chosen.index(edits.len()));
            let (mut new, mut went) = (Vec::new(), None);
            for (at, &(line, is_added, fate)) in edits.iter().enumerate() {
                new.extend(is_added.then_some("added"));
                if !deletes || fate > 0 {
                    went = went.or((at == index).then_some(new.len()));
                    new.push(line);
                }
            }
            let found = find(&old, index, &new);
            prop_assert!(found == went || (deletes && found.is_none()), "{found:?} for {went:?}");
        }

        #[test]
        fn a_twin_that_is_added_never_takes_the_comment(
            edits in edits(),
            chosen in any::<Index>(),
            place in any::<Index>(),
        ) {
            let old = edits.iter().map(|it| it.0).collect_vec();
            let (index, place, mut new) = (chosen.index(old.len()), place.index(old.len()), old.clone());
            new.insert(place, old[index]);
            let went = index + usize::from(place <= index);
            prop_assert!(find(&old, index, &new).is_none_or(|found| found == went));
        }
    }

    #[test]
    fn a_line_moves_with_its_function_but_is_not_taken_for_a_new_one_far_away() {
        let old = ["f() {", "return 0;", "}", "g() {", "x", "y", "z", "}"];
        assert_eq!(find(&old, 1, &[&old[3..], &old[..3]].concat()), Some(6));
        let new = ["f() {", "return 1;", "}", "g() {", "x", "y", "z", "}", "h() {", "return 0;"];
        assert_eq!(find(&old, 1, &new), None);
    }
}
