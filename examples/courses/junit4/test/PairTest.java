import static org.junit.Assert.assertEquals;

import com.gradescope.jh61b.grader.GradedTest;
import java.util.Arrays;
import java.util.Collection;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameters;

@RunWith(Parameterized.class)
public class PairTest {
    private final int first;
    private final int second;
    private final long sum;

    public PairTest(int first, int second, long sum) {
        this.first = first;
        this.second = second;
        this.sum = sum;
    }

    @Parameters
    public static Collection<Object[]> pairs() {
        return Arrays.asList(new Object[][] {
            {1, 2, 3L},
            {5, -5, 0L},
            {2_000_000_000, 2_000_000_000, 4_000_000_000L},
        });
    }

    @Test
    @GradedTest(max_score = 1)
    public void adds() {
        Tally tally = new Tally();
        tally.add(first);
        tally.add(second);
        assertEquals(sum, tally.sum());
    }
}
