// The signals of platform_process.h in ISO C11, which Windows follows. They cannot be blocked, so a
// handler notes them.
#include "support/platform_process.h"

#ifdef __wasi__ // It has no signals.

SignalHold platform_hold_signals(void) {
    return (SignalHold){0};
}

bool platform_is_interrupted(SignalHold hold) {
    (void)hold;
    return false;
}

void platform_release_signals(SignalHold hold) {
    (void)hold;
}

#else

#include <signal.h>

static const int ENDING_SIGNALS[] = {
    SIGINT,   SIGTERM,
#ifdef SIGHUP
    SIGHUP,
#endif
#ifdef SIGQUIT
    SIGQUIT,
#endif
#ifdef SIGBREAK
    SIGBREAK,
#endif
};
enum { ENDING_SIGNAL_COUNT = sizeof ENDING_SIGNALS / sizeof *ENDING_SIGNALS };

// A handler can reach nothing else.
static volatile sig_atomic_t arrived;

static void note_signal(int number) {
    signal(number, note_signal);
    arrived = number;
}

SignalHold platform_hold_signals(void) {
    SignalHold hold = {0};
    for (uint32_t i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        if (signal(ENDING_SIGNALS[i], SIG_IGN) != SIG_IGN) {
            signal(ENDING_SIGNALS[i], note_signal);
            hold.signals |= 1U << i;
        }
    }
    return hold;
}

bool platform_is_interrupted(SignalHold hold) {
    (void)hold;
    return arrived != 0;
}

void platform_release_signals(SignalHold hold) {
    for (uint32_t i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        if ((hold.signals >> i & 1) != 0) {
            signal(ENDING_SIGNALS[i], SIG_DFL);
        }
    }
    if (arrived != 0) {
        raise(arrived);
    }
}

#endif
