//! Writes the feedback that the ledger cannot vouch for.

use super::ledger::{FeedbackLedger, fingerprint};
use crate::prelude::*;
use crate::report::pages::{Addressee, FeedbackFiles, write_feedback};
use crate::score::Class;
use crate::store::ResultsFolder;
use crate::threads::try_each;

/// `keys` has the hash of what each submission's share is made from.
pub fn publish(
    class: &Class<'_>,
    folder: &ResultsFolder,
    keys: &[Digest],
    earlier: Option<&FeedbackLedger>,
) -> Result<FeedbackLedger, Fault> {
    let earlier: HashMap<Digest, Digest> = earlier.into_iter().flatten().copied().collect();
    let (all, files) =
        (Addressee::all(&class.gradebook), FeedbackFiles::new(&class.gradebook, folder));
    let lines = try_each(&all, |to| {
        let paths = files.paths(to.id);
        let key = Digest::of_value(&(to, to.submission.map(|index| keys[index])));
        match earlier.get(&key).filter(|it| **it == fingerprint(&paths)) {
            Some(intact) => Ok((key, *intact)),
            None => write_feedback(class, to, folder, &paths).map(|()| (key, fingerprint(&paths))),
        }
    })?;
    files.keep_only(all.iter().map(|to| to.id))?;
    Ok(lines)
}
