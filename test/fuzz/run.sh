#!/usr/bin/env bash
# run.sh BUILD SECONDS fuzzes each parser for that long. What fails stays in BUILD/fuzz.
set -euo pipefail

test=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1/fuzz" && cd "$1/fuzz"
# A journal is binary, so the layer writes its seed.
mkdir -p journal && : >journal/seed
CLCHECK_JOURNAL=$PWD/journal/seed OPENCL_LAYERS=$1/lib/clcheck/libclcheck-layer.so \
  CLCHECK_TIMING=1 PYOPENCL_NO_CACHE=1 /usr/bin/python3 "$test/fuzz/launch.py"

for parser in log facts comments strings profile recording journal protocol settings; do
  case $parser in
  log) seeds=$test/unit/logs ;;
  profile) seeds=$test/../profiles ;;
  journal) seeds=journal ;;
  *) seeds=$test/fuzz/seeds/$parser ;;
  esac
  mkdir -p "$parser"
  CLCHECK_FUZZ=$parser "$1/test/fuzz-parsers" -max_total_time="$2" -timeout=20 -max_len=4096 \
    -artifact_prefix="$parser-" "$parser" "$seeds" 2>"$parser.log" || {
    tail -n 50 "$parser.log"
    exit 1
  }
  echo "$parser: $(tail -n 1 "$parser.log")"
done
