//! A large file that is written in pieces, most of which can be copied from the one that it replaces.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Take, Write};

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

    fn read(&self, span: PieceSpan) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; usize::try_from(span.1 - span.0).map_err(io::Error::other)?];
        self.part(span)?.read_exact(&mut bytes).map(|()| bytes)
    }

    fn part(&self, PieceSpan(start, end): PieceSpan) -> io::Result<Take<&File>> {
        (&self.file).seek(SeekFrom::Start(start)).map(|_| (&self.file).take(end - start))
    }
}

/// Where a file is written. The system copies between two files far sooner than we can.
pub trait SplicedOutput: Write {
    fn copy_from(&mut self, part: Take<&File>) -> io::Result<u64>;
}

impl<W: Write> SplicedOutput for W {
    fn copy_from(&mut self, mut part: Take<&File>) -> io::Result<u64> {
        io::copy(&mut part, self)
    }
}

/// A writer that notes where each piece lies. Pieces that are copied wait for the next write.
pub struct Splicer<'a> {
    out: &'a mut dyn SplicedOutput,
    /// With what is waiting.
    written: u64,
    pieces: Vec<PieceSpan>,
    earlier: Option<Earlier>,
    /// In the earlier file.
    waiting: Option<PieceSpan>,
}

impl<'a> Splicer<'a> {
    pub fn new(out: &'a mut dyn SplicedOutput, earlier: Option<Earlier>) -> Self {
        Self { out, written: 0, pieces: Vec::new(), earlier, waiting: None }
    }

    /// Copies the next piece if it is still right. If not, `make` writes it, and is given the old one.
    /// `separator` comes before it, as it did in the earlier file.
    pub fn piece(
        &mut self,
        separator: &[u8],
        make: impl FnOnce(&mut Self, Option<Vec<u8>>) -> io::Result<()>,
    ) -> io::Result<()> {
        let start = self.written + separator.len() as u64;
        match self.earlier.as_ref().map(|earlier| (earlier, earlier.pieces[self.pieces.len()])) {
            Some((_, (PieceSpan(old_start, old_end), true))) => {
                let old_start = old_start - separator.len() as u64;
                if self.waiting.is_some_and(|PieceSpan(_, end)| end != old_start) {
                    self.copy_waiting()?;
                }
                self.waiting = Some(PieceSpan(self.waiting.map_or(old_start, |it| it.0), old_end));
                self.written += old_end - old_start;
            }
            outdated => {
                let old = outdated.map(|(earlier, (piece, _))| earlier.read(piece)).transpose()?;
                self.write_all(separator)?;
                make(self, old)?;
            }
        }
        self.pieces.push(PieceSpan(start, self.written));
        Ok(())
    }

    fn copy_waiting(&mut self) -> io::Result<()> {
        let Some((span, earlier)) = self.waiting.take().zip(self.earlier.as_ref()) else {
            return Ok(());
        };
        let is_whole = self.out.copy_from(earlier.part(span)?)? == span.1 - span.0;
        is_whole.then_some(()).ok_or(io::ErrorKind::UnexpectedEof.into())
    }
}

impl Write for Splicer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.copy_waiting()?;
        self.out.write(bytes).inspect(|count| self.written += *count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.copy_waiting().and_then(|()| self.out.flush())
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
        fill(&mut splicer).and_then(|()| splicer.flush())?;
        pieces = splicer.pieces;
        Ok(())
    })?;
    Ok(pieces)
}
