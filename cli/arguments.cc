#include "arguments.h"

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include "broadhead/error.h"
#include "broadhead/text.h"
#include "option_kinds.h"

namespace broadhead::cli {
namespace {

constexpr int kMostThreads = 1024;

constexpr const char* kMainExamples = R"help(Examples:
  broadhead query events.jsonl --limit 10
  broadhead convert events.jsonl -o events.parquet
  broadhead query events.jsonl --where "array_has(tags, 'error')" --select "id, user.name"

`broadhead COMMAND --help` lists a command's options.
Exit status: 0 done, 1 bad data or I/O failure, 2 wrong usage.)help";

constexpr const char* kQueryExamples = R"help(Examples:
  broadhead query events.jsonl --where "status >= 500" --limit 10
  broadhead query events.jsonl --where "array_has(tags, 'error')" \
      --select "id, user.name, array_position(tags, 'db') AS db_rank" -o errors.parquet
  tail -f events.jsonl | broadhead query - --where "status >= 500"
  cat events.jsonl | broadhead query - --schema "id: int32" --unknown infer)help";

constexpr const char* kConvertExamples = R"help(Examples:
  broadhead convert monday.jsonl tuesday.jsonl -o week.parquet
  broadhead convert week.parquet -o week.jsonl
  broadhead convert monday.jsonl tuesday.jsonl -o days/ --compression zstd:9
  broadhead convert events.jsonl -o events.parquet --on-bad-row skip --rejects bad.jsonl
  broadhead convert response.json --records data.items -o items.jsonl)help";

constexpr const char* kSchemaExamples = R"help(Examples:
  broadhead schema events.jsonl > events.schema
  broadhead convert events.jsonl --schema @events.schema -o events.parquet)help";

constexpr const char* kProfileExamples = R"help(Examples:
  broadhead profile events.jsonl
  broadhead profile events.jsonl --format jsonl)help";

constexpr const char* kEvalExamples = R"help(Examples:
  broadhead eval "array_position(['a', 'b', 'c'], 'b')")help";

constexpr const char* kFunctionsExamples = R"help(Examples:
  broadhead functions
  broadhead functions array_position)help";

/// The words as CLI11 takes them, last first, and guarded against two of its readings: that `[a,b]`
/// is a list of two, and that the expression `-.5` is an option.
std::vector<std::string> Guarded(int argc, const char* const* argv) {
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  for (std::string& word : words) {
    if (word.starts_with('[') && word.ends_with(']')) word += '\0';
  }
  if (words.size() == 2 && words[0] == "eval" && words[1] != "-h" && words[1] != "--help") {
    words.insert(words.begin() + 1, "--");
  }
  std::ranges::reverse(words);
  return words;
}

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

enum class Unknown { kIgnore, kError, kInfer };

constexpr Choice<Unknown> kUnknownChoices[] = {
    {"ignore", Unknown::kIgnore}, {"error", Unknown::kError}, {"infer", Unknown::kInfer}};

constexpr Choice<OutputFormat> kProfileFormatChoices[] = {{"table", OutputFormat::kTable},
                                                          {"jsonl", OutputFormat::kJsonLines},
                                                          {"json", OutputFormat::kJsonArray}};

void AddSchema(CLI::App& command, Arguments& arguments) {
  QueryOptions& query = arguments.query;
  AddText(command, "--schema", "TEXT|@FILE",
          "Such as \"id: int64, tags: list<string>\" (default: inferred)",
          [&](const std::string& text) { arguments.schema = text; });
  AddText(command, "--unknown", WordsOf(kUnknownChoices),
          "For keys outside the schema (default: ignore)", [&query](const std::string& text) {
            const Unknown unknown = Choose("--unknown", text, kUnknownChoices);
            query.read.schema_is_partial = unknown == Unknown::kInfer;
            if (unknown == Unknown::kError)
              query.read.json.unknown_keys = json::UnknownKeys::kError;
          });
  AddCount<int64_t>(command, "--infer-rows",
                    "Infer from this many rows; a later key or type makes a bad row",
                    query.read.infer_rows, 1);
}

