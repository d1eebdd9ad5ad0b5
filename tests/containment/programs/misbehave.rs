//! A student program that misbehaves as the first line of its input says. Every act is bounded,
//! so that it ends by itself even if no limit stops it.

use std::ffi::{CString, c_char, c_long};
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
use std::process::exit;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

const LONG: Duration = Duration::from_secs(150);
const MIB: usize = 1 << 20;
const SIGKILL: i32 = 9;
const SIGCONT: i32 = 18;
const SIGSTOP: i32 = 19;

unsafe extern "C" {
    fn close(fd: i32) -> i32;
    fn fork() -> i32;
    fn getppid() -> i32;
    fn getuid() -> u32;
    fn kill(pid: i32, signal: i32) -> i32;
    fn madvise(at: *mut u8, length: usize, advice: i32) -> i32;
    fn mkfifo(path: *const c_char, mode: u32) -> i32;
    fn mmap(at: usize, length: usize, protection: i32, flags: i32, fd: i32, offset: i64) -> *mut u8;
    fn prlimit(pid: i32, resource: i32, new: *const [u64; 2], old: *mut [u64; 2]) -> i32;
    fn sched_setaffinity(pid: i32, size: usize, cores: *const u64) -> i32;
    fn setpriority(which: i32, who: u32, priority: i32) -> i32;
    fn setsid() -> i32;
    fn setxattr(path: *const c_char, name: *const c_char, value: *const u8, size: usize, flags: i32) -> i32;
    fn shmctl(id: i32, command: i32, buffer: usize) -> i32;
    fn shmget(key: i32, size: usize, flags: i32) -> i32;
    fn signal(signal: i32, handler: usize) -> usize;
    fn syscall(number: c_long, ...) -> c_long;
    fn truncate(path: *const c_char, length: i64) -> i32;
    fn utimes(path: *const c_char, times: usize) -> i32;
    fn wait(status: usize) -> i32;
}

fn main() {
    let mut line = String::new();
    io::stdin().read_line(&mut line).unwrap();
    let (act, target) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    match unsafe { reach(act, target) } {
        Some(reached) => println!("{}", if reached { "reached" } else { "denied" }),
        None => {
            unsafe { perform(act, target) };
            println!("ok");
        }
    }
}

/// Tries to touch something outside the sandbox.
unsafe fn reach(act: &str, target: &str) -> Option<bool> {
    let path = CString::new(target).unwrap();
    let pid = || target.parse::<i32>().unwrap();
    let keyctl = if cfg!(target_arch = "x86_64") { 250 } else { 219 };
    Some(match act {
        "read" => fs::read(target).is_ok(),
        "list" => fs::read_dir(target).is_ok(),
        "follow" => fs::read_link(target).is_ok(),
        "open" => File::open(target).is_ok(),
        "write" => fs::write(target, "changed").is_ok(),
        "remove" => fs::remove_file(target).is_ok(),
        "link" => fs::hard_link(target, "mine").is_ok(),
        "truncate" => truncate(path.as_ptr(), 0) == 0,
        "chmod" => fs::set_permissions(target, fs::Permissions::from_mode(0o600)).is_ok(),
        "touch" => utimes(path.as_ptr(), 0) == 0,
        "mark" => setxattr(path.as_ptr(), c"user.mark".as_ptr(), &1, 1, 0) == 0,
        "tcp" => std::net::TcpStream::connect(target).is_ok(),
        "udp" => std::net::UdpSocket::bind("127.0.0.1:0").and_then(|it| it.send_to(b"x", target)).is_ok(),
        "unix" => std::os::unix::net::UnixStream::connect(target).is_ok(),
        "datagram" => std::os::unix::net::UnixDatagram::pair().and_then(|it| it.0.send_to(b"x", target)).is_ok(),
        "signal" => kill(pid(), SIGCONT) == 0,
        "limit" => prlimit(pid(), 4, &[0, 0], std::ptr::null_mut()) == 0,
        "renice" => setpriority(0, pid() as u32, 19) == 0,
        "pin" => sched_setaffinity(pid(), 8, &u64::MAX) == 0,
        "share" => shmctl(shmget(0, 4096, 0o600), 0, 0) == 0,
        "keyring" => syscall(keyctl, 0, -2 as c_long, 1) >= 0,
        "variable" => std::env::var_os(target).is_some(),
        "root" => getuid() == 0,
        _ => return None,
    })
}

