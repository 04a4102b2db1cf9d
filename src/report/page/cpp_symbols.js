// C++'s mangling, as far as it gives a function's scopes and name. Types stay as they are mangled:
// `_ZN3app3BoxIiE3putEPKc` is `app::Box<i>::put(PKc)`.

const CPP_OPERATORS = {
  nw: " new", na: " new[]", dl: " delete", da: " delete[]", cl: "()", ix: "[]", pt: "->", aS: "=", cv: " cast",
  ps: "+", ng: "-", ad: "&", de: "*", co: "~", nt: "!", pp: "++", mm: "--", aa: "&&", oo: "||", cm: ",",
  pl: "+", mi: "-", ml: "*", dv: "/", rm: "%", an: "&", or: "|", eo: "^", ls: "<<", rs: ">>",
  pL: "+=", mI: "-=", mL: "*=", dV: "/=", rM: "%=", aN: "&=", oR: "|=", eO: "^=", lS: "<<=", rS: ">>=",
  eq: "==", ne: "!=", lt: "<", gt: ">", le: "<=", ge: ">=", ss: "<=>",
};

// Whatever opens and closes nothing, and is not a counted name. Its digits are not lengths.
const PLAIN_TYPES = /(?:[STA][\dA-Z]*_|(?:Ut|Dv|fp)\d*_|[CD]\d|L[a-z]\w*?E|D[^tT]|[a-z_BGKMOPRSTV])+/y;

class CppReader extends Scanner {
  // The text up to the `E` that closes what has just been opened.
  enclosed() {
    const start = this.position;
    const open = ["I"];
    while (open.length > 0 && this.position < this.text.length) {
      if (open.at(-1) === "L" && this.take(/\d+(?=E)/y)) continue; // An enumerator's value.
      if (this.take(PLAIN_TYPES) || this.countedName()) continue;
      const tag = this.take(/Ul|D[tT]|[^]/y);
      if (tag === "E" && open.pop() === "Ul") this.take(/\d*_/y);
      if (/Ul|D[tT]|[FIJNXZ]/.test(tag) || (tag === "L" && open.at(-1) !== "N")) open.push(tag);
    }
    return this.text.slice(start, this.position - (open.length === 0 ? 1 : 0));
  }

  unqualifiedName(scope = "") {
    this.take(/L/y); // Internal linkage.
    const name = this.countedName();
    if (name) return name.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : name;
    const special = this.take(/[CD]\d|Ul|[a-z][a-zA-Z]/y);
    if (special in CPP_OPERATORS) return `operator${CPP_OPERATORS[special]}`;
    if (special === "Ul") return `{lambda(${this.enclosed()})${this.take(/\d*_/y)?.slice(0, -1) ?? ""}}`;
    return /\d/.test(special) ? `${special[0] === "D" ? "~" : ""}${scope.split("<")[0]}` : "";
  }

  name() {
    const isNested = this.take(/N[rVK]*[RO]?/y);
    const parts = this.take(/St/y) ? ["std"] : [];
    do {
      const part = this.unqualifiedName(parts.at(-1));
      if (!part) break;
      while (this.take(/B/y)) this.countedName(); // ABI tags.
      parts.push(this.take(/I/y) ? `${part}<${this.enclosed()}>` : part);
    } while (isNested && !this.take(/E/y));
    return parts.join("::");
  }
}

function demangleCpp(symbol) {
  const reader = new CppReader(symbol);
  if (!reader.take(/_Z/y)) return symbol;
  const role = reader.take(/T(?:c?(?:h|vn?\d+_)n?\d+_)+/y) ? " thunk" : "";
  const parameters = (types) => `(${types === "v" ? "" : types})`;
  const enclosingFunctions = reader.take(/Z*/y).length;
  let name = reader.name();
  for (let i = 0; name && i < enclosingFunctions; i++) name += `${parameters(reader.enclosed())}::${reader.name()}`;
  return name && reader.position <= symbol.length ? name + parameters(reader.rest()) + role : symbol;
}
