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
import java.util.function.IntUnaryOperator;

/** Turns NIR's constructs into blocks and phis, and leaves all else to the rules. */
final class FunctionBody {
  private final Nir nir;
  private final LiveValues live = new LiveValues();
  private final LoopGuards guards;
  private final Instructions code;
  private final LlvmSelector rules;
  private final IntSupplier newRolledLoop;

  /** By phi, its operands so far; by its complement, those of its twin in a latch. */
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

  /** A block is named by the marker that starts it, and a loop's latch by the loop's complement. */
  private String label(int marker) {
    return marker < 0 ? "latch" + ~marker : nir.table().info(nir.op(marker)).name() + marker;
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
    addEdge(start, start, phi -> nir.operand(phi, 0));
    finish("br label %" + label(start));
    beginWithPhis(start, start);
    if (guards.keepsHeader(start)) {
      pinBlock();
    }
  }

  /** This makes no code, but no pass may copy or remove it. */
  private void pinBlock() {
    code.emit("", "call void @llvm.amdgcn.wave.barrier()");
  }

  private void exit(int exit) {
    for (int loop : guards.loopsThatKeep(exit)) {
      // An edge to the next round that is never taken, which LLVM cannot know.
      int zero = code.emit("i32", "call i32 asm \"\", \"=s,0\"(i32 0)");
      int never = code.emit("i1", "icmp ne i32 {0}, 0", zero);
      String onward = label(exit) + "." + loop;
      addEdge(~loop, loop, phi -> phi);
      branch(code.name(never), label(~loop), onward);
      begin(onward);
    }
    runOnInto(nir.link(nir.link(exit)), true);
  }

  private void end(int end) {
    int start = nir.link(end);
    if (nir.op(start) == Nir.LOOP && nir.isReached(end)) {
      repeat(start);
    } else {
      runOnInto(end, nir.isReached(end));
    }
    beginWithPhis(end, end);
  }

  private void repeat(int loop) {
    if (guards.keepsLatch(loop)) {
      addEdge(~loop, loop, phi -> nir.operand(phi, 1));
      finish("br label %" + label(~loop));
      // The loop's values are out of sight from here on, so its phis can name those of the latch.
      beginWithPhis(~loop, loop);
      pinBlock();
      addEdge(loop, loop, phi -> phi);
    } else {
      addEdge(loop, loop, phi -> nir.operand(phi, 1));
    }
    boolean staysRolled = nir.unroll(loop) == Nir.Unroll.NEVER;
    finish(
        "br label %"
            + label(loop)
            + (staysRolled ? ", !llvm.loop !" + newRolledLoop.getAsInt() : ""));
  }

  private void runOnInto(int end, boolean isReached) {
    if (isReached) {
      int edge = edges.get(end);
      edges.set(end, edge + 1);
      addEdge(end, end, phi -> nir.operand(phi, edge));
      finish("br label %" + label(end));
    } else if (!block.isEmpty()) {
      finish("unreachable");
    }
  }

  /** Adds an edge into a block that has the phis of a marker. */
  private void addEdge(int into, int marker, IntUnaryOperator valueOfPhi) {
    for (int phi = nir.nextPhi(marker); phi != Nir.NONE; phi = nir.nextPhi(phi)) {
      if (live.isLive(phi)) {
        StringBuilder operands = operandsOf(into, phi);
        operands.append(operands.isEmpty() ? "[ " : ", [ ");
        operands.append(code.bitsOf(valueOfPhi.applyAsInt(phi)) + ", %" + block + " ]");
      }
    }
  }

  private StringBuilder operandsOf(int into, int phi) {
    return incoming.computeIfAbsent(into < 0 ? ~phi : phi, unused -> new StringBuilder());
  }

  private void beginWithPhis(int into, int marker) {
    begin(label(into));
    for (int phi = nir.nextPhi(marker); phi != Nir.NONE; phi = nir.nextPhi(phi)) {
      if (live.isLive(phi)) {
        String type = LlvmTypes.ofBits(nir.width(phi));
        int handle = code.newValue(type);
        code.define(phi, handle);
        code.add(
            operandsOf(into, phi).insert(0, "  " + code.name(handle) + " = phi " + type + " "));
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
        // Only whole registers can be marked.
        String text =
            nir.width(value) < Integer.SIZE
                ? "%0 = zext T {0} to i32\n%1 = call i32 MARK(i32 %0)\ntrunc i32 %1 to T"
                : "call T MARK(T {0})";
        text = text.replace("T", type).replace("MARK", "@llvm.amdgcn.strict.wwm");
        code.define(value, code.emit(type, text, code.as(type, code.use(value))));
      }
    }
  }
}
