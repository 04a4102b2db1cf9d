// `--check`: watches the steps of a run, and compares each in the best way that suits its passes.
#ifndef DRIVER_CHECKING_H
#define DRIVER_CHECKING_H

#include "driver/optimize.h"

// Once the module has been read. The observer's functions fail the run at a difference.
StepObserver checking_start(Run *run);

// After the last step: compares what is left, and logs the summary.
void checking_finish(StepObserver observer);

#endif
