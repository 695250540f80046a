#include "search/steps/object_text.h"

#include <algorithm>
#include <functional>

#include "types/text/escapes.h"

namespace broadhead::search {

void ObjectText::Clear() {
  text_ = "{";
  members_.clear();
}

arrow::Status ObjectText::Add(std::string_view key, std::string_view value, Origin origin) {
  const std::string_view name = key.substr(1, key.size() - 2);
  if (flattens_ && value.starts_with('{')) return PutLeaves(std::string(name), value, origin);
  Put(name, value.empty() ? "null" : value, origin);
  return arrow::Status::OK();
}

std::optional<ObjectText::Clash> ObjectText::FindClash() {
  const std::hash<std::string_view> hash;
  hashes_.clear();
  for (const Member& member : members_) {
    const std::string_view name = std::string_view(text_).substr(member.offset, member.size);
    const bool is_escaped = name.find('\\') != std::string_view::npos;
    hashes_.emplace_back(is_escaped ? hash(NameOf(member)) : hash(name), hashes_.size());
  }
  std::ranges::sort(hashes_);
  for (size_t i = 1; i < hashes_.size(); ++i) {
    if (hashes_[i - 1].first != hashes_[i].first) continue;
    const Member& first = members_[hashes_[i - 1].second];
    const Member& second = members_[hashes_[i].second];
    const bool is_input_duplicate = first.origin.parent != nullptr &&
                                    first.origin.parent == second.origin.parent &&
                                    first.origin.item == second.origin.item;
    if (!is_input_duplicate && NameOf(first) == NameOf(second))
      return Clash{NameOf(first), first.origin.item, second.origin.item};
  }
  return std::nullopt;
}

std::string_view ObjectText::Close() { return text_ += '}'; }

void ObjectText::Put(std::string_view name, std::string_view value, Origin origin) {
  text_ += members_.empty() ? "\"" : ",\"";
  members_.push_back({text_.size(), name.size(), origin});
  text_.append(name).append("\":").append(value);
}

// An empty object is a leaf too, or its key would vanish.
arrow::Status ObjectText::PutLeaves(std::string name, std::string_view object, Origin origin) {
  struct Open {
    const json::Token* object;
    size_t name_size;
  };
  ARROW_ASSIGN_OR_RAISE(const json::Record record, parser_.Parse(object));
  std::vector<Open> open;
  for (const json::Token* value = &record.root();;) {
    if (value->kind == json::TokenKind::kObject && value->extent > 1) {
      open.push_back({value++, name.size()});
    } else {
      Put(name, TextOf(*value, object), origin);
      value += value->extent;
    }
    while (!open.empty() && value == open.back().object + open.back().object->extent)
      open.pop_back();
    if (open.empty()) return arrow::Status::OK();
    origin.parent = TextOf(*open.back().object, object).data();
    name.resize(open.back().name_size);
    name.append(".").append(record.Content(*value++));
  }
}

std::string ObjectText::NameOf(const Member& member) const {
  std::string name(member.size * kMostGrowth, '\0');
  name.resize(Unescape(std::string_view(text_).substr(member.offset, member.size), name.data()) -
              name.data());
  return name;
}

}  // namespace broadhead::search
