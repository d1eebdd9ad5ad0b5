//! The little that we read of compiled files.

const ELF: &[u8] = b"\x7FELF";
const MACH_O: &[u8] = b"\xCF\xFA\xED\xFE";
const ARCHIVE: &[u8] = b"!<arch>\n";

/// Static or shared.
pub fn is_native_library(bytes: &[u8]) -> bool {
    [ELF, MACH_O, ARCHIVE].iter().any(|magic| bytes.starts_with(magic))
}

/// Anything that a compiler or a linker makes, precompiled headers too.
pub fn is_compiled(bytes: &[u8]) -> bool {
    is_native_library(bytes)
        || [b"gpch", b"CPCH", b"MZ\x90\0"].iter().any(|magic| bytes.starts_with(*magic))
}

/// Neither an object nor a library.
pub fn is_a_program(bytes: &[u8]) -> bool {
    const INTERPRETER: u64 = 3;
    const EXECUTABLE: Option<u64> = Some(2);
    match bytes.starts_with(ELF) {
        true => number(bytes, 16, 2) == EXECUTABLE || segments(bytes).any(|it| it.0 == INTERPRETER),
        false => bytes.starts_with(MACH_O) && number(bytes, 12, 4) == EXECUTABLE,
    }
}

/// How much memory a program has before it starts.
pub fn static_bytes(program: &[u8]) -> u64 {
    const LOADED: u64 = 1;
    segments(program).filter(|it| it.0 == LOADED).fold(0, |sum, it| sum.saturating_add(it.1))
}

/// The symbols that a 64-bit program takes from shared libraries.
pub fn imports(elf: &[u8]) -> Option<Vec<&str>> {
    const DYNAMIC_SYMBOLS: Option<u64> = Some(11);
    let part = |start: u64, length: u64| {
        elf.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
    };
    let table = part(number(elf, 40, 8)?, 64 * number(elf, 60, 2)?)?;
    let contents = |section: &[u8]| part(number(section, 24, 8)?, number(section, 32, 8)?);
    let mut sections = table.chunks(64).filter(|_| elf.starts_with(ELF) && elf[4] == 2);
    let symbols = sections.find(|section| number(section, 4, 4) == DYNAMIC_SYMBOLS)?;
    let names = contents(table.chunks(64).nth(number(symbols, 40, 4)? as usize)?)?;
    let undefined = contents(symbols)?.chunks(24).skip(1).filter(|it| number(it, 6, 2) == Some(0));
    let name = |symbol| {
        let rest = names.get(number(symbol, 0, 4)? as usize..)?;
        std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()
    };
    undefined.map(name).collect()
}

/// Each one's kind and size in memory.
fn segments(elf: &[u8]) -> impl Iterator<Item = (u64, u64)> {
    let is_wide = elf.get(4) == Some(&2);
    let (table, count, entry, size, width) =
        if is_wide { (32, 56, 56, 40, 8) } else { (28, 44, 32, 20, 4) };
    let count = number(elf, count, 2).filter(|_| elf.starts_with(ELF)).unwrap_or(0);
    (0..count).map_while(move |index| {
        let start = number(elf, table, width)?.checked_add(index * entry)?;
        let segment = elf.get(usize::try_from(start).ok()?..)?;
        Some((number(segment, 0, 4)?, number(segment, size, width)?))
    })
}

fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    Some(bytes.get(at..at + width)?.iter().rfold(0, |sum, byte| sum << 8 | u64::from(*byte)))
}
