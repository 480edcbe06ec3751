name: nncourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1
  - anywidget>=0.9.13
  - jupyterlab>=4.2
  - matplotlib-base>=3.8
  - nbgrader>=0.9.5,<0.10
  - numpy>=1.26
  - sympy>=1.12
  - pip
  - pip:
      - --editable .
