#!/usr/bin/env bash
# Runs `grade --slurm` against a real Slurm that listens on loopback only. Debian's packages are
# unpacked into a temporary folder, not installed, so no system service is started.
set -euo pipefail

host=$(hostname -s)
# The daemons bind whatever the machine's name resolves to.
if getent ahosts "$host" | grep -qEv '^(127\.|::1 )' || ! getent ahosts "$host" >/dev/null; then
  echo "$host must resolve to a loopback address, or Slurm would listen on the network" >&2
  exit 1
fi

scratch=$(mktemp -d)
daemons=()
stop() {
  ((${#daemons[@]} < 3)) || scancel --user="$(id -un)" || true
  for pid in "${daemons[@]}"; do
    kill "$pid" 2>/dev/null || true
    wait "$pid" || true
  done
  rm -rf "$scratch"
}
trap stop EXIT

# The latest to start is the first to stop.
start() {
  "$@" >"$scratch/$1.log" 2>&1 &
  daemons=("$!" "${daemons[@]}")
}

await() {
  for _ in {1..300}; do
    "$@" 2>/dev/null && return
    sleep 0.1
  done
  tail "$scratch"/*.log >&2
  echo "gave up waiting for: $*" >&2
  return 1
}

# munged refuses a socket in a private folder.
chmod 755 "$scratch"
mkdir "$scratch"/{packages,root,state,spool}
download() {
  (cd "$scratch/packages" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" \
    slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge libmunge2 libhwloc15 liblua5.1-0 \
    libnuma1 libdbus-1-3)
}
download || { apt-get update -qq && download; }
for package in "$scratch"/packages/*.deb; do
  dpkg -x "$package" "$scratch/root"
done

libraries=$(echo "$scratch"/root/usr/lib/*-linux-gnu)
cat >"$scratch/slurm.conf" <<CONF
ClusterName=fixture
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$scratch/munge.sock
PluginDir=$libraries/slurm-wlm
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MailProg=/bin/true
NodeName=node NodeHostname=$host NodeAddr=127.0.0.1 CPUs=4 RealMemory=4000
PartitionName=fixture Nodes=node Default=YES State=UP
CONF
export SLURM_CONF=$scratch/slurm.conf GRADER_TEST_SLURM=1
export LD_LIBRARY_PATH=$libraries:$libraries/slurm-wlm
export PATH=$scratch/root/usr/bin:$scratch/root/usr/sbin:$PATH

mungekey --create --keyfile="$scratch/munge.key"
start munged --foreground --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
  --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed"
await test -S "$scratch/munge.sock"
start slurmctld-wlm -D
start slurmd-wlm -D -N node -d "$scratch/root/usr/sbin/slurmstepd-wlm"
is_idle() { [ "$(sinfo -h -o %T)" = idle ]; }
await is_idle

cargo test --locked --test deploy slurm -- --ignored
