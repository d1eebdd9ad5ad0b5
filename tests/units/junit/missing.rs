//! One mistake costs only the tests that need what is missing.

use super::*;
use crate::common::assert_class;

const TESTS: &str = r#"
import shop.extra.Coupon;
import static shop.Prices.*;
class CartTest {
    static final int LIMIT = Cart.LIMIT;
    Cart cart;
    Wallet wallet;
    final Receipt blank = new Receipt();
    @BeforeEach void setUp() throws Broke {
        cart = new Cart();
        int coins = Wallet.START;
        wallet = new Wallet(coins);
        wallet.open();
    }
    Receipt paid() { return cart.pay(); }
    int twice() { return 2 * cart.count(); }
    static class Listener implements Watcher { int seen; @Override public void added() { seen++; } }
    static Stream<Receipt> receipts() { return Stream.of(new Receipt(), new Receipt()); }

    @Test void adds() { cart.add(2); assertEquals(2L, (long) cart.total()); }
    @Test void counts() { cart.add(2); assertEquals(1, cart.count()); }
    @Test void caught() { try { twice(); } catch (Throwable hidden) { } }
    @Test void limit() { assertEquals(9, LIMIT); }
    @Test void coins() { assertEquals(5, wallet.coins); }
    @Test void pays() { assertNotSame(blank, paid()); }
    @Test void refuses() { assertThrows(Broke.class, () -> cart.overdraw()); }
    @Test void watches() { Listener it = new Listener(); it.added(); assertEquals(1, it.seen); }
    @Test void coupon() { assertNotNull(new Coupon()); }
    @Test void price() { assertEquals(3, price3()); }
    @ParameterizedTest @MethodSource("receipts") void rows(Object each) { assertNotNull(each); }
}"#;

