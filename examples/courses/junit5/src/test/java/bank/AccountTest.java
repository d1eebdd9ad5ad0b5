package bank;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccountTest {
    private final Account account = new Account();

    @ParameterizedTest
    @CsvSource({"1, 2, 3", "250, 750, 1000"})
    void addsDeposits(long first, long second, long balance) {
        account.deposit(first);
        account.deposit(second);
        assertEquals(balance, account.balance());
    }

    @Test
    void printsAStatement() throws IOException {
        account.deposit(500);
        account.withdraw(120);
        try (InputStream expected = getClass().getResourceAsStream("/statement.txt")) {
            assertEquals(new String(expected.readAllBytes(), UTF_8), account.statement());
        }
    }

    @Test
    void holdsLargeSums() {
        account.deposit(6_700_417_000L);
        assertThat(account.balance()).isEqualTo(6_700_417_000L);
    }

    @Nested
    class Withdrawals {
        @BeforeEach
        void payIn() {
            account.deposit(100);
        }

        @Test
        void lowerTheBalance() {
            account.withdraw(30);
            assertThat(account.balance()).isEqualTo(70);
        }

        @Test
        void mayNotOverdraw() {
            assertThrows(IllegalArgumentException.class, () -> account.withdraw(101));
        }
    }
}
