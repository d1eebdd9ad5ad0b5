//! How much one submission may hold. Each limit is far above any real hand-in.

pub const MIB: u64 = 1 << 20;

/// Files and folders, inside archives or not. A folder of clutter counts as one.
pub const ENTRIES: usize = 20_000;
/// Everything once unpacked, but for clutter.
pub const UNPACKED: u64 = 512 * MIB;
/// Archives inside archives.
pub const NESTING: usize = 6;
/// All the source code together.
pub const SOURCES: u64 = 32 * MIB;
/// Bytes in a path.
pub const PATH_LENGTH: usize = 1024;

// What archives may cost to read, which clutter adds to.
pub const ENTRIES_WITH_CLUTTER: usize = 100_000;
/// Each archive counts, and so does all that must be unpacked to reach the end of a tar or 7z.
pub const READING: u64 = 2048 * MIB;
/// The list of files in a zip or 7z, or the names in a tar.
pub const LIST: u64 = 32 * MIB;
/// All that a tar says of one file.
pub const HEADER: u64 = MIB;
/// All the headers and lists together.
pub const HEADERS: u64 = 256 * MIB;
/// For the dictionaries and lists of all the archives that are open at once.
pub const MEMORY: u64 = 256 * MIB;
/// What a library keeps for each file in a list, beside its name.
pub const MEMORY_OF_AN_ENTRY: u64 = 256;

// Beyond these a file is left out, and the submission is still graded.
pub const LIBRARY: u64 = 16 * MIB;
pub const RESOURCE: u64 = MIB;
pub const LIBRARIES_AND_RESOURCES: u64 = 32 * MIB;

// Beyond these, markers see only a file's name and size.
pub const DOCUMENT: u64 = 10 * MIB;
pub const DOCUMENTS: u64 = 40 * MIB;
/// All the text that is not source code.
pub const SHOWN_TEXT: u64 = 2 * MIB;

/// A whole download that is a tar or 7z, and so has to be unpacked into a scratch file.
pub const DOWNLOAD: u64 = 16 * 1024 * MIB;
/// Files in a whole download that is an archive.
pub const DOWNLOAD_ENTRIES: usize = 1_000_000;
/// Their list, or their names.
pub const DOWNLOAD_LIST: u64 = 256 * MIB;
