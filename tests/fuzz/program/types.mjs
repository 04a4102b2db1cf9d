// Value and heap types. Each type exists once, so `===` compares them.

const plain = (name, code) => ({ name, code, heap: null, nullable: false });

export const I32 = plain("I32", 0x7f);
export const I64 = plain("I64", 0x7e);
export const F32 = plain("F32", 0x7d);
export const F64 = plain("F64", 0x7c);
export const V128 = plain("V128", 0x7b);
export const I8 = plain("I8", 0x78);
export const I16 = plain("I16", 0x77);

// An abstract heap type has a `code`. A defined one has a `kind`: 'func' with `params` and
// `results`, 'cont' with those of its `signature`, or 'struct' or 'array' with `fields`, each a
// `{type, mutable}`. An exact type counts as one more heap type, just below its `exactOf`.
export class Heap {
  #exact = null;

  constructor({ code = 0, kind = null, parent = null, final = true, params, results, fields }) {
    Object.assign(this, { code, kind, parent, final, params, results, fields });
    this.top = parent?.top ?? this;
    this.bottom = null; // Set on each top.
    this.ref = { name: "REF", code: 0x64, heap: this, nullable: false };
    this.nullRef = { name: "REF", code: 0x63, heap: this, nullable: true };
  }

  get exact() {
    return (this.#exact ??= Object.assign(new Heap({ parent: this }), { exactOf: this }));
  }

  describeBy(descriptor) {
    this.descriptor = descriptor;
    descriptor.described = this;
  }
}

export const ANY = new Heap({ code: 0x6e });
export const EQ = new Heap({ code: 0x6d, parent: ANY });
export const I31 = new Heap({ code: 0x6c, parent: EQ });
export const STRUCT = new Heap({ code: 0x6b, parent: EQ });
export const ARRAY = new Heap({ code: 0x6a, parent: EQ });
export const FUNC = new Heap({ code: 0x70 });
export const EXTERN = new Heap({ code: 0x6f });
export const STRING = new Heap({ code: 0x67, parent: EXTERN });
export const EXN = new Heap({ code: 0x69 });
export const CONT = new Heap({ code: 0x68 });

ANY.bottom = new Heap({ code: 0x71, parent: ANY });
EXTERN.bottom = new Heap({ code: 0x72, parent: EXTERN });
FUNC.bottom = new Heap({ code: 0x73, parent: FUNC });
EXN.bottom = new Heap({ code: 0x74, parent: EXN });
CONT.bottom = new Heap({ code: 0x75, parent: CONT });

// It is below the continuation type of the signature's supertype, if there is one.
export function continuationOf(signature) {
  const { parent, final, params, results } = signature;
  const heap = new Heap({
    kind: "cont",
    parent: parent.continuation ?? CONT,
    final,
    params,
    results,
  });
  return (signature.continuation = Object.assign(heap, { signature }));
}

export const isInteger = (type) => type === I32 || type === I64;
export const isFloat = (type) => type === F32 || type === F64;
export const isPacked = (type) => type === I8 || type === I16;
export const isDefaultable = (type) => type.heap === null || type.nullable;
export const isBottom = (heap) => heap === heap.top.bottom;
export const isOpaque = (heap) => heap.top === EXN || heap.top === CONT; // To casts and to the host.
export const unpacked = (type) => (isPacked(type) ? I32 : type);

export function isSubheap(below, above) {
  if (isBottom(below)) return below.top === above.top;
  for (let heap = below; heap; heap = heap.parent) {
    if (heap === above) return true;
  }
  return false;
}

export function isSubtype(below, above) {
  if (below === above) return true;
  if (!below.heap || !above.heap) return false;
  return (above.nullable || !below.nullable) && isSubheap(below.heap, above.heap);
}

export const areSubtypes = (below, above) =>
  below.length === above.length && below.every((type, i) => isSubtype(type, above[i]));
