package example;

import example.model.Grid;
import java.util.Scanner;

/** Problem 1: counts each word. */
public class GridSearch {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        char[][] grid = Grid.readGrid(in);
        int words = in.nextInt();
        for (int i = 0; i < words; i++) {
            String word = in.next();
            System.out.println(Grid.count(grid, word) + " " + word);
        }
    }
}
