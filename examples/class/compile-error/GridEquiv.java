import java.util.Scanner;

/** Problem 2: compares the counts in two grids. */
public class GridEquiv {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        char[][] first = Grid.readGrid(in);
        char[][] second = Grid.readGrid(in);
        int words = in.nextInt();
        boolean equivalent = true;
        for (int i = 0; i < words; i++) {
            String word = in.next();
            if (Grid.count(first, word) != Grid.count(second, word)) {
                System.out.println(word);
                equivalant = false; // The fault: a misspelt name.
            }
        }
        if (equivalent) {
            System.out.println("Grids are equivalent.");
        }
    }
}
