
/**
 * @param {Packed} text
 * @param {boolean} isDeflated
 */
async function unpack(text, isDeflated) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; ++at) bytes[at] = letters.charCodeAt(at);
  if (!isDeflated) return bytes;
  const packed = /** @type {ReadableStream<Uint8Array>} */ (new Response(bytes).body);
  return new Uint8Array(await new Response(packed.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer());
}

class VarintReader {
  /** @param {Uint8Array} bytes */
  constructor(bytes, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  next() {
    for (let number = 0, unit = 1; ; unit *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * unit;
      if (!(byte > 127)) return number;
    }
  }
}

/**
 * How many of `count` items, which are in order of time, are at or before `tick`.
 * @param {number} count
 * @param {(index: number) => number} tickOf
 * @param {number} tick
 */
function countUpTo(count, tickOf, tick) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    if (tickOf(middle) <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Cuts a list that is in order of time down to the ticks from `first` up to `end`.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} tickOf
 * @param {number} first The last item before it stays, because it may still hold then.
 * @param {number} end
 */
function keepBetween(items, tickOf, first, end) {
  const before = (/** @type {number} */ tick) => countUpTo(items.length, (at) => tickOf(items[at]), tick - 1);
  items.length = before(end);
  items.splice(0, before(first) - 1);
}
