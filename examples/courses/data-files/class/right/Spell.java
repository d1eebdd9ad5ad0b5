import java.io.File;
import java.io.FileNotFoundException;
import java.util.HashSet;
import java.util.Scanner;
import java.util.Set;

public class Spell {
    public static void main(String[] args) throws FileNotFoundException {
        Set<String> known = new HashSet<>();
        try (Scanner list = new Scanner(new File("words.txt"))) {
            while (list.hasNext()) {
                known.add(list.next());
            }
        }
        Scanner in = new Scanner(System.in);
        while (in.hasNext()) {
            String word = in.next();
            if (!known.contains(word.toLowerCase())) {
                System.out.println(word);
            }
        }
    }
}
