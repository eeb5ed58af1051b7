// A call, remembered in case it is to blame.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>

#include "calls/invocation.hpp"
#include "process/stack.hpp"
#include "report/model.hpp"

namespace glstatewatch {

struct SavedCall {
  const Function* function = nullptr;
  const Stack* stack = nullptr;
  std::uint16_t behaviour = 0;
  SavedArguments arguments;

  // The call with its arguments spelled out, and its stack.
  [[nodiscard, gnu::cold]] report::Call describe() const;
};

// Keeps its stack alive, so it may outlive its run and its thread. It costs more than a CallRef.
struct KeptCall : SavedCall {
  KeptCall() = default;
  explicit KeptCall(const SavedCall& call) : SavedCall(call), keeper(call.stack->shared_from_this()) {}

  // Cheap if the stack is the same.
  void replace_with(const SavedCall& call) {
    if (keeper.get() != call.stack) keeper = call.stack->shared_from_this();
    static_cast<SavedCall&>(*this) = call;
  }

  explicit operator bool() const { return function != nullptr; }

  std::shared_ptr<const Stack> keeper;
};

struct CallRecord;

struct RecordHeader {
  std::uint32_t references = 0;
  CallRecord** free_list = nullptr;  // Its pool's.
  CallRecord* next_free = nullptr;
};

// The header comes first, to share a cache line with the arguments that most calls have.
struct CallRecord : RecordHeader, SavedCall {};

// A shared_ptr without its atomic operations. Valid on its thread, for as long as that has a run open.
class CallRef {
 public:
  CallRef() = default;
  explicit CallRef(CallRecord* record) : record_(record) {
    if (record_ != nullptr) ++record_->references;
  }
  CallRef(const CallRef& other) : CallRef(other.record_) {}
  CallRef(CallRef&& other) noexcept : record_(std::exchange(other.record_, nullptr)) {}
  CallRef& operator=(CallRef other) noexcept {
    std::swap(record_, other.record_);
    return *this;
  }
  ~CallRef() {
    if (record_ != nullptr && --record_->references == 0)
      record_->next_free = std::exchange(*record_->free_list, record_);
  }

  explicit operator bool() const { return record_ != nullptr; }
  const CallRecord* operator->() const { return record_; }
  const CallRecord& operator*() const { return *record_; }
  bool operator==(const CallRef&) const = default;

  [[nodiscard]] const Module* caller() const {
    return record_ == nullptr ? nullptr : record_->stack->caller();
  }

 private:
  CallRecord* record_ = nullptr;
};

// Reuses records, so that a long region allocates nothing. For one thread.
class CallPool {
 public:
  CallRef remember(const Invocation& call, const Stack& stack) {
    CallRecord& record = take();
    record.function = &call.function;
    record.stack = &stack;
    record.behaviour = call.behaviour_number;
    record.arguments.copy(call.frame, call.behaviour.few_arguments);
    return CallRef(&record);
  }

  // `fill` gets a record with whatever it last held.
  template <class Fill>
  CallRef make(Fill fill) {
    CallRecord& record = take();
    fill(static_cast<SavedCall&>(record));
    return CallRef(&record);
  }

  CallRef copy(const SavedCall& call) {
    return make([&](SavedCall& copy) { copy = call; });
  }

 private:
  CallRecord& take() {
    if (free_ != nullptr) return *std::exchange(free_, free_->next_free);
    CallRecord& record = records_.emplace_back();
    record.free_list = &free_;
    return record;
  }

  std::deque<CallRecord> records_;
  CallRecord* free_ = nullptr;
};

}  // namespace glstatewatch
