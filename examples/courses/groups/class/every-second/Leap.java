import java.util.Scanner;

public class Leap {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNextInt()) {
            int year = in.nextInt();
            boolean isLeap = year % 100 == 0 ? year % 400 == 0 : year % 2 == 0;
            System.out.println(year + (isLeap ? " leap" : " common"));
        }
    }
}
