# Run with `dimscope run --cores all`, then open results/report.html.
# Every key is described in docs/config.md of the dimscope repository.

papers: [] # [spread, transport] reproduces the two papers as well

datasets:
  example: # replace this with your own, as below
    simulate: {family: dice, rows: 2000}

  # my-data:
  #   source: path/or/url.csv # or .tsv, .xlsx, .parquet, .npy, .npz, or a folder of images
  #   columns: 'Q\d+'         # a regular expression or a list; by default all numeric columns
  #   missing: [-9]
