// What each fuzzer defines, and how it reports a finding.

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <arrow/status.h>
#include <gtest/gtest.h>

#include "json/random_text.h"
#include "support/check.h"

namespace broadhead::fuzz {

using test::Ok;
using Random = test::RandomText;

/// Runs one input. A failed assertion of GoogleTest, or a failed Ok, is a finding.
///
/// `random` is seeded by the input, so that a finding repeats. Returns false for an input that is
/// too malformed to be worth keeping.
bool Check(std::string_view input, Random& random);

/// Makes a change that keeps the form of an input. It takes turns with libFuzzer's own changes,
/// which mostly break it.
std::string Mutate(const std::string& input, Random& random);

/// For text that a person wrote: a refusal must be a usage error, and safe to print.
void ExpectUsageError(const arrow::Status& status);

/// Runs `work` on a vector target that `random` picks.
void OnSomeTarget(Random& random, const std::function<void()>& work);

}  // namespace broadhead::fuzz
