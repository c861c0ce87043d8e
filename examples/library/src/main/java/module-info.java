module example {
  requires dev.wavesmith;
}
