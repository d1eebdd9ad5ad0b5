import java.util.ArrayList;
import java.util.List;

public class Shelf {
    private final List<Book> books = new ArrayList<>();

    public void add(Book book) {
        books.add(book);
    }

    public int size() {
        return books.size();
    }

    /** The first of the longest books, or null if there are none. */
    public Book longest() {
        Book longest = null;
        for (Book book : books) {
            if (longest == null || book.pages > longest.pages) {
                longest = book;
            }
        }
        return longest;
    }
}
