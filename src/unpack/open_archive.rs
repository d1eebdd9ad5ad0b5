//! A whole download that is an archive.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Mutex;

use super::archive::{self, ArchiveFormat};
use super::budget::{ArchiveBudget, Quota};
use super::entry::{self, ArchiveEntry, EntryKind, Refusal, Visitor};
use super::gather::confined;
use super::limits;
use super::zips::Zip;
use crate::prelude::*;
use crate::threads::lock;

/// An archive whose entries can be read in any order, from any thread.
pub struct OpenArchive {
    pub entries: BTreeMap<String, EntryPlace>,
    /// Any other kind of archive has been unpacked into `file`, one entry after another.
    zip: Option<Zip<SharedFile>>,
    file: SharedFile,
}

#[derive(Clone, Copy)]
pub struct EntryPlace {
    pub kind: EntryKind,
    /// Its index in a zip, or else its offset.
    at: u64,
    size: u64,
}

impl OpenArchive {
    pub fn open(path: &Path) -> Result<Self, Refusal> {
        let unreadable = |cause| Refusal::File(format!("cannot be read ({cause})"));
        let mut file = File::open(path).map_err(unreadable)?;
        let head = archive::read_head(&mut file).map_err(unreadable)?;
        file.rewind().map_err(unreadable)?;
        match archive::recognise(&head) {
            Some(ArchiveFormat::Zip) => Self::of_zip(SharedFile::new(file)),
            Some(format) => Self::unpacked(format, file),
            None if head.is_empty() => Err(Refusal::File("is empty".into())),
            None => Err(Refusal::File("is not a zip, tar, tar.gz or 7z archive".into())),
        }
    }

    fn of_zip(file: SharedFile) -> Result<Self, Refusal> {
        let zip = Zip::open(file.clone(), &ArchiveBudget::for_download())?;
        let mut entries = BTreeMap::new();
        for index in 0..zip.len() {
            let (name, kind) = zip.describe(index)?;
            list(&mut entries, &name, EntryPlace { kind, at: index as u64, size: 0 })?;
        }
        Ok(Self { entries, zip: Some(zip), file })
    }

    fn unpacked(format: ArchiveFormat, mut from: File) -> Result<Self, Refusal> {
        let mut file = tempfile::tempfile().map_err(Refusal::Scratch)?;
        let (mut entries, mut at) = (BTreeMap::new(), 0);
        let room = Quota::new(limits::DOWNLOAD, "unpacked");
        archive::visit(
            format,
            "download",
            &mut from,
            &ArchiveBudget::for_download(),
            &mut |member| {
                room.require(member.size)?;
                if member.kind == EntryKind::HardLink {
                    let mut target = Vec::new();
                    entry::copy(member.content, &mut target)?;
                    let same = confined(&decode(&target).0)
                        .and_then(|it| entries.get(it.as_str()).copied());
                    let lost = EntryPlace { kind: EntryKind::Special, at, size: 0 };
                    return list(&mut entries, member.name, same.unwrap_or(lost));
                }
                let size = entry::copy(&mut member.content.take(limits::DOWNLOAD + 1), &mut file)?;
                room.take(size)?;
                at += size;
                list(
                    &mut entries,
                    member.name,
                    EntryPlace { kind: member.kind, at: at - size, size },
                )
            },
        )?;
        Ok(Self { entries, zip: None, file: SharedFile::new(file) })
    }

    /// Everything inside `folder`, by its path from there.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &EntryPlace)> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        (self.entries.range(start.clone()..))
            .map_while(move |(path, stored)| Some((path.strip_prefix(&start)?, stored)))
    }

    pub fn visit(
        &self,
        stored: &EntryPlace,
        budget: &ArchiveBudget,
        visit: Visitor<'_>,
    ) -> Result<(), Refusal> {
        let &EntryPlace { kind, at, size } = stored;
        if let Some(zip) = &self.zip {
            return zip.clone().visit_entry(at as usize, budget, visit);
        }
        let content = &mut SharedFile { position: at, ..self.file.clone() }.take(size);
        visit(ArchiveEntry { name: "", kind, size, sequential: false, content })
    }
}

fn list(
    entries: &mut BTreeMap<String, EntryPlace>,
    name: &str,
    stored: EntryPlace,
) -> Result<(), Refusal> {
    let Some(path) = confined(name) else { return Ok(()) };
    let is_file = stored.kind != EntryKind::Folder;
    if entries.insert(path.into(), stored).is_some() && is_file {
        return Err(Refusal::File(format!("holds two files named {}", shown(name))));
    }
    if entries.len() > limits::DOWNLOAD_ENTRIES {
        return Err(Refusal::over_limit(format!("{} files", limits::DOWNLOAD_ENTRIES)));
    }
    Ok(())
}

/// One open file, with a position for each reader.
#[derive(Clone)]
struct SharedFile {
    file: Arc<Mutex<File>>,
    position: u64,
}

impl SharedFile {
    fn new(file: File) -> Self {
        Self { file: Arc::new(Mutex::new(file)), position: 0 }
    }

    fn with<T>(&mut self, action: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.position))?;
        action(&mut file)
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with(|file| file.read(buffer)).inspect(|&length| self.position += length as u64)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with(|file| file.seek(to)).inspect(|&position| self.position = position)
    }
}
