package dev.wavesmith.generator.book;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.stringtemplate.v4.NoIndentWriter;
import org.stringtemplate.v4.ST;
import org.stringtemplate.v4.STErrorListener;
import org.stringtemplate.v4.STGroup;
import org.stringtemplate.v4.STGroupFile;
import org.stringtemplate.v4.misc.STMessage;

/** Renders pages from the templates. Every string that a template is given is escaped. */
final class Site {
  /** The text of each file, by its path. */
  final SortedMap<String, String> files = new TreeMap<>();

  private final STGroup templates = new STGroupFile(resource("pages.stg"), UTF_8.name(), '$', '$');
  private final String hash;

  Site(String hash) throws IOException {
    this.hash = hash;
    // A renderer of strings would escape the templates' own text too.
    templates.registerModelAdaptor(
        Record.class, (in, self, record, key, name) -> escaped(component(record, name)));
    templates.setListener(new Strict());
    for (String name : new String[] {"book.css", "book.js"}) {
      try (InputStream stream = resource(name).openStream()) {
        files.put(name, new String(stream.readAllBytes(), UTF_8));
      }
    }
  }

  void add(String path, String title, String template, Map<String, Object> attributes) {
    ST body = templates.getInstanceOf(template);
    attributes.forEach((name, value) -> body.add(name, escaped(value)));
    ST page = templates.getInstanceOf("frame");
    page.add("root", path.contains("/") ? "../" : "")
        .add("title", escaped(title))
        .add("hash", hash)
        .add("body", body);
    StringWriter text = new StringWriter();
    page.write(new NoIndentWriter(text), templates.getListener());
    files.put(path, text.toString());
  }

  private static URL resource(String name) {
    return Objects.requireNonNull(Site.class.getResource(name), name);
  }

  private static @Nullable Object escaped(@Nullable Object value) {
    if (value instanceof String text) {
      return text.replace("&", "&amp;")
          .replace("<", "&lt;")
          .replace(">", "&gt;")
          .replace("\"", "&quot;");
    }
    return value instanceof List<?> items ? items.stream().map(Site::escaped).toList() : value;
  }

  private static Object component(Record record, String name) {
    try {
      Method accessor = record.getClass().getMethod(name);
      accessor.setAccessible(true);
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a template asks for " + name + " of " + record.getClass(), e);
    }
  }

  /** By default a fault in a template is only printed. */
  private static final class Strict implements STErrorListener {
    @Override
    public void compileTimeError(STMessage message) {
      internalError(message);
    }

    @Override
    public void runTimeError(STMessage message) {
      internalError(message);
    }

    @Override
    public void IOError(STMessage message) {
      internalError(message);
    }

    @Override
    public void internalError(STMessage message) {
      throw new IllegalStateException(message.toString(), message.cause);
    }
  }
}
