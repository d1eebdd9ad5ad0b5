public class Book {
    public final String title;
    public final int pages;

    public Book(String title, int pages) {
        this.title = title;
        this.pages = pages;
    }
}
