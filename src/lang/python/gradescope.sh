# shellcheck shell=bash
install_python() {
  command -v python3 >/dev/null || install_packages python3
}

use_python() {
  :
}
