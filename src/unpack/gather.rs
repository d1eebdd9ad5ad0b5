//! Reading one upload into memory: archives unpacked, clutter dropped, limits kept.

use std::io::{Cursor, Read};
use std::rc::Rc;

use super::archive::{self, ArchiveFormat};
use super::budget::ArchiveBudget;
use super::documents::DocumentReader;
use super::entry::{ArchiveEntry, EntryKind, Refusal};
use super::file_count::{FileCount, at_most};
use super::limits::{self, MIB};
use super::{kinds, links};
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
    pub for_markers: DocumentReader,
    pub omitted: BTreeMap<Omission, BTreeSet<String>>,
    /// Each archive's path, and whether it was inside another.
    pub archives: BTreeMap<String, bool>,
    /// Entries whose paths were absolute or climbed.
    pub straying: BTreeSet<String>,
    pub(super) budget: Rc<ArchiveBudget>,
    file_count: FileCount,
    unpacked: u64,
    source_bytes: u64,
    other_bytes: u64,
    /// The files that make up `other_bytes`, and the smallest that there was no room for.
    others: BTreeSet<(u64, RelPath)>,
    first_without_room: Option<(u64, RelPath)>,
    /// The paths of the archives that are being read, outermost first.
    open: Vec<String>,
    /// Their links, with each one's kind and target.
    links: Vec<(String, EntryKind, String)>,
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
        self.for_markers.absorb(later.for_markers);
        self.archives.extend(later.archives);
        self.straying.extend(later.straying);
        (self.source_bytes, self.other_bytes) = (later.source_bytes, later.other_bytes);
    }

    /// The size of all that was opened or passed over. Saved settlements hold a digest of it.
    pub fn unpacked(&self) -> u64 {
        self.unpacked
    }

    /// Lets `add` add an archive's entries below `top`, and then follows its links as on disk.
    pub(super) fn add_members(
        &mut self,
        top: &str,
        add: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let outer = std::mem::take(&mut self.links);
        let outcome = add(self);
        let own = std::mem::replace(&mut self.links, outer);
        outcome?;
        let inside = |path| paths::below(path, top);
        let soft = own.iter().filter(|(_, kind, _)| *kind == EntryKind::Link);
        let targets = soft.map(|(path, _, target)| (inside(path), target.as_str())).collect();
        for (path, kind, target) in own.iter().sorted_by_key(|(path, ..)| path) {
            let start = if *kind == EntryKind::HardLink { target } else { inside(path) };
            let found = links::resolve(start, &targets).and_then(|it| confined(&join(top, &it)));
            match found.and_then(|it| self.files.get(&it)).cloned() {
                Some(bytes) => self.add_file(path, bytes.len() as u64, &mut &bytes[..])?,
                None => self.omit(Omission::Special, path),
            }
        }
        Ok(())
    }

    /// Adds an archive's entry as `path`, which has been made safe.
    pub(super) fn add_member(
        &mut self,
        path: &str,
        member: ArchiveEntry<'_>,
    ) -> Result<(), Refusal> {
        let is_wanted = self.admit(path, member.kind == EntryKind::Folder)?;
        match member.kind {
            EntryKind::File if is_wanted => {
                return self.add_file(path, member.size, member.content);
            }
            EntryKind::Link | EntryKind::HardLink if is_wanted => {
                let (mut target, most) = (Vec::new(), limits::PATH_LENGTH as u64);
                member.content.take(most).read_to_end(&mut target).map_err(Refusal::damaged)?;
                self.links.push((path.to_owned(), member.kind, decode(&target).0.into()));
            }
            EntryKind::Special if is_wanted => self.omit(Omission::Special, path),
            _ => {}
        }
        let passed_over = if member.sequential { member.size } else { 0 };
        self.unpacked = self.unpacked.saturating_add(passed_over);
        self.budget.reading.require(passed_over)
    }

    /// Counts an entry, and says whether it is worth reading.
    pub(super) fn admit(&mut self, path: &str, is_folder: bool) -> Result<bool, Refusal> {
        self.file_count.meet()?;
        let clutter = kinds::clutter(path, is_folder);
        let counted = clutter.map_or(path, |(_, start)| start);
        let packing = self.open.first().map_or(0, |archive| paths::file_name(archive).len() + 1);
        let most = limits::PATH_LENGTH;
        at_most(counted.len(), most + packing, || format!("{most} bytes in a path"))?;
        match clutter {
            None if !is_folder => self.file_count.add_file(path)?,
            _ => self.file_count.add_place(counted)?,
        }
        let Some((kind, start)) = clutter else { return Ok(true) };
        self.omit(Omission::Clutter(kind), start);
        Ok(false)
    }

    pub(super) fn add_file(
        &mut self,
        path: &str,
        size: u64,
        content: &mut dyn Read,
    ) -> Result<(), Refusal> {
        self.unpacked = self.unpacked.saturating_add(size);
        if kinds::is_document(path) {
            self.omit(Omission::Document, path);
            self.file_count.add_bytes(size)?;
            if let Some(name) = confined(path) {
                self.for_markers.add(name, size, content);
            }
            return Ok(());
        }
        let head = archive::read_head(content).map_err(Refusal::damaged)?;
        let format = archive::recognise(&head).filter(|_| !lang::is_built(path));
        let mut content = Cursor::new(&head).chain(content);
        match (format, paths::without_archive_ending(path)) {
            (Some(format), _) => self.unpack(format, path, size, &mut content),
            (None, None) => self.keep(path, size, &mut content),
            (None, Some(_)) if head.is_empty() => Err(Refusal::File("is empty".into()).of(path)),
            // A zip may have something else in front of it.
            (None, Some(_)) if paths::ending(path) == "zip" => {
                self.unpack(ArchiveFormat::Zip, path, size, &mut content)
            }
            (None, Some(_)) => Err(Refusal::damaged("it does not start like an archive").of(path)),
        }
    }

    fn unpack(
        &mut self,
        format: ArchiveFormat,
        path: &str,
        size: u64,
        from: &mut dyn Read,
    ) -> Result<(), Refusal> {
        let most = limits::NESTING;
        at_most(self.open.len() + 1, most, || format!("{most} archives inside one another"))?;
        let budget = Rc::clone(&self.budget);
        budget.reading.require(size).map_err(|why| why.of(path))?;
        self.archives.insert(path.to_owned(), !self.open.is_empty());
        self.file_count.open_archive(path);
        self.open.push(path.to_owned());
        let outcome = self.add_members(path, |this| {
            archive::visit(format, path, from, &budget, &mut |member| {
                let inside = confined(member.name);
                let is_straying = inside.is_some() && RelPath::new(member.name).is_none();
                if is_straying && member.kind != EntryKind::Folder {
                    this.straying.insert(clip(member.name, 200).into_owned());
                }
                match inside {
                    Some(inside) => this.add_member(&join(path, inside.as_str()), member),
                    None => this.file_count.meet(),
                }
            })
        });
        self.open.pop();
        outcome.map_err(|why| why.of(path))
    }

    fn keep(&mut self, path: &str, size: u64, content: &mut dyn Read) -> Result<(), Refusal> {
        self.file_count.add_bytes(size)?;
        let is_code = lang::is_code(path);
        let most = match is_code {
            true => limits::SOURCES - self.source_bytes,
            false if lang::is_library(path) => limits::LIBRARY,
            false => limits::RESOURCE,
        };
        let mut bytes = Vec::new();
        if size <= most {
            content.take(most + 1).read_to_end(&mut bytes).map_err(Refusal::damaged)?;
        }
        let length = bytes.len() as u64;
        self.unpacked += length.saturating_sub(size);
        self.file_count.add_bytes(length.saturating_sub(size))?;
        if is_code {
            let limit = || format!("{} MiB of source code", limits::SOURCES / MIB);
            at_most(size.max(length), most, limit)?;
            self.source_bytes += length;
            self.insert(path, bytes);
        } else if size.max(length) > most {
            self.omit(Omission::TooLarge, path);
            if let Some(name) = confined(path) {
                self.for_markers.list(name, size.max(length), NotKept::TooLarge);
            }
        } else if let Some(name) = self.insert(path, bytes) {
            self.make_room((length, name));
        }
        Ok(())
    }

    /// The largest files give way, so that the order in which they were packed decides nothing.
    fn make_room(&mut self, new: (u64, RelPath)) {
        self.other_bytes += if self.others.contains(&new) { 0 } else { new.0 };
        self.others.insert(new);
        while (self.other_bytes > limits::LIBRARIES_AND_RESOURCES
            || self
                .first_without_room
                .as_ref()
                .is_some_and(|first| self.others.last() > Some(first)))
            && let Some(largest) = self.others.pop_last()
        {
            self.other_bytes -= largest.0;
            self.files.remove(&largest.1);
            self.omit(Omission::TooLarge, largest.1.as_str());
            self.for_markers.list(largest.1.clone(), largest.0, NotKept::NoRoom);
            self.first_without_room =
                self.first_without_room.take().into_iter().chain([largest]).min();
        }
    }

    /// A second, different file of the same name is kept too, so that nothing is chosen unseen.
    fn insert(&mut self, path: &str, bytes: Vec<u8>) -> Option<RelPath> {
        let mut name = confined(path)?;
        if self.files.get(&name).is_some_and(|first| **first != *bytes) {
            let copy =
                format!("{} ({}).{}", paths::stem(path), self.file_count.met, paths::ending(path));
            name = confined(&join(paths::folder(path), &copy)).unwrap_or(name);
        }
        self.files.insert(name.clone(), bytes.into());
        Some(name)
    }

    pub(super) fn omit(&mut self, why: Omission, path: &str) {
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
