package dev.wavesmith.compiler.opt;

import dev.wavesmith.Slot;
import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.LiteralSampler;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.Shader.Resource;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Numbers a kernel's resources in the order of their {@link Slot}s. Literal samplers that are equal
 * become one, and those that nothing uses go.
 */
public final class SlotNumbering extends Rebuilder {
  private static final Comparator<Resource> ORDER =
      Comparator.comparing(SlotNumbering::series)
          .thenComparingInt(Resource::set)
          .thenComparingInt(Resource::binding);

  private List<Resource> before = List.of();
  private final List<Resource> after = new ArrayList<>();

  public SlotNumbering(NirBuilder builder) {
    super(builder);
  }

  /** Rebuilds a kernel, and gives its new declarations. */
  public Shader number(Nir from, Nir to, Shader kernel) {
    before = kernel.resources();
    run(from, to);
    return kernel.withResources(after);
  }

  /** Of a kernel that has been numbered. */
  public static List<Slot> slots(Shader kernel) {
    List<Slot> slots = new ArrayList<>();
    Map<Slot.Series, Integer> counts = new EnumMap<>(Slot.Series.class);
    for (Resource resource : kernel.resources()) {
      Slot.Series series = series(resource);
      slots.add(
          new Slot(
              kernel.name(),
              series,
              counts.merge(series, 1, Integer::sum) - 1,
              isLiteral(resource) ? -1 : resource.binding(),
              isLiteral(resource) ? LiteralSampler.of(resource.binding()) : null));
    }
    return slots;
  }

  private static boolean isLiteral(Resource resource) {
    return resource.set() == KernelSignature.LITERAL_SET;
  }

  private static Slot.Series series(Resource resource) {
    if (resource.kind() == ResourceKind.SAMPLER) {
      return Slot.Series.SAMPLER;
    }
    return resource.kind() == ResourceKind.TEXTURE || resource.isReadOnly()
        ? Slot.Series.TEXTURE
        : Slot.Series.IMAGE;
  }

  private boolean isPath(int value) {
    return source.op(value) == Ops.RESOURCE_128 || source.op(value) == Ops.RESOURCE_256;
  }

  @Override
  void prepare() {
    Set<Resource> kept = new TreeSet<>(ORDER);
    before.stream().filter(resource -> !isLiteral(resource)).forEach(kept::add);
    for (int at = 0; at < source.size(); at++) {
      if (isPath(at) && live.isLive(at)) {
        kept.add(before.get(source.constantOperand(at, 0)));
      }
    }
    after.clear();
    after.addAll(kept);
  }

  @Override
  int rebuild(int value) {
    if (!isPath(value)) {
      return copy(value);
    }
    int number =
        Collections.binarySearch(after, before.get(source.constantOperand(value, 0)), ORDER);
    return builder.resource(
        source.width(value), number, mapOperand(value, 1), source.constantOperand(value, 2));
  }
}
