package dev.wavesmith.generator.tools;

import dev.wavesmith.core.assembly.Style;
import dev.wavesmith.dsl.text.Assembly;
import dev.wavesmith.dsl.text.Piece;
import dev.wavesmith.dsl.text.Spelling;
import dev.wavesmith.dsl.text.TextFormat;
import dev.wavesmith.dsl.text.TextLanguage;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;

/** Packs an assembly language into the string that {@code Dialect.unpack} reads. */
public final class DialectPacker {
  /** A piece whose parts are numbers, so that equal ones are written once. */
  private record Row(
      Style style, String text, List<Integer> bits, long value, List<Integer> parts) {}

  private final Map<Row, Integer> rows = new LinkedHashMap<>();
  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();

  private DialectPacker() {}

  /** As LLVM does, the assembler will try the shortest encoding first. */
  public static String pack(Assembly assembly) {
    Comparator<Spelling> order =
        Comparator.comparingInt((Spelling spelling) -> spelling.body().format().dwords())
            .thenComparing(spelling -> spelling.body().format().suffix());
    return pack(assembly, assembly.spellings().stream().sorted(order).toList());
  }

  /** The dialect's forms are the spellings, in their order. */
  public static String pack(Assembly assembly, List<Spelling> spellings) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes)))) {
      TextLanguage language = assembly.language();
      Map<String, Long> floats = new LinkedHashMap<>();
      assembly
          .inlineFloats()
          .forEach((code, value) -> floats.put(code.toString(), Double.doubleToLongBits(value)));
      for (Map<String, Long> table :
          List.of(
              language.settings(),
              language.table("symbols"),
              language.registers(),
              language.table("register_dwords"),
              language.table("constants"),
              floats)) {
        out.writeInt(table.size());
        for (Map.Entry<String, Long> row : table.entrySet()) {
          out.writeUTF(row.getKey());
          out.writeLong(row.getValue());
        }
      }
      new DialectPacker().write(spellings, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  private void write(List<Spelling> spellings, DataOutputStream out) throws IOException {
    spellings.forEach(spelling -> number(spelling.body()));
    spellings.forEach(spelling -> number(spelling.body().format()));
    out.writeInt(rows.size());
    for (Row row : rows.keySet()) {
      out.writeUTF(row.style().name());
      out.writeUTF(row.text());
      out.writeByte(row.bits().size());
      for (int bit : row.bits()) {
        out.writeShort(bit);
      }
      out.writeLong(row.value());
      out.writeShort(row.parts().size());
      for (int part : row.parts()) {
        out.writeInt(part);
      }
    }
    out.writeInt(spellings.size());
    for (Spelling spelling : spellings) {
      int[] mask = spelling.fixedMask();
      int[] defaults = spelling.defaults();
      out.writeUTF(spelling.name());
      out.writeInt(number(spelling.body()));
      out.writeByte(mask.length);
      out.writeByte(spelling.body().scalarSources());
      for (int i = 0; i < mask.length; i++) {
        out.writeInt(mask[i]);
        out.writeInt(defaults[i]);
      }
      out.writeByte(spelling.body().onlyWaveSize());
      out.writeInt(number(spelling.body().format()));
    }
  }

  /** A whole text is a case that has the suffix as its text. */
  private int number(Spelling.Body body) {
    Integer known = numbers.get(body);
    if (known == null) {
      known = number(new Piece(Style.CASE, body.format().suffix(), List.of(), 0, body.pieces()));
      numbers.put(body, known);
    }
    return known;
  }

  /** The fields of a format are the properties of one piece. */
  private int number(TextFormat format) {
    Integer known = numbers.get(format);
    if (known == null) {
      List<Piece> fields =
          format.fields().values().stream()
              .map(own -> new Piece(Style.PROPERTY, own.name(), own.bits(), 0, List.of()))
              .toList();
      known = number(new Piece(Style.PROPERTY, "", List.of(), 0, fields));
      numbers.put(format, known);
    }
    return known;
  }

  private int number(Piece piece) {
    Integer known = numbers.get(piece);
    if (known == null) {
      List<Integer> parts = new ArrayList<>();
      piece.parts().forEach(part -> parts.add(number(part)));
      known =
          rows.computeIfAbsent(
              new Row(piece.style(), piece.text(), piece.bits(), piece.value(), parts),
              row -> rows.size());
      numbers.put(piece, known);
    }
    return known;
  }
}
