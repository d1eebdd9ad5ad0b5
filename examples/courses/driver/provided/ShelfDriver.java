import java.util.Scanner;

public class ShelfDriver {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Shelf shelf = new Shelf();
        while (in.hasNext()) {
            String command = in.next();
            if (command.equals("add")) {
                shelf.add(new Book(in.next(), in.nextInt()));
            } else if (command.equals("size")) {
                System.out.println(shelf.size());
            } else {
                Book longest = shelf.longest();
                System.out.println(longest == null ? "none" : longest.title);
            }
        }
    }
}
