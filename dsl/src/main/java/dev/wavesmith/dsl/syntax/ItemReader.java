package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.parser.DefinitionsBaseVisitor;
import dev.wavesmith.dsl.parser.DefinitionsParser;
import dev.wavesmith.dsl.syntax.Expr.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Parses a definition file into items. */
public final class ItemReader extends DefinitionsBaseVisitor<List<Item>> {
  private final ExprReader in;
  private final CommonTokenStream tokens;
  private final Diagnostics diagnostics;

  private ItemReader(ExprReader in, CommonTokenStream tokens, Diagnostics diagnostics) {
    this.in = in;
    this.tokens = tokens;
    this.diagnostics = diagnostics;
  }

  /** The file's items, without those that have errors, which are reported. */
  public static List<Item> read(String file, String text, Diagnostics diagnostics) {
    FileParser.Parsed parsed = FileParser.parse(file, text, diagnostics);
    return new ItemReader(new ExprReader(file), parsed.tokens(), diagnostics).items(parsed.items());
  }

  private List<Item> items(List<DefinitionsParser.ItemContext> nodes) {
    List<Item> items = new ArrayList<>();
    for (DefinitionsParser.ItemContext node : nodes) {
      if (!diagnostics.attempt(() -> items.addAll(visit(node)))) {
        diagnostics.skipped(
            in.isInEach()
                ? List.of("*")
                : tokens
                    .get(node.getStart().getTokenIndex(), node.getStop().getTokenIndex())
                    .stream()
                    .map(Token::getText)
                    .toList());
      }
    }
    return items;
  }

  @Override
  public List<Item> visitEachItem(DefinitionsParser.EachItemContext node) {
    return in.rows(node.eachHead()).stream()
        .flatMap(row -> new ItemReader(row, tokens, diagnostics).items(node.item()).stream())
        .toList();
  }

  @Override
  public List<Item> visitConstItem(DefinitionsParser.ConstItemContext node) {
    return List.of(new Item.Constant(in.name(node.name()), in.expr(node.expr())));
  }

  @Override
  public List<Item> visitDeclaredItem(DefinitionsParser.DeclaredItemContext node) {
    return List.of(new Item.Declared(node.kind.getText(), in.name(node.name())));
  }

  @Override
  public List<Item> visitWidthsItem(DefinitionsParser.WidthsItemContext node) {
    return List.of(
        new Item.Widths(in.name(node.name()), node.type().stream().map(in::type).toList()));
  }

  @Override
  public List<Item> visitEnumItem(DefinitionsParser.EnumItemContext node) {
    List<Name> names = node.name().stream().map(in::name).toList();
    return List.of(new Item.Enumeration(names.get(0), names.subList(1, names.size())));
  }

  @Override
  public List<Item> visitCallableItem(DefinitionsParser.CallableItemContext node) {
    DefinitionsParser.ResultsContext results = node.results();
    List<Item.Parameter> outputs = results == null ? List.of() : parameters(results.params());
    if (results != null && results.type() != null) {
      Name name = new Name(in.span(results), "d");
      outputs =
          List.of(
              new Item.Parameter(
                  name, qualifier(results.qualifier()), in.type(results.type()), null));
    }
    return List.of(
        new Item.Callable(
            node.kind.getText(),
            in.name(node.name()),
            doc(node),
            generics(node.generics()),
            parameters(node.params()),
            outputs,
            traits(node.traits()),
            node.STRING().stream().map(in::filledText).toList(),
            in.optional(node.where),
            node.value == null && node.block() == null ? null : body(node.value, node.block()),
            clauses(node.clause())));
  }

  private List<Item.Clause> clauses(List<DefinitionsParser.ClauseContext> nodes) {
    return nodes.stream()
        .map(node -> new Item.Clause(node.kind.getText(), in.expr(node.expr())))
        .toList();
  }

  private List<Statement> body(
      DefinitionsParser.@Nullable ExprContext value, DefinitionsParser.BlockContext block) {
    return value != null ? List.of(new Statement.Return(in.expr(value))) : in.block(block);
  }

  private List<Name> traits(DefinitionsParser.@Nullable TraitsContext node) {
    return node == null ? List.of() : in.names(node.names());
  }

  private static String qualifier(DefinitionsParser.@Nullable QualifierContext node) {
    return node == null ? "" : node.getText();
  }

  private List<Item.Parameter> parameters(DefinitionsParser.@Nullable ParamsContext node) {
    return node == null
        ? List.of()
        : node.param().stream()
            .map(
                p ->
                    new Item.Parameter(
                        in.name(p.name()),
                        qualifier(p.qualifier()),
                        in.type(p.type()),
                        in.optional(p.expr())))
            .toList();
  }

