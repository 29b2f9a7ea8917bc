# shellcheck shell=bash
# The libFuzzer targets of tests/core, and their seeds. Sourced by checks.sh.

FUZZ_TARGETS=(pyc decompile diff assembly log runs request builder line_table exception_table)
FUZZ_REQUESTS=(
  'split|function=f|at=8|line=23|with=reenter|json' 'split|around=wrap|guard=g|nested|graph-call|skip-marker=17'
  'explore|at=inner:8|passes=slices,unfuse|bytes|json' 'points|function=@2|json' 'state|function=f|at=4|json' 'dis|python=3.12'
  $'explore|json|assembly=opsplit-assembly 1\npython 3.12\ncode @0 f\nRETURN_CONST 1'
)

make_seeds() {
  local seeds=build/seeds pyc name nth
  rm -rf $seeds
  mkdir -p "${FUZZ_TARGETS[@]/#/$seeds/}"
  for pyc in build/corpus/*.pyc; do
    name=$(basename "$pyc" .pyc)
    cp "$pyc" $seeds/pyc
    cp "$pyc" $seeds/decompile
    cat "$pyc" "$pyc" >"$seeds/diff/$name"
    tail -c +17 "$pyc" >"$seeds/pyc/$name.bare"
    build/opsplit text "$pyc" -o "$seeds/assembly/$name"
    cp "${pyc%.pyc}.log" $seeds/log
  done
  for pyc in build/corpus/{small,comprehension_hides_a_cell,exception_groups_py311,exec_leaves_names,generator_handles_*}-*.pyc; do
    quietly build/opsplit split "$pyc" -o "$seeds/decompile/call-${pyc##*/}" --hand-over call --graph-call
    quietly build/opsplit split "$pyc" -o "$seeds/decompile/driver-${pyc##*/}" --hand-over driver
  done
  for pyc in build/corpus/small-*.pyc; do
    for nth in "${!FUZZ_REQUESTS[@]}"; do
      { printf '%s\0' "${FUZZ_REQUESTS[nth]}" && cat "$pyc"; } >"$seeds/request/$nth-${pyc##*/}"
    done
  done
  for name in tests/fixtures/logs/*.log tests/fixtures/{breaks,texts,pasted}/* tests/fixtures/runs/*.{log,trace}; do
    split -C 7000 "$name" "$seeds/log/${name##*/}"
  done
  for name in tests/fixtures/runs/{fullgraph,skip_frame,backend_raises}-*.{log,trace}; do
    cat "$name" "$name" >"$seeds/runs/${name##*/}"
    # A report, and as much of the log, so that each is a half.
    build/opsplit breaks --json "$name" >$seeds/report
    { cat $seeds/report && head -c "$(wc -c <$seeds/report)" "$name"; } >"$seeds/runs/${name##*/}.json"
  done
  printf '\0\4\1\6\200' >$seeds/line_table/pairs
  printf '\2\210\23\331\144\145\350\3\360\0\2\1\111\3\377' >$seeds/line_table/locations
  printf '\2\201\5\11\2' >$seeds/exception_table/entry
}

build_fuzzers() {
  need clang:clang '/usr/lib/llvm-*/lib/clang/*/lib/linux/libclang_rt.fuzzer-*:libclang-rt-dev'
  compile fuzz RelWithDebInfo -DOPSPLIT_CHECKS=fuzz -DCMAKE_C_COMPILER=clang
  make_seeds
}

# fuzz TARGET LIBFUZZER-OPTION... New inputs go to build/grown/, and failing ones to build/findings/.
# With this many seeds, the entropic schedule would take half of the time.
fuzz() {
  local log=build/findings/$1.log
  mkdir -p build/findings "build/grown/$1"
  "build/fuzz/tests/fuzz_$1" -max_len=8000 -entropic=0 -timeout=20 "-artifact_prefix=build/findings/$1-" "${@:2}" >"$log" 2>&1 ||
    { tail -n 60 "$log" && echo "✘ fuzz $1" && return 1; }
  echo "✓ fuzz $1: $(tail -n 1 "$log")"
}

fuzz_briefly() {
  rm -rf "build/grown/brief-$1"
  mkdir -p build/grown
  cp -r "build/seeds/$1" "build/grown/brief-$1"
  fuzz "$1" -seed=1 -runs=2000 "build/grown/brief-$1"
}

fuzz_at_length() { fuzz "$1" "-max_total_time=$FUZZ_SECONDS" "build/grown/$1" "build/seeds/$1"; }
