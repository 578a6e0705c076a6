#!/usr/bin/env bash
# Stands in for $SUREFOOT where a judge would throw its report away, and adds each bake's rays to $RAYS_LOG.
set -euo pipefail
report=$("$SUREFOOT" "$@")
printf '%s\t%s\n' "$(basename "$2")" "$(grep '^rays:' <<<"$report")" >>"$RAYS_LOG"
printf '%s\n' "$report"
