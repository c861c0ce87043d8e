package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.LiteralSampler;
import dev.wavesmith.compiler.nir.Shader.Resource;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.compiler.spirv.Variable.Memory;
import dev.wavesmith.generated.spirv.AccessQualifier;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.Dim;
import dev.wavesmith.generated.spirv.StorageClass;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The variables that descriptors back. */
final class Resources extends ReaderPart {
  private final List<Resource> resources = new ArrayList<>();
  private final List<Variable> variables = new ArrayList<>();
  private final BitSet writable = new BitSet();

  Resources(Context context) {
    super(context);
  }

  /** For the current OpVariable. */
  Variable declare(int storageClass, Type type) {
    int id = in.resultId();
    Type single = type.innermost();
    boolean isHandle = storageClass == StorageClass.UniformConstant;
    in.require(
        isHandle ? single.isHandle() : single.kind == Type.Kind.STRUCT,
        "no descriptor can hold its type");
    int set = decorations.find(id, Decoration.DescriptorSet);
    int binding = decorations.find(id, Decoration.Binding);
    in.require(
        set != Decorations.NONE && binding != Decorations.NONE,
        "it needs a DescriptorSet and a Binding");
    ResourceKind kind = kindOf(storageClass, single);
    Variable variable = new Variable(isHandle ? Memory.HANDLE : Memory.BUFFER, type);
    variable.number = resources.size();
    variable.qualifiers =
        kind == ResourceKind.UNIFORM_BUFFER ? Qualifiers.READ_ONLY : decorations.qualifiers(id);
    if (kind == ResourceKind.STORAGE_BUFFER && (variable.qualifiers & Qualifiers.READ_ONLY) == 0) {
      writable.set(variable.number, hasWritableMember(single));
    }
    int count = 1;
    for (Type level = type; level.isArray(); level = level.element) {
      in.require(level.element.kind != Type.Kind.RUNTIME_ARRAY, "an inner array needs a length");
      count = Type.capped((long) count * level.length);
      variable.descriptorLevels++;
    }
    int arrayLength =
        type.kind == Type.Kind.RUNTIME_ARRAY
            ? Resource.UNSIZED
            : type.isArray() ? count : Resource.SINGLE;
    boolean isReadOnly = kind == ResourceKind.IMAGE && variable.qualifiers == Qualifiers.READ_ONLY;
    resources.add(new Resource(set, binding, kind, arrayLength, isReadOnly));
    variables.add(variable);
    return variable;
  }

  /** For the current OpConstantSampler. Equal ones are one value. */
  void declareLiteralSampler() {
    if (!types.areKernels()) {
      throw in.unsupportedOpcode();
    }
    requireTypes(types.result().kind == Type.Kind.SAMPLER);
    in.require(
        in.word(3) >= 0 && in.word(3) < LiteralSampler.ADDRESSING_MODES,
        "there is no such addressing mode");
    int state = LiteralSampler.state(in.word(3), in.word(4) != 0, in.word(5) != 0);
    defineHandle(
        new Resource(KernelSignature.LITERAL_SET, state, ResourceKind.SAMPLER, Resource.SINGLE));
  }

  /** For the current parameter of a kernel, an image or a sampler. Its argument is an address. */
  void declareArgument(int number) {
    Type type = types.result();
    ResourceKind kind = kindOf(StorageClass.UniformConstant, type);
    defineHandle(
        new Resource(
            KernelSignature.ARGUMENT_SET,
            number,
            kind,
            1,
            type.image.access() == AccessQualifier.ReadOnly));
  }

  private void defineHandle(Resource resource) {
    if (!resources.contains(resource)) {
      Variable variable = new Variable(Memory.HANDLE, types.result());
      variable.number = resources.size();
      resources.add(resource);
      variables.add(variable);
    }
    values.push(b.int32(resources.indexOf(resource)));
    values.push(b.int32(0));
    values.push(b.int32(0));
    values.defineResult(types.result());
  }

  /** The number of the kernel's argument that a resource is. */
  int argumentOf(int resource) {
    return resources.get(resource).binding();
  }

  private boolean hasWritableMember(Type block) {
    in.spend(block.length);
    for (Type.Member member : block.members) {
      if ((member.qualifiers() & Qualifiers.READ_ONLY) == 0) {
        return true;
      }
    }
    return false;
  }

  private static ResourceKind kindOf(int storageClass, Type type) {
    if (type.kind == Type.Kind.STRUCT) {
      boolean isUniform = storageClass == StorageClass.Uniform && !type.bufferBlock;
      return isUniform ? ResourceKind.UNIFORM_BUFFER : ResourceKind.STORAGE_BUFFER;
    }
    if (type.kind == Type.Kind.SAMPLER) {
      return ResourceKind.SAMPLER;
    }
    boolean combined = type.kind == Type.Kind.SAMPLED_IMAGE;
    Type.Image image = combined ? type.element.image : type.image;
    if (image.dim() == Dim.Buffer) {
      return ResourceKind.TEXEL_BUFFER;
    }
    if (combined) {
      return ResourceKind.COMBINED_TEXTURE_SAMPLER;
    }
    return image.storage() ? ResourceKind.IMAGE : ResourceKind.TEXTURE;
  }

  /** Call it once all are declared. */
  void findWritableAliases() {
    Map<Long, Integer> writers = new HashMap<>();
    for (int i = writable.nextSetBit(0); i >= 0; i = writable.nextSetBit(i + 1)) {
      writers.merge(bindingOf(i), 1, Integer::sum);
    }
    for (int i = 0; i < variables.size(); i++) {
      variables.get(i).hasWritableAlias =
          writers.getOrDefault(bindingOf(i), 0) > (writable.get(i) ? 1 : 0);
    }
  }

  /** The set and the binding. A record would do, but its first hash costs a start 20 ms. */
  private long bindingOf(int resource) {
    return (long) resources.get(resource).set() << Integer.SIZE | resources.get(resource).binding();
  }

  int count() {
    return variables.size();
  }

  Variable variable(int resource) {
    return variables.get(resource);
  }

  /**
   * Entry points may use one binding for different things. A variable that this one does not use
   * gives way to one that cannot share a slot with it.
   */
  List<Resource> all() {
    Map<Long, Integer> owners = new HashMap<>();
    for (int i = 0; i < count(); i++) {
      owners.merge(bindingOf(i), i, (earlier, later) -> variable(later).isUsed ? later : earlier);
    }
    List<Resource> all = new ArrayList<>(resources);
    for (int i = 0; i < count(); i++) {
      Resource owner = resources.get(owners.getOrDefault(bindingOf(i), i));
      if (!variable(i).isUsed && !owner.canShareSlotWith(all.get(i))) {
        all.set(i, owner);
      }
    }
    return List.copyOf(all);
  }
}
