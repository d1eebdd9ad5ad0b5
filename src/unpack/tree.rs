//! A download's files and folders, alike whether it was unpacked or not.

use std::fs::{self, File};
use std::io::{self, Read};
use std::rc::Rc;

use super::budget::ArchiveBudget;
use super::entry::{ArchiveEntry, EntryKind, Refusal};
use super::gather::Gathered;
use super::open_archive::OpenArchive;
use super::{archive, kinds};
use crate::lang::{self, Clutter};
use crate::paths::{self, join};
use crate::prelude::*;

#[derive(Clone)]
pub struct Node {
    /// From the download's top; empty for the top itself.
    pub entry: String,
    pub is_folder: bool,
    place: Place,
}

#[derive(Clone)]
enum Place {
    /// With the canonical paths that are no part of the download.
    Disk(PathBuf, Arc<[PathBuf]>),
    Packed(Arc<OpenArchive>),
}

impl Node {
    /// `path` and `ignore` are canonical.
    pub fn folder(path: PathBuf, ignore: Vec<PathBuf>) -> Self {
        Self { entry: String::new(), is_folder: true, place: Place::Disk(path, ignore.into()) }
    }

    pub fn archive(path: &Path) -> Result<Self, Refusal> {
        let place = Place::Packed(Arc::new(OpenArchive::open(path)?));
        Ok(Self { entry: String::new(), is_folder: true, place })
    }

    pub fn name(&self) -> &str {
        paths::file_name(&self.entry)
    }

    /// Where it is, unless it is in an archive or is a link or device.
    pub fn plain_file(&self) -> Option<&Path> {
        let Place::Disk(path, _) = &self.place else { return None };
        path.symlink_metadata().is_ok_and(|file| file.is_file()).then_some(path)
    }

    pub fn is_link(&self) -> bool {
        match &self.place {
            Place::Disk(path, _) => path.is_symlink(),
            Place::Packed(pack) => {
                !self.is_folder
                    && pack.entries.get(&self.entry).is_some_and(|it| it.kind == EntryKind::Link)
            }
        }
    }

    /// By its name, or failing that by its content.
    pub fn is_archive(&self) -> bool {
        let name = self.name();
        let sniff = || self.read(512).is_some_and(|head| archive::recognise(&head).is_some());
        !self.is_folder
            && (paths::without_archive_ending(name).is_some()
                || (!kinds::is_document(name) && !lang::is_built(name) && sniff()))
    }

    /// Sorted by name, without what an operating system or version control added.
    pub fn children(&self) -> io::Result<Vec<Self>> {
        let mut children = self.all_children()?;
        children.retain(|child| {
            let clutter = kinds::clutter(child.name(), child.is_folder).map(|(kind, _)| kind);
            !matches!(clutter, Some(Clutter::System | Clutter::VersionControl))
        });
        Ok(children)
    }

    pub fn child(&self, name: &str) -> Option<Self> {
        self.all_children().ok()?.into_iter().find(|child| child.name() == name)
    }

    fn all_children(&self) -> io::Result<Vec<Self>> {
        let mut children: Vec<Self> = Vec::new();
        let mut add = |name: &str, is_folder, place| {
            children.push(Self { entry: join(&self.entry, name), is_folder, place });
        };
        match &self.place {
            _ if !self.is_folder => {}
            Place::Disk(path, ignore) => {
                for entry in fs::read_dir(path)? {
                    let entry = entry?;
                    let name = decode(entry.file_name().as_encoded_bytes()).0.into_owned();
                    if !ignore.contains(&entry.path()) {
                        let place = Place::Disk(entry.path(), ignore.clone());
                        add(&name, entry.file_type()?.is_dir(), place);
                    }
                }
            }
            Place::Packed(pack) => {
                let firsts =
                    pack.below(&self.entry).map(|(path, stored)| match path.split_once('/') {
                        Some((first, _)) => (first, true),
                        None => (path, stored.kind == EntryKind::Folder),
                    });
                for (name, is_folder) in firsts.collect::<std::collections::BTreeSet<_>>() {
                    add(name, is_folder, self.place.clone());
                }
            }
        }
        children.sort_by(|a, b| a.entry.cmp(&b.entry));
        Ok(children)
    }

    fn read(&self, most: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stream(&mut |content| content.take(most).read_to_end(&mut bytes).map(drop)).ok()?;
        Some(bytes)
    }

    /// Lets `read` go through a file's content.
    pub fn stream(
        &self,
        read: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>,
    ) -> Result<(), Refusal> {
        let no_file = || Refusal::File("is not a plain file".into());
        match &self.place {
            Place::Disk(..) => File::open(self.plain_file().ok_or_else(no_file)?)
                .and_then(|mut file| read(&mut file))
                .map_err(|cause| Refusal::File(format!("cannot be read ({cause})"))),
            Place::Packed(pack) => {
                let visit =
                    &mut |member: ArchiveEntry<'_>| read(member.content).map_err(Refusal::damaged);
                let file = pack.entries.get(&self.entry).filter(|it| it.kind == EntryKind::File);
                pack.visit(file.ok_or_else(no_file)?, &ArchiveBudget::default(), visit)
            }
        }
    }

    /// Adds a folder's contents below `under`, or a file as `under`.
    pub fn gather(&self, under: &str, into: &mut Gathered) -> Result<(), Refusal> {
        let pack = match &self.place {
            Place::Disk(path, ignore) => return into.add_from_disk(path, under, ignore),
            Place::Packed(pack) => pack,
        };
        let itself = pack.entries.get(&self.entry).filter(|_| !self.is_folder);
        let inside = pack.below(&self.entry).filter(|_| self.is_folder);
        let mut members = itself.map(|stored| ("", stored)).into_iter().chain(inside);
        let budget = Rc::clone(&into.budget);
        into.add_members(under, |into| {
            members.try_for_each(|(path, stored)| {
                let path = join(under, path);
                let added =
                    pack.visit(stored, &budget, &mut |member| into.add_member(&path, member));
                added.map_err(|why| why.of(&path))
            })
        })
    }
}
