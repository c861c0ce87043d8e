package dev.wavesmith.emulator;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.object.CodeObjectWriter;
import dev.wavesmith.compiler.object.EntryAbi;
import dev.wavesmith.compiler.object.KernelCode;
import dev.wavesmith.compiler.object.TargetId;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.machine.Packer;
import dev.wavesmith.emulator.dispatch.Scheduler;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.machine.Emulator;
import dev.wavesmith.emulator.machine.Profile;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.generated.nir.EntryRegister;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A gfx1100 kernel from lines such as {@code v_add_nc_u32 d=v1 a=5 b=v0}, which name instructions
 * and operands as the definitions do. It has one storage buffer; s0 holds the address of its
 * arguments, s13 to s15 the workgroup's ids, and v0 the work-item's.
 */
public final class TestKernel {
  public static final InstructionSet ISA = InstructionSet.of("gfx1100", 32);

  /** Leaves the buffer's descriptor in s[4:7]. */
  public static final String LOAD_DESCRIPTOR = "s_load_b128 d=s4 base=s0\ns_waitcnt lgkmcnt=0\n";

  private static final Pattern REGISTER = Pattern.compile("(-?)(\\|?)([sv])(\\d+)(\\.h)?\\|?");
  private static final int BUFFER_DWORDS = 256;

  private final Packer packer = new Packer(ISA.hardware(), ISA.target().encoder());
  private List<Integer> workgroupSize = List.of(32, 1, 1);
  private int workgroups = 1;
  private int sharedBytes;
  private int scratchBytes;
  private byte[] tables = {};

  public TestKernel(String text) {
    text.lines().filter(line -> !line.isBlank()).forEach(line -> add(line.strip().split(" +", -1)));
  }

  public TestKernel workgroupSize(int x, int y, int z) {
    workgroupSize = List.of(x, y, z);
    return this;
  }

  public TestKernel workgroups(int count) {
    workgroups = count;
    return this;
  }

  public TestKernel memory(int shared, int scratch) {
    sharedBytes = shared;
    scratchBytes = scratch;
    return this;
  }

  public TestKernel tables(byte[] data) {
    tables = data;
    return this;
  }

  public int dwords() {
    return packer.words().size();
  }

  /** A code object that allots 8 vector registers. */
  public byte[] elf() {
    int[] code = Arrays.copyOf(packer.words().array(), dwords());
    return elf(ISA, code, new TestKernel("s_code_end").packer.words().get(0), 16);
  }

  /** The same around other code, which is padded with a filler. */
  public byte[] elf(InstructionSet isa, int[] code, int filler, int sgprs) {
    Shader.Resource buffer =
        new Shader.Resource(0, 0, Shader.ResourceKind.STORAGE_BUFFER, Shader.Resource.SINGLE);
    Shader shader =
        new Shader(
            "main",
            workgroupSize,
            0,
            sharedBytes,
            List.of(buffer),
            new IntList(),
            ByteBuffer.wrap(tables),
            null);
    CodeObjectWriter writer = writer(isa);
    IntList words = new IntList();
    System.arraycopy(
        code, 0, words.fill(writer.paddedCodeBytes(4 * code.length) / 4, filler), 0, code.length);
    writer.add(
        shader,
        new ArgumentLayout(shader, isa.hardware()),
        new EntryAbi(isa.target(), (2 << EntryRegister.LOCAL_IDS) - 1, false),
        new KernelCode(words, sgprs, 8, scratchBytes, 0, 0));
    return writer.finish();
  }

  public static CodeObjectWriter writer(InstructionSet isa) {
    return new CodeObjectWriter(isa.target(), TargetId.parse(isa.hardware().processor()));
  }

  /** Runs the kernel on a buffer of zeros, and gives the buffer's dwords. */
  public int[] run() {
    return run(Scheduler.DEFAULT_STEP_LIMIT);
  }

  public int[] run(long stepLimit) {
    return run(stepLimit, null);
  }

  public Profile profile() {
    Profile profile = new Profile();
    run(Scheduler.DEFAULT_STEP_LIMIT, profile);
    return profile;
  }

  private int[] run(long stepLimit, @Nullable Profile profile) {
    Memory buffer = new Memory(4 * BUFFER_DWORDS);
    Emulator.run(
        new CodeObjectFile(elf()).kernels().get(0),
        job(List.of(Binding.storage(0, buffer)), workgroups),
        stepLimit,
        profile);
    return CodeObjectFile.dwords(buffer.view());
  }

  /** A job for code that is already compiled or parsed. */
  public static ComputeJob job(List<Binding> bindings, int workgroups) {
    return new ComputeJob(
        new dev.wavesmith.emulator.job.Shader(new byte[0]),
        PushConstants.NONE,
        bindings,
        workgroups,
        1,
        1);
  }

  private void add(String[] words) {
    List<InstructionInfo> instructions = ISA.hardware().instructions();
    int opcode = instructions.stream().map(InstructionInfo::name).toList().indexOf(words[0]);
    InstructionInfo info = instructions.get(opcode);
    for (int i = 0; i < info.operandCount(); i++) {
      String name = info.operandName(i);
      String value =
          name.endsWith("cnt") ? "63" : info.has(i, InstructionInfo.IMMEDIATE) ? "0" : "off";
      for (String word : words) {
        value = word.startsWith(name + "=") ? word.substring(name.length() + 1) : value;
      }
      setOperand(i, value, info.dwords(i));
    }
    packer.pack(opcode);
  }

  private void setOperand(int index, String text, int dwords) {
    Matcher register = REGISTER.matcher(text);
    if (register.matches()) {
      int first =
          Integer.parseInt(register.group(4))
              + (register.group(3).equals("v") ? Operand.FIRST_VGPR : 0);
      int modifiers =
          (register.group(1).isEmpty() ? 0 : Operand.NEG)
              | (register.group(2).isEmpty() ? 0 : Operand.ABS)
              | (register.group(5) == null ? 0 : Operand.HIGH);
      packer.setOperand(index, Operand.register(first, dwords) | modifiers, 0);
    } else if (text.equals("off")) {
      packer.setOperand(index, Operand.OFF, 0);
    } else if (Character.isLetter(text.charAt(0))) {
      packer.setOperand(index, Operand.register(ISA.hardware().register(text), dwords), 0);
    } else {
      packer.setOperand(index, Operand.constant(0, dwords), Long.decode(text));
    }
  }
}
