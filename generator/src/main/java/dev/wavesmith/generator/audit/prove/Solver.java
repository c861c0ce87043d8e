package dev.wavesmith.generator.audit.prove;

import com.microsoft.z3.Context;
import com.microsoft.z3.Native;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One question to Z3. Each has a context of its own and a limit that counts steps, so the answer
 * depends on neither earlier questions nor the machine's load.
 */
public final class Solver implements AutoCloseable {
  /** What the solver says about a script. */
  public enum Answer {
    SAT,
    UNSAT,
    UNKNOWN
  }

  private static final Pattern VALUE = Pattern.compile("#([xb])(\\w+)\\)\\)\\s*$");

  private final Context context = new Context();

  /** Runs a script, then a command that checks it, for at most so many steps. */
  public Answer check(String script, String command, int steps) {
    String answer = run("(set-option :rlimit " + steps + ")\n" + script + command);
    return Answer.valueOf(answer.strip().toUpperCase(Locale.ROOT));
  }

  /** The value of a bit vector, after the answer SAT. */
  public long value(String expression) {
    String answer = run("(get-value (" + expression + "))");
    Matcher value = VALUE.matcher(answer);
    if (!value.find()) {
      throw new IllegalStateException("the solver gave " + answer);
    }
    return Long.parseUnsignedLong(value.group(2), value.group(1).equals("x") ? 16 : 2);
  }

  private String run(String commands) {
    return Native.evalSmtlib2String(context.nCtx(), commands);
  }

  @Override
  public void close() {
    context.close();
  }
}