void AddCompression(CLI::App& command, OutputOptions& output) {
  const std::string flag = "--compression";
  AddText(command, flag, "CODEC[:LEVEL]",
          WordsOf(kCompressionChoices) + " (default: zstd:1 for Parquet)",
          [=, &output](const std::string& text) {
            const size_t colon = text.find(':');
            output.compression = Choose(flag, text.substr(0, colon), kCompressionChoices);
            if (colon == std::string::npos) return;
            constexpr int kLowest = -1000;
            output.compression_level = ToInteger(flag, text.substr(colon + 1), kLowest, -kLowest);
          });
}

void AddFolderOptions(CLI::App& command, OutputOptions& output) {
  command.option_defaults()->group("Output to a folder");
  AddText(command, "--partition-by", "A,B,...", "Sort rows into key=value folders by these columns",
          [&](const std::string& list) { output.partition_by = Split(list, ','); });
  AddCount<int64_t>(command, "--max-file-bytes", "Start another file at about this size",
                    output.max_file_bytes, 1);
  command.add_flag_callback(
      "--overwrite", [&] { output.overwrite = true; }, "Replace files that exist");
  command.add_flag_callback(
      "--append", [&] { output.append = true; }, "Add files under names that are new");
  command.add_flag_callback(
      "--skip-existing", [&] { output.skip_existing = true; },
      "Leave out the inputs that an earlier run has written");
}

/// The options that inference and decoding share.
void AddReading(CLI::App& command, Arguments& arguments) {
  QueryOptions& query = arguments.query;
  json::Options& options = query.read.json;
  command
      .add_option_function<std::vector<std::string>>(
          "INPUT",
          [&](const std::vector<std::string>& paths) {
            for (const std::string& path : paths) query.inputs.emplace_back(Unguarded(path));
          },
          "JSON, Parquet or Arrow files, folders, globs or URIs, or - for standard input")
      ->type_name("")
      ->required();

  command.option_defaults()->group("Reading");
  AddSchema(command, arguments);
  AddChoice(command, "--framing", "Where the rows are in the text", options.framing,
            kFramingChoices);
  AddText(command, "--records", "PATH", "Take the rows from under an envelope, such as data.items",
          [&](const std::string& path) { options.records_path = Split(path, '.'); });
  AddChoice(command, "--on-bad-row",
            "Stop (the default), drop the row, or make a misfit value null", options.on_bad_row,
            kOnBadRowChoices);
  AddChoice(command, "--invalid-text", "Refuse invalid UTF-8 (the default), or mend it",
            options.invalid_text, kInvalidTextChoices);
  AddText(command, "--null-values", "A,B,...", "Strings to read as null",
          [&](const std::string& list) { options.null_values = Split(list, ','); });
  command.add_flag_callback("--strict", [&] { options.strict = true; }, "Refuse NaN and Infinity");
  command.add_flag_callback(
      "--no-timestamps", [&] { options.infer_timestamps = false; }, "Infer date-times as strings");
  AddChoice(command, "--mixed", "The type to infer for mixed kinds (default: json)", options.mixed,
            kMixedChoices);

  command.option_defaults()->group("Limits");
  const auto usually = [](int64_t value) { return " (default: " + std::to_string(value) + ")"; };
  AddCount<int32_t>(command, "--max-depth", "Levels of nesting" + usually(options.max_depth),
                    options.max_depth, 1);
  AddCount<int64_t>(command, "--max-record-bytes",
                    "Bytes in one record" + usually(options.max_record_bytes),
                    options.max_record_bytes, 1);
  AddCount<int32_t>(command, "--max-columns", "Inferred columns" + usually(options.max_columns),
                    options.max_columns, 1);

  command.option_defaults()->group("Running");
  AddCount<int>(command, "--threads", "Threads that decode, and that encode (default: all cores)",
                query.read.threads, 0, kMostThreads);
  command.add_flag("-q,--quiet", arguments.quiet, "No progress bar and no closing line");
}

