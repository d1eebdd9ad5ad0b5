# shellcheck shell=bash
install_java() {
  command -v javac >/dev/null || install_packages "openjdk-${jdk:?}-jdk-headless"
}

use_java() { :; }
