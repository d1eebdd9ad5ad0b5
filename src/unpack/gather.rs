//! Reading one upload into memory: archives unpacked, clutter dropped, limits kept.

use std::fs::{self, File};
use std::io::{Cursor, Read};

use walkdir::WalkDir;

use super::archive::{self, ArchiveEntry, ArchiveFormat, EntryKind, Refusal};
use super::kinds;
use super::limits::{self, MIB};
use crate::lang::{self, Clutter};
use crate::paths::{self, join};
use crate::prelude::*;

/// Why a file that is not clutter was left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Clutter(Clutter),
    Document,
    TooLarge,
    Special,
}

/// What has been read so far. An archive stands as a folder of the same name.
#[derive(Default)]
pub struct Gathered {
    pub files: FileSet,
    pub omitted: BTreeMap<Omission, BTreeSet<String>>,
    /// Each archive's path, and whether it was inside another.
    pub archives: BTreeMap<String, bool>,
    /// Entries whose paths were absolute or climbed.
    pub straying: BTreeSet<String>,
    entries: usize,
    unpacked: u64,
    source_bytes: u64,
    other_bytes: u64,
    nesting: usize,
}

impl Gathered {
    /// Empty, but with only as much room for files as this has left.
    pub fn with_same_allowance(&self) -> Self {
        Self { source_bytes: self.source_bytes, other_bytes: self.other_bytes, ..Self::default() }
    }

    /// Takes over all that is known of `later` but its files.
    pub fn absorb(&mut self, later: Self) {
        for (why, paths) in later.omitted {
            self.omitted.entry(why).or_default().extend(paths);
        }
        self.archives.extend(later.archives);
        self.straying.extend(later.straying);
        (self.source_bytes, self.other_bytes) = (later.source_bytes, later.other_bytes);
    }

    /// Bytes read, kept or not.
    pub fn unpacked(&self) -> u64 {
        self.unpacked
    }

    /// Adds a folder's contents, or a file under its own name. Both arguments are canonical.
    pub fn add_named(&mut self, place: &Path, ignore: &[PathBuf]) -> Result<(), Refusal> {
        let name = place.file_name().filter(|_| !place.is_dir()).unwrap_or_default();
        self.add_from_disk(place, &name.to_string_lossy(), ignore)
    }

