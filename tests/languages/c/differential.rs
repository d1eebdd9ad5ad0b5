//! Our shortcuts against the plain compiler, on programs written to tell them apart.

use std::process::Command;

use super::course;
use crate::common::{Ran, student};

const MAIN: &str = "int main() { std::printf(\"%d\\n\", answer()); }\n";
const LEAD: &str = "#include <cstdio>\n#include <cassert>\n";
const RIGHT: &str = "int answer() { return 3; }\n";

/// They come after enough others that begin with [`LEAD`] for that to be precompiled.
fn programs() -> Vec<(&'static str, String)> {
    let asserts = "int answer() { assert(false); return 3; }\n";
    let programs = [
        ("served", format!("/* Mine. */\n{LEAD}{RIGHT}")),
        ("more", format!("{LEAD}#include <cstdlib>\nint answer() {{ return std::abs(-3); }}\n")),
        ("forgets", format!("{LEAD}int answer() {{ return std::abs(-3); }}\n")),
        ("fewer", "#include <cstdio>\nint answer() { assert(true); return 3; }\n".into()),
        ("own-name", "#include <cstdio>\nint assert(int n) { return n; }\nint answer() { return assert(3); }\n".into()),
        ("macro-before", format!("#define NDEBUG\n{LEAD}{asserts}")),
        ("macro-after", format!("{LEAD}#define NDEBUG\n{asserts}")),
        ("continued", format!("// \\\n{LEAD}{RIGHT}")),
        ("commented", format!("/*\n{LEAD}*/\n{RIGHT}")),
        ("skipped", format!("#if 0\n{LEAD}#endif\n{RIGHT}")),
        ("unlinked", format!("{LEAD}int answer();\n")),
        ("warns", format!("{LEAD}int answer() {{ int unused; return 3; }}\n")),
        ("lines", format!("{LEAD}int answer() {{ return __LINE__ + __COUNTER__ + __INCLUDE_LEVEL__; }}\n")),
        ("library-names", format!("{LEAD}extern \"C\" {{ int write = 1, raise = 2; }}\nint answer() {{ return write + raise; }}\n")),
    ];
    programs.into_iter().map(|(name, source)| (name, source + MAIN)).collect()
}

#[test]
#[ignore = "needs GCC and Clang; run by .ci/steps/45-languages.sh"]
fn every_verdict_is_the_plain_compilers() {
    for compiler in ["g++", "clang++"] {
        let project = course(&format!(
            "[languages.cpp]\ncompiler = \"{compiler}\"\nflags = [\"-Wunused-variable\", \"-Werror\"]\n"
        ));
        for number in 0..3 {
            project.write(
                &format!("class/a{number}/sum.cpp"),
                format!("{LEAD}{RIGHT}{MAIN}// {number}"),
            );
        }
        for (name, source) in programs() {
            project.write(&format!("class/{name}/sum.cpp"), source);
        }
        let results = project.run(&["grade", "class", "--json", "--jobs", "1"]).exits(0).json();
        assert!(
            results["stats"]["cpp"]["precompiled_uses"].as_u64() >= Some(7),
            "{}",
            results["stats"]
        );
        for (name, _) in programs() {
            let folder = project.path(&format!("class/{name}"));
            let flags = ["-std=gnu++17", "-Wunused-variable", "-Werror", "sum.cpp"];
            let built = Ran::of(Command::new(compiler).args(flags).current_dir(&folder));
            let plain = (built.code == Some(0))
                .then(|| Ran::of(&mut Command::new(folder.join("a.out"))).stdout == "3\n");
            let problem = &student(&results, name)["problems"][0];
            let ours = (problem["status"] != "compile-error").then(|| problem["passed"] == 1);
            assert_eq!(ours, plain, "{compiler}, {name}: {problem:#}");
            assert!(!problem.to_string().contains("leading.h"), "{problem:#}");
        }
    }
}
