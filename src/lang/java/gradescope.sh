# shellcheck shell=bash disable=SC2154 # settings.sh sets ID_wants.
install_java() {
  local wanted release=${jdk:?}
  for wanted in ${java_wants[@]+"${java_wants[@]}"}; do
    ((wanted <= release)) || release=$wanted
  done
  command -v javac >/dev/null || install_packages "openjdk-$release-jdk-headless"
}

use_java() { :; }
