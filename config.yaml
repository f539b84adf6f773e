# Every key is described in docs/config.md.

seed: 0
offline: false # true: no network; labelled stand-ins take the place of the downloads
papers: [spread, transport] # whose figures to draw; [] measures your data alone

datasets:
  # Add your own here:
  # my-data:
  #   source: path/or/url.csv
  #   columns: 'Q\d+'

  big5: &big5 # IPIP Big-Five answers, 2018 (Open-Source Psychometrics Project)
    on_demand: true # measured only if a paper or the list `run` asks for it
    source: https://openpsychometrics.org/_rawdata/IPIP-FFM-data-8Nov2018.zip
    verify:
      IPIP-FFM-data-8Nov2018.zip: {sha256: d19ca933d974c371a48896c7dce61c005780953c21fe88bb9a95382d8ef22904}
    stand_in: {family: survey, rows: 874434}
    columns: '(EXT|EST|AGR|CSN|OPN|[ENACO])\d+'
    missing: [0]
    gaps: drop # as in the paper
    samples: [global, local]
    smoothing: 0.15

  big5-2014: # the same 50 items, from the earlier release
    on_demand: true
    source: https://openpsychometrics.org/_rawdata/BIG5.zip
    columns: '[ENACO]\d+'
    missing: [0]
    gaps: drop # as in the paper
    samples: [global, local]
    smoothing: 0.15

  dice: &dice # Snake-Eyes images of a single die that shows one (Nicolau Werneck)
    on_demand: true
    source: https://raw.githubusercontent.com/nlw0/snake-eyes/9243121e0813e2bc2353ef4d0fd29d7b76e49b41/snakeeyes_{00..09}.dat.gz
    verify:
      snakeeyes_0?.dat.gz: {unpacked_bytes: 40100000}
    stand_in: {family: dice, rows: 83000}
    where: {label: 1}
    samples: [global, local]
    smoothing: 0.006
    expected_dimension: 3
    methods: [estimate, spread, transport]

  # Every row, exactly: for a cluster, as `--config 'run=[big5-all, dice-all]'`
  big5-all: {<<: *big5, samples: [global], sample_size: all, shards: 64}
  dice-all: {<<: *dice, samples: [global], sample_size: all, shards: 8}

  # Simulated signals and images
  gaussians: &family
    on_demand: true
    methods: [transport]
    simulate: {family: gaussians, rows: 35}
    expected_dimension: 2
  shifts: {<<: *family, simulate: {family: shifts, rows: 30}, expected_dimension: 1}
  laplace: {<<: *family, simulate: {family: laplace, rows: 40}, expected_dimension: 2}
  skew-normal: {<<: *family, simulate: {family: skew-normal, rows: 80}, expected_dimension: 3}
  arc: {<<: *family, simulate: {family: arc, rows: 30}, expected_dimension: 1}
  two-bumps: {<<: *family, simulate: {family: two-bumps, rows: 100}, expected_dimension: 3}
  two-bumps-grid: {<<: *family, simulate: {family: two-bumps-grid, rows: 90}, expected_dimension: 3}
  pure-noise: {<<: *family, simulate: {family: pure-noise, rows: 60}, expected_dimension: 1001}
  round-blobs: {<<: *family, simulate: {family: round-blobs, rows: 40}, expected_dimension: 3}
  blobs: {<<: *family, simulate: {family: blobs, rows: 60}, expected_dimension: 5}

spread_paper:
  survey: big5 # Figures 3 and 4
  images: dice # Figures 5 to 7

transport_paper:
  datasets: [gaussians, shifts, laplace, skew-normal, arc, two-bumps, two-bumps-grid, pure-noise, round-blobs, blobs, dice]
