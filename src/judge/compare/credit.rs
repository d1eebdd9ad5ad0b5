//! What a wrong output earns. Each line that is wrong, missing or extra costs one expected line's
//! share, so printing several guesses never beats printing one.

use super::contains::LineSearch;
use super::pattern::Pattern;
use super::pieces::{Reading, filled_lines};
use super::unordered::Unmatched;
use crate::prelude::*;

/// About how many bytes are compared in lining two outputs up.
const EFFORT: usize = 32 << 20;
const LEAST_REACH: usize = 16;

/// What an output holds though the program produced none of it.
#[derive(Clone, Copy)]
pub struct HeadStart<'a> {
    pub whole: &'a [u8],
    /// As much as this run had: input that was never read is not echoed.
    pub had: &'a [u8],
}

/// For an output that has failed, so it is always below 1; `None` for nothing.
pub fn credit(expected: &[u8], actual: &[u8], rules: Comparison) -> Option<Credit> {
    let (made, out_of) = mistakes(expected, actual, rules)?;
    share(out_of.saturating_sub(made), out_of)
}

/// As [`credit`], but the share is of what the head start leaves to do.
pub fn credit_beyond(
    head_start: HeadStart<'_>,
    expected: &[u8],
    actual: &[u8],
    rules: Comparison,
) -> Option<Credit> {
    let (made, all) = mistakes(expected, actual, rules)?;
    let left_by = |start| mistakes(expected, start, rules).map(|(left, _)| left.min(all));
    let to_do = left_by(head_start.had)?;
    share(to_do.saturating_sub(made), to_do.min(left_by(head_start.whole)?))
}

fn share(earned: usize, out_of: usize) -> Option<Credit> {
    let earned = earned.min(out_of.saturating_sub(1));
    (earned > 0).then_some(Credit { earned: earned as u64, out_of: out_of as u64 })
}

/// How many there are, and how many lines, tokens or numbers are expected.
fn mistakes(expected: &[u8], actual: &[u8], rules: Comparison) -> Option<(usize, usize)> {
    let reach = (EFFORT / (expected.len() + actual.len() + 1)).max(LEAST_REACH);
    Some(match rules.mode {
        CompareMode::Contains => {
            let (found, all) = LineSearch::new(expected, actual, rules).most_found(reach);
            (all - found, all)
        }
        CompareMode::Regex => {
            let wanted = Pattern::new(expected, rules).line_by_line()?;
            let given = filled_lines(actual);
            (edits(&wanted, &given, reach, |pattern, line| pattern.matches(line)), wanted.len())
        }
        _ if rules.any_order => {
            let reading = Reading::of(expected, actual, rules);
            let Unmatched { missing, extra } = Unmatched::of(expected, actual, reading);
            (missing.len().max(extra.len()), Unmatched::of(expected, b"", reading).missing.len())
        }
        _ => {
            let reading = Reading::of(expected, actual, rules);
            let [wanted, given] = [expected, actual].map(|output| {
                let mut keys = reading.pieces(output).map(|piece| piece.key).collect_vec();
                while keys.pop_if(|key| key.is_empty()).is_some() {}
                keys
            });
            (edits(&wanted, &given, reach, |a, b| reading.same(a, b)), wanted.len())
        }
    })
}

/// How many items must be changed, added or dropped. It is the fewest if that is within `reach`;
/// beyond it, the best start is kept and the search begins again, which keeps it linear.
pub(super) fn edits<W, G>(
    wanted: &[W],
    given: &[G],
    reach: usize,
    same: impl Fn(&W, &G) -> bool,
) -> usize {
    let in_place = wanted.iter().zip(given).filter(|(a, b)| same(a, b)).count();
    let without_shifting = wanted.len().max(given.len()) - in_place;
    let ending =
        wanted.iter().rev().zip(given.iter().rev()).take_while(|(a, b)| same(a, b)).count();
    let (mut wanted, mut given) =
        (&wanted[..wanted.len() - ending], &given[..given.len() - ending]);
    let mut made = 0;
    while !wanted.is_empty() && !given.is_empty() {
        if made + wanted.len().abs_diff(given.len()) >= without_shifting {
            return without_shifting;
        }
        let (more, (past_wanted, past_given)) = furthest(wanted, given, reach, &same);
        (made, wanted, given) = (made + more, &wanted[past_wanted..], &given[past_given..]);
    }
    without_shifting.min(made + wanted.len() + given.len())
}

/// Ukkonen's search: the edits made, at most `reach`, and how much of each side they get past.
fn furthest<W, G>(
    wanted: &[W],
    given: &[G],
    reach: usize,
    same: impl Fn(&W, &G) -> bool,
) -> (usize, (usize, usize)) {
    let end = (wanted.len(), given.len());
    let slide = |(x, y): (usize, usize)| {
        let run = wanted[x..].iter().zip(&given[y..]).take_while(|(a, b)| same(a, b)).count();
        (x + run, y + run)
    };
    // The furthest point for each shift between the two sides.
    let mut front = vec![Some(slide((0, 0)))];
    let mut made = 0;
    while made < reach && !front.contains(&Some(end)) {
        let next = |shift: usize| {
            let moves = [(0, (1, 0)), (1, (0, 0)), (1, (1, 1)), (2, (0, 1))];
            let points = moves.into_iter().filter_map(|(back, (right, down))| {
                let (x, y) = (*front.get(shift.checked_sub(back)?)?)?;
                Some((x + right, y + down)).filter(|(x, y)| *x <= end.0 && *y <= end.1)
            });
            points.max().map(slide)
        };
        front = (0..front.len() + 2).map(next).collect();
        made += 1;
    }
    // Where nothing matches, the longer side is the one to skip.
    let most_still_needed = |(x, y): &(usize, usize)| {
        let (left, right) = (end.0 - x, end.1 - y);
        (left.max(right), left.abs_diff(right))
    };
    (made, front.into_iter().flatten().min_by_key(most_still_needed).unwrap_or(end))
}
