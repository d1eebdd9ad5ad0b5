import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.contains;
import static org.junit.Assert.assertEquals;

import com.gradescope.jh61b.grader.GradedTest;
import org.junit.Before;
import org.junit.Test;

public class TallyTest {
    private Tally tally;

    @Before
    public void addThree() {
        tally = new Tally();
        tally.add(4);
        tally.add(-1);
        tally.add(9);
    }

    @Test
    @GradedTest(name = "The sum of three numbers", max_score = 4)
    public void sums() {
        assertEquals(12, tally.sum());
    }

    @Test
    @GradedTest(max_score = 2)
    public void keepsTheOrder() {
        assertThat(tally.numbers(), contains(4, -1, 9));
    }

    @Test
    @GradedTest(max_score = 2)
    public void describesItself() {
        assertEquals("4 + -1 + 9 = 12", tally.toString());
    }

    @Test(expected = IllegalStateException.class)
    @GradedTest(max_score = 2)
    public void nothingHasNoMean() {
        new Tally().mean();
    }

    @Test(timeout = 5000)
    @GradedTest(max_score = 3)
    public void takesManyNumbers() {
        Tally many = new Tally();
        for (int i = 0; i < 100_000; i++) {
            many.add(1);
        }
        assertEquals(100_000, many.sum());
    }

    @Test
    @GradedTest(max_score = 4, visibility = "hidden")
    public void meanIsNotRounded() {
        tally.add(7919);
        assertThat(tally.mean(), closeTo(1982.75, 1e-9));
    }
}