    /// Adds the contents of a folder below `under`, or a file as `under`. `ignore` is canonical.
    pub fn add_from_disk(
        &mut self,
        root: &Path,
        under: &str,
        ignore: &[PathBuf],
    ) -> Result<(), Refusal> {
        let mut walk = WalkDir::new(root).follow_root_links(false).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let path_of = |place: &Path| {
                let inside = place.strip_prefix(root).unwrap_or(place).as_os_str();
                join(under, &decode(inside.as_encoded_bytes()).0.replace('\\', "/"))
            };
            let entry = entry.map_err(|cause| {
                let place = cause.path().map(path_of).filter(|path| !path.is_empty());
                let cause = cause.io_error().map(ToString::to_string).unwrap_or_default();
                unreadable(cause).of(place.as_deref().unwrap_or("The folder"))
            })?;
            let path = path_of(entry.path());
            let is_folder = entry.file_type().is_dir();
            let is_ours = entry.depth() > 0 && ignore.iter().any(|ours| ours == entry.path());
            if is_ours || (!path.is_empty() && !self.admit(&path, is_folder)?) {
                if is_folder {
                    walk.skip_current_dir();
                }
            } else if !is_folder {
                self.add_disk_file(root, entry.path(), &path).map_err(|why| why.of(&path))?;
            }
        }
        Ok(())
    }

    fn add_disk_file(&mut self, root: &Path, place: &Path, path: &str) -> Result<(), Refusal> {
        let is_link = place.is_symlink();
        let stays_inside = !is_link || place.canonicalize().is_ok_and(|to| to.starts_with(root));
        match stays_inside.then(|| fs::metadata(place)).transpose().map_err(unreadable)? {
            Some(file) if file.is_file() => {
                self.add_file(path, file.len(), &mut File::open(place).map_err(unreadable)?)
            }
            _ => {
                self.omit(Omission::Special, path);
                Ok(())
            }
        }
    }

    /// Adds an archive's entry as `path`, which has been made safe.
    pub fn add_member(&mut self, path: &str, member: ArchiveEntry<'_>) -> Result<(), Refusal> {
        let is_wanted = self.admit(path, member.kind == EntryKind::Folder)?;
        match member.kind {
            EntryKind::File if is_wanted => {
                return self.add_file(path, member.size, member.content);
            }
            EntryKind::Special if is_wanted => self.omit(Omission::Special, path),
            _ => {}
        }
        self.charge(if member.sequential { member.size } else { 0 })
    }

    /// Counts an entry, and says whether it is worth reading.
    fn admit(&mut self, path: &str, is_folder: bool) -> Result<bool, Refusal> {
        self.entries += 1;
        if self.entries > limits::ENTRIES {
            return Err(over_limit(format!("{} files", limits::ENTRIES)));
        }
        if path.len() > limits::PATH_LENGTH {
            return Err(over_limit(format!("{} bytes in a path", limits::PATH_LENGTH)));
        }
        let Some((kind, start)) = kinds::clutter(path, is_folder) else { return Ok(true) };
        self.omit(Omission::Clutter(kind), start);
        Ok(false)
    }

    fn add_file(&mut self, path: &str, size: u64, content: &mut dyn Read) -> Result<(), Refusal> {
        self.charge(size)?;
        if kinds::is_document(path) {
            self.omit(Omission::Document, path);
            return Ok(());
        }
        let head = archive::read_head(content).map_err(Refusal::damaged)?;
        let format = archive::recognise(&head).filter(|_| !lang::is_built(path));
        let mut content = Cursor::new(&head).chain(content);
        match (format, paths::without_archive_ending(path)) {
            (Some(format), _) => self.unpack(format, path, &mut content),
            (None, None) => self.keep(path, size, &mut content),
            (None, Some(_)) if head.is_empty() => Err(Refusal::File("is empty".into()).of(path)),
            // A zip may have something else in front of it.
            (None, Some(_)) if paths::ending(path) == "zip" => {
                self.unpack(ArchiveFormat::Zip, path, &mut content)
            }
            (None, Some(_)) => Err(Refusal::damaged("it does not start like an archive").of(path)),
        }
    }

    fn unpack(
        &mut self,
        format: ArchiveFormat,
        path: &str,
        from: &mut dyn Read,
    ) -> Result<(), Refusal> {
        if self.nesting == limits::NESTING {
            return Err(over_limit(format!("{} archives inside one another", limits::NESTING)));
        }
        self.archives.insert(path.to_owned(), self.nesting > 0);
        self.nesting += 1;
        let outcome = archive::visit(format, path, from, limits::UNPACKED, &mut |member| {
            let Some(inside) = confined(member.name) else {
                return self.admit(path, true).map(drop);
            };
            if RelPath::new(member.name).is_none() && member.kind != EntryKind::Folder {
                self.straying.insert(clip(member.name, 200).into_owned());
            }
            self.add_member(&join(path, inside.as_str()), member)
        });
        self.nesting -= 1;
        outcome.map_err(|why| why.of(path))
    }

    fn keep(&mut self, path: &str, size: u64, content: &mut dyn Read) -> Result<(), Refusal> {
        let is_code = lang::is_code(path);
        let spare = limits::LIBRARIES_AND_RESOURCES - self.other_bytes;
        let most = match is_code {
            true => limits::SOURCES - self.source_bytes,
            false if lang::is_library(path) => spare.min(limits::LIBRARY),
            false => spare.min(limits::RESOURCE),
        };
        let mut bytes = Vec::new();
        if size <= most {
            content.take(most + 1).read_to_end(&mut bytes).map_err(Refusal::damaged)?;
        }
        let length = bytes.len() as u64;
        self.charge(length.saturating_sub(size))?;
        match (size.max(length) <= most, is_code) {
            (true, true) => self.source_bytes += length,
            (true, false) => self.other_bytes += length,
            (false, true) => {
                return Err(over_limit(format!("{} MiB of source code", limits::SOURCES / MIB)));
            }
            (false, false) => {
                self.omit(Omission::TooLarge, path);
                return Ok(());
            }
        }
        self.insert(path, bytes);
        Ok(())
    }

    /// A second, different file of the same name is kept too, so that nothing is chosen unseen.
    fn insert(&mut self, path: &str, bytes: Vec<u8>) {
        let Some(mut name) = confined(path) else { return };
        if self.files.get(&name).is_some_and(|first| **first != *bytes) {
            let copy = format!("{} ({}).{}", paths::stem(path), self.entries, paths::ending(path));
            name = confined(&join(paths::folder(path), &copy)).unwrap_or(name);
        }
        self.files.insert(name, bytes.into());
    }

    fn charge(&mut self, bytes: u64) -> Result<(), Refusal> {
        self.unpacked = self.unpacked.saturating_add(bytes);
        match self.unpacked > limits::UNPACKED {
            true => Err(over_limit(format!("{} MiB unpacked", limits::UNPACKED / MIB))),
            false => Ok(()),
        }
    }

    fn omit(&mut self, why: Omission, path: &str) {
        self.omitted.entry(why).or_default().insert(path.to_owned());
    }
}

/// An entry's name without whatever would lead out of its folder.
pub fn confined(name: &str) -> Option<RelPath> {
    let is_drive = |part: &str| part.len() == 2 && part.ends_with(':');
    let mut parts =
        name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "..") && !is_drive(part));
    let path = parts.join("/").replace('\0', "_");
    RelPath::new(&path).or_else(|| RelPath::new(&path.replace(':', "_")))
}

fn over_limit(limit: String) -> Refusal {
    Refusal::Said(format!("The submission is over the limit of {limit}"))
}

fn unreadable(cause: impl std::fmt::Display) -> Refusal {
    Refusal::File(format!("cannot be read ({cause})"))
}
