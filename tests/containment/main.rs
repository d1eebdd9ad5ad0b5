//! Misbehaving programs and failing machines, through the real binary.
//!
//! Plain `cargo test` uses the best tier there is, as whoever runs it. The matrix of tiers and
//! users needs root, and is run by `.ci/steps/30-containment.sh`.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;

mod c;
mod compiling;
mod console;
mod data;
mod escapes;
mod faults;
mod limits;
mod python;
mod rig;
mod series;
mod suite;
mod tiers;
mod ulimits;

use rig::{Rig, User};

#[test]
#[ignore = "slow; run by .ci/steps/30-containment.sh"]
fn rust_programs_are_held_to_their_limits() {
    limits::in_rust(&Rig::plain());
}

#[test]
fn programs_reach_nothing_outside() {
    escapes::are_denied(&Rig::plain());
}

#[test]
fn nothing_survives_an_interrupt_or_a_kill() {
    faults::stopping(&Rig::plain());
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/30-containment.sh"]
fn an_endless_header_is_stopped() {
    c::an_endless_header_is_stopped(&Rig::plain());
}

macro_rules! matrix {
    ($($name:ident: $tier:literal, $user:ident, [$($test:ident: $check:path),*];)*) => {$(
        mod $name {
            use super::*;
            $(
                #[test]
                #[ignore = "needs root; part of the containment step in CI"]
                fn $test() {
                    $check(&Rig::new($tier, User::$user));
                }
            )*
        }
    )*};
}

macro_rules! sandboxes {
    ($($name:ident: $tier:literal, $user:ident;)*) => {
        matrix! {$($name: $tier, $user, [
            rust_limits: limits::in_rust,
            java_limits: limits::in_java,
            c_limits: c::programs_are_held_to_their_limits,
            c_builds: c::builds_are_contained,
            runs_start_afresh: series::runs_start_afresh,
            echo: console::lines_are_echoed_where_they_are_read,
            long_echo: console::a_long_dialogue_costs_the_program_little,
            data_files: data::copies_are_clean,
            data_files_in_java: data::copies_are_clean_in_new_sandboxes,
            output_files: limits::on_output_files,
            escapes_are_denied: escapes::are_denied,
            compilers_are_contained: compiling::is_contained,
            secrets_beneath_a_toolchain: compiling::hides_secrets_beneath_the_toolchain,
            stopping: faults::stopping
        ];)*}
    };
}

matrix! {
    python_full_as_root: "full", Root, [
        limits: python::is_held_to_its_limits,
        escapes_are_denied: python::reaches_nothing_outside
    ];
    python_full_as_user: "full", Ordinary, [escapes_are_denied: python::reaches_nothing_outside];
    python_restricted_as_root: "restricted", ContainerRoot, [
        escapes_are_denied: python::reaches_nothing_outside
    ];
    python_restricted_as_user: "restricted", Ordinary, [
        limits: python::is_held_to_its_limits,
        escapes_are_denied: python::reaches_nothing_outside
    ];
    python_limits_only_as_user: "limits-only", Ordinary, [
        escapes_succeed: python::reaches_all_with_no_sandbox
    ];
}

// Each spins for a compiler's whole limit, so each tier and each user is tried once.
matrix! {
    compiling_full_as_root: "full", Root, [is_limited: compiling::is_limited];
    compiling_restricted_as_user: "restricted", Ordinary, [is_limited: compiling::is_limited];
}

sandboxes! {
    full_as_root: "full", Root;
    full_as_user: "full", Ordinary;
    restricted_as_root: "restricted", ContainerRoot;
    restricted_as_user: "restricted", Ordinary;
}

matrix! {
    limits_only_as_user: "limits-only", Ordinary, [
        rust_limits: limits::in_rust,
        java_limits: limits::in_java,
        escapes_succeed: escapes::succeed,
        echo: console::lines_are_echoed_where_they_are_read,
        echo_without_seccomp: console::no_seccomp_withholds_the_mark,
        data_files: data::copies_are_clean,
        c_limits: c::programs_are_held_to_their_limits,
        c_builds_can_snoop: c::builds_can_snoop,
        compilers_can_snoop: compiling::can_snoop,
        stopping: faults::stopping,
        unwritable_results: faults::read_only_results
    ];
    limits_only_as_root: "limits-only", ContainerRoot, [
        escapes_succeed: escapes::succeed,
        echo: console::lines_are_echoed_where_they_are_read,
        data_files: data::copies_are_clean,
        modes_keep_programs_out: escapes::are_stopped_by_modes,
        stopping: faults::stopping
    ];
}
