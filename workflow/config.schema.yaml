# The keys of the workflow alone. settings.py adds a data set's keys from ReadSettings and MeasureSettings, the
# families, and the defaults of `seed` and `device`. docs/config.md is generated from the whole (`make docs`).
type: object
additionalProperties: false
properties:
  seed:
    description: Seed of every random choice.
    type: integer
    minimum: 0
    maximum: 4294967295
  offline:
    description: Use no network. A data set that would be downloaded gives way to its `stand_in`.
    type: boolean
    default: false
  mirror:
    description: A folder or URL that holds the files of every URL source, under the same file names.
    type: string
  threads:
    description: Threads of each job on large data. On one machine, `--cores` caps it.
    type: integer
    minimum: 1
    default: 8
  device:
    description: Where charts are trained, as torch names it; `cuda` asks for a GPU.
    type: string
    pattern: "^(cpu|mps|cuda(:[0-9]+)?)$"
  papers:
    description: The papers to reproduce. Their data sets are measured too.
    type: array
    items: {enum: [spread, transport]}
    default: []
  run:
    description: The data sets to measure, besides those of `papers`. By default, all that are not `on_demand`.
    type: array
    items: {type: string}
  calibration_clouds:
    description: How many clouds the `calibration` target simulates.
    type: integer
    minimum: 50
    default: 40000
  datasets:
    description: The catalogue. A name may hold letters, digits, single spaces, `-`, `_` and `.`.
    type: object
    default: {}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        source:
          description: >-
            A file, a folder of images or a URL, or a list of them to be stacked. `{00..09}` in a name stands for ten
            numbered files, and `${NAME}` in a URL is the environment variable NAME.
          type: [string, array]
          items: {type: string, minLength: 1}
          minItems: 1
          minLength: 1
        simulate: &simulation
          description: Simulated data instead of a source.
          type: object
          additionalProperties: false
          required: [family, rows]
          properties:
            family:
              description: What to simulate.
            rows:
              description: How many.
              type: integer
              minimum: 1
              maximum: 5000000
            noise:
              description: Gaussian noise, as a share of each row's peak.
              type: number
              minimum: 0
        stand_in:
          <<: *simulation
          description: What an offline run measures instead, as `NAME-stand-in`. It takes the keys of `simulate`.
        compare:
          description: >-
            Compare groups, in place of measuring the whole. `true` compares the files of the source, or the arrays of
            one file. `by` alone compares the groups that it names.
          type: [object, boolean]
          additionalProperties: false
        on_demand:
          description: Measure it only when a paper or `run` names it.
          type: boolean
          default: false
  spread_paper:
    description: Settings of Dunne's figures.
    type: object
    additionalProperties: false
    default: {}
    properties:
      survey:
        description: The data set of Figures 3 and 4.
        type: string
        default: big5
      images:
        description: The data set of Figures 5 to 7.
        type: string
        default: dice
      circle_points:
        description: The sizes of the subsets in Figure 1.
        type: array
        items: {type: integer, minimum: 2, maximum: 10000}
        minItems: 1
        maxItems: 6
        default: [10, 40, 160, 640, 2560]
      controls:
        description: Each control changes one thing about the smoothed global sample.
        type: object
        additionalProperties: false
        default: {}
        properties:
          enabled: {description: Whether to run them., type: boolean, default: true}
          smoothing:
            description: Other shares of the sample to smooth over.
            type: array
            items: {type: number, exclusiveMinimum: 0, maximum: 1}
            default: [0.001, 0.006, 0.03, 0.15]
          sizes:
            description: Smaller sample sizes.
            type: array
            items: {type: integer, minimum: 10}
            default: [1000, 2000, 4000, 8000]
          factors:
            description: Dimensions of the factor models.
            type: array
            items: {type: integer, minimum: 1, maximum: 50}
            minItems: 1
            default: [3, 5, 8, 10]
          repeats: {description: Further seeds and centres., type: integer, minimum: 1, default: 3}
      noisy_line:
        description: The points of Figure 2.
        type: object
        additionalProperties: false
        default: {}
        properties:
          rows: {description: How many., type: integer, minimum: 2, maximum: 100000, default: 2000}
          noise: {description: Their scatter about a line of length 2., type: number, minimum: 0, default: 0.06}
          smoothing: {description: As for a data set., type: number, exclusiveMinimum: 0, default: 0.15}
  transport_paper:
    description: Settings of the figures of "Measuring the Data".
    type: object
    additionalProperties: false
    default: {}
    properties:
      datasets:
        description: The data sets on which the estimators are compared.
        type: array
        items: {type: string}
        minItems: 1
        uniqueItems: true
        default: [gaussians]
      sweeps:
        description: How the Gaussians are made harder.
        type: object
        additionalProperties: false
        default: {}
        properties:
          noise:
            description: Levels of noise, as shares of the peak.
            type: array
            items: {type: number, minimum: 0, maximum: 0.1}
            minItems: 1
            default: [0, 0.003, 0.01, 0.03, 0.1]
          rows:
            description: Numbers of signals.
            type: array
            items: {type: integer, minimum: 8}
            minItems: 1
            default: [8, 12, 16, 24, 35, 100]
          repeats: {description: Runs at each., type: integer, minimum: 1, default: 10}
