#include "dispatch/reruns/variants.hpp"

#include <algorithm>

#include "findings/journal.hpp"

namespace glstatewatch {

void Variant::count_for(std::span<const Draft::Counted> findings) {
  if (std::ranges::equal(counted(), findings)) return;
  const std::scoped_lock lock(journal().mutex);
  const std::uint64_t so_far = reruns.take();
  for (const Draft::Counted& each : counted()) {
    const Tally* own = &reruns;
    if (each.counter->shared_count.compare_exchange_strong(own, nullptr)) each.counter->count.add(so_far);
  }
  counter_count = static_cast<std::uint8_t>(findings.size());
  counted_singly = 0;
  for (std::size_t at = 0; at < findings.size(); ++at) {
    counters.at(at) = findings[at];
    const Tally* none = nullptr;
    if (!findings[at].counter->shared_count.compare_exchange_strong(none, &reruns))
      counted_singly |= 1U << at;
  }
}

}  // namespace glstatewatch
