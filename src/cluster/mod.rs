//! One class on many machines: each grades a shard into a file, and the files are joined.

mod join;
mod setup;
mod shard;
mod slurm;

pub use join::join;
pub use setup::Setup;
pub use shard::{MOST_SHARDS, Shard, Share, shard_files, shards_folder};
pub use slurm::{Job, Jobs, Script, check_options};
