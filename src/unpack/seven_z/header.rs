//! What a 7z's header claims. The library makes room for every file that it lists, and a header
//! of a few hundred bytes can unpack to one that lists millions.

use std::io::{Read, Seek, SeekFrom};

use lzma_rust2::{Lzma2Reader, LzmaReader};
use sevenz_rust2::EncoderMethod;

use crate::unpack::budget::ArchiveBudget;
use crate::unpack::entry::Refusal;
use crate::unpack::limits;

const START_BYTES: u64 = 32;
/// The most that any real method chains in a block, or joins in one coder.
const MOST_CODERS: u64 = 8;

// The tags of the header's parts.
const END: u8 = 0;
const PLAIN: u8 = 1;
const PROPERTIES: u8 = 2;
const STREAMS: u8 = 4;
const FILES: u8 = 5;
const PACKS: u8 = 6;
const BLOCKS: u8 = 7;
const SUBSTREAMS: u8 = 8;
const SIZES: u8 = 9;
const CHECKSUMS: u8 = 10;
const SUBSTREAM_COUNTS: u8 = 13;
const ENCODED: u8 = 23;

/// For the list of files, and for the dictionaries of the block that needs most.
pub fn memory_needed(
    file: &mut (impl Read + Seek),
    budget: &ArchiveBudget,
) -> Result<u64, Refusal> {
    let start = read(at(file, 12)?, 16, budget)?;
    let [offset, length] =
        [0, 8].map(|from| u64::from_le_bytes(std::array::from_fn(|index| start[from + index])));
    let mut bytes = read(at(file, START_BYTES.saturating_add(offset))?, length, budget)?;
    if let [ENCODED, rest @ ..] = &bytes[..] {
        bytes = decoded(file, &Fields { rest, budget }.streams()?, budget)?;
    }
    let mut fields = Fields { rest: &bytes, budget };
    if !fields.has(PLAIN) {
        return Err(damaged());
    }
    if fields.has(PROPERTIES) {
        while fields.byte()? != END {
            fields.number().and_then(|length| fields.bytes(length))?;
        }
    }
    let blocks = if fields.has(STREAMS) { fields.streams()?.blocks } else { Vec::new() };
    let files = if fields.has(FILES) { fields.count()? } else { 0 };
    let dictionaries = blocks.iter().map(|block| block.iter().map(Coder::dictionary).sum::<u64>());
    Ok(dictionaries.max().unwrap_or(0) + bytes.len() as u64 + files * limits::MEMORY_OF_AN_ENTRY)
}

fn decoded(
    file: &mut (impl Read + Seek),
    streams: &Streams<'_>,
    budget: &ArchiveBudget,
) -> Result<Vec<u8>, Refusal> {
    let packed = at(file, START_BYTES.saturating_add(streams.position))?;
    let block = streams.blocks.first().ok_or_else(damaged)?;
    if block.iter().any(|coder| coder.method == EncoderMethod::ID_AES256_SHA256) {
        return Err(Refusal::encrypted());
    }
    let [coder] = &block[..] else { return Err(Refusal::unknown_compression()) };
    budget.require_list(coder.size)?;
    let dictionary = coder.dictionary() as u32;
    match (coder.method, coder.properties) {
        (EncoderMethod::ID_COPY, _) => read(packed, coder.size, budget),
        (EncoderMethod::ID_LZMA, [model, ..]) => {
            let reader = LzmaReader::new_with_props(packed, coder.size, *model, dictionary, None);
            read(reader.map_err(|_| damaged())?, coder.size, budget)
        }
        (EncoderMethod::ID_LZMA2, _) => {
            read(Lzma2Reader::new(packed, dictionary, None), coder.size, budget)
        }
        _ => Err(Refusal::unknown_compression()),
    }
}

fn at<F: Seek>(file: &mut F, position: u64) -> Result<&mut F, Refusal> {
    file.seek(SeekFrom::Start(position)).map_err(|_| damaged())?;
    Ok(file)
}

fn read(mut from: impl Read, length: u64, budget: &ArchiveBudget) -> Result<Vec<u8>, Refusal> {
    budget.require_list(length)?;
    budget.headers.take(length)?;
    let mut bytes = vec![0; length as usize];
    from.read_exact(&mut bytes).map_err(|_| damaged())?;
    Ok(bytes)
}

fn damaged() -> Refusal {
    Refusal::File("is damaged or cut short".into())
}

#[derive(Default)]
struct Streams<'a> {
    /// Of the first, after the file's start.
    position: u64,
    blocks: Vec<Vec<Coder<'a>>>,
}

struct Coder<'a> {
    method: &'a [u8],
    properties: &'a [u8],
    outputs: u64,
    /// Of what it unpacks.
    size: u64,
}

impl Coder<'_> {
    /// It grows only as far as there is anything to remember.
    fn dictionary(&self) -> u64 {
        let named = match (self.method, self.properties) {
            (EncoderMethod::ID_LZMA, &[_, a, b, c, d, ..]) => {
                u32::from_le_bytes([a, b, c, d]).into()
            }
            (EncoderMethod::ID_LZMA2, &[bits, ..]) => {
                (2 | u64::from(bits & 1)) << (bits.min(40) / 2 + 11)
            }
            _ => 0,
        };
        self.size.min(named).max(4096)
    }
}

