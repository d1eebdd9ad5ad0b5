import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

public class Tally {
    private final List<Integer> numbers = new ArrayList<>();

    public void add(int number) {
        numbers.add(number);
    }

    public List<Integer> numbers() {
        return List.copyOf(numbers);
    }

    public long sum() {
        return numbers.stream().mapToLong(Integer::longValue).sum();
    }

    public double mean() {
        if (numbers.isEmpty()) {
            throw new IllegalStateException("there are no numbers");
        }
        return (double) sum() / numbers.size();
    }

    @Override
    public String toString() {
        String terms = numbers.stream().map(String::valueOf).collect(Collectors.joining(" + "));
        return terms + " = " + sum();
    }
}
