//! Joins shards, if they are one whole class and nothing else.

use super::{Shard, Share};
use crate::lms;
use crate::prelude::*;

/// The record that one machine would have made.
pub fn join(shards: &[(PathBuf, Shard)]) -> Result<RunRecord> {
    let Some((first_path, first)) = shards.first() else {
        return Err(Error::input("there are no shards to merge"));
    };
    let mut seen: BTreeMap<u32, &Path> = BTreeMap::new();
    for (path, shard) in shards {
        let both = |other: &Path| format!("{} and {}", other.display(), path.display());
        if shard.share.count != first.share.count {
            return Err(Error::input(format!(
                "{} split the class differently, into {} and {} shards; remove one set, or name the files to merge",
                both(first_path),
                first.share.count,
                shard.share.count
            )));
        }
        if let Some(how) = first.setup.difference(&shard.setup) {
            let both = both(first_path);
            let cause = format!("{both} were graded {how}; grade the older one again");
            return Err(Error::input(cause));
        }
        if let Some(twin) = seen.insert(shard.share.number, path) {
            let (both, share) = (both(twin), shard.share);
            let cause = format!("{both} are duplicates of shard {share}; leave one out");
            return Err(Error::input(cause));
        }
    }
    let missing = Share::all(first.share.count).filter(|share| !seen.contains_key(&share.number));
    let missing: Vec<String> = missing.map(|share| share.to_string()).collect();
    if let Some(example) = missing.first() {
        return Err(Error::input(format!(
            "missing: shard {}; grade each one, as with `grader grade PATH --shard {example}`, and merge again",
            missing.join(", ")
        )));
    }

    let mut record = first.record.clone();
    lms::fill_in_facts(&mut record);
    record.students = shards.iter().flat_map(|(_, shard)| shard.record.students.clone()).collect();
    record.students.sort_by(|a, b| a.identity.id.cmp(&b.identity.id));
    // Each machine may have had the download at a path of its own.
    if let Some(origin) = record.origins.first() {
        record.students.iter_mut().for_each(|student| student.origin.clone_from(&origin.path));
    }
    Ok(record)
}
