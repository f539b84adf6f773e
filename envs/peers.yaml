channels:
  - conda-forge
dependencies:
  - python=3.11
  - charset-normalizer
  - matplotlib-base
  - numba
  - numpy
  - pandas
  - pyarrow
  - requests
  - scikit-learn
  - scipy
  - tenacity
  - threadpoolctl
  - tqdm
