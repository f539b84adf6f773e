channels:
  - conda-forge
dependencies:
  - python=3.12
  - filelock=3
  - numba=0.68
  - numpy=2.4
  - pandas=3.0
  - scikit-learn=1.9
  - scipy=1.17
  - threadpoolctl=3
  - tqdm=4
  - matplotlib-base=3.11
  - pytorch-cpu=2.13
  - pip
  - pip:
      - scikit-dimension==0.5.0
      - transformers==5.27.1
