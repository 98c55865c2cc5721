version: 1
options: -Iinclude -cl-std=CL1.2
profile: device.json
device: none
baseline: known.json
compile-commands: commands
exclude: [draft.cl]
rules: {enable: [performance], disable: [bank-conflict]}
launch: {local-size: [16], global-size: [64], global-offset: [0]}
overrides:
  - files: [sized.cl]
    rules: {only: [correctness]}
    launch: {args: {n: 8}, buffers: {out: n*2}}
programs:
  - files: [&base [types.cl], scale.cl]
    options: [-DGAIN=0.9]
    variants: {narrow: -DBITS=40, wide: -DBITS=4}
