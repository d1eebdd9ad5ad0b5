//! Finding a program in a messy hand-in, and whose mistake a failed build is.

use super::{ADD, ADD_HEADER, WRONG_ADD, course, including, program, right};
use crate::common::assert_class;

const IN_C: &str = "\"language\":\"c\"";
const IN_CPP: &str = "\"language\":\"cpp\"";

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn a_program_is_found_however_it_was_packed() {
    let (right, main) = (&right(), &including("\"add.h\""));
    let (header, add) = (("add.h", ADD_HEADER), ("add.c", ADD));
    let with_own_main = &format!("{ADD}int main() {{ return 1; }}\n");
    let bare = "main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", a + b); }";
    let by_macro = "#define MAKE(name) int name(int a, int b) { return a + b; }\nMAKE(add)\n";
    let template = "template <class T> T add(T a, T b) { return a + b; }\n";
    let class = "struct A { A(int); int n; static int k; };\nint operator+(A, A);\n";
    let members = "#include \"a.hpp\"\nint A::k;\nA::A(int m) : n{m} {}\nint operator+(A a, A b) { return a.n + b.n; }\n";
    #[rustfmt::skip]
    assert_class(&course(""), &[
        ("folders", &[("lab/src/main.c", main), ("lab/include/add.h", ADD_HEADER), ("lab/src/ops/add.c", ADD)], "1", IN_C),
        ("old-copy", &[("sum.c", main), header, add, ("add_old.c", WRONG_ADD), ("old/add.c", WRONG_ADD), ("junk.c", "x {")], "1", ""),
        ("two-versions", &[("sum.c", main), header, ("a/add.c", ADD), ("b/add.c", WRONG_ADD)], "needs-attention", "a/add.c and b/add.c"),
        ("own-tests", &[("main.c", main), header, add, ("test_add.c", "int main(void) { return 1; }")], "1", ""),
        ("main-in-helper", &[("sum.c", main), header, ("add.c", with_own_main)], "1", "The main in add.c was not run"),
        ("includes-source", &[("sum.c", &including("\"add.c\"")), add], "1", ""),
        ("windows", &[("SUM.C", &format!("\u{feff}{}", including("\"Inc\\Add.H\"\n#include <Math.h>").replace('\n', "\r\n"))), ("inc/add.h", ADD_HEADER), add], "1", IN_C),
        ("copy-marks", &[("main (1).c", main), ("add-1.h", ADD_HEADER), ("add-1.c", ADD)], "1", "add-1.h was used"),
        ("no-type", &[("sum.c", bare)], "1", ""),
        ("void-main", &[("sum.c", &format!("void {bare}"))], "1", ""),
        ("odd-names", &[("-o.c", main), header, ("@x.c", ADD), ("x.c", "")], "1", ""),
        ("built", &[("main.c", main), header, add, ("add.h.gch", "gpch"), ("add.o", "\x7FELF"), ("a.out", "\x7FELF"), ("cmake-build-debug/CMakeFiles/Id.c", "int main() {}")], "1", ""),
        ("makefile", &[("sum.c", right), ("Makefile", "all:\n\tfalse\n")], "1", "Makefile was not used"),
        ("by-macro", &[("sum.c", main), header, ("lib/made.c", by_macro), ("junk.c", "x y;")], "1", ""),
        ("overloads", &[("sum.cpp", &program("int f(int), g(); int f(int, int);", "", "f(a) + f(b, 0)")), ("a.cpp", "int f(int a) { return a; }"), ("b.cpp", "int f(int a, int) { return a; }")], "1", ""),
        ("own-time", &[("main.c", &including("\"time.h\"")), ("Time.h", "#define add(a, b) a + b\n"), ("self.c", "#define DEMO 0\n#if DEMO\nint main() {}\n#endif\n")], "1", "Time.h was used"),
        ("template", &[("Sum.cxx", &including("\"add.hpp\"")), ("add.hpp", "#include \"add.tpp\"\n"), ("add.tpp", template)], "1", IN_CPP),
        ("class", &[("Sum.cc", &program("#include \"a.hpp\"", "", "A(a) + A(b) + A::k")), ("a.hpp", class), ("b.cpp", members)], "1", IN_CPP),
        ("capital", &[("Sum.C", &program("template <class T> T same(T a) { return a; }", "", "same(a + b)"))], "1", IN_CPP),
        ("mixed", &[("sum.cpp", &program("extern \"C\" int add(int, int);", "", "add(a, b)")), ("add.c", "int add(int new, int b) { return new + b; }")], "1", IN_CPP),
        ("main-in-header", &[("add.c", &format!("#include \"run.h\"\n{ADD}")), header, ("run.h", main)], "1", IN_C),
        ("stray-header", &[("sum.c", right), ("old.hpp", "int main() {}")], "1", IN_C),
    ]);
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn only_a_students_own_mistake_is_a_compile_error() {
    let main = &including("\"add.h\"");
    let with = |header: &str| program(&format!("#include {header}"), "", "a + b");
    let unlinked = &program("#include <resolv.h>", "ns_get16((void *)\"ab\");", "a + b");
    let another = &format!("{ADD}int main(void) {{ return 0; }}\n");
    #[rustfmt::skip]
    assert_class(&course(""), &[
        ("syntax", &[("src/sum.c", &program("", "int x", "a + b"))], "compile-error", "src/sum.c:7|!scratch"),
        ("undefined", &[("sum.c", main), ("add.h", ADD_HEADER)], "compile-error", "sum.c:7: undefined reference|!scratch|!.o:|!/usr/bin"),
        ("in-another-program", &[("sum.c", main), ("add.h", ADD_HEADER), ("other.c", another)], "compile-error", "undefined reference"),
        ("no-main", &[("sum.c", &right().replace("main", "mian"))], "compile-error", "no function called `main`"),
        ("unclosed", &[("lab.c", &program("void f(void) {", "", "0")), ("add.c", ADD)], "compile-error", "lab.c:"),
        ("slip", &[("sum.c", &with("<studio.h>"))], "compile-error", "studio.h"),
        ("conio", &[("sum.c", &with("<conio.h>"))], "needs-attention", "includes conio.h"),
        ("windows", &[("sum.cpp", &with("<windows.h>"))], "needs-attention", "includes windows.h"),
        ("guarded", &[("sum.c", &program("#ifdef _WIN32\n#include <windows.h>\n#endif", "", "a + b"))], "1", ""),
        ("no-header", &[("sum.c", main)], "needs-attention", "includes add.h"),
        ("unlinked", &[("sum.c", unlinked)], "needs-attention", "resolv.h|ns_get16"),
        ("only-object", &[("sum.c", main), ("add.h", ADD_HEADER), ("add.o", "\x7FELF")], "needs-attention", "add.o"),
        ("only-header", &[("sum.h", ADD_HEADER)], "needs-attention", "!.cpp"),
    ]);
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn programs_in_one_folder_share_a_helper() {
    let project = course("[problems.twice]\nmain = \"twice\"\nsuite = \"suite\"\n");
    let main = &including("\"add.h\"");
    let (header, add) = (("add.h", ADD_HEADER), ("add.c", ADD));
    #[rustfmt::skip]
    assert_class(&project, &[
        ("one-broken", &[("sum.c", main), ("twice.c", "int main( {"), header, add], "1 compile-error", ""),
        ("by-folder", &[("sum/main.c", main), ("twice/main.c", main), header, add], "1 1", ""),
    ]);
}
