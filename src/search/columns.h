// Which columns the TextRows of a search have, and what each is called in its expressions.

#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "broadhead/field_path.h"
#include "expr/parse/syntax.h"

namespace broadhead::search {

class Columns {
 public:
  struct Column {
    /// As messages show it. It is unique among the columns that expressions read.
    std::string name = "";
    /// Set for a field of the records. The empty path is the record itself.
    std::optional<FieldPath> path = std::nullopt;
    /// The column of the field that its values lie in, unless they are computed.
    std::optional<int> origin = std::nullopt;
    /// The first level of the program that has it. The fields of the records are at 0.
    size_t level = 0;
  };

  /// A name that some record should have.
  struct Wanted {
    std::shared_ptr<const SourceText> source;
    std::vector<expr::Name> path;
    /// The field that the name leads to, or in whose values it stands.
    int column;
    /// Whether it is a single name, of a key somewhere within those values.
    bool is_within = false;
  };

  int OfPath(const FieldPath& path);

  /// The same for a path that the user wrote, which is then wanted.
  int OfField(const std::shared_ptr<const SourceText>& source, const std::vector<expr::Name>& path);

  /// `field` is a kField that is no parameter of a lambda.
  int OfField(const std::shared_ptr<const SourceText>& source, const expr::Syntax& field);

  int AddComputed(std::optional<int> origin, size_t level);

  /// Turns a call of unnest into a kField, which stands for a new column: the elements of `lists`.
  int ReplaceUnnest(const SourceText& source, expr::Syntax& call, int lists, size_t level);

  /// Notes that some value of `column` should hold the key `name`, unless they are computed.
  void WantWithin(const std::shared_ptr<const SourceText>& source, const expr::Name& name,
                  int column);

  const std::vector<Column>& all() const { return columns_; }
  const std::vector<Wanted>& wanted() const { return wanted_; }

 private:
  int Add(Column column);

  std::vector<Column> columns_;
  std::map<FieldPath, int> by_path_;
  std::map<const expr::Syntax*, int> by_unnest_;
  std::vector<Wanted> wanted_;
};

}  // namespace broadhead::search
