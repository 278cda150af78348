%YAML 1.2
---
# Each way to write a value.
base: &base {speed: 1.5e0, name: "caf\u00e9", tags: [a, 'b c', ~, true, 0x1F, 0o7, -.inf]}
herd:
  - <<: *base
    count: !!int "3"
  - note: |
      two
      lines
    folded: >-
      one
      line
? key
: - - 1
    - 2
...
