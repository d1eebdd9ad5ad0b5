//! Provided code, libraries, and the other shapes of a problem.

use std::process::Command;

use super::{ADD, ADD_HEADER, WRONG_ADD, course, including, program, right};
use crate::common::{Project, Ran, assert_class};

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn a_hidden_driver_calls_the_students_functions_and_is_never_quoted() {
    let project = course("provided = [\"add.h\", { path = \"sum.c\", hidden = true }]\n");
    let check = "assert(add(a, 0) != 40 /* SECRET */ + 2 * !\"SECRET\");";
    project.write("sum.c", program("#include <assert.h>\n#include \"add.h\"", check, "add(a, b)"));
    project.write("add.h", ADD_HEADER);
    let own = |text: &str| format!("#include \"add.h\"\n{text}");
    #[rustfmt::skip]
    assert_class(&project, &[
        ("right", &[("lab/any.c", &own(&format!("/* No asm to embed. */ {ADD}")))], "1", ""),
        ("own-main", &[("add.c", &own(&format!("{ADD}void main() {{ add(1, 1); }}")))], "1", "was not run"),
        ("own-driver", &[("add.c", ADD), ("main.c", &including("\"add.h\"")), ("add.h", "#error mine")], "1", ""),
        ("wrong", &[("add.c", WRONG_ADD)], "0", "wrong-output"),
        ("asserts", &[("add.c", "int add(int a, int b) { return 40; }")], "0", "Assertion failed|!SECRET"),
        ("misnamed", &[("add.c", &ADD.replace("add", "plus"))], "compile-error", "needs `add`|!SECRET"),
        ("mistyped", &[("add.c", &own("long add(int a) { return a; }"))], "compile-error", "conflicting types"),
        ("includes-it", &[("add.c", &format!("#include \"sum.c\"\n{ADD}"))], "needs-attention", "!SECRET"),
        ("embeds-it", &[("add.c", &format!("__asm__(\".incbin \\\"sum.c\\\"\");\n{ADD}"))], "needs-attention", "!SECRET"),
        ("nothing", &[("notes.txt", "sorry")], "missing", "add.c"),
    ]);
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn a_driver_may_include_the_students_header() {
    let project = course("provided = [{ path = \"sum.cpp\", hidden = true }]\n");
    project.write("sum.cpp", program("#include \"pair.h\"", "", "Pair{a, b}.sum(/* SECRET */)"));
    let pair = "struct Pair { int a, b; int sum() { return a + b; } };\n";
    #[rustfmt::skip]
    assert_class(&project, &[
        ("right", &[("include/Pair.h", pair)], "1", ""),
        ("misfit", &[("pair.h", &pair.replace("sum", "total"))], "compile-error", "where it uses `sum`|!SECRET"),
        ("unclosed", &[("pair.h", &pair.replace("};", ""))], "compile-error", "braces in pair.h|!SECRET"),
        ("broken", &[("pair.h", &pair.replace("b; }", "c; }"))], "compile-error", "pair.h:1|!SECRET"),
    ]);
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn a_mistake_in_the_driver_withholds_the_mark() {
    let project = course("provided = [\"sum.c\"]\n");
    project.write("sum.c", program(ADD_HEADER, "c = 1;", "add(a, b)"));
    assert_class(&project, &[("right", &[("add.c", ADD)], "needs-attention", "`provided`")]);
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn libraries_hold_headers_sources_and_built_code() {
    let project = course("libraries = [\"lib\"]\n");
    project.write("lib/include/add.h", "int add(int, int), one(void), two(void);\n");
    project.write("lib/src/add.c", ADD);
    project
        .write("one.c", "int one(void) { return 1; }")
        .write("two.c", "int two(void) { return 2; }");
    let script = "gcc -c one.c && ar rcs lib/libone.a one.o && \
                  gcc -shared -fPIC two.c -Wl,-soname,libtwo.so.1 -o lib/libtwo.so";
    Ran::of(Command::new("sh").args(["-c", script]).current_dir(project.root())).exits(0);
    #[rustfmt::skip]
    assert_class(&project, &[
        ("built", &[("sum.c", &program("#include <add.h>", "", "add(one(), two())"))], "1", ""),
        ("copies", &[("sum.c", &including("\"lib/add.h\"")), ("lib/add.h", "#error"), ("add.c", WRONG_ADD)], "1", ""),
    ]);
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn prompts_arguments_and_files_work() {
    let project = Project::empty();
    project.write("grader.toml", "[problems.p]\nsuite = \"suite\"\necho_input = true\n");
    project.write("suite/a.in", "1\n").write("suite/a.out", "Number? 1\nDone\n");
    project.write("suite/a.args", "data.txt").write("suite/a.files/data.txt", "2");
    project.write("suite/a.outputs/sum.txt", "3");
    let source = "#include <stdio.h>\nint main(int n, char **argv) { int a, b; printf(\"Number? \");\n\
                  scanf(\"%d\", &a); fscanf(fopen(argv[1], \"r\"), \"%d\", &b);\n\
                  fprintf(fopen(\"sum.txt\", \"w\"), \"%d\", a + b); puts(\"Done\"); }";
    assert_class(&project, &[("right", &[("main.c", source)], "1", "")]);
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn the_instructors_tools_may_be_in_c_and_are_free_of_the_students_rules() {
    let project = course(
        "reference = \"tools/sum.c\"\nchecker = \"tools/check\"\ngenerator = \"tools/generate.c\"\n\
         validator = \"tools/validate.c\"\n[languages.c]\nflags = [\"-Wall\", \"-Werror\"]\n",
    );
    let checker = "#include \"reading.h\"\nint main(int, char **words) {\n\
                   return read(fopen(words[2], \"r\")) == read(stdin) ? 42 : 43; }";
    let reading = "#include <cstdio>\nint read(FILE *from) { int n = 0; fscanf(from, \"%d\", &n); return n; }";
    project.write("tools/check/check.cpp", checker).write("tools/check/reading.h", reading);
    project.write(
        "tools/generate.c",
        "main(int n, char **words) { printf(\"7 %d\\n\", atoi(words[2])); }",
    );
    project.write("tools/validate.c", "main() { return 42; }").write("tools/sum.c", right());
    project.write("work/sum.c", program("", "", "a == 7 ? 0 : a + b"));
    project.run(&["check", "work"]).exits(0);
    project.run(&["hunt", "work", "--problem", "sum"]).exits(1).says("Input: 7 ");
}
