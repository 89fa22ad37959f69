// A mock of the CUDA driver with two cards, as strict as the real one is allowed to be. Work on a stream is put off until
// something waits for it, so a staging buffer that is reused too early sends the wrong bytes. Every kernel copies its
// launch's shape to the address in its parameter.
//
// Built with -DREAL_HEADER and the toolkit's include folder, it takes its types and constants from the real cuda.h, and the
// compiler then checks each signature below against NVIDIA's.

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#ifdef REAL_HEADER
#include <cuda.h>
#else
typedef int CUresult, CUdevice, CUdevice_attribute, CUfunction_attribute;
typedef unsigned long long CUdeviceptr;
typedef struct { char bytes[16]; } CUuuid;
typedef struct { char reserved[64]; } CUipcMemHandle;
typedef struct CUctx_st* CUcontext;
typedef struct CUstream_st* CUstream;
typedef struct CUevent_st* CUevent;
typedef struct CUmod_st* CUmodule;
typedef struct CUfunc_st* CUfunction;
enum {
  CUDA_ERROR_INVALID_VALUE = 1, CUDA_ERROR_OUT_OF_MEMORY = 2, CUDA_ERROR_NO_DEVICE = 100, CUDA_ERROR_INVALID_IMAGE = 200,
  CUDA_ERROR_INVALID_CONTEXT = 201, CUDA_ERROR_NOT_FOUND = 500, CUDA_ERROR_ILLEGAL_ADDRESS = 700,
  CUDA_ERROR_FUNCTION_NOT_LOADED = 913,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
  CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = 36, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH = 37, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE = 38,
  CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8, CU_STREAM_NON_BLOCKING = 1, CU_EVENT_DISABLE_TIMING = 2,
  CU_MEMHOSTREGISTER_PORTABLE = 1, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS = 1,
};
#endif

enum { STATIC_SHARED = 1024, SHARED_OPT_IN = 232448 };

// What the tests read and set.
struct {
  long version, cards, minor, older;  // the major version is 9 less older
  long live;                  // objects not yet destroyed
  long calls, fail_at, code;  // call number fail_at returns code
  long loads, ptx_loads, occupancy_queries;
} mock;

struct work {
  struct work* next;
  void *to, *from;  // a fill if from is null; a faulting kernel if both are
  size_t size;
  unsigned long long bytes[4];
};
struct CUctx_st { int retained, fault; };
struct CUstream_st { struct work *first, *last; long queued, done; };
struct CUevent_st { CUstream stream; long after; };
struct CUfunc_st { int dynamic_shared, unloaded; };
struct CUmod_st { struct CUfunc_st function; };

static struct CUctx_st contexts[2];
static __thread CUcontext current;
static char *pinned, *pinned_end, *registered, *registered_end;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void unlock(int* unused) { pthread_mutex_unlock(&lock); }
#define LOCK __attribute__((cleanup(unlock))) int held = pthread_mutex_lock(&lock)
#define ENTER LOCK; if (++mock.calls == mock.fail_at) return mock.code
#define NEED_CONTEXT if (!current || !current->retained) return CUDA_ERROR_INVALID_CONTEXT
#define ENTER_CONTEXT ENTER; NEED_CONTEXT; if (current->fault) return current->fault
#define REQUIRE(condition) if (!(condition)) return CUDA_ERROR_INVALID_VALUE
#define WITHIN(p, n, from) ((char*)(p) >= from && (char*)(p) + (n) <= from##_end)
#define PINNED(p, n) (WITHIN(p, n, pinned) || WITHIN(p, n, registered))

static void* create(size_t size) { return mock.live++, calloc(1, size); }
static CUresult destroy(void* object) { LOCK; NEED_CONTEXT; return mock.live--, free(object), 0; }

static struct work* enqueue(CUstream s, void* to, const void* from, size_t size) {
  struct work* w = calloc(1, sizeof *w);
  *w = (struct work){0, to, (void*)from, size};
  *(s->first ? &s->last->next : &s->first) = w;
  s->queued++;
  return s->last = w;
}

