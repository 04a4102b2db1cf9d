// One function with much straight code: the rewriter, effects, the stack and locals.
import { ASYNCIFY, X, also, bump, int, locals, mix, nest, program, see, show, times } from "./parts.mjs";

const chain = (n, step) => program(`${X} ${times(n, step)} local.set $x`);
const LOWERINGS = "--safe-heap --instrument-locals --instrument-memory --log-execution --signext-lowering";

export default {
  "calls-in-a-row": (n) => also(program(times(n, () => bump(see(X)))), ASYNCIFY, "--spill-pointers"),
  "tall-stack": (n) => also(program(`${X} ${times(n / 4, () => see(X))} ${times(n / 4, () => "i32.sub")} local.set $x`), ASYNCIFY),
  "folded-deeply": (n) => also(program(`(local.set $x ${nest(n, () => `(i32.rotl ${see(X)}`, X, () => ")")})`), "-S", LOWERINGS),
  "sum-chain": (n) => chain(n, (i) => `${int(i)} i32.add ${X} i32.add`),
  "mask-chain": (n) => chain(n, (i) => `${int(~(1 << i % 32))} i32.and ${X} i32.or ${int(1)} i32.shr_u`),
  "negation-chain": (n) => chain(n, () => "i32.eqz"),
  "select-chain": (n) => chain(n, (i) => `${int(i)} (i32.ne ${X} ${int(i)}) select`),
  "shared-operands": (n) => program(times(n, () => `(local.set $x (i32.or (i32.shl ${X} ${int(1)}) (i32.mul ${X} ${X})))`)),
  "stores-then-loads": (n) =>
    program(times(n, (i) => `(i32.store offset=${4 * i} ${X} ${int(i)})`) + times(n, (i) => show(`(i32.load offset=${4 * i} ${X})`))),
  "loads-past-stores": (n) =>
    program(times(n, (i) => `(i32.load offset=${4 * i} ${X})`) + times(n, (i) => `(i32.store offset=${4 * (n + i)} ${X} ${X})`) +
      times(n, () => "i32.const 0 i32.load i32.add drop")),
  "values-used-in-order": (n) =>
    program(locals(n / 4) + times(n / 4, (i) => `(local.set $v${i} (i32.load offset=${i} ${X}))`) +
      times(n / 4, (i) => mix(`(local.get $v${i})`))),
  "many-globals-written": (n) =>
    program(times(n, (i) => `(global.set $g${i} ${X})`) + times(n, (i) => mix(`(global.get $g${i})`)),
      times(n, (i) => `(global $g${i} (mut i32) ${int(0)})`)),
  "wide-constants": (n) =>
    program(times(2 * n, (i) => `(i64.store ${X} (i64.const ${BigInt(i >> 1) << 44n})) ${show(X)}`)),
  "vector-constants": (n) => program(times(n, (i) => `(v128.store ${X} (v128.const i32x4 0 0 0 ${i})) ${show(X)}`)),
  "permuted-arguments": (n) =>
    program(locals(2) + times(2, (i) => `(local.set $v${i} ${see(X)})`) + times(n / 4, (i) =>
      mix(`(call $pure ${times(32, (k) => `(local.get $v${((i >> (k >> 1)) ^ k) & 1})`)})`)),
    `(func $pure (param ${"i32 ".repeat(32)}) (result i32) ${X.replace("$x", 0)} ${times(96, (k) => `local.get ${k % 32} i32.rotl`)})`),
  "one-phrase-repeated": (n) => program(times(n, () => `${show(int(70000))} ${show(int(80000))}`)),
};
