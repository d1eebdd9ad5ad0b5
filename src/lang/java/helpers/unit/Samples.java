package grader.unit;

import grader.unit.Wanted.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.Assertions;

/** Tests of our own, which start a framework and show that it works. */
final class Samples {
    private Samples() {}

    /** So that no student is charged for starting an engine, or for its failing to start. */
    static void start(Channel channel, String engine) {
        Class<?> sample = engine.equals("junit4") ? ForJUnit4.class : ForJupiter.class;
        require(run(channel, engine, sample, "passes  0 0"));
        if (has("org.mockito.Mockito")) {
            startMockito();
        }
    }

    /** Loads what courses' tests commonly use. */
    static void runAll(Channel channel) {
        if (has("org.junit.jupiter.engine.JupiterTestEngine")) {
            start(channel, "jupiter");
            run(channel, "plain", ForJupiter.class, "fails  0 0");
            run(channel, "jupiter", ForJupiter.class, "fails  0 0");
            run(channel, "jupiter", ForRows.class, "passes int 1 1");
        }
        if (has("org.junit.runner.JUnitCore")) {
            start(channel, "junit4");
            run(channel, "junit4", ForJUnit4.class, "fails  0 0");
        }
        if (has("org.assertj.core.api.Assertions")) {
            ForAssertJ.use();
        }
    }

    private static boolean has(String name) {
        return Samples.class.getClassLoader().getResource(name.replace('.', '/') + ".class") != null;
    }

    private static boolean run(Channel channel, String engine, Class<?> type, String method) {
        Wanted test = new Wanted(0, String.join(" ", engine, type.getName(), type.getName(), method, ",,,"));
        Runner.run(new Results(channel, List.of(test)), type.getClassLoader());
        return test.outcome == Outcome.PASSED;
    }

    private static void require(boolean hasPassed) {
        if (!hasPassed) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Its first mock takes a second or so. */
    private static void startMockito() {
        try {
            Class.forName("org.mockito.Mockito").getMethod("mock", Class.class).invoke(null, Runnable.class);
        } catch (ReflectiveOperationException broken) {
            throw new IllegalStateException("Mockito does not start: " + broken.getCause(), broken);
        }
    }

    static final class ForJupiter {
        @org.junit.jupiter.api.BeforeEach
        void setUp() {}

        @org.junit.jupiter.api.Test
        @org.junit.jupiter.api.DisplayName("passes")
        void passes() {
            org.junit.jupiter.api.Assertions.assertEquals(1, 1);
        }

        @org.junit.jupiter.api.Test
        void fails() {
            org.junit.jupiter.api.Assertions.assertAll(() -> org.junit.jupiter.api.Assertions.assertTrue(true));
            org.junit.jupiter.api.Assertions.assertArrayEquals(new int[0], new int[0]);
            org.junit.jupiter.api.Assertions.assertThrows(NumberFormatException.class, () -> Long.parseLong(""));
            org.junit.jupiter.api.Assertions.assertEquals(1, 2);
        }
    }

    static final class ForRows {
        @org.junit.jupiter.params.ParameterizedTest
        @org.junit.jupiter.params.provider.CsvSource("1")
        void passes(int row) {}
    }

    public static final class ForJUnit4 {
        @org.junit.Test
        public void passes() {}

        @org.junit.Test(timeout = 60_000)
        public void fails() {
            org.junit.Assert.assertEquals("a", "b");
        }
    }

    private static final class ForAssertJ {
        static void use() {
            Assertions.assertThat(1).isEqualTo(1);
            Assertions.assertThat(1L).isEqualTo(1L);
            Assertions.assertThat(1.0).isEqualTo(1.0);
            Assertions.assertThat(true).isTrue();
            Assertions.assertThat(new int[] {1}).containsExactly(1);
            Assertions.assertThat(List.of(1)).containsExactly(1);
            Assertions.assertThat(Map.of(1, 1)).hasSize(1);
            Assertions.assertThat(Optional.of(1)).contains(1);
            Assertions.assertThatThrownBy(() -> Assertions.assertThat("a").isEqualTo("b"))
                    .isInstanceOf(AssertionError.class);
        }
    }
}
