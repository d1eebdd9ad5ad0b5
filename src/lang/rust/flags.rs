//! The options that make every build alike, on any machine and with or without Cargo.

use crate::exec::Ulimit;
use crate::lang::compiling;

const OPTIMISED: &str = "-Copt-level=3";
pub const UNOPTIMISED: &str = "-Copt-level=0";

/// Wrapping on overflow, and small enough to cache.
const PROFILE: [&str; 5] = [
    "-Ccodegen-units=1",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cdebuginfo=0",
    "-Cstrip=symbols",
];

/// With the checks that `cargo test` has.
const TEST_PROFILE: [&str; 5] = [
    "-Ccodegen-units=1",
    "-Cdebug-assertions=on",
    "-Coverflow-checks=on",
    "-Cdebuginfo=0",
    "-Cstrip=symbols",
];

/// The last is for the hook that reports panics.
const TRACING: [&str; 3] = ["-Cdebuginfo=line-tables-only", "-Cstrip=none", "--cfg=traced_tests"];

/// What a build is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuildPurpose {
    Program,
    QuickProgram,
    Tests,
    QuickTests,
    /// Tests whose panic could not be placed without a backtrace.
    TracedTests,
}

impl BuildPurpose {
    pub fn is_quick(self) -> bool {
        matches!(self, Self::QuickProgram | Self::QuickTests)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lints {
    /// Warnings are dropped, and the program's own levels count.
    AsWritten,
    /// No lint stops the build, and each is reported.
    OnlyWarn,
}

/// `host` is a target's name, such as `x86_64-pc-windows-msvc`.
pub fn for_build(host: &str, purpose: BuildPurpose, lints: Lints) -> Vec<String> {
    let lints = match lints {
        Lints::AsWritten => "-Awarnings",
        Lints::OnlyWarn => "--cap-lints=warn",
    };
    let profile = match purpose {
        BuildPurpose::Program => [&[OPTIMISED][..], &PROFILE].concat(),
        BuildPurpose::QuickProgram => [&[UNOPTIMISED][..], &PROFILE].concat(),
        BuildPurpose::Tests => [&[OPTIMISED][..], &TEST_PROFILE].concat(),
        BuildPurpose::QuickTests => TEST_PROFILE.to_vec(),
        BuildPurpose::TracedTests => [&TEST_PROFILE[..], &TRACING].concat(),
    };
    profile.into_iter().chain([lints]).map(String::from).chain(main_stack(host)).collect()
}

/// Windows takes the main thread's stack from the program's file, where others take a limit.
fn main_stack(host: &str) -> Option<String> {
    let bytes = Ulimit::Stack.for_program(&compiling::LIMITS);
    let (_, linker) = host.split_once("-windows-")?;
    Some(match linker {
        "msvc" => format!("-Clink-arg=/STACK:{bytes}"),
        _ => format!("-Clink-arg=-Wl,--stack,{bytes}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(not(target_os = "macos"))]
    fn each_windows_linker_is_told_the_stack_in_its_own_way() {
        for (host, expected) in [
            ("x86_64-pc-windows-msvc", Some("/STACK:268435456")),
            ("aarch64-pc-windows-msvc", Some("/STACK:268435456")),
            ("x86_64-pc-windows-gnu", Some("-Wl,--stack,268435456")),
            ("aarch64-pc-windows-gnullvm", Some("-Wl,--stack,268435456")),
            ("x86_64-unknown-linux-gnu", None),
            ("aarch64-apple-darwin", None),
        ] {
            for lints in [Lints::AsWritten, Lints::OnlyWarn] {
                let flags = for_build(host, BuildPurpose::Program, lints);
                let passed = flags.iter().find_map(|flag| flag.strip_prefix("-Clink-arg="));
                assert_eq!(passed, expected, "{host}");
            }
        }
    }
}
