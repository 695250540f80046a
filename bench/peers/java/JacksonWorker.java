import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/** Races for Jackson's streaming parser, by the protocol of bench/peers/worker.py. */
public final class JacksonWorker {
  private static final long WARM_UP_NANOSECONDS = 1_000_000_000L;
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build();

  private static byte[] text;

  /** Depends on every value, so that the compiler cannot drop the reading of any. */
  public static long checksum;

  /** Reads every key and value, stores none, and returns the number of records. */
  private static long parse() {
    long records = 0;
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
      while (parser.nextToken() != null) {
        checksum += readRecord(parser);
        records++;
      }
    }
    return records;
  }

  /** A method of its own, so that it is compiled whole rather than in the middle of a loop. */
  private static long readRecord(JsonParser parser) {
    long sum = 0;
    int depth = 0;
    for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
      switch (token) {
        case START_OBJECT, START_ARRAY -> depth++;
        case END_OBJECT, END_ARRAY -> depth--;
        case PROPERTY_NAME -> sum += parser.currentName().length();
        case VALUE_STRING -> sum += parser.getString().length();
        case VALUE_NUMBER_INT -> sum += parser.getLongValue();
        case VALUE_NUMBER_FLOAT -> sum += Double.doubleToRawLongBits(parser.getDoubleValue());
        default -> sum += token.id();
      }
      if (depth == 0) return sum;
    }
  }

  private static String answer(String[] words) throws IOException {
    switch (words[0]) {
      case "prepare" -> {
        text = Files.readAllBytes(Path.of(words[2]));
        long start = System.nanoTime();
        while (System.nanoTime() - start < WARM_UP_NANOSECONDS) parse();
      }
      case "save" -> Files.writeString(Path.of(words[1]), Long.toString(parse()));
      case "time" -> {
        long start = System.nanoTime();
        for (long left = Long.parseLong(words[1]); left > 0; left--) parse();
        return Double.toString((System.nanoTime() - start) / 1e9);
      }
      default -> throw new IOException("unexpected request: " + words[0]);
    }
    return "";
  }

  public static void main(String[] arguments) throws IOException {
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      try {
        System.out.println("ok\t" + answer(line.split("\t")));
      } catch (IOException | RuntimeException error) {
        System.out.println("error\t" + error.toString().replace('\n', ' '));
      }
    }
  }
}
