package dev.wavesmith.core.machine;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class LayoutTest {
  private final Layout layout =
      new Layout(
          "thing",
          12,
          Map.of(
              "low",
              new Layout.Field(0, 4, 0xa),
              "wide",
              new Layout.Field(4, 64, 0),
              "top",
              new Layout.Field(95, 1, 1)));

  @Test
  void fieldsAreLittleEndianAndKeepTheirNeighbours() {
    byte[] descriptor = layout.create();
    layout.set(descriptor, "wide", -1);
    layout.set(descriptor, "wide", 0xfedc_ba98_7654_3210L);
    assertThat(HexFormat.of().formatHex(descriptor)).isEqualTo("0a21436587a9cbed0f000080");
    assertThat(layout.get(descriptor, "wide")).isEqualTo(0xfedc_ba98_7654_3210L);
  }

  @Test
  void aValueMustFitAFieldThatExists() {
    byte[] descriptor = layout.create();
    assertThrows(IllegalArgumentException.class, () -> layout.set(descriptor, "low", 16));
    assertThat(assertThrows(IllegalStateException.class, () -> layout.get(descriptor, "side")))
        .hasMessageThat()
        .contains("'side'");
  }
}
