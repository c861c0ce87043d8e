package dev.wavesmith.emulator.job;

/**
 * A run went wrong: a resource is missing, an access strays, or a rule of the machine is broken.
 */
public class DeviceFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public DeviceFault(String message) {
    super(message);
  }

  public DeviceFault(String message, Throwable cause) {
    super(message, cause);
  }
}
