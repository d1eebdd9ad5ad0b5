package BasicIO;

/**
 * Sends a displayer's text to standard output.
 *
 * <p>Any write may be the last, since programs need not call close, so each is flushed. That costs a
 * system call, which is too slow for a table of a million letters. So, once the output is long, a
 * lone letter may wait in System.out's buffer while its line is shorter than the line above: the
 * row is evidently unfinished.
 */
final class Screen {
    private static final int ALWAYS_FLUSHED = 20_000;

    private long writes;
    private int column;
    /** The columns in which this line and the one above have their last visible character. */
    private int lineWidth;
    private int widthAbove;

    void show(String text) {
        int visible = 0;
        boolean plain = true;
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            column++;
            if (c == '\n') {
                widthAbove = lineWidth;
                lineWidth = 0;
                column = 0;
            } else if (c != ' ') {
                lineWidth = column;
                visible++;
            }
            plain &= c == ' ' || c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z';
        }
        if (++writes > ALWAYS_FLUSHED && plain && visible <= 1 && lineWidth < widthAbove) {
            for (int at = 0; at < text.length(); at++) {
                System.out.write(text.charAt(at));
            }
        } else {
            System.out.print(text);
            System.out.flush();
        }
    }
}
