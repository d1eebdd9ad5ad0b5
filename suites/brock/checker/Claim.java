/** A statement that a word starts at a cell and runs in a direction. */
final class Claim {
    final String word;
    private final int row;
    private final int column;
    /** The upper-case text around the word, which holds the direction's parts in any order. */
    private final String wording;

    Claim(String word, int row, int column, String wording) {
        this.word = word;
        this.row = row;
        this.column = column;
        this.wording = wording;
    }

    void verify(String[] rows) throws Rejection {
        int down = step("UP", "DOWN");
        int right = step("LEFT", "RIGHT");
        if (down == 0 && right == 0) {
            throw new Rejection(Rejection.shown(word)
                    + " has no direction; say it with up, down, left and right.");
        }
        for (int at = 0; at < word.length(); at++) {
            int r = row + at * down;
            int c = column + at * right;
            boolean inside = r >= 0 && r < rows.length && c >= 0 && c < rows[r].length();
            if (!inside || rows[r].charAt(c) != word.charAt(at)) {
                throw new Rejection(Rejection.shown(word) + " does not run " + name(down, right)
                        + " from (" + row + "," + column + "): (" + r + "," + c + ") "
                        + (inside ? "holds " + rows[r].charAt(c) : "is outside the grid")
                        + ". Positions are (row,column), counted from 0.");
            }
        }
    }

    private int step(String back, String forth) throws Rejection {
        if (wording.contains(back) && wording.contains(forth)) {
            throw new Rejection("the direction of " + Rejection.shown(word) + " says both "
                    + back + " and " + forth + ".");
        }
        return wording.contains(back) ? -1 : wording.contains(forth) ? 1 : 0;
    }

    private static String name(int down, int right) {
        String vertical = down < 0 ? "up" : down > 0 ? "down" : "";
        String horizontal = right < 0 ? "left" : right > 0 ? "right" : "";
        return vertical + (down != 0 && right != 0 ? "-" : "") + horizontal;
    }
}
