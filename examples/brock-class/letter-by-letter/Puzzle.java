import BasicIO.*;

/** Prints a title, and reads the grid in a way that is right only with CRLF line endings. */
public class Puzzle {
    private static final int[][] STEPS = {
        {0, 1}, {0, -1}, {-1, 0}, {1, 0}, {-1, 1}, {-1, -1}, {1, 1}, {1, -1},
    };
    private static final String[] NAMES = {
        "right", "left", "up", "down", "up-right", "up-left", "down-right", "down-left",
    };

    public static void main(String[] args) {
        ASCIIDataFile in = new ASCIIDataFile();
        ASCIIDisplayer out = new ASCIIDisplayer(35, 70);
        int height = in.readInt();
        int width = in.readInt();
        out.writeLine("Puzzle of size (" + height + "," + width + ")");
        char[][] grid = new char[height][width];
        for (int row = 0; row < height; row++) {
            for (int column = 0; column < width; column++) {
                if (column > 0) {
                    in.readC();
                }
                grid[row][column] = in.readC();
                out.writeChar(grid[row][column]);
            }
            // After a lone LF, this would swallow the next row.
            in.readLine();
            out.newLine();
        }
        out.newLine();
        for (String word = in.readString(); !in.isEOF(); word = in.readString()) {
            out.writeLine(word + " " + search(grid, word));
        }
        in.close();
        out.close();
    }

    private static String search(char[][] grid, String word) {
        for (int row = 0; row < grid.length; row++) {
            for (int column = 0; column < grid[0].length; column++) {
                for (int way = 0; way < STEPS.length; way++) {
                    if (matches(grid, word, row, column, STEPS[way])) {
                        return "found (" + NAMES[way] + ") at (" + row + "," + column + ")";
                    }
                }
            }
        }
        return "not found";
    }

    private static boolean matches(char[][] grid, String word, int row, int column, int[] step) {
        for (int i = 0; i < word.length(); i++) {
            int r = row + i * step[0];
            int c = column + i * step[1];
            if (r < 0 || r >= grid.length || c < 0 || c >= grid[0].length) {
                return false;
            }
            if (grid[r][c] != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
