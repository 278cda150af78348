/** What replay.cpp writes into the page. A "word" is an index into `words`; an agent of -1 is nobody. */
interface ReplayData {
  title: string;
  /** Seconds in a tick. */
  dt: number;
  isDeflated: boolean;
  /** Each shape that the level has in the run. One with no ground is null, and open ground has none. */
  maps: (MapData | null)[];
  /** From which tick each is in force, in order. */
  mapChanges: [tick: number, map: number][];
  words: string[];
  agents: AgentData[];
  events: EventData[];
  eventsLeftOut: number;
  frames: FramesData;
}

/** Base64, of a zlib stream if `isDeflated`. */
type Packed = string;

interface AgentData {
  id: string;
  entity: [index: number, generation: number];
  hasMind: boolean;
  /** A tick and a word for each change. The empty word means absent. */
  states: number[];
  /** Each block has a line of JSON for each sample. */
  reasons: [firstTick: number, lines: Packed][];
}

type Json = null | boolean | number | string | Json[] | JsonObject;
type JsonObject = {[key: string]: Json};

/** `data` is what `World::explain` gave. */
type Reasons = [tick: number, sentences: [system: string, depth: number, text: string][], data: JsonObject];

type EventData = [tick: number, nameWord: number, agent: number, other: number, detailWord: number];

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
 * A frame is a row of whole numbers for nobody, and then one for each agent, which is empty while it is absent.
 * An agent's row starts with x, y, z, yaw and radius. The rest is shapes: a style, a count, an opacity and then
 * that many numbers. All but styles and counts are in hundredths.
 *
 * In `bytes`, a frame is varints: the number of rows, and for each its length and its changes since the frame
 * before, or since zero for a key frame. 3n leaves n numbers as they were, 3n + 1 adds n and 3n + 2 takes n away.
 */
interface FramesData {
  ticks: number[];
  offsets: number[];
  framesPerKey: number;
  words: string[];
  styles: [shape: number, layerWord: number, color: number][];
  bytes: Packed;
}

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
  /** The name word of the events to show, or -1 for all. */
  eventKind: number;
  hiddenLayers: Set<string>;
}

type Child = Node | string | false | null | undefined;

declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: 'deflate');
}
