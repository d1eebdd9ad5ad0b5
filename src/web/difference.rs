//! Two versions of a student's files, line against line.

use std::time::{Duration, Instant};

use maud::{Markup, html};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::listing::ShownText;
use super::mask::Mask;
use crate::prelude::*;
use crate::score::{ReadableFile, shared_ending};

/// Unchanged lines shown on either side of a change. The rest are folded.
const CONTEXT: usize = 3;
/// After this, a file's difference is still right, but not the shortest.
const PATIENCE: Duration = Duration::from_millis(500);
/// With more files than this on either side, none is looked for under another name.
const MOST_RENAMED: usize = 50;

/// One file in both versions, or in only one.
pub struct FilePair<'a> {
    pub old: Option<&'a ReadableFile>,
    pub new: Option<&'a ReadableFile>,
}

/// Files are paired by path, then by name, then by having most of their lines in common.
pub fn pairs<'a>(old: &'a [ReadableFile], new: &'a [ReadableFile]) -> Vec<FilePair<'a>> {
    let mut left: BTreeMap<&RelPath, &ReadableFile> = old.iter().map(|it| (&it.0, it)).collect();
    let mut pairs = new
        .iter()
        .map(|file| FilePair { old: left.remove(&file.0), new: Some(file) })
        .collect_vec();
    let is_few = left.len().min(pairs.iter().filter(|it| it.old.is_none()).count()) <= MOST_RENAMED;
    let by_name =
        |old: &ReadableFile, new: &ReadableFile| shared_ending(old.0.as_str(), new.0.as_str());
    let measures = [by_name, shared_lines];
    for likeness in measures.into_iter().take(if is_few { 2 } else { 1 }) {
        for (pair, file) in pairs.iter_mut().zip(new).filter(|(pair, _)| pair.old.is_none()) {
            let alike = left.iter().map(|(path, old)| (likeness(old, file), *path));
            let best = alike.filter(|(likeness, _)| *likeness > 0).max();
            pair.old = best.and_then(|(_, path)| left.remove(path));
        }
    }
    pairs.extend(left.into_values().map(|file| FilePair { old: Some(file), new: None }));
    pairs
}

/// 0 unless they are at least half of the old file's.
fn shared_lines(old: &ReadableFile, new: &ReadableFile) -> usize {
    let texts = [old, new].map(|(_, bytes)| decode_lines(bytes));
    let [old, new] =
        texts.each_ref().map(|text| text.lines().map(str::trim).collect::<HashSet<_>>());
    Some(old.intersection(&new).count()).filter(|shared| shared * 2 >= old.len()).unwrap_or(0)
}

pub fn pair_html(pair: &FilePair<'_>, mask: &Mask) -> Markup {
    let [old_name, new_name] = [pair.old, pair.new].map(|file| Some(mask.path(&file?.0)));
    let [old, new] = [pair.old, pair.new].map(|file| Some(ShownText::of(file?, mask)));
    let [old_lines, new_lines] =
        [&old, &new].map(|it| it.iter().flat_map(|it| it.text.lines()).collect_vec());
    let deadline = Some(Instant::now() + PATIENCE);
    let steps = capture_diff_slices_deadline(Algorithm::Patience, &old_lines, &new_lines, deadline);
    let row = |before: Option<usize>, now: Option<usize>| {
        let line = |text: &Option<ShownText>, at: usize| text.as_ref()?.lines.get(at).cloned();
        let code = now.and_then(|at| line(&new, at)).or_else(|| line(&old, before?));
        html! {
            .line.removed[now.is_none()].added[before.is_none()] {
                @for index in [before, now] { span { @if let Some(index) = index { (index + 1) } } }
                b { @if now.is_none() { "−" } @else if before.is_none() { "+" } }
                code { @if let Some(code) = code { (code) } }
            }
        }
    };
    let step_html = |place: usize| {
        let (tag, before, now) = steps[place].as_tag_tuple();
        if tag != DiffTag::Equal {
            return html! {
                @for index in before { (row(Some(index), None)) }
                @for index in now { (row(None, Some(index))) }
            };
        }
        let rows = before.zip(now).map(|(old, new)| row(Some(old), Some(new))).collect_vec();
        let shown = |is_beside_a_change: bool| if is_beside_a_change { CONTEXT } else { 0 };
        folded(&rows, shown(place > 0), shown(place + 1 < steps.len()))
    };
    html! {
        figure {
            figcaption {
                @match (&old_name, &new_name) {
                    (Some(old), Some(new)) if old != new => { (old) " → " (new) }
                    (Some(old), None) => { (old) " " span.tag { "removed" } }
                    (None, Some(new)) => { (new) " " span.tag { "new" } }
                    _ => { (new_name.as_deref().unwrap_or_default()) }
                }
            }
            .difference { @for place in 0..steps.len() { (step_html(place)) } }
            @if let Some(cut) = [&new, &old].into_iter().flatten().find_map(|it| it.cut.as_ref()) {
                p.soft { (cut) }
            }
        }
    }
}

/// All but the `first` and `last` rows are folded, if that saves any room.
fn folded(rows: &[Markup], first: usize, last: usize) -> Markup {
    let all = |rows: &[Markup]| html! { @for row in rows { (row) } };
    if rows.len() <= first + last + CONTEXT {
        return all(rows);
    }
    let middle = &rows[first..rows.len() - last];
    html! {
        (all(&rows[..first]))
        details { summary { (count(middle.len(), "unchanged line")) } (all(middle)) }
        (all(&rows[rows.len() - last..]))
    }
}
