channels:
  - conda-forge
dependencies:
  - gmsh=4.15
  - su2=8.5
