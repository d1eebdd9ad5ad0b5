import java.nio.charset.StandardCharsets;

/** The lines of any bytes that are not blank, whatever their line endings. */
final class Lines {
    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final char NO_BREAK_SPACE = 0xA0;

    private final String text;
    private int at;
    private int number;

    Lines(byte[] bytes) {
        text = new String(bytes, StandardCharsets.UTF_8);
    }

    /** A second reader, at the same place as {@code other}. */
    Lines(Lines other) {
        text = other.text;
        at = other.at;
        number = other.number;
    }

    /** Returns null at the end. */
    String next() {
        while (at < text.length()) {
            int start = at;
            boolean blank = true;
            for (; at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r'; at++) {
                blank &= isSpacing(text.charAt(at));
            }
            int end = at;
            at += text.startsWith("\r\n", at) ? 2 : 1;
            number++;
            if (!blank) {
                return text.substring(start, end);
            }
        }
        return null;
    }

    /** The number of the line last returned, from 1. */
    int number() {
        return number;
    }

    /** Includes the NULs of an oversized char array, which a window does not show. */
    static boolean isSpacing(char c) {
        return c <= ' ' || c == NO_BREAK_SPACE || c == BYTE_ORDER_MARK;
    }

    static String withoutSpacing(String line) {
        StringBuilder kept = new StringBuilder();
        for (int at = 0; at < line.length(); at++) {
            if (!isSpacing(line.charAt(at))) {
                kept.append(line.charAt(at));
            }
        }
        return kept.toString();
    }
}
