// Stack switching.
#ifndef EVAL_SWITCHING_H
#define EVAL_SWITCHING_H

#include "eval/frames.h"

// Runs a STEP_SWITCHING of the top frame.
Cursor switching_execute(Store *store, const Step *step);

#endif
