package dev.wavesmith.generator.book;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.wavesmith.generator.book.SampleBook.BOOK;
import static dev.wavesmith.generator.book.SampleBook.MODEL;

import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.ItemReader;
import dev.wavesmith.dsl.syntax.Statement;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BookTest {
  private static final Pattern LINK = Pattern.compile("(?:href|src)=\"([^\"]*)\"");

  private static String page(String path) {
    assertWithMessage(path).that(BOOK.files().containsKey(path)).isTrue();
    return BOOK.files().get(path);
  }

  /** What a reader sees, with a bar between elements that are not inline. */
  private static String text(String path) {
    return page(path)
        .replaceAll("</?(a|span|code)\\b[^>]*>", "")
        .replaceAll("(\\s*<[^>]*>\\s*)+", "|")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&quot;", "\"")
        .replace("&amp;", "&");
  }

  @Test
  void itSaysWhichMeaningsCodeFromLlvmHasChecked() {
    String checked = "It runs with known answers";
    assertThat(SampleBook.BOOK.files().get("instruction/v_bfe_u32.html")).contains(checked);
    assertThat(SampleBook.BOOK.files().get("instruction/s_code_end.html")).doesNotContain(checked);
    assertThat(SampleBook.BOOK.files().get("index.html")).contains("instruction/s_code_end.html");
  }

  @Test
  void everythingHasAPage() {
    MODEL.operations().forEach(op -> page("operation/" + op.signature().name() + ".html"));
    for (Target target : MODEL.targets()) {
      page("generation/" + target.processor() + ".html");
      for (var instruction : target.instructions()) {
        page("instruction/" + instruction.name() + ".html");
        instruction.encodings().forEach(encoding -> page("format/" + encoding.format() + ".html"));
      }
      Target.Selection s = target.selection();
      Stream.of(
              MODEL.rewrites(),
              MODEL.upperBounds(),
              MODEL.possibleBits(),
              target.lowerings(),
              s.scalar(),
              s.vector(),
              s.scc(),
              s.pseudo(),
              target.llvm().rules())
          .flatMap(List::stream)
          .map(Rule::name)
          .forEach(name -> page("rule/" + name + ".html"));
    }
  }

  @Test
  void everyLinkLeadsToAPlaceInTheBookAndEveryFileIsReached() {
    Set<String> reached = new HashSet<>(Set.of("index.html"));
    Set<URI> checked = new HashSet<>();
    for (Deque<String> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
      String from = open.remove();
      for (var link : LINK.matcher(from.endsWith(".html") ? page(from) : "").results().toList()) {
        URI to = URI.create(from).resolve(link.group(1));
        if (checked.add(to)) {
          boolean exists =
              !to.isAbsolute()
                  && BOOK.files().containsKey(to.getPath())
                  && (to.getFragment() == null
                      || page(to.getPath()).contains(" id=\"" + to.getFragment() + "\""));
          assertWithMessage("%s from %s", to, from).that(exists).isTrue();
          if (reached.add(to.getPath())) {
            open.add(to.getPath());
          }
        }
      }
    }
    assertThat(reached).containsExactlyElementsIn(BOOK.files().keySet());
  }

  @Test
  void aRuleShowsWhatItClaims() {
    String rule = text("rule/fuse_f32.html");
    assertThat(rule).contains("|fuse_f32 tested|");
    assertThat(rule).contains("|Pattern|fadd<f32>(fmul(a, b), c)|Result|v_fma_f32(a, b, c)|");
    assertThat(rule).contains("|Assumes|contraction|");
    assertThat(rule)
        .containsMatch(
            "\\|Source\\|rules/select/float.isa:\\d+\\|.*each F in .*rule fuse_\\$\\{F}");
    assertThat(text("rule/remainder_of_smaller.html")).contains("|Condition|at_most(x) < d|");
    assertThat(text("rule/high_square.html")).contains("|Processors|later|");
    assertThat(text("rule/and_zero.html")).contains("|and_zero not audited|");
  }

  @Test
  void operationsAndInstructionsLeadToTheirRules() {
    assertThat(text("operation/bit_count.html"))
        .containsMatch(
            "Selected by.*\\|scalar_bit_count\\|.*Lowered by.*\\|bit_count_64\\|.*Matched inside.*\\|count_add\\|");
    assertThat(page("instruction/v_bcnt_u32_b32.html")).contains("href=\"../rule/count_add.html\"");
    assertThat(page("instruction/s_endpgm.html")).contains("href=\"../role/end_program.html\"");
    assertThat(page("instruction/s_endpgm.html")).doesNotContain("../rule/");
  }

  @Test
  void diagramsShowFieldsAndOpcodes() {
    assertThat(text("format/SOP2.html")).contains("|3130|10|2923|op|2216|d|158|b|70|a|");
    assertThat(text("instruction/s_mul_i32.html"))
        .contains("|SOP2, opcode 60later|3130|10|2923|0111100|2216|d|");
    assertThat(text("instruction/s_mul_i32.html")).contains("|2923|0101100|");
  }

  @Test
  void aGenerationShowsWhatItChanges() {
    assertThat(text("generation/later.html"))
        .containsMatch(
            "What differs from gfx1100.*\\|drops\\|add_three\\|opcodes SOP2\\|s_mul_i32\\|");
    String replaced = text("rule/vector_bit_count.html");
    assertThat(replaced)
        .contains("|v_add_nc_u32(v_bcnt_u32_b32(a, 0), 0)|Condition|None.|Processors|later|");
    assertThat(replaced).contains("|Result|v_bcnt_u32_b32(a, 0)|");
  }

  @Test
  void theFirstPageSaysWhatIsNotProved() {
    String front = text("index.html");
    assertThat(front)
        .containsMatch(
            "What is not proved.*Exec masks(?s).*allocation.*Waits.*The meanings themselves");
    assertThat(front)
        .containsMatch("\\|proved\\|1\\|.*\\|tested\\|1\\|.*\\|trusted\\|0\\|.*\\|refuted\\|1\\|");
    assertThat(front).contains(MODEL.hash());
  }

  @Test
  void aPageListsWhatAModuleMayDeclare() {
    assertThat(text("spirv.html"))
        .containsMatch(
            "\\|Float64\\|.*\\|Extensions .*\\|SPV_KHR_float_controls\\|.*refused.*\\|RayQueryKHR\\|");
  }

  @Test
  void theManualListsWhatTheDefinitionsAccept() throws IOException {
    Path page = Path.of(System.getProperty("wavesmith.root", "."), "docs", "capabilities.md");

    assertWithMessage("to update it: bin/wavesmith-gen capabilities > docs/capabilities.md")
        .that(Files.readString(page).replace("\r\n", "\n"))
        .isEqualTo(SpirvSupport.markdown(MODEL));
  }

  @Test
  void textFromTheDefinitionsStaysText() {
    assertThat(text("rule/high_square.html")).contains("|" + SampleBook.HOSTILE + "|Pattern|");
    assertThat(text("sources.html")).contains(SampleBook.FILE);
    BOOK.files()
        .forEach(
            (path, content) ->
                assertWithMessage(path)
                    .that(content.contains("<img") || content.contains("<b>"))
                    .isFalse());
  }

  @Test
  void theSameDefinitionsGiveTheSameBook() throws IOException {
    assertThat(
            new Book(SampleBook.SOURCES, MODEL, SampleBook.report()).files().equals(BOOK.files()))
        .isTrue();
  }

  /** A missing bracket would make a page claim something other than its rule does. */
  @Test
  void whatIsShownReadsBackAsWhatIsWritten() {
    int bodies = 0;
    for (Item item : new Sources(SampleBook.SOURCES).items) {
      List<Statement> body =
          item instanceof Item.Rule rule
              ? rule.body()
              : item instanceof Item.Callable callable ? callable.body() : null;
      if (body != null) {
        requireReadsBack(body);
        bodies++;
      }
      if (item instanceof Item.Rule rule && rule.condition() != null) {
        requireReadsBack(List.of(new Statement.Return(rule.condition())));
      }
    }
    assertThat(bodies).isGreaterThan(1000);
  }

  private static void requireReadsBack(List<Statement> body) {
    String shown = Notation.of(body);
    boolean isExpression = body.size() == 1 && body.get(0) instanceof Statement.Return;
    List<Item> read =
        ItemReader.read(
            "shown",
            "fn f() " + (isExpression ? "= " + shown : "{" + shown + "}"),
            new Diagnostics());
    assertWithMessage(shown).that(read).hasSize(1);
    assertWithMessage(shown)
        .that(withoutPlaces(((Item.Callable) read.get(0)).body()))
        .isEqualTo(withoutPlaces(body));
  }

  private static String withoutPlaces(List<Statement> body) {
    return body.toString().replaceAll("span=[^,]*, ", "");
  }
}
