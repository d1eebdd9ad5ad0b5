//! A crash names the student's line.

use super::{course, program};
use crate::common::assert_class;

#[test]
#[ignore = "needs GCC and Clang; run by .ci/steps/45-languages.sh"]
fn a_crash_names_the_students_line_with_either_compiler() {
    let doing = |statements| program("#include <assert.h>", statements, "a + b");
    let recursion = "int deep(int n) { return n ? deep(n + 1) ^ deep(n + 2) : 0; }";
    let helper = "#include <string.h>\nint length(char *text) {\n    return strlen(text);\n}\n";
    for compiler in ["gcc", "clang"] {
        let settings = format!("compiler = \"{compiler}\"\n");
        let project = course(&format!("[languages.c]\n{settings}[languages.cpp]\n{settings}"));
        #[rustfmt::skip]
        assert_class(&project, &[
            ("null", &[("sum.c", &doing("int *volatile p = 0; *p = a;"))], "0", "crashed|null pointer at sum.c:6, `int *volatile"),
            ("scanf", &[("my sum.c", &doing("sscanf(\"1\", \"%d\", a);"))], "0", "at my sum.c:6"),
            ("helper", &[("sum.c", &program("int length(char *);", "", "length(0)")), ("lib/text.c", helper)], "0", "pointer at lib/text.c:3|at sum.c:7, in main"),
            ("divides", &[("sum.c", &doing("b /= a - 1;"))], "0", "by zero|at sum.c:6"),
            ("asserts", &[("sum.c", &doing("assert(a == b);"))], "0", "assertion failed at sum.c:6|!scratch"),
            ("frees-twice", &[("sum.c", &doing("char *volatile p = malloc(1); free(p); free(p);"))], "0", "freed memory twice|at sum.c:6"),
            ("recurses", &[("sum.c", &program(recursion, "", "deep(a)"))], "0", "crashed|stack-overflow|at sum.c:3"),
            ("refused", &[("sum.c", &doing("char *volatile p = malloc(1L << 40); if (!p) return 1;"))], "0", "memory-limit|at sum.c:6"),
            ("throws", &[("sum.cpp", &doing("throw a;"))], "0", "nothing caught at sum.cpp:6"),
        ]);
    }
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn a_run_is_the_same_every_time() {
    let project = course("");
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **words) {\n\
                  printf(\"%s %s %p %p\", words[0], __TIME__, (void *)&n, malloc(1)); }";
    let results = assert_class(&project, &[("a", &[("sum.c", source)], "0", "./program")]);
    let again = project.run(&["grade", "class", "--json", "--no-cache"]).json();
    let case = "/students/0/problems/0/cases/0/difference";
    assert!(results.pointer(case).is_some_and(|it| it.to_string().contains("0x")), "{results:#}");
    assert_eq!(results.pointer(case), again.pointer(case));
}
