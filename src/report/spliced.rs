//! A large file that is written in pieces, most of which can be copied from the one that it replaces.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::prelude::*;
use crate::store::atomic;

/// Where a piece starts in its file, and where it ends.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PieceSpan(u64, u64);

/// The file that is being replaced.
pub struct Earlier {
    file: File,
    /// Each with whether it is still right.
    pieces: Vec<(PieceSpan, bool)>,
}

impl Earlier {
    pub fn open(path: &Path, pieces: Vec<(PieceSpan, bool)>) -> Option<Self> {
        Some(Self { file: File::open(path).ok()?, pieces })
    }

    /// The text around the pieces, with only those that are out of date.
    pub fn outdated(&self, separator: &[u8]) -> io::Result<Vec<u8>> {
        let end = self.file.metadata()?.len();
        let first = self.pieces.first().map_or(end, |(piece, _)| piece.0);
        let last = self.pieces.last().map_or(end, |(piece, _)| piece.1);
        let outdated = self.pieces.iter().filter(|(_, is_right)| !is_right);
        let pieces: Vec<_> = outdated.map(|(piece, _)| self.read(*piece)).try_collect()?;
        let (before, after) = (self.read(PieceSpan(0, first))?, self.read(PieceSpan(last, end))?);
        Ok([before, pieces.join(separator), after].concat())
    }

    fn read(&self, PieceSpan(start, end): PieceSpan) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; usize::try_from(end - start).map_err(io::Error::other)?];
        (&self.file).seek(SeekFrom::Start(start))?;
        (&self.file).read_exact(&mut bytes).map(|()| bytes)
    }
}

/// A writer that notes where each piece lies.
pub struct Splicer<'a> {
    out: &'a mut dyn Write,
    written: u64,
    pieces: Vec<PieceSpan>,
    earlier: Option<Earlier>,
}

impl<'a> Splicer<'a> {
    pub fn new(out: &'a mut dyn Write, earlier: Option<Earlier>) -> Self {
        Self { out, written: 0, pieces: Vec::new(), earlier }
    }

    /// Copies the next piece if it is still right. If not, `make` writes it, and is given the old one.
    pub fn piece(
        &mut self,
        make: impl FnOnce(&mut Self, Option<Vec<u8>>) -> io::Result<()>,
    ) -> io::Result<()> {
        let start = self.written;
        let old = self.earlier.as_ref().map(|earlier| {
            let (piece, is_right) = earlier.pieces[self.pieces.len()];
            earlier.read(piece).map(|bytes| (bytes, is_right))
        });
        match old.transpose()? {
            Some((bytes, true)) => self.write_all(&bytes)?,
            old => make(self, old.map(|(bytes, _)| bytes))?,
        }
        self.pieces.push(PieceSpan(start, self.written));
        Ok(())
    }
}

impl Write for Splicer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|count| self.written += *count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Lets `fill` write the file anew, and gives its pieces.
pub fn replace(
    path: &Path,
    earlier: Option<Earlier>,
    fill: impl FnOnce(&mut Splicer<'_>) -> io::Result<()>,
) -> Result<Vec<PieceSpan>> {
    let mut pieces = Vec::new();
    atomic::replace(path, |file| {
        let mut splicer = Splicer::new(file, earlier);
        fill(&mut splicer)?;
        pieces = splicer.pieces;
        Ok(())
    })?;
    Ok(pieces)
}
