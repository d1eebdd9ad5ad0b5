import java.io.FileNotFoundException;
import java.io.PrintWriter;
import java.util.Scanner;

public class Split {
    public static void main(String[] args) throws FileNotFoundException {
        Scanner in = new Scanner(System.in);
        PrintWriter even = new PrintWriter("even.txt");
        PrintWriter odd = new PrintWriter("odd.txt");
        while (in.hasNextInt()) {
            int number = in.nextInt();
            (number % 2 != 0 ? odd : even).println(number);
        }
        even.close();
        odd.close();
        System.out.println("Done.");
    }
}
