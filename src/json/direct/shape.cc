#include "json/direct/shape.h"

#include "json/columns/nested.h"

namespace broadhead::json {
namespace {

// Input can bring new keys without end, as objects used for maps do.
constexpr size_t kMostLearnedNodes = 4096;
constexpr size_t kMostLearnedKeysPerObject = 512;
constexpr size_t kLongestLearnedKey = 128;

}  // namespace

Shape::Shape(Column* root, const Options& options, bool keeps_strings)
    : options_(options),
      keeps_strings_(keeps_strings),
      anything_(&nodes_.emplace_back()),
      root_(Mirror(root)),
      most_nodes_(nodes_.size() + kMostLearnedNodes) {
  anything_->item = anything_;
  anything_->other_keys = anything_;
}

Node* Shape::Mirror(Column* column) {
  Node& node = nodes_.emplace_back();
  if (column == nullptr) return &node;
  node.column = column;
  node.route = column->kind() == Column::Kind::kJson ? Route::kOtherScalar : column->kind();

  if (node.route == Route::kStruct) {
    const auto& object = static_cast<const StructColumn&>(*column);
    node.names = object.names();
    for (int i = 0; i < node.names.size(); ++i) node.members.push_back(Mirror(object.member(i)));
    // It cannot share `anything_`, whose gaps would then lead other objects to these columns.
    if (options_.unknown_keys == UnknownKeys::kIgnore) {
      node.other_keys = Mirror(nullptr);
      node.other_keys->is_ignored = true;
    }
  } else if (node.route == Route::kList) {
    node.item = Mirror(&static_cast<const ListColumn&>(*column).item());
  } else if (node.route == Route::kMap) {
    const Column& entries = static_cast<const ListColumn&>(*column).item();
    node.item = Mirror(static_cast<const StructColumn&>(entries).member(1));
  } else {
    if (column->takes_any_value()) node.item = Mirror(nullptr);
    if (node.route == Route::kString && !keeps_strings_) node.route = Route::kUnkeptString;
    // Any string might be one of those that mean null.
    if (!options_.null_values.empty()) node.route = Route::kOtherScalar;
  }
  return &node;
}

Node* Shape::NewSkipped() { return nodes_.size() < most_nodes_ ? Mirror(nullptr) : anything_; }

Node* Shape::AddMember(Node& object, std::string_view name) {
  if (object.route == Route::kStruct && object.other_keys == nullptr) return nullptr;
  const size_t in_schema = object.column == nullptr
                               ? 0
                               : static_cast<const StructColumn&>(*object.column).names().size();
  if (nodes_.size() < most_nodes_ &&
      object.members.size() - in_schema < kMostLearnedKeysPerObject &&
      name.size() <= kLongestLearnedKey) {
    object.names.Add(name);
    Node* const member = object.members.emplace_back(Mirror(nullptr));
    member->is_ignored = object.route == Route::kStruct;
    return member;
  }
  if (object.other_keys == nullptr) object.other_keys = NewSkipped();
  return object.other_keys;
}

Node& Shape::AddItem(Node& array) { return *(array.item = NewSkipped()); }

}  // namespace broadhead::json
