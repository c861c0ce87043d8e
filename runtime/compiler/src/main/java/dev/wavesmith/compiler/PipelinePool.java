package dev.wavesmith.compiler;

import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.machine.Targets;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Lends out the pipelines of one target, so that their storage serves many compiles. */
public final class PipelinePool {
  private final Target target;
  private final Deque<Pipeline> idle = new ConcurrentLinkedDeque<>();

  public PipelinePool(String processor, int waveSize) {
    target = Targets.load(processor, waveSize);
  }

  public Pipeline take() {
    Pipeline pipeline = idle.pollFirst();
    return pipeline != null ? pipeline : new Pipeline(target);
  }

  public void giveBack(Pipeline pipeline) {
    idle.addFirst(pipeline);
  }
}
