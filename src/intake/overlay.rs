//! Laying a later upload over an earlier one.

use std::collections::BTreeMap;

use super::gather::Gathered;
use super::kinds::is_source;
use super::names;
use crate::model::{FileSet, RelPath};
use crate::text::decode;

/// A file replaces the one at its path or, since students seldom pack twice alike, the only one
/// of its name. An upload whose programs are all new keeps its helpers to itself.
pub fn apply(earlier: &mut Gathered, mut later: Gathered) {
    let files = std::mem::take(&mut later.files);
    earlier.absorb(later);
    let (old, new) = (by_name(&earlier.files), by_name(&files));
    let has_main = |path: &&RelPath| {
        let text = decode(&files[*path]).0;
        is_source(path.as_str()) && (text.contains("void main") || text.contains("fn main"))
    };
    let mains: Vec<&RelPath> = files.keys().filter(has_main).collect();
    let is_revision = mains.is_empty() || mains.iter().any(|path| old.contains_key(&name(path)));
    for (path, bytes) in &files {
        let namesakes = old.get(&name(path)).filter(|_| new[&name(path)].len() == 1);
        match namesakes.map(Vec::as_slice) {
            Some([only]) if is_revision => earlier.files.insert(only.clone(), bytes.clone()),
            _ => earlier.files.insert(path.clone(), bytes.clone()),
        };
    }
}

fn name(path: &RelPath) -> String {
    let path = path.as_str();
    format!("{}.{}", names::without_copy_mark(names::stem(path)), names::ending(path))
}

fn by_name(files: &FileSet) -> BTreeMap<String, Vec<RelPath>> {
    let mut paths: BTreeMap<String, Vec<RelPath>> = BTreeMap::new();
    for path in files.keys() {
        paths.entry(name(path)).or_default().push(path.clone());
    }
    paths
}
