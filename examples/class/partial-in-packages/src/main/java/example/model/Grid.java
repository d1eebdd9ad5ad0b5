package example.model;

import java.util.Scanner;

/** Reading and searching a square grid of letters. */
public class Grid {
    static final int[][] STEPS = {
        {0, 1}, {0, -1}, {-1, 0}, {1, 0}, {-1, 1}, {-1, -1}, {1, 1}, {1, -1},
    };

    public static char[][] readGrid(Scanner in) {
        int size = in.nextInt();
        char[][] grid = new char[size][size];
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                grid[row][column] = in.next().charAt(0);
            }
        }
        return grid;
    }

    public static int count(char[][] grid, String word) {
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

    static boolean matches(char[][] grid, String word, int row, int column, int[] step) {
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
