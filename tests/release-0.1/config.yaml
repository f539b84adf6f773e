seed: 3
papers: []
datasets:
  answers:
    source: answers.csv
    row_names: name
    missing: [-9]
    where: {wave: 2}
    weights: w
    standardise: yes
    sample_size: 1.1e2
    samples: local
    smoothing: 0.1
    expected_dimension: 3
  ring:
    source: http://127.0.0.1:8765/ring.txt
    format: edges
    methods: [spread]
  signals:
    source: signals.csv
    methods: [transport, chart]
    chart_dimension: 1