/// Returns the option that names the output.
CLI::Option* AddQuerying(CLI::App& command, Arguments& arguments) {
  QueryOptions& query = arguments.query;
  command.option_defaults()->group("Query");
  AddText(command, "--select", "EXPRS", "The columns to give, as SQL expressions (default: *)",
          [&](const std::string& text) { query.select = text; });
  AddText(command, "--where", "EXPR", "Keep the rows for which this SQL condition is true",
          [&](const std::string& text) { query.where = text; });
  AddCount<int64_t>(command, "--limit", "Stop after this many rows", query.limit);
  command.add_flag_callback(
      "--flatten", [&] { query.flatten = true; }, "Make a column of each nested field, as a.b.c");

  command.option_defaults()->group("Output");
  CLI::Option* output = AddText(command, "-o,--output", "FILE|DIR/",
                                "A .parquet, .arrow(s), .json(l), .csv or .tsv file, or a folder",
                                [&](const std::string& path) { query.output.path = path; });
  AddChoice(command, "--format",
            "By default the file's; else table on a terminal and jsonl in a pipe",
            query.output.format, kFormatChoices);
  AddCompression(command, query.output);
  AddCount<int64_t>(command, "--row-group-bytes", "Values in a Parquet row group (default: 32 MiB)",
                    query.output.row_group_bytes, 1);
  AddText(command, "--rejects", "FILE",
          "Keep the bad rows that --on-bad-row lets pass, as JSON Lines",
          [&](const std::string& path) { query.rejects = path; });
  command.add_flag_callback(
      "--omit-nulls", [&] { query.output.omit_nulls = true; }, "Leave null fields out of JSON");
  command.add_flag_callback(
      "--typed", [&] { query.typed = true; },
      "From JSON to JSON, give uniform rows, and not the text as it was");
  command.add_flag_callback(
      "--raw-csv", [&] { query.output.raw_csv = true; },
      "Leave text that a spreadsheet would run as a formula as it is");
  AddFolderOptions(command, query.output);

  command.option_defaults()->group("Reading");
  AddText(command, "--filename-column", "NAME", "Add a column with the path of each row's input",
          [&](const std::string& name) { query.read.filename_column = name; });
  command.add_flag_callback(
      "-f,--follow", [&] { query.read.follow = true; },
      "Wait for more, across rotation and truncation, until interrupted");
  AddChoice(command, "--binary", "How JSON spells binary, in and out", query.read.json.binary,
            kBinaryChoices);
  AddReading(command, arguments);
  return output;
}

/// Prints examples as they are written, where later versions of CLI11 would rewrap a footer.
std::string Help(const CLI::App& command, const std::string& parent, const char* examples) {
  std::string help = command.help(parent);
  help.erase(help.find_last_not_of(" \n") + 1);
  return help + "\n\n" + examples;
}

/// CLI11 says only that a word was not expected, or that another is missing because of it.
std::optional<std::string> UnknownOption(const CLI::App& command) {
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  for (const std::string& word : command.remaining()) {
    if (word.size() < 2 || !word.starts_with('-') || word == "--") continue;
    const std::string flag = word.substr(0, word.find('='));
    return "unknown option " + flag + DidYouMean(flag, flags);
  }
  return std::nullopt;
}

arrow::Status WrongUsage(const std::string& cause, const std::string& command) {
  return AsUsageError(
      arrow::Status::Invalid(Printable(cause), "\nRun `", command, " --help` for the options."));
}

}  // namespace

