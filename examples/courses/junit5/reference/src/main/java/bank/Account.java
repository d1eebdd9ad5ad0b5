package bank;

import java.util.ArrayList;
import java.util.List;

public class Account {
    private final List<Long> changes = new ArrayList<>();

    public void deposit(long cents) {
        changes.add(cents);
    }

    public void withdraw(long cents) {
        if (cents > balance()) {
            throw new IllegalArgumentException("the balance is too low");
        }
        changes.add(-cents);
    }

    public long balance() {
        return changes.stream().mapToLong(Long::longValue).sum();
    }

    public String statement() {
        StringBuilder text = new StringBuilder();
        for (long change : changes) {
            text.append(change < 0 ? "out " : "in ").append(Math.abs(change)).append('\n');
        }
        return text + "balance " + balance() + "\n";
    }
}
