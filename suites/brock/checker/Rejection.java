/** Why an output is wrong, in a sentence for the student. */
final class Rejection extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int LONGEST_SHOWN = 40;

    Rejection(String reason) {
        super(reason);
    }

    /** Makes any text short and printable. */
    static String shown(String text) {
        StringBuilder shown = new StringBuilder();
        for (int at = 0; at < Math.min(text.length(), LONGEST_SHOWN); at++) {
            char c = text.charAt(at);
            shown.append(c >= ' ' && c <= '~' ? c : '?');
        }
        return text.length() > LONGEST_SHOWN ? shown + "..." : shown.toString();
    }
}
