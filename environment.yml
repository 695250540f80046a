# conda env create -f environment.yml && conda activate broadhead && make test
name: broadhead
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The library and the command
  - cxx-compiler
  - cmake >=3.25
  - make
  - ninja
  - libarrow >=25
  - libarrow-compute
  - libparquet
  - libhwy
  - fast_float
  - isa-l
  - cli11
  - python >=3.11
  # Tests and the benchmark
  - ccache
  - gtest
  - simdjson
  - zlib
  - pyarrow
  - pytest
