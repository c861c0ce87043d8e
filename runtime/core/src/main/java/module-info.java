/** What Wavesmith's generated code stands on. None of it is API. */
@SuppressWarnings("module") // The modules that use it are built after it.
module dev.wavesmith.core {
  requires static org.jspecify;

  exports dev.wavesmith.core to
      dev.wavesmith,
      dev.wavesmith.generated;
  exports dev.wavesmith.core.hazard to
      dev.wavesmith,
      dev.wavesmith.generated;
  exports dev.wavesmith.core.llvm to
      dev.wavesmith,
      dev.wavesmith.generated;
  exports dev.wavesmith.core.machine to
      dev.wavesmith,
      dev.wavesmith.generated;
  exports dev.wavesmith.core.meaning to
      dev.wavesmith,
      dev.wavesmith.generated;
  exports dev.wavesmith.core.nir to
      dev.wavesmith,
      dev.wavesmith.generated;
}
