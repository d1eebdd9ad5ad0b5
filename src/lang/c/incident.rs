//! What our code inside a program recorded, and that in a student's terms.

use memchr::memmem;

use crate::prelude::*;

const MARK: &[u8] = b"\x01grader ";
const MOST_RECORDS: usize = 16;
const MOST_FRAMES: usize = 48;

/// How an account starts, and the kind of hint that it gives.
pub const HEADINGS: [(&str, &str); 5] = [
    (CRASH, "crash-line"),
    (OVERFLOW, "stack-overflow"),
    (MEMORY, "memory-error"),
    (UNDEFINED, "undefined-behaviour"),
    (LEAK, "leak"),
];
const CRASH: &str = "Crash: ";
const OVERFLOW: &str = "Stack overflow: ";
const MEMORY: &str = "Memory error: ";
const UNDEFINED: &str = "Undefined behaviour: ";
const LEAK: &str = "Memory leak: ";

/// Before each place in an account.
pub const AT: &str = "    at ";

/// One record of `runtime/watch.c`.
pub struct Incident {
    pub kind: String,
    /// In the program's file, the innermost first.
    pub frames: Vec<u64>,
    detail: String,
}

impl Incident {
    /// Takes them out of `stderr`, which is then as the program wrote it.
    pub fn extract(stderr: &mut Vec<u8>) -> Vec<Self> {
        let (mut incidents, mut own, mut rest) = (Vec::new(), Vec::new(), &stderr[..]);
        while let Some(at) = memmem::find(rest, MARK) {
            own.extend_from_slice(&rest[..at]);
            let record = &rest[at + MARK.len()..];
            let length = memchr::memchr2(b'\n', MARK[0], record).unwrap_or(record.len());
            rest = record[length..].strip_prefix(b"\n").unwrap_or(&record[length..]);
            if incidents.len() < MOST_RECORDS {
                incidents.push(Self::read(&String::from_utf8_lossy(&record[..length])));
            }
        }
        *stderr = [&own, rest].concat();
        incidents
    }

    fn read(record: &str) -> Self {
        let (head, detail) = record.split_once('\t').unwrap_or((record, ""));
        let mut words = head.split(' ');
        let kind = words.next().unwrap_or_default().to_owned();
        let frames = words.filter_map(|it| u64::from_str_radix(it, 16).ok()).take(MOST_FRAMES);
        Self { kind, frames: frames.collect(), detail: shown(detail) }
    }

    /// One line. `stderr` has the C library's reason for an abort.
    pub fn heading(&self, stderr: &[u8]) -> Option<String> {
        let (heading, what) = match &*self.kind {
            "null" => (CRASH, "the program used a null pointer".into()),
            "memory" => (CRASH, "the program used memory that is not its own".into()),
            "arithmetic" => {
                (CRASH, "the program divided an integer by zero, or the quotient overflowed".into())
            }
            "trap" => {
                (CRASH, "the program reached code that the compiler took to be unreachable".into())
            }
            "abort" => (CRASH, reason_for_abort(stderr).into()),
            "refused" => (CRASH, "the program asked for more memory than it may have".into()),
            "stack" => (
                OVERFLOW,
                "a recursion went too deep or never ends, or a local array is too large".into(),
            ),
            "address" => (
                MEMORY,
                format!("the program {} (AddressSanitizer: {})", misuse(&self.detail), self.detail),
            ),
            "undefined" => (UNDEFINED, without_addresses(&self.detail)),
            "leak" => {
                let (bytes, blocks) =
                    self.detail.split(' ').filter_map(|it| it.parse().ok()).collect_tuple()?;
                let (bytes, blocks) = (count(bytes, "byte"), count(blocks, "block"));
                (LEAK, format!("the program never freed {bytes} in {blocks}, allocated"))
            }
            _ => return None,
        };
        Some(format!("{heading}{what}"))
    }
}

fn reason_for_abort(stderr: &[u8]) -> &'static str {
    let end = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(1000)..]);
    let says = |signs: &[&str]| signs.iter().any(|sign| end.contains(sign));
    if says(&["terminate called after throwing"]) {
        "the program threw an exception that nothing caught"
    } else if says(&["Assertion "]) {
        "an assertion failed"
    } else if says(&[
        "free(): ",
        "malloc(): ",
        "realloc(): ",
        "double free",
        "munmap_chunk",
        "corrupted",
    ]) {
        "the program freed memory twice, or had written outside a block, which showed"
    } else if says(&["stack smashing", "buffer overflow"]) {
        "the program wrote beyond an array, which showed"
    } else {
        "the program aborted"
    }
}

fn misuse(kind: &str) -> &'static str {
    match kind {
        "heap-buffer-overflow" => "went outside a block that it had allocated",
        "global-buffer-overflow" => "went outside a global array",
        "heap-use-after-free" => "used memory that it had freed",
        "stack-use-after-return" | "stack-use-after-scope" => "used a local variable that was gone",
        "double-free" => "freed a block twice",
        "bad-free" => "freed what it had not allocated",
        "alloc-dealloc-mismatch" | "new-delete-type-mismatch" => {
            "released a block in a way that does not match its allocation"
        }
        _ if kind.contains("stack-buffer") => "went outside a local array",
        _ => "misused memory",
    }
}

/// They may be others on the next run.
fn without_addresses(message: &str) -> String {
    let plain = |word| if str::starts_with(word, "0x") { "0x…" } else { word };
    message.split(' ').map(plain).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_leave_what_the_program_wrote_as_it_was() {
        let mut stderr =
            b"a\x01grader started\nb\x01grader null 1f zz\x01grader leak 2\t8 1\nc\n\x01grader"
                .to_vec();
        let incidents = Incident::extract(&mut stderr);
        assert_eq!(stderr, b"abc\n\x01grader");
        let read =
            incidents.iter().map(|it| (&*it.kind, &it.frames[..], &*it.detail)).collect_vec();
        assert_eq!(read, [("started", &[][..], ""), ("null", &[0x1f], ""), ("leak", &[2], "8 1")]);
    }
}
