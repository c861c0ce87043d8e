package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.parser.DefinitionsParser;
import dev.wavesmith.dsl.syntax.Expr.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the items that say how instructions are written. */
final class TextItemReader {
  private static final int MAX_VIEW_BITS = 128;

  private final ExprReader in;

  TextItemReader(ExprReader in) {
    this.in = in;
  }

  List<Item> syntax(DefinitionsParser.SyntaxItemContext node) {
    String suffix = in.text(node.STRING()).text();
    List<Name> onRequest = node.traits() == null ? List.of() : in.names(node.traits().names());
    return in.names(node.names()).stream()
        .<Item>map(format -> new Item.Syntax(format, suffix, template(node.template()), onRequest))
        .toList();
  }

  private List<Expr.Text> template(DefinitionsParser.@Nullable TemplateContext node) {
    return node == null ? List.of() : node.STRING().stream().map(in::text).toList();
  }

  Item notation(DefinitionsParser.NotationItemContext node) {
    List<Item.NotationRow> rows = new ArrayList<>();
    for (DefinitionsParser.NotationRowContext row : node.notationRow()) {
      Long value = row.INT() == null ? null : in.number(row.INT());
      rows.add(new Item.NotationRow(value, template(row.template())));
    }
    return new Item.Notation(in.name(node.name()), rows);
  }

  Item variant(DefinitionsParser.VariantItemContext node) {
    List<Item.Includes> formats = new ArrayList<>();
    for (DefinitionsParser.VariantRowContext row : node.variantRow()) {
      int offset = row.INT() == null ? 0 : in.smallNumber(row.INT());
      formats.add(new Item.Includes(in.name(row.name()), offset));
    }
    return new Item.Variant(in.name(node.name(0)), in.name(node.name(1)), formats);
  }

  Item mnemonics(DefinitionsParser.MnemonicsItemContext node) {
    List<Item.TypedOperand> operands = new ArrayList<>();
    for (DefinitionsParser.TypedOperandContext operand : node.typedOperand()) {
      List<Name> words = operand.name().stream().map(in::name).toList();
      operands.add(new Item.TypedOperand(words.get(0), words.subList(1, words.size())));
    }
    List<Item.Option> options = new ArrayList<>();
    for (DefinitionsParser.OptionContext option : node.option()) {
      Long value = option.INT() == null ? null : in.number(option.INT());
      options.add(new Item.Option(dotted(option.dottedName()), value));
    }
    Item.MnemonicHead head = new Item.MnemonicHead(in.name(node.name()), operands, options);
    return new Item.Mnemonics(
        head.format(),
        node.mnemonicRow().stream()
            .map(row -> new Item.MnemonicRow(head, in.name(row.name()), in.smallNumber(row.INT())))
            .toList());
  }

  Item.View view(
      DefinitionsParser.ViewRowContext node,
      Function<DefinitionsParser.BitsContext, Item.Range> ranges) {
    List<Integer> bits = new ArrayList<>();
    for (DefinitionsParser.ViewBitsContext part : node.viewBits()) {
      Item.Range range = ranges.apply(part.bits());
      if (bits.size() + range.count() > MAX_VIEW_BITS) {
        throw new CheckFailure(
            range.span(), "a view has at most " + MAX_VIEW_BITS + " bits", "correct its ranges");
      }
      for (int bit = range.high(); bit >= range.low(); bit--) {
        bits.add(0, part.inverted == null ? bit : ~bit);
      }
    }
    Name kind = node.name() == null ? null : in.name(node.name());
    return new Item.View(dotted(node.dottedName()), bits, kind);
  }

  private Name dotted(DefinitionsParser.DottedNameContext node) {
    List<String> words = node.name().stream().map(word -> in.name(word).text()).toList();
    return new Name(in.span(node), String.join(".", words));
  }
}
