//! `sanitize`, as part of the verdict and as a note.

use super::{course, program};
use crate::common::assert_class;

/// It loses nothing: each block is freed, still reachable, or the C library's own.
const TIDY: &str = "static char **volatile kept; kept = malloc(8); *kept = (char *)malloc(9) + 4; \
    static __thread void *volatile own; own = malloc(1); fopen(\"/dev/null\", \"r\"); \
    static void *many[5000]; for (int i = 0; i < 5000; i++) many[i] = malloc(i); \
    for (int i = 0; i < 5000; i++) free(many[i * 7 % 5000]), many[i * 7 % 5000] = 0; \
    pthread_t t; pthread_create(&t, 0, idle, 0); pthread_join(t, 0);";
const IDLE: &str = "#include <pthread.h>\nint stat[9];\nvoid *idle(void *it) { return it; }";

#[test]
#[ignore = "needs GCC, and Clang with its sanitizers; run by .ci/steps/45-languages.sh"]
fn leaks_and_luck_show_at_the_students_line() {
    let doing = |statements| program("", statements, "a + b");
    for (compiler, mode, passed) in [("gcc", "verdict", "0"), ("clang", "note", "1")] {
        let settings = format!("compiler = \"{compiler}\"\nsanitize = \"{mode}\"\n");
        let project = course(&format!("[languages.c]\n{settings}[languages.cpp]\n{settings}"));
        #[rustfmt::skip]
        assert_class(&project, &[
            ("tidy", &[("sum.c", &program(IDLE, TIDY, "a + b"))], "1", "!\"kind\""),
            ("exits", &[("sum.c", &doing("char *p = malloc(1); puts(\"3\"); exit(!p);"))], "1", "!\"kind\""),
            ("leaks", &[("sum.c", &doing("void **p = malloc(16); *p = malloc(8); *(void **)*p = p;"))], passed, "never freed 24 bytes in 2 blocks, allocated at sum.c:6"),
            ("overruns", &[("sum.c", &doing("int *p = malloc(4);\nmemset(p, 0, 4 + a); free(p);").replace("stdlib.h>\n", "stdlib.h>\n#include <string.h>"))], passed, "outside a block|at sum.c:7|It was allocated at sum.c:6"),
            ("getline", &[("sum.c", &doing("char *line = 0; size_t size; getline(&line, &size, stdin);"))], passed, "allocated at sum.c:6"),
            ("overflows", &[("sum.c", &doing("int c = 2147483647; c += a;"))], passed, "undefined-behaviour|2147483647 + 1|at sum.c:6"),
            ("deleted", &[("sum.cpp", &doing("int *p = new int; delete p;\nvolatile int c = *p;"))], passed, "had freed|at sum.cpp:7|It was freed at sum.cpp:6"),
        ]);
    }
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn a_slow_sanitized_run_costs_no_mark() {
    let project = course("time_limit = 0.05\n[languages.c]\nsanitize = \"verdict\"\n");
    let slow = program("", "\n#ifdef __SANITIZE_ADDRESS__\nfor (;;);\n#endif\n", "a + b");
    assert_class(&project, &[("slow", &[("sum.c", &slow)], "1", "not checked to its end")]);
}