struct Fields<'a> {
    rest: &'a [u8],
    budget: &'a ArchiveBudget,
}

impl<'a> Fields<'a> {
    fn streams(&mut self) -> Result<Streams<'a>, Refusal> {
        let mut streams = Streams::default();
        if self.has(PACKS) {
            streams.position = self.number()?;
            let packs = self.count()?;
            self.sizes(packs)?;
            self.checksums(packs)?;
            self.byte()?;
        }
        let mut has_checksum = Vec::new();
        if self.has(BLOCKS) {
            self.byte()?;
            let (blocks, _external) = (self.count()?, self.byte()?);
            let mut coders = 0;
            for _ in 0..blocks {
                let block = self.block()?;
                coders += block.len() as u64;
                self.budget.require_entries(coders / 2)?;
                streams.blocks.push(block);
            }
            self.byte()?;
            for coder in streams.blocks.iter_mut().flatten() {
                for _ in 0..coder.outputs {
                    coder.size = coder.size.max(self.number()?);
                }
            }
            has_checksum = self.checksums(blocks)?;
            self.byte()?;
        }
        if self.has(SUBSTREAMS) {
            self.substreams(&has_checksum)?;
        }
        self.byte().map(|_end| streams)
    }

    fn block(&mut self) -> Result<Vec<Coder<'a>>, Refusal> {
        let (mut coders, mut all_inputs, mut all_outputs) = (Vec::new(), 0, 0);
        for _ in 0..self.few()? {
            let flags = self.byte()?;
            let method = self.bytes((flags & 0x0F).into())?;
            let (inputs, outputs) =
                if flags & 0x10 == 0 { (1, 1) } else { (self.few()?, self.few()?) };
            let length = if flags & 0x20 == 0 { 0 } else { self.number()? };
            coders.push(Coder { method, properties: self.bytes(length)?, outputs, size: 0 });
            (all_inputs, all_outputs) = (all_inputs + inputs, all_outputs + outputs);
        }
        let joins = all_outputs.saturating_sub(1);
        let packs = all_inputs.saturating_sub(joins);
        self.numbers(2 * joins + if packs > 1 { packs } else { 0 }).map(|()| coders)
    }

    /// `has_checksum` is by block.
    fn substreams(&mut self, has_checksum: &[bool]) -> Result<(), Refusal> {
        let is_counted = self.has(SUBSTREAM_COUNTS);
        let (mut files, mut sizes, mut checksums) = (0, 0, 0);
        for &has_checksum in has_checksum {
            let count = if is_counted { self.count()? } else { 1 };
            files += count;
            sizes += count.saturating_sub(1);
            checksums += if count == 1 && has_checksum { 0 } else { count };
        }
        self.budget.require_entries(files)?;
        self.sizes(sizes)?;
        self.checksums(checksums)?;
        self.byte().map(drop)
    }

    fn sizes(&mut self, count: u64) -> Result<(), Refusal> {
        if self.has(SIZES) { self.numbers(count) } else { Ok(()) }
    }

    /// Which of so many things have one.
    fn checksums(&mut self, count: u64) -> Result<Vec<bool>, Refusal> {
        let has_any = self.has(CHECKSUMS);
        let mut defined = vec![has_any; count as usize];
        if has_any && self.byte()? == 0 {
            let bits = self.bytes(count.div_ceil(8))?;
            defined = (0..defined.len()).map(|at| bits[at / 8] & (0x80 >> (at % 8)) != 0).collect();
        }
        self.bytes(4 * defined.iter().filter(|is| **is).count() as u64).map(|_| defined)
    }

    /// Passes `tag`, if that is next.
    fn has(&mut self, tag: u8) -> bool {
        self.rest.strip_prefix(&[tag]).inspect(|rest| self.rest = rest).is_some()
    }

    fn count(&mut self) -> Result<u64, Refusal> {
        let count = self.number()?;
        self.budget.require_entries(count).map(|()| count)
    }

    fn few(&mut self) -> Result<u64, Refusal> {
        Some(self.number()?)
            .filter(|it| *it <= MOST_CODERS)
            .ok_or_else(Refusal::unknown_compression)
    }

    fn numbers(&mut self, count: u64) -> Result<(), Refusal> {
        (0..count).try_for_each(|_| self.number().map(drop))
    }

    /// The first byte's leading ones count the bytes that follow, and its other bits come last.
    fn number(&mut self) -> Result<u64, Refusal> {
        let first = self.byte()?;
        let more = first.leading_ones();
        let high = u64::from(first) & (0xFF >> more);
        let low = self.bytes(more.into())?;
        Ok(low.iter().rev().fold(high, |number, byte| number << 8 | u64::from(*byte)))
    }

    fn byte(&mut self) -> Result<u8, Refusal> {
        Ok(self.bytes(1)?[0])
    }

    fn bytes(&mut self, length: u64) -> Result<&'a [u8], Refusal> {
        let length = usize::try_from(length).map_err(|_| damaged())?;
        self.rest.split_off(..length).ok_or_else(damaged)
    }
}
