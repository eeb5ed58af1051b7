// Who set each piece of one context's state: the host's last call, and the values that regions left.
// `stale`: a run reads a value that it left earlier, and the host has changed it.
#pragma once

#include <bitset>
#include <map>
#include <vector>

#include "analyses/conflicts/access.hpp"
#include "analyses/conflicts/attention.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

class Values {
 public:
  // Whether host and SDK have no choice but to share the state: it is the context's, or the default vertex
  // array's.
  static bool is_common(Owner owner, GLuint object) {
    return owner == Owner::context || (owner == Owner::vertex_array && object == 0);
  }

  // Any write of the host's may turn out to be inherited, and be named for it. A periodic spell looks for
  // conflicts alone, and for those only the settings that a region has left matter.
  [[nodiscard]] std::uint64_t key_of_host_writes() const {
    return attention::is_periodic ? 1 + ever_left_count_ : 0;
  }
  void add_host_writes(Needs& needs) const;
  void note_host_call(Call& call);

  // `followed` says that all of its draws were seen.
  void note_run(Run& run, bool followed);

  // Outside a spell, what the run leaves will not be noted.
  void note_unfollowed_write(SettingNumber setting) {
    if (followed_[setting]) lose_track_of(setting);
  }
  [[nodiscard]] bool was_ever_left(SettingNumber setting) const { return ever_left_[setting]; }
  [[nodiscard]] bool follows_any() const { return follows_any_; }

  // For a call in a run that reads state.
  void check(Call& call, Run& run);
  [[nodiscard]] bool may_be_read_by(const Call& call) const;
  void add_deciding_values(SettingSet& settings) const;  // Of that check, beside the gates.

  // Whether the caller's SDK left these words of the setting.
  bool is_own(Call& call, SettingNumber setting, std::uint32_t index, const Word* words);
  bool is_own(Call& call, const Route& route);

  // Whether a region left this binding, and the host has not set it since.
  [[nodiscard]] bool is_left_by_region(const Route& route) const;

  // Null unless the host's last write of it is known.
  [[nodiscard]] const KeptCall* hosts_call(SettingNumber setting, std::uint32_t index) const;

 private:
  using Key = std::pair<SettingNumber, std::uint32_t>;

  struct HostWrite {
    KeptCall call;
    std::uint64_t at = 0;
    std::uint32_t spell = 0;
  };

  // What a run's last draw went into, and with what.
  struct Pass {
    GLuint framebuffer = 0;
    GLuint program = 0;
  };

  struct Left {
    std::vector<Word> words;
    Author author;
    std::uint64_t at = 0;
    std::uint32_t spell = 0;
    bool relied_on = false;  // As opposed to tidied up, or forgotten.
    bool followed = true;    // No run can have replaced it unseen.
    Pass pass;
    std::uint64_t counted_in = 0;  // The serial number of a run.
  };

  struct Drawn {
    std::uint64_t run = 0;
    std::uint64_t epoch = 0;
    Pass pass;
  };

  void note_host_writes(Call& call);
  void note_host_write(Call& call, Key key);
  void note_matrix_load(Call& call, const Run& run);
  void note_mark(Run& run, const Record& record, std::size_t at, bool followed);
  void lose_track_of(SettingNumber setting);
  [[nodiscard]] const HostWrite* last_host_write(Key key) const;
  [[nodiscard]] const Left* find(Key key) const;
  void report(Call& call, Run& run, Key key, const Left& left, const Word* now) const;

  bool follows_any_ = false;
  std::bitset<table::kAllSettings> followed_;
  std::bitset<table::kAllSettings> ever_left_;
  std::uint64_t ever_left_count_ = 0;
  std::uint64_t clock_ = 0;
  Drawn drawn_;
  std::map<Key, HostWrite> host_writes_;  // The index may be kEveryIndex.
  std::map<Key, Left> left_;
  std::map<SettingNumber, std::uint64_t> loaded_in_;  // The last run that replaced each matrix whole.
};

}  // namespace glstatewatch
