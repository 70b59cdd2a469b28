// The types of clang's <xray/xray_interface.h> and <xray/xray_log_interface.h>, which GCC does not have.
#pragma once

#include <cstddef>
#include <cstdint>

namespace xraykit::runtime {

enum class EntryType : int { kEntry, kExit, kTail, kEntryWithArgument };
enum class PatchStatus : int { kNotInitialized, kSuccess, kOngoing, kFailed };
enum class InitStatus : int { kUninitialized, kInitializing, kInitialized, kFinalizing, kFinalized };
enum class FlushStatus : int { kNotFlushing, kFlushing, kFlushed };
enum class RegisterStatus : int { kOk, kDuplicateMode, kModeNotFound, kIncomplete };

using Handler = void (*)(int32_t id, EntryType type);
using ArgumentHandler = void (*)(int32_t id, EntryType type, uint64_t argument);
using CustomEventHandler = void (*)(void* data, size_t size);
using TypedEventHandler = void (*)(size_t type, const void* data, size_t size);

struct LogImpl {
  InitStatus (*init)(size_t buffer_size, size_t buffer_count, void* options, size_t options_size);
  InitStatus (*finalize)();
  Handler handler;
  FlushStatus (*flush)();
};

struct Buffer {
  const void* data;
  size_t size;
};

using BufferIterator = Buffer (*)(Buffer previous);
using BufferProcessor = void (*)(const char* mode, Buffer buffer);

}  // namespace xraykit::runtime

// Every function of the interface, less its __xray_ prefix: result, name, parameters, arguments.
// clang-format off
#define XRAYKIT_XRAY_INTERFACE(F)                                                                              \
  F(void, init, (), ())                                                                                        \
  F(int, set_handler, (Handler handler), (handler))                                                            \
  F(int, remove_handler, (), ())                                                                               \
  F(int, set_handler_arg1, (ArgumentHandler handler), (handler))                                               \
  F(int, remove_handler_arg1, (), ())                                                                          \
  F(int, set_customevent_handler, (CustomEventHandler handler), (handler))                                     \
  F(int, remove_customevent_handler, (), ())                                                                   \
  F(int, set_typedevent_handler, (TypedEventHandler handler), (handler))                                       \
  F(int, remove_typedevent_handler, (), ())                                                                    \
  F(uint16_t, register_event_type, (const char* description), (description))                                   \
  F(PatchStatus, patch, (), ())                                                                                \
  F(PatchStatus, unpatch, (), ())                                                                              \
  F(PatchStatus, patch_object, (int32_t object), (object))                                                     \
  F(PatchStatus, unpatch_object, (int32_t object), (object))                                                   \
  F(PatchStatus, patch_function, (int32_t id), (id))                                                           \
  F(PatchStatus, unpatch_function, (int32_t id), (id))                                                         \
  F(PatchStatus, patch_function_in_object, (int32_t id, int32_t object), (id, object))                         \
  F(PatchStatus, unpatch_function_in_object, (int32_t id, int32_t object), (id, object))                       \
  F(uintptr_t, function_address, (int32_t id), (id))                                                           \
  F(uintptr_t, function_address_in_object, (int32_t id, int32_t object), (id, object))                         \
  F(size_t, max_function_id, (), ())                                                                           \
  F(size_t, max_function_id_in_object, (int32_t object), (object))                                             \
  F(size_t, num_objects, (), ())                                                                               \
  F(int32_t, unpack_function_id, (int32_t id), (id))                                                           \
  F(int32_t, unpack_object_id, (int32_t id), (id))                                                             \
  F(int32_t, pack_id, (int32_t id, int32_t object), (id, object))                                              \
  F(void, set_log_impl, (LogImpl impl), (impl))                                                                \
  F(void, remove_log_impl, (), ())                                                                             \
  F(RegisterStatus, log_register_mode, (const char* name, LogImpl impl), (name, impl))                         \
  F(RegisterStatus, log_select_mode, (const char* name), (name))                                               \
  F(const char*, log_get_current_mode, (), ())                                                                 \
  F(InitStatus, log_init, (size_t size, size_t count, void* options, size_t length), (size, count, options, length)) \
  F(InitStatus, log_init_mode, (const char* name, const char* options), (name, options))                       \
  F(InitStatus, log_init_mode_bin, (const char* name, const char* options, size_t length), (name, options, length)) \
  F(InitStatus, log_finalize, (), ())                                                                          \
  F(FlushStatus, log_flushLog, (), ())                                                                         \
  F(void, log_set_buffer_iterator, (BufferIterator iterator), (iterator))                                      \
  F(void, log_remove_buffer_iterator, (), ())                                                                  \
  F(FlushStatus, log_process_buffers, (BufferProcessor processor), (processor))
// clang-format on
