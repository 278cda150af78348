schema: wits-scenario
version: 1
agents:
  - id: bird
    kind: vehicle
    behaviors: [{type: seek, target: [5, 0, 5]}]
