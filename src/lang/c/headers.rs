//! The headers that come with a compiler.

use crate::prelude::*;

/// Each with `.h`, or in C++ with `c` before it.
const OF_C: &str = "assert complex ctype errno fenv float inttypes iso646 limits locale math \
    setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string \
    tgmath threads time uchar wchar wctype";

/// Each with `.h`.
const OF_UNIX: &str = "alloca dirent fcntl getopt libgen malloc memory poll pthread regex sched \
    search semaphore strings termios unistd bits/stdc++";

const OF_CPP: &str = "algorithm any array atomic bit bitset charconv chrono compare complex \
    concepts condition_variable deque exception filesystem forward_list fstream functional future \
    initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory \
    mutex new numbers numeric optional ostream queue random ranges ratio regex set shared_mutex \
    span sstream stack stdexcept streambuf string string_view system_error thread tuple \
    type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector";

/// Real headers that are a letter or two from a standard one.
const NO_SLIPS: &str = "conio.h dos.h io.h dir.h mem.h direct.h print mpi.h gmp.h tchar.h \
    stdbit.h stdckdint.h mdspan format curses.h stdafx.h";

fn all() -> impl Iterator<Item = String> {
    let with_ending = OF_C.split(' ').chain(OF_UNIX.split(' ')).map(|it| format!("{it}.h"));
    let wrapped = OF_C.split(' ').map(|it| format!("c{it}"));
    with_ending.chain(wrapped).chain(OF_CPP.split(' ').map(String::from))
}

pub fn is_standard(name: &str) -> bool {
    name.starts_with("sys/") || all().contains(name)
}

/// The standard header that `name` is on a system which ignores case and takes backslashes.
pub fn respelt(name: &str) -> Option<String> {
    Some(name.to_lowercase().replace('\\', "/")).filter(|it| it != name && is_standard(it))
}

/// Whether `name`, which is not there, was meant to be a standard header or one of `others`.
pub fn is_a_slip<'a>(name: &str, is_quoted: bool, others: impl Iterator<Item = &'a str>) -> bool {
    let stem = |name: &str| name.trim().split('.').next().unwrap_or_default().to_lowercase();
    let is_near = |known: &str| {
        let (known, name) = (stem(known), stem(name));
        strsim::osa_distance(&known, &name) <= [0, 0, 0, 0, 1, 1, 2][name.len().min(6)]
    };
    // A course's own `list.h` or `stack.h` is no slip for C++'s.
    let may_be_meant = |known: &String| !is_quoted || known.starts_with("std");
    !NO_SLIPS.split(' ').contains(name)
        && (all().contains(name)
            || all().filter(may_be_meant).any(|known| is_near(&known))
            || others.into_iter().any(is_near))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_a_header_that_we_lack() {
        let is_slip = |name, is_quoted| is_a_slip(name, is_quoted, ["list.h"].into_iter());
        for name in ["studio.h", "stdio", "iostream.h", "stdlb.h", "maths.h", "vectors", "iostream"]
        {
            assert!(is_slip(name, false), "{name}");
        }
        for name in ["conio.h", "windows.h", "gmp.h", "cs50.h", "SDL2/SDL.h", "ncurses.h", "omp.h"]
        {
            assert!(!is_slip(name, false), "{name}");
        }
        assert!(is_slip("lsit.h", true) && is_slip("studio.h", true) && !is_slip("stack.h", true));
    }
}
