package bank;

public class Account {
    private long balance;
    private String history = "";

    public void deposit(long cents) {
        balance += cents;
        history += "in " + cents + "\n";
    }

    public void withdraw(long cents) {
        if (cents > balance) {
            throw new IllegalArgumentException();
        }
        balance -= cents;
        history += "out " + cents + "\n";
    }

    public long balance() {
        return balance;
    }
}
