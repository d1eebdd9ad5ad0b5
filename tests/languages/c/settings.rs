//! The course's compiler, flags and Makefiles.

use super::{ADD, ADD_HEADER, course, including, program, right};
use crate::common::assert_class;

#[test]
fn a_mistake_in_the_settings_is_shown_at_its_line() {
    for (line, words) in [
        ("flags = [\"-Wall -Wextra\"]", "quote each flag apart"),
        ("flags = [\"-fsanitize=address\"]", "set `sanitize`"),
        ("flags = [\"-c\"]", "take out `-c`"),
        ("link = [\"-L/\"]", "would show students the course"),
        ("standard = \"c++17\"", "no standard of C"),
    ] {
        let project = course(&format!("[languages.c]\n{line}\n"));
        project
            .write("work/sum.c", right())
            .run(&["check", "work"])
            .exits(2)
            .says(words)
            .says(line);
    }
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn what_the_compiler_refuses_of_the_settings_is_no_students_mistake() {
    for (line, words) in [
        ("flags = [\"-Wnothing\"]", "-Wnothing"),
        ("standard = \"c98\"", "c98"),
        ("link = [\"absent\"]", "-labsent"),
        ("compiler = \"gcc-0\"", "there is no `gcc-0`"),
    ] {
        let project = course(&format!("[languages.c]\n{line}\n"));
        assert_class(&project, &[("right", &[("sum.c", &right())], "grader-fault", words)]);
    }
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn the_standard_and_optimisation_are_pinned() {
    let pinned = |test: &str| program(&format!("#if !({test})\n#error\n#endif"), "", "a + b");
    #[rustfmt::skip]
    assert_class(&course(""), &[
        ("c", &[("sum.c", &pinned("__STDC_VERSION__ == 201710L && __OPTIMIZE__"))], "1", ""),
        ("cpp", &[("sum.cpp", &pinned("__cplusplus == 201703L && __OPTIMIZE__"))], "1", ""),
    ]);
    let source = pinned("__STDC_VERSION__ == 199901L && !__OPTIMIZE__ && LAB == 3");
    let project = course("[languages.c]\nstandard = \"c99\"\nflags = [\"-DLAB=3\", \"-static\"]\n");
    assert_class(&project, &[("c", &[("sum.c", &source)], "1", "")]);
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn the_summary_counts_those_who_fail_only_on_warnings() {
    let project = course(
        "[languages.c]\nflags = [\"-Wall\", \"-Werror\", \"-ansi\", \"-pedantic-errors\"]\n",
    );
    project.write("class/clean/sum.c", right());
    project.write("class/unused/sum.c", program("", "int c;", "a + b"));
    project.write("class/mixed/sum.c", program("", "int c = a;", "c + b"));
    project.write("class/broken/sum.c", program("", "c;", "a + b"));
    project.run(&["grade", "class"]).exits(0).says("2 students fail sum only on warnings");
}

#[test]
#[ignore = "needs GCC and make; run by .ci/steps/45-languages.sh"]
fn a_makefile_builds_the_program_if_the_course_says_so() {
    let project = course(
        "[languages.c]\nmake = true\nflags = [\"-DCOURSE=0\", \"-Werror=unused-variable\"]\n",
    );
    let (header, add) = (("add.h", ADD_HEADER), ("add.c", ADD));
    let main = &program("#include \"add.h\"", "", "add(a, b) + OWN + COURSE");
    let objects = "CFLAGS = -DOWN=0\r\nlab: sum.o add.o\r\n\t$(CC) -o $@ $^\r\n";
    let several =
        "all: demo run\ndemo:\n\tgcc demo.c -o demo\nrun:\n\tgcc -DOWN=0 sum.c add.c -o run\n";
    let later = "demo:\n\tgcc demo.c -o demo\nsum:\n\tgcc -fsanitize=address sum.c add.c -o sum\n";
    let (demo, plain) = (("demo.c", "int main(void) { return 1; }"), &including("\"add.h\""));
    #[rustfmt::skip]
    assert_class(&project, &[
        ("objects", &[("sum.c", main), header, add, ("Makefile", objects), ("lab", "\x7FELF"), ("add.o", "\x7FELF")], "1", ""),
        ("several", &[("sum.c", main), header, add, demo, ("makefile", several)], "1", ""),
        ("later", &[("sum.c", plain), header, add, demo, ("Makefile", later)], "1", ""),
        ("crashes", &[("src/sum.c", &program("", "abort();", "0")), ("Makefile", "a:\n\tcc src/sum.c\n")], "0", "aborted at src/sum.c:6"),
        ("from-home", &[("sum.c", plain), ("Add.h", ADD), ("Makefile", "a:\n\t/opt/bin/gcc-99 sum.c -o bin/a\n")], "1", ""),
        ("silenced", &[("sum.c", &program("", "int idle;", "a + b")), ("Makefile", "a:\n\tcc -w sum.c\n")], "compile-error", "idle"),
        ("fails", &[("sum.c", main), ("Makefile", "all:\n    spaces\n")], "compile-error", "missing separator"),
        ("idle", &[("sum.c", main), ("Makefile", "all:\nsum:\n\ttrue\n")], "needs-attention", "did not make"),
        ("none", &[("sum.c", &right())], "1", ""),
    ]);
}
