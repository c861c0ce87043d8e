package dev.wavesmith.conformance.llama;

import dev.wavesmith.conformance.cycles.Trial;
import dev.wavesmith.emulator.EmulatedDevice;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The steps of a transformer's layer. Each invocation does the work that it would in a real model,
 * and the tensors have only as many rows as a few workgroups need.
 */
public final class ModelTrials {
  private static final int HIDDEN = 4096;
  private static final int CONTEXT = 1024;
  private static final Shape TOKENS = new Shape(HIDDEN, 2, 1, 1);
  private static final int SUBGROUP_SIZE_ID = 8;

  private ModelTrials() {}

  public static List<Trial> all(int waveSize) {
    return Stream.of(
            trials(
                w -> {
                  w.specialize(Map.of(MatrixProducts.TILE_DEPTH, 32));
                  MatrixProducts.matrixProduct(w, 64, 64, 1024);
                },
                "matmul_f32_f32_aligned_fp32",
                "matmul_f16_f32_aligned",
                "matmul_q4_0_f32_aligned_f16acc",
                "matmul_q4_k_f32_aligned",
                "matmul_q8_0_q8_1"),
            trials(
                w -> MatrixProducts.vectorProduct(w, 2, 8, HIDDEN),
                "mul_mat_vec_f16_f32_f32_subgroup",
                "mul_mat_vec_q4_0_f32_f32_subgroup",
                "mul_mat_vec_q4_k_f32_f32_subgroup",
                "mul_mat_vec_q6_k_f32_f32_subgroup",
                "mul_mat_vec_q8_0_q8_1_f32_subgroup"),
            trials(
                w -> {
                  w.specialize(Map.of(SUBGROUP_SIZE_ID, waveSize));
                  SequenceModels.maskedAttention(w, CONTEXT);
                },
                "flash_attn_f32_f16",
                "flash_attn_f32_f16_fp32"),
            trials(w -> RowOperations.rootMeanSquareNorm(w, TOKENS, true), "rms_norm_f32"),
            trials(w -> RowOperations.norm(w, TOKENS), "norm_f32"),
            trials(w -> RowOperations.softmax(w, CONTEXT), "soft_max_f32_f16"),
            trials(
                w -> Elementwise.rope(w, new Shape(128, 8, 2, 1), 128),
                "rope_neox_f32",
                "rope_norm_f16"),
            trials(w -> Elementwise.ofEqualShapes(w, TOKENS), "add_f32_f32_f32"),
            trials(
                w -> Elementwise.arithmetic(w, TOKENS, new Shape(HIDDEN, 1, 1, 1)),
                "mul_f16_f32_f16"),
            trials(w -> Elementwise.gated(w, TOKENS, 2), "swiglu_f32"),
            trials(w -> Elementwise.activation(w, TOKENS), "gelu_f32"),
            trials(w -> Rearranging.dequantize(w, 4 * HIDDEN, 4), "dequant_q4_0"),
            trials(w -> Rearranging.dequantize(w, 16 * HIDDEN, 1), "dequant_q6_k"),
            trials(Rearranging::gatherRows, "get_rows_q4_0_f32"))
        .flatMap(trials -> trials)
        .toList();
  }

  private static Stream<Trial> trials(Consumer<Workload> setUp, String... modules) {
    return Stream.of(modules)
        .map(
            module -> {
              Workload workload = new Workload(module, "");
              setUp.accept(workload);
              return new Trial(
                  module,
                  "llama/" + module + ".spv",
                  (spirv, compiler, profile) ->
                      workload.runOn(new EmulatedDevice(compiler, profile), spirv),
                  (results, reference) -> {
                    workload.checkRan(results);
                    workload.checkSame(results, reference);
                  });
            });
  }
}
