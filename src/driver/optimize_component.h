// A run on a component: each core module gets a run of its own, with the same options.
#ifndef DRIVER_OPTIMIZE_COMPONENT_H
#define DRIVER_OPTIMIZE_COMPONENT_H

#include "driver/optimize.h"

// As `optimize`. The offset of an error counts from the start of the component.
void optimize_component(Run *run);

#endif
