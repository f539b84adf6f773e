# A failed download must not hold up the figures that do not need it.
keep-going: true
rerun-incomplete: true
scheduler: greedy
