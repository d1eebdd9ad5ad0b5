pub fn sum(numbers: &[i64]) -> i64 {
    numbers.iter().fold(0, |total, number| total + number)
}

pub fn median(numbers: &[i64]) -> f64 {
    match &sorted(numbers)[..] {
        [] => panic!("no numbers"),
        [only] => *only as f64,
        [low, high] => (low + high) as f64 / 2.0,
        [_, inner @ .., _] => median(inner),
    }
}

fn sorted(numbers: &[i64]) -> Vec<i64> {
    std::collections::BinaryHeap::from(numbers.to_vec()).into_sorted_vec()
}
