// What the host's code refers to, as a toolchain describes it to wasm-metadce. Joined with the
// module's own references, it shows what is dead on both sides, even in cycles through both.
#ifndef ANALYSIS_HOST_GRAPH_H
#define ANALYSIS_HOST_GRAPH_H

#include "support/bits.h"
#include "support/name_set.h"
#include "wasm/module.h"

// Nodes of one name count as one, which has the members of all.
typedef struct HostNode {
    Bytes name;
    Names reaches; // They need not be nodes.
    bool is_root;
    bool is_export;
    bool is_import;
    Bytes export_name;
    Bytes import_module;
    Bytes import_name;
} HostNode;

typedef VECTOR(HostNode) HostGraph;

// From JSON, into which the result points. A bad graph fails the arena's thread, with its offset.
HostGraph host_graph_read(Bytes text, Arena *arena);

typedef struct JoinedGraph JoinedGraph;

// Marks from the root nodes, the start function and the active segments.
JoinedGraph *joined_graph_mark(HostGraph host, const Module *module, Arena *arena);

// By position in the module's exports.
BitSet joined_graph_live_exports(const JoinedGraph *graph);

// The sorted names of the dead nodes, once the module has been swept. A node for functions that the
// module no longer imports is dead too, unless it is a root; one for an import that remains is not.
Names joined_graph_dead_nodes(const JoinedGraph *graph);

#endif
