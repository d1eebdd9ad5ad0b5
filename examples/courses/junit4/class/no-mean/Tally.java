import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

public class Tally {
    private final List<Integer> seen = new ArrayList<>();
    private long total;

    public void add(int number) {
        seen.add(number);
        total += number;
    }

    public List<Integer> numbers() {
        return seen;
    }

    public long sum() {
        return total;
    }

    @Override
    public String toString() {
        StringJoiner terms = new StringJoiner(" + ");
        for (int number : seen) {
            terms.add("" + number);
        }
        return terms + " = " + total;
    }
}
