#include "generators.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace broadhead::bench {
namespace {

using Random = std::mt19937_64;
using Members = std::vector<std::pair<std::string, std::string>>;

int64_t Between(Random& random, int64_t least, int64_t most) {
  return least + static_cast<int64_t>(random() % static_cast<uint64_t>(most - least + 1));
}

bool Chance(Random& random, int percent) { return Between(random, 0, 99) < percent; }

std::string Integer(Random& random, int64_t least, int64_t most) {
  return std::to_string(Between(random, least, most));
}

std::string Padded(Random& random, int64_t least, int64_t most, size_t width) {
  std::string digits = Integer(random, least, most);
  return digits.insert(0, width - digits.size(), '0');
}

std::string Double(Random& random) {
  std::array<char, 32> text{};
  const double value = static_cast<double>(random() >> 11) / (uint64_t{1} << 52) - 1;
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

std::string OneOf(Random& random, std::initializer_list<std::string_view> choices) {
  return std::string(choices.begin()[random() % choices.size()]);
}

std::string Letters(Random& random, int least, int most) {
  std::string word(Between(random, least, most), ' ');
  for (char& letter : word) letter = static_cast<char>(Between(random, 'a', 'z'));
  return word;
}

// The braces of the argument settle the order in which its parts draw their random numbers.
std::string Join(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

std::string Quoted(std::string_view text) { return Join({"\"", text, "\""}); }

template <typename Make>
std::string Repeat(int64_t count, std::string_view separator, Make make) {
  std::string text;
  for (int64_t i = 0; i < count; ++i) text.append(i == 0 ? "" : separator).append(make());
  return text;
}

template <typename Make>
std::string Array(int64_t length, Make make) {
  return Join({"[", Repeat(length, ",", make), "]"});
}

std::string Object(const Members& members) {
  auto member = members.begin();
  return Join({"{",
               Repeat(std::ssize(members), ",",
                      [&] {
                        const auto& [key, value] = *member++;
                        return Join({Quoted(key), ":", value});
                      }),
               "}"});
}

std::string Timestamp(Random& random) {
  return Join({"\"2026-", Padded(random, 1, 12, 2), "-", Padded(random, 1, 28, 2), "T",
               Padded(random, 0, 23, 2), ":", Padded(random, 0, 59, 2), ":",
               Padded(random, 0, 59, 2), ".", Padded(random, 0, 999'999, 6), "Z\""});
}

Members LogMembers(Random& random) {
  return {
      {"time", Timestamp(random)},
      {"level", Quoted(OneOf(random, {"info", "info", "info", "debug", "warning", "error"}))},
      {"client", Quoted(Repeat(4, ".", [&] { return Integer(random, 1, 254); }))},
      {"method", Quoted(OneOf(random, {"GET", "GET", "POST", "PUT", "DELETE"}))},
      {"path", Quoted(Repeat(Between(random, 2, 5), "/", [&] { return Letters(random, 3, 10); }))},
      {"status", OneOf(random, {"200", "200", "200", "204", "301", "404", "500"})},
      {"bytes", Integer(random, 0, 2'000'000)},
      {"cached", OneOf(random, {"true", "false"})},
      {"message",
       Quoted(Repeat(Between(random, 5, 14), " ", [&] { return Letters(random, 2, 9); }))}};
}

std::string Log(Random& random) { return Object(LogMembers(random)); }

std::string ShuffledLog(Random& random) {
  Members members = LogMembers(random);
  for (size_t i = members.size() - 1; i > 0; --i)
    std::swap(members[i], members[random() % (i + 1)]);
  return Object(members);
}

std::string Event(Random& random) {
  Members user = {{"id", Integer(random, 1, 5'000'000)}, {"name", Quoted(Letters(random, 4, 12))}};
  if (Chance(random, 40)) user.emplace_back("country", Quoted(Letters(random, 2, 2)));
  Members event = {{"id", Integer(random, 1, int64_t{1} << 40)},
                   {"at", Timestamp(random)},
                   {"user", Object(user)}};
  event.emplace_back(
      "tags", Array(Between(random, 0, 5), [&] {
        return Quoted(OneOf(random, {"db", "web", "error", "cache", "payments", "slow"}));
      }));
  if (Chance(random, 30)) event.emplace_back("retries", Integer(random, 1, 9));
  if (Chance(random, 60)) {
    event.emplace_back(
        "items", Array(Between(random, 1, 4), [&] {
          return Object(
              {{"sku", Quoted(Letters(random, 8, 8))},
               {"count", Integer(random, 1, 20)},
               {"price", Join({Integer(random, 0, 999), ".", Padded(random, 0, 99, 2)})}});
        }));
  }
  event.emplace_back("note", Chance(random, 80) ? "null" : Quoted(Letters(random, 10, 40)));
  return Object(event);
}

std::string Article(Random& random) {
  const auto latin_word = [&] {
    return Chance(random, 2) ? OneOf(random, {"\\\"so\\\"", "end.\\n"}) : Letters(random, 2, 10);
  };
  const auto world_word = [&] {
    return OneOf(random, {"größer", "déjà", "стрела", "данные", "矢じり", "数据", "βέλος", "🏹",
                          "and", "2026"});
  };
  return Object({{"id", Integer(random, 1, 1'000'000'000)},
                 {"english", Quoted(Repeat(Between(random, 50, 500), " ", latin_word))},
                 {"translation", Quoted(Repeat(Between(random, 50, 300), " ", world_word))}});
}

std::string Wide(Random& random) {
  Members members;
  for (int i = 0; i < 100; ++i) {
    std::string value = i % 4 == 0   ? Integer(random, 0, 1'000'000)
                        : i % 4 == 1 ? Quoted(Letters(random, 4, 24))
                        : i % 4 == 2 ? Double(random)
                                     : OneOf(random, {"true", "false"});
    members.emplace_back(Join({"field_", std::to_string(i)}), std::move(value));
  }
  return Object(members);
}

std::string Embedding(Random& random) {
  return Object({{"id", Integer(random, 1, 1'000'000'000)},
                 {"vector", Array(128, [&] { return Double(random); })}});
}

}  // namespace

std::vector<Generator> Generators() {
  const std::string log_schema =
      "time: timestamp[us, tz=UTC], level: string, client: string, method: string, path: string, "
      "status: int32, bytes: int64, cached: bool, message: string";
  return {
      {"access logs", log_schema, Log},
      {"nested events",
       "id: int64, at: timestamp[us, tz=UTC], user: struct<id: int64, name: string, country: "
       "string>, "
       "tags: list<string>, retries: int32, items: list<struct<sku: string, count: int32, price: "
       "double>>, note: string",
       Event},
      {"long strings", "id: int64, english: string, translation: string", Article},
      {"wide records", "field_0: int64, field_41: string, field_70: double, field_99: bool", Wide},
      {"lists of doubles", "id: int64, vector: list<double>", Embedding},
      {"random key order", log_schema, ShuffledLog},
  };
}

}  // namespace broadhead::bench
