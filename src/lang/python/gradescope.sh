# shellcheck shell=bash
# A course that names its interpreter gets the same release, and its environment's packages.
install_python() {
  local wanted release='' wants_pytest=false requirements=()
  # shellcheck disable=SC2154
  for wanted in ${python_wants[@]+"${python_wants[@]}"}; do
    case $wanted in
    pytest) wants_pytest=true ;;
    *==*) requirements+=("$wanted") ;;
    *) release=$(printf '%s\n' "$release" "$wanted" | sort -V | tail -n 1) ;;
    esac
  done
  if [ -z "$release" ]; then
    command -v python3 >/dev/null || install_packages python3
    ! $wants_pytest || python3 -c 'import pytest' 2>/dev/null || install_packages python3-pytest
    return
  fi
  if ! install_packages "$release" "$release-venv"; then
    # Ubuntu has one release of Python, and this archive has the others.
    install_packages software-properties-common gpg-agent
    add-apt-repository -y ppa:deadsnakes/ppa
    install_packages "$release" "$release-venv"
  fi
  ! $wants_pytest || requirements+=(pytest)
  "$release" -m venv /opt/python
  ((${#requirements[@]} == 0)) || /opt/python/bin/pip install --no-cache-dir "${requirements[@]}"
}

use_python() {
  [ ! -d /opt/python/bin ] || export PATH=/opt/python/bin:$PATH
}