static CUresult drain(CUstream s, long until) {
  for (; s->done < until; s->done++) {
    struct work* w = s->first;
    if (!w->to) current->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    else if (w->from) memcpy(w->to, w->from, w->size);
    else memset(w->to, w->bytes[0], w->size);
    s->first = w->next;
    free(w);
  }
  return current->fault;
}

CUresult cuGetErrorName(CUresult error, const char** text) {
  *text = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : 0;
  return *text ? 0 : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuGetErrorString(CUresult error, const char** text) { return *text = "as the mock says", 0; }
CUresult cuDriverGetVersion(int* version) { ENTER; return *version = mock.version, 0; }
CUresult cuInit(unsigned flags) { ENTER; REQUIRE(!flags); return mock.cards ? 0 : CUDA_ERROR_NO_DEVICE; }

// A device's handle is not its ordinal.
CUresult cuDeviceGetCount(int* count) { ENTER; return *count = mock.cards, 0; }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { ENTER; return *device = ordinal + 10, 0; }
CUresult cuDeviceGetName(char* name, int size, CUdevice device) { ENTER; return strncpy(name, "Mock H100", size), 0; }
CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) { ENTER; return *bytes = 80ull << 30, 0; }
CUresult cuDeviceGetUuid_v2(CUuuid* id, CUdevice device) {
  ENTER;
  for (int i = 0; i < 16; i++) id->bytes[i] = i * 16 + device;
  return 0;
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  ENTER;
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return *value = 132, 0;
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return *value = 2619000, 0;
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return *value = 5120, 0;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return *value = 50 << 20, 0;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = 9 - mock.older, 0;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return *value = mock.minor, 0;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return *value = SHARED_OPT_IN, 0;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  ENTER;
  *context = &contexts[device - 10];
  return (*context)->retained++, mock.live++, 0;
}
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  LOCK;
  if (!--contexts[device - 10].retained) contexts[device - 10].fault = 0;
  return mock.live--, 0;
}
CUresult cuCtxSetCurrent(CUcontext context) { ENTER; return current = context, 0; }

CUresult cuMemGetInfo_v2(size_t* available, size_t* total) { ENTER_CONTEXT; return *available = 79ull << 30, *total = 80ull << 30, 0; }
CUresult cuMemAlloc_v2(CUdeviceptr* p, size_t size) {
  ENTER_CONTEXT;
  REQUIRE(size);
  return size > 1ull << 32 ? CUDA_ERROR_OUT_OF_MEMORY : (*p = (CUdeviceptr)create(size), 0);
}
CUresult cuMemFree_v2(CUdeviceptr p) { return destroy((void*)p); }
CUresult cuMemHostAlloc(void** p, size_t size, unsigned flags) {
  ENTER_CONTEXT;
  return *p = pinned = create(size), pinned_end = pinned + size, 0;
}
CUresult cuMemFreeHost(void* p) { return destroy(p); }

CUresult cuMemHostRegister_v2(void* p, size_t size, unsigned flags) {
  ENTER_CONTEXT;
  REQUIRE(flags == CU_MEMHOSTREGISTER_PORTABLE);
  return registered = p, registered_end = registered + size, mock.live++, 0;
}
CUresult cuMemHostUnregister(void* p) { LOCK; NEED_CONTEXT; return registered_end = registered, mock.live--, 0; }

// A handle is the address, and then bytes that show whether all of it was passed.
CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr p) {
  ENTER_CONTEXT;
  for (int i = 0; i < sizeof *handle; i++) handle->reserved[i] = i;
  return memcpy(handle, &p, sizeof p), 0;
}
CUresult cuIpcOpenMemHandle_v2(CUdeviceptr* p, CUipcMemHandle handle, unsigned flags) {
  ENTER_CONTEXT;
  REQUIRE(flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  for (int i = sizeof *p; i < sizeof handle; i++) REQUIRE(handle.reserved[i] == i);
  return memcpy(p, &handle, sizeof *p), mock.live++, 0;
}
CUresult cuIpcCloseMemHandle(CUdeviceptr p) { LOCK; NEED_CONTEXT; return mock.live--, 0; }

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void* from, size_t size, CUstream s) {
  ENTER_CONTEXT;
  REQUIRE(PINNED(from, size));
  return enqueue(s, (void*)to, from, size), 0;
}
CUresult cuMemcpyDtoHAsync_v2(void* to, CUdeviceptr from, size_t size, CUstream s) {
  ENTER_CONTEXT;
  REQUIRE(PINNED(to, size));
  return enqueue(s, to, (void*)from, size), 0;
}
CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream s) {
  ENTER_CONTEXT;
  return enqueue(s, (void*)to, (void*)from, size), 0;
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t size, CUstream s) {
  ENTER_CONTEXT;
  return enqueue(s, (void*)to, 0, size)->bytes[0] = value, 0;
}