  private List<Item.Generic> generics(DefinitionsParser.@Nullable GenericsContext node) {
    return node == null
        ? List.of()
        : node.generic().stream()
            .map(g -> new Item.Generic(in.name(g.name()), g.type().stream().map(in::type).toList()))
            .toList();
  }

  private String doc(ParserRuleContext node) {
    List<Token> comments = tokens.getHiddenTokensToLeft(node.getStart().getTokenIndex());
    return comments == null
        ? ""
        : comments.stream()
            .map(line -> line.getText().substring(3).strip())
            .collect(Collectors.joining(" "));
  }

  @Override
  public List<Item> visitRuleItem(DefinitionsParser.RuleItemContext node) {
    return List.of(
        new Item.Rule(
            node.kind.getText(),
            in.name(node.name()),
            doc(node),
            generics(node.generics()),
            in.expr(node.pattern),
            body(node.result, node.block()),
            in.optional(node.condition),
            in.names(node.names()),
            clauses(node.clause())));
  }

  @Override
  public List<Item> visitPreferItem(DefinitionsParser.PreferItemContext node) {
    List<List<Name>> ranks = node.names().stream().map(in::names).toList();
    return List.of(new Item.Preference(ranks.get(0).get(0), ranks));
  }

  @Override
  public List<Item> visitModifierItem(DefinitionsParser.ModifierItemContext node) {
    return List.of(new Item.Modifier(in.name(node.name(0)), in.name(node.name(1))));
  }

  @Override
  public List<Item> visitSpirvItem(DefinitionsParser.SpirvItemContext node) {
    List<Item.SpirvRow> rows = new ArrayList<>();
    for (DefinitionsParser.SpirvRowContext row : node.spirvRow()) {
      Name target = row.name().size() > 1 ? in.name(row.name(1)) : null;
      rows.add(new Item.SpirvRow(in.name(row.name(0)), in.smallNumber(row.INT()), target));
    }
    return List.of(new Item.Spirv(in.name(node.name()), rows));
  }

  @Override
  public List<Item> visitDescriptorItem(DefinitionsParser.DescriptorItemContext node) {
    int size = in.smallNumber(node.INT());
    if (size == 0 || size % 32 != 0 || size > Limits.WIDTH) {
      throw new CheckFailure(
          in.span(node.INT().getSymbol()),
          "a descriptor is whole dwords, up to " + Limits.WIDTH + " bits",
          "give its size in bits");
    }
    List<Item.DescriptorRow> rows = new ArrayList<>();
    for (DefinitionsParser.DescriptorRowContext row : node.descriptorRow()) {
      Item.Range bits = range(row.bits(), 32 * in.smallNumber(row.INT()));
      if (bits.high() >= size || bits.count() > Long.SIZE) {
        throw new CheckFailure(
            bits.span(),
            "a field has at most 64 bits, inside its descriptor",
            "correct the word or the range");
      }
      rows.add(new Item.DescriptorRow(in.name(row.name()), bits, in.optional(row.expr())));
    }
    return List.of(new Item.Descriptor(in.name(node.name()), size, rows));
  }

  private Item.Range range(DefinitionsParser.BitsContext node, int base) {
    int high = in.smallNumber(node.INT(0));
    int low = in.smallNumber(node.INT(node.INT().size() - 1));
    if (high < low) {
      throw new CheckFailure(
          in.span(node), "a bit range starts with its high bit", "write " + low + ":" + high);
    }
    return new Item.Range(in.span(node), base + high, base + low);
  }

  @Override
  public List<Item> visitFormatItem(DefinitionsParser.FormatItemContext node) {
    return List.of(
        new Item.Format(
            in.name(node.name(0)),
            node.INT() == null ? 0 : in.smallNumber(node.INT()),
            node.INT() == null ? in.name(node.name(1)) : null,
            traits(node.traits()),
            node.formatRow().stream().map(this::formatRow).toList()));
  }

  private Item.FormatRow formatRow(DefinitionsParser.FormatRowContext node) {
    if (node instanceof DefinitionsParser.FixedRowContext row) {
      return new Item.Fixed(range(row.bits(), 0), in.number(row.INT()));
    } else if (node instanceof DefinitionsParser.IncludesRowContext row) {
      return new Item.Includes(in.name(row.name()), in.smallNumber(row.INT()));
    } else if (node instanceof DefinitionsParser.ViewRowContext row) {
      return new TextItemReader(in).view(row, bits -> range(bits, 0));
    } else if (node instanceof DefinitionsParser.ImpliedRowContext row) {
      return new Item.Implied(in.name(row.name(0)), in.name(row.name(1)));
    }
    DefinitionsParser.FieldRowContext row = (DefinitionsParser.FieldRowContext) node;
    Name name = in.name(row.operand);
    return new Item.Field(
        row.part == null ? name : new Name(name.span(), name.text() + "." + row.part.getText()),
        range(row.bits(), 0),
        row.kind == null ? null : in.name(row.kind),
        row.INT() == null ? 0 : in.number(row.INT()));
  }

