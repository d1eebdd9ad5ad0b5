import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** A test case. A fault in it throws, so that it is never blamed on the student. */
final class Puzzle {
    final String[] rows;
    final Set<String> words = new HashSet<>();
    /** The words that occur, in the order of the list. */
    final Set<String> present = new LinkedHashSet<>();

    Puzzle(Lines input, Lines answer) {
        String header = required(input, "input").replace('\uFEFF', ' ');
        rows = new String[Integer.parseInt(header.trim().split("\\s+")[0])];
        for (int row = 0; row < rows.length; row++) {
            rows[row] = Lines.withoutSpacing(required(input, "input"));
            if (!Lines.withoutSpacing(required(answer, "answer")).equals(rows[row])) {
                throw outOfDate(answer);
            }
        }
        for (String line = input.next(); line != null; line = input.next()) {
            String word = Lines.withoutSpacing(line);
            words.add(word);
            String result = Lines.withoutSpacing(required(answer, "answer"));
            if (result.startsWith(word + "found(")) {
                present.add(word);
            } else if (!result.equals(word + "notfound")) {
                throw outOfDate(answer);
            }
        }
    }

    private static String required(Lines lines, String file) {
        String line = lines.next();
        if (line == null) {
            throw new IllegalArgumentException("the test's " + file + " file ends too soon");
        }
        return line;
    }

    private static IllegalArgumentException outOfDate(Lines answer) {
        return new IllegalArgumentException("line " + answer.number()
                + " of the test's answer file does not fit its input; run `grader regen`");
    }
}
