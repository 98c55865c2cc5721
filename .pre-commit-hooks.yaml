- id: clcheck
  name: clcheck
  description: Lint OpenCL kernels, and build them on the device.
  entry: clcheck
  language: system
  files: (?i)\.(cl|clcpp|clh|ocl|opencl)$|(^|/)\.clcheck\.yaml$
  # clcheck uses all cores itself, and reports a shared header once.
  require_serial: true
- id: clcheck-lint
  name: clcheck (lint only)
  description: Lint OpenCL kernels, with no device.
  entry: clcheck --no-build
  language: system
  files: (?i)\.(cl|clcpp|clh|ocl|opencl)$|(^|/)\.clcheck\.yaml$
  require_serial: true
