//! A student program that asks for lines in the way that its first line says.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::{AsFd, FromRawFd};
use std::process::Command;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

const FIONREAD: u64 = 0x541B;
const PAUSE: Duration = Duration::from_millis(30);

unsafe extern "C" {
    fn ioctl(fd: i32, request: u64, ...) -> i32;
    fn poll(fds: *mut (i32, [i16; 2]), count: u64, timeout: i32) -> i32;
}

fn main() {
    match line().trim() {
        "plain" => converse(line),
        "sleep" => converse(|| (sleep(PAUSE), line(), sleep(PAUSE)).1),
        "compute" => converse(|| {
            let start = Instant::now();
            while start.elapsed() < PAUSE {}
            line()
        }),
        "bytes" => from(BufReader::with_capacity(1, &*unbuffered())),
        "by-name" => from(BufReader::new(File::open("/dev/stdin").unwrap())),
        "copy" => {
            let copy = io::stdin().as_fd().try_clone_to_owned().unwrap();
            from(BufReader::new(File::from(copy)));
        }
        "thread" => converse(|| thread::spawn(line).join().unwrap()),
        "child" => converse(|| {
            let mut shell = Command::new("sh");
            shell.args(["-c", "read -r line && echo $line"]).stdin(std::process::Stdio::inherit());
            String::from_utf8(shell.output().unwrap().stdout).unwrap()
        }),
        "poll" => converse(|| {
            assert_eq!(unsafe { poll(&mut (0, [1, 0]), 1, -1) }, 1);
            line()
        }),
        "count" => converse(|| {
            assert_eq!(ready(), 0);
            line()
        }),
        "wait" => {
            while ready() == 0 {
                sleep(Duration::from_millis(1));
            }
            converse(line);
        }
        "all" => println!("{}", io::read_to_string(io::stdin()).unwrap().lines().count()),
        "splice" => drop(io::copy(&mut io::stdin(), &mut io::stdout()).unwrap()),
        "race" => {
            let read = || io::copy(&mut BufReader::new(&*unbuffered()), &mut io::sink()).unwrap();
            let readers = [(); 4].map(|()| thread::spawn(read));
            println!("{}", readers.map(|it| it.join().unwrap()).iter().sum::<u64>());
        }
        "leave" => println!("bye"),
        "say" => print!("{}", "x".repeat(line().trim().parse().unwrap())),
        "insist" => {
            let start = Instant::now();
            while line().is_empty() && start.elapsed() < Duration::from_secs(150) {}
        }
        "hang" => sleep(Duration::from_secs(150)),
        act => panic!("no such act: {act}"),
    }
}

fn converse(mut next: impl FnMut() -> String) {
    loop {
        print!("? ");
        io::stdout().flush().unwrap();
        match next() {
            line if line.is_empty() => return println!("end"),
            line => println!("{}", line.trim().len()),
        }
    }
}

fn from(mut reader: impl BufRead) {
    converse(|| line_of(&mut reader));
}

fn line() -> String {
    line_of(&mut io::stdin().lock())
}

fn line_of(reader: &mut impl BufRead) -> String {
    let mut line = String::new();
    reader.read_line(&mut line).unwrap();
    line
}

fn unbuffered() -> std::mem::ManuallyDrop<File> {
    std::mem::ManuallyDrop::new(unsafe { File::from_raw_fd(0) })
}

fn ready() -> i32 {
    let mut bytes = 0;
    assert_eq!(unsafe { ioctl(0, FIONREAD, &mut bytes) }, 0);
    bytes
}
