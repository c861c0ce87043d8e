package dev.wavesmith.conformance.cycles;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.machine.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * A dispatch that is run once for each of two compilers.
 *
 * @param module its file in the corpus
 * @param check fails unless the first results are plausible, and close to the second
 */
public record Trial(
    String name,
    String module,
    Dispatch dispatch,
    BiConsumer<Map<Integer, Memory>, Map<Integer, Memory>> check) {
  /** Runs on the same inputs each time, and gives the results by their binding or argument. */
  public interface Dispatch {
    Map<Integer, Memory> run(byte[] spirv, ShaderCompiler compiler, Profile profile);
  }

  record Profiles(Profile ours, Profile peers) {}

  /** Our code ran, and the emulator refused the peer's. */
  static final class PeerFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    PeerFault(DeviceFault cause) {
      super(cause.getMessage(), cause);
    }
  }

  Profiles compare(ShaderCompiler ours, ShaderCompiler peer) throws IOException {
    byte[] spirv = Files.readAllBytes(Environment.cached("corpus/" + module));
    Profiles profiles = new Profiles(new Profile(), new Profile());
    Map<Integer, Memory> results = dispatch.run(spirv, ours, profiles.ours());
    try {
      check.accept(results, dispatch.run(spirv, peer, profiles.peers()));
    } catch (DeviceFault fault) {
      throw new PeerFault(fault);
    }
    return profiles;
  }

  @Override
  public String toString() {
    return name;
  }
}