CUresult cuStreamCreate(CUstream* s, unsigned flags) {
  ENTER_CONTEXT;
  REQUIRE(flags == CU_STREAM_NON_BLOCKING);
  return *s = create(sizeof **s), 0;
}
CUresult cuStreamDestroy_v2(CUstream s) { return destroy(s); }
CUresult cuStreamSynchronize(CUstream s) { ENTER_CONTEXT; return s ? drain(s, s->queued) : 0; }
CUresult cuEventCreate(CUevent* e, unsigned flags) {
  ENTER_CONTEXT;
  REQUIRE(flags == CU_EVENT_DISABLE_TIMING);
  return *e = create(sizeof **e), 0;
}
CUresult cuEventDestroy_v2(CUevent e) { return destroy(e); }
CUresult cuEventRecord(CUevent e, CUstream s) { ENTER_CONTEXT; return e->stream = s, e->after = s->queued, 0; }
CUresult cuEventSynchronize(CUevent e) { ENTER_CONTEXT; return e->stream ? drain(e->stream, e->after) : 0; }
CUresult cuStreamWaitEvent(CUstream s, CUevent e, unsigned flags) { ENTER_CONTEXT; return e->stream ? drain(e->stream, e->after) : 0; }

CUresult cuModuleLoadData(CUmodule* m, const void* image) {
  ENTER_CONTEXT;
  if (!memcmp(image, "\177ELF", 4)) mock.loads++;
  else if (strstr(image, ".target sm_90")) mock.ptx_loads++;
  else return CUDA_ERROR_INVALID_IMAGE;
  *m = create(sizeof **m);
  return (*m)->function.dynamic_shared = (48 << 10) - STATIC_SHARED, 0;
}
CUresult cuModuleUnload(CUmodule m) { return destroy(m); }
CUresult cuModuleGetFunction(CUfunction* f, CUmodule m, const char* name) {
  // As with the real driver, a function that once found no room stays unloaded.
  if (mock.calls + 1 == mock.fail_at && mock.code == CUDA_ERROR_OUT_OF_MEMORY) m->function.unloaded = 1;
  ENTER_CONTEXT;
  return strcmp(name, "probe") ? CUDA_ERROR_NOT_FOUND : (*f = &m->function, 0);
}
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction f) {
  ENTER_CONTEXT;
  if (f->unloaded) return CUDA_ERROR_FUNCTION_NOT_LOADED;
  REQUIRE(which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK || which == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  return *value = which == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES ? STATIC_SHARED : 256, 0;
}
CUresult cuFuncSetAttribute(CUfunction f, CUfunction_attribute which, int value) {
  ENTER_CONTEXT;
  REQUIRE(which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value + STATIC_SHARED <= SHARED_OPT_IN);
  return f->dynamic_shared = value, 0;
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction f, int threads, size_t shared) {
  ENTER_CONTEXT;
  mock.occupancy_queries++;
  return *blocks = shared > f->dynamic_shared ? 0 : shared ? SHARED_OPT_IN / shared : 2048 / threads, 0;
}
CUresult cuLaunchKernel(CUfunction f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared,
                        CUstream s, void** params, void** extra) {
  ENTER_CONTEXT;
  REQUIRE(gx && gy == 1 && gz == 1 && by == 1 && bz == 1 && shared <= f->dynamic_shared && !extra);
  unsigned long long* p = params[0];
  struct work* w = enqueue(s, (void*)p[0], 0, sizeof w->bytes);
  w->bytes[0] = gx, w->bytes[1] = bx, w->bytes[2] = shared, w->bytes[3] = p[1];
  return w->from = w->bytes, 0;
}
