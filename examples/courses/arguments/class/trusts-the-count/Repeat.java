public class Repeat {
    public static void main(String[] args) {
        if (args.length != 2) {
            System.err.println("usage: Repeat COUNT TEXT");
            System.exit(2);
        }
        for (int left = Integer.parseInt(args[0]); left > 0; left--) {
            System.out.println(args[1]);
        }
    }
}
