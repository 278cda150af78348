/** A thousand guards, with sight and paths, who hunt one intruder among pillars for a minute. */
export function crowdedScenario(ticksPerSecond) {
  const rows = Array.from({length: 160}, (_, z) => Array.from({length: 200}, (_, x) => x % 12 > 8 && z % 10 > 6 ? '#' : '.').join(''));
  return {
    dt: 1 / ticksPerSecond,
    ticks: 60 * ticksPerSecond,
    map: {rows},
    agents: [
      {id: 'intruder', kind: 'scripted', position: [100.5, 0, 80.5], speed: 5, footsteps: 1, loop: true,
       steps: [{do: 'go_to', other: 'guard-1', timeout: 15}, {do: 'go_to', other: 'guard-2', timeout: 15}]},
      {id: 'guard', kind: 'guard', count: 1000, scatter: {around: 'intruder', radius: 130}, target: 'intruder',
       senses: {sight: {range: 8, half_angle: 0.8}}},
    ],
  };
}
