package dev.wavesmith.compiler.select;

import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.machine.Roles;

/**
 * Lowers each phi to a variable that its edges write and that the phi then reads. Going through it
 * keeps the phis of one place parallel; the allocator removes the copies that are not needed.
 */
final class PhiCopies {
  private final Program program;
  private final MachineEmitter emitter;
  private final Roles roles;
  private final RuleSelection selection;
  private final IntList carriers = new IntList();

  PhiCopies(Program program, MachineEmitter emitter, Roles roles, RuleSelection selection) {
    this.program = program;
    this.emitter = emitter;
    this.roles = roles;
    this.selection = selection;
  }

  void start() {
    carriers.fill(selection.nir().size(), Operand.OFF);
  }

  private int nextLive(int after) {
    int phi = selection.nir().nextPhi(after);
    while (phi != Nir.NONE && !selection.live.isLive(phi)) {
      phi = selection.nir().nextPhi(phi);
    }
    return phi;
  }

  /** Whether a LOOP or END has phis. */
  boolean follow(int marker) {
    return nextLive(marker) != Nir.NONE;
  }

  private int newVariable(int phi) {
    int width = selection.nir().width(phi);
    return width == 1
        ? program.newVariable(Program.SCALAR, program.maskDwords)
        : program.newVariable(
            selection.isScalar(phi) ? Program.SCALAR : Program.VECTOR, (width + 31) / 32);
  }

  /** Makes the variables; {@code merged} says that edges will each write some lanes of a mask. */
  void declare(int marker, boolean merged) {
    for (int phi = nextLive(marker); phi != Nir.NONE; phi = nextLive(phi)) {
      carriers.set(phi, newVariable(phi));
      if (merged && selection.nir().width(phi) == 1) {
        emitter.define(carriers.get(phi));
      }
    }
  }

  /** Writes the values of an edge; {@code merged} keeps what other lanes wrote to a mask. */
  void copyEdge(int marker, int edge, boolean merged) {
    Nir nir = selection.nir();
    for (int phi = nextLive(marker); phi != Nir.NONE; phi = nextLive(phi)) {
      int carrier = carriers.get(phi);
      int value = nir.operand(phi, edge);
      boolean isMerged = merged && nir.width(phi) == 1;
      if (nir.op(value) == Nir.UNDEF) {
        if (!isMerged) {
          emitter.define(carrier);
        }
      } else if (!isMerged) {
        emitter.copy(carrier, selection.use(value, 0));
      } else if (!nir.isConstant(value)) {
        roles.mergeMask(carrier, selection.use(value, 0));
      } else if (nir.bits(value) != 0) {
        roles.setActiveBits(carrier);
      } else {
        roles.removeLanes(carrier, program.exec);
      }
    }
  }

  void receive(int marker) {
    for (int phi = nextLive(marker); phi != Nir.NONE; phi = nextLive(phi)) {
      int variable = newVariable(phi);
      emitter.copy(variable, carriers.get(phi));
      selection.define(phi, variable);
    }
  }
}
