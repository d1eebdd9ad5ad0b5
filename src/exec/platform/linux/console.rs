//! Types a program's input a line at a time, and echoes each line where the program asks for it.
//!
//! Standard input is a pipe that stays empty until the program wants something. Each call that
//! could read it waits for us, so all that the program wrote before is in its output pipe by then,
//! and we write the echo to that same pipe. No step depends on a clock.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsRawFd;
use std::sync::Mutex;
use std::time::Duration;

use rustix::fs::{AtFlags, Stat};
use rustix::path::DecInt;

use super::procfs::{self, HeldCalls};
use crate::prelude::*;
use crate::threads::lock;

/// The most that is typed at once. Even the smallest pipe holds it.
const PIECE_BYTES: usize = 4096;

/// Libraries ask a few times after each read whether more is ready, and would take it at once if
/// it were. A program that asks this often without reading is waiting for somebody to type.
const ASKS_OF_A_WAITING_PROGRAM: u32 = 8;

/// Reads of other files are held too. So many are excused, if the program has that much to read.
const MOST_OTHER_READS: u64 = 1 << 20;

/// What a system call wants.
#[derive(Debug, Clone, Copy)]
pub enum Wish {
    /// Bytes from this descriptor.
    Read(i32),
    /// To know how many bytes this descriptor has ready.
    Count(i32),
    /// To wait for some descriptors, which the call does not show us.
    Wait,
}

/// The program's standard output, as far as we write to it.
pub struct Screen(Mutex<Option<(File, u64)>>);

impl Screen {
    /// Lets the output end. Returns how much of it was echo.
    pub fn close(&self) -> u64 {
        lock(&self.0).take().map_or(0, |(_, echoed_bytes)| echoed_bytes)
    }

    fn echo(&self, line: &[u8]) {
        let ending: &[u8] = if line.ends_with(b"\n") { b"" } else { b"\n" };
        let line = [line, ending].concat();
        // It fails only when the program has passed its output limit.
        if let Some((pipe, echoed_bytes)) = lock(&self.0).as_mut()
            && pipe.write_all(&line).is_ok()
        {
            *echoed_bytes += line.len() as u64;
        }
    }
}

pub struct Console {
    pub screen: Arc<Screen>,
    /// Counts only calls that get somewhere, so that an endless loop still runs out of time.
    pub excused: Arc<HeldCalls>,
    other_reads_left: u64,
    input: Vec<u8>,
    /// How much of the input has gone into the pipe, and how much has been echoed.
    typed: usize,
    echoed: usize,
    /// Closed after the last piece, which is how the program sees the end.
    keyboard: Option<PipeWriter>,
    /// The program's end of the pipe, and its device and inode.
    stdin: PipeReader,
    identity: Stat,
    /// The list of descriptors of the thread that asked last, which is slow to find.
    descriptors: Option<(u32, File)>,
    asks_since_a_read: u32,
    /// The thread that was last allowed to read, and how much was ready for it.
    last_read: Option<(u32, u64)>,
}

impl Console {
    /// Also gives the program's standard input.
    pub fn new(
        input: Vec<u8>,
        stdout: &PipeWriter,
        file_bytes: u64,
    ) -> io::Result<(Self, PipeReader)> {
        // Opened anew, so that it blocks whatever flags the program sets on its own end.
        let pipe =
            File::options().write(true).open(format!("/proc/self/fd/{}", stdout.as_raw_fd()))?;
        let (stdin, keyboard) = io::pipe()?;
        let console = Self {
            screen: Arc::new(Screen(Mutex::new(Some((pipe, 0))))),
            keyboard: (!input.is_empty()).then_some(keyboard),
            excused: Arc::default(),
            other_reads_left: file_bytes.min(MOST_OTHER_READS),
            input,
            typed: 0,
            echoed: 0,
            identity: rustix::fs::fstat(&stdin)?,
            descriptors: None,
            stdin: stdin.try_clone()?,
            asks_since_a_read: 0,
            last_read: None,
        };
        Ok((console, stdin))
    }

    /// Call while `thread` waits to make its call.
    pub fn prepare(&mut self, thread: u32, wish: Wish) {
        let is_over = self.keyboard.is_none() && self.echoed == self.input.len();
        match wish {
            Wish::Read(fd) if !is_over && self.is_stdin(thread, fd) => {
                let ready = self.type_if_empty(thread);
                if self.echoed < self.typed {
                    let line = first_line(&self.input[self.echoed..]);
                    self.screen.echo(line);
                    self.echoed += line.len();
                }
                self.asks_since_a_read = 0;
                self.last_read = Some((thread, ready));
                self.excused.add();
            }
            Wish::Count(fd) if !is_over && self.is_stdin(thread, fd) => {
                self.asks_since_a_read = self.asks_since_a_read.saturating_add(1);
                if self.asks_since_a_read >= ASKS_OF_A_WAITING_PROGRAM {
                    self.type_if_empty(thread);
                } else {
                    self.excused.add();
                }
            }
            Wish::Wait if !is_over => {
                let before = self.typed;
                self.type_if_empty(thread);
                if self.typed > before {
                    self.excused.add();
                }
            }
            Wish::Read(1..) if self.other_reads_left > 0 => {
                self.other_reads_left -= 1;
                self.excused.add();
            }
            _ => {}
        }
    }

    /// It may have any number, after `dup` or as `/dev/stdin`.
    fn is_stdin(&mut self, thread: u32, fd: i32) -> bool {
        let look = |table: &File| rustix::fs::statat(table, DecInt::new(fd), AtFlags::empty()).ok();
        let kept = self.descriptors.as_ref().filter(|(owner, _)| *owner == thread);
        let found = kept.and_then(|(_, table)| look(table)).or_else(|| {
            self.descriptors = File::open(format!("/proc/{thread}/fd")).ok().map(|it| (thread, it));
            look(&self.descriptors.as_ref()?.1)
        });
        match found {
            Some(it) => (it.st_dev, it.st_ino) == (self.identity.st_dev, self.identity.st_ino),
            // A process can close its descriptors to inspection.
            None => fd == 0 && self.descriptors.is_none(),
        }
    }

    /// Returns how many bytes are then ready.
    fn type_if_empty(&mut self, thread: u32) -> u64 {
        // Two readers that were promised the same bytes would leave one waiting for ever.
        if let Some((reader, ready)) = self.last_read.take().filter(|(it, _)| *it != thread) {
            while ready > 0 && self.ready() == ready && procfs::is_at_work(reader) {
                std::thread::sleep(Duration::from_micros(50));
            }
        }
        let ready = self.ready();
        let Some(keyboard) = self.keyboard.as_mut().filter(|_| ready == 0) else { return ready };
        let rest = &self.input[self.typed..];
        let piece = first_line(&rest[..rest.len().min(PIECE_BYTES)]);
        // It cannot fail, since we hold the other end too.
        let _ = keyboard.write_all(piece);
        self.typed += piece.len();
        if self.typed == self.input.len() {
            self.keyboard = None;
        }
        piece.len() as u64
    }

    fn ready(&self) -> u64 {
        rustix::io::ioctl_fionread(&self.stdin).unwrap_or(0)
    }
}

fn first_line(text: &[u8]) -> &[u8] {
    memchr::memchr(b'\n', text).map_or(text, |end| &text[..=end])
}
