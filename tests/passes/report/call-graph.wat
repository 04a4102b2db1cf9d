;; Each edge comes once, and a name cannot end its quotes.
;; arguments: --print-call-graph
(module
  (import "env" "log" (func $log (param i32)))
  (import "math" "" (func))
  (memory 1)
  (table 1 funcref)
  (elem (i32.const 0) $twice)
  (func $twice (@name "twice \"\\\1b") (local i32)
    (call $log (i32.const 1))
    (call $log (i32.extend8_s (local.get 0))))
  (func (export "run") (call $twice) (call 1))
  (data (i32.const 0) "abc"))
;; expected:
;; digraph call {
;;   label="Turquoise: imported. Gray: exported. Rounded: in a table.";
;;   rankdir=LR;
;;   node [shape=box, style=filled];
;;   0 [label="log", fillcolor=turquoise];
;;   1 [label="fimport$1", fillcolor=turquoise];
;;   2 [label="twice \"\\\\1b", fillcolor=white, style="filled, rounded"];
;;   3 [label="1", fillcolor=gray];
;;   2 -> 0;
;;   3 -> 2;
;;   3 -> 1;
;; }
