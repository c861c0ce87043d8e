package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.Limits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What holds in each generation, with all that it inherits. */
final class Inheritance {
  private final Declarations top;
  private final Diagnostics diagnostics;
  private final Map<String, Declarations> levels = new HashMap<>();

  Inheritance(Declarations top, Diagnostics diagnostics) {
    this.top = top;
    this.diagnostics = diagnostics;
  }

  Item.@Nullable Generation parentOf(Item.Generation generation) {
    Name parent = generation.parent();
    return parent == null ? null : top.find(Item.Generation.class, parent, "generation");
  }

  Declarations of(Item.Generation generation) {
    return inherit(generation, new HashSet<>());
  }

  /** The nearest ancestor of a processor that is none itself, or else the first. */
  String familyOf(Item.Generation processor) {
    Item.Generation parent = parentOf(processor);
    return processor.isProcessor() && parent != null ? familyOf(parent) : processor.name().text();
  }

  private Declarations inherit(Item.Generation generation, Set<String> seen) {
    Declarations known = levels.get(generation.name().text());
    if (known != null) {
      return known;
    }
    Name parent = generation.parent();
    if (parent != null && (!seen.add(generation.name().text()) || seen.size() > Limits.NESTING)) {
      throw new CheckFailure(
          parent.span(), "this generation extends itself", "remove one 'extends' of the circle");
    }
    Item.Generation extended = parentOf(generation);
    Declarations inherited = extended == null ? top : inherit(extended, seen);
    Declarations own =
        inherited.with(
            generation.items().stream().filter(item -> !Declarations.isShared(item)).toList(),
            diagnostics);
    levels.put(generation.name().text(), own);
    return own;
  }
}
