// Errors for what Binaryen's package has and this one lacks.

/** @param {string} what */
export const lack = (what) =>
  new Error(`wasm-opt-c, which stands in for binaryen, has no ${what}: it only reads, optimizes and writes whole modules`);

// What `await`, loaders and test runners read of any object, to learn what it is.
const PROBES = new Set(["then", "ready", "default", "__esModule", "toJSON", "$$typeof", "asymmetricMatch", "nodeType"]);

/**
 * Makes it an error to read a member that the object lacks.
 * @template {object} T @param {T} object @param {string} name @returns {T}
 */
export const refusingTheRest = (object, name) =>
  new Proxy(object, {
    get(target, key) {
      if (key in target || typeof key === "symbol" || PROBES.has(key)) return Reflect.get(target, key);
      throw lack(`${name}.${key}`);
    },
  });
