import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.Set;

/**
 * Judges an answer to "Puzzling it out" by its meaning.
 *
 * <pre>java Checker INPUT ANSWER FEEDBACK_DIR &lt; OUTPUT</pre>
 *
 * Exits with 42 if the output is right. Otherwise it writes the reason to
 * FEEDBACK_DIR/teammessage.txt and exits with 43. It never searches the grid: it looks where the
 * output points, and learns from ANSWER which words occur.
 */
public final class Checker {
    private static final int ACCEPTED = 42;
    private static final int REJECTED = 43;

    private Checker() {}

    public static void main(String[] args) throws IOException {
        if (args.length < 3) {
            System.err.println("usage: java Checker INPUT ANSWER FEEDBACK_DIR < OUTPUT");
            System.exit(2);
        }
        Puzzle puzzle = new Puzzle(read(args[0]), read(args[1]));
        try {
            check(puzzle, new Lines(System.in.readAllBytes()));
        } catch (Rejection rejection) {
            byte[] message = (rejection.getMessage() + "\n").getBytes(StandardCharsets.UTF_8);
            Files.write(Paths.get(args[2], "teammessage.txt"), message);
            System.exit(REJECTED);
        }
        System.exit(ACCEPTED);
    }

    private static Lines read(String path) throws IOException {
        return new Lines(Files.readAllBytes(Paths.get(path)));
    }

    static void check(Puzzle puzzle, Lines whole) throws Rejection {
        Lines output = afterGrid(puzzle.rows, whole);
        Set<String> claimed = new HashSet<>();
        for (String line = output.next(); line != null; line = output.next()) {
            try {
                ClaimReader claims = new ClaimReader(line, puzzle.words);
                for (Claim claim = claims.next(); claim != null; claim = claims.next()) {
                    claim.verify(puzzle.rows);
                    claimed.add(claim.word);
                }
            } catch (Rejection rejection) {
                throw new Rejection("Line " + output.number() + ": " + rejection.getMessage());
            }
        }
        for (String word : puzzle.present) {
            if (!claimed.contains(word)) {
                throw new Rejection(Rejection.shown(word)
                        + " is in the grid, but no line below the grid says where.");
            }
        }
    }

    /** What follows the first whole copy of the grid. The lines above it are not judged. */
    private static Lines afterGrid(String[] rows, Lines output) throws Rejection {
        int mostRows = 0;
        String reason = "The output must show the grid, a row to a line, but no line is its row 0, "
                + Rejection.shown(rows[0]) + ".";
        do {
            Lines attempt = new Lines(output);
            int row = 0;
            String line = attempt.next();
            while (line != null && Lines.withoutSpacing(line).equalsIgnoreCase(rows[row])) {
                if (++row == rows.length) {
                    return attempt;
                }
                line = attempt.next();
            }
            if (row > mostRows) {
                mostRows = row;
                reason = line == null
                        ? "The output ends before row " + row + " of the grid."
                        : "Line " + attempt.number() + ": row " + row + " of the grid is "
                                + Rejection.shown(rows[row]) + ", not "
                                + Rejection.shown(Lines.withoutSpacing(line)) + ".";
            }
        } while (output.next() != null);
        throw new Rejection(reason);
    }
}
