package grader.warm;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Scanner;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Uses the parts of the JDK that coursework does, the commonest first. It leaves a JVM as an
 * earlier test would, since it keeps to what a warm program may call.
 */
final class WarmUp {
    static final int STEPS = 4;

    private final PrintStream out =
            new PrintStream(OutputStream.nullOutputStream(), true, StandardCharsets.UTF_8);

    /** Loads what a warm JVM will, for an archive of those classes. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        for (int step = 0; step < STEPS; step++) {
            new WarmUp().step(step);
        }
        for (Class<?> own : List.of(Worker.class, Attempt.class, Hooks.class, Usage.class,
                Folder.class, FileGuards.class, Console.class)) {
            for (Class<?> member : own.getNestMembers()) {
                Class.forName(member.getName());
            }
        }
        new Usage().measure();
        WarmUp.class.getDeclaredMethod("input").invoke(null);
    }

    void step(int number) throws IOException {
        switch (number) {
            case 0:
                read();
                break;
            case 1:
                out.printf("%s %d %5.2f%n", "a", 1, 1.5);
                break;
            case 2:
                collect();
                break;
            default:
                stream();
        }
    }

    private static InputStream input() {
        return new ByteArrayInputStream("3 -4 1.5 word\nA line\n".getBytes(StandardCharsets.UTF_8));
    }

    private void read() throws IOException {
        Scanner in = new Scanner(input());
        out.println(in.nextInt() + in.nextLong() + in.nextDouble() + in.next() + in.nextLine());
        out.println(in.hasNextLine() ? in.nextLine().toLowerCase().split("\\s+").length : 0);
        String line = new BufferedReader(new InputStreamReader(input())).readLine();
        out.println(new StringTokenizer(line).nextToken());
    }

    private void collect() {
        Map<String, Integer> counts = new TreeMap<>();
        counts.merge("a", 1, Integer::sum);
        counts.forEach((word, count) -> out.println(word));
        List<Integer> values = new ArrayList<>(new LinkedList<>(List.of(2, 1)));
        values.sort(Comparator.comparingInt(value -> -value));
        out.println(new PriorityQueue<>(new ArrayDeque<>(values)));
    }

    private void stream() {
        List<Integer> values = new ArrayList<>(List.of(2, 1));
        out.println(values.stream().mapToInt(Integer::intValue).sum());
        out.println(values.stream().filter(value -> value > 0).sorted().map(String::valueOf)
                .collect(Collectors.joining(" ")));
    }
}
