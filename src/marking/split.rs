//! Who marks whom. The split is a plain file in the marks folder, so that it travels with them.

use crate::prelude::*;
use crate::score::Split;
use crate::store::marks::{MarksStore, Update};

/// Shares the class out evenly, moving as few students as it can from the markers they have.
/// `order` decides who goes to whom.
pub fn deal(
    store: &MarksStore,
    order: Vec<&StudentId>,
    markers: &[String],
    revision: Digest,
) -> Result<Update> {
    store.update_split(revision, |old| {
        let names = markers.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        let names = names.unique_by(|name| plain_key(name)).collect_vec();
        let had = |id: &StudentId| {
            let marker = plain_key(old.students.get(id)?);
            names.iter().copied().find(|name| plain_key(name) == marker)
        };
        let mut shares: BTreeMap<&str, Vec<&StudentId>> =
            names.iter().map(|&name| (name, Vec::new())).collect();

        let fair = order.len() / shares.len().max(1);
        let mut loose = Vec::new();
        for id in order {
            match had(id).and_then(|marker| shares.get_mut(marker)) {
                Some(share) if share.len() < fair => share.push(id),
                _ => loose.push(id),
            }
        }
        for id in loose {
            let had = had(id);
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
