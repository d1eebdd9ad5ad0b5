use tally::{mode, sum};

#[test]
fn sums() {
    assert_eq!(sum(&[4, -1, 7]), 10);
}

#[test]
fn the_mode_of_a_tie_is_the_smaller() {
    assert_eq!(mode(&[5, 2, 5, 2, 9]), Some(2));
}

mod median {
    use tally::median;

    #[test]
    fn of_an_odd_count() {
        assert_eq!(median(&[9, 1, 4]), 4.0);
    }

    #[test]
    fn of_an_even_count() {
        assert_eq!(median(&[8, 1, 4, 3]), 3.5);
    }

    #[test]
    #[should_panic(expected = "no numbers")]
    fn of_nothing() {
        median(&[]);
    }
}
