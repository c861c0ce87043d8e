package dev.wavesmith.compiler.llvm;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.opt.Divergence;
import dev.wavesmith.compiler.opt.LiveValues;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.llvm.LlvmSelector;
import dev.wavesmith.core.llvm.LlvmTypes;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.nir.Ops;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;

/** Turns NIR's constructs into blocks and phis, and leaves all else to the rules. */
final class FunctionBody {
  private final Nir nir;
  private final LiveValues live = new LiveValues();
  private final LoopGuards guards;
  private final Instructions code;
  private final LlvmSelector rules;
  private final IntSupplier newRolledLoop;

  /** By phi, its operands so far. */
  private final Map<Integer, StringBuilder> incoming = new HashMap<>();

  /** By END, the edges into it so far. */
  private final IntList edges = new IntList();

  private final IntList lastUses = new IntList();

  /** The label of the block being written; empty after its last instruction. */
  private String block = "entry";

  /** {@code newRolledLoop} gives the number of new metadata for a loop that must not unroll. */
  FunctionBody(Nir nir, Target target, IntSupplier newRolledLoop) {
    this.nir = nir;
    this.newRolledLoop = newRolledLoop;
    Divergence divergence = new Divergence(op -> 0);
    live.analyze(nir);
    divergence.analyze(nir, live);
    guards = new LoopGuards(nir, divergence);
    code = new Instructions(nir, divergence);
    rules = target.llvm(code);
    edges.fill(nir.size(), 0);
    lastUses.fill(nir.size(), 0);
    for (int at = 0; at < nir.size(); at++) {
      for (int i = 0; i < nir.operandCount(at); i++) {
        int operand = nir.operand(at, i);
        // Only a loop's phi comes before its operand, which it uses at the loop's end.
        lastUses.set(operand, Math.max(lastUses.get(operand), at <= operand ? nir.size() : at));
      }
    }
  }

  /** Goes on from the block {@code entry}, and leaves the last block without its end. */
  void appendTo(StringBuilder text) {
    for (int at = 0; at < nir.size(); at++) {
      switch (nir.op(at)) {
        case Nir.NOP, Nir.CONST, Nir.UNDEF, Nir.PHI, Nir.BLOCK -> {}
        case Nir.IF -> beginIf(at);
        case Nir.ELSE -> {
          runOnInto(nir.link(at), nir.isReached(at));
          begin(label(at));
        }
        case Nir.LOOP -> beginLoop(at);
        case Nir.EXIT -> exit(at);
        case Nir.END -> end(at);
        case Ops.ENTER_WHOLE_WAVE -> code.define(at, code.constant(1, 1));
        case Ops.LEAVE_WHOLE_WAVE -> leaveWholeWave(nir.operand(at, 0), at);
        default -> translate(at);
      }
    }
    code.appendTo(text);
  }

  private void translate(int value) {
    if (live.isLive(value)) {
      int handle = rules.translate(value);
      if (handle == LlvmSelector.NO_MATCH) {
        throw new UnsupportedFeatureException(
            "no rule hands " + nir.table().info(nir.op(value)).name() + " to LLVM");
      }
      code.define(value, handle);
    }
  }

  private String label(int marker) {
    return nir.table().info(nir.op(marker)).name() + marker;
  }

  private void begin(String label) {
    code.add(label + ":");
    block = label;
  }

  private void finish(String terminator) {
    code.add("  " + terminator);
    block = "";
  }

  private void branch(String condition, String ifTrue, String ifFalse) {
    finish("br i1 " + condition + ", label %" + ifTrue + ", label %" + ifFalse);
  }

  private void beginIf(int start) {
    branch(code.bitsOf(nir.operand(start, 0)), label(start), label(nir.link(start)));
    begin(label(start));
  }

  private void beginLoop(int start) {
    addEdge(start, 0);
    finish("br label %" + label(start));
    beginWithPhis(start);
    if (guards.keepsHeader(start)) {
      // It makes no code, but no pass may copy or remove it.
      code.emit("", "call void @llvm.amdgcn.wave.barrier()");
    }
  }

  private void exit(int exit) {
    for (int loop : guards.loopsThatKeep(exit)) {
      pretendToRepeat(loop, label(exit) + "." + loop);
    }
    runOnInto(nir.link(nir.link(exit)), true);
  }

  /** An edge to the loop's start that is never taken, which LLVM cannot know. */
  private void pretendToRepeat(int loop, String onward) {
    int zero = code.emit("i32", "call i32 asm \"\", \"=s,0\"(i32 0)");
    int never = code.emit("i1", "icmp ne i32 {0}, 0", zero);
    for (int phi = nir.nextPhi(loop); phi != Nir.NONE; phi = nir.nextPhi(phi)) {
      addOperand(phi, phi);
    }
    branch(code.name(never), label(loop), onward);
    begin(onward);
  }

  private void end(int end) {
    int start = nir.link(end);
    if (nir.op(start) == Nir.LOOP && nir.isReached(end)) {
      addEdge(start, 1);
      finish(
          "br label %"
              + label(start)
              + (nir.unroll(start) == Nir.Unroll.NEVER
                  ? ", !llvm.loop !" + newRolledLoop.getAsInt()
                  : ""));
    } else {
      runOnInto(end, nir.isReached(end));
    }
    beginWithPhis(end);
  }

  private void runOnInto(int end, boolean isReached) {
    if (isReached) {
      addEdge(end, edges.get(end));
      edges.set(end, edges.get(end) + 1);
      finish("br label %" + label(end));
    } else if (!block.isEmpty()) {
      finish("unreachable");
    }
  }

  private void addEdge(int marker, int edge) {
    for (int phi = nir.nextPhi(marker); phi != Nir.NONE; phi = nir.nextPhi(phi)) {
      addOperand(phi, nir.operand(phi, edge));
    }
  }

  private void addOperand(int phi, int value) {
    if (live.isLive(phi)) {
      StringBuilder operands = operandsOf(phi);
      operands.append(operands.isEmpty() ? "[ " : ", [ ");
      operands.append(code.bitsOf(value)).append(", %").append(block).append(" ]");
    }
  }

  private StringBuilder operandsOf(int phi) {
    return incoming.computeIfAbsent(phi, unused -> new StringBuilder());
  }

  private void beginWithPhis(int marker) {
    begin(label(marker));
    for (int phi = nir.nextPhi(marker); phi != Nir.NONE; phi = nir.nextPhi(phi)) {
      if (live.isLive(phi)) {
        String type = LlvmTypes.ofBits(nir.width(phi));
        int handle = code.newValue(type);
        code.define(phi, handle);
        code.add(operandsOf(phi).insert(0, "  " + code.name(handle) + " = phi " + type + " "));
      }
    }
  }

  /** LLVM has no such regions. It switches all lanes on for whatever a marked value comes from. */
  private void leaveWholeWave(int enter, int leave) {
    for (int value = enter + 1; value < leave; value++) {
      if (nir.op(value) > Nir.UNDEF
          && nir.width(value) > 1
          && live.isLive(value)
          && lastUses.get(value) > leave) {
        String type = LlvmTypes.ofBits(nir.width(value));
        code.define(
            value,
            code.emit(
                type,
                "call %1$s @llvm.amdgcn.strict.wwm(%1$s {0})".formatted(type),
                code.as(type, code.use(value))));
      }
    }
  }
}
