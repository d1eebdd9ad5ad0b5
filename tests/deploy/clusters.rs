//! A site with several clusters, played by stand-ins for Slurm's commands.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::{Project, Ran};

/// Notes which clusters it was asked for, by Slurm's rules. Of several, an array gets the first
/// and any other job the last. Both jobs stay in the queue.
const STAND_IN: &str = r#"#!/bin/sh
program=${0##*/} wanted=$SLURM_CLUSTERS
[ "$program" = sbatch ] && wanted=${SBATCH_CLUSTERS:-$wanted}
for word; do
  [ "$last" = -M ] && wanted=$word
  case $word in --clusters=*) wanted=${word#*=} ;; --array=*) program=array ;; esac
  last=$word
done
echo "$program ${wanted:-local}" >>"$CALLS"
case $program in
  array) echo "100${wanted:+;${wanted%%,*}}" ;;
  sbatch) [ -z "$REFUSE_MERGE" ] && echo "7${wanted:+;${wanted##*,}}" ;;
  squeue) echo "100 PENDING Priority" ;;
esac
"#;

fn site() -> Project {
    let project = Project::sum("");
    project.write("class/idle/notes.txt", "to do");
    for program in ["bin/sbatch", "bin/squeue", "bin/scancel"] {
        project.write(program, STAND_IN);
        fs::set_permissions(project.path(program), PermissionsExt::from_mode(0o755)).unwrap();
    }
    project
}

fn submit(project: &Project, options: &[&str], variables: &[(&str, &str)]) -> Ran {
    let mut command =
        project.command(&[&["grade", "class", "--slurm", "--detach", "--"], options].concat());
    command.env("PATH", project.path("bin")).env("CALLS", project.path("calls"));
    Ran::of(command.envs(variables.iter().copied()))
}

#[test]
fn the_merge_and_every_later_command_go_to_the_cluster_of_the_array() {
    for (options, variables) in [
        (&["--clusters=north,south"][..], &[][..]),
        (&["-M", "north,south"], &[]),
        (&[], &[("SBATCH_CLUSTERS", "north,south")]),
        (&[], &[("SLURM_CLUSTERS", "north,south")]),
    ] {
        let project = site();
        submit(&project, options, variables).exits(0);
        submit(&project, options, variables).exits(2).says("scancel --clusters=north 100 7");
        assert_eq!(project.read("calls"), "array north,south\nsbatch north\nsqueue north\n");
    }
    let project = site();
    submit(&project, &["-M", "north,south"], &[("REFUSE_MERGE", "yes")]).exits(2);
    assert!(project.read("calls").ends_with("scancel north\n"));
}

#[test]
fn jobs_on_the_local_cluster_are_looked_for_there() {
    let project = site();
    submit(&project, &[], &[]).exits(0);
    submit(&project, &[], &[("SLURM_CLUSTERS", "south")]).exits(2).says("scancel 100 7");
    assert_eq!(project.read("calls"), "array local\nsbatch local\nsqueue local\n");
}
