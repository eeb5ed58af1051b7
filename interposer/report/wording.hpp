// Findings in words. Every string returned is valid UTF-8 and free of control characters.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/model.hpp"
#include "report/text.hpp"
#include "report/verdict.hpp"

namespace glstatewatch::report {

// "GL_ONE", "[1, 0, 0, 1]", or an object's name with its label. Empty for an absent value.
std::string value_text(const Value& value, std::string_view label = {});

// "GL_TEXTURE_BINDING_2D[3]", "GL_TEXTURE_MIN_FILTER of texture 4". Empty if the finding names neither.
std::string subject_of(const Finding& finding);

// "GL_ONE -> GL_SRC_ALPHA", or the one value of an inherited or latent finding.
std::string change_of(const Finding& finding);

// What the region did: `"overlay" leaks the blend function`.
std::string headline_of(const Finding& finding);

// What goes wrong because of it, as a clause.
std::string effect_of(const Finding& finding);

// "changes 3,072 of 4,096 pixels (75%) of this draw", or why it is unproven. Empty without a proof.
std::string proof_text(const Finding& finding);

// One of the worded texts of a KindInfo, filled in.
std::string worded(std::string_view text, const Finding& finding);

// "Overlay::draw  src/overlay.cpp:88", or as much as is known, down to "liboverlay.so+0x1267".
std::string place_of(const Frame& frame);

// A finding on one line: severity, region, state, both values, the call and where it was made.
std::string one_line(const Finding& finding);

// The closing lines: counts, verdict and obstacles. Where no region was watched, what to do about it.
std::vector<std::string> summary(const Report& report, FailOn fail_on);

}  // namespace glstatewatch::report
