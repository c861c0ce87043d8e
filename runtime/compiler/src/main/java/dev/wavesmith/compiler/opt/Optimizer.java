package dev.wavesmith.compiler.opt;

import dev.wavesmith.compiler.machine.Occupancy;
import dev.wavesmith.compiler.nir.NirChecker;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.object.WorkgroupIds;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.Rewriter;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.function.BiPredicate;

/** Runs the NIR passes. Each reads one of two bodies and builds the other. */
public final class Optimizer {
  private final NirBuilder builder;
  private final int waveSize;
  private final VariablePromoter promoter;
  private final Unroller unroller;
  private final ReadOnlyImages textures;
  private final SlotNumbering numbering;
  private final Rebuilder cleaner;
  private final BindingLowering bindings;
  private final AccessMerger merger;
  private final Rewriter lowering;
  private final OperationLowering operations;
  private final LoopOptimizer loops;
  private Nir body = new Nir(Ops.TABLE);
  private Nir spare = new Nir(Ops.TABLE);
  private boolean checks;

  public Optimizer(NirBuilder builder, Target target) {
    this.builder = builder;
    waveSize = target.hardware().waveSize();
    promoter = new VariablePromoter(builder);
    unroller = new Unroller(builder);
    textures = new ReadOnlyImages(builder);
    numbering = new SlotNumbering(builder);
    cleaner = new Rebuilder(builder);
    bindings = new BindingLowering(builder, new WorkgroupIds(target.hardware()));
    merger = new AccessMerger(builder);
    lowering = target.lowering(builder);
    operations = new OperationLowering(builder);
    loops = new LoopOptimizer(builder, lowering, new Occupancy(target));
  }

  /** Starts the builder on an empty body; {@code check} verifies the body after each pass. */
  public void start(Builder.Mode mode, boolean check) {
    checks = check;
    builder.start(body, mode);
  }

  public Nir body() {
    return body;
  }

  /** The passes that are the same for every processor. They may change the declarations. */
  public Shader optimize(Shader shader) {
    boolean hasVariables = promoter.promote(body, spare, shader.variableBytes(), false);
    swap();
    if (body.contains(Nir.LOOP)) {
      unroller.run(body, spare);
      swap();
    }
    if (hasVariables) {
      promoter.promote(body, spare, shader.variableBytes(), true);
      swap();
    }
    if (shader.kernel() == null || shader.resources().isEmpty()) {
      return shader;
    }
    Shader converted = textures.convert(body, spare, shader, ReadOnlyImages.Choice.BY_VARIABLE);
    swap();
    Shader numbered = numbering.number(body, spare, converted);
    swap();
    return numbered;
  }

  /** Drops what has become dead. */
  public void clean() {
    cleaner.run(body, spare);
    swap();
  }

  /** Leaves only what the target can select, and returns the scratch bytes of an invocation. */
  public long lower(Shader shader, ArgumentLayout layout) {
    long scratchBytes = placeAndLower(shader, layout, lowering);
    loops.run(body, spare);
    swap();
    return scratchBytes;
  }

  /** The same for a back end that takes the workgroup's ids, and what it keeps, as they are. */
  public long lowerExcept(BiPredicate<Nir, Integer> isKept, Shader shader, ArgumentLayout layout) {
    Rewriter rules =
        value -> isKept.test(builder.nir(), value) ? Builder.NO_MATCH : lowering.rewrite(value);
    bindings.keepsWorkgroupIds = true;
    long scratchBytes = placeAndLower(shader, layout, rules);
    bindings.keepsWorkgroupIds = false;
    // This flattens the branches that dead code kept. The loops are left to the back end.
    operations.lower(body, spare, rules, false);
    swap();
    return scratchBytes;
  }

  private long placeAndLower(Shader shader, ArgumentLayout layout, Rewriter rules) {
    long scratchBytes = bindings.lower(body, spare, shader, layout);
    swap();
    merger.run(body, spare);
    swap();
    // A kernel's last workgroup may be smaller.
    boolean fillsWaves = shader.kernel() == null && shader.invocations() % waveSize == 0;
    operations.lower(body, spare, rules, fillsWaves);
    swap();
    return scratchBytes;
  }

  private void swap() {
    Nir built = spare;
    spare = body;
    body = built;
    if (checks) {
      NirChecker.check(body, true);
    }
  }
}
