/** What page.cpp writes into the page. */
interface PageData {
  title: string;
  /** Shown under the title. */
  note: string;
  /** A live page starts with no clips, and asks the game for them. */
  isLive: boolean;
  isDeflated: boolean;
  clips: Clip[];
}

/**
 * A stretch of the run, which goes on from the clips before it. Agents, outlines and maps are numbered in the order
 * that they come, over all clips, and -1 is none. A "word" is an index into this clip's `words`.
 */
interface Clip {
  /** Whatever is held from this tick on has been undone. It is null in a clip that has only reasons. */
  from: number | null;
  agents: [id: string, entity: Entity][];
  traits: [agent: number, group: string, role: string, hasMind: boolean][];
  outlines: JsonObject[];
  /** Each new shape that the level takes. One with no ground is null. */
  maps: (MapData | null)[];
  mapChanges: [tick: number, map: number][];
  words: string[];
  styles: [shape: number, layer: string, color: number][];
  /** A tick, an agent and a word for each change. The empty word means absent. */
  states: number[];
  /** `EventData[]`, as JSON. */
  events: Packed;
  eventsLeftOut: number;
  bodies: TrackData;
  drawings: TrackData;
  /** Each block has a line of JSON for each `Reasons`. */
  reasons: [agent: number, firstTick: number, lines: Packed][];
}

/** Base64, of a zlib stream if the page `isDeflated`. */
type Packed = string;
type Entity = [index: number, generation: number];

interface Agent {
  id: string;
  entity: Entity;
  /** Its faction or species, or else its id without its number. */
  group: string;
  /** What sets it apart, such as "elite". It is often empty. */
  role: string;
  hasMind: boolean;
  /** The empty state means absent. */
  states: [tick: number, state: string][];
  /** A block's samples from `endTick` on have been undone. */
  reasons: {firstTick: number, endTick: number, lines: Packed}[];
}

type Json = null | boolean | number | string | Json[] | JsonObject;
type JsonObject = {[key: string]: Json};

/** `data` is what `World::explain` gave, with `{"$outline": number}` for each outline of a tree or chart. */
type Reasons = [tick: number, sentences: [system: string, depth: number, text: string][], data: JsonObject];

/** The text follows the agent's name. */
type EventData = [tick: number, name: string, agent: number, other: number, text: string, detail: string];

interface MapData {
  width: number;
  height: number;
  cellSize: number;
  heightStep: number;
  origin: [x: number, y: number, z: number];
  blocksSight: boolean;
  /**
   * The level seen from above with less and less cut off its top. Each is varints, a value and a count for each
   * run of cells. A value of 0 is no ground, and any other is 1 more than the height in steps.
   */
  floors: Packed[];
}

/**
 * A frame is a row of whole numbers for nobody, and then one for each slot, which is empty while nobody has it. A
 * slot's row starts with its agent, x, y, z, yaw and radius. In a drawing, shapes follow: a style, a count, an opacity
 * and then that many numbers, of which a text's fourth is a word. Lengths, angles and opacities are in hundredths.
 *
 * In `bytes`, a frame is varints: the number of rows, and for each its length and its changes since the frame
 * before, or since zero for a key frame. 3n leaves n numbers as they were, 3n + 1 adds n and 3n + 2 takes n away.
 */
interface TrackData {
  ticks: number[];
  /** Seconds. */
  times: number[];
  offsets: number[];
  framesPerKey: number;
  bytes: Packed;
}

/** One clip's part of a track. */
interface Segment extends Pick<Clip, 'words' | 'styles'>, Pick<TrackData, 'offsets' | 'framesPerKey'> {
  bytes: Uint8Array;
}

interface Frame {
  tick: number;
  time: number;
  segment: Segment;
  /** Within its segment. */
  index: number;
}

interface Breakpoint {
  kind: 'state' | 'node' | 'event';
  /** A node that has none goes by its type and its `path`, which is its place among its siblings at each level. */
  name: string;
  path: number[] | null;
  /** Null for anyone. */
  agent: Entity | null;
}

interface LiveStatus {
  /** The oldest that the game's flight recorder holds. */
  firstTick: number;
  isPaused: boolean;
  stoppedBy: {breakpoint: Breakpoint, agent: Entity | null, tick: number} | null;
  breakpoints: Breakpoint[];
  /** Of the last brain that reloaded. */
  news: string;
  /** Why each brain whose file is wrong still runs its old version. */
  refusals: string[];
}

/** Gives the attributes that make a state or node of a graph a switch for its breakpoint. */
type BreakSwitch = (place: Omit<Breakpoint, 'agent'>) => Attributes;
type Attributes = Record<string, string | number | boolean>;

interface Pose {
  agent: number;
  x: number;
  y: number;
  z: number;
  yaw: number;
  radius: number;
}

/** Metres: x grows to the right and z downwards. */
interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** What the user has chosen to look at. */
interface View {
  /** May fall between two ticks. */
  tick: number;
  /** An agent, or -1. */
  selected: number;
  hovered: number;
  follows: boolean;
  floor: number;
  colorsGroups: boolean;
  showsBrain: boolean;
  /** The name of the events to show, or empty for all. */
  eventKind: string;
  hiddenLayers: Set<string>;
}

type Child = Node | string | false | null | undefined;

declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: 'deflate');
}
