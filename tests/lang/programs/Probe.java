import java.io.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Uses only what may share a JVM, and tries to notice that it does. The input names the way. */
public class Probe {
    static int runs;
    static final List<String> SEEN = new ArrayList<>();

    enum Colour { RED, ORANGE, YELLOW, GREEN, BLUE, INDIGO, VIOLET }

    static class Plain {
        final int number;
        Plain(int number) { this.number = number; }
    }

    static class Broken {
        static int value = Integer.parseInt("broken");
    }

    static class Leaving {
        static { System.out.print("left "); if (runs > 0) System.exit(0); }
        static void touch() {}
    }

    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

    /** Hashing a lock that has been held makes a JVM with biased locks walk the stack. */
    static int hashAt(int n, Object lock) { return n == 0 ? lock.hashCode() & 0 : 1 + hashAt(n - 1, lock); }

    static int forever(int n) { return forever(n + 1) + 1; }

    @SuppressWarnings("finally")
    static int swallow() { try { return forever(0); } finally { return 7; } }

    public static void main(String[] args) throws Exception {
        int available = System.in.available();
        StringBuilder way = new StringBuilder();
        for (int c = System.in.read(); c != '\n'; c = System.in.read()) way.append((char) c);
        SEEN.add(way.toString());
        runs++;
        PrintStream out = System.out;
        switch (way.toString()) {
            case "static-state": out.println(runs + " " + SEEN); break;
            case "arguments": out.println(Arrays.toString(args)); args[0] = "changed"; break;
            case "available": out.println(available + " " + System.in.available()); break;
            case "close-output": out.print("before"); out.close(); out.print("after"); break;
            case "close-error": System.err.close(); throw new IllegalStateException("unseen");
            case "close-input": System.in.close(); System.in.read(); break;
            case "unflushed-writer": new PrintWriter(out).print("lost"); out.print("kept"); break;
            case "unflushed-byte": out.print("kept"); out.write('x'); break;
            case "exit-finally": try { out.print("in"); System.exit(0); } finally { out.print("out"); }
            case "exit-caught":
                try { System.exit(7); } catch (Throwable caught) { out.print("caught"); System.exit(0); }
            case "exit-wraps": out.print("wrapped"); System.exit(256); break;
            case "exit-reference": IntConsumer exit = System::exit; exit.accept(-1); break;
            case "exit-initialiser": Leaving.touch(); out.print("stayed"); break;
            case "exit-loop": while (true) { try { System.exit(5); } catch (Throwable caught) { } }
            case "uncaught": IntStream.of(1).forEach(n -> out.println(n / (n - 1))); break;
            case "cause":
                try (Closeable closing = () -> { throw new IOException("closing"); }) {
                    try { Integer.parseInt("x"); } catch (Exception e) { throw new Error("outer", e); }
                }
            case "null": String nothing = null; out.println(nothing.length()); break;
            case "unicode": out.println("é☃" + new Scanner(System.in).hasNext()); break;
            case "literals": out.println(("a" + "b") == "ab"); break;
            case "cast": Object plain = new Plain(1); out.println((String) plain); break;
            case "initialiser": out.println(Broken.value); break;
            case "own-trace": new Exception("mine").printStackTrace(); break;
            case "own-report":
                throw new RuntimeException() {
                    @Override public String toString() { return "hash " + (hashCode() > 1 << 20); }
                };
            case "lambda-name":
                Runnable lambda = () -> { };
                out.println(lambda.getClass().getName().split("/")[0]);
                break;
            case "object-order":
                Set<Plain> plains = new HashSet<>();
                for (int n = 0; n < 12; n++) plains.add(new Plain(n));
                for (Plain each : plains) out.print(each.number + " ");
                break;
            case "enum-order": out.println(new HashSet<>(Arrays.asList(Colour.values()))); break;
            case "array-text": out.println(new int[1]); break;
            case "skip": out.println(System.in.skip(9) + " " + System.in.skip(9)); break;
            case "deep": out.println(depth(100_000)); break;
            case "deep-lock":
                Object lock = new Object();
                synchronized (lock) { runs++; }
                out.println(hashAt(300_000, lock));
                break;
            case "overflow-swallowed": out.println(swallow()); break;
            case "overflow-caught":
                try { out.println(depth(100_000)); } catch (StackOverflowError e) { out.println("shallow"); }
                break;
            case "large-heap":
                try { out.println(new byte[150 << 20].length); } catch (Error e) { out.println("small"); }
                break;
            case "heap-caught":
                try { out.println(new long[1 << 28].length); } catch (Throwable e) { out.println("full"); }
                break;
            default: throw new IllegalArgumentException(way.toString());
        }
    }
}
