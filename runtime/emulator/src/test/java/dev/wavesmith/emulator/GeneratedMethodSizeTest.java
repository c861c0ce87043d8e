package dev.wavesmith.emulator;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.tools.Toolboxes;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** HotSpot only interprets a method above 8,000 bytes of bytecode. */
final class GeneratedMethodSizeTest {
  private static final int HUGE_METHOD_LIMIT = 8000;

  @ParameterizedTest
  @ValueSource(classes = {NirBuilder.class, Toolboxes.class})
  void everyMethodCanBeCompiled(Class<?> inModule) throws Exception {
    Path module = Path.of(inModule.getProtectionDomain().getCodeSource().getLocation().toURI());
    Map<String, Integer> sizes = new TreeMap<>();
    try (FileSystem jar = Files.isDirectory(module) ? null : FileSystems.newFileSystem(module);
        Stream<Path> files = Files.walk(jar == null ? module : jar.getPath("/"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        try (DataInputStream in =
            new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file)))) {
          readMethods(in, file.toString(), sizes);
        }
      }
    }
    assertThat(sizes.size()).isGreaterThan(500);
    assertThat(Collections.max(sizes.values())).isGreaterThan(1000);
    sizes.values().removeIf(size -> size <= HUGE_METHOD_LIMIT);
    assertThat(sizes).isEmpty();
  }

  private static void readMethods(DataInputStream in, String file, Map<String, Integer> sizes)
      throws IOException {
    in.skipNBytes(8);
    String[] texts = readConstantPool(in);
    in.skipNBytes(6);
    in.skipNBytes(2L * in.readUnsignedShort());
    // Fields, then methods; only methods have code.
    for (int table = 0; table < 2; table++) {
      for (int members = in.readUnsignedShort(); members > 0; members--) {
        in.skipNBytes(2);
        String name = file + " " + texts[in.readUnsignedShort()] + texts[in.readUnsignedShort()];
        for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
          boolean isCode = texts[in.readUnsignedShort()].equals("Code");
          ByteBuffer attribute = ByteBuffer.wrap(in.readNBytes(in.readInt()));
          if (isCode) {
            sizes.put(name, attribute.getInt(4));
          }
        }
      }
    }
  }

  /** The pool's texts, by index. The tags are those of the JVM specification, section 4.4. */
  private static String[] readConstantPool(DataInputStream in) throws IOException {
    String[] texts = new String[in.readUnsignedShort()];
    for (int i = 1; i < texts.length; i++) {
      switch (in.readUnsignedByte()) {
        case 1 -> texts[i] = in.readUTF();
        case 5, 6 -> {
          in.skipNBytes(8);
          i++;
        }
        case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
        case 15 -> in.skipNBytes(3);
        default -> in.skipNBytes(4);
      }
    }
    return texts;
  }
}
