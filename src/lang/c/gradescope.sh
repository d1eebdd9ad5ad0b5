# shellcheck shell=bash disable=SC2154 # settings.sh sets ID_wants.
# Both languages use this. Each wants the packages of its compiler.
install_c() { install_packages binutils libc6-dev make ${c_wants[@]+"${c_wants[@]}"}; }

install_cpp() { install_packages binutils libc6-dev make ${cpp_wants[@]+"${cpp_wants[@]}"}; }

use_c() { :; }

use_cpp() { :; }
