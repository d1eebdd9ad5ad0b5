//! The messages that our helpers read and write: big-endian numbers and counted bytes.

use std::io::{self, BufRead, BufReader, Read};

use crate::exec::Resident;
use crate::prelude::*;

/// No reply has a longer part, and a damaged one must not exhaust our memory.
const LONGEST_PART: usize = 64 << 20;

pub struct HelperRequest(Vec<u8>);

impl HelperRequest {
    /// The first byte tells a request from the end of the input.
    pub fn new() -> Self {
        Self(vec![1])
    }

    pub fn number(&mut self, number: usize) -> &mut Self {
        self.0.extend(i32::try_from(number).unwrap_or(i32::MAX).to_be_bytes());
        self
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.number(bytes.as_ref().len()).0.extend_from_slice(bytes.as_ref());
        self
    }

    pub fn texts(&mut self, texts: &[impl AsRef<str>]) -> &mut Self {
        texts.iter().fold(self.number(texts.len()), |request, text| request.bytes(text.as_ref()))
    }

    pub fn files(
        &mut self,
        files: impl ExactSizeIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> &mut Self {
        self.number(files.len());
        files.fold(self, |request, (name, bytes)| request.bytes(name.as_ref()).bytes(bytes))
    }
}

/// A helper that is running.
pub struct Channel(BufReader<Resident>);

impl Channel {
    pub fn new(helper: Resident) -> Self {
        Self(BufReader::with_capacity(1 << 16, helper))
    }

    /// Gives the helper `cpu_ms` in which to answer.
    pub fn ask<T>(
        &mut self,
        request: Option<&HelperRequest>,
        cpu_ms: u64,
        read_reply: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> io::Result<T> {
        let helper = self.0.get_mut();
        match request {
            Some(request) => helper.ask(cpu_ms, &request.0)?,
            None => helper.allow(Some(cpu_ms)),
        }
        let reply = read_reply(self)?;
        self.0.get_mut().allow(None);
        Ok(reply)
    }

    pub fn number(&mut self) -> io::Result<i32> {
        let mut bytes = [0; 4];
        self.0.read_exact(&mut bytes)?;
        Ok(i32::from_be_bytes(bytes))
    }

    pub fn count(&mut self) -> io::Result<u64> {
        self.number()?.try_into().map_err(io::Error::other)
    }

    pub fn bytes(&mut self) -> io::Result<Vec<u8>> {
        let length = usize::try_from(self.number()?).ok().filter(|length| *length <= LONGEST_PART);
        self.exactly(length.ok_or(io::ErrorKind::InvalidData)?)
    }

    pub fn exactly(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub fn text(&mut self) -> io::Result<String> {
        String::from_utf8(self.bytes()?).map_err(io::Error::other)
    }

    pub fn files(&mut self) -> io::Result<Vec<(String, Vec<u8>)>> {
        self.list(|channel| Ok((channel.text()?, channel.bytes()?)))
    }

    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> io::Result<T>) -> io::Result<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    /// Reads past the next `token`, adding what comes before it to `skipped`. `false` once that
    /// holds more than `most` bytes.
    pub fn skip_to(&mut self, token: &[u8], skipped: &mut Vec<u8>, most: u64) -> io::Result<bool> {
        let (start, room) = (skipped.len(), most + token.len() as u64);
        while !skipped[start..].ends_with(token) {
            let left = room.saturating_sub(skipped.len() as u64);
            if left == 0 {
                return Ok(false);
            }
            if self.0.by_ref().take(left).read_until(token[token.len() - 1], skipped)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        skipped.truncate(skipped.len() - token.len());
        Ok(true)
    }

    /// Gives the helper `cpu_ms` from now, in place of what is left of its time to answer.
    pub fn allow(&mut self, cpu_ms: u64) {
        self.0.get_mut().allow(Some(cpu_ms));
    }

    pub fn end(self) -> Result<Execution, Fault> {
        self.0.into_inner().end()
    }

    pub fn dismiss(self) {
        self.0.into_inner().dismiss();
    }
}
