// A matcher for each layout, and the choice among them.

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/type.h>

#include "compare/fixed_matcher.h"
#include "compare/matcher.h"
#include "kernel.h"
#include "simd/equal.h"

namespace broadhead::compare {
namespace {

// One side is all nulls, so the rules for nulls decide everything.
class NullMatcher final : public Matcher {
 public:
  NullMatcher(const ArrayView& values, const ArrayView& needles) : Matcher(values, needles) {}

 private:
  bool Compare(int64_t /*first*/, int64_t count, Rows /*rows*/, uint64_t* out) const override {
    std::fill_n(out, simd::WordsFor(count), 0);
    return false;
  }
};

class BitMatcher final : public Matcher {
 public:
  BitMatcher(const ArrayView& values, const ArrayView& needles)
      : Matcher(values, needles), values_(values.bits()), needles_(needles.bits()) {}

 private:
  bool Compare(int64_t first, int64_t count, Rows rows, uint64_t* out) const override {
    const simd::Bitmap needles = rows.Select(needles_);
    values_.From(first).ForEachWord(count, [&](int64_t w, uint64_t word) {
      out[w] = ~(word ^ needles.Word(64 * w)) & simd::FirstBits(count - 64 * w);
    });
    return true;
  }

  simd::Bitmap values_;
  simd::Bitmap needles_;
};

class StringMatcher final : public Matcher {
 public:
  StringMatcher(const ArrayView& values, const ArrayView& needles)
      : Matcher(values, needles), values_(values), needles_(needles) {}

  void Find(const simd::Ranges& ranges, Rows rows, uint64_t* positions) const override {
    // A few strings are compared sooner than vectors are set up for them.
    constexpr int64_t kFew = 16;
    for (int64_t r = 0; r < ranges.count; ++r) {
      const int64_t begin = ranges.begins[r];
      const int64_t end = ranges.ends[r];
      if (end - begin > kFew || !valid_needles()[rows[r]]) {
        positions[r] = FindOne(begin, end, rows[r]);
        continue;
      }
      const std::string_view needle = needles_[rows[r]];
      int64_t i = begin;
      while (i < end && !(values_[i] == needle && valid_values()[i])) ++i;
      positions[r] = simd::PositionWithin(end - begin, i - begin);
    }
  }

 private:
  struct Strings {
    explicit Strings(const ArrayView& view)
        : bytes(reinterpret_cast<const char*>(view.bytes())), offsets(view.offsets()) {}

    std::string_view operator[](int64_t i) const {
      return {bytes + offsets[i], static_cast<size_t>(offsets[i + 1] - offsets[i])};
    }

    const char* bytes;
    simd::Offsets offsets;
  };

  bool Compare(int64_t first, int64_t count, Rows rows, uint64_t* out) const override {
    if (rows.repeats()) {
      return simd::EqualToString(values_.bytes, values_.offsets.From(first), count,
                                 needles_[rows.first], out);
    }
    simd::GenerateBits(count, out,
                       [&](int64_t i) { return values_[first + i] == needles_[rows[i]]; });
    return true;
  }

  Strings values_;
  Strings needles_;
};

class ListMatcher final : public Matcher {
 public:
  ListMatcher(const ArrayView& values, const ArrayView& needles, std::unique_ptr<Matcher> elements)
      : Matcher(values, needles),
        values_(values.offsets()),
        needles_(needles.offsets()),
        elements_(std::move(elements)) {}

 private:
  bool Compare(int64_t first, int64_t count, Rows rows, uint64_t* out) const override {
    simd::GenerateBits(count, out, [&](int64_t i) {
      const int64_t begin = values_[first + i];
      const int64_t length = values_[first + i + 1] - begin;
      const int64_t needle_begin = needles_[rows[i]];
      return length == needles_[rows[i] + 1] - needle_begin &&
             elements_->MatchesAll(begin, length, {.first = needle_begin, .step = 1});
    });
    return true;
  }

