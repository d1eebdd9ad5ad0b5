//! Which built programs use nothing but their standard streams, and so may be forked for each test.

use super::formats;
use crate::lang::forking;

/// What leaves nothing behind, and cannot tell a file from a pipe. Our own part needs `syscall`.
const HARMLESS: &str = "stdin stdout stderr printf fprintf vprintf vfprintf sprintf snprintf \
    vsprintf vsnprintf puts fputs putchar putc fputc fwrite fflush perror scanf fscanf sscanf getchar \
    getc fgetc fgets gets getline getdelim ungetc fread feof ferror setbuf setvbuf malloc calloc \
    realloc free exit abort atexit qsort bsearch rand srand time clock abs labs llabs atoi atol atoll \
    atof tolower toupper sqrt sqrtf pow powf exp log log2 log10 sin cos tan sincos atan atan2 asin \
    acos hypot floor ceil round trunc fabs fmod fmax fmin syscall errno_location assert_fail \
    stack_chk_fail libc_start_main libc_single_threaded gmon_start gxx_personality_v0";
const HARMLESS_FAMILIES: [&str; 8] =
    ["str", "stp", "mem", "is", "ctype_", "cxa_", "ITM_", "Unwind_"];
/// In the names of the rest of C++'s library.
const NOTICING: [&str; 6] =
    ["fstream", "filebuf", "basic_file", "filesystem", "thread", "in_avail"];

pub fn can_fork(program: &[u8]) -> bool {
    let is_harmless = |symbol: &&str| {
        let name = symbol.trim_matches('_').trim_end_matches("_chk");
        let name = name.trim_start_matches("isoc99_").trim_start_matches("isoc23_");
        match symbol.starts_with("_Z") {
            true => !NOTICING.iter().any(|it| symbol.contains(it)),
            false => {
                HARMLESS.split_whitespace().any(|it| it == name)
                    || (name != "isatty" && HARMLESS_FAMILIES.iter().any(|it| name.starts_with(it)))
            }
        }
    };
    let imports = formats::imports(program).unwrap_or_default();
    imports.contains(&"syscall")
        && imports.iter().all(is_harmless)
        && forking::is_linked_into(program)
}
