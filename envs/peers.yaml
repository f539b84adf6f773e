channels:
  - conda-forge
dependencies:
  - python=3.14
  - filelock=4
  - numba=0.65
  - numpy=2.4
  - pandas=3.0
  - scikit-learn=1.9
  - scipy=1.18
  - threadpoolctl=3
  - tqdm=4
  - matplotlib-base=3.11
  - pip
  - pip:
      - scikit-dimension==0.5.0
