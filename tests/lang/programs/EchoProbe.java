import java.io.*;
import java.util.*;

/** Reads its input in the way that the first character names, between marks that show when. */
public class EchoProbe {
    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        InputStream in = System.in;
        out.print("way? ");
        int way = in.read();
        out.print("[" + in.available() + "]");
        in.read();
        switch (way) {
            case 's':
                Scanner scanner = new Scanner(in);
                for (out.print("n? "); scanner.hasNextInt(); out.print("n? ")) out.println(-scanner.nextInt());
                break;
            case 'b':
                BufferedReader reader = new BufferedReader(new InputStreamReader(in));
                out.print(reader.ready() + "? ");
                out.println(reader.readLine().length() + " " + reader.ready());
                break;
            case 'a': out.println(in.readAllBytes().length); break;
            case 'r':
                byte[] bytes = new byte[9000];
                for (int count = 0; count >= 0; out.print("<" + count + ">")) count = in.read(bytes);
                break;
            case 'w':
                while (in.available() == 0) out.print('.');
                out.println(in.read());
                break;
            case 'u':
                PrintWriter late = new PrintWriter(out);
                late.print("late? ");
                in.read();
                late.close();
                break;
            case 'h': out.write('?'); in.read(); out.println(); break;
            default: throw new IllegalArgumentException();
        }
    }
}
