package dev.wavesmith.conformance.llama;

import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.wavesmith.Backend;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.BenchSet;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.LavapipeDevice;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.InterpretedDevice;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.Memory;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Every module's compiled code gives the values of its unoptimised NIR. Most are also held against
 * something independent: the operation in plain Java, or else lavapipe.
 */
@Tag("conformance")
class LlamaModulesTest {
  @TestFactory
  Stream<DynamicTest> emulatorAgreesWithReferences() {
    return eachWorkload((workload, spirv) -> check(workload, spirv, new LavapipeDevice()));
  }

  @TestFactory
  Stream<DynamicTest> llvmAgreesWithNativeBackEnd() {
    return eachWorkload(
        (workload, spirv) -> {
          ShaderCompiler inTurn = Devices.llvmFor(workload.toString().hashCode(), false);
          ShaderCompiler llvm =
              suits(inTurn, workload) ? inTurn : Devices.compiler().withBackend(Backend.LLVM);
          Map<Integer, Memory> own =
              workload.runOn(new EmulatedDevice(llvm.withBackend(Backend.NATIVE)), spirv);
          Map<Integer, Memory> other = workload.runOn(new EmulatedDevice(llvm), spirv);
          stage(
              workload + ", LLVM for " + Devices.id(llvm),
              () -> {
                workload.checkRan(other);
                workload.checkSame(other, own);
              });
        });
  }

  /** What lavapipe cannot run has constants that assume subgroups of 32 lanes. */
  private static boolean suits(ShaderCompiler target, Workload workload) {
    return target.waveSize() == 32 || workload.runsOnLavapipe();
  }

  private static Stream<DynamicTest> eachWorkload(BiConsumer<Workload, byte[]> check) {
    Catalog catalog = new Catalog();
    return BenchSet.withoutImages().stream()
        .flatMap(
            module -> {
              List<Workload> workloads = catalog.workloads(BenchSet.name(module));
              assertWithMessage("workloads of %s", module).that(workloads).isNotEmpty();
              return workloads.stream()
                  .map(
                      workload ->
                          dynamicTest(
                              workload.toString(),
                              () -> check.accept(workload, Files.readAllBytes(module))));
            });
  }

  static void check(Workload workload, byte[] spirv, ComputeDevice lavapipe) {
    Consumer<Map<Integer, Memory>> independent = independentCheck(workload, spirv, lavapipe);
    for (ShaderCompiler target : Devices.targetsFor(workload.toString().hashCode())) {
      if (suits(target, workload)) {
        check(workload, spirv, target, independent);
      }
    }
  }

  private static void check(
      Workload workload,
      byte[] spirv,
      ShaderCompiler target,
      Consumer<Map<Integer, Memory>> independent) {
    Map<Integer, Memory> interpreted = workload.runOn(new InterpretedDevice(target), spirv);
    stage(
        workload + ", interpreter",
        () -> {
          workload.checkRan(interpreted);
          independent.accept(interpreted);
        });
    Map<Integer, Memory> emulated = workload.runOn(new EmulatedDevice(target), spirv);
    stage(
        workload + ", emulator for " + Devices.id(target),
        () -> {
          workload.checkSame(emulated, interpreted);
          workload.checkRan(emulated);
          independent.accept(emulated);
        });
  }

  private static Consumer<Map<Integer, Memory>> independentCheck(
      Workload workload, byte[] spirv, ComputeDevice lavapipe) {
    if (workload.hasPlainReference()) {
      return workload::checkPlainReference;
    }
    List<Map<Integer, Memory>> references =
        workload.runsOnLavapipe() ? List.of(workload.runOn(lavapipe, spirv)) : List.of();
    return results -> references.forEach(reference -> workload.checkSame(results, reference));
  }

  private static void stage(String name, Runnable checks) {
    try {
      checks.run();
    } catch (AssertionError e) {
      throw new AssertionError(name + ": " + e.getMessage(), e);
    }
  }
}
