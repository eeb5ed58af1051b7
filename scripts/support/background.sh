# shellcheck shell=bash
# Runs steps on the cores that the script's other steps leave idle. Source common.sh first.

declare -A background_jobs=()
background_logs=$(mktemp --directory)

# in_background NAME COMMAND... runs at the lowest priority, so that it cannot starve a test that has a time limit.
in_background() {
  set -m  # A process group of its own lets all of it be stopped.
  (
    renice -n 19 -p "$BASHPID" >/dev/null
    "${@:2}"
  ) </dev/null &>"$background_logs/$1" &
  background_jobs[$1]=$!
  set +m
}

# wait_for NAME prints that step's output, and fails if the step did.
wait_for() {
  local status=0
  step "Waiting for $1"
  wait "${background_jobs[$1]}" || status=$?
  unset "background_jobs[$1]"
  cat "$background_logs/$1" >&2
  return "$status"
}

stop_background_jobs() {
  local job
  for job in "${background_jobs[@]}"; do kill -- "-$job" 2>/dev/null || true; done
  rm -rf "$background_logs"
}
trap stop_background_jobs EXIT
