package dev.wavesmith.emulator.amber;

import dev.wavesmith.Sampler;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.Sampler.BorderColor;
import dev.wavesmith.Sampler.Compare;
import dev.wavesmith.Sampler.Filter;

/** Reads a {@code SAMPLER} declaration, from after the name. */
final class SamplerParser {
  private SamplerParser() {}

  /** Amber's parser and its manual spell the last mode differently. */
  private static AddressMode addressMode(Tokens tokens) {
    return tokens.accept("mirror_clamp_to_edge")
        ? AddressMode.MIRRORED_CLAMP_TO_EDGE
        : tokens.choice(AddressMode.values());
  }

  static Sampler sampler(Tokens tokens) {
    Sampler defaults = Sampler.DEFAULT;
    Filter mag = defaults.magFilter();
    Filter min = defaults.minFilter();
    AddressMode u = defaults.addressU();
    AddressMode v = defaults.addressV();
    AddressMode w = defaults.addressW();
    BorderColor border = defaults.borderColor();
    float minLod = defaults.minLod();
    float maxLod = defaults.maxLod();
    boolean normalized = defaults.normalizedCoordinates();
    boolean compares = false;
    Compare compare = Compare.NEVER;
    while (tokens.hasWord()) {
      String setting = tokens.word("a setting");
      switch (setting) {
        case "MAG_FILTER" -> mag = tokens.choice(Filter.values());
        case "MIN_FILTER" -> min = tokens.choice(Filter.values());
        case "ADDRESS_MODE_U" -> u = addressMode(tokens);
        case "ADDRESS_MODE_V" -> v = addressMode(tokens);
        case "ADDRESS_MODE_W" -> w = addressMode(tokens);
        case "BORDER_COLOR" -> border = tokens.choice(BorderColor.values());
        case "MIN_LOD" -> minLod = (float) tokens.real("a level");
        case "MAX_LOD" -> maxLod = (float) tokens.real("a level");
        case "NORMALIZED_COORDS" -> normalized = true;
        case "UNNORMALIZED_COORDS" -> normalized = false;
        case "COMPARE" -> compares = tokens.onOrOff();
        case "COMPARE_OP" -> compare = tokens.choice(Compare.values());
        default -> throw new ScriptFailure("a sampler has no setting '" + setting + "'");
      }
    }
    if (maxLod < minLod) {
      throw new ScriptFailure("MAX_LOD is less than MIN_LOD");
    }
    return new Sampler(
        mag,
        min,
        defaults.mipFilter(),
        u,
        v,
        w,
        border,
        defaults.lodBias(),
        normalized ? minLod : 0,
        normalized ? maxLod : 0,
        normalized,
        compares ? compare : null);
  }
}
