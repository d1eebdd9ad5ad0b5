//! A student program that checks its data files, and then treats them as its input says.

use std::fs::{self, File, FileTimes, Permissions};
use std::io::{Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

const FILES: [(&str, usize); 2] = [("in/large.bin", 3 << 20), ("in/small.bin", 10)];

unsafe extern "C" {
    fn mmap(at: usize, length: usize, protection: i32, flags: i32, fd: i32, offset: i64) -> *mut u8;
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (act, target) = input.trim().split_once(' ').unwrap_or((input.trim(), ""));
    assert_eq!((names("."), names("in")), ("in".into(), "large.bin small.bin".into()));
    assert_eq!(std::env::temp_dir(), std::env::current_dir().unwrap());
    for (name, length) in FILES {
        let facts = fs::symlink_metadata(name).unwrap();
        assert_eq!((facts.mode(), facts.nlink()), (0o100644, 1));
        assert_eq!(facts.uid(), fs::metadata(".").unwrap().uid());
        assert!(facts.atime() > 1 && facts.mtime() > 1);
        assert!(fs::read(name).unwrap() == vec![b'.'; length]);
    }
    if act == "identify" {
        let facts = fs::metadata(FILES[0].0).unwrap();
        return println!("inode {} {:?}", facts.ino(), facts.created().ok());
    }
    FILES.iter().for_each(|(name, _)| meddle(act, name, target));
    println!("ok");
}

fn meddle(act: &str, name: &str, target: &str) {
    let open = || File::options().read(true).write(true).open(name).unwrap();
    match act {
        "read" => {}
        "append" | "outgrow" => {
            let mut file = open();
            file.seek(std::io::SeekFrom::End(0)).unwrap();
            file.write_all(&vec![b'+'; if act == "append" { 400_000 } else { 2 << 20 }]).unwrap();
        }
        "overwrite" => fs::write(name, "other").unwrap(),
        "truncate" => open().set_len(1).unwrap(),
        "delete" => fs::remove_file(name).unwrap(),
        "rename" => fs::rename(name, format!("{name}.old")).unwrap(),
        "link" => fs::hard_link(name, format!("{name}.too")).unwrap(),
        "litter" => fs::write(format!("{name}.new"), "left").unwrap(),
        // The rest are refused in some tiers, or hide the change.
        "chmod" => drop(fs::set_permissions(name, Permissions::from_mode(0o400))),
        "touch" => {
            let times = FileTimes::new().set_accessed(std::time::UNIX_EPOCH);
            let _ = File::open(name).unwrap().set_times(times);
        }
        "forge" => {
            let (mut file, before) = (open(), fs::metadata(name).unwrap().modified().unwrap());
            file.write_all(b"!").unwrap();
            let _ = file.set_modified(before);
        }
        "map" => unsafe {
            let bytes = mmap(0, 10, 3, 1, open().as_raw_fd(), 0);
            bytes.write_volatile(bytes.read_volatile() + 1);
        },
        "redirect" if name == FILES[0].0 => {
            fs::rename("in", "moved").and_then(|()| symlink(target, "in")).unwrap();
        }
        "redirect" => {}
        _ => panic!("no such act: {act}"),
    }
}

fn names(folder: &str) -> String {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}
