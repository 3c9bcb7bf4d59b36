# The compilers and linters. `npm start` and `npm test` install them into a per-user cache folder.
channels: [conda-forge, nodefaults]
dependencies:
  - emscripten=4.0.9
  - cmake=4
  - ninja=1
  - eigen=5.0
  - catch2=3
  - zstd=1.5.7
  - clangxx=21
  - clang-tools=21
  - compiler-rt=21
  - ruff=0.16
