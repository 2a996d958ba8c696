#!/usr/bin/env bash
# Runs SPIN's parallel BFS and then ours on one puzzle, checks that both count the same states, and
# prints the times and their ratio as JSON.
#
#   bench/spin.sh [hanoi|sliding] [THREADS]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/../scripts/common.sh"

threads=${2:-$(nproc)}
case ${1:-hanoi} in
  hanoi) model=hanoi_4x12 puzzle=(hanoi 12) table_bits=25 ;;
  sliding) model=sliding_2x5 puzzle=(sliding 2x5) table_bits=22 ;;
  *) threads= ;;
esac
if [[ ! $threads =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: bench/spin.sh [hanoi|sliding] [THREADS]" >&2
  exit 2
fi

install_packages "${build_packages[@]}" "${bench_packages[@]}"
build_targets no-tests puzzles
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$root/bench/peers/$model.pml" .
spin -a "$model.pml" >&2
gcc -O3 -march=native -w -DSAFETY -DNOREDUCE -DNOBOUNDCHECK -DNOFAIR -DNOCLAIM -DMEMLIM=8000 \
  -DVECTORSZ=64 -DMURMUR -DBFS_PAR -DNO_HC -DBFS_NOTRAIL -o pan pan.c
./pan -n "-w$table_bits" "-u$threads" >spin.txt
"$root/build/bench/puzzles" "${puzzle[@]}" --threads "$threads" --json >ours.json

spin_states=$(awk '/states, stored/ { printf "%.0f", $1 }' spin.txt)
spin_seconds=$(awk '/elapsed time/ { print $4 }' spin.txt)
jq -c --arg puzzle "${puzzle[*]}" --argjson spin_states "$spin_states" \
  --argjson spin_seconds "$spin_seconds" '
  if .states != $spin_states
  then "SPIN stored \($spin_states) states and we stored \(.states)\n" | halt_error(1)
  else {puzzle: $puzzle, threads, states, seconds, bytes_a_state: (.peak_memory_bytes / .states),
        $spin_states, $spin_seconds, ratio_to_spin: ($spin_seconds / .seconds)} end' ours.json
