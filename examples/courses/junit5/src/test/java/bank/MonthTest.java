package bank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One account through one month: each test starts from what the last one left. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonthTest {
    private static final Account ACCOUNT = new Account();

    @Test
    @Order(1)
    void wagesComeIn() {
        ACCOUNT.deposit(2000);
        assertThat(ACCOUNT.balance()).isEqualTo(2000);
    }

    @Test
    @Order(2)
    void rentGoesOut() {
        ACCOUNT.withdraw(1500);
        assertThat(ACCOUNT.balance()).isEqualTo(500);
    }

    @Test
    @Order(3)
    void aHolidayIsRefused() {
        catchThrowable(() -> ACCOUNT.withdraw(900));
        assertThat(ACCOUNT.balance()).isEqualTo(500);
    }

    @Test
    @Order(4)
    void aRefundArrives() {
        long before = ACCOUNT.balance();
        ACCOUNT.deposit(25);
        assertThat(ACCOUNT.balance() - before).isEqualTo(25);
    }
}
