package dev.wavesmith.generator.probe;

import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.text.Mnemonic;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code wavesmith-gen probe} prints. */
public final class ProbeCommand {
  private ProbeCommand() {}

  /** A processor that the definitions lack is swept with the formats of its parent. */
  public static String run(Model model, String processor, @Nullable String parent, String program)
      throws IOException {
    List<Target> own = targets(model, processor);
    List<Target> parents = parent == null ? List.of() : targets(model, parent);
    if (parent != null && parents.isEmpty()) {
      throw new IOException("the definitions have no processor '" + parent + "'");
    } else if (own.isEmpty() && parents.isEmpty()) {
      throw new IOException(
          "the definitions have no processor '" + processor + "'; name one like it with --parent");
    }
    List<Mnemonic> inherited =
        parents.isEmpty() ? List.of() : parents.get(0).assembly().mnemonics();
    String rows =
        new ProbeReport(Probe.run(program, processor, own.isEmpty() ? parents : own), inherited)
            .text();
    if (rows.isEmpty()) {
      return "// LLVM knows the same mnemonics for "
          + processor
          + " as the definitions of "
          + parent
          + ".\n";
    }
    return "processor " + processor + " {\n" + rows + "}\n";
  }

  private static List<Target> targets(Model model, String processor) {
    return model.targets().stream().filter(target -> target.processor().equals(processor)).toList();
  }
}
