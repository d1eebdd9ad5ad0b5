//! Reading zip, tar, gzip and 7z archives entry by entry. Nothing is written under an entry's name.

use std::io::{self, BufReader, Cursor, Read, Seek};

use flate2::read::MultiGzDecoder;

use super::budget::ArchiveBudget;
use super::entry::{ArchiveEntry, EntryKind, Refusal, Visitor, copy};
use super::limits::MIB;
use super::{seven_z, tars, zips};
use crate::paths;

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

/// Shows `visit` each entry of the archive `name`.
pub fn visit(
    format: ArchiveFormat,
    name: &str,
    content: &mut dyn Read,
    budget: &ArchiveBudget,
    visit: Visitor<'_>,
) -> Result<(), Refusal> {
    let content = &mut budget.counted(content);
    let outcome = match format {
        ArchiveFormat::Zip => spool(content).and_then(|file| zips::visit(file, budget, visit)),
        ArchiveFormat::SevenZ => {
            spool(content).and_then(|file| seven_z::visit(file, budget, visit))
        }
        ArchiveFormat::Tar => tars::visit(content, budget, visit),
        ArchiveFormat::Gzip => visit_gzip(name, content, budget, visit),
        ArchiveFormat::Unsupported(format) => {
            Err(Refusal::File(format!("is a {format} archive, which cannot be opened")))
        }
    };
    outcome.map_err(|why| budget.explain(why))
}

fn visit_gzip(
    name: &str,
    content: &mut dyn Read,
    budget: &ArchiveBudget,
    visit: Visitor<'_>,
) -> Result<(), Refusal> {
    let mut inflated = budget.counted(MultiGzDecoder::new(content));
    let head = read_head(&mut inflated).map_err(Refusal::damaged)?;
    let mut whole = Cursor::new(&head).chain(inflated);
    if is_tar(&head) {
        tars::visit(&mut whole, budget, visit)?;
        return finish_gzip(&mut whole);
    }
    let (name, content) = (paths::stem(name), &mut whole);
    visit(ArchiveEntry { name, kind: EntryKind::File, size: 0, sequential: true, content })
}

/// The checksum comes last. Padding after it, which some tools add, is no damage.
fn finish_gzip(rest: &mut dyn Read) -> Result<(), Refusal> {
    match io::copy(&mut rest.take(MIB), &mut io::sink()) {
        Err(cause) if cause.to_string() != "invalid gzip header" => Err(Refusal::damaged(cause)),
        _ => Ok(()),
    }
}

/// Zip and 7z are read from the end. A big one goes to a nameless scratch file.
fn spool(content: &mut dyn Read) -> Result<impl Read + Seek + use<>, Refusal> {
    let mut spooled = tempfile::spooled_tempfile(4 * MIB as usize);
    copy(content, &mut spooled)?;
    spooled.rewind().map_err(Refusal::Scratch)?;
    Ok(BufReader::new(spooled))
}
