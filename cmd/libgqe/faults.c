// Go turns a nil dereference into a panic in its handler of SIGSEGV, which it installs as the library loads. A handler that is
// installed later, such as Python's faulthandler, would end the process instead. So Go's own faults are taken back from it.
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdint.h>

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))

// The linker's marks around this library's code.
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), etext[] __attribute__((visibility("hidden")));

static struct sigaction go_action, later_action;

static int is_ours(uintptr_t code) { return code >= (uintptr_t)__ehdr_start && code < (uintptr_t)etext; }

static void on_fault(int signal, siginfo_t *info, void *context) {
  mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
#ifdef __x86_64__
  uintptr_t code = machine->gregs[REG_RIP];
#else
  uintptr_t code = machine->pc;
#endif
  struct sigaction *action = is_ours(code) || code == 0 ? &go_action : &later_action;  // 0 is a call of a nil function
  if (action->sa_flags & SA_SIGINFO) {
    action->sa_sigaction(signal, info, context);
  } else if (action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN) {
    action->sa_handler(signal);
  } else {
    sigaction(signal, action, 0);
    raise(signal);
  }
}

__attribute__((visibility("hidden"))) void guard_faults(void) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  struct sigaction now;
  pthread_mutex_lock(&mutex);
  sigaction(SIGSEGV, 0, &now);
  if (!is_ours((uintptr_t)now.sa_sigaction) && go_action.sa_sigaction) {
    struct sigaction shared = go_action;
    shared.sa_sigaction = on_fault;
    later_action = now;
    sigaction(SIGSEGV, &shared, 0);
  } else if (is_ours((uintptr_t)now.sa_sigaction) && now.sa_sigaction != on_fault) {
    go_action = now;
  }
  pthread_mutex_unlock(&mutex);
}

#else
void guard_faults(void) {}
#endif