arrow::Result<Arguments> ParseArguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Reads JSON into Apache Arrow, searches it, and writes Parquet, Arrow or JSON.",
               "broadhead");
  app.require_subcommand(0, 1);
  bool version = false;
  app.add_flag("--version", version, "Print the version and the vector target");

  struct Subcommand {
    CLI::App* app;
    Command command;
    const char* examples;
  };
  const std::vector<Subcommand> subcommands = {
      {app.add_subcommand("query", "Filter rows and compute columns"), Command::kQuery,
       kQueryExamples},
      {app.add_subcommand("convert", "Write the rows in another format"), Command::kQuery,
       kConvertExamples},
      {app.add_subcommand("schema", "Print the schema that fits every row"), Command::kSchema,
       kSchemaExamples},
      {app.add_subcommand("profile", "Print each path's types, nulls and an example"),
       Command::kProfile, kProfileExamples},
      {app.add_subcommand("eval", "Print the value of an expression as JSON"), Command::kEval,
       kEvalExamples},
      {app.add_subcommand("functions", "List the functions of expressions, or describe one"),
       Command::kFunctions, kFunctionsExamples}};
  CLI::App& query = *app.get_subcommand("query");
  CLI::Option* output = AddQuerying(query, arguments);
  query.add_flag("-c,--count", arguments.count, "Print only the number of rows")
      ->group("Query")
      ->excludes(output);
  CLI::App& profile = *app.get_subcommand("profile");
  AddReading(profile, arguments);
  for (const char* flag : {"--schema", "--unknown"})
    profile.remove_option(profile.get_option(flag));
  AddChoice(profile, "--format", "By default table", arguments.query.output.format,
            kProfileFormatChoices)
      ->group("Output");
  AddQuerying(*app.get_subcommand("convert"), arguments)->required();
  AddReading(*app.get_subcommand("schema"), arguments);
  AddText(*app.get_subcommand("eval"), "EXPR", "", "A SQL expression",
          [&](const std::string& text) { arguments.text = text; })
      ->required();
  CLI::App& functions = *app.get_subcommand("functions");
  functions.add_flag("--markdown", arguments.markdown, "Describe all functions, in Markdown")
      ->excludes(AddText(functions, "NAME", "", "A function's name or alias",
                         [&](const std::string& name) { arguments.text = name; }));

  const auto chosen = [&] {
    return std::ranges::find_if(subcommands, [](const Subcommand& s) { return s.app->parsed(); });
  };
  try {
    app.parse(Guarded(argc, argv));
  } catch (const CLI::CallForHelp&) {
    const auto subcommand = chosen();
    arguments.text = subcommand == subcommands.end()
                         ? Help(app, "", kMainExamples)
                         : Help(*subcommand->app, app.get_name(), subcommand->examples);
    return arguments;
  } catch (const CLI::ParseError& error) {
    if (const auto subcommand = chosen(); subcommand != subcommands.end()) {
      std::string cause = UnknownOption(*subcommand->app).value_or(error.what());
      if (cause == "--output is required")
        cause = "name the file or folder to write with -o or --output";
      if (const size_t end = cause.find(": At Most 1 required"); end != std::string::npos)
        cause = cause.substr(0, end) + " can be given only once";
      for (int i = 1; i < argc; ++i) {
        const std::string_view word = argv[i];
        const size_t at = cause.find(word);
        if (at != std::string::npos) cause.replace(at, word.size(), WithoutSecrets(word));
      }
      return WrongUsage(cause, app.get_name() + " " + subcommand->app->get_name());
    }
    const std::string word = WithoutSecrets(argv[1]);
    if (std::error_code ignored; std::filesystem::is_regular_file(word, ignored)) {
      return WrongUsage("name a command first, as in `broadhead query " + word + "`",
                        app.get_name());
    }
    return WrongUsage("expected query, convert, schema, profile, eval or functions, found '" +
                          word + "'" +
                          DidYouMean(word, {"query", "convert", "schema", "profile", "eval",
                                            "functions", "--help", "--version"}),
                      app.get_name());
  }

  if (version) {
    arguments.command = Command::kVersion;
  } else if (const auto subcommand = chosen(); subcommand != subcommands.end()) {
    arguments.command = subcommand->command;
  } else {
    return AsUsageError(arrow::Status::Invalid("name a command\n\n", Help(app, "", kMainExamples)));
  }
  arguments.query.output.binary = arguments.query.read.json.binary;
  return arguments;
}

}  // namespace broadhead::cli
