package dev.wavesmith.generator.book;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses the book from a disk, as a reader would. It leaves screenshots in target/book-pages. */
@Tag("conformance")
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BookInChromiumTest {
  private static Path book;
  private static Chromium browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    book = folder.resolve("a book");
    SampleBook.BOOK.writeTo(book);
    browser = new Chromium(folder.resolve("profile"));
  }

  @AfterAll
  static void stop() throws IOException {
    browser.close();
  }

  @AfterEach
  void nothingFailedOrLeftTheDisk() {
    assertThat(browser.complaints).isEmpty();
  }

  private static void open(String page) throws IOException {
    browser.open(book.resolve(page), "");
  }

  private static void choose(String processor) throws IOException {
    browser.evaluate(
        "{ const box = document.getElementById('processor'); box.value = '%s'; box.dispatchEvent(new Event('change')) }"
            .formatted(processor));
  }

  @Test
  void searchFindsANameAndOpensItsPage() throws IOException {
    open("format/SOP2.html");
    browser.type("/BIT_COUNT");
    assertThat(browser.visible("#results .name"))
        .containsAtLeast("bit_count", "bit_count_64", "scalar_bit_count")
        .inOrder();
    assertThat(browser.visible("#results .name")).doesNotContain("add_zero");
    browser.enter();
    assertThat(browser.visible("h1")).containsExactly("bit_count");
    browser.type("/<img src=x>");
    assertThat(browser.visible("#results")).containsExactly("Nothing matches.");
  }

  @Test
  void theFilterHidesWhatAProcessorLacks() throws IOException {
    open("rules.html");
    assertThat(browser.visible("td .name")).containsAtLeast("add_three", "high_square");
    choose("second");
    var rules = browser.visible("td .name");
    assertThat(rules).containsAtLeast("add_zero", "high_square");
    assertThat(rules).doesNotContain("add_three");
    assertThat(browser.visible("h1 .count")).containsExactly("" + rules.size());
    choose("gfx1100");
    assertThat(browser.visible("td .name")).doesNotContain("high_square");
    browser.type("/high_square");
    assertThat(browser.visible("#results .name")).isEmpty();
  }

  @Test
  void theChoiceFollowsLinks() throws IOException {
    open("rule/add_three.html");
    assertThat(browser.visible("#absent")).isEmpty();
    choose("first");
    assertThat(browser.visible("#absent")).hasSize(1);
    browser.follow("nav a[href*=instructions]");
    browser.follow("td a[href*=s_mul_i32]");
    assertThat(browser.visible("figcaption > span:first-child")).containsExactly("SOP2, opcode 60");
    choose("");
    assertThat(browser.visible("figcaption > span:first-child"))
        .containsAtLeast("SOP2, opcode 44", "SOP2, opcode 60");
  }

  @Test
  void aReaderGetsFromAnOperationToItsInstructionAndItsSource() throws IOException {
    open("operation/udot_4x8.html");
    browser.follow("td a[href*=vector_udot]");
    browser.follow("pre a[href*=v_dot4]");
    assertThat(browser.visible("h1")).containsExactly("v_dot4_u32_u8");
    browser.follow("td a[href*=vector_udot]");
    browser.follow("a.place");
    assertThat(browser.visible(":target").get(0)).contains("rule vector_udot:");
  }

  @Test
  void hostileTextIsShownAndNotRun() throws IOException {
    open("rule/high_square.html");
    assertThat(browser.visible("p.comment")).containsExactly(SampleBook.HOSTILE);
    assertThat(browser.visible(".detail")).containsExactly("a = 0x1\n" + SampleBook.HOSTILE);
    browser.follow("a.place");
    assertThat(browser.visible("h1")).containsExactly(SampleBook.FILE);
    assertThat(browser.evaluate("document.images.length").getAsInt()).isEqualTo(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "index",
        "rules",
        "generations",
        "rule/divide_by_constant",
        "operation/extract_u8",
        "instruction/v_add_f32",
        "format/VOP3",
        "generation/gfx1100",
        "role/long_jump",
        "source/rules-facts-isa"
      })
  void aPageFitsNarrowAndWideWindows(String page) throws IOException {
    Path shots = Files.createDirectories(Path.of("target", "book-pages"));
    for (int width : new int[] {400, 1280}) {
      browser.resize(width, 900);
      open(page + ".html");
      assertWithMessage("the width of the page")
          .that(browser.evaluate("document.documentElement.scrollWidth").getAsInt())
          .isAtMost(width);
      browser.screenshot(shots.resolve(page.replace('/', '-') + "-" + width + ".png"));
    }
  }
}
