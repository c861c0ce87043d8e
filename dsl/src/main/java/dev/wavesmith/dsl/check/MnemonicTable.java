package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rows of {@code mnemonics} items. A level that states a mnemonic replaces all its rows. */
final class MnemonicTable {
  private final Map<String, List<Item.MnemonicRow>> byName = new LinkedHashMap<>();
  private final Set<String> onThisLevel = new HashSet<>();

  MnemonicTable() {}

  /** The start of the next level. */
  MnemonicTable(MnemonicTable inherited) {
    byName.putAll(inherited.byName);
  }

  List<Item.MnemonicRow> rows() {
    List<Item.MnemonicRow> rows = new ArrayList<>();
    byName.values().forEach(rows::addAll);
    return rows;
  }

  List<Item.MnemonicRow> rows(String mnemonic) {
    return byName.getOrDefault(mnemonic, List.of());
  }

  void add(Item.Mnemonics item) {
    for (Item.MnemonicRow row : item.rows()) {
      if (onThisLevel.add(row.name().text())) {
        byName.remove(row.name().text());
      }
      byName.computeIfAbsent(row.name().text(), name -> new ArrayList<>()).add(row);
    }
  }

  void drop(Item.DroppedMnemonics item) {
    if (item.names().isEmpty()) {
      byName.clear();
    }
    for (Name name : item.names()) {
      if (byName.remove(name.text()) == null) {
        throw Declarations.unknown(name, "inherited mnemonic", byName.keySet());
      }
    }
  }
}
