import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/** Finds locations with nested loops, then follows the handout's algorithm to the letter. */
public class NestedLoops {
    private static final int[][] STEPS = {
        {0, 1}, {0, -1}, {-1, 0}, {1, 0}, {-1, 1}, {-1, -1}, {1, 1}, {1, -1},
    };

    private static final class Location {
        final String word;
        final int row;
        final int column;
        final int[] step;

        Location(String word, int row, int column, int[] step) {
            this.word = word;
            this.row = row;
            this.column = column;
            this.step = step;
        }

        boolean intersects(Location other) {
            for (int i = 0; i < word.length(); i++) {
                for (int j = 0; j < other.word.length(); j++) {
                    boolean sameRow = row + i * step[0] == other.row + j * other.step[0];
                    boolean sameColumn = column + i * step[1] == other.column + j * other.step[1];
                    if (sameRow && sameColumn) {
                        return true;
                    }
                }
            }
            return false;
        }
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        char[][] grid = readGrid(in);
        int words = in.nextInt();
        List<Location> left = new ArrayList<>();
        for (int i = 0; i < words; i++) {
            locate(grid, in.next(), left);
        }
        if (isGridChained(left)) {
            System.out.println("Grid is chained.");
        }
        left.stream().map(location -> location.word).distinct().forEach(System.out::println);
    }

    /** Leaves in the list the locations that are not chained to its first. */
    private static boolean isGridChained(List<Location> left) {
        if (left.isEmpty()) {
            return true;
        }
        List<Location> chain = new ArrayList<>();
        chain.add(left.remove(0));
        while (!left.isEmpty()) {
            Location next = findIntersection(chain, left);
            if (next == null) {
                return false;
            }
            left.remove(next);
            chain.add(next);
        }
        return true;
    }

    private static Location findIntersection(List<Location> chain, List<Location> left) {
        for (Location candidate : left) {
            for (Location link : chain) {
                if (link.intersects(candidate)) {
                    return candidate;
                }
            }
        }
        return null;
    }

    private static void locate(char[][] grid, String word, List<Location> found) {
        for (int row = 0; row < grid.length; row++) {
            for (int column = 0; column < grid.length; column++) {
                for (int[] step : STEPS) {
                    if (matches(grid, word, row, column, step)) {
                        found.add(new Location(word, row, column, step));
                    }
                }
            }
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
