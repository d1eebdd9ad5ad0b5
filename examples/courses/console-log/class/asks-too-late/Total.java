import java.util.Scanner;

public class Total {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("How many items? ");
        int items = in.nextInt();
        int total = 0;
        for (int item = 1; item <= items; item++) {
            total += in.nextInt();
            System.out.print("Price " + item + ": ");
        }
        System.out.println("Total: " + total);
    }
}
