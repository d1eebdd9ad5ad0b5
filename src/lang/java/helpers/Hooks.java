package grader.warm;

import java.io.BufferedReader;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;

/**
 * What a program's rewritten classes call in place of the JDK.
 *
 * <p>Identity hashes decide the order of a HashSet of plain objects or enums, and no reused JVM
 * draws the same ones as a fresh JVM. So this JVM hands them out in sequence, which lets us count
 * them, and a run that drew any settles nothing. Those that the JDK draws to load a class or link
 * a lambda are excused.
 */
public final class Hooks {
    private static Attempt attempt;
    private static BufferedReader lines;
    private static int expected;
    private static int excuses;
    private static boolean drew;

    private Hooks() {}

    /** Ends the run, then unwinds the thread, which can no longer affect the result. */
    public static void exit(int code) {
        attempt.end(code);
        throw new Exited();
    }

    /** For java.lang.IO, which would keep its reader from one run to the next. */
    public static String readln() {
        if (lines == null) {
            lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        }
        try {
            return lines.readLine();
        } catch (IOException cause) {
            throw new IOError(cause);
        }
    }

    public static String readln(String prompt) {
        System.out.print(prompt);
        System.out.flush();
        return readln();
    }

    public static CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType factory,
            MethodType erased, MethodHandle body, MethodType exact)
            throws LambdaConversionException {
        excuse();
        try {
            return LambdaMetafactory.metafactory(caller, name, factory, erased, body, exact);
        } finally {
            resume();
        }
    }

    /** Gives the run up, for a fresh JVM to repeat, unless it is still going and `holds`. */
    static void require(boolean holds) {
        if (!holds || attempt.hasEnded) {
            attempt.hasEnded = true;
            throw new Exited();
        }
    }

    static boolean canCountHashes() {
        for (int tries = 0; tries < 3; tries++) {
            if (draw() + 1 == draw()) {
                return true;
            }
        }
        return false;
    }

    static void begin(Attempt next) {
        attempt = next;
        lines = null;
        drew = false;
        excuses = 0;
        expected = draw() + 1;
    }

    static void excuse() {
        if (excuses++ == 0) {
            drew |= draw() != expected;
        }
    }

    static void resume() {
        if (--excuses == 0) {
            expected = draw() + 1;
        }
    }

    static boolean programDrewHashes() {
        return drew || draw() != expected;
    }

    private static int draw() {
        return System.identityHashCode(new Object());
    }

    private static final class Exited extends Error {
        private static final long serialVersionUID = 1;

        Exited() {
            super(null, null, false, false);
        }
    }
}
