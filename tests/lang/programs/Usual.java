import java.io.*;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Adds two numbers in every way that a beginner might. */
class Sum {
    enum Sign { PLUS, MINUS }

    interface Shape { default int sides() { return 0; } }

    static class Cell implements Comparable<Cell>, Shape {
        final int value;
        Cell(int value) { this.value = value; }
        @Override public int compareTo(Cell other) { return Integer.compare(value, other.value); }
        @Override public int hashCode() { return Objects.hash(value); }
        @Override public boolean equals(Object other) {
            return other != null && getClass() == other.getClass() && value == ((Cell) other).value;
        }
    }

    static class Cells extends ArrayList<Cell> {}

    static class BadInput extends Exception {
        BadInput(String why) { super(why); }
    }

    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        String line = reader.readLine();
        reader.close();
        int a, b;
        try (Scanner in = new Scanner(line)) {
            a = in.nextInt();
            b = Integer.parseInt(in.next());
            if (!in.hasNext()) throw new BadInput("no more");
        } catch (BadInput expected) {
            int[] both = Arrays.stream(line.split("\\s+")).mapToInt(Integer::parseInt).toArray();
            a = both[0];
            b = both[1];
        } catch (RuntimeException unexpected) {
            unexpected.printStackTrace();
            return;
        }
        assert a != b;
        Cells cells = new Cells();
        cells.addAll(new HashSet<>(List.of(new Cell(a), new Cell(b))));
        cells.sort(Comparator.comparing((Cell cell) -> cell.value).reversed());
        Cell[][] grid = { cells.stream().sorted().toArray(Cell[]::new) };
        Supplier<Integer> sides = () -> grid[0][0].sides();
        Map<Integer, Long> counts = cells.stream().map(cell -> cell.value)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        Map<Sign, Integer> totals = new EnumMap<>(Sign.class);
        counts.forEach((value, count) ->
                totals.merge(Sign.valueOf(value < 0 ? "MINUS" : "PLUS"), value, Integer::sum));
        BigInteger sum = BigInteger.valueOf(sides.get());
        for (Map.Entry<Sign, Integer> total : totals.entrySet()) {
            switch (total.getKey()) {
                case PLUS: case MINUS: sum = sum.add(BigInteger.valueOf(total.getValue()));
            }
        }
        String text = new DecimalFormat("0").format(sum);
        switch (text) {
            case "3": System.out.printf("%.0f%n", 3.0); break;
            default:
                PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
                out.println(String.format("%s", text));
                out.close();
        }
        System.exit(0);
    }
}
