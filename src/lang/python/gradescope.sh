# shellcheck shell=bash
install_python() {
  command -v python3 >/dev/null || install_packages python3
  # shellcheck disable=SC2154
  if [[ " ${python_wants[*]} " == *" pytest "* ]]; then
    python3 -c 'import pytest' 2>/dev/null || install_packages python3-pytest
  fi
}

use_python() {
  :
}
