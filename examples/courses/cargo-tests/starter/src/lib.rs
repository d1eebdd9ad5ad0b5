pub fn sum(numbers: &[i64]) -> i64 {
    todo!("add up {numbers:?}")
}

/// Panics with "no numbers" if there are none.
pub fn median(numbers: &[i64]) -> f64 {
    todo!("find the middle of {:?}", sorted(numbers))
}

/// The most frequent number, and of several the smallest.
pub fn mode(numbers: &[i64]) -> Option<i64> {
    todo!("count each of {numbers:?}")
}

fn sorted(numbers: &[i64]) -> Vec<i64> {
    todo!("sort a copy of {numbers:?}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_a_copy() {
        assert_eq!(sorted(&[3, 1, 2]), [1, 2, 3]);
    }
}
