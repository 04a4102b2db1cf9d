// The signals of platform_process.h in POSIX. They are blocked, so no handler is needed. Other
// threads always block them.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's own switch for POSIX
#define _GNU_SOURCE
#include "support/platform_process.h"

#include <pthread.h>
#include <signal.h>

static const int ENDING_SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGTERM,
                                     SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM};
enum { ENDING_SIGNAL_COUNT = sizeof ENDING_SIGNALS / sizeof *ENDING_SIGNALS };

static bool is_held(SignalHold hold, uint32_t index) {
    return (hold.signals >> index & 1) != 0;
}

static sigset_t held_signals(SignalHold hold) {
    sigset_t signals;
    sigemptyset(&signals);
    for (uint32_t i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        if (is_held(hold, i)) {
            sigaddset(&signals, ENDING_SIGNALS[i]);
        }
    }
    return signals;
}

// What the parent process left blocked is no part of the hold.
SignalHold platform_hold_signals(void) {
    const sigset_t all = held_signals((SignalHold){UINT32_MAX});
    sigset_t previous;
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    SignalHold hold = {0};
    for (uint32_t i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        hold.signals |= (uint32_t)(sigismember(&previous, ENDING_SIGNALS[i]) == 0) << i;
    }
    return hold;
}

// A blocked signal is pending even if it is ignored, as under nohup.
bool platform_is_interrupted(SignalHold hold) {
    sigset_t pending;
    sigpending(&pending);
    for (uint32_t i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        struct sigaction action;
        if (is_held(hold, i) && sigismember(&pending, ENDING_SIGNALS[i]) == 1 &&
            sigaction(ENDING_SIGNALS[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            return true;
        }
    }
    return false;
}

void platform_release_signals(SignalHold hold) {
    const sigset_t signals = held_signals(hold);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}
