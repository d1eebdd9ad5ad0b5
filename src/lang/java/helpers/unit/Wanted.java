package grader.unit;

/** One case to run, as {@code unit/selector.rs} writes it. */
final class Wanted {
    final int index;
    final String engine;
    /** By binary name, from the outermost to the one that the test runs in. */
    final String[] classes;
    final String declarer;
    final String method;
    /** Their simple names, between commas. */
    final String parameters;
    /** From 1; or 0 for all of a method's rows, or a method that has none. */
    final int row;
    /** It also stands for any rows after it, so that none can go untried. */
    final boolean isLastRow;
    /** For {@link Plain}. */
    final String callsAround;

    /** What the framework calls its method. */
    String key;
    boolean hasBegun;
    Outcome outcome;
    long cpuMillis;

    Wanted(int index, String selector) {
        String[] parts = selector.split(" ", -1);
        this.index = index;
        engine = parts[0];
        classes = parts[1].split(",");
        declarer = parts[2];
        method = parts[3];
        parameters = parts[4];
        row = Integer.parseInt(parts[5]);
        isLastRow = parts[5].equals(parts[6]);
        callsAround = parts[7];
    }

    String testClass() {
        return classes[classes.length - 1];
    }

    boolean covers(int someRow) {
        return row == 0 || someRow == row || (isLastRow && someRow > row);
    }

    /** In the order of {@code OUTCOMES} in {@code unit/jvm.rs}. */
    enum Outcome { PASSED, FAILED, THREW, SKIPPED, REFUSED, TIMED_OUT }
}
