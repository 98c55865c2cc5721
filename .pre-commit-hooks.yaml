- id: clcheck
  name: clcheck
  description: Lint OpenCL kernels, and build them on the device.
  entry: clcheck --skip-unrelated
  language: system
  files: (?i)\.(cl|clcpp|clh|ocl|opencl|h|hh|hpp|hxx|inc|c|cc|cpp|cxx|c\+\+|cu|cuh|inl|ipp|m|mm|tpp|py|rs)$|(^|/)\.clcheck\.yaml$
  # clcheck uses all cores itself, and reports a shared header once.
  require_serial: true
- id: clcheck-lint
  name: clcheck (lint only)
  description: Lint OpenCL kernels, with no device.
  entry: clcheck --skip-unrelated --no-build
  language: system
  files: (?i)\.(cl|clcpp|clh|ocl|opencl|h|hh|hpp|hxx|inc|c|cc|cpp|cxx|c\+\+|cu|cuh|inl|ipp|m|mm|tpp|py|rs)$|(^|/)\.clcheck\.yaml$
  require_serial: true
- id: clcheck-wheel
  name: clcheck
  description: The same as clcheck, from the wheel that additional_dependencies names.
  entry: clcheck --skip-unrelated
  language: python
  files: (?i)\.(cl|clcpp|clh|ocl|opencl|h|hh|hpp|hxx|inc|c|cc|cpp|cxx|c\+\+|cu|cuh|inl|ipp|m|mm|tpp|py|rs)$|(^|/)\.clcheck\.yaml$
  require_serial: true
