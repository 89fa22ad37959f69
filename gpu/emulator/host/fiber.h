// Switches between stacks. swapcontext would do, but makes a system call each time.

// Saves the registers that a call preserves, stores the stack pointer in *from, and resumes the stack at to.
extern "C" __attribute__((visibility("hidden"))) void emu_switch(void** from, void* to);

#if defined(__x86_64__)
asm(R"(
  .pushsection .text
emu_switch:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .popsection
)");
constexpr int FRAME_WORDS = 8, RETURN_WORD = 6;  // the last word leaves the stack aligned as a call would
#elif defined(__aarch64__)
asm(R"(
  .pushsection .text
  .balign 4
emu_switch:
  sub sp, sp, #160
  stp x19, x20, [sp]; stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]; stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64]
  stp x29, x30, [sp, #80]; stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]; stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]
  mov x2, sp
  str x2, [x0]
  mov sp, x1
  ldp x19, x20, [sp]; ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]; ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64]
  ldp x29, x30, [sp, #80]; ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]; ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]
  add sp, sp, #160
  ret
  .popsection
)");
constexpr int FRAME_WORDS = 20, RETURN_WORD = 11;
#else
#error "the emulator runs on x86-64 and arm64"
#endif

// Prepares the stack that ends at top so that switching to the result calls start, which must never return.
static void* new_fiber(char* top, void (*start)()) {
  void** frame = (void**)top - FRAME_WORDS;
  frame[RETURN_WORD] = (void*)start;
  return frame;
}
