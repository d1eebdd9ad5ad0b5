import java.util.Set;

/**
 * Reads the claims on one line, in time linear in its length.
 *
 * <p>A claim is a position (two numbers side by side) with the text that leads up to it. The last
 * claim on a line takes the text after it too, since a direction may follow its position.
 */
final class ClaimReader {
    /** Beyond any grid, and small enough that stepping from it cannot overflow. */
    private static final int HUGE = 999_999_999;
    private static final String PUNCTUATION = ",;()[]{}";
    private static final String FOUND = "FOUND";

    private static final class Position {
        int start;
        int end;
        int row;
        int column;
    }

    private final String line;
    private final Set<String> words;
    private int consumed;
    private Position upcoming;
    /** A second position with no word of its own belongs to the word before it. */
    private String lastWord;

    ClaimReader(String line, Set<String> words) {
        this.line = line;
        this.words = words;
        upcoming = findPosition(0);
    }

    /** Returns null when the line claims nothing more. */
    Claim next() throws Rejection {
        while (upcoming != null) {
            Position position = upcoming;
            upcoming = findPosition(position.end);
            String before = line.substring(consumed, position.start);
            String after = upcoming == null ? line.substring(position.end) : "";
            consumed = position.end;
            // "WORD not found at (-1,-1)" prints a placeholder and claims nothing.
            if (!deniesFinding(before)) {
                return claim(before + " " + after, position);
            }
        }
        return null;
    }

    private boolean deniesFinding(String text) {
        String letters = letters(text);
        int found = letters.lastIndexOf(FOUND);
        if (!letters.startsWith("NOT", found - 3)) {
            return false;
        }
        // "CANNOT found" is a claim about a word that ends in NOT; "CAN not found" is not.
        int not = afterLetters(text, found - 2) - 1;
        boolean standsAlone = not > 0 && !isLetter(text.charAt(not - 1));
        return !words.contains(letters.substring(0, found))
                || standsAlone && words.contains(letters.substring(0, found - 3));
    }

    private Claim claim(String text, Position position) throws Rejection {
        // The handout's own shape, with any spacing: the word is all that precedes "found".
        String letters = letters(text);
        int found = letters.lastIndexOf(FOUND);
        String wording;
        if (found > 0 && words.contains(letters.substring(0, found))) {
            lastWord = letters.substring(0, found);
            wording = upper(text.substring(afterLetters(text, found)));
        } else if (found < 0 && lastWord != null) {
            wording = upper(text);
        } else {
            int end = found > 0 ? afterLetters(text, found) : text.length();
            wording = takeWord(text, end);
        }
        return new Claim(lastWord, position.row, position.column, wording);
    }

    /**
     * Finds the listed word in a free sentence, before {@code end}, and returns the rest. A word in
     * capitals is preferred, since "at" or "left" may be on the list too.
     */
    private String takeWord(String text, int end) throws Rejection {
        for (boolean capitals : new boolean[] {true, false}) {
            for (int start = 0, stop = 0; start < end; start = ++stop) {
                while (stop < end && isLetter(text.charAt(stop))) {
                    stop++;
                }
                String token = text.substring(start, stop);
                if (words.contains(capitals ? token : upper(token))) {
                    lastWord = upper(token);
                    return upper(text.substring(0, start) + " " + text.substring(stop));
                }
            }
        }
        throw new Rejection("a position is given, but for no word of the list: "
                + Rejection.shown(line.trim()));
    }

    private Position findPosition(int from) {
        int start = skipToDigit(from);
        while (start < line.length()) {
            int gap = skipDigits(start);
            int second = skipToDigit(gap);
            if (second < line.length() && joinsNumbers(line.substring(gap, second))) {
                Position position = new Position();
                position.start = start;
                position.end = skipDigits(second);
                position.row = number(start, gap);
                position.column = number(second, position.end);
                return position;
            }
            start = second;
        }
        return null;
    }

    /** Whether the text between two numbers makes them a row and a column. */
    private static boolean joinsNumbers(String gap) {
        String letters = letters(gap);
        if (!letters.isEmpty()) {
            return letters.matches("(AND)?COL(UMN)?");
        }
        for (int at = 0; at < gap.length(); at++) {
            char c = gap.charAt(at);
            boolean sign = c == '-' && at > 0 && at == gap.length() - 1;
            if (!sign && !Lines.isSpacing(c) && PUNCTUATION.indexOf(c) < 0) {
                return false;
            }
        }
        return true;
    }

    private int number(int start, int end) {
        long value = 0;
        for (int at = start; at < end; at++) {
            value = Math.min(HUGE, value * 10 + line.charAt(at) - '0');
        }
        return (int) (start > 0 && line.charAt(start - 1) == '-' ? -value : value);
    }

    private int skipToDigit(int from) {
        int at = from;
        while (at < line.length() && !isDigit(line.charAt(at))) {
            at++;
        }
        return at;
    }

    private int skipDigits(int from) {
        int at = from;
        while (at < line.length() && isDigit(line.charAt(at))) {
            at++;
        }
        return at;
    }

    /** The index just past the first {@code count} letters. */
    private static int afterLetters(String text, int count) {
        int at = 0;
        for (int seen = 0; seen < count; at++) {
            seen += isLetter(text.charAt(at)) ? 1 : 0;
        }
        return at;
    }

    private static String letters(String text) {
        StringBuilder letters = new StringBuilder();
        for (int at = 0; at < text.length(); at++) {
            if (isLetter(text.charAt(at))) {
                letters.append(text.charAt(at));
            }
        }
        return upper(letters.toString());
    }

    private static String upper(String text) {
        char[] chars = text.toCharArray();
        for (int at = 0; at < chars.length; at++) {
            chars[at] = isLetter(chars[at]) ? Character.toUpperCase(chars[at]) : chars[at];
        }
        return new String(chars);
    }

    private static boolean isLetter(char c) {
        return c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
