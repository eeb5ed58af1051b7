#include "support/flat_index.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace glstatewatch {
namespace {

TEST(FlatIndex, AgreesWithAMapThroughInsertionsAndRemovals) {
  std::mt19937_64 random(1);
  // Few keys crowd the first table, and many make it grow.
  for (const std::uint64_t keys : {40, 3000}) {
    FlatIndex index;
    std::map<std::uint64_t, std::uint32_t> expected;
    for (std::uint32_t step = 0; step < 30'000; ++step) {
      const std::uint64_t key = random() % keys;
      const auto known = expected.find(key);
      const std::uint32_t value = known == expected.end() ? FlatIndex::kAbsent : known->second;
      ASSERT_EQ(index.find(key), value);
      if (random() % 2 == 0) {
        ASSERT_EQ(index.take(key), value);
        expected.erase(key);
      } else if (expected.emplace(key, step).second) {
        index.insert(key, step);
      }
    }
  }
}

}  // namespace
}  // namespace glstatewatch
