package dev.wavesmith.compiler.select;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.compiler.opt.Divergence;
import dev.wavesmith.compiler.opt.LiveValues;
import dev.wavesmith.compiler.opt.MemoryOps;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.machine.Selection;
import dev.wavesmith.core.machine.Selector;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.machine.Roles;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.nir.Ops;

/** Chooses a rule for each NIR value that is needed, emits the rules, and tracks their operands. */
final class RuleSelection implements Selection {
  private static final int NOT_NEEDED = -1;
  private static final int NEEDED = -2;

  /** For SCC: no rule matches, so the value's mask is tested. */
  private static final int FROM_MASK = -3;

  /** Stands for the modifiers of a value that is needed in SCC. */
  private static final int IN_SCC = -1;

  private static final int MAX_NOTES = 64;

  final LiveValues live = new LiveValues();
  final Divergence divergence;
  private final Program program;
  private final MachineEmitter emitter;
  private final Roles roles;
  private final Selector rules;
  private final int[] modifierOf = new int[Ops.TABLE.size()];

  // By value.
  private final IntList choices = new IntList();
  private final IntList sccChoices = new IntList();
  private final IntList operands = new IntList();
  private final IntList laneRegions = new IntList();

  /** For each choice, its rule and then the values that it bound. */
  private final IntList bindings = new IntList();

  // What the rule being chosen notes. Hundreds of rules inline these stores, so they do no more.
  private final int[] boundValues = new int[MAX_NOTES];
  private final int[] neededValues = new int[MAX_NOTES];
  private final int[] neededModifiers = new int[MAX_NOTES];
  private int boundCount;
  private int neededCount;

  private Nir nir = new Nir(Ops.TABLE);
  private int valueInScc;
  private int sccCondition;

  RuleSelection(Target target, Program program, MachineEmitter emitter, Roles roles) {
    this.program = program;
    this.emitter = emitter;
    this.roles = roles;
    rules = target.selector(this, emitter);
    for (int op = 0; op < modifierOf.length; op++) {
      modifierOf[op] = rules.modifier(op);
    }
    divergence = new Divergence(op -> isScalarInput(op) ? 0 : rules.scalarOperands(op));
  }

  /** No rule makes these: they are there when the wave starts. */
  private static boolean isScalarInput(int op) {
    return op == Ops.ENTRY_SCALAR_32 || op == Ops.ENTRY_SCALAR_64 || op == Ops.TABLE_ADDRESS;
  }

  void start(Nir body) {
    nir = body;
    live.analyze(nir);
    divergence.analyze(nir, live);
    choices.fill(nir.size(), NOT_NEEDED);
    sccChoices.fill(nir.size(), NOT_NEEDED);
    operands.fill(nir.size(), Operand.OFF);
    bindings.clear();
    boundCount = 0;
    neededCount = 0;
    valueInScc = Nir.NONE;
    int[] regions = laneRegions.fill(nir.size(), 0);
    for (int at = 0, region = 0; at < nir.size(); at++) {
      region += nir.op(at) > Nir.PHI && nir.has(at, OpTable.STRUCTURAL | OpTable.WRITES) ? 1 : 0;
      regions[at] = region;
    }
  }

  boolean isNeeded(int value) {
    return choices.get(value) != NOT_NEEDED;
  }

  /** Chooses the rule for a value, after those of all its users. */
  void match(int value) {
    int rule = nir.width(value) > 1 && divergence.isScalar(value) ? rules.matchScalar(value) : -1;
    rule = rule >= 0 ? rule : rules.matchVector(value);
    if (rule < 0) {
      // The definitions cover every operation but those whose 'given' clause rules a processor out.
      throw new UnsupportedFeatureException(
          program.hardware.processor() + " has no " + nir.table().info(nir.op(value)).name());
    }
    choices.set(value, record(rule));
    markNeeded();
  }

  /** Announces a use by a phi or a branch. */
  void require(int value, boolean inScc) {
    need(value, inScc ? IN_SCC : 0);
    markNeeded();
  }

