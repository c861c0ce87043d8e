package dev.wavesmith.compiler;

import dev.wavesmith.Definition;
import dev.wavesmith.compiler.object.TargetId;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.machine.Targets;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Lends out the pipelines of one target, so that their storage serves many compiles. */
public final class PipelinePool {
  private final TargetId id;
  private final Target target;
  private final Deque<Pipeline> idle = new ConcurrentLinkedDeque<>();
  private volatile @Nullable List<Definition> catalog;

  public PipelinePool(TargetId id, int waveSize) {
    this.id = id;
    target = Targets.load(id.processor(), waveSize);
    id.check(target.hardware());
  }

  public Hardware hardware() {
    return target.hardware();
  }

  public TargetId id() {
    return id;
  }

  /** The target's definitions by their number, which are loaded when they are first asked for. */
  public List<Definition> catalog() {
    List<Definition> loaded = catalog;
    if (loaded == null) {
      loaded = target.catalog().stream().map(PipelinePool::definition).toList();
      catalog = loaded;
    }
    return loaded;
  }

  private static Definition definition(String row) {
    String[] parts = row.split(" ", 3);
    int colon = parts[2].lastIndexOf(':');
    return new Definition(
        Definition.Kind.valueOf(parts[0].toUpperCase(Locale.ROOT)),
        parts[1],
        parts[2].substring(0, Math.max(colon, 0)),
        colon < 0 ? 0 : Integer.parseInt(parts[2].substring(colon + 1)));
  }

  public Pipeline take() {
    Pipeline pipeline = idle.pollFirst();
    return pipeline != null ? pipeline : new Pipeline(target, id);
  }

  public void giveBack(Pipeline pipeline) {
    idle.addFirst(pipeline);
  }
}
