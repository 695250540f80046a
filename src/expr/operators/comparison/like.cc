// LIKE and ILIKE.

#include "expr/operators/operators.h"

#include <optional>
#include <string>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/scalar.h>

#include "array/array_view.h"
#include "base/utf8.h"
#include "expr/eval/datums.h"
#include "expr/eval/rowwise.h"
#include "expr/functions/text/kernels.h"
#include "expr/functions/text/operands.h"
#include "expr/operators/comparison/like_pattern.h"
#include "expr/operators/json_text.h"
#include "types/traits.h"

namespace broadhead::expr {
namespace {

using arrow::Datum;

/// Strings in any layout. JSON text gives the strings that it holds.
arrow::Result<ArrayPtr> StringsOf(const Datum& values, bool lower, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(ArrayPtr strings, AsArray(values, pool));
  if (IsJson(*strings->type())) {
    ARROW_ASSIGN_OR_RAISE(strings, JsonStrings(*strings, pool));
  }
  if (!lower) return strings;
  ARROW_ASSIGN_OR_RAISE(const Datum lowered, Apply("ILIKE", text::Lower, {strings}, pool));
  return lowered.make_array();
}

arrow::Result<Datum> Like(const Arguments& in, bool ignores_case, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr text_array, StringsOf(in[0], ignores_case, pool));
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr pattern_array, StringsOf(in[1], ignores_case, pool));
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr escape_array, StringsOf(in[2], ignores_case, pool));
  const RawView texts(*text_array->data());
  const RawView patterns(*pattern_array->data());
  const simd::Bitmap has_text = texts.stored_validity();
  const simd::Bitmap has_pattern = patterns.stored_validity();
  const int64_t text_stride = in[0].is_array() ? 1 : 0;
  const int64_t pattern_stride = in[1].is_array() ? 1 : 0;

  arrow::Status status;
  LikePattern pattern;
  int64_t parsed_row = -1;
  const auto answer = [&](int64_t row) -> std::optional<bool> {
    const int64_t pattern_row = row * pattern_stride;
    if (!has_text[row * text_stride] || !has_pattern[pattern_row]) return std::nullopt;
    if (std::exchange(parsed_row, pattern_row) != pattern_row) {
      const std::string_view escape = RawView(*escape_array->data()).bytes_at(0);
      status &= LikePattern::Parse(patterns.bytes_at(pattern_row), escape).Value(&pattern);
    }
    return status.ok() && pattern.Matches(texts.bytes_at(row * text_stride));
  };
  const int64_t length = in[0].is_array() ? texts.length() : patterns.length();
  ARROW_ASSIGN_OR_RAISE(const Datum answers, GenerateBooleans(length, answer, pool));
  ARROW_RETURN_NOT_OK(status);
  return ScalarIf(in[0].is_scalar() && in[1].is_scalar(), answers.make_array());
}

arrow::Result<std::string> EscapeOf(const SourceText& source, const Syntax& like) {
  if (like.operands.size() < 3) return "\\";
  const Syntax& escape = *like.operands[2];
  const std::string& text = escape.text;
  if (escape.kind == Syntax::Kind::kString &&
      (text.empty() || std::cmp_equal(DecodeUtf8(text).length, text.size()))) {
    return text;
  }
  return source.Error(escape.span, "expected one character in single quotes, or '' for none");
}

}  // namespace

arrow::Result<NodePtr> BindLike(const Binder& binder, const Syntax& syntax) {
  std::vector<NodePtr> operands;
  bool is_null = false;
  for (const auto& operand : std::span(syntax.operands).first(2)) {
    ARROW_ASSIGN_OR_RAISE(NodePtr node, BindText(binder, *operand));
    is_null = is_null || FamilyOf(node->type()) == Family::kNull;
    operands.push_back(std::move(node));
  }
  ARROW_ASSIGN_OR_RAISE(const std::string escape, EscapeOf(*binder.source(), syntax));
  operands.push_back(MakeConstant(arrow::MakeScalar(escape)));
  if (is_null) return MakeNull(arrow::boolean());

  const bool ignores_case = syntax.kind == Syntax::Kind::kIlike;
  const auto like = [=](const Arguments& in, auto* pool) { return Like(in, ignores_case, pool); };
  const Syntax& pattern = *syntax.operands[1];
  if (pattern.kind != Syntax::Kind::kString)
    return binder.FallibleCall(syntax, like, std::move(operands));
  const arrow::Status status = LikePattern::Parse(pattern.text, escape).status();
  if (!status.ok()) return binder.source()->Error(pattern.span, status.message());
  return MakeCall(arrow::boolean(), like, std::move(operands));
}

}  // namespace broadhead::expr