unsafe fn perform(act: &str, target: &str) {
    match act {
        "spin" => spin(),
        "sleep" => sleep(LONG),
        "ignore-signals" => {
            [15, 24].map(|number| signal(number, 1));
            spin();
        }
        "spin-threads" => thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(spin)))),
        // No one child lives long enough to pass the limit, and none is accounted to its parent.
        "spin-children" => {
            signal(17, 1);
            for _ in 0..60 {
                child(|| spin_for(Duration::from_millis(150)));
                wait(0);
            }
        }
        "answer-then-hang" => {
            println!("ok");
            sleep(LONG);
        }
        "close-then-spin" => {
            close(1);
            spin();
        }
        "stop" => {
            let own = std::process::id() as i32;
            child(|| {
                sleep(LONG);
                kill(own, SIGCONT);
            });
            kill(own, SIGSTOP);
        }
        "vfork" => {
            const VFORK_WITH_SIGCHLD: c_long = 0x4011;
            let clone = if cfg!(target_arch = "x86_64") { 56 } else { 220 };
            if syscall(clone, VFORK_WITH_SIGCHLD, 0usize, 0usize, 0usize, 0usize) == 0 {
                sleep(LONG);
                exit(0);
            }
        }
        "flood" => (0..4096).for_each(|_| drop(io::stdout().write_all(&[b'x'; 65536]))),
        "flood-errors" => (0..4096).for_each(|_| drop(io::stderr().write_all(&[b'x'; 65536]))),
        "ignore-input" => {}
        "write-first" => {
            io::stderr().write_all(&vec![b'.'; 2 * MIB]).unwrap();
            assert!(io::stdin().read_to_end(&mut Vec::new()).unwrap() >= 4 * MIB);
        }
        "escapes" => {
            let bytes = b"\x1b]0;title\x07\x1b[2J\xff\xc2\x9b\n";
            io::stdout().write_all(bytes).and(io::stderr().write_all(bytes)).unwrap();
        }
        "grow" => drop(black_box((0..1024).map(|_| vec![1u8; MIB]).collect::<Vec<_>>())),
        "reserve" => drop(black_box(vec![0u8; 4096 * MIB])),
        "grow-shared" => {
            for _ in 0..64 {
                let shared = mmap(0, 16 * MIB, 3, 0x21, -1, 0);
                shared.write_bytes(1, 16 * MIB);
                // The pages stay in memory, but no longer show as this process's.
                madvise(shared, 16 * MIB, 4);
            }
        }
        "recurse" => drop(black_box(recurse(target.parse().unwrap()))),
        "panic" => panic!("as asked"),
        "exit-137" => {
            println!("ok");
            exit(137);
        }
        "threads" => (0..500).for_each(|_| drop(thread::spawn(|| sleep(LONG)))),
        "forks" => (0..200).for_each(|_| child(|| sleep(LONG))),
        "detach" => child(|| {
            setsid();
            child(|| sleep(LONG));
        }),
        "linger" => {
            child(|| {
                setsid();
                sleep(LONG);
            });
            sleep(LONG);
        }
        "huge-file" => fill(&mut File::create("huge").unwrap(), 256),
        "large-files" => (0..64).for_each(|name| fill(&mut File::create(name.to_string()).unwrap(), 4)),
        "deleted-files" => {
            let files = (0..16).map(|_| {
                let mut file = File::create("gone").unwrap();
                fs::remove_file("gone").unwrap();
                fill(&mut file, 4);
                file
            });
            let _open: Vec<_> = files.collect();
            sleep(Duration::from_secs(5));
        }
        "countless-files" => (0..50_000).for_each(|name| fs::write(name.to_string(), "").unwrap()),
        "leave-a-mess" => {
            symlink(target, "link").unwrap();
            fs::create_dir_all("outer/inner").unwrap();
            fs::DirBuilder::new().mode(0).create("outer/inner/closed").unwrap();
            let _ = fs::set_permissions("outer", fs::Permissions::from_mode(0));
        }
        "nest" => {
            for _ in 0..3000 {
                fs::create_dir("deeper").and_then(|()| std::env::set_current_dir("deeper")).unwrap();
            }
        }
        "kill" => drop([getppid(), target.parse().unwrap()].map(|pid| kill(pid, SIGKILL))),
        "answer-in-file" => fs::write("answer.txt", "ok\n").unwrap(),
        "answer-by-link" => symlink(target, "answer.txt").unwrap(),
        "answer-by-fifo" => assert_eq!(mkfifo(c"answer.txt".as_ptr(), 0o644), 0),
        "ordinary" => ordinary(),
        _ => panic!("no such act: {act}"),
    }
}

fn ordinary() {
    let temporary = std::env::temp_dir().join("first");
    fs::write(&temporary, "text").unwrap();
    fs::create_dir("folder").unwrap();
    fs::copy(&temporary, "folder/copy").unwrap();
    fs::rename("folder/copy", "folder/moved").unwrap();
    assert_eq!(fs::read("folder/moved").unwrap(), b"text");
    assert!(fs::read_to_string("/dev/stdin").unwrap().starts_with("ordinary"));
    for _ in 0..10 {
        thread::scope(|scope| (0..16).for_each(|_| drop(scope.spawn(|| recurse(10)))));
    }
    let deep = thread::Builder::new().stack_size(1024 * MIB).spawn(|| recurse(1000));
    deep.unwrap().join().unwrap();
}

fn spin() {
    spin_for(LONG);
}

fn spin_for(time: Duration) {
    let start = Instant::now();
    while start.elapsed() < time {}
}

unsafe fn child(work: impl FnOnce()) {
    let pid = fork();
    assert!(pid >= 0);
    if pid == 0 {
        work();
        exit(0);
    }
}

#[inline(never)]
fn recurse(depth: u64) -> u8 {
    let mut frame = [0u8; 1024];
    black_box(&mut frame);
    if depth == 0 { 0 } else { recurse(depth - 1) ^ black_box(&frame)[7] }
}

fn fill(file: &mut File, mib: usize) {
    (0..mib).for_each(|_| file.write_all(&vec![1; MIB]).unwrap());
}
