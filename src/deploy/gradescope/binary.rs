//! The grader that goes into the zip, and whether Gradescope's Ubuntu could start it.

use std::fs;

use crate::prelude::*;

/// The minor version of glibc in Ubuntu 22.04.
const GLIBC_THERE: u32 = 35;
const MACHINE_AT: usize = 18;
const X86_64: [u8; 2] = [62, 0];
const FIX: &str = "name the x86_64-unknown-linux-musl build of grader with --binary";

pub struct LinuxBinary(Vec<u8>);

impl LinuxBinary {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).map_err(in_file(path))?;
        if !bytes.starts_with(b"\x7fELF") {
            let cause = format!("it is not a Linux program, so Gradescope cannot run it; {FIX}");
            return Err(Error::in_file(path, cause));
        }
        Ok(Self(bytes))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn concern(&self) -> Option<String> {
        if self.0.get(MACHINE_AT..MACHINE_AT + 2) != Some(&X86_64) {
            return Some(format!("the binary is not for x86-64 processors; {FIX}"));
        }
        let minor = self.newest_glibc().filter(|minor| *minor > GLIBC_THERE)?;
        Some(format!(
            "the binary needs glibc 2.{minor}, and Ubuntu 22.04 has 2.{GLIBC_THERE}; {FIX}"
        ))
    }

    /// The versions that a program needs are named in its string table, each between two zeros.
    fn newest_glibc(&self) -> Option<u32> {
        const START: &[u8] = b"\0GLIBC_2.";
        let minor = |at: usize| {
            let digits =
                self.0[at + START.len()..].split(|byte| matches!(byte, 0 | b'.')).next()?;
            str::from_utf8(digits).ok()?.parse().ok()
        };
        memchr::memmem::find_iter(&self.0, START).filter_map(minor).max()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn binary(machine: u8, strings: &str) -> LinuxBinary {
        LinuxBinary([&[0; MACHINE_AT][..], &[machine, 0], strings.as_bytes()].concat())
    }

    #[test]
    fn a_newer_glibc_or_another_processor_is_a_concern() {
        assert_eq!(binary(62, "static").concern(), None);
        assert_eq!(binary(62, "\0GLIBC_2.2.5\0GLIBC_2.35\0").concern(), None);
        assert!(binary(62, "\0GLIBC_2.39\0GLIBC_2.4\0").concern().unwrap().contains("glibc 2.39"));
        assert!(binary(183, "").concern().unwrap().contains("x86-64"));
    }
}