  private int record(int rule) {
    int choice = bindings.add(rule);
    for (int i = 0; i < boundCount; i++) {
      bindings.add(boundValues[i]);
    }
    boundCount = 0;
    return choice;
  }

  private void markNeeded() {
    while (neededCount > 0) {
      int value = neededValues[--neededCount];
      int modifiers = neededModifiers[neededCount];
      if (modifiers == IN_SCC) {
        matchScc(value);
      } else if (absorbed(value, modifiers) != 0) {
        need(nir.operand(value, 0), modifiers & (absorbed(value, modifiers) - 1));
      } else if (choices.get(value) == NOT_NEEDED) {
        choices.set(value, NEEDED);
        if (nir.op(value) <= Nir.UNDEF) {
          define(value, leaf(value));
        }
      }
    }
  }

  private void matchScc(int value) {
    if (sccChoices.get(value) == NOT_NEEDED) {
      int rule = rules.matchScc(value);
      sccChoices.set(value, rule >= 0 ? record(rule) : FROM_MASK);
      if (rule < 0) {
        need(value, 0);
      }
    }
  }

  private int leaf(int value) {
    int width = nir.width(value);
    return width > 64
        ? program.constant(0, width / 32)
        : emitter.constant(width, nir.isConstant(value) ? nir.bits(value) : 0);
  }

  /** Emits the rule chosen for a value, if it has one. */
  void emit(int value) {
    int choice = choices.get(value);
    if (choice >= 0) {
      int first = program.code().size();
      int operand = rules.emit(bindings.get(choice), choice);
      if (!nir.has(value, OpTable.READS | OpTable.WRITES)) {
        program.setMemoryOrder(first, Program.UNORDERED);
      } else if (MemoryOps.isPlainLoad(nir, value)) {
        program.setMemoryOrder(first, Program.PLAIN_LOAD);
      }
      boolean mustMove = divergence.isScalar(value) && program.isInVgprs(operand);
      define(value, mustMove ? emitter.copyTo(Program.SCALAR, operand) : operand);
    }
  }

  void define(int value, int operand) {
    operands.set(value, operand);
  }

  @Override
  public Nir nir() {
    return nir;
  }

  @Override
  public boolean isScalar(int value) {
    return divergence.isScalar(value);
  }

  @Override
  public boolean isUniform(int value) {
    return !divergence.isDivergent(value);
  }

  @Override
  public boolean isUnused(int value) {
    return live.uses(value) == 0;
  }

  @Override
  public boolean isUsedOnce(int value) {
    return live.uses(value) == 1;
  }

  @Override
  public boolean hasSameLanes(int earlier, int later) {
    return laneRegions.get(earlier) == laneRegions.get(later);
  }

  @Override
  public void need(int value, int modifiers) {
    neededValues[neededCount] = value;
    neededModifiers[neededCount++] = modifiers;
  }

  /**
   * The modifier that can stand for a value's operation, or 0. The hardware applies modifiers from
   * the lowest bit up, so after one only the lower ones are left for its operand.
   */
  private int absorbed(int value, int modifiers) {
    return modifiers == 0 ? 0 : modifierOf[nir.op(value)] & modifiers;
  }

  @Override
  public int use(int value, int modifiers) {
    int modifier = absorbed(value, modifiers);
    return modifier == 0
        ? operands.get(value)
        : use(nir.operand(value, 0), modifiers & (modifier - 1)) | modifier;
  }

  @Override
  public void needScc(int value) {
    need(value, IN_SCC);
  }

  @Override
  public int useScc(int value) {
    if (value != valueInScc || !emitter.holds(sccCondition)) {
      int user = emitter.origin();
      int choice = sccChoices.get(value);
      sccCondition =
          choice == FROM_MASK
              ? roles.testMask(use(value, 0))
              : rules.emit(bindings.get(choice), choice);
      valueInScc = value;
      emitter.madeBy(user);
    }
    return sccCondition;
  }

  @Override
  public void bind(int value) {
    boundValues[boundCount++] = value;
  }

  @Override
  public int bound(int choice, int index) {
    return bindings.get(choice + 1 + index);
  }
}
