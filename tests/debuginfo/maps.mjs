// Reads and makes source maps.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Segments are arrays of absolute numbers: [offset], or [offset, source, line, column, name?].
export function encodeMappings(segments) {
  const last = [0, 0, 0, 0, 0];
  const encode = (value, field) => {
    const difference = value - last[field];
    last[field] = value;
    let text = "";
    for (let bits = difference < 0 ? -difference * 2 + 1 : difference * 2; ; bits >>>= 5) {
      if (bits < 32) return text + DIGITS[bits];
      text += DIGITS[32 + (bits & 31)];
    }
  };
  return segments.map((segment) => segment.map(encode).join("")).join(",");
}

export function decodeMappings(mappings) {
  const last = [0, 0, 0, 0, 0];
  const decode = (number, field) => {
    const bits = [...number].reduceRight((high, digit) => high * 32 + (DIGITS.indexOf(digit) & 31), 0);
    return (last[field] += bits % 2 ? -(bits - 1) / 2 : bits / 2);
  };
  return mappings.split(",").filter(Boolean).map((text) => text.match(/[g-z0-9+/]*[A-Za-f]/g).map(decode));
}

// The last segment that starts at or before the offset.
export function segmentAt(segments, offset) {
  let [low, high] = [0, segments.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (segments[middle][0] <= offset) low = middle + 1;
    else high = middle;
  }
  return segments[low - 1] ?? [0];
}

// A function from an offset to "file:line:column", with ":name" if there is one; or to undefined.
export function locator(json) {
  const { sources, names, mappings } = JSON.parse(json);
  const segments = decodeMappings(mappings);
  return (offset) => {
    const [, source, line, column, name] = segmentAt(segments, offset);
    if (source === undefined) return undefined;
    return [sources[source], line + 1, column, ...(name === undefined ? [] : [names[name]])].join(":");
  };
}

// A map that gives each of these offsets a line of the same number, so that the map of an output
// tells where in the input its code was.
export const identityMap = (offsets) =>
  JSON.stringify({ version: 3, sources: ["input"], names: [], mappings: encodeMappings(offsets.map((offset) => [offset, 0, offset, 0])) });

// The offsets in the module of each frame of a trap, innermost first.
export function trapOffsets(run) {
  try {
    run();
  } catch (error) {
    return [...error.stack.matchAll(/wasm-function\[\d+\]:(0x[0-9a-f]+)/g)].map((match) => Number(match[1]));
  }
  throw new Error("it did not trap");
}
