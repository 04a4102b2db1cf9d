// What the debug levels do between passes: validate the whole module, show the function that
// broke, and hand out the module as it stands.
#ifndef PIPELINE_CHECKPOINT_H
#define PIPELINE_CHECKPOINT_H

#include "ir/graph.h"

// Each does all that the one before it does.
typedef enum DebugLevel {
    DEBUG_OFF,
    DEBUG_VALIDATE,
    DEBUG_SHOW, // Needs a context with one worker.
    DEBUG_SNAPSHOT,
} DebugLevel;

// Takes the module after a pass, valid or not. The bytes last only for the call.
typedef struct SnapshotSink {
    void (*take)(void *state, const char *pass, Bytes module);
    void *state;
} SnapshotSink;

typedef struct Checkpoint {
    const Module *module;
    DebugLevel level;
    SnapshotSink snapshots; // Its `take` may be NULL.
    Buffer *log;
    VECTOR(Bytes) bodies; // By function, as they were before the step.
} Checkpoint;

// A step is a module pass, or a group of function passes with the back end. `pass` is its last
// pass, and `culprit` what an invalid module is blamed on.
void checkpoint_before_step(Checkpoint *checkpoint);
void checkpoint_after_step(const Checkpoint *checkpoint, const char *pass, const char *culprit);

// Within a group there are only graphs. The first returns what the second shows if the verifier
// fails.
Bytes checkpoint_before_pass(const Checkpoint *checkpoint, const Graph *graph);
void checkpoint_verify_graph(const Checkpoint *checkpoint, const Graph *graph, const char *pass,
                             Bytes before);

#endif
