//! Who marks whom. The split is a plain file in the marks folder, so that it travels with them.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::desk::{Results, key};
use crate::error::Result;
use crate::model::{Digest, StudentId};
use crate::score::Split;
use crate::store::marks::Update;

#[derive(Deserialize)]
pub struct Deal {
    revision: Digest,
    /// Nobody, to undo the split.
    markers: Vec<String>,
}

/// Shares the class out evenly, moving as few students as it can from the markers they have.
pub fn deal(results: &Results, deal: Deal) -> Result<Update> {
    results.store.update_split(deal.revision, |old| {
        let names = deal.markers.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        let mut shares: BTreeMap<&str, Vec<&StudentId>> =
            names.map(|name| (name, Vec::new())).collect();
        let mut ids: Vec<&StudentId> =
            results.record.students.iter().map(|student| &student.identity.id).collect();
        // Not in alphabetical order, which would give away hidden names.
        ids.sort_by_cached_key(|id| key(id));
        let fair = ids.len() / shares.len().max(1);
        let mut loose = Vec::new();
        for id in ids {
            match old.students.get(id).and_then(|marker| shares.get_mut(marker.as_str())) {
                Some(share) if share.len() < fair => share.push(id),
                _ => loose.push(id),
            }
        }
        for id in loose {
            let had = old.students.get(id).map(String::as_str);
            let lightest =
                shares.iter_mut().min_by_key(|(name, share)| (share.len(), Some(**name) != had));
            if let Some((_, share)) = lightest {
                share.push(id);
            }
        }
        let students = (shares.into_iter())
            .flat_map(|(marker, share)| share.into_iter().map(|id| (id.clone(), marker.to_owned())))
            .collect();
        Split { students }
    })
}
