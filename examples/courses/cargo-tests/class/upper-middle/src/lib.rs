pub fn sum(numbers: &[i64]) -> i64 {
    numbers.iter().sum()
}

pub fn median(numbers: &[i64]) -> f64 {
    sorted(numbers)[numbers.len() / 2] as f64
}

pub fn mode(numbers: &[i64]) -> Option<i64> {
    let times = |number: &i64| numbers.iter().filter(|other| *other == number).count();
    numbers.iter().copied().max_by_key(|number| (times(number), -number))
}

fn sorted(numbers: &[i64]) -> Vec<i64> {
    let mut copy = numbers.to_vec();
    copy.sort_unstable();
    copy
}
