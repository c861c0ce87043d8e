package dev.wavesmith.compiler.select;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.compiler.object.EntryAbi;
import dev.wavesmith.compiler.opt.LiveValues;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.machine.Roles;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.nir.Ops;
import java.util.HashMap;
import java.util.Map;

/** Turns lowered NIR into machine code with virtual registers. */
public final class InstructionSelector {
  private final Target target;
  private final Program program;
  private final MachineEmitter emitter;
  private final Roles roles;
  private final RuleSelection selection;
  private final ControlFlowLowering flow;

  /** The needed instructions that read an entry register or the address of the tables. */
  private final IntList inputs = new IntList();

  /** By the entry registers that they fill, with all bits inverted if scratch memory is set up. */
  private final Map<Integer, EntryAbi> abis = new HashMap<>();

  private final IntList entryVariables = new IntList();

  public InstructionSelector(Target target, Program program, MachineEmitter emitter, Roles roles) {
    this.target = target;
    this.program = program;
    this.emitter = emitter;
    this.roles = roles;
    selection = new RuleSelection(target, program, emitter, roles);
    flow = new ControlFlowLowering(program, emitter, roles, selection);
  }

  /**
   * Fills the program, and returns what its waves must find in their registers.
   *
   * @param tableDistance how many bytes before the code the constant tables lie
   * @param setsUpScratch whether the code starts by telling the hardware where its scratch memory
   *     is
   */
  public EntryAbi select(Nir nir, int tableDistance, boolean setsUpScratch) {
    emitter.reset();
    selection.start(nir);
    chooseRules(nir);
    flow.start();
    EntryAbi abi = emitInputs(nir, tableDistance, setsUpScratch);
    program.code().inheritLine(nir.lines(), Nir.NONE);
    for (int at = 0; at < nir.size(); at++) {
      at = emit(nir, at);
    }
    roles.endProgram();
    return abi;
  }

  /** Returns the last position that it has dealt with. */
  private int emit(Nir nir, int at) {
    int op = nir.op(at);
    int last = at;
    if (op == Ops.ENTER_WHOLE_WAVE) {
      selection.define(at, roles.saveAndEnableAllLanes());
      emitter.setWholeWave(true);
    } else if (op == Ops.LEAVE_WHOLE_WAVE) {
      roles.restoreLanes(selection.use(nir.operand(at, 0), 0));
      emitter.setWholeWave(false);
    } else if (op > Nir.EXIT) {
      selection.emit(at);
    } else if (op > Nir.PHI) {
      last = flow.marker(at);
    }
    program.code().inheritLine(nir.lines(), at);
    return last;
  }

  private void chooseRules(Nir nir) {
    inputs.clear();
    // A loop phi takes a value from further down, so phis announce their operands first.
    requirePhiOperands(nir);
    for (int at = nir.size() - 1; at > -1; at--) {
      chooseRule(nir, at);
    }
  }

  private void requirePhiOperands(Nir nir) {
    for (int at = 0; at < nir.size(); at++) {
      for (int i = 0;
          nir.op(at) == Nir.PHI && selection.live.isLive(at) && i < nir.operandCount(at);
          i++) {
        selection.require(nir.operand(at, i), false);
      }
    }
  }

  private void chooseRule(Nir nir, int at) {
    int op = nir.op(at);
    if (op == Nir.IF) {
      selection.require(nir.operand(at, 0), !selection.divergence.isDivergent(at));
    } else if (op == Ops.TABLE_ADDRESS || isEntryRegister(op)) {
      if (selection.isNeeded(at)) {
        inputs.add(at);
      }
    } else if (op > Nir.EXIT
        && op != Ops.ENTER_WHOLE_WAVE
        && op != Ops.LEAVE_WHOLE_WAVE
        && (selection.isNeeded(at) || LiveValues.isRoot(nir, at))) {
      selection.match(at);
    }
  }

  private static boolean isEntryRegister(int op) {
    return op == Ops.ENTRY_SCALAR_32 || op == Ops.ENTRY_SCALAR_64 || op == Ops.ENTRY_VECTOR;
  }

  private EntryAbi emitInputs(Nir nir, int tableDistance, boolean setsUpScratch) {
    int used = 0;
    for (int i = 0; i < inputs.size(); i++) {
      used |=
          isEntryRegister(nir.op(inputs.get(i))) ? 1 << nir.constantOperand(inputs.get(i), 0) : 0;
    }
    int registers = used;
    EntryAbi abi =
        abis.computeIfAbsent(
            setsUpScratch ? ~used : used, key -> new EntryAbi(target, registers, setsUpScratch));
    int allocated = used;
    for (int rest = used; rest != 0; rest &= rest - 1) {
      allocated ^=
          abi.isSpecial(Integer.numberOfTrailingZeros(rest)) ? Integer.lowestOneBit(rest) : 0;
    }
    int count = Integer.bitCount(allocated);
    int[] variables = entryVariables.fill(count + (setsUpScratch ? 2 : 0), Operand.OFF);
    if (setsUpScratch) {
      variables[count] = program.newFixedVariable(abi.sgprOf(EntryAbi.SCRATCH_BASE), 2);
      variables[count + 1] = program.newFixedVariable(abi.sgprOf(EntryAbi.USES_SCRATCH), 1);
    }
    for (int i = 0; i < inputs.size(); i++) {
      int input = inputs.get(i);
      if (isEntryRegister(nir.op(input)) && !abi.isSpecial(nir.constantOperand(input, 0))) {
        int register = nir.constantOperand(input, 0);
        int index = Integer.bitCount(allocated & ((1 << register) - 1));
        if (variables[index] == Operand.OFF) {
          variables[index] =
              program.newFixedVariable(abi.register(register), nir.width(input) / 32);
        }
        selection.define(input, variables[index]);
      }
    }
    program.code().add(InstructionList.DEFINE, 0, variables, 0, entryVariables.size());
    int tables = Operand.OFF;
    for (int i = 0; i < inputs.size(); i++) {
      if (nir.op(inputs.get(i)) == Ops.TABLE_ADDRESS) {
        tables = tables == Operand.OFF ? roles.addressBeforeCode(tableDistance) : tables;
        selection.define(inputs.get(i), tables);
      }
    }
    if (setsUpScratch) {
      roles.setUpScratch(variables[count], variables[count + 1]);
    }
    nameSpecialRegisters(nir, abi);
    return abi;
  }

  private void nameSpecialRegisters(Nir nir, EntryAbi abi) {
    for (int i = 0; i < inputs.size(); i++) {
      int input = inputs.get(i);
      if (isEntryRegister(nir.op(input)) && abi.isSpecial(nir.constantOperand(input, 0))) {
        selection.define(input, Operand.register(abi.register(nir.constantOperand(input, 0)), 1));
      }
    }
  }
}
