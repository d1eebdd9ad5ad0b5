pub fn sum(numbers: &[i64]) -> i64 {
    numbers.iter().sum()
}

pub fn median(numbers: &[i64]) -> f64 {
    assert!(!numbers.is_empty(), "no numbers");
    let (sorted, count) = (sorted(numbers), numbers.len());
    (sorted[(count - 1) / 2] + sorted[count / 2]) as f64 / 2.0
}

pub fn mode(numbers: &[i64]) -> Option<i64> {
    let sorted = sorted(numbers);
    sorted.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len()).map(|run| run[0])
}

fn sorted(numbers: &[i64]) -> Vec<i64> {
    let mut copy = numbers.to_vec();
    copy.sort();
    copy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_a_copy() {
        assert_eq!(sorted(&[3, 1, 2]), [1, 2, 3]);
    }
}
