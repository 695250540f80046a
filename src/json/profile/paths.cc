#include "json/profile/paths.h"

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/concat.h"
#include "broadhead/text.h"
#include "json/infer/choose_types.h"
#include "json/infer/map_rule.h"
#include "types/text/spelling.h"

namespace broadhead::json {
namespace {

/// A line end can only stand between tokens, so it can go, with the indentation after it.
std::string OnOneLine(const Example& example) {
  std::string line;
  bool is_indentation = false;
  for (const char c : example.text()) {
    is_indentation = c == '\n' || c == '\r' || c == '\t' || (is_indentation && c == ' ');
    if (!is_indentation) line += c;
  }
  return Printable(line) + (example.is_cut() ? "…" : "");
}

class PathLister {
 public:
  PathLister(const std::vector<std::string>& sources, int most_keys)
      : sources_(sources), most_keys_(most_keys) {}

  std::vector<PathProfile> List(const FieldSummary& records) && {
    if (records.kinds.Total() > records.objects) AddPath(records, "(record)", 0);
    // The keys of many records are columns, however rare, until there are too many to tell apart.
    const bool is_map = records.pooled_members != nullptr;
    AddChildren(records, "", is_map, /*is_repeated=*/false);
    return std::move(paths_);
  }

 private:
  bool IsMap(const FieldSummary& field, bool is_repeated) const {
    return field.pooled_members != nullptr ||
           (!field.members.empty() && JudgeObjects(field, is_repeated, most_keys_).is_map);
  }

  void AddField(const FieldSummary& field, const std::string& path, int64_t absent,
                bool is_repeated) {
    AddPath(field, path, absent);
    AddChildren(field, path, IsMap(field, is_repeated), is_repeated);
  }

  void AddChildren(const FieldSummary& field, const std::string& path, bool is_map,
                   bool is_repeated) {
    if (field.item != nullptr) AddField(*field.item, path + "[]", 0, /*is_repeated=*/true);
    const std::string prefix = path.empty() ? "" : path + ".";
    if (is_map) {
      AddField(field.MergeMembers(most_keys_), prefix + "*", 0, /*is_repeated=*/true);
      return;
    }
    for (const int index : field.MemberOrder()) {
      const FieldSummary& member = *field.members[index];
      AddField(member, Concat(prefix, SpellName(field.names.name(index))),
               field.objects - member.kinds.Total(), is_repeated);
    }
  }

  void AddPath(const FieldSummary& field, const std::string& path, int64_t absent) {
    PathProfile& profile = paths_.emplace_back();
    profile.path = path;
    // What has no type is null, or a string that stands for null.
    profile.count = profile.nulls = field.kinds.Total();
    profile.absent = absent;

    const auto add_type = [&](const char* type, Traits traits, int64_t count) {
      const FieldSummary::FirstOccurrence* const first = field.FirstWith(traits);
      if (first == nullptr) return;
      // The commonest comes first.
      profile.types.insert(
          std::ranges::upper_bound(profile.types, count, std::greater(), &TypeProfile::count),
          {type, count, OnOneLine(first->example), sources_[first->origin.source],
           first->origin.line});
      profile.nulls -= count;
    };
    const KindCounts& kinds = field.kinds;
    add_type("boolean", kBool, kinds[TokenKind::kFalse] + kinds[TokenKind::kTrue]);
    add_type("integer", kInteger, kinds[TokenKind::kInteger]);
    add_type("float", kFraction, kinds[TokenKind::kFraction] + kinds[TokenKind::kNonFinite]);
    add_type("timestamp", kWithZone | kWithoutZone,
             field.strings.with_zone + field.strings.without_zone);
    add_type("string", kNotTimestamp, field.strings.others);
    add_type("array", kArray, kinds[TokenKind::kArray]);
    add_type("object", kObject, kinds[TokenKind::kObject]);
  }

  const std::vector<std::string>& sources_;
  const int most_keys_;
  std::vector<PathProfile> paths_;
};

}  // namespace

Profile ProfileOf(RecordSummary& summary, const Options& options) {
  return {summary.rows(), PathLister(summary.sources(), MostKeys(options)).List(summary.records())};
}

}  // namespace broadhead::json
