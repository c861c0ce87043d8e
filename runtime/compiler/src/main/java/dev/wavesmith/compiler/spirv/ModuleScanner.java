package dev.wavesmith.compiler.spirv;

import dev.wavesmith.ModuleInfo;
import dev.wavesmith.ModuleInfo.Constant;
import dev.wavesmith.ModuleInfo.EntryPoint;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.ExecutionModel;
import dev.wavesmith.generated.spirv.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lists the entry points and specialization constants, also of a module that does not compile. */
public final class ModuleScanner {
  private record Scalar(String name, int width) {}

  private final Instruction in = new Instruction();
  private final List<EntryPoint> entryPoints = new ArrayList<>();
  private final List<Constant> constants = new ArrayList<>();

  // By id
  private final Map<Integer, String> names = new HashMap<>();
  private final Map<Integer, Integer> specIds = new HashMap<>();
  private final Map<Integer, Scalar> types = new HashMap<>();

  private ModuleScanner() {}

  public static ModuleInfo scan(byte[] spirv) {
    ModuleScanner scanner = new ModuleScanner();
    Instruction in = scanner.in;
    in.open(spirv);
    boolean more = in.moveTo(Instruction.HEADER_WORDS);
    for (; more && in.opcode() != Op.OpFunction; more = in.advance()) {
      scanner.read();
    }
    return new ModuleInfo(scanner.entryPoints, scanner.constants);
  }

  private void read() {
    switch (in.opcode()) {
      case Op.OpEntryPoint -> {
        int model = in.word(1);
        String stage =
            Objects.requireNonNullElse(ExecutionModel.name(model), Integer.toUnsignedString(model));
        entryPoints.add(new EntryPoint(in.string(3), stage, ExecutionModel.value(model) >= 0));
      }
      case Op.OpName -> names.put(in.wordOrZero(1), in.lenientString(2));
      case Op.OpDecorate -> {
        if (in.word(2) == Decoration.SpecId) {
          specIds.put(in.id(1), in.word(3));
        }
      }
      case Op.OpTypeBool -> types.put(in.id(1), new Scalar("bool", 1));
      case Op.OpTypeInt -> declareNumber(in.word(3) == 0 ? "u" : "i");
      case Op.OpTypeFloat -> declareNumber("f");
      case Op.OpSpecConstantTrue, Op.OpSpecConstantFalse, Op.OpSpecConstant -> addConstant();
      default -> {}
    }
  }

  private void declareNumber(String letter) {
    types.put(in.id(1), new Scalar(letter + in.word(2), in.word(2)));
  }

  private void addConstant() {
    Integer specId = specIds.get(in.resultId());
    Scalar type = types.get(in.id(1));
    if (type == null || type.width() < 1 || type.width() > Long.SIZE) {
      throw in.invalid("its type must be a boolean, an integer or a float");
    } else if (specId != null) {
      long bits =
          in.opcode() == Op.OpSpecConstant
              ? in.literal(3, type.width() > Integer.SIZE) & Bits.ones(type.width())
              : in.opcode() == Op.OpSpecConstantTrue ? 1 : 0;
      constants.add(new Constant(specId, names.getOrDefault(in.resultId(), ""), type.name(), bits));
    }
  }
}