const FILES: [(&str, &str); 7] = [
    (
        "Cart.java",
        "package shop; class Cart { static final int LIMIT = 9; int total, count;
           void add(int price) { total += price; count++; } int total() { return total; }
           int count() { return count; } Receipt pay() { return new Receipt(); }
           void overdraw() throws Broke { throw new Broke(); } }",
    ),
    (
        "Wallet.java",
        "package shop; class Wallet { static final int START = 5; int coins;
           Wallet(int coins) { this.coins = coins; } void open() {} }",
    ),
    ("Receipt.java", "package shop; class Receipt {}"),
    ("Broke.java", "package shop; class Broke extends Exception {}"),
    ("Watcher.java", "package shop; interface Watcher { void added(); }"),
    (
        "Prices.java",
        "package shop; public class Prices { public static int price3() { return 3; } }",
    ),
    ("Coupon.java", "package shop.extra; public class Coupon {}"),
];

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn what_is_missing_fails_its_own_tests_and_says_so() {
    let project = course("", &[("test/CartTest.java", &format!("package shop; {JUPITER}{TESTS}"))]);
    // The student, a file that is left out, and an edit to the others.
    let class = [
        ("right", "", "", ""),
        ("method", "", "int count() { return count; }", ""),
        ("long", "", "int total()", "long total()"),
        ("boxed", "", "add(int price)", "add(Integer price)"),
        ("constant", "", "LIMIT = 9", "LIMIT = 8"),
        ("no-constant", "", "LIMIT = 9", "MOST = 9"),
        ("private", "", "int count()", "private int count()"),
        ("text", "", "int count() { return count; }", "String count() { return \"1\"; }"),
        ("no-wallet", "Wallet.java", "", ""),
        ("no-open", "", "void open() {}", ""),
        ("no-receipt", "Receipt.java", "Receipt pay() { return new Receipt(); }", ""),
        ("no-exception", "Broke.java", "void overdraw() throws Broke { throw new Broke(); }", ""),
        ("no-interface", "Watcher.java", "", ""),
        ("other-interface", "", "void added();", "void added(int price);"),
        ("no-package", "Coupon.java", "", ""),
        ("no-statics", "Prices.java", "", ""),
    ];
    for (id, left_out, from, to) in class {
        for (file, code) in FILES.iter().filter(|(file, _)| *file != left_out) {
            project.write(&format!("class/{id}/{file}"), code.replacen(from, to, 1));
        }
    }
    let counting = "caught=crashed counts=crashed";
    assert_failures(
        &project.grade("class"),
        &[
            ("right", "", ""),
            ("method", counting, "your Cart has no method count()|assertEquals(1, cart.count())"),
            ("long", "", ""),
            ("boxed", "", ""),
            ("constant", "limit=wrong-output", "expected: <9> but was: <8>"),
            ("no-constant", "limit=crashed", "your Cart has no field LIMIT"),
            ("private", counting, "count() is private in your Cart, so the test cannot use it"),
            ("text", "caught=crashed counts=wrong-output", "count() in your Cart"),
            ("no-wallet", "coins=crashed", "your submission has no class Wallet"),
            ("no-open", "coins=crashed", "your Wallet has no method open()"),
            ("no-receipt", "pays=crashed rows[1]=crashed rows[2]=crashed", "no class Receipt"),
            ("no-exception", "refuses=crashed", "no class Broke"),
            ("no-interface", "watches=crashed", "no class Watcher"),
            ("other-interface", "watches=crashed", "your Watcher"),
            ("no-package", "coupon=crashed", "no package shop.extra"),
            ("no-statics", "price=crashed", "no class Prices"),
        ],
    );
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn a_students_own_mistakes_and_packaging_are_judged_as_in_any_problem() {
    let tests = format!(
        "{JUNIT_4} public class TallyTest {{
           @Test public void sums() {{ assertEquals(3, Tally.sum(1, 2)); }}
           @Test(expected = Empty.class) public void refuses() {{ Tally.first(); }} }}"
    );
    let project = course(
        "suite = \"suite\"\nmain = \"Main\"",
        &[("test/TallyTest.java", &tests), ("suite/a.in", ""), ("suite/a.out", "3\n")],
    );
    let tally = "class Tally { static int sum(int a, int b) { return a + b; } \
                 static void first() { throw new Empty(); } } class Empty extends RuntimeException {}";
    let main = (
        "Main.java",
        "class Main { public static void main(String[] a) { System.out.println(3); } }",
    );
    let moved = format!("package a1; {tally}");
    assert_class(
        &project,
        &[
            ("right", &[("Tally.java", tally), main], "3", "!Left out"),
            ("no-main", &[("Tally.java", tally)], "2", "There is no Main.java"),
            ("only-main", &[main], "1", "There is no Tally.java"),
            (
                "maven",
                &[("pom.xml", ""), ("src/main/java/a1/Tally.java", &moved), main],
                "3",
                "this work's package, a1",
            ),
            (
                "own-tests",
                &[
                    ("Tally.java", tally),
                    main,
                    ("MyTest.java", "import org.junit.*; class MyTest { oops }"),
                ],
                "3",
                "",
            ),
            (
                "syntax",
                &[("Tally.java", &tally.replace("a + b;", "a + b")), main],
                "compile-error",
                "';' expected|!TallyTest",
            ),
            (
                "types",
                &[
                    ("Tally.java", "class Tally { static int sum(int a, int b) { return \"\"; } }"),
                    main,
                ],
                "compile-error",
                "Tally.java:1|!TallyTest",
            ),
            (
                "flow",
                &[("Tally.java", "class Tally { static int sum(int a, int b) { } }"), main],
                "compile-error",
                "missing return",
            ),
            ("misnamed", &[("Taly.java", "class Taly {}"), main], "needs-attention", "Taly.java"),
            ("nothing", &[("notes.txt", "soon")], "missing", ""),
        ],
    );
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn ordinary_mistakes_are_the_students_however_the_tests_reach_the_code() {
    let base = format!(
        "package a; {JUPITER} abstract class Base<S extends Stock> {{ S stock; Shop shop; Log log;
           @Test void inherited() {{ stock.restock(); assertEquals(5, stock.level()); }} }}"
    );
    let heir = format!(
        "package a; {JUPITER} class StockTest extends Base<Stock> {{
           @BeforeEach void setUp() {{ stock = new Stock(); log = new Log(); shop = new Shop(); shop.sellOut(stock); }} }}"
    );
    let others = format!(
        r#"package a; {JUPITER} import static a.Calc.*; class OtherTest {{
           @Test void adds() {{ assertEquals(3, add(1, 2)); }}
           @ParameterizedTest @EnumSource(names = "BIG") void kinds(Kind kind) {{}}
           @Test void switches() {{ switch (Calc.kind()) {{ case SMALL: break; default: fail(); }} }}
           @Test void loads() throws Exception {{ Class.forName("a." + "Hex"); }} }}"#
    );
    let project = course(
        "",
        &[
            ("test/Base.java", &base),
            ("test/StockTest.java", &heir),
            ("test/OtherTest.java", &others),
        ],
    );
    let files = [
        (
            "Stock",
            "class Stock { int level = 5; void restock() { level = 5; } int level() { return level; } }",
        ),
        ("Shop", "class Shop { void sellOut(Stock stock) { stock.level = 0; } }"),
        ("Log", "class Log {}"),
        (
            "Calc",
            "class Calc { static int add(int a, int b) { return a + b; } static Kind kind() { return Kind.SMALL; } }",
        ),
        ("Kind", "enum Kind { BIG, SMALL }"),
        ("Hex", "class Hex {}"),
    ];
    let class = [
        ("right", "", "", "", ""),
        ("generic", "restock", "refill", "inherited=crashed", "restock"),
        ("set-up", "sellOut", "sell", "inherited=crashed", "your Shop has no method sellOut"),
        ("unused", "class Log {}", "", "", ""),
        (
            "static",
            "static int add",
            "int add",
            "adds=crashed",
            "your Calc has no static method add",
        ),
        ("constant", "BIG", "LARGE", "kinds=crashed", "BIG"),
        (
            "text",
            "Kind kind() { return Kind.SMALL;",
            "String kind() { return null;",
            "switches=crashed",
            "an enum that has SMALL",
        ),
    ];
    for ((id, from, to, ..), (name, code)) in
        class.into_iter().flat_map(|it| files.map(|file| (it, file)))
    {
        let code = code.replacen(from, to, 1);
        if !code.is_empty() {
            project.write(&format!("class/{id}/{name}.java"), format!("package a; {code}"));
        }
    }
    let results = project.grade("class");
    assert_eq!(cases(&results, "right").len(), 5);
    assert_failures(&results, &class.map(|(id, _, _, failed, texts)| (id, failed, texts)));
}
