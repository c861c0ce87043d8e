package dev.wavesmith.conformance.cycles;

import com.google.gson.Gson;
import dev.wavesmith.Backend;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.llama.ModelTrials;
import dev.wavesmith.emulator.machine.Profile;
import dev.wavesmith.kernels.DarktableTrials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** Our executed instructions and estimated cycles over LLVM's; see {@code tools/peers/cycles}. */
final class CycleBenchmark {
  /** Each figure of ours over LLVM's. */
  private record Ratios(double instructions, double cycles, double issueCycles) {}

  private final Pattern only;
  private final @Nullable Path listings;
  private int failures;

  private CycleBenchmark(CommandLine line) {
    only = Pattern.compile(line.getOptionValue("only", ""));
    listings = line.hasOption("listings") ? Path.of(line.getOptionValue("listings")) : null;
  }

  public static void main(String[] arguments) throws IOException, ParseException {
    Options options =
        new Options().addOption(null, "only", true, "").addOption(null, "listings", true, "");
    CommandLine line = new DefaultParser().parse(options, arguments);
    CycleBenchmark benchmark = new CycleBenchmark(line);
    Map<String, Object> report = new LinkedHashMap<>();
    for (String target : line.getArgList()) {
      report.put(target, benchmark.measure(target));
    }
    System.out.println(new Gson().toJson(report));
    System.exit(benchmark.failures == 0 ? 0 : 1);
  }

  static List<Trial> trials(ShaderCompiler target) {
    List<Trial> trials = new ArrayList<>(ModelTrials.all(target.waveSize()));
    if (Devices.hasImages(target.target())) {
      trials.addAll(DarktableTrials.all());
    }
    return trials;
  }

  static Trial.Profiles compare(Trial trial, ShaderCompiler target) throws IOException {
    return trial.compare(target, target.withBackend(Backend.LLVM));
  }

  private Map<String, Object> measure(String id) throws IOException {
    String[] parts = id.split("w", 2);
    ShaderCompiler target = ShaderCompiler.forTarget(parts[0]);
    if (parts.length > 1) {
      target = target.withWaveSize(Integer.parseInt(parts[1]));
    }
    System.out.printf("%-36s%20s%20s%20s%n", id, "instructions", "cycles", "issue cycles");
    Map<String, Ratios> rows = new LinkedHashMap<>();
    List<String> failed = new ArrayList<>();
    for (Trial trial : trials(target)) {
      if (only.matcher(trial.name()).find()) {
        try {
          rows.put(trial.name(), report(id, trial, compare(trial, target)));
        } catch (Trial.PeerFault e) {
          System.out.printf(
              "%-36s left out, since LLVM's code faults: %s%n", trial, e.getMessage());
        } catch (AssertionError | RuntimeException e) {
          System.out.printf("%-36s FAILED: %s%n", trial, e);
          failed.add(trial.name());
        }
      }
    }
    failures += rows.isEmpty() ? 1 : failed.size();
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("workloads", rows.size());
    result.put("failed", failed);
    if (!rows.isEmpty()) {
      result.put("instructions", geometricMean(rows, Ratios::instructions));
      result.put("cycles", geometricMean(rows, Ratios::cycles));
      result.put("issueCycles", geometricMean(rows, Ratios::issueCycles));
    }
    System.out.println(result);
    Map<String, Double> each = new LinkedHashMap<>();
    rows.forEach((name, ratios) -> each.put(name, rounded(ratios.cycles())));
    result.put("cyclesByWorkload", each);
    return result;
  }

  private Ratios report(String target, Trial trial, Trial.Profiles profiles) throws IOException {
    Profile ours = profiles.ours();
    Profile llvm = profiles.peers();
    Ratios ratios =
        new Ratios(
            (double) ours.instructions() / llvm.instructions(),
            (double) ours.cycles() / llvm.cycles(),
            (double) ours.issueCycles() / llvm.issueCycles());
    System.out.printf(
        Locale.ROOT,
        "%-36s%13d %5.2fx%13d %5.2fx%13d %5.2fx%n",
        trial,
        ours.instructions(),
        ratios.instructions(),
        ours.cycles(),
        ratios.cycles(),
        ours.issueCycles(),
        ratios.issueCycles());
    if (listings != null) {
      Files.createDirectories(listings);
      Files.write(listings.resolve(trial + "." + target + ".ours"), ours.listing());
      Files.write(listings.resolve(trial + "." + target + ".llvm"), llvm.listing());
    }
    return ratios;
  }

  private static double geometricMean(Map<String, Ratios> rows, ToDoubleFunction<Ratios> figure) {
    return rounded(
        Math.exp(rows.values().stream().mapToDouble(figure).map(Math::log).sum() / rows.size()));
  }

  private static double rounded(double ratio) {
    return Math.round(1000 * ratio) / 1000.0;
  }
}
