//! What a student has changed since an earlier version, such as the one that was marked.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::difference::{pair_html, pairs};
use super::mask::Mask;
use super::state::Snapshot;
use crate::lang;
use crate::prelude::*;
use crate::score::Part;
use crate::store::WorkVersion;
use crate::store::attachments::{Attachment, AttachmentForm};

const NOT_KEPT: &str = "is no longer kept in this results folder, so it cannot be compared with \
                        the latest. It may still be in an earlier download.";

/// In the types of `assets/server.js`.
///
/// `since` is any hash of the version wanted. Without it, that is the version on which the part
/// at position `part` was marked, or else the one before the latest.
pub fn view(
    results: &Snapshot,
    student: &StudentRecord,
    (part, since): (Option<&str>, Option<&str>),
    mask: &Mask,
) -> Result<Value> {
    let (earlier, current) = (results.folder.earlier_versions(student)?, WorkVersion::of(student));
    let marked = marked_code(results, student, part)?.filter(|code| !current.has(code));
    let place_of = |hash: &str| earlier.iter().rposition(|version| version.has(hash));
    let wanted = since.or(marked.as_deref());
    let chosen = wanted.map_or(earlier.len().checked_sub(1), place_of);
    let marked = marked.as_deref().and_then(place_of);
    let html = match chosen.map(|at| compare(results, &earlier[at], &current, mask)).transpose()? {
        Some(Some(html)) => html,
        None if wanted.is_none() => {
            html! { p { "There is no earlier version of this work here." } }
        }
        _ if since.is_some() || wanted.is_none() => html! { p.hint { "That version " (NOT_KEPT) } },
        _ => html! { p.hint { "The version that was marked " (NOT_KEPT) } },
    };
    let versions = earlier.iter().enumerate().map(|(at, version)| {
        let (id, number) = (version.hand_in.short(), at + 1);
        json!({ "id": id, "number": number, "marked": marked == Some(at), "chosen": chosen == Some(at) })
    });
    Ok(json!({ "versions": versions.collect_vec(), "html": html.into_string() }))
}

/// The hash of the code that a part was marked on. The whole submission goes by any part that has changed.
fn marked_code(
    results: &Snapshot,
    student: &StudentRecord,
    part: Option<&str>,
) -> Result<Option<String>> {
    let work = results.store.student(&student.identity.id)?.value;
    let parts = Part::all(&results.assignment);
    let chosen = part.and_then(|position| parts.get(position.parse::<usize>().ok()?));
    let mut signed = parts.iter().filter(|part| chosen.is_none_or(|chosen| chosen == *part));
    Ok(signed.find_map(|part| {
        work.parts.get(&part.name)?.code.clone().filter(|code| *code != part.code(student))
    }))
}

/// `None` if the old version's files have been deleted.
fn compare(
    results: &Snapshot,
    old: &WorkVersion,
    new: &WorkVersion,
    mask: &Mask,
) -> Result<Option<Markup>> {
    let (folder, kept) = (&results.folder, results.folder.attachments());
    let (mut old_files, mut new_files) = (folder.readable(old)?, folder.readable(new)?);
    let lists = kept.list(old.hand_in)?.zip(kept.list(new.hand_in)?);
    if lists.is_none() {
        if old_files.is_empty() {
            return Ok(None);
        }
        for files in [&mut old_files, &mut new_files] {
            files.retain(|(path, _)| lang::is_source(path.as_str()));
        }
    }
    let (same, changed): (Vec<_>, Vec<_>) =
        pairs(&old_files, &new_files).into_iter().partition(|pair| pair.old == pair.new);
    let documents =
        lists.iter().flat_map(|(old, new)| document_changes(old, new, mask)).collect_vec();
    Ok(Some(html! {
        @if changed.is_empty() && documents.is_empty() { p { "The files are the same." } }
        @for pair in &changed { (pair_html(pair, mask)) }
        @for change in &documents { p { (change) } }
        @if lists.is_none() { p.soft { "Only the sources of that version were kept." } }
        @else if !same.is_empty() && !changed.is_empty() { p.soft { "No other file changed." } }
    }))
}

/// A sentence for each file that has no lines to compare.
fn document_changes(old: &[Attachment], new: &[Attachment], mask: &Mask) -> Vec<String> {
    let by_name = |list: &[Attachment]| {
        let others = list.iter().filter(|it| !matches!(it.form, AttachmentForm::Text(_)));
        let named =
            others.filter_map(|it| Some((RelPath::new(it.path.file_name())?, (it.size, it.form))));
        grouped(named)
    };
    let (old, new) = (by_name(old), by_name(new));
    let change = |name: &RelPath| {
        let what = match (old.get(name), new.get(name)) {
            (None, _) => "is new",
            (_, None) => "was removed",
            (before, now) if before != now => "was replaced",
            _ => return None,
        };
        Some(format!("{} {what}.", mask.path(name)))
    };
    old.keys().merge(new.keys()).dedup().filter_map(change).collect()
}
