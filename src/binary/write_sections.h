// Writes the standard sections, each in its shortest form, and none that would be empty. Private
// to this folder.
#ifndef BINARY_WRITE_SECTIONS_H
#define BINARY_WRITE_SECTIONS_H

#include "binary/format.h"
#include "binary/layout.h"
#include "binary/output.h"

// What the writer must know of the bodies before it writes the sections that precede them.
typedef struct BodyPlan {
    uint32_t *sizes;          // By FunctionId, once patched.
    IndexVector undeclared;   // What `ref.func` names in a body, and nothing outside one does.
    bool names_data_segments; // The data count section is needed.
    bool is_renumbered;       // Some id in a body is not its final index.
    bool is_copied;           // The input's section serves, and something describes it.
} BodyPlan;

BodyPlan plan_bodies(const Output *output);

CodeLayout lay_out_bodies(const Output *output, const BodyPlan *plan);

// The contents of the code section.
void write_bodies(Output *output, const BodyPlan *plan);

// Any standard section but that of the code.
void write_section(Output *output, SectionId id, const BodyPlan *plan);

#endif
