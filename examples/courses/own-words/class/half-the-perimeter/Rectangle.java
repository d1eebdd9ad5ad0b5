import java.util.Scanner;

public class Rectangle {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int width = in.nextInt();
        int height = in.nextInt();
        System.out.println("Area: " + width * height);
        System.out.println("Perimeter: " + (width + height));
        System.out.println(width == height ? "It is a square." : "It is an oblong.");
    }
}
