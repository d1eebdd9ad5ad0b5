#!/usr/bin/env bash
# Compiles the Java helpers into the jar that the binary carries. Run it with JDK 17 after editing
# one. It needs Debian's junit4, junit5 and libassertj-core-java, none of which goes into the jar.
# With --check, it only fails if the jar is out of date.
set -euo pipefail
cd "$(dirname "$0")/../src/lang/java/helpers"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/classes"

compile() {
  javac -Xlint:all -Werror -XDstringConcat=inline -cp "$scratch/classes" -d "$scratch/classes" "$@"
}
compile --release 11 Attempt.java Compiler.java Console.java FileGuards.java Folder.java \
  Hooks.java Usage.java WarmUp.java Worker.java
compile --release 16 RecordHooks.java
jars=$(printf '/usr/share/java/%s.jar:' junit4 assertj-core apiguardian-api opentest4j \
  junit-jupiter-{api,engine,params} junit-platform-{commons,engine,launcher})
compile --release 11 -Xlint:-path -cp "$jars$scratch/classes" unit/*.java
mkdir "$scratch/classes/META-INF"
printf 'Manifest-Version: 1.0\nPremain-Class: grader.warm.Console\n' >"$scratch/classes/META-INF/MANIFEST.MF"

if [ "${1-}" = --check ]; then
  mkdir "$scratch/kept"
  (jar=$PWD/helpers.jar && cd "$scratch/kept" && jar --extract --file "$jar")
  diff -r "$scratch/kept" "$scratch/classes" || {
    echo "helpers.jar is out of date; run scripts/build-helpers.sh with JDK 17" >&2
    exit 1
  }
else
  jar --create --file helpers.jar --no-manifest --no-compress --date 2000-01-01T00:00:00Z \
    -C "$scratch/classes" .
fi
