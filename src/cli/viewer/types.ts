/** What replay.cpp writes into the page. A "word" is an index into `words`; an agent of -1 is nobody. */
interface ReplayData {
  title: string;
  /** Seconds in a tick. */
  dt: number;
  map: MapData | null;
  words: string[];
  agents: {id: string; radius: number; hasMind: boolean}[];
  events: EventData[];
  eventsLeftOut: number;
  frames: FrameData[];
}

interface MapData {
  width: number;
  height: number;
  cellSize: number;
  x: number;
  z: number;
  /** Lengths of blocked and walkable runs in turn, row by row. */
  runs: number[];
}

type EventData = [tick: number, nameWord: number, agent: number, other: number, detailWord: number];

/**
 * `bodies` has six numbers for each agent: its index, x, y, z, yaw and state word.
 * A shape is its kind, layer word, colour, agent and opacity, and then its own numbers.
 */
type FrameData = [tick: number, bodies: number[], shapes: number[][]];

interface AgentPose {
  agent: number;
  x: number;
  y: number;
  z: number;
  yaw: number;
  state: string;
}

interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** What the player has chosen to look at. */
interface ViewState {
  /** May fall between two ticks. */
  tick: number;
  /** An agent, or -1. */
  selected: number;
  hiddenLayers: Set<string>;
}
