package grader.unit;

import grader.unit.Wanted.Outcome;
import java.util.List;
import java.util.function.Predicate;

/** Turns either framework's events into one result for each case. A case's first failure stands. */
final class Results {
    /** Test code that could not be compiled sets it, in case its error is caught. */
    private static final String UNBUILT = "grader.unbuilt";

    final List<Wanted> wanted;
    /** An overflow can leave a class of the JDK or of the framework unusable. */
    boolean mayHaveDoneHarm;

    private final Channel channel;
    private Wanted current;
    private long cpuAtStart = Channel.cpuMillis();

    Results(Channel channel, List<Wanted> wanted) {
        this.channel = channel;
        this.wanted = wanted;
    }

    /** A method's rows begin in their order. */
    void begin(String key) {
        Wanted found = null;
        for (Wanted test : wanted) {
            if (key.equals(test.key) && (found == null || found.hasBegun)) {
                found = test;
            }
        }
        current = found;
        if (found != null && !found.hasBegun) {
            found.hasBegun = true;
            channel.begin(found.index);
        }
    }

    boolean isInATest() {
        return current != null;
    }

    void end(Outcome outcome, Throwable thrown) {
        if (current != null) {
            long now = Channel.cpuMillis();
            current.cpuMillis += now - cpuAtStart;
            cpuAtStart = now;
            decide(current, outcome, thrown);
            System.clearProperty(UNBUILT);
        }
    }

    void leave() {
        current = null;
    }

    /** For a failure around the tests, as in setting up or tearing down their class. */
    void failAll(Predicate<Wanted> isInside, Outcome outcome, Throwable thrown) {
        for (Wanted test : wanted) {
            if (isInside.test(test)) {
                decide(test, outcome, thrown);
            }
        }
        System.clearProperty(UNBUILT);
    }

    void close() {
        failAll(test -> test.outcome == null, Outcome.REFUSED,
                note("JUnit found no such test or row, or would not run it"));
    }

    private void decide(Wanted test, Outcome outcome, Throwable thrown) {
        mayHaveDoneHarm |= Account.hasOverflowed(thrown);
        String unbuilt = System.getProperty(UNBUILT, "");
        if (test.outcome == null || test.outcome == Outcome.PASSED) {
            test.outcome = outcome == Outcome.PASSED && !unbuilt.isEmpty() ? Outcome.THREW : outcome;
            channel.end(test, unbuilt, thrown);
        }
    }

    /** Stands for a reason that nothing threw. */
    static Throwable note(String text) {
        Throwable note = new Throwable(text);
        note.setStackTrace(new StackTraceElement[0]);
        return note;
    }

    static Outcome outcomeOf(Throwable thrown) {
        if (Account.isAbort(thrown)) {
            return Outcome.SKIPPED;
        }
        if (Account.isTimeout(thrown)) {
            return Outcome.TIMED_OUT;
        }
        if (Account.isObjection(thrown)) {
            return Outcome.REFUSED;
        }
        return thrown instanceof AssertionError ? Outcome.FAILED : Outcome.THREW;
    }
}
