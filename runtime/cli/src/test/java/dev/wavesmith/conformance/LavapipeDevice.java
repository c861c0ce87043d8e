package dev.wavesmith.conformance;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.Shader;
import org.lwjgl.system.MemoryStack;

/** Runs jobs on lavapipe, as a reference that shares nothing with Wavesmith. */
public final class LavapipeDevice implements ComputeDevice {

  public int subgroupSize() {
    return Lavapipe.get().subgroupSize;
  }

  @Override
  public void run(ComputeJob job) {
    int size = job.shader().subgroupSize();
    if (size != Shader.ANY_SUBGROUP_SIZE && size != subgroupSize()) {
      throw new UnsupportedFeatureException("subgroup size " + size);
    }
    try (MemoryStack stack = MemoryStack.stackPush();
        VulkanDispatch dispatch = new VulkanDispatch(Lavapipe.get(), stack, job)) {
      dispatch.run();
    }
  }
}
