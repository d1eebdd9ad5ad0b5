import java.util.Scanner;

/** Tries every word from every cell in every direction. */
public class NestedLoops {
    private static final int[][] STEPS = {
        {0, 1}, {0, -1}, {-1, 0}, {1, 0}, {-1, 1}, {-1, -1}, {1, 1}, {1, -1},
    };

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        char[][] first = readGrid(in);
        char[][] second = readGrid(in);
        int words = in.nextInt();
        boolean equivalent = true;
        for (int i = 0; i < words; i++) {
            String word = in.next();
            if (count(first, word) != count(second, word)) {
                System.out.println(word);
                equivalent = false;
            }
        }
        if (equivalent) {
            System.out.println("Grids are equivalent.");
        }
    }

    private static char[][] readGrid(Scanner in) {
        int size = in.nextInt();
        char[][] grid = new char[size][size];
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                grid[row][column] = in.next().charAt(0);
            }
        }
        return grid;
    }

    private static int count(char[][] grid, String word) {
        int count = 0;
        for (int row = 0; row < grid.length; row++) {
            for (int column = 0; column < grid.length; column++) {
                for (int[] step : STEPS) {
                    if (matches(grid, word, row, column, step)) {
                        count++;
                    }
                }
            }
        }
        return count;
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