  simd::Offsets values_;
  simd::Offsets needles_;
  std::unique_ptr<Matcher> elements_;
};

class StructMatcher final : public Matcher {
 public:
  StructMatcher(const ArrayView& values, const ArrayView& needles,
                std::vector<std::unique_ptr<Matcher>> fields)
      : Matcher(values, needles), fields_(std::move(fields)) {}

 private:
  bool Compare(int64_t first, int64_t count, Rows rows, uint64_t* out) const override {
    simd::CopyBits(simd::Bitmap::Filled(true), count, out);
    for (int64_t i = 0; i < count; i += kPiece) {
      const int64_t piece = std::min(kPiece, count - i);
      uint64_t words[kPiece / 64];
      for (const auto& field : fields_) {
        const bool any = field->Match(first + i, piece, rows.From(i), words);
        simd::AndBits({words, 0, piece}, piece, out + i / 64);
        if (!any) break;
      }
    }
    return true;
  }

  std::vector<std::unique_ptr<Matcher>> fields_;
};

// The functions below give null if the types cannot be compared.
std::unique_ptr<Matcher> MakeMatcher(const ArrayView& values, const ArrayView& needles);

// Pairs the fields in order, whatever their names.
std::unique_ptr<Matcher> MakeStructMatcher(const ArrayView& values, const ArrayView& needles) {
  std::vector<std::unique_ptr<Matcher>> fields;
  for (int i = 0; i < values.storage_type().num_fields(); ++i) {
    fields.push_back(MakeMatcher(values.field(i), needles.field(i)));
    if (fields.back() == nullptr) return nullptr;
  }
  return std::make_unique<StructMatcher>(values, needles, std::move(fields));
}

std::unique_ptr<Matcher> MakeListMatcher(const ArrayView& values, const ArrayView& needles) {
  const bool is_map = values.storage_type().id() == arrow::Type::MAP;
  if (is_map != (needles.storage_type().id() == arrow::Type::MAP)) return nullptr;
  // Libraries differ on what they call a map's key and value.
  auto elements = (is_map ? MakeStructMatcher : MakeMatcher)(values.elements(), needles.elements());
  if (elements == nullptr) return nullptr;
  return std::make_unique<ListMatcher>(values, needles, std::move(elements));
}

bool HaveSameFieldNames(const arrow::DataType& a, const arrow::DataType& b) {
  return std::ranges::equal(a.fields(), b.fields(), {}, &arrow::Field::name, &arrow::Field::name);
}

std::unique_ptr<Matcher> MakeMatcher(const ArrayView& values, const ArrayView& needles) {
  const bool has_null_side = values.layout() == Layout::kNull || needles.layout() == Layout::kNull;
  if (!has_null_side && values.layout() != needles.layout()) return nullptr;
  switch (has_null_side ? Layout::kNull : values.layout()) {
    case Layout::kNull:
      return std::make_unique<NullMatcher>(values, needles);
    case Layout::kBits:
      return std::make_unique<BitMatcher>(values, needles);
    case Layout::kFixed:
      return MakeFixedMatcher(values, needles);
    case Layout::kBytes:
      return std::make_unique<StringMatcher>(values, needles);
    case Layout::kList:
      return MakeListMatcher(values, needles);
    case Layout::kStruct:
      if (!HaveSameFieldNames(values.storage_type(), needles.storage_type())) return nullptr;
      return MakeStructMatcher(values, needles);
  }
  return nullptr;
}

}  // namespace

arrow::Result<std::unique_ptr<Matcher>> Matcher::Make(const ArrayView& values,
                                                      const ArrayView& needles) {
  if (auto matcher = MakeMatcher(values, needles)) return matcher;
  return arrow::Status::TypeError("cannot compare ", NameOf(*values.type()), " with ",
                                  NameOf(*needles.type()));
}

}  // namespace broadhead::compare
