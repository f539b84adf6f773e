#!/bin/sh
# Cancel jobs, each on its own cluster. Snakemake waits two seconds at most, so the requests go out together.
here=
for job; do
  case $job in
    *";"*) scancel --clusters="${job#*;}" "${job%%;*}" & ;;
    *) here="$here $job" ;;
  esac
done
[ -z "$here" ] || scancel $here
wait
