//! The files other than sources that a shard carries for markers.

use base64::prelude::{BASE64_STANDARD, Engine as _};

use crate::prelude::*;
use crate::store::ResultsFolder;
use crate::store::attachments::Attachment;

#[derive(Default, Serialize, Deserialize)]
pub struct ShardAttachments {
    /// By [`StudentRecord::hand_in`].
    lists: BTreeMap<Digest, Vec<Attachment>>,
    /// In Base64, by their digests.
    contents: BTreeMap<Digest, String>,
}

impl ShardAttachments {
    pub fn of(record: &RunRecord, folder: &ResultsFolder) -> Result<Self, Fault> {
        let (kept, mut attached) = (folder.attachments(), Self::default());
        for hand_in in record.students.iter().map(StudentRecord::hand_in) {
            let list = kept.list(hand_in)?.unwrap_or_default();
            for attachment in &list {
                if let Some((digest, bytes)) = attachment.contents().zip(kept.read(attachment)?) {
                    attached.contents.insert(digest, BASE64_STANDARD.encode(bytes));
                }
            }
            attached.lists.insert(hand_in, list);
        }
        Ok(attached)
    }

    pub fn restore(&self, shard: &Path, folder: &ResultsFolder) -> Result<()> {
        let kept = folder.attachments();
        let damaged = |cause| {
            Error::in_file(shard, format!("it is damaged ({cause}); grade that shard again"))
        };
        for encoded in self.contents.values() {
            kept.save_contents(&BASE64_STANDARD.decode(encoded).map_err(damaged)?)?;
        }
        Ok(self.lists.iter().try_for_each(|(hand_in, list)| kept.save_list(*hand_in, list))?)
    }
}
