//! Reading zip, tar, gzip and 7z archives entry by entry. Nothing is written under an entry's name.

use std::fmt::Display;
use std::io::{self, BufReader, Cursor, Read, Seek};

use flate2::read::MultiGzDecoder;
use sevenz_rust2::{ArchiveReader, Password};
use zip::ZipArchive;
use zip::result::ZipError;

use super::limits::{self, MIB};
use crate::paths;
use crate::prelude::*;

/// Enough of a file's start to tell what it is.
const HEAD: u64 = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArchiveFormat {
    Zip,
    Tar,
    Gzip,
    SevenZ,
    Unsupported(&'static str),
}

/// Why reading stopped.
#[derive(Debug)]
pub enum Refusal {
    /// Completes a sentence that starts with the file's name.
    File(String),
    /// A whole sentence.
    Said(String),
    /// Our own scratch space failed.
    Scratch(io::Error),
}

impl Refusal {
    pub fn damaged(cause: impl Display) -> Self {
        Self::File(format!("is damaged or cut short ({cause})"))
    }

    fn encrypted() -> Self {
        Self::File("is encrypted with a password".into())
    }

    /// Blames `name`, unless something inside it has been blamed already.
    pub fn of(self, name: &str) -> Self {
        match self {
            Self::File(what) => Self::Said(format!("{} {what}", shown(name))),
            other => other,
        }
    }
}

impl From<ZipError> for Refusal {
    fn from(cause: ZipError) -> Self {
        match cause {
            ZipError::InvalidPassword
            | ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Self::encrypted(),
            ZipError::CompressionMethodNotSupported(_) | ZipError::UnsupportedArchive(_) => {
                Self::File("uses a kind of compression that cannot be read".into())
            }
            _ => Self::damaged(cause),
        }
    }
}

impl From<sevenz_rust2::Error> for Refusal {
    fn from(cause: sevenz_rust2::Error) -> Self {
        use sevenz_rust2::Error as E;
        match cause {
            E::PasswordRequired | E::MaybeBadPassword(_) => Self::encrypted(),
            E::UnsupportedCompressionMethod(method) if method.contains("AES") => Self::encrypted(),
            E::UnsupportedCompressionMethod(_) | E::Unsupported(_) => {
                Self::File("uses a kind of compression that cannot be read".into())
            }
            E::MaxMemLimited { .. } => Self::File(format!(
                "needs more than the limit of {} MiB of memory to unpack",
                limits::DICTIONARY / MIB
            )),
            _ => Self::File("is damaged or cut short".into()),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// A link, FIFO or device.
    Special,
}

pub struct ArchiveEntry<'a> {
    /// As the archive gives it: it may be absolute or climb.
    pub name: &'a str,
    pub kind: EntryKind,
    /// As the archive claims.
    pub size: u64,
    /// It has to be decompressed even if it is not wanted.
    pub sequential: bool,
    pub content: &'a mut dyn Read,
}

pub type Visitor<'a> = &'a mut dyn FnMut(ArchiveEntry<'_>) -> Result<(), Refusal>;

pub fn read_head(content: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD as usize);
    content.take(HEAD).read_to_end(&mut head)?;
    Ok(head)
}

pub fn recognise(head: &[u8]) -> Option<ArchiveFormat> {
    Some(match head {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..] => {
            ArchiveFormat::Zip
        }
        [0x1F, 0x8B, ..] => ArchiveFormat::Gzip,
        [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => ArchiveFormat::SevenZ,
        [b'R', b'a', b'r', b'!', 0x1A, 7, ..] => ArchiveFormat::Unsupported("rar"),
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => ArchiveFormat::Unsupported("xz"),
        [b'B', b'Z', b'h', _, 0x31, 0x41, ..] => ArchiveFormat::Unsupported("bzip2"),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => ArchiveFormat::Unsupported("zstd"),
        _ if is_tar(head) => ArchiveFormat::Tar,
        _ => return None,
    })
}

/// Old tars have no magic number, so the header's checksum decides.
fn is_tar(head: &[u8]) -> bool {
    head.len() == HEAD as usize && {
        let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
        let expected = sum(&head[..148]) + 8 * u32::from(b' ') + sum(&head[156..]);
        tar::Header::from_byte_slice(head).cksum().is_ok_and(|stored| stored == expected)
    }
}

/// Shows `visit` each entry of the archive `name`, reading at most about `most` bytes.
pub fn visit(
    format: ArchiveFormat,
    name: &str,
    content: &mut dyn Read,
    most: u64,
    visit: Visitor<'_>,
) -> Result<(), Refusal> {
    match format {
        ArchiveFormat::Zip => visit_zip(spool(content, most)?, visit),
        ArchiveFormat::SevenZ => visit_7z(spool(content, most)?, visit),
        ArchiveFormat::Tar => visit_tar(&mut content.take(most), visit),
        ArchiveFormat::Gzip => {
            let mut inflated = MultiGzDecoder::new(content).take(most);
            let head = read_head(&mut inflated).map_err(Refusal::damaged)?;
            let mut whole = Cursor::new(&head).chain(inflated);
            if is_tar(&head) {
                visit_tar(&mut whole, visit)?;
                return finish_gzip(&mut whole);
            }
            let (name, content) = (paths::stem(name), &mut whole);
            visit(ArchiveEntry { name, kind: EntryKind::File, size: 0, sequential: true, content })
        }
        ArchiveFormat::Unsupported(format) => {
            Err(Refusal::File(format!("is a {format} archive, which cannot be opened")))
        }
    }
}

/// The checksum comes last. Padding after it, which some tools add, is no damage.
fn finish_gzip(rest: &mut dyn Read) -> Result<(), Refusal> {
    match io::copy(&mut rest.take(MIB), &mut io::sink()) {
        Err(cause) if cause.to_string() != "invalid gzip header" => Err(Refusal::damaged(cause)),
        _ => Ok(()),
    }
}

/// Zip and 7z are read from the end. A big one goes to a nameless scratch file.
fn spool(content: &mut dyn Read, most: u64) -> Result<impl Read + Seek + use<>, Refusal> {
    let mut spooled = tempfile::spooled_tempfile(4 * MIB as usize);
    if copy(&mut content.take(most), &mut spooled)? == most {
        return Err(Refusal::File(format!("is over the size limit of {} MiB", most / MIB)));
    }
    spooled.rewind().map_err(Refusal::Scratch)?;
    Ok(BufReader::new(spooled))
}

/// Like `io::copy`, but tells a damaged source from a full disk.
pub fn copy(from: &mut dyn Read, to: &mut dyn io::Write) -> Result<u64, Refusal> {
    let mut buffer = vec![0; 1 << 16];
    let mut total = 0;
    loop {
        match from.read(&mut buffer).map_err(Refusal::damaged)? {
            0 => return Ok(total),
            length => {
                to.write_all(&buffer[..length]).map_err(Refusal::Scratch)?;
                total += length as u64;
            }
        }
    }
}

pub fn open_zip<R: Read + Seek>(file: R) -> Result<ZipArchive<R>, Refusal> {
    let zip = ZipArchive::new(file)?;
    match zip.has_duplicate_names() {
        true => Err(Refusal::File("holds two files under one name".into())),
        false => Ok(zip),
    }
}

fn visit_zip(file: impl Read + Seek, visit: Visitor<'_>) -> Result<(), Refusal> {
    let mut zip = open_zip(file)?;
    (0..zip.len()).try_for_each(|index| visit_zip_entry(&mut zip, index, visit))
}

pub fn visit_zip_entry<R: Read + Seek>(
    zip: &mut ZipArchive<R>,
    index: usize,
    visit: Visitor<'_>,
) -> Result<(), Refusal> {
    if zip.by_index_data(index)?.encrypted() {
        return Err(Refusal::encrypted());
    }
    let (name, kind) = describe_zip_entry(zip, index)?;
    let mut entry = zip.by_index(index)?;
    let (size, content) = (entry.size(), &mut entry);
    visit(ArchiveEntry { name: &name, kind, size, sequential: false, content })
}

pub fn describe_zip_entry<R: Read + Seek>(
    zip: &ZipArchive<R>,
    index: usize,
) -> Result<(String, EntryKind), Refusal> {
    let entry = zip.by_index_data(index)?;
    let name = entry.name().map_or_else(|_| decode(entry.name_raw()).0.into(), String::from);
    let kind = match (name.ends_with(['/', '\\']), entry.is_symlink()) {
        (true, _) => EntryKind::Folder,
        (_, true) => EntryKind::Special,
        _ => EntryKind::File,
    };
    Ok((name, kind))
}

fn visit_tar(stream: &mut dyn Read, visit: Visitor<'_>) -> Result<(), Refusal> {
    let mut tar = tar::Archive::new(stream);
    for entry in tar.entries().map_err(Refusal::damaged)? {
        let mut entry = entry.map_err(Refusal::damaged)?;
        let name = decode(&entry.path_bytes()).0.into_owned();
        let kind = match entry.header().entry_type() {
            tar::EntryType::XGlobalHeader => continue,
            tar::EntryType::Directory => EntryKind::Folder,
            tar::EntryType::Regular if name.ends_with('/') => EntryKind::Folder,
            tar::EntryType::Regular | tar::EntryType::Continuous => EntryKind::File,
            _ => EntryKind::Special,
        };
        let size = entry.size();
        visit(ArchiveEntry { name: &name, kind, size, sequential: true, content: &mut entry })?;
    }
    Ok(())
}

fn visit_7z(file: impl Read + Seek, visit: Visitor<'_>) -> Result<(), Refusal> {
    let memory_kib = (limits::DICTIONARY / 1024) as usize;
    let mut archive = ArchiveReader::new_with_memory_limit(file, Password::empty(), memory_kib)?;
    archive.set_thread_count(1);
    let mut outcome = Ok(());
    let read = archive.for_each_entries(|entry, content| {
        // A Unix mode rides in the upper half of the Windows attributes.
        let is_link = (entry.windows_attributes() >> 16) & 0o170_000 == 0o120_000;
        let kind = match (entry.is_directory(), is_link) {
            (true, _) => EntryKind::Folder,
            (_, true) => EntryKind::Special,
            _ => EntryKind::File,
        };
        let (name, size) = (entry.name(), entry.size());
        outcome = visit(ArchiveEntry { name, kind, size, sequential: true, content })
            .and_then(|()| copy(content, &mut io::sink()).map(drop));
        match outcome {
            Ok(()) => Ok(true),
            Err(_) => Err(sevenz_rust2::Error::FileNotFound),
        }
    });
    outcome.and(read.map_err(Refusal::from))
}
