package dev.wavesmith.core.assembly;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.zip.InflaterInputStream;

/** The assembly language of a processor, at all its wave sizes. It is safe for many threads. */
public final class Dialect {
  /** The forms are sorted into groups by so many leading bits. */
  private static final int GROUP_BITS = 13;

  private static final TextForm[] NO_FORMS = {};

  final RegisterNames registers;
  final Constants constants;
  final int vgprCount;
  final int vgprAlignment;
  final int sgprAlignment;
  final boolean namesLowHalves;
  private final int sink;
  private final int vectorSource;
  private final Map<String, Long> settings;
  private final Map<String, Long> symbols;
  private final List<TextForm> forms = new ArrayList<>();

  /** By mnemonic, with and without the suffix; the one to try first comes first. */
  private final Map<String, TextForm[]> byMnemonic = new HashMap<>();

  private final AtomicReferenceArray<TextForm[]> groups =
      new AtomicReferenceArray<>(1 << GROUP_BITS);

  /** Reads what the generator packed. */
  public static Dialect unpack(String packed) {
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(
                new InflaterInputStream(
                    new ByteArrayInputStream(Base64.getDecoder().decode(packed)))))) {
      return new Dialect(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Dialect(DataInputStream in) throws IOException {
    settings = readTable(in);
    vgprCount = setting("vgpr_count");
    vgprAlignment = setting("vgpr_alignment");
    sgprAlignment = setting("sgpr_alignment");
    namesLowHalves = setting("names_low_halves") != 0;
    sink = setting("sink");
    vectorSource = setting("vector_source");
    symbols = Map.copyOf(readTable(in));
    registers = new RegisterNames(readTable(in), readTable(in));
    constants = new Constants(readTable(in), readTable(in));
    List<Piece> pieces = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      pieces.add(readPiece(in, pieces));
    }
    for (int count = in.readInt(); count > 0; count--) {
      forms.add(readForm(in, pieces));
    }
    for (TextForm form : forms) {
      addName(form.name, form);
      if (!form.suffix.isEmpty()) {
        addName(form.name + form.suffix, form);
      }
    }
    forms.forEach(form -> form.mnemonic = mnemonic(form));
  }

  private void addName(String mnemonic, TextForm form) {
    TextForm[] earlier = named(mnemonic);
    TextForm[] all = Arrays.copyOf(earlier, earlier.length + 1);
    all[earlier.length] = form;
    byMnemonic.put(mnemonic, all);
  }

  private static Map<String, Long> readTable(DataInputStream in) throws IOException {
    Map<String, Long> table = new LinkedHashMap<>();
    for (int count = in.readInt(); count > 0; count--) {
      table.put(in.readUTF(), in.readLong());
    }
    return table;
  }

  private static Piece readPiece(DataInputStream in, List<Piece> earlier) throws IOException {
    Style style = Style.valueOf(in.readUTF());
    String text = in.readUTF();
    int[] bits = new int[in.readUnsignedByte()];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = in.readShort();
    }
    long value = in.readLong();
    Piece[] parts = new Piece[in.readUnsignedShort()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = earlier.get(in.readInt());
    }
    return new Piece(style, text, new Field(bits), value, parts);
  }

  private static TextForm readForm(DataInputStream in, List<Piece> pieces) throws IOException {
    String name = in.readUTF();
    Piece syntax = pieces.get(in.readInt());
    TextForm form = new TextForm(name, syntax, in.readByte(), in.readByte());
    for (int i = 0; i < form.dwords; i++) {
      form.start.settled[i] = in.readInt();
      form.start.values[i] = in.readInt();
    }
    int onlyWaveSize = in.readByte();
    form.start.set(Words.WAVE64, onlyWaveSize == 0 ? 0 : 1, onlyWaveSize / 64);
    form.fields = pieces.get(in.readInt()).parts;
    return form;
  }

  public List<TextForm> forms() {
    return List.copyOf(forms);
  }

  /** A row of the definitions' table "assembly", or one of a few params; 0 if there is none. */
  public int setting(String key) {
    return settings.getOrDefault(key, 0L).intValue();
  }

  /** The numbers that have a name in every text. */
  public Map<String, Long> symbols() {
    return symbols;
  }

  /** Whether a named register counts towards a form's limit. */
  boolean isScalarSource(int code) {
    return code != sink && code != vectorSource;
  }

  TextForm[] named(String mnemonic) {
    return byMnemonic.getOrDefault(mnemonic, NO_FORMS);
  }

  /** The suffix is left out where it tells nothing. */
  private String mnemonic(TextForm form) {
    for (TextForm other : named(form.name)) {
      if (other.name.equals(form.name) && !other.suffix.startsWith(form.suffix)) {
        return form.name + form.suffix;
      }
    }
    return form.name;
  }

  /** The forms that may start with a dword, the one with the most fixed bits first. */
  TextForm[] candidates(int dword) {
    int shift = Integer.SIZE - GROUP_BITS;
    TextForm[] group = groups.get(dword >>> shift);
    if (group == null) {
      group =
          forms.stream()
              .filter(
                  form -> ((form.start.values[0] ^ dword) & form.start.settled[0]) >>> shift == 0)
              .sorted(Comparator.comparingInt(TextForm::fixedBitCount).reversed())
              .toArray(TextForm[]::new);
      groups.set(dword >>> shift, group);
    }
    return group;
  }
}
