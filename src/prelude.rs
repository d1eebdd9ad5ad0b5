//! The words that every layer above the model speaks in. All else is imported by name, so a
//! file's other imports show what it really depends on.

pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
pub use std::path::{Path, PathBuf};
pub use std::sync::Arc;

pub use itertools::Itertools;
pub use serde::{Deserialize, Serialize};

pub use crate::error::*;
pub use crate::model::*;
pub use crate::text::*;

/// Each key's values, in the order given.
pub fn grouped<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups: BTreeMap<K, Vec<V>> = BTreeMap::new();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}
