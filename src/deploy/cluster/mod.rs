//! One class on many machines: each grades a shard into a file, and the files are joined.

mod attached;
mod join;
mod merge;
mod setup;
mod shard;
mod slurm;
mod submit;

pub use merge::{discard_shards, grade_shard, merge_shards};
pub use setup::Setup;
pub use shard::{MOST_SHARDS, Shard, Share, shard_files, shards_folder};
pub use slurm::{BatchJob, Jobs, ShellScript};
pub use submit::{SlurmEnd, SlurmOptions, TASK_VARIABLE, granted_cores, submit};