  @Override
  public List<Item> visitOpcodesItem(DefinitionsParser.OpcodesItemContext node) {
    return List.of(new Item.Opcodes(in.name(node.name()), opcodeRows(node.opcodeRow(), in)));
  }

  @Override
  public List<Item> visitMeaningsItem(DefinitionsParser.MeaningsItemContext node) {
    return List.of(new Item.Meanings(in.name(node.name()), opcodeRows(node.opcodeRow(), in)));
  }

  private static List<Item.OpcodeRow> opcodeRows(
      List<DefinitionsParser.OpcodeRowContext> nodes, ExprReader in) {
    List<Item.OpcodeRow> rows = new ArrayList<>();
    for (DefinitionsParser.OpcodeRowContext node : nodes) {
      if (node instanceof DefinitionsParser.EachOpcodeRowContext each) {
        in.rows(each.eachHead()).forEach(row -> rows.addAll(opcodeRows(each.opcodeRow(), row)));
      } else if (node instanceof DefinitionsParser.PlainOpcodeRowContext row) {
        Name spelling = in.name(row.name(row.name().size() - 1));
        rows.add(
            new Item.OpcodeRow(
                in.name(row.name(0)),
                spelling,
                row.expr() == null ? spelling : in.expr(row.expr()),
                rows(row.tableRow(), in)));
      }
    }
    return rows;
  }

  private static List<Item.Row> rows(List<DefinitionsParser.TableRowContext> nodes, ExprReader in) {
    return nodes.stream().map(row -> new Item.Row(in.atom(row.key), in.expr(row.expr()))).toList();
  }

  @Override
  public List<Item> visitSyntaxItem(DefinitionsParser.SyntaxItemContext node) {
    return new TextItemReader(in).syntax(node);
  }

  @Override
  public List<Item> visitNotationItem(DefinitionsParser.NotationItemContext node) {
    return List.of(new TextItemReader(in).notation(node));
  }

  @Override
  public List<Item> visitExtentItem(DefinitionsParser.ExtentItemContext node) {
    return List.of(new Item.Extent(in.name(node.name()), in.expr(node.expr())));
  }

  @Override
  public List<Item> visitVariantItem(DefinitionsParser.VariantItemContext node) {
    return List.of(new TextItemReader(in).variant(node));
  }

  @Override
  public List<Item> visitMnemonicsItem(DefinitionsParser.MnemonicsItemContext node) {
    return List.of(new TextItemReader(in).mnemonics(node));
  }

  @Override
  public List<Item> visitDroppedMnemonicsItem(DefinitionsParser.DroppedMnemonicsItemContext node) {
    return List.of(
        new Item.DroppedMnemonics(new Name(in.span(node), "mnemonics"), in.names(node.names())));
  }

  @Override
  public List<Item> visitTableItem(DefinitionsParser.TableItemContext node) {
    return List.of(
        new Item.Table(node.kind.getText(), in.name(node.name()), rows(node.tableRow(), in)));
  }

  @Override
  public List<Item> visitHazardItem(DefinitionsParser.HazardItemContext node) {
    return List.of(new HazardReader(in).hazard(node));
  }

  @Override
  public List<Item> visitGroupItem(DefinitionsParser.GroupItemContext node) {
    return List.of(
        new Item.Group(in.name(node.name()), new HazardReader(in).events(node.events())));
  }

  @Override
  public List<Item> visitGenerationItem(DefinitionsParser.GenerationItemContext node) {
    Name parent = node.name().size() > 1 ? in.name(node.name(1)) : null;
    boolean isProcessor = node.kind.getText().equals("processor");
    return List.of(
        new Item.Generation(in.name(node.name(0)), isProcessor, parent, items(node.item())));
  }

  @Override
  public List<Item> visitChangeItem(DefinitionsParser.ChangeItemContext node) {
    boolean adds = node.kind.getText().equals("adds");
    return in.names(node.names()).stream().<Item>map(name -> new Item.Change(name, adds)).toList();
  }

  @Override
  public List<Item> visitRequiredNamesItem(DefinitionsParser.RequiredNamesItemContext node) {
    return in.names(node.names()).stream().<Item>map(Item.RequiredName::new).toList();
  }

  @Override
  public List<Item> visitRequiredRowsItem(DefinitionsParser.RequiredRowsItemContext node) {
    Name source =
        node.source != null
            ? in.name(node.source)
            : node.classes != null ? new Name(in.span(node.classes), "class") : null;
    return List.of(
        new Item.RequiredRows(
            node.kind.getText(),
            in.name(node.name(0)),
            node.keys.stream().map(in::name).toList(),
            node.open != null,
            source,
            node.feature == null ? null : in.name(node.feature)));
  }
}
