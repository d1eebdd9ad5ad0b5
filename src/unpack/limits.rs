//! How much one submission may hold. Each limit is far above any real hand-in.

pub const MIB: u64 = 1 << 20;

/// Files and folders, inside archives or not.
pub const ENTRIES: usize = 20_000;
/// Everything once unpacked, but for clutter that can be skipped unread.
pub const UNPACKED: u64 = 512 * MIB;
/// Archives inside archives.
pub const NESTING: usize = 6;
/// All the source code together.
pub const SOURCES: u64 = 32 * MIB;
/// Bytes in a path.
pub const PATH_LENGTH: usize = 1024;
/// What a decompressor may ask for.
pub const DICTIONARY: u64 = 256 * MIB;

// Beyond these a file is left out, and the submission is still graded.
pub const LIBRARY: u64 = 16 * MIB;
pub const RESOURCE: u64 = MIB;
pub const LIBRARIES_AND_RESOURCES: u64 = 32 * MIB;

/// A whole download that is a tar or 7z, and so has to be unpacked into a scratch file.
pub const DOWNLOAD: u64 = 16 * 1024 * MIB;
/// Files in a whole download that is an archive.
pub const DOWNLOAD_ENTRIES: usize = 1_000_000;
