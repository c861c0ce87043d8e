package dev.wavesmith.compiler.opt;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.Shader.Resource;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Access;
import dev.wavesmith.generated.nir.ImageType;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Makes textures of the images that are only read. Their loads become fetches, which may be shared
 * and moved past stores. Every path to an image names its resource, and so has that one's kind.
 */
public final class ReadOnlyImages extends Rebuilder {
  /** What makes an image read-only. */
  public enum Choice {
    /** Its declaration. */
    BY_VARIABLE,
    /** That no access writes it or asks to see others' writes. */
    BY_ACCESS
  }

  private final BitSet textures = new BitSet();

  public ReadOnlyImages(NirBuilder builder) {
    super(builder);
  }

  /** Rebuilds a shader, and gives its new declarations. */
  public Shader convert(Nir from, Nir to, Shader shader, Choice choice) {
    List<Resource> resources = new ArrayList<>(shader.resources());
    BitSet changing = choice == Choice.BY_ACCESS ? changing(from, resources.size()) : new BitSet();
    textures.clear();
    for (int i = 0; i < resources.size(); i++) {
      Resource image = resources.get(i);
      if (image.kind() == ResourceKind.IMAGE
          && (choice == Choice.BY_ACCESS ? !changing.get(i) : image.isReadOnly())) {
        textures.set(i);
        resources.set(
            i,
            new Resource(image.set(), image.binding(), ResourceKind.TEXTURE, image.arrayLength()));
      }
    }
    run(from, to);
    return shader.withResources(resources);
  }

  /** An access whose image is not known may be to any. */
  private static BitSet changing(Nir nir, int count) {
    BitSet changing = new BitSet();
    for (int at = 0; at < nir.size(); at++) {
      boolean isSuspect =
          nir.op(at) > Nir.EXIT
              && (nir.has(at, OpTable.WRITES) || (isRead(nir, at) && !isPlain(nir, at)));
      if (isSuspect && nir.operandCount(at) > 0 && nir.width(nir.operand(at, 0)) == 256) {
        int resource = resourceOf(nir, at);
        changing.set(Math.max(0, resource), resource < 0 ? count : resource + 1);
      }
    }
    return changing;
  }

  private static int resourceOf(Nir nir, int access) {
    int path = nir.operand(access, 0);
    return nir.op(path) == Ops.RESOURCE_256 ? nir.constantOperand(path, 0) : -1;
  }

  private static boolean isRead(Nir nir, int value) {
    return nir.table().info(nir.op(value)).name().equals("read_image");
  }

  private static boolean isPlain(Nir nir, int read) {
    return constant(nir, read, "access") == Access.PLAIN_ACCESS;
  }

  private static int constant(Nir nir, int value, String name) {
    return nir.constantOperand(value, MemoryOps.operand(nir.table().info(nir.op(value)), name));
  }

  private boolean isOfTexture(int access) {
    return resourceOf(source, access) >= 0 && textures.get(resourceOf(source, access));
  }

  /** Size queries are the same for both, and so is the load of one sample. */
  @Override
  int rebuild(int value) {
    if (source.op(value) == Ops.IMAGE_SAMPLES && isOfTexture(value)) {
      return builder.textureSamples(mapOperand(value, 0));
    } else if (!isRead(source, value)
        || !isOfTexture(value)
        || !isPlain(source, value)
        || constant(source, value, "shape") >= ImageType.IMAGE_2D_MULTISAMPLED) {
      return copy(value);
    }
    return builder.fetchTexture(
        source.width(value),
        mapOperand(value, 0),
        mapOperand(value, 1),
        mapOperand(value, 2),
        mapOperand(value, 3),
        builder.int32(0),
        constant(source, value, "shape"),
        constant(source, value, "texel"),
        constant(source, value, "channels"));
  }
}
