# Every key is described in docs/config.md.

seed: 0
offline: false # true: no network; labelled stand-ins take the place of the downloads
papers: [spread] # whose figures to draw; [] measures your data alone

datasets:
  # Add your own here:
  # my-data:
  #   source: path/or/url.csv
  #   columns: 'Q\d+'

  big5: # IPIP Big-Five answers, 2018 (Open-Source Psychometrics Project)
    on_demand: true # measured only if a paper or the list `run` asks for it
    source: https://openpsychometrics.org/_rawdata/IPIP-FFM-data-8Nov2018.zip
    verify:
      IPIP-FFM-data-8Nov2018.zip: {sha256: d19ca933d974c371a48896c7dce61c005780953c21fe88bb9a95382d8ef22904}
    stand_in: {family: survey, rows: 874434}
    columns: '(EXT|EST|AGR|CSN|OPN|[ENACO])\d+'
    missing: [0]
    samples: [global, local]
    smoothing: 0.15

  big5-2014: # the same 50 items, from the earlier release
    on_demand: true
    source: https://openpsychometrics.org/_rawdata/BIG5.zip
    columns: '[ENACO]\d+'
    missing: [0]
    samples: [global, local]
    smoothing: 0.15

  dice: # Snake-Eyes images of a single die that shows one (Nicolau Werneck)
    on_demand: true
    source: https://raw.githubusercontent.com/nlw0/snake-eyes/9243121e0813e2bc2353ef4d0fd29d7b76e49b41/snakeeyes_{00..09}.dat.gz
    verify:
      snakeeyes_0?.dat.gz: {unpacked_bytes: 40100000}
    stand_in: {family: dice, rows: 83000}
    where: {label: 1}
    samples: [global, local]
    smoothing: 0.006

spread_paper:
  survey: big5 # Figures 3 and 4
  images: dice # Figures 5 to 7
