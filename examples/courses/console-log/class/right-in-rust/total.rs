use std::io::{Write, stdin, stdout};

fn ask(prompt: &str) -> i64 {
    print!("{prompt}");
    stdout().flush().unwrap();
    let mut line = String::new();
    stdin().read_line(&mut line).unwrap();
    line.trim().parse().unwrap()
}

fn main() {
    let items = ask("How many items? ");
    let total: i64 = (1..=items).map(|item| ask(&format!("Price {item}: "))).sum();
    println!("Total: {total}");
}
