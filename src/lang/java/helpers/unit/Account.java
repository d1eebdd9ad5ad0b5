package grader.unit;

import java.util.ArrayList;
import java.util.List;

/** What a throwable says of a failure. It names no framework's class, since any may be absent. */
final class Account {
    private static final int MOST_CAUSES = 6;

    private Account() {}

    /** The throwable, then its causes; or the first of several failures, as from assertAll. */
    static List<Throwable> chain(Throwable thrown) {
        List<Throwable> chain = new ArrayList<>();
        while (thrown != null && chain.size() < MOST_CAUSES) {
            chain.add(thrown);
            Throwable[] several = thrown.getSuppressed();
            boolean isSeveral = several.length > 0 && isA(thrown, "org.opentest4j.MultipleFailuresError");
            thrown = isSeveral ? several[0] : thrown.getCause();
        }
        return chain;
    }

    static boolean hasOverflowed(Throwable thrown) {
        for (Throwable link : chain(thrown)) {
            if (link instanceof VirtualMachineError) {
                return true;
            }
        }
        return false;
    }

    static boolean isAbort(Throwable thrown) {
        return isA(thrown, "org.opentest4j.TestAbortedException")
                || isA(thrown, "org.junit.internal.AssumptionViolatedException");
    }

    static boolean isTimeout(Throwable thrown) {
        if (isA(thrown, "org.junit.runners.model.TestTimedOutException")) {
            return true;
        }
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String name = frame.getClassName();
            if (name.startsWith("org.junit.jupiter.api.AssertTimeout")
                    || name.startsWith("org.junit.jupiter.engine.extension.Timeout")) {
                return true;
            }
            if (!name.startsWith("org.junit.")) {
                return false;
            }
        }
        return false;
    }

    /** The framework itself finds fault with how a test is written. */
    static boolean isObjection(Throwable thrown) {
        for (Throwable link : chain(thrown)) {
            StackTraceElement[] frames = link.getStackTrace();
            boolean isItsOwn = isA(link, "org.junit.platform.commons.JUnitException")
                    || isA(link, "org.junit.runners.model.InitializationError")
                    || (link.getClass() == Exception.class && link.getCause() == null);
            if (!isItsOwn || (frames.length > 0 && !frames[0].getClassName().startsWith("org.junit."))) {
                return false;
            }
        }
        return true;
    }

    /** A student's exception may override it with code that fails. */
    static String message(Throwable thrown) {
        try {
            String message = thrown.getMessage();
            return message == null ? "" : message;
        } catch (RuntimeException | StackOverflowError broken) {
            return "";
        }
    }

    /** Expected and actual, or neither. */
    static List<String> values(Throwable thrown) {
        List<String> values = new ArrayList<>();
        try {
            for (String getter : List.of("getExpected", "getActual")) {
                Object value = thrown.getClass().getMethod(getter).invoke(thrown);
                if (isA(value, "org.opentest4j.ValueWrapper")) {
                    value = value.getClass().getMethod("getStringRepresentation").invoke(value);
                }
                if (!(value instanceof String)) {
                    return List.of();
                }
                values.add((String) value);
            }
            return values;
        } catch (ReflectiveOperationException hasNone) {
            return List.of();
        }
    }

    private static boolean isA(Object value, String name) {
        for (Class<?> type = value == null ? null : value.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(name)) {
                return true;
            }
        }
        return false;
    }
}
