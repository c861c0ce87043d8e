package dev.wavesmith.cli;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import dev.wavesmith.emulator.amber.SourceText;
import java.io.IOException;
import java.util.Locale;

/** JSON as the commands write and read it: keys in snake case, and enumerations in lower case. */
final class Json {
  private static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .registerTypeHierarchyAdapter(
              Enum.class,
              (JsonSerializer<Enum<?>>)
                  (constant, type, context) -> new JsonPrimitive(key(constant)))
          .disableHtmlEscaping()
          .setPrettyPrinting()
          .create();

  private Json() {}

  static String key(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static String text(Object value) {
    return GSON.toJson(value) + "\n";
  }

  /** Reads what a command wrote, and names that command if the file is something else. */
  static <T> T read(byte[] file, Class<T> type, String writer) throws IOException {
    try {
      T value = GSON.fromJson(SourceText.decode(file), type);
      if (value == null) {
        throw notFrom(writer);
      }
      return value;
    } catch (JsonParseException e) {
      throw new IOException(notFrom(writer).getMessage(), e);
    }
  }

  static IOException notFrom(String writer) {
    return new IOException("it is not what '" + writer + "' writes");
  }
}
