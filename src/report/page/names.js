// Finds the namespaces in a function's name, by the habits of the compilers that write names.

const LONGEST_NAME = 4000;
const MOST_LEVELS = 12;

// Control characters would hide, or turn the text around them backwards.
const visible = (text) =>
  text.replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);

const cut = (text, length) => (text.length > length ? `${text.slice(0, length)}\u2026` : text);

// What a pass puts before a function's name, to name a copy or a wrapper of it.
const PASS_PREFIX = /^(?:(?:orig|legal(?:stub|func|import)|byn\$[\w-]+)\$(?=.))*/;

function splitPrefix(name) {
  const [prefix] = name.match(PASS_PREFIX);
  return [prefix, name.slice(prefix.length)];
}

function readableName(name) {
  const [prefix, symbol] = splitPrefix(cut(name, LONGEST_NAME));
  return visible(cut(prefix + demangleCpp(demangleRust(symbol)), LONGEST_NAME));
}

// The same length as `name`, with `_` for all that brackets hold, and for C++'s operators.
function maskBrackets(name) {
  const blank = (text) => "_".repeat(text.length);
  const plain = name.replace(/\boperator(\(\)|\[\]| [^(]*|[^\w\s(]+ ?)|\(anonymous namespace\)|->/g, blank);
  let depth = 0;
  return plain.replace(/[<([{]|[>)\]}]|[^<>()[\]{}]+/g, (piece) => {
    if (">)]}".includes(piece) && depth > 0) depth--;
    const shown = depth === 0 ? piece : blank(piece);
    if ("<([{".includes(piece)) depth++;
    return shown;
  });
}

// Cuts at the separators outside brackets.
function splitOutside(name, separator, masked = maskBrackets(name)) {
  const parts = [];
  let start = 0;
  for (const match of masked.matchAll(separator)) {
    parts.push(name.slice(start, match.index));
    start = match.index + match[0].length;
  }
  return [...parts, name.slice(start)];
}

const withoutReference = (type) => type.replace(/^(&(mut )?|\*(const|mut) |dyn )+/, "");
const primitiveName = (type) => ({ "[": "slice", "(": "tuple", "*": "pointer" })[type[0]] ?? type;

// `<&a::T as b::Trait>` belongs with its type, or with its trait if the type is a primitive one.
// Only the standard library can give such a type methods of its own.
function ownerOf(part) {
  const inside = part.slice(1, -1);
  const paths = splitOutside(withoutReference(inside), / as /g).map((side) => splitOutside(side, /::/g));
  return paths.find((path) => path.length > 1) ?? (paths.length > 1 ? paths[0] : ["core", primitiveName(inside)]);
}

// C++ and Rust. A return type comes before the last space ahead of the parameters. Without those,
// words may follow the name, as in wasm-bindgen's `a::f externref shim`.
function splitScoped(name, masked) {
  const parameters = masked.search(/\((?<!(?:decltype ?|^__\w+)\()/);
  const start = masked.lastIndexOf(" ", parameters < 0 ? masked.indexOf("::") : parameters) + 1;
  const parts = splitOutside(name.slice(start), /::/g, masked.slice(start));
  for (let i = 0; i < MOST_LEVELS && /^<.*>$/.test(parts[0]); i++) parts.unshift(...ownerOf(parts.shift()));
  return parts;
}

// Go, Kotlin, Dart, Zig and AssemblyScript. What follows a space describes the function, as do Go's
// type arguments, and a number after a dot only makes its name unique.
function splitDotted(name, masked) {
  const head = masked.slice(0, masked.search(/ |_go\.shape\.|$/));
  return splitOutside(name, /(?<=[^./#])[./#](?=[^\d./#])/g, head);
}

// Names that the general rules would misplace, and their paths. The first match holds.
const SPECIAL_FORMS = [
  // Dart
  [/^(?:Dynamic \w+ for|Invocation creator) /, (name) => ["(dynamic dispatchers)", name]],
  [/^closure wrapper at (?:\S*\/)?(.*)/, (name, place) => ["(closure wrappers)", place || name]],
  [/^<obj> (?:is|as) /, (name) => ["(type checks)", name]],
  [/^#|^instantiation constant /, (name) => ["(compiler's helpers)", name]],
  [/^new ([\w$&]+)/, (name, type) => [type, name]],
  [/^([\w$&]+)\. /, (name, type) => [type, name]],
  [/^([\w$]+)\|(\D.*)/, (name, extension, member) => [extension, member]],
  // Kotlin's entries of enumerations, and members of value classes
  [/^((?:\w+\.)*)([A-Z][^\W_]*)_(\w*getInstance)$/, (name, scope, type, entry) => [...scope.split("."), type, entry]],
  [/^((?:\w+\.)*)<?([^\W_]+)__(.+-impl)>?$/, (name, scope, type, member) => [...scope.split("."), type, member]],
  // Go and TinyGo
  [/^type[_:]\.(eq|hash)\.(.+)/, (name, role, type) => ["(type helpers)", role, type]],
  [/^\(\*?([^()]+)\)(\..*)/, (name, type, method) => splitOutside(type + method, /[./]/g)],
  // AssemblyScript
  [/^(?:start|export):(?!:)([^~]*(?:~lib[^~]*)?)/, (name, path) => [...splitOutside(path, /[/#]/g), name]],
  // C++
  [/^_GLOBAL__|^__cxx_global_/, (name) => ["(static initializers)", name]],
];

function splitName(name) {
  for (const [form, pathOf] of SPECIAL_FORMS) {
    const match = form.exec(name);
    if (match) return pathOf(name, ...match.slice(1));
  }
  const masked = maskBrackets(name);
  const isScoped = masked.includes("::") || /^[^.(]*[^.( ]\(/.test(masked);
  return (isScoped ? splitScoped : splitDotted)(name, masked);
}

// All instances of a template go together. So do a type, Rust's `<impl Trait for a::T>`, Go's `(*T)`
// or `__T_`, and Kotlin's `T$f$lambda`.
function groupName(part) {
  if (part.startsWith("<impl ")) {
    const type = splitOutside(part.slice("<impl ".length, -1), / for /g).at(-1);
    part = primitiveName(splitOutside(type.replace(/^&(mut )?/, ""), /::/g).at(-1));
  }
  return part.replace(/^\(\*(.*)\)$|^__([a-zA-Z]\w*[^_])_$|^\$?(\w+)\$.*lambda.*/, "$1$2$3").replace(/^([\w$~]+)[<[(].*/, "$1");
}

// The groups that hold a readable name, outermost first, and then its label among its neighbours.
function namePath(name) {
  const [prefix, plain] = splitPrefix(name);
  const parts = splitName(plain);
  const label = prefix + (parts.pop() || plain);
  return [...parts.slice(0, MOST_LEVELS).map(groupName).filter(Boolean), label];
}
