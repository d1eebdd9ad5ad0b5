//! One test leaves nothing for the next, though they run in one series.

use crate::rig::Rig;
use crate::suite::{self, PASSED, assert_fates, case, find, problem};

/// Says `ok` only if it finds itself alone in an empty folder; then leaves all that it can.
const LITTER: &str = r#"
    use std::{env, fs, process::{self, Command}};
    fn main() {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        let (mib, tier) = input.trim().split_once(' ').unwrap();
        assert_eq!(fs::read_dir(".").unwrap().count(), 0);
        assert_eq!(fs::read_dir(env::temp_dir()).unwrap().count(), 0);
        if tier == "full" {
            let names = fs::read_dir("/proc").unwrap().map(|entry| entry.unwrap().file_name());
            let ids: Vec<u32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
            assert!(process::id() == 2 && ids.iter().all(|id| *id <= 2), "{ids:?}");
        }
        fs::write("litter", "left").unwrap();
        Command::new("sleep").arg("30").spawn().unwrap();
        std::hint::black_box(vec![1u8; mib.parse::<usize>().unwrap() << 20]);
        println!("ok");
    }"#;

pub fn runs_start_afresh(rig: &Rig) {
    let tier = rig.tier;
    let cases = [
        case("1-large", format!("100 {tier}"), PASSED),
        case("2-too-large", format!("4000 {tier}"), ("memory-limit", "")),
        case("3-small", format!("1 {tier}"), PASSED),
        case("4-small", format!("2 {tier}"), PASSED),
    ];
    suite::write(rig, "", &[("litter/litter.rs", LITTER)], &cases);
    let results = rig.run(&["grade", "class", "--json", "--jobs", "1"]).exits(0).json();
    let litter = problem(&results, "litter");
    assert_fates(litter, &cases);
    let peak_mib = |name| find(litter, name)["peak_memory_kib"].as_u64().unwrap() >> 10;
    assert!(peak_mib("1-large") >= 100 && peak_mib("3-small") < 50, "{litter:#}");
    rig.assert_tidy();
}
